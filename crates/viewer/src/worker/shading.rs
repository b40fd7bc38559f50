//! Keeps the window's shades fresh, at a cost that leaves most of the time to stepping.

use std::time::{Duration, Instant};

use teralife_core::{LiveCells, Progress};
use teralife_gpu::{
    device::OnDevice,
    render::{BoardShades, Colouring, Downsampler},
};
use teralife_sim::Simulation;

use super::{Event, Viewpoint, Worker};
use crate::{Result, meters::Count};

/// A refresh that is quicker than this is done for every frame.
const CHEAP: Duration = Duration::from_millis(1);
/// The pixels that a close-up has round the view, so that a pan stays sharp until the next close-up comes.
const MARGIN: f64 = 96.0;

#[derive(Default)]
pub struct Shading {
    downsampler: OnDevice<Downsampler>,
    /// The document's era when the board was last shaded.
    era: u64,
    /// The time that the last close-up took.
    pub close_up_cost: Duration,
    /// The time spent on the last whole refresh of the overview, and on the one under way.
    cost: Duration,
    spent: Duration,
    refreshed_at: Option<Instant>,
}

/// What shading needs to know of the board.
struct Moment {
    revision: u64,
    era: u64,
    /// How long the board will stay as it is, or `None` if it is stopped.
    idle: Option<Duration>,
}

#[derive(Default)]
struct Changes {
    has_close_up: bool,
    /// The live cells that a new overview has counted.
    stats: Option<LiveCells>,
    is_unfinished: bool,
}

impl Shading {
    pub fn holds_the_board(&self) -> bool {
        self.is_refreshing() || self.refreshed_at.is_none()
    }

    pub fn shades(&self) -> Option<BoardShades> {
        self.downsampler.peek(|downsampler| downsampler.shades())
    }

    pub fn is_refreshing(&self) -> bool {
        self.downsampler.peek(|downsampler| downsampler.overview.is_refreshing()) == Some(true)
    }

    /// Whether to refresh the overview now. A run with no time to spare gives the overview under a tenth of its time.
    fn can_afford_refresh(&self, moment: &Moment) -> bool {
        let rest = self.cost * 12;
        self.cost < CHEAP
            || moment.idle.is_none_or(|idle| idle > self.cost)
            || self.refreshed_at.is_none_or(|then| then.elapsed() > rest)
    }

    fn work(
        &mut self,
        simulation: &Simulation,
        moment: &Moment,
        viewpoint: &Viewpoint,
    ) -> teralife_sim::Result<Changes> {
        let gpu = simulation.device()?;
        let cells = simulation.cells();
        let camera = &viewpoint.camera;
        let may_refresh = self.is_refreshing() || self.can_afford_refresh(moment);
        let held = self.downsampler.clone();
        let shade = |downsampler: &mut Downsampler| {
            if std::mem::replace(&mut self.era, moment.era) != moment.era {
                downsampler.overview.forget_activity();
            }
            downsampler.overview.tracks_activity = viewpoint.style.colouring == Colouring::Activity;
            let mut changes = Changes::default();
            let start = Instant::now();
            changes.has_close_up = downsampler.look(cells, moment.revision, camera, MARGIN, viewpoint.style.trails)?;
            self.close_up_cost = start.elapsed();
            if !may_refresh || downsampler.overview.shows(moment.revision) {
                return Ok(changes);
            }

            // A slice that is still running must not pass for time spent on the overview.
            if simulation.engine_info().adapter.is_some() {
                gpu.wait()?;
            }
            let start = Instant::now();
            changes.stats =
                downsampler.overview.refresh(cells, moment.revision, simulation.generation(), viewpoint.budget)?;
            changes.is_unfinished = changes.stats.is_none();
            self.spent += start.elapsed();
            if changes.stats.is_some() {
                self.cost = std::mem::take(&mut self.spent);
                self.refreshed_at = Some(Instant::now());
            }
            Ok(changes)
        };
        gpu.shielded(|| held.with(&gpu, || Downsampler::new(&gpu), shade))?
    }
}

impl Worker {
    /// Works for about `budget`, and returns whether there is more to do.
    pub(super) fn shade(&mut self, budget: Duration) -> Result<bool> {
        let is_wanted = self.wants_shades || self.shading.is_refreshing();
        let Some(viewpoint) = self.present_viewpoint().filter(|_| is_wanted) else { return Ok(false) };
        let viewpoint = Viewpoint { budget, ..viewpoint };
        // A refresh would hold up the many small edits of a stroke, or a run that is to settle.
        let idle =
            if self.editor.is_drawing() || self.is_settling { Some(Duration::ZERO) } else { self.editor.pace.wait() };
        let moment = Moment { revision: self.editor.document.revision, era: self.editor.document.era, idle };
        let simulation = &mut self.editor.simulation;
        let changes = simulation.inspect(&Progress::new(), |board| self.shading.work(board, &moment, &viewpoint))?;
        if changes.has_close_up || changes.stats.is_some() {
            let shades = self.shading.shades().map(|shades| OnDevice::new(&shades.gpu.clone(), shades));
            self.report.shades = shades.map(|shades| (shades, simulation.generation()));
            self.wants_shades = false;
        }
        if let Some(stats) = changes.stats {
            self.report.events.push(Event::Counted(Count {
                generation: simulation.generation(),
                revision: moment.revision,
                era: moment.era,
                population: stats.population,
                bounds: stats.bounds,
            }));
        }
        Ok(changes.is_unfinished)
    }
}
