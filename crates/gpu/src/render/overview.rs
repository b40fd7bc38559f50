//! The whole board at every coarse level of detail, and its count. Far views are drawn from the overview, so their cost
//! follows the pixels and not the cells.

use std::time::{Duration, Instant};

use teralife_core::{Area, Blocks, Bounds, Cells, Generation, LiveCells, Result};

use super::{
    activity::{Activity, ActivityMemory},
    pyramid,
    shades::{BufferPool, Shades},
};
use crate::{device::Gpu, engine::shade_into};

/// The most bytes in the finest level.
const MOST_BLOCKS: u64 = 1 << 26;
/// The side of the square of cells that is sampled to count states.
const SAMPLE_SIDE: u64 = 128;

/// The overview of one revision of the board.
#[derive(Default)]
struct Pyramid {
    revision: u64,
    /// The shades at each level, the finest first, all in one buffer.
    levels: Vec<Shades>,
    /// The activity at each level, the finest first. It is empty unless activity is tracked and known.
    activity: Vec<Shades>,
    tracks_activity: bool,
    /// `rows` counts the finished rows of the finest level, and `stats` counts the live cells in them.
    rows: u32,
    stats: LiveCells,
    state_counts: Vec<u32>,
}

pub struct Overview {
    gpu: Gpu,
    buffers: BufferPool,
    shown: Option<Pyramid>,
    unfinished: Option<Pyramid>,
    cells_a_second: f64,
    /// Whether the refreshes that begin from now on follow the board's activity.
    pub tracks_activity: bool,
    activity: Option<Activity>,
}

fn levels_of(cells: &dyn Cells) -> Vec<Blocks> {
    // Levels below 4 are made only for small boards, whose minimap needs them.
    pyramid::levels(cells, MOST_BLOCKS, |blocks| blocks.level < 4 && blocks.area.cells() > 1 << 16)
}

/// The number of cells in each state, in a sample from the middle of `live`.
fn sample_states(cells: &dyn Cells, live: Bounds) -> Result<Vec<u32>> {
    let width = live.width.min(SAMPLE_SIDE);
    let height = live.height.min(SAMPLE_SIDE);
    let sample = cells.read(Bounds::centred(width, height).shifted(live.middle()))?;
    let mut counts = vec![0; 1 << sample.planes()];
    (0..sample.height()).flat_map(|row| sample.runs(row)).for_each(|run| counts[usize::from(run.state)] += run.length);
    Ok(counts)
}

impl Overview {
    pub fn new(gpu: &Gpu) -> Self {
        let buffers = BufferPool::new(gpu, "overview");
        Self {
            gpu: gpu.clone(),
            buffers,
            shown: None,
            unfinished: None,
            cells_a_second: 0.0,
            tracks_activity: false,
            activity: None,
        }
    }

    pub fn finest_level(cells: &dyn Cells) -> u32 {
        levels_of(cells).first().map_or(0, |blocks| blocks.level)
    }

    pub fn levels(&self) -> &[Shades] {
        self.shown.as_ref().map_or(&[], |pyramid| &pyramid.levels)
    }

    pub fn activity(&self) -> &[Shades] {
        self.shown.as_ref().map_or(&[], |pyramid| &pyramid.activity)
    }

    pub fn state_counts(&self) -> &[u32] {
        self.shown.as_ref().map_or(&[], |pyramid| &pyramid.state_counts)
    }

    pub fn saved_activity(&self) -> Result<Option<ActivityMemory>> {
        self.activity.as_ref().map(Activity::saved).transpose()
    }

    pub fn restore_activity(&mut self, memory: Option<&ActivityMemory>) {
        self.activity = memory.map(|memory| Activity::restored(&self.gpu, memory));
    }

    /// Forgets all activity. After a jump in time, a change in a block says nothing of whether the block is active.
    pub fn forget_activity(&mut self) {
        self.activity = None;
        self.unfinished = None;
        self.shown.iter_mut().for_each(|pyramid| pyramid.activity.clear());
    }

    /// Whether a refresh is unfinished. The board must stand still until [`Self::refresh`] has finished.
    pub fn is_refreshing(&self) -> bool {
        self.unfinished.is_some()
    }

    pub fn shows(&self, revision: u64) -> bool {
        self.shown
            .as_ref()
            .is_some_and(|pyramid| pyramid.revision == revision && (pyramid.tracks_activity || !self.tracks_activity))
    }

    /// Works for about `budget` on the overview of `revision`. Returns the board's count once the overview is complete.
    pub fn refresh(
        &mut self,
        cells: &dyn Cells,
        revision: u64,
        generation: Generation,
        budget: Duration,
    ) -> Result<Option<LiveCells>> {
        let resumed = self.unfinished.take().filter(|pyramid| pyramid.revision == revision);
        let mut pyramid = resumed.unwrap_or_else(|| self.begin(cells, revision));
        let Shades { frame, blocks, .. } = pyramid.levels[0];
        let cells_in_row = frame.width as f64 * pyramid.levels[0].block_side();
        // A quadtree's shades cost as many as they are, and they are few.
        let strip_rows = || (frame.within(frame).strip_rows() >> (blocks.level + 2).min(31)).max(1);
        let least_rows = if cells.tree_nodes().is_some() { blocks.area.height } else { strip_rows() };
        let start = Instant::now();
        loop {
            let slice_start = Instant::now();
            let affordable = self.cells_a_second * budget.saturating_sub(start.elapsed()).as_secs_f64() / cells_in_row;
            let count = (affordable as u32).max(least_rows).min(blocks.area.height - pyramid.rows);
            let rows = pyramid.rows..pyramid.rows + count;
            shade_into(cells, frame, blocks, rows.clone(), &pyramid.levels[0].bytes)?;
            if let Some(part) = (Blocks { area: Area::spanning(blocks.area.columns(), rows), ..blocks }).cells(frame) {
                pyramid.stats = pyramid.stats.plus(cells.count(part)?);
                if let Some(activity) = self.activity.as_ref().filter(|_| pyramid.tracks_activity) {
                    activity.read(cells, part)?;
                }
            }
            pyramid.rows += count;

            let rate = f64::from(count) * cells_in_row / slice_start.elapsed().as_secs_f64().max(1e-6);
            if pyramid.rows == blocks.area.height {
                // The last slice may be a sliver that is mostly overheads, so it may only raise the rate.
                self.cells_a_second = self.cells_a_second.max(rate);
                pyramid::reduce(&self.gpu, &pyramid.levels);
                if let Some(activity) = self.activity.as_mut().filter(|_| pyramid.tracks_activity) {
                    // A board that has grown keeps its old activity until the new activity is known.
                    let judged = activity.judge(cells.spec(), generation);
                    pyramid.activity = judged.unwrap_or_else(|| self.activity().to_vec());
                }
                if let Some(live) = pyramid.stats.bounds.filter(|_| cells.spec().rule.states() > 2) {
                    pyramid.state_counts = sample_states(cells, live)?;
                }
                return Ok(Some(self.shown.insert(pyramid).stats));
            }
            self.cells_a_second = rate;
            if start.elapsed() > budget / 2 {
                self.unfinished = Some(pyramid);
                return Ok(None);
            }
        }
    }

    fn begin(&mut self, cells: &dyn Cells, revision: u64) -> Pyramid {
        let frame = cells.frame();
        let tracks_activity = self.tracks_activity;
        self.activity.take_if(|activity| !tracks_activity || !activity.fits(frame));
        if tracks_activity {
            self.activity.get_or_insert_with(|| Activity::new(&self.gpu, cells));
        }
        let levels = pyramid::allocate(&mut self.buffers, cells.spec(), frame, &levels_of(cells));
        Pyramid { revision, levels, tracks_activity, ..Pyramid::default() }
    }
}
