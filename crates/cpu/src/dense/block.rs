//! Steps a bitmap by one generation with the engines' kernels, taking every cell outside the bitmap to be dead.

use std::cell::RefCell;

use teralife_core::{Bitmap, Coord, Rule, Size, Spec, Topology};

use super::{
    ghosts::Surrounded,
    quiet::{Change, QuietBlocks},
    stack::{Pass, Strip},
    step_strip,
};
use crate::kernels::{
    Kernel, RangeOneKernels, Simd,
    chunk::{BATCH, Chunk, MARGIN, PITCH, ROWS},
};

/// The words of a chunk that has the most planes.
const CHUNK_WORDS: usize = (ROWS + 2) * 8 * PITCH + MARGIN;

thread_local! {
    static CHUNKS: RefCell<Vec<u64>> = RefCell::new(vec![0; 2 * CHUNK_WORDS]);
}

#[derive(Clone)]
pub struct BlockStepper {
    rule: Rule,
    kernel: Kernel,
}

/// Steps a bitmap that is no wider than a chunk. Nothing has to be set up, which matters for millions of small ones.
fn step_in_chunks(kernels: &RangeOneKernels, cells: &Bitmap, next: &mut Bitmap) {
    let stride = cells.stride();
    let planes = cells.planes() as usize;
    let height = cells.height() as usize;
    CHUNKS.with_borrow_mut(|chunks| {
        let (from, to) = chunks.split_at_mut(CHUNK_WORDS);
        for top in (0..height).step_by(ROWS) {
            let rows = ROWS.min(height - top);
            for line in 0..(rows + 2) * planes {
                let words = &mut from[line * PITCH + MARGIN..][..stride + 1];
                let source = (top * planes + line).checked_sub(planes).filter(|&line| line < height * planes);
                match source.map(|line| &cells.words()[line * stride..][..stride]) {
                    Some(&[word]) => words[0] = word,
                    Some(source) => words[..stride].copy_from_slice(source),
                    None => words.fill(0),
                }
                words[stride] = 0;
            }
            (kernels.plain)(Chunk::new(from, to, planes, rows.next_multiple_of(BATCH), stride));
            let lines = next.words_mut()[top * planes * stride..].chunks_mut(stride).take(rows * planes);
            for (line, words) in (planes..).zip(lines) {
                match words {
                    [word] => *word = to[line * PITCH + MARGIN],
                    _ => words.copy_from_slice(&to[line * PITCH + MARGIN..][..stride]),
                }
            }
        }
    });
    next.trim();
}

impl BlockStepper {
    pub fn new(rule: Rule) -> Self {
        Self { rule, kernel: Kernel::new(Simd::best(), &rule) }
    }

    pub fn step(&self, origin: Coord, cells: &Bitmap) -> Bitmap {
        let mut next = Bitmap::new(cells.width(), cells.height(), cells.planes());
        let Ok(size) = Size::new(cells.width().into(), cells.height().into()) else { return next };
        if let Some(kernels) = self.kernel.of_range_one().filter(|_| cells.stride() <= PITCH - MARGIN) {
            step_in_chunks(kernels, cells, &mut next);
            return next;
        }
        let spec = Spec::new(size, Topology::PLANE, self.rule);
        let mut blocks = QuietBlocks::new(&spec);
        blocks.awake.fill(true);
        let source = Surrounded::new(&spec, cells, 1);
        let pass = Pass { kernel: &self.kernel, origin, source, length: 1, notes_changes: false };
        let changes = &mut vec![Change::default(); blocks.awake.len()];
        let strip = Strip { top: 0, words: next.words_mut(), changes, blocks_across: blocks.across };
        step_strip(&pass, &blocks, &blocks.awake, strip);
        next
    }
}
