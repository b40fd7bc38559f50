//! A chunk is the few rows that a kernel steps in one call. Kernels reach cells only through a [`Chunk`].

use super::lanes::Lanes;

/// The words from one line (a plane of a row) to the next. Each line starts with a margin as wide as a vector.
pub const PITCH: usize = 80;
pub const MARGIN: usize = 8;
/// The most rows in a chunk.
pub const ROWS: usize = 16;
/// The number of rows in a chunk is a multiple of this.
pub const BATCH: usize = 4;

/// The rows to step, with one more row above them and one below.
pub struct Chunk<'a> {
    from: &'a [u64],
    to: &'a mut [u64],
    planes: usize,
    rows: usize,
    words: usize,
}

impl<'a> Chunk<'a> {
    /// A chunk that is read from `from` and written to `to`. Both slices start with the row above the chunk.
    #[inline]
    pub fn new(from: &'a [u64], to: &'a mut [u64], planes: usize, rows: usize, words: usize) -> Self {
        let reach = (rows + 2) * planes * PITCH + MARGIN;
        assert!(words <= PITCH - MARGIN && rows <= ROWS && rows.is_multiple_of(BATCH));
        Self { from: &from[..reach], to: &mut to[..reach], planes, rows, words }
    }

    /// Gives the source, the result, the rows and the words to a kernel that does its own addressing.
    #[cfg(target_arch = "x86_64")]
    pub fn step_with(self, kernel: impl FnOnce(&[u64], &mut [u64], usize, usize)) {
        kernel(self.from, self.to, self.rows, self.words);
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The words of a source line, with one more word at each end. Line 0 is in the row above the chunk.
    #[inline(always)]
    pub fn line(&self, line: usize) -> &[u64] {
        &self.from[line * PITCH + MARGIN - 1..][..self.words + 2]
    }

    /// The words of a result line, laid out as [`Self::line`] is. The extra word at each end must be left alone.
    #[inline(always)]
    pub fn line_mut(&mut self, line: usize) -> &mut [u64] {
        &mut self.to[line * PITCH + MARGIN - 1..][..self.words + 2]
    }

    /// The first word of each column of vectors.
    #[inline(always)]
    pub fn columns<V: Lanes>(&self, planes: usize) -> impl Iterator<Item = usize> + use<V> {
        assert_eq!(planes, self.planes);
        (0..self.words.div_ceil(V::WORDS)).map(|column| MARGIN + column * V::WORDS)
    }

    /// Loads three vectors: the western neighbours, the cells, and the eastern neighbours. Line 0 is in the row above.
    ///
    /// # Safety
    /// `column` is from [`Self::columns`], and the line is in one of the `rows() + 2` rows. The caller has a `V`.
    #[inline(always)]
    pub unsafe fn load<V: Lanes>(&self, line: usize, column: usize) -> [V; 3] {
        debug_assert!(line * PITCH + column + V::WORDS < self.from.len());
        // SAFETY: `new` checked that all such lines, and a word each side of them, are in the slice.
        unsafe {
            let at = self.from.as_ptr().add(line * PITCH + column);
            let own = at.cast::<V>().read_unaligned();
            [own.west(at.sub(1).cast::<V>().read_unaligned()), own, own.east(at.add(1).cast::<V>().read_unaligned())]
        }
    }

    /// For paired lines (see `paired.rs`), the first word of each column of odd cells and of its matching even cells.
    #[inline(always)]
    pub fn paired_columns<V: Lanes>(&self) -> impl Iterator<Item = [usize; 2]> + use<V> {
        assert!(self.planes == 1 && self.words.is_multiple_of(2 * V::WORDS));
        let half = self.words / 2;
        (MARGIN..MARGIN + half).step_by(V::WORDS).map(move |odd| [odd, odd + half])
    }

    /// Loads four vectors from a paired line: each pair's western neighbour, even cell, odd cell and eastern neighbour.
    ///
    /// # Safety
    /// The columns are from [`Self::paired_columns`], and the rest is as for [`Self::load`].
    #[inline(always)]
    pub unsafe fn load_paired<V: Lanes>(&self, line: usize, [odd, even]: [usize; 2]) -> [V; 4] {
        debug_assert!(line * PITCH + even + V::WORDS < self.from.len());
        // SAFETY: `new` checked that all such lines, and a word each side of them, are in the slice.
        unsafe {
            let line = self.from.as_ptr().add(line * PITCH);
            let odd_cells = line.add(odd).cast::<V>().read_unaligned();
            let even_cells = line.add(even).cast::<V>().read_unaligned();
            let west = odd_cells.two_west(line.add(odd - 1).cast::<V>().read_unaligned());
            let east = even_cells.two_east(line.add(even + 1).cast::<V>().read_unaligned());
            [west, even_cells, odd_cells, east]
        }
    }

    /// # Safety
    /// As for [`Self::load`].
    #[inline(always)]
    pub unsafe fn store<V: Lanes>(&mut self, line: usize, column: usize, cells: V) {
        debug_assert!(line * PITCH + column + V::WORDS <= self.to.len());
        // SAFETY: `new` checked that all such lines are in the slice.
        unsafe { self.to.as_mut_ptr().add(line * PITCH + column).cast::<V>().write_unaligned(cells) }
    }
}
