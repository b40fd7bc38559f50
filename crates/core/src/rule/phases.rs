//! Rules that take turns. `A|B` steps even generations by `A` and odd ones by `B`. A rule with B0 becomes such a pair on
//! the plane, where only the cells that differ from the background are stored.

use std::{collections::HashMap, sync::LazyLock};

use parking_lot::Mutex;

use super::{
    Family, Rule,
    table::{Table, TableRule},
};
use crate::Generation;

impl Rule {
    /// The rule that alternates between two others, or why there is none.
    pub(super) fn alternating(pair: [Self; 2]) -> Result<Self, &'static str> {
        static ALL: LazyLock<Mutex<HashMap<String, &'static [Rule; 2]>>> = LazyLock::new(Mutex::default);
        let is_one_family = match pair.map(|rule| rule.0) {
            [Family::Range(a), Family::Range(b)] => a.shape.grid == b.shape.grid,
            _ => pair.iter().all(|rule| rule.table().is_some()),
        };
        if !is_one_family || pair.iter().any(|rule| rule.states() != 2) {
            return Err(
                "rules that alternate have two states, and are both of range 1 or both range rules on one grid",
            );
        }
        let [even, odd] = pair;
        let mut all = ALL.lock();
        Ok(Self(Family::Alternating(all.entry(format!("{even}|{odd}")).or_insert_with(|| Box::leak(Box::new(pair))))))
    }

    /// Whether the rule is of the form `A|B`.
    pub fn alternates(&self) -> bool {
        matches!(self.0, Family::Alternating(_))
    }

    /// The rules that step the true states of even and of odd generations.
    pub fn phases(&self) -> [Self; 2] {
        if let Family::Alternating(pair) = self.0 { *pair } else { [*self; 2] }
    }

    /// Whether a plane of cells that are all alive, or all dead, is alive a generation later.
    pub fn keeps_alive(&self, is_alive: bool) -> bool {
        match self.0 {
            Family::Range(rule) => rule.next_state_of_uniform(is_alive.into()) != 0,
            _ => self.next_state(false, |_, _| is_alive.into()) != 0,
        }
    }

    /// Whether the plane's background is alive in even and in odd generations. As in Golly, one that would turn on and
    /// stay on is on from the start. `None` means that the rule cannot run on the plane.
    fn backgrounds(&self) -> Option<[bool; 2]> {
        if !self.births_from_nothing() {
            return Some([false; 2]);
        }
        let [even, odd] = self.phases();
        let cycle = |first| Some([first, even.keeps_alive(first)]).filter(|&[_, next]| odd.keeps_alive(next) == first);
        cycle(false).or(cycle(true)).filter(|_| self.can_be_inverted())
    }

    fn can_be_inverted(&self) -> bool {
        self.states() == 2 && self.phases()[0].ages()
    }

    /// The rule and the generation at which the plane does what true states do at `generation`, if they are taken as their
    /// difference from a background that `is_alive` or not. There is none unless that background recurs.
    pub fn against_background(&self, generation: Generation, is_alive: bool) -> Option<(Self, Generation)> {
        let parity = usize::from(generation.is_odd());
        let [due, other] = [parity, 1 - parity].map(|phase| self.phases()[phase]);
        let is_alive_next = due.keeps_alive(is_alive);
        if other.keeps_alive(is_alive_next) != is_alive || (is_alive || is_alive_next) && !self.can_be_inverted() {
            return None;
        }
        let is_as_on_plane = |&parity: &usize| {
            self.backgrounds()
                .is_some_and(|of_plane| [of_plane[parity], of_plane[1 - parity]] == [is_alive, is_alive_next])
        };
        if let Some(parity) =
            [parity, 1 - parity].into_iter().take(if self.alternates() { 1 } else { 2 }).find(is_as_on_plane)
        {
            return Some((*self, Generation(parity as u64)));
        }
        let mut pair = [due.inverted(is_alive, is_alive_next), other.inverted(is_alive_next, is_alive)];
        pair.rotate_left(parity);
        Some((if self.alternates() { Self::alternating(pair).ok()? } else { pair[0] }, generation))
    }

    /// Whether the rule gives birth from nothing in a way that no background of the plane can stand for.
    pub fn needs_bounds(&self) -> bool {
        self.backgrounds().is_none()
    }

    /// Whether the background of the plane is alive at `generation`.
    pub fn has_live_background(&self, generation: Generation) -> bool {
        self.backgrounds().is_some_and(|backgrounds| backgrounds[usize::from(generation.is_odd())])
    }

    /// Like [`Self::phases`], for cells that are stored as their difference from the background. Neither has B0.
    pub fn phases_on_plane(&self) -> [Self; 2] {
        let backgrounds = self.backgrounds().unwrap_or_default();
        [0, 1].map(|phase| self.phases()[phase].inverted(backgrounds[phase], backgrounds[1 - phase]))
    }

    /// The rule of two states that does the same to cells that are inverted `before` a step, or `after` it, or both.
    pub fn inverted(self, before: bool, after: bool) -> Self {
        match self.0 {
            _ if !before && !after => self,
            Family::Table(rule) | Family::Wolfram(rule, _) => {
                let table = Table::from_fn(|cells| rule.table.get(if before { cells ^ 511 } else { cells }) != after);
                Self(Family::Table(TableRule::of_table(table, rule.neighbourhood)))
            }
            Family::Range(rule) => Self(Family::Range(rule.inverted(before, after))),
            Family::Marked(_) | Family::Tree(_) | Family::Alternating(_) => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_plane(rule: &str) -> [String; 2] {
        rule.parse::<Rule>().unwrap().phases_on_plane().map(|rule| rule.to_string())
    }

    #[test]
    fn b0_rules_become_the_pairs_that_golly_runs() {
        assert_eq!(on_plane("B0123478/S01234678"), ["B3/S23"; 2]);
        assert_eq!(on_plane("B03/S23"), ["B1245678/S0145678", "B56/S58"]);
        assert_eq!(on_plane("B3/S23|B36/S125"), ["B3/S23", "B36/S125"]);
    }

    #[test]
    fn only_rules_of_two_states_and_one_family_alternate() {
        for text in ["B3/S23|23/3/4", "B3/S23|R2,C2,S6-9,B7-8", "Life|Life|Life", "Life|", "LifeHistory|Life"] {
            assert!(text.parse::<Rule>().is_err(), "{text}");
        }
        assert_eq!(" Life | b36s23 ".parse::<Rule>().unwrap().to_string(), "B3/S23|B36/S23");
    }
}
