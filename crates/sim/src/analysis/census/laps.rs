//! Follows ships right round a board with joins.
//!
//! A look ahead sees only once across each join. A ship may cross many times before it meets anything, and what it meets may
//! send it back for ever. A copy of the board itself is therefore run, for as long as it might be going to repeat.

use rustc_hash::FxHashSet;
use teralife_core::{Cells, Coord, EngineKind, Generation, Progress, SLICE};

use super::{
    Census,
    examination::{Examination, FULL_BUDGET},
    unfolded::{Layout, moved},
};
use crate::{
    Result,
    analysis::lookahead::Outlook,
    engines::{EngineFactory, plane_engine::copy_cells},
    plane::{Orbit, lcm},
};

/// The most periods for which a ship is followed round a board.
const LONGEST_LAP: u64 = 1 << 20;
/// A larger board is not copied.
const MOST_COPIED: u64 = 1 << 28;
/// The copy is looked at after a multiple of this many generations.
const BEAT: u64 = 60;
/// A board whose population has been another for this many generations has had a crash, and not a bounce.
const LONGEST_BOUNCE: u64 = 2048;
/// What a generation costs besides its cells, in the unit of a stepped word.
const OVERHEAD: u64 = 256;

/// The number of its periods after which a ship is back in its place, and going the same way.
fn lap(ship: &Orbit, layout: &Layout) -> Option<u64> {
    let step = |&(place, way): &(Coord, Coord)| {
        let folding = layout.folding(place.plus(way))?;
        let [x, y] = folding.turn([way.x, way.y]);
        Some((moved(place.plus(way), &folding), Coord::new(x, y)))
    };
    let first = step(&(ship.first.first_cell(), ship.displacement))?;
    (1..=LONGEST_LAP)
        .zip(std::iter::successors(step(&first), step))
        .find(|&(_, later)| later == first)
        .map(|(periods, _)| periods)
}

impl Census {
    /// An even number of generations that the period of every object divides, apart from those that grow.
    pub(super) fn common_period(&self) -> u64 {
        self.objects.iter().filter(|entry| !entry.species.grows).map(|entry| entry.species.period.max(1)).fold(2, lcm)
    }

    /// The census of a board that repeats although its ships cannot be shown to miss all else. Any object may be a mere part.
    pub(super) fn without_parts(self, cells: &dyn Cells) -> Result<Self> {
        let alive = cells.count_all()?.population as u64;
        let unsettled = if self.counts_holes { cells.spec().size().cells() - alive } else { alive };
        Ok(Self { objects: Vec::new(), unsettled, ..self })
    }
}

impl Examination<'_> {
    /// The generations after which the board is as it is now, if its `ships` meet nothing.
    pub fn lap_of_all(&self, ships: &[Orbit], census: &Census) -> Option<u64> {
        // Where no join turns a ship, its lap does not depend on its place.
        let is_straight = self.board.cells.spec().topology.is_straight();
        let mut kinds = FxHashSet::default();
        let mut ships = ships.iter().filter(|ship| !is_straight || kinds.insert((ship.period, ship.displacement)));
        ships.try_fold(census.common_period(), |all, ship| {
            Some(lcm(all, lap(ship, &self.board.layout)? * ship.period * self.stepper.stride()))
        })
    }

    /// The first multiple of `beat` at which the board is as it is now, if that can be found.
    fn recurrence(&self, generation: Generation, beat: u64, progress: &Progress) -> Result<Option<u64>> {
        let cells = self.board.cells;
        let mut copy = EngineFactory { threads: Some(1), ..EngineFactory::of(EngineKind::Cpu) }.build(cells.spec())?;
        copy_cells(cells, &mut *copy, &progress.part())?;
        copy.set_generation(generation);
        let [population, fingerprint] = [copy.count_all()?.population as u64, copy.fingerprint()?];
        let [mut now, mut last_level, mut work] = [0; 3];
        while now - last_level <= LONGEST_BOUNCE.max(2 * beat) {
            let awake: u64 = copy.awake()?.iter().map(|part| part.cells()).sum();
            work = beat.saturating_mul(awake / 64 + OVERHEAD).saturating_add(work);
            if work > FULL_BUDGET {
                break;
            }
            let next = now + beat;
            while now < next {
                progress.check()?;
                now += copy.advance(next - now, SLICE)?;
            }
            if copy.count_all()?.population as u64 == population {
                last_level = now;
                if copy.fingerprint()? == fingerprint {
                    return Ok(Some(now));
                }
            }
        }
        Ok(None)
    }

    /// Leaves all the cells of a `census` unsettled if the board repeats only because its ships bounce off something.
    pub fn check_laps(&self, census: Census, generation: Generation, progress: &Progress) -> Result<Census> {
        let cells = self.board.cells;
        let layout = &self.board.layout;
        let Some(followed) = self.followed.as_ref().filter(|_| layout.has_joins() && layout.area == layout.board)
        else {
            return Ok(census);
        };
        let may_bounce = !followed.ships.is_empty() || followed.has_machinery && census.unsettled > 0;
        let has_fires = matches!(self.outlook, Outlook::Grows) || self.work > FULL_BUDGET / 8;
        if !may_bounce || has_fires || cells.spec().grows() || cells.stored_cells() > MOST_COPIED {
            return Ok(census);
        }
        let beat = lcm(BEAT, census.common_period());
        let Some(period) = self.recurrence(generation, beat, progress)? else { return Ok(census) };
        let lap = self.lap_of_all(&followed.ships, &census).filter(|_| census.unsettled == 0);
        let are_free = lap.is_some_and(|lap| lcm(lap, beat).is_multiple_of(period));
        if are_free { Ok(census) } else { census.without_parts(cells) }
    }
}
