//! Loads lines of cells together with whatever the topology puts beyond the board.

use teralife_core::{Bitmap, Spec, Surface, Topology, bits};

/// A board's cells, together with the cells that the topology puts beyond its sides.
pub struct Surrounded<'a> {
    pub cells: &'a Bitmap,
    pub topology: Topology,
    is_straight: bool,
    surface: Surface,
    /// How many cells beyond the sides can affect the board in a pass.
    depth: i64,
}

impl<'a> Surrounded<'a> {
    pub fn new(spec: &Spec, cells: &'a Bitmap, depth: u32) -> Self {
        let topology = spec.topology;
        Self { cells, topology, is_straight: topology.is_straight(), surface: spec.surface(), depth: depth.into() }
    }

    /// The board row that `row` stands for. A row off the board has one only if the board wraps with no twist.
    pub fn row_at(&self, row: i64) -> Option<u32> {
        let height = i64::from(self.cells.height());
        if (0..height).contains(&row) {
            return Some(row as u32);
        }
        (self.is_straight && self.topology.joins_top_and_bottom()).then(|| row.rem_euclid(height) as u32)
    }

    /// Fills `line` with a row's words from word `first` on. `first` may be -1, and `line` may end past the board.
    pub fn load(&self, row: i64, plane: u32, first: i64, line: &mut [u64]) {
        let Some(board_row) = self.row_at(row) else {
            line.fill(0);
            if !self.is_straight {
                (first..).zip(line).for_each(|(index, word)| *word = self.cell_by_cell(row, plane, 64 * index));
            }
            return;
        };
        let words = self.cells.row(board_row, plane);
        let start = first.max(0) as usize;
        let end = words.len().min((first + line.len() as i64) as usize);
        line[usize::from(first < 0)..][..end - start].copy_from_slice(&words[start..end]);
        if !self.topology.joins_sides() {
            return;
        }
        for index in [0, line.len() - 2, line.len() - 1] {
            let column = 64 * (first + index as i64);
            if column < 0 || column + 64 > self.cells.width().into() {
                line[index] =
                    if self.is_straight { self.wrapped(words, column) } else { self.cell_by_cell(row, plane, column) };
            }
        }
    }

    /// Like [`Self::load`], for a line that may start and end any distance beyond the sides. The joins must be straight.
    #[inline]
    pub fn load_far(&self, row: i64, plane: u32, first: i64, line: &mut [u64]) {
        let Some(row) = self.row_at(row) else { return line.fill(0) };
        let words = self.cells.row(row, plane);
        // The words of `line` from `start` to `end` are wholly on the board.
        let [start, end] =
            [0, self.cells.width() / 64].map(|word| (i64::from(word) - first).clamp(0, line.len() as i64) as usize);
        if start < end {
            line[start..end].copy_from_slice(&words[(first + start as i64) as usize..][..end - start]);
        }
        for index in (0..start).chain(end..line.len()) {
            let column = 64 * (first + index as i64);
            line[index] =
                if self.topology.joins_sides() { self.wrapped(words, column) } else { bits::window(words, column) };
        }
    }

    /// The 64 cells from `column` on of a row that wraps round. A narrow torus repeats many times in the word.
    fn wrapped(&self, words: &[u64], column: i64) -> u64 {
        let width = i64::from(self.cells.width());
        let mut word = 0;
        let mut column = column.rem_euclid(width);
        while column > -64 {
            word |= bits::window(words, column);
            column -= width;
        }
        word
    }

    fn cell_by_cell(&self, row: i64, plane: u32, first_column: i64) -> u64 {
        if !(-self.depth..i64::from(self.cells.height()) + self.depth).contains(&row) {
            return 0;
        }
        let end = (first_column + 64).min(i64::from(self.cells.width()) + self.depth);
        let mut word = 0;
        for column in first_column.max(-self.depth)..end {
            if let Some(cell) = self.surface.cell_at(column, row) {
                let bit = self.cells.row(cell.row, plane)[cell.column as usize / 64] >> (cell.column % 64) & 1;
                word |= bit << (column - first_column);
            }
        }
        word
    }
}
