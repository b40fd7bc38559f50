//! Kernels for rules of several planes that are a two-state rule at heart. That rule's own kernel steps the cells
//! that count, and a few gates make the states from its answer.

use std::cell::Cell;

use teralife_core::rule::table::circuit::Op;

use super::{
    counting::jump,
    lanes::Lanes,
    simd::{Compiled, VectorKernel},
    window::{BATCH, MARGIN, PITCH, ROWS, Window},
};

const WORDS: usize = (ROWS + 2) * PITCH + MARGIN;

#[repr(align(64))]
struct Lines([u64; WORDS]);

thread_local! {
    /// The cells that count, and the answers.
    static SCRATCH: Cell<Option<Box<[Lines; 2]>>> = const { Cell::new(None) };
}

/// Steps the cells that `count` writes for each row, and hands `finish` a window whose lines are the answers.
#[inline(always)]
fn with_answers(
    kernel: &Compiled,
    mut window: Window,
    count: impl Fn(&Window, usize, &mut [u64]),
    finish: impl FnOnce(&mut Window, &Window),
) {
    let rows = window.rows();
    let words = window.line(0).len() - 2;
    let mut scratch = SCRATCH.take().unwrap_or_else(|| Box::new([Lines([0; WORDS]), Lines([0; WORDS])]));
    let [counted, answers] = &mut *scratch;
    for row in 0..rows + 2 {
        count(&window, row, &mut counted.0[row * PITCH + MARGIN - 1..][..words + 2]);
    }
    kernel(Window::new(&counted.0, &mut answers.0, 1, rows, words));
    finish(&mut window, &Window::new(&answers.0, &mut counted.0, 1, rows, words));
    SCRATCH.set(Some(scratch));
}

/// The twin of `history` in `rule/marked/circuit.rs`, for all eight neighbours.
pub struct History(pub Compiled);

/// The walls of a row, each with the cells beside it.
///
/// # Safety
/// As for [`Window::load`].
#[inline(always)]
unsafe fn near_walls<V: Lanes>(window: &Window, row: usize, column: usize) -> V {
    // SAFETY: the caller's.
    let [two, four] = unsafe { [window.load::<V>(3 * row + 1, column), window.load(3 * row + 2, column)] };
    two[0].and(four[0]).gate(Op::Or, two[1].and(four[1])).gate(Op::Or, two[2].and(four[2]))
}

impl VectorKernel for History {
    #[inline(always)]
    fn step<V: Lanes>(&self, window: Window) {
        with_answers(
            &self.0,
            window,
            #[inline(always)]
            |window, row, odd| odd.copy_from_slice(window.line(3 * row)),
            #[inline(always)]
            |window, answers| {
                for column in window.columns::<V>(3) {
                    // SAFETY: both windows have this column, and rows run from 0 to `rows() + 1`.
                    unsafe {
                        let mut above = near_walls::<V>(window, 0, column);
                        let mut own = near_walls(window, 1, column);
                        for row in 1..=window.rows() {
                            let below = near_walls(window, row + 1, column);
                            let [_, one, _] = window.load::<V>(3 * row, column);
                            let [_, two, _] = window.load::<V>(3 * row + 1, column);
                            let [_, four, _] = window.load::<V>(3 * row + 2, column);
                            let [_, lives, _] = answers.load::<V>(row, column);
                            let wall = two.and(four);
                            let is_killed = one.and(above.gate(Op::Or, own).gate(Op::Or, below));
                            let lives = lives.gate(Op::AndNot, is_killed.gate(Op::Or, wall));
                            let is_marked = four.gate(Op::Or, one.and(two));
                            let becomes_three = is_marked.and(lives.gate(Op::AndNot, one.and(four)));
                            let becomes_two = one.gate(Op::Or, two).gate(Op::AndNot, is_marked.gate(Op::Or, lives));
                            window.store(3 * row, column, lives);
                            window.store(
                                3 * row + 1,
                                column,
                                wall.gate(Op::Or, becomes_three).gate(Op::Or, becomes_two),
                            );
                            window.store(3 * row + 2, column, is_marked.gate(Op::AndNot, becomes_three));
                            above = own;
                            own = below;
                        }
                    }
                }
            },
        );
    }
}

/// A table of three or four states that asks one question of its neighbours.
pub struct OneQuestion {
    pub question: Compiled,
    /// A bit for each state that counts.
    pub counted: u16,
    /// For each plane of the next state, a function of the two planes and the answer.
    pub next: [u8; 2],
}

impl VectorKernel for OneQuestion {
    #[inline(always)]
    fn step<V: Lanes>(&self, window: Window) {
        let [one, two, three] = [1, 2, 3].map(|state| 0u64.wrapping_sub(u64::from(self.counted >> state & 1)));
        with_answers(
            &self.question,
            window,
            #[inline(always)]
            |window, row, counted| {
                for ((counted, low), high) in counted.iter_mut().zip(window.line(2 * row)).zip(window.line(2 * row + 1))
                {
                    *counted = low & (!high & one | high & three) | !low & high & two;
                }
            },
            #[inline(always)]
            |window, answers| {
                for column in window.columns::<V>(2) {
                    for first in (1..=window.rows()).step_by(BATCH) {
                        let mut inputs = [[V::splat(0); BATCH]; 3];
                        // SAFETY: both windows have this column and these rows.
                        unsafe {
                            for (offset, row) in (first..first + BATCH).enumerate() {
                                inputs[0][offset] = window.load(2 * row, column)[1];
                                inputs[1][offset] = window.load(2 * row + 1, column)[1];
                                inputs[2][offset] = answers.load(row, column)[1];
                            }
                            for (plane, &function) in self.next.iter().enumerate() {
                                for (row, cells) in (first..).zip(jump(function, inputs)) {
                                    window.store(2 * row + plane, column, cells);
                                }
                            }
                        }
                    }
                }
            },
        );
    }
}
