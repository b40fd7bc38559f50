//! The blocks in view, made straight from the cells, and their trails.

use super::Shades;
use crate::{
    engine::{Engine, ShadeTarget},
    error::Result,
    gpu::{COMMON_WGSL, Gpu},
    grid::{Area, Blocks},
};

/// The 256ths of a trail's heat that are left after each change that is shown.
const COOLING: u32 = 208;

pub fn trails_wgsl() -> String {
    [COMMON_WGSL, include_str!("../../shaders/draw/trails.wgsl")].concat()
}

pub struct CloseUp {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    /// What the buffer holds, and of which revision.
    holds: Option<(Blocks, u64)>,
    trails_pipeline: std::cell::OnceCell<wgpu::ComputePipeline>,
    /// The one that is up to date comes first.
    trails: [wgpu::Buffer; 2],
    has_trails: bool,
}

impl CloseUp {
    pub fn new(gpu: &Gpu) -> Self {
        let (buffer, trails) = (gpu.storage(4), [gpu.storage(8), gpu.storage(8)]);
        Self { gpu: gpu.clone(), buffer, holds: None, trails_pipeline: Default::default(), trails, has_trails: false }
    }

    pub fn shades(&self) -> Option<Shades<'_>> {
        self.holds.map(|(blocks, _)| Shades { buffer: &self.buffer, blocks, offset: 0 })
    }

    pub fn trails(&self) -> (&wgpu::Buffer, bool) {
        (&self.trails[0], self.has_trails)
    }

    pub fn update(&mut self, engine: &dyn Engine, revision: u64, blocks: Blocks, trails: bool) -> Result<()> {
        let trails = trails && blocks.level == 0;
        let covers = |held: Blocks| held.level == blocks.level && held.area.union(blocks.area) == held.area;
        if self.holds.is_some_and(|(held, of)| of == revision && covers(held)) && trails == self.has_trails {
            return Ok(());
        }
        grow(&self.gpu, &mut self.buffer, blocks.area.cells());
        engine.shade(ShadeTarget { gpu: &self.gpu, buffer: &self.buffer, blocks }, blocks.area.rows())?;
        let before = self.holds.replace((blocks, revision)).filter(|_| self.has_trails);
        self.has_trails = trails;
        if trails {
            let in_words = |area: Area| [area.left / 4, area.top, area.width / 4, area.height];
            let cooling = if before.is_some_and(|(_, of)| of == revision) { 256 } else { COOLING };
            let job = [in_words(blocks.area), before.map_or([0; 4], |(held, _)| in_words(held.area)), [cooling; 4]];
            self.trails.swap(0, 1);
            grow(&self.gpu, &mut self.trails[0], 2 * blocks.area.cells());
            let pipeline = self.trails_pipeline.get_or_init(|| self.gpu.pipeline(&trails_wgsl()));
            let buffers = [&self.gpu.uniform(&job), &self.buffer, &self.trails[1], &self.trails[0]];
            self.gpu.run([&self.gpu.dispatch(pipeline, &buffers, blocks.area.cells() / 4)]);
        }
        Ok(())
    }
}

/// Makes room for `bytes`, without keeping the contents.
fn grow(gpu: &Gpu, buffer: &mut wgpu::Buffer, bytes: u64) {
    if buffer.size() < bytes {
        *buffer = gpu.storage(bytes.next_power_of_two());
    }
}
