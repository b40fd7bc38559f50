//! Sums a board's cells into shades. This is the half of drawing that needs access to the cells.

use teralife_core::{Blocks, Bounds, Cells, Result, quadtree::Square};

use super::{BoardShades, Camera, close_up::CloseUp, exposure, overview::Overview};
use crate::device::Gpu;

/// A view whose level is below this is always made straight from the cells.
const CLOSE_LEVELS: u32 = 4;

/// A part of a quadtree's `frame` that holds `around`, in whole blocks of `level` that are few enough to number.
fn part_of_plane(frame: Bounds, around: Bounds, level: u32) -> Bounds {
    let near = Square::round_out(around, (level + 24).min(Blocks::TOP_LEVEL));
    Square::round_out(frame.intersect(near).unwrap_or(around), level)
}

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
    pub fn is_far(cells: &dyn Cells, camera: &Camera) -> bool {
        cells.tree_nodes().is_none() && camera.level() >= Overview::finest_level(cells).max(CLOSE_LEVELS)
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
        let whole = cells.frame();
        let seen = camera.visible();
        let around = seen.widened((margin / camera.scale) as u64);
        // If a growing board's frame is out of view, a close-up of any one cell serves to draw the empty plane.
        let corner = cells.spec().grows().then(|| Bounds::at(whole.corner(), 1, 1));
        let parts = whole.intersect(seen).or(corner).zip(whole.intersect(around).or(corner));
        let Some((seen, around)) = parts.filter(|_| !Self::is_far(cells, camera)) else {
            return Ok(self.close_up.clear());
        };
        let level = self.affordable_level(around, camera.level());
        let frame = if cells.tree_nodes().is_some() { part_of_plane(whole, around, level) } else { whole };
        let trails = trails && level == 0;
        if self.close_up.holds(revision, frame, Blocks::covering(seen, frame, level), trails) {
            return Ok(false);
        }
        self.close_up.update(cells, revision, frame, Blocks::covering(around, frame, level), trails).map(|()| true)
    }

    /// The finest level from `level` up whose trails fit a buffer: two bytes a block, rounded up to a power of two.
    fn affordable_level(&self, cells: Bounds, level: u32) -> u32 {
        let blocks = |level: &u32| ((cells.width >> level) + 8).saturating_mul((cells.height >> level) + 2);
        (level..Blocks::TOP_LEVEL)
            .find(|level| blocks(level) <= self.gpu.binding_limit() / 4)
            .unwrap_or(Blocks::TOP_LEVEL)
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
