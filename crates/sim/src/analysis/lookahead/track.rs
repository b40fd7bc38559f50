//! Periodic patterns whose phases are kept, so that their cells at any time are known without stepping.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use teralife_core::{Bounds, Coord};

use super::Course;
use crate::plane::{Orbit, Shape, ShapeStepper, grown, hull, lcm};

/// Patterns of up to this many words and this period are remembered by their cells.
const REMEMBERED_WORDS: u64 = 64;
const REMEMBERED_PERIOD: u64 = 256;
/// Two tracks whose phases take longer than this to line up again are assumed to come near each other.
const LONGEST_BEAT: u64 = 1 << 16;

struct Cycle {
    phases: Vec<Shape>,
    populations: Vec<u64>,
    displacement: Coord,
    /// A box that holds every phase if it glides along evenly from the first.
    bounds: Bounds,
}

/// The part of a period's `displacement` that an even speed covers in so many steps, rounded down.
fn glide(displacement: Coord, period: u64, steps: i64) -> Coord {
    if displacement == Coord::default() {
        return displacement;
    }
    let along = |cells: i64| cells.saturating_mul(steps).div_euclid(period as i64);
    Coord::new(along(displacement.x), along(displacement.y))
}

/// A cycle at a place and a time.
#[derive(Clone)]
pub struct Track {
    cycle: Rc<Cycle>,
    /// At step `start` the cells are the cycle's first phase, moved by `shift`.
    start: i64,
    shift: Coord,
}

impl Track {
    /// The track of a pattern that is in the orbit's first phase at step `now`.
    pub fn new(orbit: &Orbit, now: u64, stepper: &ShapeStepper) -> Self {
        let phases: Vec<_> = orbit.phases(stepper).collect();
        let glided_back = |(step, phase): (i64, &Shape)| {
            phase.bounds().shifted(glide(orbit.displacement, orbit.period, step).times(-1))
        };
        let bounds = hull((0..).zip(&phases).map(glided_back)).unwrap_or(orbit.first.bounds());
        let populations = phases.iter().map(Shape::population).collect();
        let cycle = Cycle { phases, populations, displacement: orbit.displacement, bounds };
        Self { cycle: cycle.into(), start: now as i64, shift: Coord::default() }
    }

    pub fn period(&self) -> u64 {
        self.cycle.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.cycle.displacement != Coord::default()
    }

    /// The number of the phase at `time`, and the number of whole periods since the start.
    #[inline]
    fn phase_and_laps(&self, time: u64) -> (usize, i64) {
        let steps = time as i64 - self.start;
        match self.period() as i64 {
            1 => (0, steps),
            period => (steps.rem_euclid(period) as usize, steps.div_euclid(period)),
        }
    }

    /// The cells at `time`, as a shape and how far it has to be moved.
    #[inline]
    pub fn at(&self, time: u64) -> (&Shape, Coord) {
        let (phase, laps) = self.phase_and_laps(time);
        (&self.cycle.phases[phase], self.shift.plus(self.cycle.displacement.times(laps)))
    }

    pub fn cells_at(&self, time: u64) -> Shape {
        let (shape, shift) = self.at(time);
        shape.clone().shifted(shift)
    }

    #[inline]
    pub fn population_at(&self, time: u64) -> u64 {
        self.cycle.populations[self.phase_and_laps(time).0]
    }

    pub fn orbit_at(&self, time: u64) -> Orbit {
        Orbit { first: self.cells_at(time), period: self.period(), displacement: self.cycle.displacement }
    }

    pub fn course_at(&self, time: u64) -> Course {
        let Cycle { displacement, bounds, .. } = *self.cycle;
        let bounds = bounds.shifted(self.shift.plus(glide(displacement, self.period(), time as i64 - self.start)));
        Course::new(bounds, displacement, self.period())
    }

    /// A box round the cells during so many `steps` from `time`.
    pub fn swept(&self, time: u64, steps: u64) -> Bounds {
        self.course_at(time).bounds.union(self.course_at(time + steps).bounds)
    }

    /// Whether two tracks of the same velocity are ever within `reach` of each other.
    pub fn comes_near(&self, other: &Self, reach: u32) -> bool {
        let beat = lcm(self.period(), other.period());
        let is_near = |time| {
            let [(own, own_shift), (others, others_shift)] = [self.at(time), other.at(time)];
            own.is_near(others, others_shift.minus(own_shift), reach)
        };
        self.course_at(0).meeting(&other.course_at(0), reach).is_some()
            && (beat > LONGEST_BEAT || (0..beat).any(is_near))
    }

    /// Whether the walls, if there are any, are too far away to matter at `time`.
    fn is_clear_of_walls(&self, time: u64, stepper: &ShapeStepper) -> bool {
        stepper.walls.is_none_or(|walls| walls.contains(grown(self.course_at(time).bounds, stepper.range().into())))
    }
}

/// Tells which small patterns are periodic, and remembers those that are.
pub struct Recogniser {
    walled: ShapeStepper,
    free: ShapeStepper,
    /// For the key of each phase, the cycle and the phase's number.
    known: FxHashMap<Box<[u64]>, (Rc<Cycle>, usize)>,
}

impl Recogniser {
    pub fn new(stepper: &ShapeStepper) -> Self {
        Self { walled: stepper.clone(), free: stepper.with_walls(None), known: FxHashMap::default() }
    }

    /// The orbit of cells that recur within `longest` steps. A spaceship counts even if it is about to hit a wall.
    pub fn orbit(&self, cells: &Shape, longest: u64) -> Option<Orbit> {
        let room = cells.bounds().widened(longest.saturating_mul(self.free.range().into()));
        if self.walled.walls.is_none_or(|walls| walls.contains(room)) {
            return Orbit::of(cells, longest, &self.free);
        }
        let in_place = Orbit::of(cells, longest, &self.walled).filter(|orbit| !orbit.moves());
        in_place.or_else(|| Orbit::of(cells, longest, &self.free).filter(Orbit::moves))
    }

    /// The stepper under which an orbit from [`Self::orbit`] is one.
    pub fn stepper_of(&self, orbit: &Orbit) -> &ShapeStepper {
        if orbit.moves() { &self.free } else { &self.walled }
    }

    pub fn learn(&mut self, orbit: &Orbit, now: u64) -> Track {
        let track = Track::new(orbit, now, self.stepper_of(orbit));
        let is_small = orbit.first.words() <= REMEMBERED_WORDS && orbit.period <= REMEMBERED_PERIOD;
        if is_small && (orbit.moves() || track.is_clear_of_walls(now, &self.walled)) {
            for (number, phase) in track.cycle.phases.iter().enumerate() {
                self.known.insert(self.free.key(phase), (track.cycle.clone(), number));
            }
        }
        track
    }

    /// The track of the cells that are there at step `now`, if they are known or recur within `longest` steps.
    pub fn recognise(&mut self, cells: &Shape, now: u64, longest: u64) -> Option<Track> {
        let known = Some(cells)
            .filter(|cells| cells.words() <= REMEMBERED_WORDS)
            .and_then(|cells| self.known.get(&self.free.key(cells)));
        let placed = known.map(|(cycle, number)| Track {
            cycle: cycle.clone(),
            start: now as i64 - *number as i64,
            shift: cycle.phases[*number].way_to(cells),
        });
        let placed = placed.filter(|track| track.moves() || track.is_clear_of_walls(now, &self.walled));
        placed.or_else(|| Some(self.learn(&self.orbit(cells, longest)?, now)))
    }
}
