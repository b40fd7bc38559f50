//! The blocks in view, made straight from the cells, and their trails.

use std::sync::Arc;

use teralife_core::{Area, Blocks, Bounds, Cells, Result};

use super::shades::{BufferPool, Shades};
use crate::{
    device::{DeviceBytes, Gpu},
    engine::shade_into,
};

/// The 256ths of a trail's heat that are left after each change that is shown.
const COOLING: u32 = 208;

pub struct CloseUp {
    gpu: Gpu,
    shade_buffers: BufferPool,
    trail_buffers: BufferPool,
    /// The latest close-up, and the revision of the board that it shows.
    latest: Option<(u64, Shades)>,
}

impl CloseUp {
    pub fn new(gpu: &Gpu) -> Self {
        let shade_buffers = BufferPool::new(gpu, "close-up");
        let trail_buffers = BufferPool::new(gpu, "trails");
        Self { gpu: gpu.clone(), shade_buffers, trail_buffers, latest: None }
    }

    pub fn shades(&self) -> Option<Shades> {
        self.latest.as_ref().map(|(_, shades)| shades.clone())
    }

    /// Drops the close-up, and returns whether there was one.
    pub fn clear(&mut self) -> bool {
        self.latest.take().is_some()
    }

    pub fn holds(&self, revision: u64, frame: Bounds, blocks: Blocks, trails: bool) -> bool {
        let Some((of, shades)) = &self.latest else { return false };
        let held = shades.blocks;
        let covers = held.level == blocks.level && held.area.union(blocks.area) == held.area;
        *of == revision && shades.frame == frame && covers && trails == shades.trails.is_some()
    }

    pub fn update(
        &mut self,
        cells: &dyn Cells,
        revision: u64,
        frame: Bounds,
        blocks: Blocks,
        trails: bool,
    ) -> Result<()> {
        let bytes = self.shade_buffers.take(blocks.area.cells().next_power_of_two());
        shade_into(cells, frame, blocks, blocks.area.rows(), &bytes)?;
        let mut shades = Shades { spec: cells.spec(), frame, blocks, bytes, offset: 0, trails: None };
        shades.trails = trails.then(|| self.trails_of(&shades, revision));
        self.latest = Some((revision, shades));
        Ok(())
    }

    /// The trails for `shades`, which carry on from the latest close-up's trails if the frame is unchanged.
    fn trails_of(&mut self, shades: &Shades, revision: u64) -> Arc<DeviceBytes> {
        let in_words = |area: Area| [area.left / 4, area.top, area.width / 4, area.height];
        let area = shades.blocks.area;
        let mut job = [in_words(area), [0; 4], [COOLING; 4]];
        let mut before = &shades.bytes;
        if let Some((of, old @ Shades { trails: Some(old_trails), .. })) = &self.latest
            && old.frame == shades.frame
        {
            job[1] = in_words(old.blocks.area);
            job[2] = [if *of == revision { 256 } else { COOLING }; 4];
            before = old_trails;
        }
        let trails = self.trail_buffers.take((2 * area.cells()).next_power_of_two());
        let pipeline = self.gpu.lasting_pipeline("trails", teralife_shaders::TRAILS);
        let buffers = [&self.gpu.uniform(&job), &shades.bytes.buffer, &before.buffer, &trails.buffer];
        self.gpu.run([&self.gpu.dispatch(&pipeline, &buffers, area.cells() / 4)]);
        trails
    }
}
