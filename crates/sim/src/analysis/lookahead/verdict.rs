//! What a look ahead has shown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Course, Findings, Found, Outlook, origins::Nature, scene::Scene};
use crate::{
    Result,
    plane::{Orbit, hull},
};

/// A quiet cluster is an object only if it lasts this many steps. Otherwise any block that a fire leaves for a moment
/// would be.
pub const SHORTEST_LIFE: u64 = 4;
/// Machinery that has restored this many cells, and three in four of those that it touched, is not part of a soup.
const LARGE_MACHINE: u64 = 32;
/// Fires that have touched this many cells of objects are not worth following to their end.
const LARGE_FIRE: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// All is asleep, and nothing will wake.
    AtRest,
    /// All that is awake grows.
    Growing,
    /// The whole board is periodic, and all its objects have been found.
    Recurs,
    OutOfWork,
}

fn sum(damage: &FxHashMap<usize, [u64; 2]>) -> [u64; 2] {
    damage.values().fold([0; 2], |sum, more| [sum[0] + more[0], sum[1] + more[1]])
}

impl Scene<'_> {
    /// Whether the sleepers are just the origins, and have never been disturbed for long.
    fn is_as_it_started(&self) -> bool {
        let followed = self.origins.all.iter().filter(|origin| origin.nature.is_followed());
        let sleepers = self.sleepers.iter().flatten();
        let populations = sleepers.clone().map(|sleeper| sleeper.was_there.then(|| sleeper.track.population_at(0)));
        let population: Option<u64> = populations.chain(self.retired.iter().map(|retired| retired.population)).sum();
        population == Some(followed.map(|origin| origin.cells.population()).sum())
    }

    /// Whether anything may act on a retired group, or on a cluster that is not followed.
    fn has_blind_spot(&self) -> bool {
        let reach = self.setting.stepper.reach();
        let may_be_met = |(number, own): (usize, Course)| {
            let is_moving = own.velocity != [0.0; 2];
            let sleepers = self.sleepers.iter().flatten().filter(|sleeper| is_moving || sleeper.origin.is_none());
            let quiet = self.setting.quiet.iter().filter(|_| is_moving).map(|&bounds| Course::still(bounds));
            let others = self.retired[..number].iter().map(|retired| retired.course);
            let mut all = sleepers.map(|sleeper| sleeper.track.course_at(0)).chain(quiet).chain(others);
            is_moving && self.setting.stepper.walls.is_some() || all.any(|other| own.meeting(&other, reach).is_some())
        };
        self.origins.all.iter().any(|origin| !origin.nature.is_followed())
            || self.retired.iter().map(|retired| retired.course).enumerate().any(may_be_met)
    }

    /// For each group whose future is not known, the cells of the objects in place that it has touched, and of those that
    /// are still there. A fire destroys most of them, and the machinery of a long period restores them.
    fn damage(&mut self, ending: Ending) -> FxHashMap<usize, [u64; 2]> {
        let mut open: FxHashSet<_> = self.awake_groups().into_iter().collect();
        if ending == Ending::OutOfWork || !self.setting.is_closed {
            let new_ships =
                self.sleepers.iter().flatten().filter(|sleeper| sleeper.track.moves() && !sleeper.was_there);
            open.extend(new_ships.map(|ship| self.groups.root(ship.group)));
        }
        open.retain(|&group| self.groups.all[group].grower.is_none());
        let asleep = self
            .sleepers
            .iter()
            .flatten()
            .filter(|sleeper| sleeper.origin.is_none())
            .map(|sleeper| (sleeper.group, sleeper.track.cells_at(self.now)));
        let bodies = self.awake.iter().map(|body| (body.group, body.cells.clone())).chain(asleep);
        let mut present = FxHashSet::default();
        for (_, cells) in bodies.filter(|&(group, _)| open.contains(&self.groups.root(group))) {
            present.extend(cells.live());
        }
        let mut damage = FxHashMap::default();
        for (found, origin) in &self.found {
            let group = self.groups.root(self.origins.all[*origin].group);
            if let Found::Periodic(orbit) = found
                && !orbit.moves()
                && open.contains(&group)
            {
                let cells = orbit.after(self.now as i64, self.setting.stepper);
                let [touched, restored] = damage.entry(group).or_insert([0; 2]);
                *touched += cells.population();
                *restored += if cells.live().all(|cell| present.contains(&cell)) { cells.population() } else { 0 };
            }
        }
        damage
    }

    /// Whether so much has been destroyed that what is awake is taken for fires.
    pub fn is_burning(&mut self) -> bool {
        let [touched, restored] = sum(&self.damage(Ending::OutOfWork));
        touched >= LARGE_FIRE && 4 * restored < 3 * touched
    }

    pub fn verdict(mut self, ending: Ending) -> Result<Findings> {
        let outlook = match ending {
            Ending::AtRest if !self.is_as_it_started() => {
                Outlook::Changes { generations: self.last_awake * self.setting.stepper.stride() }
            }
            Ending::AtRest if !self.has_blind_spot() => Outlook::Final,
            Ending::Recurs => Outlook::Final,
            Ending::Growing => Outlook::Grows,
            _ => Outlook::Unknown,
        };
        if ending == Ending::Recurs {
            self.awake.clear();
            self.growers.clear();
        }
        // A grower's origins count as a group of their own, whatever it has run into. Its number is one that no group has.
        let mut grower_of = FxHashMap::default();
        for (number, (grower, origins)) in std::mem::take(&mut self.growers).into_iter().enumerate().rev() {
            grower_of.extend(origins.iter().map(|&origin| (origin, usize::MAX - number)));
            let found = self.with_exhaust(grower)?;
            self.found.push((found, origins[0]));
        }
        for (number, origin) in self.origins.all.iter().enumerate() {
            if let Nature::Quiet(period) = origin.nature
                && origin.woken_at.map_or(origin.is_claimed, |step| step >= SHORTEST_LIFE)
                && self.found_keys.insert((origin.cells.first_cell(), origin.cells.population()))
            {
                let orbit = Orbit { first: origin.cells.clone(), period, displacement: Default::default() };
                self.found.push((Found::Periodic(orbit), number));
            }
        }
        let damage = self.damage(ending);
        let [touched, restored] = sum(&damage);
        let is_machine = |group: usize| damage.get(&group).is_some_and(|&[touched, restored]| 2 * restored > touched);
        let machinery =
            self.found.extract_if(.., |(_, origin)| is_machine(self.groups.root(self.origins.all[*origin].group)));
        let machinery = machinery.map(|(found, _)| found).collect();
        if self.origins.all.iter().any(|origin| origin.nature == Nature::Vast) {
            self.found
                .retain(|(found, _)| !found.parts().iter().any(|part| self.origins.is_near_vast_fire(part.bounds())));
        }
        // What is larger may contain what is smaller, and then takes its place.
        self.found.sort_by_cached_key(|(found, _)| {
            let cells: FxHashSet<_> = found.parts().iter().flat_map(|part| part.live()).collect();
            (std::cmp::Reverse(cells.len()), matches!(found, Found::Growing(_)))
        });
        let in_place = self.sleepers.iter().flatten().filter(|sleeper| !sleeper.track.moves());
        let in_place = hull(
            in_place
                .map(|sleeper| sleeper.track.course_at(0))
                .chain(self.retired.iter().map(|retired| retired.course))
                .map(|course| course.bounds),
        );
        let taken = self
            .origins
            .all
            .into_iter()
            .enumerate()
            .filter(|(_, origin)| origin.woken_at.is_some() || origin.is_claimed);
        Ok(Findings {
            found: self.found.into_iter().map(|(found, _)| found).collect(),
            machinery,
            taken: taken
                .map(|(number, origin)| {
                    (origin.cells, grower_of.get(&number).copied().unwrap_or_else(|| self.groups.root(origin.group)))
                })
                .collect(),
            outlook,
            in_place,
            work: self.work + self.growth_work,
            has_unknown_machine: ending == Ending::OutOfWork && restored >= LARGE_MACHINE && 4 * restored > 3 * touched,
        })
    }
}
