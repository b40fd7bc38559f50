//! Runs a board until it has settled.
//!
//! A proof of that costs more than thousands of generations. The run therefore only counts the cells at its pauses, and
//! looks for a proof when the population comes again, or when the run has doubled.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use teralife_core::{Bounds, Coord, Generation, LiveCells, Progress, SLICE, text::grouped};

use super::{
    Census, CensusTaker, Entry, Place, Species,
    examination::FULL_BUDGET,
    future::{Appraisal, Future},
};
use crate::{
    Result, Simulation, Task,
    analysis::growth::{Sample, is_exploding, law},
};

/// The default number of generations after which settling gives up.
pub const SETTLE_LIMIT: u64 = 100_000;
/// The run pauses at multiples of this many generations, so that most oscillators are in one phase each time.
const BEAT: u64 = 240;
/// A population is compared with so many earlier ones.
const REMEMBERED: usize = 4;
/// The work that any look ahead gets, in the unit of a stepped word.
const LEAST_BUDGET: u64 = 1 << 21;
/// One that is made because the run has doubled gets more for each generation: this much, and one for each `CELLS_A_WORD`
/// of the board's cells.
const BUDGET_A_GENERATION: u64 = 512;
const CELLS_A_WORD: u64 = 1 << 13;
/// A replicator hides what is left of the fire that made it, so it is not accepted before this many generations.
const REPLICATOR_WAIT: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Settled,
    /// The board repeats as a whole, but some of its cells belong to no object, as when they go right round it.
    Repeats,
    /// The pattern grows in every direction, and is counted as one object.
    Explodes,
    ReachedLimit,
}

impl Ending {
    /// Says how a run ended at `generation`, with `subject` for the board.
    pub fn describe(self, subject: &str, generation: Generation) -> String {
        let generation = grouped(generation.0);
        match self {
            Self::Settled => format!("{subject} has settled by generation {generation}"),
            Self::Repeats => format!("{subject} repeats by generation {generation}, but is not made of objects alone"),
            Self::Explodes => format!("{subject} explodes, and was stopped at generation {generation}"),
            Self::ReachedLimit => format!("{subject} has not settled by generation {generation}"),
        }
    }
}

pub struct Settled {
    pub ending: Ending,
    /// The census of the generation at which the run ended.
    pub census: Census,
    /// The time that the run and its censuses took.
    pub time: Duration,
}

/// The time that ships take to go round a board and be back in their places, if they meet nothing.
struct Lap {
    ends: u64,
    /// The board's fingerprint and its number of objects at the lap's start.
    fingerprint: u64,
    objects: u64,
}

/// A run that is to settle a board. Its generations are counted from its first.
pub struct Settling {
    first: Generation,
    limit: u64,
    start: Instant,
    next_pause: u64,
    first_cells: LiveCells,
    /// The population at each pause.
    samples: Vec<Sample>,
    /// The first pause at which a bounded board was seen to have each fingerprint.
    fingerprints: FxHashMap<u64, u64>,
    /// The generation at which a proof is looked for whatever the population does.
    next_proof: u64,
    /// The generation before which the board is known not to settle.
    changes_until: u64,
    lap: Option<Lap>,
    /// The number of objects at the start of the last lap that did not bring the board back.
    failed_lap: Option<u64>,
    /// The number of proofs that have run out of work since the population last changed.
    failures: u32,
    /// The greatest change in the population from one pause to the next, and the share of the run that seems done.
    greatest_change: u64,
    done: f64,
}

/// The census of a board that is one explosion.
fn explosion(board: &Simulation) -> Result<Census> {
    let live = board.cells().count_all()?;
    let Some(bounds) = live.bounds else { return Ok(Census::default()) };
    let top = board.cells().count(Bounds { height: 1, ..bounds })?.bounds.map_or(Coord::default(), Bounds::corner);
    let population = live.population.try_into().unwrap_or(u64::MAX);
    let species =
        Species { apgcode: law::EXPLOSIVE.into(), name: None, period: 0, moves: false, grows: true, population };
    Ok(Census {
        objects: vec![Entry { species, count: 1, places: vec![Place { at: top, bounds }] }],
        ..Census::default()
    })
}

impl Settling {
    /// A run of at most `limit` generations.
    pub fn new(simulation: &Simulation, limit: u64) -> Self {
        let first = simulation.generation();
        Self {
            first,
            limit: limit.min(first.until(Generation(u64::MAX))),
            start: Instant::now(),
            next_pause: 0,
            first_cells: LiveCells::default(),
            samples: Vec::new(),
            fingerprints: FxHashMap::default(),
            next_proof: 0,
            changes_until: 0,
            lap: None,
            failed_lap: None,
            failures: 0,
            greatest_change: 0,
            done: 0.0,
        }
    }

    /// Steps for about `budget`, takes a census if one is due, and gives the outcome once there is one.
    pub fn proceed(
        &mut self,
        simulation: &mut Simulation,
        taker: &CensusTaker,
        budget: Duration,
        progress: &Progress,
    ) -> Result<Option<Settled>> {
        let run = self.first.until(simulation.generation());
        let share = self.done.max(run as f64 / self.limit.max(1) as f64);
        progress.report((share * 1e3) as u64, 1000).inspect_err(|_| simulation.cancel())?;
        if run < self.next_pause {
            simulation.submit(Task::Run(self.next_pause - run));
            if simulation.poll(budget, &progress.part())?.is_pending() {
                return Ok(None);
            }
        }
        let run = self.next_pause;
        let outcome = simulation.inspect(progress, |board| self.pause(board, taker, run, &progress.part()))?;
        let next = (run + 1).saturating_add(run / 8).checked_next_multiple_of(BEAT).unwrap_or(u64::MAX);
        self.next_pause = next.min(self.lap.as_ref().map_or(u64::MAX, |lap| lap.ends)).min(self.limit);
        Ok(outcome.map(|(ending, census)| Settled { ending, census, time: self.start.elapsed() }))
    }

    /// Notes the population, and says whether it has been the same lately.
    fn sample(&mut self, run: u64, live: LiveCells) -> bool {
        let population = live.population.try_into().unwrap_or(u64::MAX);
        self.first_cells = if run == 0 { live } else { self.first_cells };
        // A pause is begun again if the device fails.
        self.samples.pop_if(|last| last.time == run);
        let is_level = self.samples.iter().rev().take(REMEMBERED).any(|earlier| earlier.population == population);
        self.samples.push(Sample { time: run, population });

        // The number of fires halves at even intervals, so the logarithm of the population's changes falls steadily to 0.
        let recent = &self.samples[self.samples.len().saturating_sub(3)..];
        if let Some(change) = recent.windows(2).map(|pair| pair[0].population.abs_diff(pair[1].population)).max() {
            self.greatest_change = self.greatest_change.max(change);
            self.done =
                self.done.max(0.99 * (1.0 - (change as f64).ln_1p() / (self.greatest_change as f64 + 1.0).ln_1p()));
        }
        is_level
    }

    fn pause(
        &mut self,
        board: &Simulation,
        taker: &CensusTaker,
        run: u64,
        progress: &Progress,
    ) -> Result<Option<(Ending, Census)>> {
        let cells = board.cells();
        let is_level = self.sample(run, cells.count_all()?);
        self.failures = if is_level { self.failures } else { 0 };
        let halfway_and_last = [self.samples.partition_point(|sample| sample.time < run / 2), self.samples.len() - 1];
        if cells.spec().is_plane()
            && is_exploding(self.first_cells, halfway_and_last.map(|index| self.samples[index]), cells)?
        {
            return Ok(Some((Ending::Explodes, explosion(board)?)));
        }
        let ended_lap = self.lap.take_if(|lap| lap.ends == run);
        let is_back =
            ended_lap.as_ref().map_or(Ok(false), |lap| cells.fingerprint().map(|now| now == lap.fingerprint))?;
        self.failed_lap = ended_lap.map(|lap| lap.objects).or(self.failed_lap);
        let may_repeat = is_level && run.is_multiple_of(2) && !cells.spec().grows() && self.lap.is_none();
        let repeats = is_back || may_repeat && *self.fingerprints.entry(cells.fingerprint()?).or_insert(run) < run;
        let is_last = repeats || run >= self.limit;
        let is_due = run >= self.next_proof;
        let is_promising = is_level && self.failures <= (FULL_BUDGET / LEAST_BUDGET).ilog2();
        if !is_last && (run < self.changes_until || !is_promising && !is_due) {
            return Ok(None);
        }
        let size = cells.stored_cells();
        // On the plane, what never stops is usually a grower, and takes longer to be recognised.
        let least = if is_due && cells.spec().is_plane() { 8 * LEAST_BUDGET } else { LEAST_BUDGET };
        let earned = if is_due { run.saturating_mul(BUDGET_A_GENERATION + size / CELLS_A_WORD) } else { 0 };
        let budget = (least + size / 8).saturating_mul(1 << self.failures.min(16)).saturating_add(earned);
        let budget = if is_last { FULL_BUDGET } else { budget.min(FULL_BUDGET) };
        let Appraisal { future, census, growers, .. } =
            taker.appraise(cells, board.generation(), budget, is_last, progress)?;
        if growers.iter().any(|grower| grower.is_explosion) {
            return Ok(Some((Ending::Explodes, explosion(board)?)));
        }
        let is_too_soon = run < REPLICATOR_WAIT && growers.iter().any(|grower| grower.apgcode == law::REPLICATOR);
        self.next_proof = if is_due { run.saturating_mul(2).max(1) } else { self.next_proof };
        match (future, census) {
            (Future::Settled, Some(census)) if is_last || !is_too_soon => return Ok(Some((Ending::Settled, census))),
            (Future::SettledIfRepeats(_), Some(census)) if is_back => return Ok(Some((Ending::Settled, census))),
            (Future::SettledIfRepeats(lap), Some(census))
                if run < self.limit && !(repeats && self.failed_lap == Some(census.total())) =>
            {
                if self.lap.as_ref().is_none_or(|lap| lap.objects != census.total()) {
                    self.lap = Some(Lap {
                        ends: run.saturating_add(lap),
                        fingerprint: cells.fingerprint()?,
                        objects: census.total(),
                    });
                }
                self.failures += 1;
            }
            (_, Some(census)) if repeats => {
                let is_in_place = census.objects.iter().all(|entry| !entry.species.moves && !entry.species.grows);
                let census = if is_in_place { census } else { census.without_parts(cells)? };
                return Ok(Some((if census.unsettled == 0 { Ending::Settled } else { Ending::Repeats }, census)));
            }
            (_, Some(census)) if is_last => return Ok(Some((Ending::ReachedLimit, census))),
            (Future::Settled, _) => self.changes_until = REPLICATOR_WAIT,
            (Future::Changes(generations), _) => self.changes_until = run.saturating_add(generations - generations / 8),
            _ => self.failures += u32::from(is_level),
        }
        Ok(None)
    }
}

impl CensusTaker {
    /// Runs for at most `limit` generations, until the board has settled.
    pub fn settle(&self, simulation: &mut Simulation, limit: u64, progress: &Progress) -> Result<Settled> {
        let mut settling = Settling::new(simulation, limit);
        loop {
            if let Some(settled) = settling.proceed(simulation, self, SLICE, progress)? {
                return Ok(settled);
            }
        }
    }
}
