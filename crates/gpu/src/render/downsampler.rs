//! Sums a board's cells into shades. This is the half of drawing that needs access to the cells.

use teralife_core::{Area, Blocks, Bounds, Cells, Result, Size};

use super::{BoardShades, Camera, close_up::CloseUp, exposure, overview::Overview};
use crate::device::Gpu;

/// A view whose level is below this is always made straight from the cells.
const CLOSE_LEVELS: u32 = 4;

pub struct Downsampler {
    gpu: Gpu,
    pub overview: Overview,
    close_up: CloseUp,
}

impl Downsampler {
    pub fn new(gpu: &Gpu) -> Self {
        // Compile the exposure kernel now, so that the window's thread does not wait for it when metering a view.
        exposure::pipeline(gpu);
        Self { gpu: gpu.clone(), overview: Overview::new(gpu), close_up: CloseUp::new(gpu) }
    }

    /// Whether this view is drawn from the overview, which the caller then has to keep fresh.
    pub fn is_far(board: Size, camera: &Camera) -> bool {
        camera.level() >= Overview::finest_level(board).max(CLOSE_LEVELS)
    }

    /// Makes the close-up of a view, with `margin` pixels to spare all round. Returns whether the close-up changed.
    pub fn look(
        &mut self,
        cells: &dyn Cells,
        revision: u64,
        camera: &Camera,
        margin: f64,
        trails: bool,
    ) -> Result<bool> {
        let extent = cells.frame();
        let spare = 2 * (margin / camera.scale) as u64;
        let seen = camera.visible();
        let around = Bounds::centred(seen.width + spare, seen.height + spare).shifted(seen.middle());
        // If a growing board's frame is out of view, a close-up of any one cell serves to draw the empty plane.
        let corner = cells.spec().limit.map(|_| Area::new(0, 0, 1, 1));
        let areas = extent.clip(seen).or(corner).zip(extent.clip(around).or(corner));
        let Some((seen, around)) = areas.filter(|_| !Self::is_far(extent.size, camera)) else {
            return Ok(self.close_up.clear());
        };
        let blocks = self.affordable(around, camera.level());
        let trails = trails && blocks.level == 0;
        if self.close_up.holds(revision, Blocks::covering(seen, blocks.level), trails) {
            return Ok(false);
        }
        self.close_up.update(cells, revision, blocks, trails).map(|()| true)
    }

    /// The finest blocks from `level` up whose trails fit a buffer: two bytes a block, rounded up to a power of two.
    fn affordable(&self, area: Area, level: u32) -> Blocks {
        let mut levels = (level..30).map(|level| Blocks::covering(area, level));
        let fitting = levels.find(|blocks| blocks.area.cells() <= self.gpu.binding_limit() / 4);
        fitting.unwrap_or(Blocks::covering(area, 30))
    }

    pub fn shades(&self) -> BoardShades {
        BoardShades {
            gpu: self.gpu.clone(),
            overview: self.overview.levels().to_vec(),
            activity: self.overview.activity().to_vec(),
            close_up: self.close_up.shades(),
            state_counts: self.overview.state_counts().to_vec(),
        }
    }
}
