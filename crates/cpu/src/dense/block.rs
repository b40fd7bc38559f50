//! Steps a bitmap by one generation under any rule, taking every cell outside the bitmap to be dead.

use teralife_core::{Bitmap, Coord, Rule, Size, Spec, Topology};

use super::{
    ghosts::Surrounded,
    quiet::{Change, QuietBlocks},
    stack::{Pass, Strip},
    step_strip,
};
use crate::kernels::{Kernel, Simd};

#[derive(Clone)]
pub struct BlockStepper {
    rule: Rule,
    kernel: Kernel,
}

impl BlockStepper {
    pub fn new(rule: Rule) -> Self {
        Self { rule, kernel: Kernel::new(Simd::best(), &rule) }
    }

    pub fn step(&self, origin: Coord, cells: &Bitmap) -> Bitmap {
        let mut next = Bitmap::new(cells.width(), cells.height(), cells.planes());
        let Ok(size) = Size::new(cells.width().into(), cells.height().into()) else { return next };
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
