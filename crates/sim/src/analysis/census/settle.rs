//! Runs a board until only periodic objects are left.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use teralife_core::{Bounds, Cells, Progress};

use super::{Census, CensusTaker, Purpose, tile_view::covered_part, tiles};
use crate::{Next, Result, Simulation};

/// The default number of generations after which settling gives up.
pub const SETTLE_LIMIT: u64 = 100_000;
/// The board is examined at multiples of this many generations, so that most oscillators are in one phase each time.
const BEAT: u64 = 240;
/// A census of a fire is slow, so up to this many in a row are skipped while the population plainly changes, and any
/// number while it falls below its lowest by as much as a large fire.
const MOST_GLANCES: u32 = 3;
/// A tile burns for good if it has `LARGE_FIRE` unsettled cells after at least `LONG_RUN` generations, and their number
/// has hardly shrunk in the later half of the run.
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
    /// The census of the generation at which the run ended.
    pub census: Census,
    /// The time that the last census took, without the run.
    pub time: Duration,
}

fn has_same_counts(a: &Census, b: &Census) -> bool {
    a.objects
        .iter()
        .map(|entry| (&entry.species, entry.count))
        .eq(b.objects.iter().map(|entry| (&entry.species, entry.count)))
}

/// What one examination of the board leaves for the next.
#[derive(Default)]
struct Watch {
    population: Option<u64>,
    lowest_population: Option<u64>,
    glances: u32,
    /// The tile that was last found not to have settled.
    fire: Option<Bounds>,
    /// For each examination, the generations run so far and the unsettled cells that were found in one tile.
    fire_sizes: Vec<(u64, u64)>,
    /// The last census, if it had nothing unsettled.
    clean: Option<Census>,
}

impl Watch {
    fn is_plainly_changing(&mut self, population: u64) -> bool {
        let last = self.population.replace(population);
        let is_changing = last.is_some_and(|last| last.abs_diff(population) > 100 + population / 500);
        self.glances = if is_changing && self.glances < MOST_GLANCES { self.glances + 1 } else { 0 };
        // Oscillators can make the population change for ever, but they cannot make it fall for ever.
        let is_falling = self.lowest_population.is_some_and(|lowest| population + LARGE_FIRE <= lowest);
        self.lowest_population = Some(population.min(self.lowest_population.unwrap_or(u64::MAX)));
        self.glances > 0 || is_falling
    }

    fn keeps_burning(&mut self, run: u64, size: u64) -> bool {
        self.fire_sizes.push((run, size));
        let earlier = self.fire_sizes.iter().rfind(|&&(then, _)| then <= run / 2);
        run >= LONG_RUN && size >= LARGE_FIRE && earlier.is_some_and(|&(_, earlier)| size >= earlier - earlier / 10)
    }
}

impl CensusTaker {
    /// Gives the census if every tile has settled, and otherwise the unsettled population of a tile that has not.
    fn census_or_fire(&self, cells: &dyn Cells, watch: &mut Watch, progress: &Progress) -> Result<Result<Census, u64>> {
        let board = covered_part(cells)?;
        let count = |tiles: &[Bounds]| self.count_tiles(cells, board, tiles, Purpose::FindFire, progress);
        // The tile that was unsettled last time is the likeliest to be unsettled now, so it is tried first.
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

    /// Runs for at most `limit` generations, until nothing is unsettled. Spaceships and periods above 2 may yet run
    /// into something, so with any of them the counts also have to stay the same from one examination to the next.
    pub fn settle(&self, simulation: &mut Simulation, limit: u64, progress: &Progress) -> Result<Settled> {
        let first = simulation.generation();
        let mut watch = Watch::default();
        let mut settled = None;
        let mut ending = Ending::ReachedLimit;
        simulation.run_with_pauses(first.plus(limit), progress, |simulation| {
            let run = first.until(simulation.generation());
            let go_on = Next::After((run / 8).max(1).next_multiple_of(BEAT));
            let last_clean = watch.clean.take();
            if watch.is_plainly_changing(simulation.count_all()?.population.try_into().unwrap_or(u64::MAX / 2)) {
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
