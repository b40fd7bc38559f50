//! A block of cells on the host: the form in which cells pass between engines, files and the clipboard.

use std::borrow::Cow;

use super::{Area, Cell, Stats, bits};

/// Cells at one bit a plane. Plane `p` holds bit `p` of each state, and a row's planes lie together.
/// Bits past the width are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    width: u32,
    height: u32,
    planes: u32,
    words: Vec<u64>,
}

/// What the dead cells of a block do to the cells under them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Blend {
    Replace,
    /// Dead cells are transparent: the cells under them stay as they are.
    Over,
}

/// Neighbouring cells of one row in the same state, which is not dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub column: u32,
    pub length: u32,
    pub state: u8,
}

impl Bitmap {
    /// A block of dead cells.
    pub fn new(width: u32, height: u32, planes: u32) -> Self {
        let words = vec![0; (Self::bytes_for(width, height, planes) / 8) as usize];
        Self { width, height, planes, words }
    }

    /// Like [`Self::new`], but gives `None` if the memory cannot be allocated.
    pub fn try_new(width: u32, height: u32, planes: u32) -> Option<Self> {
        let words = bytemuck::try_zeroed_vec(usize::try_from(Self::bytes_for(width, height, planes) / 8).ok()?).ok()?;
        Some(Self { width, height, planes, words })
    }

    /// The cells whose `states` are given row by row, a byte each.
    pub fn from_states(width: u32, planes: u32, states: &[u8]) -> Self {
        let mut cells = Self::new(width, (states.len() / width as usize) as u32, planes);
        for (row, states) in (0..).zip(states.chunks(width as usize)) {
            let (whole, rest) = states.as_chunks();
            for plane in 0..planes {
                let words = cells.row_mut(row, plane);
                let gathered = |states: &[u8; 64]| bits::gather_from_bytes(states, plane as usize);
                words.iter_mut().zip(whole).for_each(|(word, states)| *word = gathered(states));
                if let Some(last) = words.get_mut(whole.len()) {
                    let mut padded = [0; 64];
                    padded[..rest.len()].copy_from_slice(rest);
                    *last = gathered(&padded);
                }
            }
        }
        cells
    }

    /// The reverse of [`Self::from_states`].
    pub fn unpack(&self, states: &mut [u8]) {
        (0..).zip(states.chunks_mut(self.width as usize)).for_each(|(row, states)| self.states_row(0, row, states));
    }

    pub fn bytes_for(width: u32, height: u32, planes: u32) -> u64 {
        u64::from(width.div_ceil(64)) * 8 * u64::from(height) * u64::from(planes)
    }

    /// The number of planes that a rule of `states` states needs.
    pub fn planes_for(states: u16) -> u32 {
        (states.max(2) - 1).ilog2() + 1
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn planes(&self) -> u32 {
        self.planes
    }

    pub fn area(&self) -> Area {
        Area::new(0, 0, self.width, self.height)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// All the words, for writing. Call [`Self::trim`] afterwards unless the bits past the width are known to be zero.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The number of words in one plane of one row.
    #[inline]
    pub fn stride(&self) -> usize {
        self.width.div_ceil(64) as usize
    }

    #[inline]
    fn start(&self, row: u32, plane: u32) -> usize {
        (row as usize * self.planes as usize + plane as usize) * self.stride()
    }

    #[inline]
    pub fn row(&self, row: u32, plane: u32) -> &[u64] {
        &self.words[self.start(row, plane)..][..self.stride()]
    }

    #[inline]
    pub fn row_mut(&mut self, row: u32, plane: u32) -> &mut [u64] {
        let start = self.start(row, plane);
        let stride = self.stride();
        &mut self.words[start..][..stride]
    }

    /// Clears the bits past the width.
    pub fn trim(&mut self) {
        let stride = self.stride();
        let mask = bits::low((self.width + 63) % 64 + 1);
        self.words.chunks_exact_mut(stride.max(1)).for_each(|row| row[stride - 1] &= mask);
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> u8 {
        let bit = |plane| (self.row(cell.row, plane)[cell.column as usize / 64] >> (cell.column % 64) & 1) as u8;
        (0..self.planes).fold(0, |state, plane| state | bit(plane) << plane)
    }

    pub fn set(&mut self, cell: Cell, state: u8) {
        self.set_run(cell.row, Run { column: cell.column, length: 1, state });
    }

    #[inline]
    pub fn set_run(&mut self, row: u32, run: Run) {
        for plane in 0..self.planes {
            let fill = 0u64.wrapping_sub(u64::from(run.state >> plane & 1));
            let words = self.row_mut(row, plane);
            for (index, mask) in bits::words(run.column..run.column + run.length) {
                words[index] ^= (words[index] ^ fill) & mask;
            }
        }
    }

    /// A bit for each of the 64 cells from `column` on, set if the cell is not dead.
    #[inline]
    pub fn occupied(&self, row: u32, column: i64) -> u64 {
        (0..self.planes).fold(0, |any, plane| any | bits::window(self.row(row, plane), column))
    }

    /// The row's runs, left to right.
    pub fn runs(&self, row: u32) -> impl Iterator<Item = Run> {
        let mut column = 0;
        std::iter::from_fn(move || {
            let start = self.first_unlike(row, column, 0);
            (start < self.width).then(|| {
                let state = self.get(Cell::new(start, row));
                column = self.first_unlike(row, start, state);
                Run { column: start, length: column - start, state }
            })
        })
    }

    /// The first column from `from` on whose state is not `state`, or the width.
    #[inline]
    fn first_unlike(&self, row: u32, from: u32, state: u8) -> u32 {
        let mut wanted = u64::MAX << (from % 64);
        for index in from as usize / 64..self.stride() {
            let differs = |plane| self.row(row, plane)[index] ^ 0u64.wrapping_sub(u64::from(state >> plane & 1));
            let unlike = (0..self.planes).fold(0, |any, plane| any | differs(plane)) & wanted;
            if unlike != 0 {
                return index as u32 * 64 + unlike.trailing_zeros();
            }
            wanted = u64::MAX;
        }
        self.width
    }

    /// Copies `part` of `source` into this bitmap, with its corner at `to`. Both bitmaps must have as many planes.
    pub fn copy_from(&mut self, source: &Self, part: Area, to: Cell, blend: Blend) {
        let shift = i64::from(part.left) - i64::from(to.column);
        let aligned = blend == Blend::Replace && (part.left | to.column).is_multiple_of(64);
        let whole = if aligned { part.width as usize / 64 } else { 0 };
        for (from_row, row) in part.rows().zip(to.row..) {
            for plane in 0..self.planes {
                let from = source.row(from_row, plane);
                let words = self.row_mut(row, plane);
                words[to.column as usize / 64..][..whole].copy_from_slice(&from[part.left as usize / 64..][..whole]);
                for (index, mut mask) in bits::words(to.column + 64 * whole as u32..to.column + part.width) {
                    let column = index as i64 * 64 + shift;
                    if blend == Blend::Over {
                        mask &= source.occupied(from_row, column);
                    }
                    words[index] ^= (words[index] ^ bits::window(from, column)) & mask;
                }
            }
        }
    }

    pub fn crop(&self, part: Area) -> Self {
        let mut cropped = Self::new(part.width, part.height, self.planes);
        cropped.copy_from(self, part, Cell::default(), Blend::Replace);
        cropped
    }

    /// The words that a crop to `part` would have. Whole rows need no copy.
    pub fn words_of(&self, part: Area) -> Cow<'_, [u64]> {
        if part.width < self.width {
            return self.crop(part).words.into();
        }
        let row_words = self.stride() * self.planes as usize;
        self.words[part.top as usize * row_words..part.bottom() as usize * row_words].into()
    }

    /// A copy with the planes that a rule of `states` states needs. Cells in states that the rule lacks become dead.
    pub fn fitted_to(&self, states: u16) -> Self {
        let mut fitted = Self::new(self.width, self.height, Self::planes_for(states));
        for row in 0..self.height {
            for index in 0..self.stride() {
                let word = |plane| if plane < self.planes { self.row(row, plane)[index] } else { 0 };
                // A bit-sliced `state < states`, from the lowest bit up.
                let fits = (0..=8).fold(0, |less, plane| match states >> plane & 1 {
                    1 => less | !word(plane),
                    _ => less & !word(plane),
                });
                (0..fitted.planes).for_each(|plane| fitted.row_mut(row, plane)[index] = word(plane) & fits);
            }
        }
        fitted
    }

    /// The cells of two states with dead and alive exchanged.
    pub fn inverted(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.trim();
        self
    }

    /// A bitmap of one plane, in which the cells with odd states are alive.
    pub fn lowest_plane(&self) -> Self {
        let words = (0..self.height).flat_map(|row| self.row(row, 0)).copied().collect();
        Self { planes: 1, words, ..*self }
    }

    pub fn stats(&self) -> Stats {
        self.stats_of(self.area())
    }

    pub fn stats_of(&self, part: Area) -> Stats {
        let mut alive = Vec::new();
        let count_row = |row| {
            let first = part.left as usize / 64;
            let end = part.right().div_ceil(64) as usize;
            alive.clear();
            alive.extend_from_slice(&self.row(row, 0)[first..end]);
            for plane in 1..self.planes {
                alive.iter_mut().zip(&self.row(row, plane)[first..]).for_each(|(any, word)| *any |= word);
            }
            *alive.first_mut()? &= !bits::low(part.left % 64);
            *alive.last_mut()? &= bits::low((part.right() - 1) % 64 + 1);
            let left = alive.iter().position(|&word| word != 0)?;
            let right = alive.iter().rposition(|&word| word != 0)?;
            let column = |index: usize| (first + index) as u32 * 64;
            let columns = column(left) + alive[left].trailing_zeros()..column(right + 1) - alive[right].leading_zeros();
            let population = alive.iter().map(|word| u64::from(word.count_ones())).sum();
            Some(Stats { population, area: Some(Area::spanning(columns, row..row + 1)) })
        };
        part.rows().filter_map(count_row).fold(Stats::default(), Stats::plus)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_come_back_as_they_were_set() {
        let runs = [(0, 3, 1), (3, 70, 5), (100, 28, 2)].map(|(column, length, state)| Run { column, length, state });
        let mut cells = Bitmap::new(128, 2, 3);
        runs.iter().for_each(|&run| cells.set_run(1, run));
        assert_eq!(cells.runs(1).collect::<Vec<_>>(), runs);
        assert_eq!(cells.stats(), Stats { population: 101, area: Some(Area::new(0, 1, 128, 1)) });
    }

    #[test]
    fn fewer_states_kill_the_cells_that_no_longer_fit() {
        let mut cells = Bitmap::new(256, 1, 8);
        (0..256).for_each(|state| cells.set(Cell::new(state, 0), state as u8));
        for states in [2, 3, 4, 5, 100, 256] {
            let fitted = cells.fitted_to(states);
            for state in 0..256 {
                let expected = if state < u32::from(states) { state as u8 } else { 0 };
                assert_eq!(fitted.get(Cell::new(state, 0)), expected);
            }
        }
    }
}
