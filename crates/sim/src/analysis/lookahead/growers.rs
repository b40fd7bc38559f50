//! Notices the groups that keep spreading, and has them examined for growth.

use rustc_hash::FxHashSet;
use teralife_core::Bounds;

use super::{Found, origins::Nature, scene::Scene};
use crate::{
    Result,
    analysis::growth::{self, Grower},
    plane::{Orbit, Shape, hull, lcm, longest_side},
};

/// A group is examined once it has spread by this many cells.
const SPREAD: u64 = 16;
/// It is then run alone for this many times the steps that the scene has had.
const RUN: u64 = 16;
/// Examining may always take this much work.
const LEAST_BUDGET: u64 = 1 << 26;
/// From this step on, what has no steady law is examined too.
const FIRST_IRREGULAR: u64 = 1024;
/// The longest period of exhaust that is followed along its trail.
const EXHAUST_PERIOD: u64 = 64;

impl Scene<'_> {
    pub fn awake_groups(&mut self) -> Vec<usize> {
        self.awake.iter_mut().for_each(|body| body.group = self.groups.root(body.group));
        let mut groups: Vec<_> = self.awake.iter().map(|body| body.group).collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    fn cells_of(&self, origins: &[usize]) -> Vec<Shape> {
        origins.iter().map(|&origin| self.origins.all[origin].cells.clone()).collect()
    }

    fn has_spread(start: &[Shape], now: Option<Bounds>) -> bool {
        let Some(first) = hull(start.iter().map(Shape::bounds)) else { return false };
        now.is_some_and(|now| {
            longest_side(now.union(first)) > longest_side(first) + SPREAD || !first.widened(SPREAD).contains(now)
        })
    }

    /// Looks for growth. Says whether all that is awake grows, and nothing is on its way to meet anything else.
    pub fn look_for_growth(&mut self) -> Result<bool> {
        let setting = self.setting;
        let groups = self.awake_groups();
        for &group in &groups {
            let own = &self.groups.all[group];
            if own.grower.is_some()
                || own.merged_at > self.now / 2
                || self.growth_work > setting.budget.max(LEAST_BUDGET)
            {
                continue;
            }
            let start = self.cells_of(&own.origins);
            if Self::has_spread(&start, hull(self.parts_of(group).iter().map(Shape::bounds))) {
                let grower =
                    growth::linear(start, setting.stepper, RUN * self.now, &mut self.growth_work, setting.progress)?;
                grower.into_iter().for_each(|grower| self.note_grower(group, grower));
            }
        }

        let meetings = self.meetings()?;
        let mut group_of = |number: usize| Some(self.groups.root(self.sleepers[number].as_ref()?.group));
        let are_apart = meetings.iter().all(|meeting| group_of(meeting.sleepers[0]) == group_of(meeting.sleepers[1]));
        // A ship that has escaped would keep the rest of its group from ever repeating.
        let bound: FxHashSet<_> = meetings.iter().flat_map(|meeting| meeting.sleepers).collect();
        for (number, _) in self.ships().into_iter().filter(|(number, _)| !bound.contains(number)) {
            let Some(ship) = &mut self.sleepers[number] else { continue };
            if groups.binary_search(&self.groups.root(ship.group)).is_ok() {
                ship.group = self.groups.add();
                self.groups.all[ship.group].sleepers.push(number);
            }
        }
        for &group in &groups {
            let mut sleepers = std::mem::take(&mut self.groups.all[group].sleepers);
            sleepers.retain(|&number| {
                self.sleepers[number].as_ref().is_some_and(|sleeper| self.groups.root(sleeper.group) == group)
            });
            self.groups.all[group].sleepers = sleepers;
        }

        let lawless: Vec<_> = groups.iter().copied().filter(|&group| self.groups.all[group].grower.is_none()).collect();
        let mut growers: Vec<_> =
            groups.iter().filter_map(|&group| Some(self.growers[self.groups.all[group].grower?].0.clone())).collect();
        if lawless.is_empty() {
            let may_compare = self.growth_work <= setting.budget.max(LEAST_BUDGET);
            return Ok(are_apart && (groups.len() == 1 || may_compare && self.keep_apart(&growers)?));
        }
        if !setting.is_plane || self.now < FIRST_IRREGULAR || self.growth_work > setting.budget.max(4 * LEAST_BUDGET) {
            return Ok(false);
        }
        let Some((grower, origins)) = self.irregular_grower(&lawless)? else { return Ok(false) };
        growers.push(grower.clone());
        if !grower.is_explosion && !self.keep_apart(&growers)? {
            return Ok(false);
        }
        let members = origins.iter().map(|&origin| self.origins.all[origin].group);
        let group = members.fold(lawless[0], |group, member| self.groups.merge(group, member, self.now));
        self.note_grower(group, grower);
        Ok(true)
    }

    fn note_grower(&mut self, group: usize, grower: Grower) {
        self.groups.all[group].grower = Some(self.growers.len());
        self.growers.push((grower, self.groups.all[group].origins.clone()));
    }

    /// Whether growers gain as much among all that is awake as alone. A large ship may be made of rakes that feed each other.
    fn keep_apart(&mut self, growers: &[Grower]) -> Result<bool> {
        let woken = self.origins.all.iter().filter(|origin| origin.woken_at.is_some());
        let all: Vec<_> = woken.map(|origin| origin.cells.clone()).collect();
        if growers.len() == 1 && growers[0].parts.len() == all.len() {
            return Ok(true);
        }
        let period = self.sleepers.iter().flatten().map(|sleeper| sleeper.track.period()).fold(1, lcm)
            * self.setting.stepper.stride();
        let super::Setting { stepper, budget, progress, .. } = *self.setting;
        self.growth_work += LEAST_BUDGET / 2;
        growth::keep_apart(growers, &all, period, stepper, budget / 4, progress)
    }

    /// Examines together all that is not explained. A replicator's copies may be far apart, and may have wiped each other out.
    fn irregular_grower(&mut self, lawless: &[usize]) -> Result<Option<(Grower, Vec<usize>)>> {
        let mut origins = Vec::new();
        for (number, origin) in self.origins.all.iter().enumerate().filter(|(_, origin)| origin.nature.is_followed()) {
            let group = self.groups.root(origin.group);
            let is_unexplained =
                origin.nature == Nature::Restless && !origin.is_explained && self.groups.all[group].grower.is_none();
            origins.extend(Some(number).filter(|_| is_unexplained || lawless.binary_search(&group).is_ok()));
        }
        let start = self.cells_of(&origins);
        let bodies = self.awake.iter().filter(|body| lawless.binary_search(&body.group).is_ok());
        if !Self::has_spread(&start, hull(bodies.map(|body| body.cells.bounds()))) {
            return Ok(None);
        }
        let grower = growth::irregular(start, self.setting.stepper, &mut self.growth_work, self.setting.progress)?;
        Ok(grower.map(|grower| (grower, origins)))
    }

    /// Claims a cluster of a grower if it is on the board.
    fn claim_for(&mut self, grower: &mut Grower, cells: &Shape) -> Result<bool> {
        self.load(cells.bounds())?;
        let is_there = self.origins.claim([cells]).is_some();
        grower.parts.extend(Some(cells.clone()).filter(|_| is_there));
        Ok(is_there)
    }

    /// Adds its exhaust to a grower. Each object of the exhaust is followed by an older one, and the trail is the grower's up
    /// to its first gap.
    pub fn with_exhaust(&mut self, mut grower: Grower) -> Result<Found> {
        let Some(engine) = grower.engine else { return Ok(Found::Growing(grower)) };
        let stepper = self.setting.stepper.with_walls(None);
        let steps = (engine.period / stepper.stride()) as i64;
        let older = |orbit: &Orbit| Orbit {
            first: orbit.after(steps, &stepper).shifted(engine.displacement.times(-1)),
            ..*orbit
        };
        let mut periodic = Vec::new();
        for cells in std::mem::take(&mut grower.in_full_flow) {
            match Orbit::of(&cells, if cells.words() <= 64 { EXHAUST_PERIOD } else { 0 }, &stepper) {
                Some(orbit) => periodic.push(orbit),
                None => cells.islands().iter().try_for_each(|island| self.claim_for(&mut grower, island).map(drop))?,
            }
        }
        let followers: FxHashSet<_> = periodic
            .iter()
            .filter_map(|orbit| Some(older(orbit).first.first_cell()).filter(|&cell| cell != orbit.first.first_cell()))
            .collect();
        for mut orbit in periodic.into_iter().filter(|orbit| !followers.contains(&orbit.first.first_cell())) {
            while self.claim_for(&mut grower, &orbit.first)? {
                self.setting.progress.check()?;
                let next = older(&orbit);
                if next.first.corner == orbit.first.corner {
                    break;
                }
                orbit = next;
            }
        }
        Ok(Found::Growing(grower))
    }
}
