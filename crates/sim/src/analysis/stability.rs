//! Notices when a board dies or repeats.

use std::{collections::HashMap, fmt};

use teralife_core::{
    engine::Spec,
    grid::{Blend, Bounds, Extent, Generation, Growth},
    progress::Progress,
};

use crate::{
    Result,
    simulation::{InitialState, Next, Patch, Simulation},
};

/// The longest period that is sure to be found.
const LONGEST_PERIOD: usize = 1 << 21;

/// From generation `since` on, the board repeats every `period` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stable {
    /// The first generation that comes again.
    pub since: u64,
    /// It is 1 for a board that is still or dead.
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

/// Whether nothing lives, or ever will.
pub fn death(simulation: &mut Simulation) -> Result<Option<Stable>> {
    let is_dead = !simulation.spec().rule.births_from_nothing() && simulation.stats()?.population == 0;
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

/// It must be shown every generation.
#[derive(Default)]
pub struct StabilityDetector {
    /// Generations by fingerprint, in two halves so that the older can be dropped.
    seen: [HashMap<u64, Generation>; 2],
    growing: Option<GrowingBoard>,
}

/// Fingerprints cannot be compared across a board's growth, and a cycle may begin before the last growth.
struct GrowingBoard {
    first_cells: Vec<Patch>,
    first_extent: Extent,
    first_generation: Generation,
    extent: Extent,
    /// The first generation that was seen in the present extent, unless that is the first.
    grew_at: Option<Generation>,
    /// Round all the extents.
    covered: Bounds,
}

impl GrowingBoard {
    fn of(simulation: &Simulation) -> Result<Self> {
        let cells = simulation.cells();
        let extent = cells.spec().extent;
        Ok(Self {
            first_cells: cells.stats(cells.area())?.area.map_or(Ok(Vec::new()), |live| Patch::read_all(cells, live))?,
            first_extent: extent,
            first_generation: simulation.generation(),
            extent,
            grew_at: None,
            covered: extent.bounds(),
        })
    }

    /// Runs the same generations again on a board that is large enough from the start.
    fn run_again(&self, simulation: &Simulation, progress: &Progress) -> Result<Option<Stable>> {
        let extent = Extent::covering(self.covered)?;
        let spec = simulation.spec();
        let spec = Spec { extent, growth: spec.growth.map(|growth| Growth::new(extent, growth.grows)), ..spec };
        let initial = InitialState { generation: self.first_generation, ..InitialState::empty(spec) };
        let mut again = Simulation::load(simulation.config().factory.clone(), initial, progress)?;
        for patch in &self.first_cells {
            let corner = extent.cell(self.first_extent.coord(patch.area.corner())).unwrap_or_default();
            again.write(corner, &patch.cells()?, Blend::Replace)?;
        }
        run_until_stable(&mut again, simulation.generation(), &progress.part())
    }
}

impl StabilityDetector {
    fn follow_growth(&mut self, simulation: &mut Simulation, progress: &Progress) -> Result<()> {
        let spec = simulation.spec();
        match &mut self.growing {
            None if spec.growth.is_some() => self.growing = Some(simulation.inspect(progress, GrowingBoard::of)?),
            Some(board) if board.extent != spec.extent => {
                board.extent = spec.extent;
                board.grew_at = Some(simulation.generation());
                board.covered = board.covered.union(spec.extent.bounds());
                self.seen = Default::default();
            }
            _ => {}
        }
        Ok(())
    }

    /// Leaves the board as it found it.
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
