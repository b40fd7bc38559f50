//! Kernels for rules of several planes that are built on a two-state rule. The two-state rule's kernel steps the cells
//! that count as neighbours, and a few gates make the next states from its result, which is called the answer.

use std::cell::Cell;

use teralife_core::rule::table::circuit::Op;

use super::{
    chunk::{BATCH, Chunk, MARGIN, PITCH, ROWS},
    counting::jump,
    lanes::Lanes,
    simd::{Compiled, VectorKernel},
};

const WORDS: usize = (ROWS + 2) * PITCH + MARGIN;

#[repr(align(64))]
struct Lines([u64; WORDS]);

thread_local! {
    /// Two buffers: the cells that count as neighbours, and the two-state kernel's answers.
    static SCRATCH: Cell<Option<Box<[Lines; 2]>>> = const { Cell::new(None) };
}

/// Runs `kernel` on the cells that `count` writes for each row. `finish` gets `chunk` and a chunk of the answers.
#[inline(always)]
fn with_answers(
    kernel: &Compiled,
    mut chunk: Chunk,
    count: impl Fn(&Chunk, usize, &mut [u64]),
    finish: impl FnOnce(&mut Chunk, &Chunk),
) {
    let rows = chunk.rows();
    let words = chunk.line(0).len() - 2;
    let mut scratch = SCRATCH.take().unwrap_or_else(|| Box::new([Lines([0; WORDS]), Lines([0; WORDS])]));
    let [counted, answers] = &mut *scratch;
    for row in 0..rows + 2 {
        count(&chunk, row, &mut counted.0[row * PITCH + MARGIN - 1..][..words + 2]);
    }
    kernel(Chunk::new(&counted.0, &mut answers.0, 1, rows, words));
    finish(&mut chunk, &Chunk::new(&answers.0, &mut counted.0, 1, rows, words));
    SCRATCH.set(Some(scratch));
}

/// History on the Moore neighbourhood. It gives the same states as `history` in the core's `rule/marked/circuit.rs`.
pub struct History(pub Compiled);

/// The cells of a row that are walls, or that have a wall to their west or east.
///
/// # Safety
/// As for [`Chunk::load`].
#[inline(always)]
unsafe fn near_walls<V: Lanes>(chunk: &Chunk, row: usize, column: usize) -> V {
    // SAFETY: the caller meets the conditions of `Chunk::load`.
    let [two, four] = unsafe { [chunk.load::<V>(3 * row + 1, column), chunk.load(3 * row + 2, column)] };
    two[0].and(four[0]).gate(Op::Or, two[1].and(four[1])).gate(Op::Or, two[2].and(four[2]))
}

impl VectorKernel for History {
    #[inline(always)]
    fn step<V: Lanes>(&self, _: V, chunk: Chunk) {
        with_answers(
            &self.0,
            chunk,
            #[inline(always)]
            |chunk, row, odd| odd.copy_from_slice(chunk.line(3 * row)),
            #[inline(always)]
            |chunk, answers| {
                for column in chunk.columns::<V>(3) {
                    // SAFETY: both chunks have this column, and rows run from 0 to `rows() + 1`.
                    unsafe {
                        let mut above = near_walls::<V>(chunk, 0, column);
                        let mut own = near_walls(chunk, 1, column);
                        for row in 1..=chunk.rows() {
                            let below = near_walls(chunk, row + 1, column);
                            let [_, one, _] = chunk.load::<V>(3 * row, column);
                            let [_, two, _] = chunk.load::<V>(3 * row + 1, column);
                            let [_, four, _] = chunk.load::<V>(3 * row + 2, column);
                            let [_, lives, _] = answers.load::<V>(row, column);
                            let wall = two.and(four);
                            let is_killed = one.and(above.gate(Op::Or, own).gate(Op::Or, below));
                            let lives = lives.gate(Op::AndNot, is_killed.gate(Op::Or, wall));
                            let is_marked = four.gate(Op::Or, one.and(two));
                            let becomes_three = is_marked.and(lives.gate(Op::AndNot, one.and(four)));
                            let becomes_two = one.gate(Op::Or, two).gate(Op::AndNot, is_marked.gate(Op::Or, lives));
                            chunk.store(3 * row, column, lives);
                            chunk.store(
                                3 * row + 1,
                                column,
                                wall.gate(Op::Or, becomes_three).gate(Op::Or, becomes_two),
                            );
                            chunk.store(3 * row + 2, column, is_marked.gate(Op::AndNot, becomes_three));
                            above = own;
                            own = below;
                        }
                    }
                }
            },
        );
    }
}

/// The kernel for a rule table of three or four states that needs only one yes-or-no fact about a cell's neighbours.
pub struct OneQuestion {
    pub question: Compiled,
    /// A bit for each state, set if a neighbour in that state is counted.
    pub counted: u16,
    /// For each plane of the next state, a truth table over the cell's two planes and the answer to `question`.
    pub next: [u8; 2],
}

impl VectorKernel for OneQuestion {
    #[inline(always)]
    fn step<V: Lanes>(&self, zero: V, chunk: Chunk) {
        let [one, two, three] = [1, 2, 3].map(|state| 0u64.wrapping_sub(u64::from(self.counted >> state & 1)));
        with_answers(
            &self.question,
            chunk,
            #[inline(always)]
            |chunk, row, counted| {
                for ((counted, low), high) in counted.iter_mut().zip(chunk.line(2 * row)).zip(chunk.line(2 * row + 1)) {
                    *counted = low & (!high & one | high & three) | !low & high & two;
                }
            },
            #[inline(always)]
            |chunk, answers| {
                for column in chunk.columns::<V>(2) {
                    for first in (1..=chunk.rows()).step_by(BATCH) {
                        let mut inputs = [[zero; BATCH]; 3];
                        // SAFETY: both chunks have this column and these rows.
                        unsafe {
                            for (offset, row) in (first..first + BATCH).enumerate() {
                                inputs[0][offset] = chunk.load(2 * row, column)[1];
                                inputs[1][offset] = chunk.load(2 * row + 1, column)[1];
                                inputs[2][offset] = answers.load(row, column)[1];
                            }
                            for (plane, &function) in self.next.iter().enumerate() {
                                for (row, cells) in (first..).zip(jump(function, inputs)) {
                                    chunk.store(2 * row + plane, column, cells);
                                }
                            }
                        }
                    }
                }
            },
        );
    }
}
