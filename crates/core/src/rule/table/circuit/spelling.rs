//! Spells a function of three inputs in gates, so that a shader compiler makes one instruction of them.
//!
//! NVIDIA's compiler loses sight of the function if one of its gates also serves another function, or if a gate reads a
//! gate of its own kind, since the compiler regroups such gates.

use std::sync::LazyLock;

use super::{Builder, Node, Op, Wire};

const INPUTS: [u8; 3] = [0xaa, 0xcc, 0xf0];

#[derive(Clone)]
pub enum Spelling {
    Zero,
    Input(usize),
    Gate(Op, Box<Self>, Box<Self>),
}

/// All the shortest spellings of each truth table. No gate turns zeros into a one, so odd tables have none.
static SHORTEST: LazyLock<Vec<Vec<Spelling>>> = LazyLock::new(|| {
    let mut shortest = vec![Vec::new(); 256];
    shortest[0].push(Spelling::Zero);
    for (input, table) in INPUTS.into_iter().enumerate() {
        shortest[usize::from(table)].push(Spelling::Input(input));
    }
    let mut by_length = vec![INPUTS.to_vec()];
    // Four gates reach every function.
    for _ in 1..=4 {
        let known = shortest.clone();
        let lengths = by_length.iter().zip(by_length.iter().rev());
        let pairs =
            lengths.flat_map(|(firsts, seconds)| firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b))));
        for (a, b) in pairs {
            for op in Op::ALL.into_iter().filter(|&op| op == Op::AndNot || a < b) {
                let table = usize::from(op.apply(a, b));
                for first in known[usize::from(a)].iter().filter(|_| known[table].is_empty()) {
                    let with = |second: &Spelling| Spelling::Gate(op, first.clone().into(), second.clone().into());
                    shortest[table].extend(known[usize::from(b)].iter().map(with));
                }
            }
        }
        let is_new = |&table: &u8| known[usize::from(table)].is_empty() && !shortest[usize::from(table)].is_empty();
        by_length.push((0..=u8::MAX).filter(is_new).collect());
    }
    shortest
});

impl Spelling {
    pub fn all_of(table: u8) -> &'static [Self] {
        &SHORTEST[usize::from(table)]
    }

    /// Adds the spelling's gates and returns the output. Each gate that may cost an extra instruction adds to
    /// `hazards`. Wires before `first_inner` have many readers, and so are never regrouped.
    pub fn build(&self, builder: &mut Builder, inputs: [Wire; 3], first_inner: Wire, hazards: &mut usize) -> Wire {
        match self {
            Self::Zero => builder.add(Node::Zero),
            &Self::Input(input) => inputs[input],
            Self::Gate(op, a, b) => {
                let [a, b] = [a, b].map(|operand| operand.build(builder, inputs, first_inner, hazards));
                let kind = |op| if op == Op::AndNot { Op::And } else { op };
                let reads = |wire: Wire, op| {
                    wire >= first_inner && matches!(builder.nodes[wire], Node::Gate(own, ..) if kind(own) == op)
                };
                // `AndNot` of an `Or` is a conjunction too: not (x or y) equals not x and not y.
                let second_kind = if *op == Op::AndNot { Op::Or } else { *op };
                *hazards += usize::from(reads(a, kind(*op))) + usize::from(reads(b, second_kind));
                let wires_before = builder.nodes.len();
                let wire = builder.gate(*op, a, b);
                *hazards += usize::from(wire < wires_before);
                wire
            }
        }
    }
}
