//! Flood fill, a word at a time.

use teralife_core::{Area, Bitmap, Bounds, bits};

use super::Shape;

/// Some of the cells of one word of a mask.
#[derive(Clone, Copy)]
struct Word {
    row: u32,
    index: u32,
    bits: u64,
}

/// Cells of a mask that are joined by short gaps. Any bitmap that is used with a cluster must have the mask's size.
pub struct Cluster {
    words: Vec<Word>,
    pub area: Area,
}

#[inline]
fn spread<const GAP: u32>(bits: u64) -> u64 {
    (1..=GAP).fold(bits, |wide, by| wide | bits << by | bits >> by)
}

impl Cluster {
    /// Takes out of `mask` each cluster that has a seed in `area`. Cells are joined if they are at most `GAP` king's
    /// moves apart. `seeds` is given a row and a word's index in it.
    #[inline]
    pub fn take_each<const GAP: u32>(
        mask: &mut Bitmap,
        area: Area,
        seeds: impl Fn(u32, usize) -> u64,
        mut visit: impl FnMut(&Self),
    ) {
        let mut cluster = Self { words: Vec::new(), area };
        for row in area.rows() {
            for (index, columns) in bits::words(area.columns()) {
                if mask.row(row, 0)[index] == 0 {
                    continue;
                }
                let seeds = seeds(row, index) & columns;
                while let left @ 1.. = mask.row(row, 0)[index] & seeds {
                    cluster.fill::<GAP>(mask, Word { row, index: index as u32, bits: left & left.wrapping_neg() });
                    visit(&cluster);
                }
            }
        }
    }

    fn fill<const GAP: u32>(&mut self, mask: &mut Bitmap, seed: Word) {
        let stride = mask.stride();
        let height = mask.height();
        let mask = mask.words_mut();
        let mut take = |words: &mut Vec<Word>, row: u32, index: u32, mut wanted: u64| {
            let word = &mut mask[row as usize * stride + index as usize];
            let before = *word;
            while let taken @ 1.. = *word & wanted {
                *word ^= taken;
                wanted = spread::<GAP>(taken);
            }
            if *word != before {
                words.push(Word { row, index, bits: before ^ *word });
            }
        };
        self.words.clear();
        take(&mut self.words, seed.row, seed.index, seed.bits);
        let mut area = Area::new(64 * seed.index + seed.bits.trailing_zeros(), seed.row, 1, 1);
        let mut done = 0;
        while let Some(&Word { row, index, bits }) = self.words.get(done) {
            done += 1;
            let columns = 64 * index + bits.trailing_zeros()..64 * index + 64 - bits.leading_zeros();
            area = area.union(Area::spanning(columns, row..row + 1));
            let rows = row.saturating_sub(GAP)..height.min(row + GAP + 1);
            let wide = spread::<GAP>(bits);
            rows.clone().for_each(|row| take(&mut self.words, row, index, wide));
            let to_left = (1..=GAP).fold(0, |over, by| over | bits << (64 - by));
            if to_left != 0 && index > 0 {
                rows.clone().for_each(|row| take(&mut self.words, row, index - 1, to_left));
            }
            let to_right = (1..=GAP).fold(0, |over, by| over | bits >> (64 - by));
            if to_right != 0 && index as usize + 1 < stride {
                rows.for_each(|row| take(&mut self.words, row, index + 1, to_right));
            }
        }
        self.area = area;
    }

    /// Copies the cluster's cells from `source` to `target`, the zeroed words of a bitmap of the cluster's area.
    #[inline]
    pub fn copy(&self, source: &Bitmap, target: &mut [u64]) {
        let stride = self.area.width.div_ceil(64) as usize;
        let planes = source.planes();
        let shift = self.area.left % 64;
        for word in &self.words {
            let index = (word.index - self.area.left / 64) as usize;
            for plane in 0..planes {
                let bits = source.row(word.row, plane)[word.index as usize] & word.bits;
                let start = ((word.row - self.area.top) * planes + plane) as usize * stride;
                if index < stride {
                    target[start + index] |= bits >> shift;
                }
                if index > 0 {
                    target[start + index - 1] |= bits.unbounded_shl(64 - shift);
                }
            }
        }
    }

    /// Gives the cluster's place on the plane, where the mask lies over `source`.
    pub fn bounds_in(&self, source: &Shape) -> Bounds {
        Bounds::of_area(self.area).shifted(source.corner)
    }

    /// Gives the cells of `source` that the cluster covers.
    pub fn of(&self, source: &Shape) -> Shape {
        let mut cells = Bitmap::new(self.area.width, self.area.height, source.cells.planes());
        self.copy(&source.cells, cells.words_mut());
        Shape::new(self.bounds_in(source).corner(), cells)
    }

    pub fn meets(&self, mask: &Bitmap) -> bool {
        self.words.iter().any(|word| mask.row(word.row, 0)[word.index as usize] & word.bits != 0)
    }

    pub fn add_to(&self, mask: &mut Bitmap) {
        self.words.iter().for_each(|word| mask.row_mut(word.row, 0)[word.index as usize] |= word.bits);
    }
}
