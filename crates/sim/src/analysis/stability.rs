//! Notices when a board dies or repeats.

use std::{collections::HashMap, fmt};

use teralife_core::{Blend, Bounds, Extent, Generation, Progress, Spec};

use crate::{Edit, InitialState, Next, Patch, Result, Simulation};

/// The longest period that is sure to be found.
const LONGEST_PERIOD: usize = 1 << 21;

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
    let is_dead = !simulation.spec().rule.births_from_nothing() && simulation.count_all()?.population == 0;
    Ok(is_dead.then_some(Stable { since: simulation.generation().0, period: 1, died: true }))
}

/// Runs until the board dies or repeats, but no further than `last`.
pub fn run_until_stable(simulation: &mut Simulation, last: Generation, progress: &Progress) -> Result<Option<Stable>> {
    let mut detector = StabilityDetector::default();
    let mut stable = None;
    simulation.run_with_pauses(last, progress, |simulation| {
        stable = detector.observe(simulation, progress)?;
        Ok(if stable.is_some() { Next::Stop } else { Next::After(1) })
    })?;
    Ok(stable)
}

/// Finds the generation from which a board repeats. The detector must be shown every generation.
#[derive(Default)]
pub struct StabilityDetector {
    /// Generations by fingerprint, in two halves so that the older can be dropped.
    seen: [HashMap<u64, Generation>; 2],
    growing: Option<GrowingBoard>,
}

/// What is kept to rerun a growing board: fingerprints change with the frame, and a cycle may begin before a growth.
struct GrowingBoard {
    first_cells: Vec<Patch>,
    first_generation: Generation,
    frame: Extent,
    /// The first generation that was seen in the present frame, unless that is the first frame.
    grew_at: Option<Generation>,
    /// The rectangle round all the frames.
    covered: Bounds,
}

impl GrowingBoard {
    fn of(simulation: &Simulation) -> Result<Self> {
        let frame = simulation.cells().frame();
        let first_cells = Patch::read_occupied(simulation.cells())?;
        Ok(Self {
            first_cells,
            first_generation: simulation.generation(),
            frame,
            grew_at: None,
            covered: frame.bounds(),
        })
    }

    /// Runs the same generations again on a board that is large enough from the start.
    fn run_again(&self, simulation: &Simulation, progress: &Progress) -> Result<Option<Stable>> {
        let spec = simulation.spec();
        let spec = Spec::bounded(Extent::covering(self.covered)?, spec.topology, spec.rule)?;
        let initial = InitialState { generation: self.first_generation, ..InitialState::empty(spec) };
        let mut again = Simulation::load(simulation.config().factory.clone(), initial, progress)?;
        again.edit(Edit::Put(self.first_cells.clone(), Blend::Replace), progress)?;
        run_until_stable(&mut again, simulation.generation(), &progress.part())
    }
}

impl StabilityDetector {
    fn follow_growth(&mut self, simulation: &mut Simulation, progress: &Progress) -> Result<()> {
        let frame = simulation.cells().frame();
        match &mut self.growing {
            None if simulation.spec().grows() => self.growing = Some(simulation.inspect(progress, GrowingBoard::of)?),
            Some(board) if board.frame != frame => {
                board.frame = frame;
                board.grew_at = Some(simulation.generation());
                board.covered = board.covered.union(frame.bounds());
                self.seen = Default::default();
            }
            _ => {}
        }
        Ok(())
    }

    /// Looks at the present generation, and reports if the board has died or repeated. The cells are left as they were.
    pub fn observe(&mut self, simulation: &mut Simulation, progress: &Progress) -> Result<Option<Stable>> {
        let fingerprint = simulation.inspect(progress, |simulation| Ok(simulation.cells().fingerprint()?))?;
        if fingerprint == 0
            && let Some(death) = death(simulation)?
        {
            return Ok(Some(death));
        }
        self.follow_growth(simulation, progress)?;
        if let Some(&since) = self.seen.iter().find_map(|seen| seen.get(&fingerprint)) {
            let period = since.until(simulation.generation());
            if period > 0 && simulation.repeats_after(period)? {
                return match self.growing.as_ref().filter(|board| board.grew_at == Some(since)) {
                    Some(board) => board.run_again(simulation, progress),
                    None => Ok(Some(Stable { since: since.0, period, died: false })),
                };
            }
        }
        if self.seen[0].len() == LONGEST_PERIOD {
            self.seen = [HashMap::new(), std::mem::take(&mut self.seen[0])];
        }
        self.seen[0].insert(fingerprint, simulation.generation());
        Ok(None)
    }
}
