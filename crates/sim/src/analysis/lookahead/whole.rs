//! A short cut for a pattern that is periodic as a whole.
//!
//! A glider in a large ship may fly for hundreds of periods before it meets anything, and only then would its group be
//! known. But after one period it stands where another glider began, so the two are parts of one object.

use rustc_hash::FxHashMap;
use teralife_core::Coord;

use super::{Found, scene::Scene};
use crate::{
    Result,
    plane::{Runner, Shape},
};

/// The work of comparing two generations that have the same population, for each cell.
const COMPARING: u64 = 8;

/// A period in steps, and how far a pattern moves in it.
#[derive(Clone, Copy)]
pub struct Recurrence {
    pub period: u64,
    pub way: Coord,
}

impl Scene<'_> {
    /// Runs all the board on the plane's engine, for about as much work as the look ahead may take, to see if it recurs.
    pub fn recurrence_of_whole(&mut self) -> Result<Option<Recurrence>> {
        let super::Setting { stepper, progress, budget, .. } = *self.setting;
        let Some(parts) = (self.setting.read_all)()? else { return Ok(None) };
        let mut runner = Runner::new(&parts, stepper)?;
        let population = runner.population();
        let first = runner.appearance(stepper)?;
        while runner.work < budget {
            runner.run(stepper.stride(), progress)?;
            if runner.population().abs_diff(population) > 1000 + population / 4 {
                break;
            }
            if runner.population() == population {
                runner.work += COMPARING * population;
                if let Some(way) = first.way_to(runner.appearance(stepper)?) {
                    parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| self.load(part.bounds()))?;
                    return Ok(Some(Recurrence { period: runner.generations / stepper.stride(), way }));
                }
            }
        }
        Ok(None)
    }

    /// Finds the objects of a board that has just gone through a whole number of its periods. Gives `false` if some of it
    /// has not been followed.
    pub fn find_all(&mut self, Recurrence { period, way }: Recurrence) -> Result<bool> {
        if self.origins.all.iter().any(|origin| !origin.nature.is_followed()) {
            return Ok(false);
        }
        let back = way.times(-((self.now / period) as i64));
        let asleep = self.sleepers.iter().flatten().map(|sleeper| (sleeper.track.cells_at(self.now), sleeper.group));
        for (cells, group) in self.awake.iter().map(|body| (body.cells.clone(), body.group)).chain(asleep) {
            for island in cells.islands() {
                let Some(origin) = self.origins.holder_of(island.first_cell().plus(back)) else { return Ok(false) };
                self.groups.merge(group, self.origins.all[origin].group, self.now);
            }
        }
        let mut objects = FxHashMap::<_, Vec<_>>::default();
        for (number, origin) in self.origins.all.iter().enumerate() {
            objects.entry(self.groups.root(origin.group)).or_default().push(number);
        }
        self.found.clear();
        self.found_keys.clear();
        for origins in objects.into_values() {
            let parts: Vec<_> = origins.iter().map(|&origin| self.origins.all[origin].cells.clone()).collect();
            let found = if Self::is_compact(&parts, period) {
                self.recogniser.orbit(&Shape::union(&parts), period).map(Found::Periodic)
            } else {
                let own = self.own_recurrence(&parts, period)?;
                own.map(|(own, _)| self.sprawling(parts, own))
            };
            let Some(found) = found else { return Ok(false) };
            origins.iter().for_each(|&origin| self.origins.all[origin].is_claimed = true);
            self.found.push((found, origins[0]));
        }
        Ok(true)
    }
}
