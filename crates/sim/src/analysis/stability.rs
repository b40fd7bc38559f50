//! Notices when a board dies or repeats.

use std::{
    collections::HashMap,
    fmt,
    time::{Duration, Instant},
};

use teralife_core::{Engine, Error as CoreError, Generation, Progress};

use crate::{Next, Result, Simulation};

/// The longest period that is sure to be found.
const LONGEST_PERIOD: usize = 1 << 21;
/// A pattern on the plane is watched for this long before it is first tried whether it will ever repeat.
const FIRST_SCOUTING: Duration = Duration::from_millis(20);
/// In this many generations even a slow spaceship goes further than any part of a pattern that repeats can.
const FLIGHT: u64 = 1 << 36;

/// From generation `since` on, the board repeats every `period` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stable {
    /// The first generation that comes again.
    pub since: u64,
    /// The period is 1 for a board that is still or dead.
    pub period: u64,
    /// Whether no cell is left.
    pub died: bool,
}

impl fmt::Display for Stable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { since, died: true, .. } => write!(f, "the board died at generation {since}"),
            Self { since, period: 1, .. } => write!(f, "the board is still (period 1) from generation {since}"),
            Self { since, period, .. } => write!(f, "the board repeats with period {period} from generation {since}"),
        }
    }
}

/// Reports the board as dead if nothing lives and nothing ever will.
pub fn death(simulation: &mut Simulation) -> Result<Option<Stable>> {
    let has_births = simulation.spec().phases().iter().any(|rule| rule.births_from_nothing());
    let is_dead = !has_births && simulation.count_all()?.population == 0;
    Ok(is_dead.then_some(Stable { since: simulation.generation().0, period: 1, died: true }))
}

/// Runs until the board dies or repeats, but no further than `last`.
pub fn run_until_stable(simulation: &mut Simulation, last: Generation, progress: &Progress) -> Result<Option<Stable>> {
    let mut detector = StabilityDetector::default();
    let mut stable = None;
    simulation.run_with_pauses(last, progress, |simulation| {
        stable = detector.observe(simulation, progress)?;
        Ok(if stable.is_some() { Next::Stop } else { Next::After(detector.next_look(simulation, last, progress)?) })
    })?;
    Ok(stable)
}

/// Whether a pattern is sure not to repeat after so many generations, because some of it then flies off. It is `false` if
/// that is not known by the deadline.
fn flies_off(mut scout: Box<dyn Engine>, generations: u64, deadline: Instant, progress: &Progress) -> Result<bool> {
    let mut boxes = Vec::new();
    for mut left in [generations, FLIGHT] {
        while left > 0 {
            progress.check()?;
            match scout.advance(left, deadline.saturating_duration_since(Instant::now()).min(teralife_core::SLICE)) {
                Err(CoreError::EndOfPlane) => return Ok(true),
                Ok(done) if Instant::now() < deadline => left -= done,
                _ => return Ok(false),
            }
        }
        boxes.extend(scout.count_all()?.bounds);
    }
    let reach = 2 * LONGEST_PERIOD as u64 * u64::from(scout.spec().rule.range());
    Ok(matches!(boxes[..], [then, later] if !then.widened(reach).contains(later)))
}

/// Finds the generation from which a board repeats. The detector must be shown every generation that it asks for.
#[derive(Default)]
pub struct StabilityDetector {
    /// Generations by fingerprint, in two halves so that the older can be dropped.
    seen: [HashMap<u64, Generation>; 2],
    /// When the watching began, and how long it had lasted at the last look ahead.
    began: Option<Instant>,
    scouted_after: Duration,
    is_hopeless: bool,
}

impl StabilityDetector {
    /// The generations until the detector has to see the board again, in a run that ends at `last`. That is 1, unless a
    /// copy of the pattern has leapt ahead and shown that it will not repeat by then.
    pub fn next_look(&mut self, simulation: &mut Simulation, last: Generation, progress: &Progress) -> Result<u64> {
        let watched = self.began.get_or_insert_with(Instant::now).elapsed();
        if !self.is_hopeless && watched > FIRST_SCOUTING.max(2 * self.scouted_after) {
            self.scouted_after = watched;
            if let Some(scout) = simulation.scout(progress)? {
                let deadline = Instant::now() + watched / 8;
                self.is_hopeless = flies_off(scout, simulation.generation().until(last), deadline, progress)?;
            }
        }
        Ok(if self.is_hopeless { u64::MAX } else { 1 })
    }

    /// Looks at the present generation, and reports if the board has died or repeated. The cells are left as they were.
    pub fn observe(&mut self, simulation: &mut Simulation, progress: &Progress) -> Result<Option<Stable>> {
        if self.is_hopeless {
            return Ok(None);
        }
        let fingerprint = simulation.inspect(progress, |simulation| Ok(simulation.cells().fingerprint()?))?;
        if fingerprint == 0
            && let Some(death) = death(simulation)?
        {
            return Ok(Some(death));
        }
        // The same cells have another future when the other of two rules is due.
        let fingerprint = fingerprint ^ u64::from(simulation.generation().is_odd() && simulation.spec().alternates());
        if let Some(&since) = self.seen.iter().find_map(|seen| seen.get(&fingerprint)) {
            let period = since.until(simulation.generation());
            if period > 0 && simulation.repeats_after(period)? {
                return Ok(Some(Stable { since: since.0, period, died: false }));
            }
        }
        if self.seen[0].len() == LONGEST_PERIOD {
            self.seen = [HashMap::new(), std::mem::take(&mut self.seen[0])];
        }
        self.seen[0].insert(fingerprint, simulation.generation());
        Ok(None)
    }
}
