//! A kernel for Life alone, for instruction sets with no three-input logic, where every gate and shift counts.
//!
//! A line is rearranged so that a cell's neighbour on one side needs no shift: its odd cells come first, then its even
//! ones. The two halves of the line share each word, the first in the even bits and the second in the odd:
//!
//! ```text
//! plain    a0 a1 a2 a3 .. | b0 b1 b2 b3 ..
//! paired   a1 b1 a3 b3 .. | a0 b0 a2 b2 ..
//! ```

use teralife_core::rule::table::circuit::Op;

use super::{
    chunk::{BATCH, Chunk, MARGIN},
    lanes::Lanes,
    simd::VectorKernel,
};

const EVEN_BITS: u64 = 0x5555_5555_5555_5555;
/// The number of words in the widest vector that steps paired lines.
const VECTOR: usize = 4;

/// The number of words that a line takes once paired, or `None` if the padding or a short pass would undo the gain.
pub fn words_if_faster(words: usize, generations: u32) -> Option<usize> {
    let paired = words.next_multiple_of(2 * VECTOR);
    (generations >= 4 && 5 * paired < 6 * words.next_multiple_of(VECTOR)).then_some(paired)
}

pub fn pair(line: &mut [u64]) {
    let (first, second) = line.split_at_mut(line.len() / 2);
    for (a, b) in first.iter_mut().zip(second) {
        let odd = *a >> 1 & EVEN_BITS | *b & !EVEN_BITS;
        let even = *a & EVEN_BITS | *b << 1 & !EVEN_BITS;
        *a = odd;
        *b = even;
    }
}

pub fn unpair(line: &mut [u64]) {
    let (first, second) = line.split_at_mut(line.len() / 2);
    for (odd, even) in first.iter_mut().zip(second) {
        let a = *even & EVEN_BITS | *odd << 1 & !EVEN_BITS;
        let b = *even >> 1 & EVEN_BITS | *odd & !EVEN_BITS;
        *odd = a;
        *even = b;
    }
}

/// The word index and the bit mask of `cell` in a paired line of `words` words.
pub fn place_of(cell: usize, words: usize) -> (usize, u64) {
    let half = words / 2;
    let word = cell / 64 % half + if cell.is_multiple_of(2) { half } else { 0 };
    (word, 1 << (cell % 64 / 2 * 2 + cell / 64 / half))
}

/// Fills the word before a line and the word after it, through which its halves see each other.
/// The slice starts with the line's margin.
#[inline]
pub fn join_halves(line: &mut [u64], words: usize) {
    let middle = MARGIN + words / 2;
    line[MARGIN - 1] = (line[middle - 1] & EVEN_BITS) << 1;
    line[MARGIN + words] = line[middle] >> 1 & EVEN_BITS;
}

/// A row's cells, and the two-bit sum of each cell with the two cells beside it.
#[derive(Clone, Copy)]
pub struct Row<V> {
    pub cells: V,
    pub one: V,
    pub two: V,
}

#[inline(always)]
fn add<V: Lanes>(a: V, b: V, c: V) -> (V, V) {
    let half = a.xor(b);
    (half.xor(c), a.and(b).gate(Op::Or, half.and(c)))
}

impl<V: Lanes> Row<V> {
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn new(west: V, cells: V, east: V) -> Self {
        let (one, two) = add(west, cells, east);
        Self { cells, one, two }
    }

    #[inline(always)]
    fn odd_and_even([west, even, odd, east]: [V; 4]) -> [Self; 2] {
        // The two sums have their first half adder in common.
        let (odd_one, odd_two) = add(even, odd, east);
        let (even_one, even_two) = add(even, odd, west);
        [Self { cells: odd, one: odd_one, two: odd_two }, Self { cells: even, one: even_one, two: even_two }]
    }
}

/// Steps the rows `upper` and `lower`, which share the sum of the six cells in both rows.
#[inline(always)]
pub fn step_two<V: Lanes>(above: Row<V>, upper: Row<V>, lower: Row<V>, below: Row<V>) -> [V; 2] {
    let one = upper.one.xor(lower.one);
    let (two, four) = add(upper.two, lower.two, upper.one.and(lower.one));
    [next(upper.cells, [one, two, four], above), next(lower.cells, [one, two, four], below)]
}

/// The next state of `cells`, from the sum over their row and one neighbouring row, and the `other` neighbouring row.
#[inline(always)]
fn next<V: Lanes>(cells: V, [one, two, four]: [V; 3], other: Row<V>) -> V {
    // A cell can live only if half the sum of all nine cells, rounded up, is 2.
    let half_is_odd = two.xor(one.gate(Op::Or, other.one)).xor(other.two);
    let too_many = two.gate(Op::Or, other.two).and(four);
    let three_or_alive = one.xor(other.one).gate(Op::Or, cells);
    three_or_alive.gate(Op::AndNot, half_is_odd).gate(Op::AndNot, too_many)
}

pub struct PairedLife;

impl VectorKernel for PairedLife {
    #[inline(always)]
    fn step<V: Lanes>(&self, _: V, mut chunk: Chunk) {
        for columns in chunk.paired_columns::<V>() {
            // SAFETY: the columns are the chunk's, and rows run from 0 to `rows() + 1`.
            unsafe {
                let mut above = Row::<V>::odd_and_even(chunk.load_paired(0, columns));
                let mut upper = Row::odd_and_even(chunk.load_paired(1, columns));
                for batch in 0..chunk.rows() / BATCH {
                    for pair in 0..BATCH / 2 {
                        let row = 1 + batch * BATCH + 2 * pair;
                        let lower = Row::odd_and_even(chunk.load_paired(row + 1, columns));
                        let below = Row::odd_and_even(chunk.load_paired(row + 2, columns));
                        for (index, column) in columns.into_iter().enumerate() {
                            let [first, second] = step_two(above[index], upper[index], lower[index], below[index]);
                            chunk.store(row, column, first);
                            chunk.store(row + 1, column, second);
                        }
                        above = lower;
                        upper = below;
                    }
                }
            }
        }
    }
}
