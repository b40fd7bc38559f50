//! The kernel for any circuit. Each gate is run down a whole column, which spreads the cost of decoding the gate.

use std::cell::RefCell;

use teralife_core::rule::table::circuit::{Circuit, Node, Op};

use super::{
    chunk::{Chunk, ROWS},
    lanes::Lanes,
    simd::VectorKernel,
};

/// The number of vectors in a register: one for each row of a chunk, and for the rows above and below.
const HEIGHT: usize = ROWS + 2;

/// Room for one of the widest vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Slot(#[expect(dead_code, reason = "it is read as vectors")] [u64; 8]);

thread_local! {
    static REGISTERS: RefCell<Vec<Slot>> = const { RefCell::new(Vec::new()) };
}

/// One gate. `to` and `from` index the first of `ROWS` or `HEIGHT` vectors, counted through all the registers.
struct Instruction {
    op: Op,
    to: usize,
    from: [usize; 2],
    /// Whether the gate is also run on the rows above and below the chunk.
    whole: bool,
}

/// A circuit as instructions. Register 0 is zeros and 1 is ones; then each plane has three: west, own and east.
pub struct Program {
    instructions: Vec<Instruction>,
    outputs: Vec<usize>,
    registers: usize,
}

impl Program {
    /// Compiles a circuit whose lines are columns.
    pub fn new(circuit: &Circuit) -> Self {
        let nodes = &circuit.nodes;
        let holder = |wire| if let Node::Beside { wire, .. } = nodes[wire] { wire } else { wire };
        let mut last_read = vec![0; nodes.len()];
        let mut whole = vec![false; nodes.len()];
        for (wire, node) in nodes.iter().enumerate().rev() {
            for operand in node.operands() {
                whole[operand] |= whole[wire] || !node.is_gate();
                last_read[holder(operand)] = last_read[holder(operand)].max(wire);
            }
        }
        circuit.outputs.iter().for_each(|&wire| last_read[holder(wire)] = usize::MAX);

        let mut program =
            Self { instructions: Vec::new(), outputs: Vec::new(), registers: 2 + 3 * circuit.outputs.len() };
        // `places` has the index of each wire's vector for the chunk's first row.
        let mut places = Vec::<usize>::new();
        let mut free = Vec::new();
        for (wire, &node) in nodes.iter().enumerate() {
            let mut gate = |op, from: [usize; 2]| {
                let register = free.pop().unwrap_or(program.registers);
                program.registers = program.registers.max(register + 1);
                let to = register * HEIGHT + 1;
                let up = usize::from(whole[wire]);
                program.instructions.push(Instruction {
                    op,
                    to: to - up,
                    from: from.map(|at| at - up),
                    whole: whole[wire],
                });
                to
            };
            places.push(match node {
                Node::Zero => 1,
                Node::Input { plane, line } => (2 + 3 * plane as usize + line) * HEIGHT + 1,
                Node::Beside { wire, place } => places[wire] + place - 1,
                Node::Not(a) => gate(Op::Xor, [places[a], HEIGHT + 1]),
                Node::Gate(op, a, b) => gate(op, [places[a], places[b]]),
            });
            let spent = (0..wire).filter(|&earlier| last_read[earlier] == wire && nodes[earlier].is_gate());
            free.extend(spent.map(|earlier| places[earlier] / HEIGHT));
        }
        Self { outputs: circuit.outputs.iter().map(|&wire| places[wire]).collect(), ..program }
    }
}

/// # Safety
/// Each operand has `HEIGHT` vectors after it, or `ROWS` if the instruction is not whole.
#[inline(always)]
unsafe fn run<V: Lanes>(op: Op, instruction: &Instruction, registers: *mut V) {
    // SAFETY: the caller guarantees that each operand has enough vectors after it.
    unsafe {
        let Instruction { to, from: [a, b], .. } = *instruction;
        let to = registers.add(to);
        let a = registers.add(a);
        let b = registers.add(b);
        for row in 0..ROWS {
            *to.add(row) = (*a.add(row)).gate(op, *b.add(row));
        }
        if instruction.whole {
            for row in ROWS..HEIGHT {
                *to.add(row) = (*a.add(row)).gate(op, *b.add(row));
            }
        }
    }
}

impl VectorKernel for Program {
    #[inline(always)]
    fn step<V: Lanes>(&self, zero: V, mut chunk: Chunk) {
        let mut slots = REGISTERS.take();
        slots.resize(self.registers * HEIGHT, Slot::default());
        let registers = slots.as_mut_ptr().cast::<V>();
        let planes = self.outputs.len();
        // SAFETY: a slot is as large and as aligned as any vector, and `new` made every index from a
        // register below `self.registers` and a row within it. Columns and lines are the chunk's.
        unsafe {
            for row in 0..HEIGHT {
                *registers.add(row) = zero;
                *registers.add(HEIGHT + row) = zero.splat(!0);
            }
            for column in chunk.columns::<V>(planes) {
                for plane in 0..planes {
                    let inputs = registers.add((2 + 3 * plane) * HEIGHT);
                    for row in 0..chunk.rows() + 2 {
                        [*inputs.add(row), *inputs.add(HEIGHT + row), *inputs.add(2 * HEIGHT + row)] =
                            chunk.load(row * planes + plane, column);
                    }
                }
                for instruction in &self.instructions {
                    match instruction.op {
                        Op::And => run(Op::And, instruction, registers),
                        Op::Or => run(Op::Or, instruction, registers),
                        Op::Xor => run(Op::Xor, instruction, registers),
                        Op::AndNot => run(Op::AndNot, instruction, registers),
                    }
                }
                for (plane, &output) in self.outputs.iter().enumerate() {
                    for row in 0..chunk.rows() {
                        chunk.store((row + 1) * planes + plane, column, *registers.add(output + row));
                    }
                }
            }
        }
        REGISTERS.set(slots);
    }
}
