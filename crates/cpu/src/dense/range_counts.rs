//! Counts a range rule's neighbourhoods down a tile, with the spans and running sums of the rule's [`Sums`].

use std::{
    num::Wrapping,
    ops::{Add, Mul, Sub},
};

use teralife_core::rule::range::{CountRanges, Sums};

use super::ghosts::Surrounded;

/// A count that wraps round. Only differences of counts matter, so the type need only hold [`Sums::spread`].
pub trait Count: Copy + Default + Ord + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + 'static {
    /// For each value of a byte and each of its bits, the number of set bits up to and including that bit.
    const RUNNING_COUNTS: &[[Self; 8]; 256];

    fn of(number: i32) -> Self;
}

macro_rules! count {
    ($($type:ty),*) => {$(
        impl Count for Wrapping<$type> {
            const RUNNING_COUNTS: &[[Self; 8]; 256] = &{
                let mut counts = [[Wrapping(0); 8]; 256];
                let mut index = 0;
                while index < 8 * 256 {
                    counts[index / 8][index % 8] = Wrapping((index / 8 % (2 << (index % 8))).count_ones() as $type);
                    index += 1;
                }
                counts
            };

            #[inline(always)]
            fn of(number: i32) -> Self {
                Wrapping(number as $type)
            }
        }
    )*};
}
count!(u16, u32);

/// For each recent row, the total weight of the cells before each column. Cells that are not loaded count as dead.
pub struct RowTotals<C> {
    totals: Vec<C>,
    /// `left` is the first column that is loaded, and `words` is the number of words loaded in a row.
    left: i64,
    words: usize,
    /// The number of extra columns on each side of the loaded ones, which spans may reach into.
    margin: usize,
    rows: usize,
}

impl<C: Count> RowTotals<C> {
    pub fn new(left: i64, words: usize, reach: usize) -> Self {
        let mut totals = Self { totals: Vec::new(), left, words, margin: 2 * reach + 1, rows: 2 * reach + 1 };
        totals.totals = vec![C::default(); totals.rows * totals.pitch()];
        totals
    }

    fn pitch(&self) -> usize {
        64 * self.words + 2 * self.margin + 1
    }

    #[inline(always)]
    fn start_of(&self, row: i64) -> usize {
        row.rem_euclid(self.rows as i64) as usize * self.pitch()
    }

    #[inline(always)]
    fn before(&self, row: i64, column: i64, count: usize) -> &[C] {
        &self.totals[self.start_of(row) + (column - self.left + self.margin as i64) as usize..][..count]
    }

    /// Computes the totals of `row`. `weights` lists each state that counts, with its weight.
    #[inline(always)]
    pub fn load(&mut self, source: &Surrounded, row: i64, weights: &[(u8, i32)]) {
        let start = self.start_of(row) + self.margin + 1;
        let (loaded, after) = self.totals[start..][..64 * self.words + self.margin].split_at_mut(64 * self.words);
        let is_plain = matches!(weights, [(_, 1)]);
        if !is_plain {
            loaded.fill(C::default());
        }
        for &(state, weight) in weights {
            let mut total = C::default();
            for (column, totals) in (self.left..).step_by(64).zip(loaded.as_chunks_mut::<64>().0) {
                let mut cells = u64::MAX;
                for plane in 0..source.cells.planes() {
                    let word = source.word_at(row, plane, column);
                    cells &= if state >> plane & 1 == 1 { word } else { !word };
                }
                for (totals, byte) in totals.as_chunks_mut::<8>().0.iter_mut().zip(cells.to_le_bytes()) {
                    let running = C::RUNNING_COUNTS[usize::from(byte)];
                    if is_plain {
                        *totals = std::array::from_fn(|cell| running[cell] + total);
                    } else {
                        *totals = std::array::from_fn(|cell| totals[cell] + (running[cell] + total) * C::of(weight));
                    }
                    total = total + running[7];
                }
            }
        }
        after.fill(loaded[loaded.len() - 1]);
    }
}

/// Computes the neighbour count of each cell in a row, for one row after another.
pub struct Counter<'a, C> {
    pub sums: &'a Sums,
    left: i64,
    counts: Vec<C>,
    /// The latest row of each running sum, with a zero at each end.
    running: Vec<Vec<C>>,
}

impl<'a, C: Count> Counter<'a, C> {
    /// A counter for `width` columns from `left`. For slanted sums they must include all that see a loaded cell.
    pub fn new(sums: &'a Sums, left: i64, width: usize) -> Self {
        let running = vec![vec![C::default(); width + 2]; sums.slopes.len()];
        Self { sums, left, counts: vec![C::default(); width], running }
    }

    #[inline(always)]
    pub fn count(&mut self, totals: &RowTotals<C>, row: i64) {
        let width = self.counts.len();
        self.counts.fill(C::default());
        for span in &self.sums.spans {
            let starts = totals.before(row + i64::from(span.down), self.left + i64::from(span.left), width);
            let ends = totals.before(row + i64::from(span.down), self.left + i64::from(span.right), width);
            let weight = C::of(span.weight);
            for ((count, &start), &end) in self.counts.iter_mut().zip(starts).zip(ends) {
                *count = *count + (end - start) * weight;
            }
        }
        for (running, &slope) in self.running.iter_mut().zip(self.sums.slopes) {
            for (count, &above) in self.counts.iter_mut().zip(&running[(1 - slope) as usize..]) {
                *count = *count + above;
            }
            running[1..=width].copy_from_slice(&self.counts);
        }
    }

    /// Fills `words` with a bit for each cell from `column` on, set if the cell's count is in one of `ranges`.
    #[inline(always)]
    pub fn within(&self, ranges: &CountRanges, column: i64, words: &mut [u64]) {
        let counts = self.counts[(column - self.left) as usize..].as_chunks::<64>().0;
        words.fill(0);
        for range in ranges {
            let least = C::of(*range.start());
            let width = C::of(range.end() - range.start());
            for (word, counts) in words.iter_mut().zip(counts) {
                let mut found = [0; 64];
                for (found, &count) in found.iter_mut().zip(counts) {
                    *found = -i8::from(count - least <= width);
                }
                *word |= signs(found);
            }
        }
    }
}

#[inline(always)]
fn signs(bytes: [i8; 64]) -> u64 {
    let mut word = 0;
    for (index, sixteen) in bytemuck::cast::<_, [wide::i8x16; 4]>(bytes).into_iter().enumerate() {
        word |= u64::from(sixteen.move_mask() as u16) << (16 * index);
    }
    word
}
