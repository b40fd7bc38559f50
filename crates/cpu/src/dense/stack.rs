//! Steps a stack, which is a run of blocks one above another, through a whole pass.
//!
//! The stack goes through two scratch buffers in chunks of rows. Each chunk is taken through every
//! generation before the next is loaded, a row higher each time, so its rows stay in the first cache:
//!
//! ```text
//! generation 0   aaaabbbbcccc
//! generation 1   aaabbbbcccc
//! generation 2   aabbbbcccc      rows ->
//! ```

use std::{cell::RefCell, ops::Range};

use teralife_core::{Coord, bits};

use super::{
    ghosts::Surrounded,
    lines::Lines,
    quiet::{BLOCK_ROWS, Change},
    range,
};
use crate::kernels::{
    Compiled, Kernel, RangeOneKernels,
    chunk::{BATCH, Chunk, MARGIN, PITCH, ROWS},
    lanes::prefetch,
    paired,
};

/// After this many chunks, the rows that are still needed are moved back to the top of the scratch buffers.
const CHUNKS_BETWEEN_MOVES: i64 = 12;

thread_local! {
    static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// What the stacks of a pass share.
pub struct Pass<'a> {
    pub kernel: &'a Kernel,
    /// The coordinates of the board's top-left cell, which say which way up each triangle is under a triangular rule.
    pub origin: Coord,
    pub source: Surrounded<'a>,
    pub length: u32,
    pub notes_changes: bool,
}

/// Whole rows of a pass's result, from row `top` on, and a [`Change`] for each block in the rows.
pub struct Strip<'a> {
    pub top: u32,
    pub words: &'a mut [u64],
    pub changes: &'a mut [Change],
    pub blocks_across: usize,
}

pub struct Stack<'a> {
    pub pass: &'a Pass<'a>,
    pub rows: Range<u32>,
    pub words: Range<usize>,
    pub block_column: usize,
}

impl Stack<'_> {
    /// The number of words of halo on the stack's left and on its right. A dead edge needs none.
    pub fn halo(&self) -> (usize, usize) {
        let source = &self.pass.source;
        let is_joined = source.topology.joins_sides();
        let left = is_joined || self.words.start > 0;
        let right = is_joined || self.words.end < source.cells.stride();
        (left.into(), right.into())
    }

    /// Stores one plane of a finished row in `strip`, and notes any change. `line` starts with the left halo.
    pub fn store(&self, row: u32, plane: u32, line: &[u64], strip: &mut Strip) {
        let source = self.pass.source.cells;
        let start = ((row - strip.top) * source.planes() + plane) as usize * source.stride();
        let new = &mut strip.words[start..][self.words.clone()];
        let last = self.words.len() - 1;
        new.copy_from_slice(&line[self.halo().0..][..=last]);
        new[last] = line[self.halo().0 + last] & bits::low(source.width() - 64 * (self.words.end as u32 - 1));
        let change =
            &mut strip.changes[((row - strip.top) / BLOCK_ROWS) as usize * strip.blocks_across + self.block_column];
        if self.pass.notes_changes && !(change.left && change.right) {
            let old = &source.row(row, plane)[self.words.clone()];
            let near_end = last.saturating_sub(1);
            change.left |= new[0] != old[0];
            change.right |= new[last] != old[last] || new[near_end] != old[near_end];
            change.anywhere = change.anywhere || new != old;
        }
    }

    /// Prefetches the source row `load` and the result row `store`, so that they arrive while a chunk is stepped.
    fn prefetch(&self, load: i64, store: i64, strip: &Strip) {
        let source = self.pass.source.cells;
        for plane in 0..source.planes() {
            let ask = |words: &[u64]| {
                words[self.words.clone()].iter().step_by(8).chain(words.get(self.words.end)).for_each(prefetch)
            };
            if let Some(row) = self.pass.source.row_at(load) {
                ask(source.row(row, plane));
            }
            if (self.rows.start.into()..self.rows.end.into()).contains(&store) {
                ask(&strip.words[((store as u32 - strip.top) * source.planes() + plane) as usize * source.stride()..]);
            }
        }
    }

    /// Chooses between the plain and the paired kernel for this stack, and gives the layout of the kernel's lines.
    fn kernel<'a>(&self, kernels: &'a RangeOneKernels) -> (&'a Compiled, Lines) {
        let length = self.pass.length;
        let source = self.pass.source.cells;
        let (left, right) = self.halo();
        let words = left + self.words.len() + right;
        // `end` is the number of cells in a line, if the line ends at a dead edge.
        let end = (right == 0).then(|| 64 * (words - 1) + (source.width() as usize - 1) % 64 + 1);
        match (&kernels.paired, paired::words_if_faster(words, length)) {
            (Some(kernel), Some(words)) => (kernel, Lines::paired(words, end)),
            _ => (&kernels.plain, Lines::plain(words, end)),
        }
    }

    pub fn step(&self, strip: &mut Strip) {
        match self.pass.kernel {
            Kernel::InChunks(kernels) => self.step_in_chunks(kernels, strip),
            &Kernel::Range(rule, simd) => range::step(rule, simd, self, strip),
        }
    }

    fn step_in_chunks(&self, kernels: &RangeOneKernels, strip: &mut Strip) {
        let source = self.pass.source.cells;
        let goes_on = self.pass.source.topology.joins_top_and_bottom();
        let first_word = self.words.start as i64 - self.halo().0 as i64;
        let (kernel, lines) = self.kernel(kernels);
        let length = i64::from(self.pass.length);
        let chunk_rows = ROWS as i64;
        let planes = source.planes() as usize;
        let row_words = planes * PITCH;
        let words = self.halo().0 + self.words.len() + self.halo().1;
        let top = i64::from(self.rows.start);
        let bottom = i64::from(self.rows.end);
        let height = i64::from(source.height());
        let is_large = source.words().len() > 1 << 20;

        let mut scratch = SCRATCH.take();
        let kept_rows = length + 2;
        let buffer_words = (kept_rows + CHUNKS_BETWEEN_MOVES * chunk_rows) as usize * row_words + MARGIN;
        scratch.resize(scratch.len().max(2 * buffer_words + 8), 0);
        let aligned = scratch.as_ptr().align_offset(64).min(8);
        let (even, odd) = scratch[aligned..].split_at_mut(buffer_words);
        let mut buffers = [even, odd];
        let mut plain = [0; PITCH];
        // `origin` is the board row that lies at the start of the scratch buffers.
        let mut origin = top - length - kept_rows;

        for (chunk, first) in (0..).zip((top - length..bottom + length).step_by(ROWS)) {
            if chunk > 0 && chunk % CHUNKS_BETWEEN_MOVES == 0 {
                let start = (first - kept_rows - origin) as usize * row_words;
                buffers
                    .iter_mut()
                    .for_each(|buffer| buffer.copy_within(start..=start + kept_rows as usize * row_words, 0));
                origin = first - kept_rows;
            }
            let at = |row: i64| (row - origin) as usize * row_words;
            let line = |row: i64, plane: usize| at(row) + plane * PITCH + MARGIN;
            for (row, plane) in (first..first + chunk_rows).flat_map(|row| (0..planes).map(move |plane| (row, plane))) {
                self.pass.source.load(row, plane as u32, first_word, &mut buffers[0][line(row, plane)..][..words]);
                for buffer in &mut buffers {
                    buffer[line(row, plane) - 1] = 0;
                    buffer[line(row, plane) + words] = 0;
                }
                lines.enter(&mut buffers[0][line(row, plane) - MARGIN..]);
            }
            for generation in 1..=length {
                let slack = length - generation;
                let start = first - generation;
                if is_large && length >= chunk_rows && generation <= chunk_rows {
                    self.prefetch(first + chunk_rows + generation - 1, first - length + generation - 1, strip);
                }
                let (needed, end) = if goes_on {
                    (top - slack, bottom + slack)
                } else {
                    ((top - slack).max(-1), (bottom + slack).min(height + 1))
                };
                let skipped = (needed - start).clamp(0, chunk_rows) as usize / BATCH * BATCH;
                let rows =
                    ((end - start).clamp(0, chunk_rows) as usize).next_multiple_of(BATCH).saturating_sub(skipped);
                if rows == 0 {
                    continue;
                }
                let [even, odd] = &mut buffers;
                let start = start + skipped as i64;
                let (from, to) = if generation % 2 == 1 { (even, odd) } else { (odd, even) };
                kernel(Chunk::new(&from[at(start - 1)..], &mut to[at(start - 1)..], planes, rows, lines.words));
                lines.mend(&mut to[at(start)..], rows * planes);
                for outside in [-1, height] {
                    if !goes_on && (start..start + rows as i64).contains(&outside) {
                        // Clear the row beyond a dead side, and the word after it in the next row's margin.
                        to[at(outside) + 1..=at(outside + 1)].fill(0);
                    }
                }
            }
            for row in (first - length).max(top)..(first - length + chunk_rows).min(bottom) {
                for plane in 0..planes {
                    let finished = &buffers[length as usize % 2][line(row, plane)..];
                    self.store(row as u32, plane as u32, lines.leave(finished, &mut plain), strip);
                }
            }
        }
        SCRATCH.set(scratch);
    }
}
