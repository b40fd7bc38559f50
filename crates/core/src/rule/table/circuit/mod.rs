//! A rule as a small boolean circuit, which steps a word of cells at once.
//!
//! A circuit reads three lines of cells: the one being stepped and those before and after it. What
//! it computes from the three cells across the lines can be read from [`Node::Beside`] as well, so
//! that each such sum is computed once and used three times.

mod builder;
mod chains;
mod counting;
mod decision;
pub mod formula;
mod fuse;
mod rewiring;
mod spelling;
mod states;
#[cfg(test)]
mod tests;
mod three_input;

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::TableRule;

pub use builder::Builder;
pub use fuse::{Fused, ThreeInputGate};

/// A node's place in its circuit.
pub type Wire = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Zero,
    /// A bit of the state of the cell in line 0 (before), 1 (the cell itself) or 2 (after).
    Input {
        plane: u32,
        line: usize,
    },
    /// The value of `wire` at the previous (0) or next (2) cell of the line. `wire` must depend on no `Beside` node.
    Beside {
        wire: Wire,
        place: usize,
    },
    Not(Wire),
    Gate(Op, Wire, Wire),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    And,
    Or,
    Xor,
    /// The first operand and not the second.
    AndNot,
}

impl Op {
    pub const ALL: [Self; 4] = [Self::And, Self::Or, Self::Xor, Self::AndNot];

    #[inline]
    pub fn apply<T>(self, a: T, b: T) -> T
    where
        T: BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => a & !b,
        }
    }
}

impl Node {
    /// This node with each operand replaced by `to(operand)`.
    fn rewired(self, to: impl Fn(Wire) -> Wire) -> Self {
        match self {
            Self::Zero | Self::Input { .. } => self,
            Self::Beside { wire, place } => Self::Beside { wire: to(wire), place },
            Self::Not(a) => Self::Not(to(a)),
            Self::Gate(op, a, b) => Self::Gate(op, to(a), to(b)),
        }
    }

    pub fn operands(self) -> impl Iterator<Item = Wire> {
        let operands = match self {
            Self::Zero | Self::Input { .. } => [None, None],
            Self::Beside { wire, .. } | Self::Not(wire) => [Some(wire), None],
            Self::Gate(_, a, b) => [Some(a), Some(b)],
        };
        operands.into_iter().flatten()
    }

    pub fn is_gate(self) -> bool {
        matches!(self, Self::Not(_) | Self::Gate(..))
    }
}

/// The kind of gate that a processor computes in one instruction. A circuit is built to have few such gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    TwoInput,
    /// The same gates, after a longer search that saves about a fifth of them if the rule does not just count.
    FewestTwoInput,
    /// Any function of three inputs, as on NVIDIA's cards.
    ThreeInput,
}

/// Nodes in an order in which each follows its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
    pub nodes: Vec<Node>,
    /// The next state, a wire for each plane.
    pub outputs: Vec<Wire>,
}

impl Circuit {
    /// A circuit for `rule` with few two-input gates. The circuit's lines are rows.
    pub fn new(rule: &TableRule) -> Self {
        Self::for_logic(rule, Logic::TwoInput)
    }

    pub fn for_logic(rule: &TableRule, logic: Logic) -> Self {
        let two_state = match (rule.moore_counts(), logic) {
            (Some(counts), Logic::TwoInput | Logic::FewestTwoInput) => counting::synthesise(counts),
            (Some(counts), Logic::ThreeInput) => three_input::synthesise(counts),
            (None, Logic::FewestTwoInput) => rewiring::synthesise(rule.table),
            (None, _) => decision::synthesise(rule.table),
        };
        if rule.states == 2 { two_state } else { states::with_dying_states(&two_state, rule.states) }
    }

    /// The smallest circuit for the function `table` of the three lines. The first line is the index's lowest bit.
    pub fn of_three(table: u8) -> Self {
        let mut builder = Builder::default();
        let [a, b, c] = builder.inputs();
        let output = formula::build(&mut builder, u16::from(table) * 0x101, [a, b, c, c]);
        builder.finish(&[output])
    }

    /// The cost in gates of one or two inputs.
    pub fn gates(&self) -> usize {
        self.nodes.iter().filter(|node| node.is_gate()).count()
    }

    /// This circuit as functions of three inputs, each of which is one instruction on NVIDIA's cards and in AVX-512.
    pub fn fused(&self) -> Fused {
        fuse::fuse(self)
    }
}
