//! How a stack's lines lie in the scratch buffers, and what keeps their ends right between generations.
//!
//! Slices start with a line's margin, unless they are said to start with its cells.

use teralife_core::bits;

use crate::kernels::{
    chunk::{MARGIN, PITCH},
    paired,
};

#[derive(Clone, Copy)]
pub struct Lines {
    pub words: usize,
    is_paired: bool,
    /// If a dead edge cuts through a vector, the index of the word that the edge cuts, and the mask of bits to keep.
    cut: Option<(usize, u64)>,
}

impl Lines {
    /// Lines in plain order. `end` is the number of cells in a line, if the line ends at a dead edge.
    pub fn plain(words: usize, end: Option<usize>) -> Self {
        let cut = end.filter(|end| !end.is_multiple_of(64 * MARGIN)).map(|end| (end / 64, bits::low(end as u32 % 64)));
        Self { words, is_paired: false, cut }
    }

    pub fn paired(words: usize, end: Option<usize>) -> Self {
        let beyond = end.filter(|&end| end < 64 * words).map(|end| paired::place_of(end, words));
        Self { words, is_paired: true, cut: beyond.map(|(word, bit)| (word, !bit)) }
    }

    /// Rearranges a line that was loaded in plain order, if the kernel takes paired lines.
    pub fn enter(self, line: &mut [u64]) {
        if self.is_paired {
            paired::pair(&mut line[MARGIN..][..self.words]);
            paired::join_halves(line, self.words);
        }
    }

    /// Mends the ends of `count` lines that a kernel has written. Only the first cell past a dead edge has to be dead,
    /// as the cells further out can reach the board only through that cell.
    #[inline]
    pub fn mend(self, lines: &mut [u64], count: usize) {
        if let Some((word, kept)) = self.cut {
            lines[MARGIN + word..].iter_mut().step_by(PITCH).take(count).for_each(|word| *word &= kept);
        }
        if self.is_paired {
            (0..count).for_each(|line| paired::join_halves(&mut lines[line * PITCH..], self.words));
        }
    }

    /// A finished line in plain order, unpaired in `spare` if need be. Neither `cells` nor the result has a margin.
    pub fn leave<'a>(self, cells: &'a [u64], spare: &'a mut [u64; PITCH]) -> &'a [u64] {
        if !self.is_paired {
            return cells;
        }
        spare[..self.words].copy_from_slice(&cells[..self.words]);
        paired::unpair(&mut spare[..self.words]);
        spare
    }
}
