//! Where a board is active ("burning"), judged by how its blocks differ from one overview (one "look") to the next.
//!
//! An engine is asked only for a hash of each block, so tracking activity does not slow stepping and serves any rule.

use std::ops::Range;

use teralife_core::{Blocks, Cells, Extent, Generation, Measure, Result, Size, Spec};

use super::{
    pyramid,
    shades::{BufferPool, Shades},
};
use crate::{
    device::{DeviceBytes, Gpu},
    engine::shade_into,
};

/// The most blocks in the finest level. Each block takes about a dozen bytes.
const MOST_BLOCKS: u64 = 1 << 22;
/// For this many looks, an oscillator may still show a phase that has not been seen before.
const LEARNING: u32 = 6;
/// Activity is hidden for this many looks, since until then even a blinker or a pulsar would pass for a fire.
const LOOKS_TO_SHOW: u32 = 3;
/// The number of looks at successive generations after which the activity can be trusted.
pub const LOOKS_TO_SETTLE: u64 = LEARNING as u64 + 3;

fn levels_of(size: Size) -> impl Iterator<Item = Blocks> + Clone {
    pyramid::levels(size, |blocks| blocks.level < 4 || blocks.area.cells() > MOST_BLOCKS)
}

pub struct Activity {
    gpu: Gpu,
    frame: Extent,
    blocks: Blocks,
    signatures: DeviceBytes,
    memories: wgpu::Buffer,
    buffers: BufferPool,
    /// The generation of the last look, and the number of looks at a changed generation since the first look.
    seen: Option<(Generation, u32)>,
}

/// All that an `Activity` has learnt, in main memory, where it outlives the device.
pub struct ActivityMemory {
    frame: Extent,
    words: Vec<u64>,
    seen: Option<(Generation, u32)>,
}

impl Activity {
    pub fn saved(&self) -> Result<ActivityMemory> {
        let mut words = vec![0; self.blocks.area.cells() as usize];
        self.gpu.read(&self.memories, &mut words)?;
        Ok(ActivityMemory { frame: self.frame, words, seen: self.seen })
    }

    pub fn restored(gpu: &Gpu, memory: &ActivityMemory) -> Self {
        let activity = Self { seen: memory.seen, ..Self::new(gpu, memory.frame) };
        gpu.write(&activity.memories, 0, &memory.words);
        activity
    }

    pub fn new(gpu: &Gpu, frame: Extent) -> Self {
        let finest = levels_of(frame.size).next().unwrap_or(Blocks::covering(frame.size.area(), 30));
        Self {
            gpu: gpu.clone(),
            frame,
            blocks: Blocks { measure: Measure::Signature, ..finest },
            signatures: DeviceBytes::new(gpu, "signatures", finest.area.cells()),
            memories: gpu.storage("past signatures", 8 * finest.area.cells()),
            buffers: BufferPool::new(gpu, "activity"),
            seen: None,
        }
    }

    pub fn fits(&self, frame: Extent) -> bool {
        self.frame == frame
    }

    /// Takes the signatures of the blocks that start in `rows`, which are rows of cells.
    pub fn read(&self, cells: &dyn Cells, rows: Range<u32>) -> Result<()> {
        let side = 1 << self.blocks.level;
        let rows = rows.start.div_ceil(side)..rows.end.div_ceil(side);
        if rows.is_empty() { Ok(()) } else { shade_into(cells, self.blocks, rows, &self.signatures) }
    }

    /// Updates the activity from the signatures that were read. Gives it at every level once there are enough looks.
    pub fn judge(&mut self, spec: Spec, generation: Generation) -> Option<Vec<Shades>> {
        let before = self.seen;
        let elapsed = before.map_or(0, |(then, _)| then.0.abs_diff(generation.0));
        let looks = before.map_or(0, |(_, looks)| looks.saturating_add(u32::from(elapsed > 0)));
        self.seen = Some((generation, looks));

        // A fire fades over a few pictures, however many generations lie between them.
        let cooling = 1.0 - 1.0 / (1.0 + (elapsed as f64).sqrt() / 12.0);
        let share = cooling.max(1.0 / f64::from(looks.saturating_sub(LEARNING - 1).max(1)));
        let weight = if elapsed == 0 { 0 } else { (256.0 * share) as u32 };
        let words = self.blocks.area.cells() / 4;
        let look = self.gpu.uniform(&[words as u32, weight, before.is_none().into(), (elapsed % 2) as u32]);

        let levels = pyramid::allocate(&mut self.buffers, spec, self.frame, levels_of(self.frame.size));
        let finest = levels.first()?;
        let pipeline = self.gpu.lasting_pipeline("activity", teralife_shaders::ACTIVITY);
        let buffers = [&look, &self.signatures.buffer, &self.memories, &finest.bytes.buffer];
        self.gpu.run([&self.gpu.dispatch(&pipeline, &buffers, words)]);
        pyramid::reduce(&self.gpu, &levels);
        (looks >= LOOKS_TO_SHOW).then_some(levels)
    }
}
