//! Blocks at several levels in one buffer. Each block holds the mean of the blocks that it covers in the finer level.

use teralife_core::{Blocks, Extent, Size, Spec};

use super::shades::{BufferPool, Shades};
use crate::device::Gpu;

/// The levels that cover a frame of this size, from the first that is not too fine to the last that is worth drawing.
pub fn levels(size: Size, is_too_fine: fn(&Blocks) -> bool) -> impl Iterator<Item = Blocks> + Clone {
    let all = (1..=30).map(move |level| Blocks::covering(size.area(), level));
    let is_needed = move |blocks: &Blocks| blocks.level < 6 || size.width().max(size.height()) >> blocks.level >= 8;
    all.skip_while(is_too_fine).take_while(is_needed)
}

/// Allocates one buffer for `levels`, the finest first. The buffer is not cleared.
pub fn allocate(
    buffers: &mut BufferPool,
    spec: Spec,
    frame: Extent,
    levels: impl Iterator<Item = Blocks> + Clone,
) -> Vec<Shades> {
    let bytes = buffers.take(levels.clone().map(|blocks| blocks.area.cells()).sum());
    let mut pyramid = Vec::new();
    let mut offset = 0;
    for blocks in levels {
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
