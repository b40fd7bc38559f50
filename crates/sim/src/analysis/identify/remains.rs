//! The periodic objects in a pattern, and whether they will leave each other alone.

use teralife_core::{Bounds, Coord, Progress};

use super::{islands::Islands, lcm};
use crate::{
    Result,
    census::{Catalogue, Entry, Place, Totals},
    plane::{Orbit, ShapeStepper, close_pairs, grown, hull, trace},
};

/// A pattern of more cells than this is not searched for objects.
const MOST_CELLS: u64 = 1 << 20;

pub struct Remnant {
    pub orbit: Orbit,
    /// The rectangle round all the phases of the first period, widened by the rule's range less 1.
    pub envelope: Bounds,
    populations: Vec<u64>,
}

impl Remnant {
    fn new(orbit: Orbit, stepper: &ShapeStepper) -> Self {
        let (bounds, populations): (Vec<_>, _) =
            orbit.phases(stepper).map(|phase| (phase.bounds(), phase.population())).unzip();
        let envelope = hull(bounds).unwrap_or(orbit.first.bounds()).widened(u64::from(stepper.range() - 1));
        Self { envelope, populations, orbit }
    }

    fn velocity(&self) -> [f64; 2] {
        [self.orbit.displacement.x, self.orbit.displacement.y].map(|way| way as f64 / self.orbit.period as f64)
    }

    /// Whether the two remnants have different velocities and will ever be near enough to act on each other.
    pub fn may_run_into(&self, other: &Self) -> bool {
        // An envelope that glides at an even speed is off by up to a period's displacement.
        let slack = |remnant: &Self| remnant.orbit.displacement.x.abs().max(remnant.orbit.displacement.y.abs());
        let [own, others] = [self, other].map(|remnant| grown(remnant.envelope, 1 + slack(remnant)));
        let gaps = [[others.x - own.end().x, others.end().x - own.x], [others.y - own.end().y, others.end().y - own.y]];
        let mut from = 0f64;
        let mut until = f64::INFINITY;
        for (axis, [first, last]) in gaps.into_iter().enumerate() {
            let speed = self.velocity()[axis] - other.velocity()[axis];
            if speed != 0.0 {
                let [a, b] = [first, last].map(|gap| gap as f64 / speed);
                from = from.max(a.min(b));
                until = until.min(a.max(b));
            } else if first > 0 || last < 0 {
                return false;
            }
        }
        self.velocity() != other.velocity() && from <= until
    }
}

pub struct Remains(pub Vec<Remnant>);

impl Remains {
    pub fn find(cells: &Islands, stepper: &ShapeStepper, progress: &Progress) -> Result<Self> {
        let islands = if cells.population <= MOST_CELLS { cells.islands() } else { Vec::new() };
        let orbits = trace(islands, stepper, &mut (), progress)?.periodic;
        Ok(Self(orbits.into_iter().map(|orbit| Remnant::new(orbit, stepper)).collect()))
    }

    /// Gives the remnants' population so many generations later, or earlier for a negative number.
    pub fn population_after(&self, generations: i64) -> u64 {
        self.0
            .iter()
            .map(|remnant| remnant.populations[generations.rem_euclid(remnant.orbit.period as i64) as usize])
            .sum()
    }

    /// Whether `cells` equals the remnants so many generations later (or earlier), with each remnant going on alone.
    pub fn foretell(&self, generations: i64, cells: &Islands, stepper: &ShapeStepper) -> bool {
        self.population_after(generations) == cells.population
            && self.0.iter().all(|remnant| cells.contains(&remnant.orbit.after(generations, stepper)))
    }

    pub fn have_collision_ahead(&self) -> bool {
        let mut ships = self.0.iter().filter(|remnant| remnant.orbit.moves());
        ships.any(|ship| self.0.iter().any(|other| ship.may_run_into(other)))
    }

    /// Gives the generations within which any two close remnants meet in every pair of phases that they ever will.
    pub fn longest_beat(&self) -> u64 {
        let close = close_pairs(self.0.iter().map(|remnant| remnant.envelope), 2);
        close.into_iter().map(|(a, b)| lcm(self.0[a].orbit.period, self.0[b].orbit.period)).max().unwrap_or(0)
    }

    pub fn common_period(&self) -> u64 {
        self.0.iter().map(|remnant| remnant.orbit.period).fold(1, lcm)
    }

    pub fn move_as_one(&self) -> bool {
        self.0.iter().all(|remnant| remnant.velocity() == self.0[0].velocity())
    }

    /// Counts the objects, with the places that they have so many generations later (or earlier).
    pub fn entries(&self, generations: i64, stepper: &ShapeStepper) -> Result<Vec<Entry>> {
        let mut catalogue = Catalogue::new(stepper.rule)?;
        let mut totals = Totals::default();
        for Remnant { orbit, .. } in &self.0 {
            for object in catalogue.objects_of(&Orbit { first: orbit.after(generations, stepper), ..*orbit }, None) {
                let place = Place { at: object.shape.first_cell(), bounds: object.shape.bounds() };
                totals.add(Entry { species: catalogue.species[object.species].clone(), count: 1, places: vec![place] });
            }
        }
        Ok(totals.commonest_first(Coord::default()))
    }
}
