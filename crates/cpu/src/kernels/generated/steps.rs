//! Unrolls a circuit down a column of vectors, as a list of steps that each compute a value once.

use rustc_hash::FxHashMap;
use teralife_core::rule::table::circuit::{Circuit, Fused, Node, Op, Wire};

use crate::kernels::chunk::PITCH;

/// A value is named by the index of the step that makes it.
pub type Value = usize;

/// What lies west and east of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    /// The words before and after it in its line.
    Joined,
    /// Nothing that matters, since each word is the window of a different tile. That saves two thirds of the shifting.
    Apart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Zeros,
    Ones,
    /// Shifts each word towards its high bits, or towards its low bits.
    Up(u8),
    Down(u8),
    Gate(Op),
    /// The function with this truth table, in whose index the first operand is the highest bit.
    OfThree(u8),
}

pub enum Step {
    /// The vector at this many words into the source.
    Read(isize),
    Compute(Operation, Vec<Value>),
    /// Stores a value at this many words into the result.
    Write(isize, Value),
    /// Returns if the caller asked for just this many rows.
    StopAt(usize),
}

impl Step {
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Compute(_, operands) => operands,
            Self::Write(_, value) => std::slice::from_ref(value),
            Self::Read(_) | Self::StopAt(_) => &[],
        }
    }
}

struct Unroller<'a> {
    circuit: &'a Circuit,
    fused: Option<Fused>,
    sides: Sides,
    /// The row that is being computed.
    row: usize,
    steps: Vec<Step>,
    /// The value of each wire in each row, once it is made.
    wires: FxHashMap<(Wire, usize), Value>,
    reads: FxHashMap<isize, Value>,
}

/// The steps for up to `rows` rows under a circuit whose lines are columns. Row 0 is the row above the first.
pub fn unroll(circuit: &Circuit, has_three_input_logic: bool, sides: Sides, rows: usize) -> Vec<Step> {
    let fused = has_three_input_logic.then(|| circuit.fused());
    let mut unroller = Unroller {
        circuit,
        fused,
        sides,
        row: 0,
        steps: Vec::new(),
        wires: Default::default(),
        reads: Default::default(),
    };
    for row in 1..=rows {
        unroller.row = row;
        for (plane, &output) in circuit.outputs.iter().enumerate() {
            let value = unroller.wire(output, row);
            unroller.push(Step::Write(unroller.line(row, plane), value));
        }
        if row % 2 == 0 {
            unroller.push(Step::StopAt(row));
        }
    }
    unroller.steps
}

impl Unroller<'_> {
    fn push(&mut self, step: Step) -> Value {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn compute(&mut self, operation: Operation, operands: &[Value]) -> Value {
        self.push(Step::Compute(operation, operands.to_vec()))
    }

    fn line(&self, row: usize, plane: usize) -> isize {
        // The machine code checks no bounds, so no circuit may reach further than this.
        assert!(row <= self.row + 1 && plane < self.circuit.outputs.len());
        ((row * self.circuit.outputs.len() + plane) * PITCH) as isize
    }

    fn read(&mut self, word: isize) -> Value {
        let value = self.reads.get(&word).copied().unwrap_or_else(|| self.push(Step::Read(word)));
        self.reads.insert(word, value);
        value
    }

    fn wire(&mut self, wire: Wire, row: usize) -> Value {
        if let Some(&value) = self.wires.get(&(wire, row)) {
            return value;
        }
        let value = match (self.circuit.nodes[wire], self.fused.as_ref().and_then(|fused| fused.0[wire])) {
            (_, Some(gate)) => {
                let [lowest, middle, highest] = gate.inputs.map(|input| self.wire(input, row));
                self.compute(Operation::OfThree(gate.table), &[highest, middle, lowest])
            }
            (Node::Zero, _) => self.compute(Operation::Zeros, &[]),
            (Node::Input { plane, line }, _) => self.input(self.line(row, plane as usize), line),
            (Node::Beside { wire, place }, _) => self.wire(wire, row + place - 1),
            (Node::Not(a), _) => {
                let operands = [self.wire(a, row), self.compute(Operation::Ones, &[])];
                self.compute(Operation::Gate(Op::Xor), &operands)
            }
            (Node::Gate(op, a, b), _) => {
                let operands = [self.wire(a, row), self.wire(b, row)];
                self.compute(Operation::Gate(op), &operands)
            }
        };
        self.wires.insert((wire, row), value);
        value
    }

    /// The western neighbours, the cells themselves or the eastern neighbours, for a `column` of 0, 1 or 2.
    fn input(&mut self, line: isize, column: usize) -> Value {
        let own = self.read(line);
        let (shift, next_word, carry) = match column {
            0 => (Operation::Up(1), line - 1, Operation::Down(63)),
            1 => return own,
            _ => (Operation::Down(1), line + 1, Operation::Up(63)),
        };
        let shifted = self.compute(shift, &[own]);
        if self.sides == Sides::Apart {
            return shifted;
        }
        let next_word = self.read(next_word);
        let carried = self.compute(carry, &[next_word]);
        self.compute(Operation::Gate(Op::Or), &[shifted, carried])
    }
}
