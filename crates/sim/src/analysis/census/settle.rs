//! Runs a board until only periodic objects are left.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use teralife_core::{Bounds, Cells, Progress};

use super::{Census, CensusTaker, Purpose, tile_view::covered_part, tiles};
use crate::{Next, Result, Simulation};

/// The generations after which a run gives up, unless it is told otherwise.
pub const SETTLE_LIMIT: u64 = 100_000;
/// Looks at the board are a multiple of this apart, so that most oscillators are in the same phase at each.
const BEAT: u64 = 240;
/// A census of a fire is slow, so this many looks in a row may end at a population that is plainly changing.
const MOST_GLANCES: u32 = 3;
/// A fire of this many cells in a tile, which has not shrunk in the later half of so long a run, is not going out.
const LARGE_FIRE: u64 = 20_000;
const LONG_RUN: u64 = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Settled,
    /// A large part of the board keeps changing, and is not getting smaller.
    KeepsBurning,
    ReachedLimit,
}

pub struct Settled {
    pub ending: Ending,
    /// Of the generation at which the run ended.
    pub census: Census,
    /// That of this census alone.
    pub time: Duration,
}

fn has_same_counts(a: &Census, b: &Census) -> bool {
    a.objects
        .iter()
        .map(|entry| (&entry.species, entry.count))
        .eq(b.objects.iter().map(|entry| (&entry.species, entry.count)))
}

/// What one look at the board leaves for the next.
#[derive(Default)]
struct Watch {
    population: Option<u64>,
    glances: u32,
    /// A tile that had not settled.
    fire: Option<Bounds>,
    /// The generations run, and the unsettled cells that were then found in one tile.
    fire_sizes: Vec<(u64, u64)>,
    /// The last census, if it had nothing unsettled.
    clean: Option<Census>,
}

impl Watch {
    fn is_plainly_changing(&mut self, population: u64) -> bool {
        let last = self.population.replace(population);
        let is_changing = last.is_some_and(|last| last.abs_diff(population) > 100 + population / 500);
        self.glances = if is_changing && self.glances < MOST_GLANCES { self.glances + 1 } else { 0 };
        self.glances > 0
    }

    fn keeps_burning(&mut self, run: u64, size: u64) -> bool {
        self.fire_sizes.push((run, size));
        let earlier = self.fire_sizes.iter().rfind(|&&(then, _)| then <= run / 2);
        run >= LONG_RUN && size >= LARGE_FIRE && earlier.is_some_and(|&(_, earlier)| size >= earlier - earlier / 10)
    }
}

impl CensusTaker {
    /// The census if every tile has settled, and otherwise the unsettled cells of one that has not.
    fn census_or_fire(&self, cells: &dyn Cells, watch: &mut Watch, progress: &Progress) -> Result<Result<Census, u64>> {
        let board = covered_part(cells)?.bounds();
        let count = |tiles: &[Bounds]| self.count_tiles(cells, board, tiles, Purpose::FindFire, progress);
        // The last fire is the likeliest place for one now.
        let last_fire = watch.fire.take().and_then(|fire| fire.intersect(board));
        let mut outcome = count(last_fire.as_slice())?;
        if outcome.is_continue() {
            outcome = count(&tiles(cells, board)?)?;
        }
        Ok(match outcome {
            ControlFlow::Break((tile, unsettled)) => {
                watch.fire = Some(tile);
                Err(unsettled)
            }
            ControlFlow::Continue(census) if census.unsettled > 0 => Err(census.unsettled),
            ControlFlow::Continue(census) => Ok(census),
        })
    }

    /// Runs for at most `limit` generations, until nothing is unsettled. If there are spaceships or longer periods than
    /// 2, which may yet run into something, the counts also have to stay the same from one look to the next.
    pub fn settle(&self, simulation: &mut Simulation, limit: u64, progress: &Progress) -> Result<Settled> {
        let first = simulation.generation();
        let mut watch = Watch::default();
        let mut settled = None;
        let mut ending = Ending::ReachedLimit;
        simulation.run_with_pauses(first.plus(limit), progress, |simulation| {
            let run = first.until(simulation.generation());
            let go_on = Next::After((run / 8).max(1).next_multiple_of(BEAT));
            let last_clean = watch.clean.take();
            if watch.is_plainly_changing(simulation.count_all()?.population) {
                return Ok(go_on);
            }
            let start = Instant::now();
            match simulation.inspect(progress, |board| self.census_or_fire(board.cells(), &mut watch, progress))? {
                Err(size) if watch.keeps_burning(run, size) => ending = Ending::KeepsBurning,
                Err(_) => return Ok(go_on),
                Ok(census) => {
                    let is_quiet = census.objects.iter().all(|entry| entry.species.period <= 2 && !entry.species.moves);
                    if !is_quiet && !last_clean.is_some_and(|last| has_same_counts(&last, &census)) {
                        watch.clean = Some(census);
                        return Ok(go_on);
                    }
                    settled = Some(Settled { ending: Ending::Settled, census, time: start.elapsed() });
                }
            }
            Ok(Next::Stop)
        })?;
        if let Some(settled) = settled {
            return Ok(settled);
        }
        let start = Instant::now();
        let census = simulation.inspect(progress, |board| self.take(board.cells(), None, progress))?;
        Ok(Settled { ending, census, time: start.elapsed() })
    }
}
