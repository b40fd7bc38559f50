//! Shades are a byte for each block of cells, and all that drawing needs. They never change while anyone holds them.

use std::sync::Arc;

use teralife_core::{Blocks, Bounds, Spec};

use super::{Colour, Palette};
use crate::device::{DeviceBytes, Gpu};

/// Blocks of a board as it was at one time.
#[derive(Clone)]
pub struct Shades {
    pub spec: Spec,
    /// The engine's frame or a part of it, from whose corner the blocks are counted.
    pub frame: Bounds,
    pub blocks: Blocks,
    pub bytes: Arc<DeviceBytes>,
    /// The index of the 32-bit word in `bytes` at which the blocks start.
    pub offset: u32,
    pub trails: Option<Arc<DeviceBytes>>,
}

impl Shades {
    /// The rectangle of cells that the shades show.
    pub fn bounds(&self) -> Option<Bounds> {
        self.blocks.cells(self.frame)
    }

    /// The width of a block in cells.
    pub fn block_side(&self) -> f64 {
        f64::from(self.blocks.level).exp2()
    }
}

#[derive(Clone)]
pub struct BoardShades {
    pub gpu: Gpu,
    /// The whole board, the finest level first. It is empty until the first overview is ready.
    pub overview: Vec<Shades>,
    /// The activity, the finest level first. It is empty unless it is tracked and a few generations have been seen.
    pub activity: Vec<Shades>,
    pub close_up: Option<Shades>,
    /// The number of cells in each state in a sample of the board, if there are more than two states.
    pub state_counts: Vec<u32>,
}

impl BoardShades {
    /// The mean colour of the sampled cells that are not dead.
    pub fn mean_colour(&self, palette: &Palette) -> Option<Colour> {
        let rule = self.overview.first()?.spec.rule;
        let counts = || (0..=u8::MAX).zip(self.state_counts.iter().copied()).skip(1);
        let total: u32 = counts().map(|(_, count)| count).sum();
        let mean = |channel: usize| {
            let sum: u32 =
                counts().map(|(state, count)| count * u32::from(palette.of_state(state, &rule)[channel])).sum();
            (sum / total) as u8
        };
        (total > 0).then(|| [0, 1, 2].map(mean))
    }
}

/// Buffers that are used again once nobody holds them.
pub struct BufferPool {
    gpu: Gpu,
    label: &'static str,
    buffers: Vec<Arc<DeviceBytes>>,
}

impl BufferPool {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self { gpu: gpu.clone(), label, buffers: Vec::new() }
    }

    /// A buffer of at least `size` bytes, which is not cleared.
    pub fn take(&mut self, size: u64) -> Arc<DeviceBytes> {
        self.buffers.retain(|bytes| bytes.buffer.size() >= size);
        if let Some(free) = self.buffers.iter().find(|bytes| Arc::strong_count(bytes) == 1) {
            return free.clone();
        }
        let new = Arc::new(DeviceBytes::new(&self.gpu, self.label, size));
        self.buffers.push(new.clone());
        new
    }
}
