//! Blocks at several levels in one buffer. Each block holds the mean of the blocks that it covers in the finer level.

use teralife_core::{Blocks, Bounds, Cells, Spec};

use super::shades::{BufferPool, Shades};
use crate::device::Gpu;

/// The most blocks in the finest level for a quadtree, from which a view of any scale is made directly.
const MOST_BLOCKS_OF_TREE: u64 = 1 << 18;

/// The levels that cover a board's frame, from the first that is fine enough for `most_blocks` and is not too fine, to
/// the last that is worth drawing.
pub fn levels(cells: &dyn Cells, most_blocks: u64, is_too_fine: fn(&Blocks) -> bool) -> Vec<Blocks> {
    let frame = cells.frame();
    let longest = frame.width.max(frame.height);
    let most_blocks = if cells.tree_nodes().is_some() { MOST_BLOCKS_OF_TREE } else { most_blocks };
    let levels = (1..=Blocks::TOP_LEVEL).filter(|level| longest >> level < 1 << 30);
    let all = levels.map(|level| Blocks::covering(frame, frame, level));
    let is_needed = |blocks: &Blocks| blocks.level < 6 || longest >> blocks.level >= 8;
    all.skip_while(|blocks| blocks.area.cells() > most_blocks || is_too_fine(blocks)).take_while(is_needed).collect()
}

/// Allocates one buffer for `levels`, the finest first. The buffer is not cleared.
pub fn allocate(buffers: &mut BufferPool, spec: Spec, frame: Bounds, levels: &[Blocks]) -> Vec<Shades> {
    let bytes = buffers.take(levels.iter().map(|blocks| blocks.area.cells()).sum());
    let mut pyramid = Vec::new();
    let mut offset = 0;
    for &blocks in levels {
        pyramid.push(Shades { spec, frame, blocks, bytes: bytes.clone(), offset, trails: None });
        offset += (blocks.area.cells() / 4) as u32;
    }
    pyramid
}

/// Computes each level after the first from the finer level before it.
pub fn reduce(gpu: &Gpu, levels: &[Shades]) {
    let pipeline = gpu.lasting_pipeline("pyramid", teralife_shaders::REDUCE);
    let describe =
        |&Shades { blocks, offset, .. }: &Shades| [offset, blocks.area.width / 4, blocks.area.height, blocks.level];
    let dispatch = |pair: &[Shades]| {
        let job = gpu.uniform(&[describe(&pair[0]), describe(&pair[1])]);
        gpu.dispatch(&pipeline, &[&job, &pair[1].bytes.buffer], pair[1].blocks.area.cells() / 4)
    };
    gpu.run(&levels.windows(2).map(dispatch).collect::<Vec<_>>());
}

pub fn nearest(levels: &[Shades], level: u32) -> Option<&Shades> {
    levels.iter().min_by_key(|shades| shades.blocks.level.abs_diff(level))
}
