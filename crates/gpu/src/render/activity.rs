//! Where a board is active ("burning"), judged by how its blocks differ from one overview (one "look") to the next.
//!
//! An engine is asked only for a hash of each block, so tracking activity does not slow stepping and serves any rule.

use teralife_core::{Blocks, Bounds, Cells, Generation, Measure, Result, Spec};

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

pub struct Activity {
    gpu: Gpu,
    frame: Bounds,
    levels: Vec<Blocks>,
    /// The finest level, as signatures.
    blocks: Blocks,
    signatures: DeviceBytes,
    memories: wgpu::Buffer,
    buffers: BufferPool,
    /// The generation of the last look, and the number of looks at a changed generation since the first look.
    seen: Option<(Generation, u32)>,
}

/// All that an `Activity` has learnt, in main memory, where it outlives the device.
pub struct ActivityMemory {
    frame: Bounds,
    levels: Vec<Blocks>,
    words: Vec<u64>,
    seen: Option<(Generation, u32)>,
}

impl Activity {
    pub fn saved(&self) -> Result<ActivityMemory> {
        let mut words = vec![0; self.blocks.area.cells() as usize];
        self.gpu.read(&self.memories, &mut words)?;
        Ok(ActivityMemory { frame: self.frame, levels: self.levels.clone(), words, seen: self.seen })
    }

    pub fn restored(gpu: &Gpu, memory: &ActivityMemory) -> Self {
        let activity = Self { seen: memory.seen, ..Self::with_levels(gpu, memory.frame, memory.levels.clone()) };
        gpu.write(&activity.memories, 0, &memory.words);
        activity
    }

    pub fn new(gpu: &Gpu, cells: &dyn Cells) -> Self {
        Self::with_levels(gpu, cells.frame(), pyramid::levels(cells, MOST_BLOCKS, |blocks| blocks.level < 4))
    }

    fn with_levels(gpu: &Gpu, frame: Bounds, levels: Vec<Blocks>) -> Self {
        let finest = levels[0];
        Self {
            gpu: gpu.clone(),
            frame,
            levels,
            blocks: Blocks { measure: Measure::Signature, ..finest },
            signatures: DeviceBytes::new(gpu, "signatures", finest.area.cells()),
            memories: gpu.storage("past signatures", 8 * finest.area.cells()),
            buffers: BufferPool::new(gpu, "activity"),
            seen: None,
        }
    }

    pub fn fits(&self, frame: Bounds) -> bool {
        self.frame == frame
    }

    /// Takes the signatures of the blocks that start in a strip of the frame.
    pub fn read(&self, cells: &dyn Cells, strip: Bounds) -> Result<()> {
        let [first, end] = [strip.y, strip.end().y].map(|y| y.abs_diff(self.frame.y).div_ceil(1 << self.blocks.level));
        let rows = first as u32..end as u32;
        if rows.is_empty() { Ok(()) } else { shade_into(cells, self.frame, self.blocks, rows, &self.signatures) }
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

        let levels = pyramid::allocate(&mut self.buffers, spec, self.frame, &self.levels);
        let finest = levels.first()?;
        let pipeline = self.gpu.lasting_pipeline("activity", teralife_shaders::ACTIVITY);
        let buffers = [&look, &self.signatures.buffer, &self.memories, &finest.bytes.buffer];
        self.gpu.run([&self.gpu.dispatch(&pipeline, &buffers, words)]);
        pyramid::reduce(&self.gpu, &levels);
        (looks >= LOOKS_TO_SHOW).then_some(levels)
    }
}
