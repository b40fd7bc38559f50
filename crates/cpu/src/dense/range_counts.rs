//! Counts a range rule's neighbourhoods down a stack, with the spans and running sums of the rule's [`Sums`].

use std::{
    array::from_fn,
    num::Wrapping,
    ops::{Add, Mul, Sub},
    sync::LazyLock,
};

use bytemuck::{Pod, Zeroable};
use teralife_core::rule::range::{CountRanges, RowSpan, Sums};

use super::ghosts::Surrounded;
use crate::kernels::Simd;

/// A count that wraps round. Only differences of counts matter, so the type need only hold [`Sums::spread`].
pub trait Count: Pod + Default + Ord + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// A vector of at least eight counts.
    type Vector: Pod + Add<Output = Self::Vector>;

    fn byte_counts() -> &'static [ByteCounts<Self::Vector>; 256];

    fn of(number: i32) -> Self;
}

macro_rules! count {
    ($($type:ty: $vector:ty),*) => {$(
        impl Count for Wrapping<$type> {
            type Vector = $vector;

            fn byte_counts() -> &'static [ByteCounts<$vector>; 256] {
                static COUNTS: LazyLock<[ByteCounts<$vector>; 256]> = LazyLock::new(|| {
                    let up_to = |byte: usize, bit: usize| (byte % (2 << bit)).count_ones() as $type;
                    from_fn(|byte| ByteCounts {
                        running: <$vector>::new(from_fn(|bit| up_to(byte, bit))),
                        total: <$vector>::splat(up_to(byte, 7)),
                    })
                });
                &COUNTS
            }

            #[inline(always)]
            fn of(number: i32) -> Self {
                Wrapping(number as $type)
            }
        }
    )*};
}
count!(u8: wide::u8x16, u16: wide::u16x8, u32: wide::u32x8);

pub struct ByteCounts<V> {
    /// For each bit of the byte, the number of set bits up to and including that bit.
    running: V,
    /// The number of set bits, in every lane, so that a row's total never has to leave its vector.
    total: V,
}

/// For each recent row, the total weight of the cells before each column. Cells that are not loaded count as dead.
pub struct RowTotals<C> {
    totals: Vec<C>,
    /// `left` is the first column that is loaded, and `words` is the number of words loaded in a row.
    left: i64,
    words: usize,
    /// The cells of one plane of the row being loaded, and the cells of that row that are in one state.
    plane: Vec<u64>,
    in_state: Vec<u64>,
    /// The number of extra columns on each side of the loaded ones, which spans may reach into.
    margin: usize,
    rows: usize,
}

impl<C: Count> RowTotals<C> {
    pub fn new(left: i64, words: usize, reach: usize) -> Self {
        let [plane, in_state] = [(); 2].map(|()| vec![0; words]);
        let margin = 2 * reach + 1;
        let mut totals = Self { totals: Vec::new(), left, words, plane, in_state, margin, rows: 2 * reach + 1 };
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
            self.in_state.fill(u64::MAX);
            for plane in 0..source.cells.planes() {
                source.load_far(row, plane, self.left / 64, &mut self.plane);
                let flip = if state >> plane & 1 == 1 { 0 } else { u64::MAX };
                self.in_state.iter_mut().zip(&self.plane).for_each(|(cells, word)| *cells &= word ^ flip);
            }
            let byte_counts = C::byte_counts();
            let mut total = C::Vector::zeroed();
            let mut next_eight = |byte: u8| {
                let counts = &byte_counts[usize::from(byte)];
                let running = total + counts.running;
                total = total + counts.total;
                bytemuck::pod_read_unaligned::<[C; 8]>(&bytemuck::bytes_of(&running)[..size_of::<[C; 8]>()])
            };
            let words = self.in_state.iter().zip(loaded.as_chunks_mut::<8>().0.as_chunks_mut::<8>().0);
            for (cells, totals) in words {
                for (&byte, totals) in bytemuck::bytes_of(cells).iter().zip(totals) {
                    let running = next_eight(byte);
                    *totals =
                        if is_plain { running } else { from_fn(|cell| totals[cell] + running[cell] * C::of(weight)) };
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
        // A lone running sum that goes straight down is just the counts of the row above.
        let adds_in_place = self.sums.slopes == [0];
        if !adds_in_place {
            self.counts.fill(C::default());
        }
        // The totals at a span's two ends, exchanged if its weight is negative.
        let ends = |span: &RowSpan| {
            let before = |column: i32| totals.before(row + i64::from(span.down), self.left + i64::from(column), width);
            let [start, end] = if span.weight < 0 { [span.right, span.left] } else { [span.left, span.right] };
            before(start).iter().zip(before(end))
        };
        for spans in self.sums.spans.chunks(2) {
            match spans {
                // Processors cannot multiply vectors of bytes, and two spans at once halve the work on the counts.
                [first, second] if spans.iter().all(|span| span.weight.abs() == 1) => {
                    for ((count, (&a, &b)), (&c, &d)) in self.counts.iter_mut().zip(ends(first)).zip(ends(second)) {
                        *count = *count + (b - a) + (d - c);
                    }
                }
                _ => {
                    for span in spans {
                        let weight = C::of(span.weight.abs());
                        for (count, (&start, &end)) in self.counts.iter_mut().zip(ends(span)) {
                            *count = *count + (end - start) * weight;
                        }
                    }
                }
            }
        }
        for (running, &slope) in self.running.iter_mut().zip(self.sums.slopes).filter(|_| !adds_in_place) {
            for (count, &above) in self.counts.iter_mut().zip(&running[(1 - slope) as usize..]) {
                *count = *count + above;
            }
            running[1..=width].copy_from_slice(&self.counts);
        }
    }

    /// Fills `words` with a bit for each cell from `column` on, set if the cell's count is in one of `ranges`.
    #[inline(always)]
    pub fn within(&self, simd: Simd, ranges: &CountRanges, column: i64, words: &mut [u64]) {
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
                *word |= simd.signs(found);
            }
        }
    }
}
