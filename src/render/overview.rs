//! The whole board at every coarse level of detail, and its census. Far views are drawn from this, so their
//! cost follows the pixels and not the cells.

use std::time::{Duration, Instant};

use super::Shades;
use crate::{
    engine::{Engine, ShadeTarget},
    error::Result,
    gpu::{COMMON_WGSL, Gpu},
    grid::{Area, Blocks, Census, Size},
};

/// The most bytes in the finest level.
const MOST_BLOCKS: u64 = 1 << 26;

/// A refresh that is under way, in the buffer that is not shown.
struct Refresh {
    revision: u64,
    /// The next row of the finest level.
    row: u32,
    census: Census,
}

pub struct Overview {
    gpu: Gpu,
    size: Size,
    /// Finest first, each with the word that it starts at.
    levels: Vec<(Blocks, u32)>,
    /// The one that is shown comes first.
    buffers: [wgpu::Buffer; 2],
    reduce: wgpu::ComputePipeline,
    refresh: Option<Refresh>,
    rows_a_second: f64,
    /// The revision that is shown, and its census.
    pub shown: Option<(u64, Census)>,
}

pub fn reduce_wgsl() -> String {
    [COMMON_WGSL, include_str!("../../shaders/draw/reduce.wgsl")].concat()
}

impl Overview {
    pub fn new(gpu: &Gpu, size: Size) -> Self {
        let all = (1..=30).map(|level| Blocks::covering(size.area(), level));
        // Below level 4 only small boards need one, for their minimap.
        let affordable =
            all.skip_while(|blocks| blocks.area.cells() > if blocks.level < 4 { 1 << 16 } else { MOST_BLOCKS });
        let mut words = 0;
        let place = |blocks: Blocks| {
            words += (blocks.area.cells() / 4) as u32;
            (blocks, words - (blocks.area.cells() / 4) as u32)
        };
        let needed = |blocks: &Blocks| blocks.level < 6 || size.width().max(size.height()) >> blocks.level >= 8;
        let levels: Vec<_> = affordable.take_while(needed).map(place).collect();
        let (buffers, reduce) = ([(); 2].map(|()| gpu.storage(4 * u64::from(words))), gpu.pipeline(&reduce_wgsl()));
        Self { gpu: gpu.clone(), size, levels, buffers, reduce, refresh: None, rows_a_second: 0.0, shown: None }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn finest_level(&self) -> u32 {
        self.levels[0].0.level
    }

    /// The level nearest to `level`.
    pub fn shades(&self, level: u32) -> Shades<'_> {
        let (blocks, offset) =
            self.levels[(level.saturating_sub(self.finest_level()) as usize).min(self.levels.len() - 1)];
        Shades { buffer: &self.buffers[0], blocks, offset }
    }

    /// Whether the board must stand still until [`Self::refresh`] has finished.
    pub fn is_refreshing(&self) -> bool {
        self.refresh.is_some()
    }

    pub fn shows(&self, revision: u64) -> bool {
        self.shown.is_some_and(|(shown, _)| shown == revision)
    }

    /// Works for about `budget` on showing this revision of the board.
    pub fn refresh(&mut self, engine: &dyn Engine, revision: u64, budget: Duration) -> Result<()> {
        let resumed = self.refresh.take().filter(|refresh| refresh.revision == revision);
        let mut refresh = resumed.unwrap_or(Refresh { revision, row: 0, census: Census::default() });
        let (blocks, start) = (self.levels[0].0, Instant::now());
        while !self.shows(revision) {
            let (left, slice_start) = (budget.saturating_sub(start.elapsed()), Instant::now());
            let least = (self.size.area().strip_rows() >> (blocks.level + 2)).max(1);
            let count =
                ((self.rows_a_second * left.as_secs_f64()) as u32).max(least).min(blocks.area.height - refresh.row);
            let rows = refresh.row..refresh.row + count;
            engine.shade(ShadeTarget { gpu: &self.gpu, buffer: &self.buffers[1], blocks }, rows.clone())?;
            let part = Blocks { area: Area::spanning(blocks.area.columns(), rows), ..blocks }.cells(self.size.area());
            refresh.census = refresh.census.plus(part.map_or(Ok(Census::default()), |part| engine.census(part))?);
            refresh.row += count;
            let rate = f64::from(count) / slice_start.elapsed().as_secs_f64().max(1e-6);
            if refresh.row == blocks.area.height {
                self.finish(&refresh);
                self.rows_a_second = self.rows_a_second.max(rate);
            } else {
                self.rows_a_second = rate;
                if start.elapsed() > budget / 2 {
                    self.refresh = Some(refresh);
                    break;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, refresh: &Refresh) {
        let describe =
            |(blocks, offset): (Blocks, u32)| [offset, blocks.area.width / 4, blocks.area.height, blocks.level];
        let reduce = |pair: &[(Blocks, u32)]| {
            let levels = self.gpu.uniform(&[describe(pair[0]), describe(pair[1])]);
            self.gpu.dispatch(&self.reduce, &[&levels, &self.buffers[1]], pair[1].0.area.cells() / 4)
        };
        self.gpu.run(&self.levels.windows(2).map(reduce).collect::<Vec<_>>());
        self.buffers.swap(0, 1);
        self.shown = Some((refresh.revision, refresh.census));
    }
}
