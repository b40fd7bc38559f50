//! Identifies patterns under rules that alternate or that give birth from nothing. The background may come alive and die
//! again, so the pattern is the cells that differ from the background. The pattern is followed only as a whole.

use teralife_core::{Progress, Rule};

use super::{Conditions, Identification, Kind, periodic::Figures, word_budget};
use crate::{
    Result,
    plane::{Shape, ShapeStepper},
};

#[derive(Clone)]
struct Phase {
    cells: Shape,
    is_background_alive: bool,
    is_second: bool,
}

impl Phase {
    fn repeats(&self, earlier: &Self) -> bool {
        (self.is_background_alive, self.is_second) == (earlier.is_background_alive, earlier.is_second)
            && self.cells.cells == earlier.cells.cells
    }
}

struct Steppers {
    /// For each rule that takes a turn, the steppers for a dead background and for a live one, each with whether the
    /// background is alive after the step.
    by_turn: Vec<[(ShapeStepper, bool); 2]>,
}

impl Steppers {
    fn phases(&self, start: &Phase) -> impl Iterator<Item = Phase> {
        std::iter::successors(Some(start.clone()), |phase| {
            let (stepper, is_alive) =
                &self.by_turn[usize::from(phase.is_second)][usize::from(phase.is_background_alive)];
            let is_second = !phase.is_second && self.by_turn.len() == 2;
            Some(Phase { cells: stepper.step(&phase.cells), is_background_alive: *is_alive, is_second })
        })
    }

    fn describe(&self, start: &Phase, period: usize, rule: Rule) -> Identification {
        let mut pairs = (0..).zip(self.phases(start).zip(self.phases(start).skip(period)));
        let Some((settles_at, (first, again))) = pairs.find(|(_, (early, late))| late.repeats(early)) else {
            return Identification::default();
        };
        let has_dead_background =
            self.phases(&first).take(period).any(|phase| !phase.is_second && !phase.is_background_alive);
        let is_shown = |phase: &Phase| !(phase.is_second || has_dead_background && phase.is_background_alive);
        let mut figures = Figures::new(rule);
        // As on Catagolue, a code is of the phases that have a dead background, if any do.
        for phase in self.phases(&first).take(period).filter(is_shown) {
            figures.add_phase(phase.cells.population(), phase.cells.bounds(), || phase.cells.clone());
        }
        let whole = figures.identification(period as u64, first.cells.way_to(&again.cells));
        Identification { settles_at: Some(settles_at), heat: None, name: None, ..whole }
    }
}

pub fn identify(cells: Shape, conditions: Conditions, limit: u64, progress: &Progress) -> Result<Identification> {
    let Conditions { rule, is_background_alive, is_second_phase } = conditions;
    // Only a rule of two states can be turned into one for what differs from the background.
    if rule.states() > 2 || !rule.phases()[0].ages() {
        return Ok(Identification::default());
    }
    let against = |rule: Rule, is_alive: bool| {
        let is_alive_after = rule.keeps_alive(is_alive);
        Ok::<_, crate::Error>((ShapeStepper::new(rule.inverted(is_alive, is_alive_after))?, is_alive_after))
    };
    let turns = rule.phases().into_iter().take(if rule.phases()[0] == rule { 1 } else { 2 });
    let by_turn = turns.map(|rule| Ok([against(rule, false)?, against(rule, true)?])).collect::<Result<_>>()?;
    let steppers = Steppers { by_turn };
    let start = Phase { cells, is_background_alive, is_second: is_second_phase };
    let mut checkpoint = (0, start.clone());
    let mut words = 0;
    for (generation, phase) in (0..).zip(steppers.phases(&start)) {
        progress.report(generation, limit)?;
        words += phase.cells.cells.words().len() as u64;
        let found = if phase.cells.is_empty() {
            Identification { kind: Kind::Dies, settles_at: Some(generation), ..Identification::default() }
        } else if generation > 0 && phase.repeats(&start) {
            steppers.describe(&start, generation as usize, rule)
        } else if generation > 0 && phase.repeats(&checkpoint.1) {
            steppers.describe(&start, (generation - checkpoint.0) as usize, rule)
        } else if generation == limit || words > word_budget(limit) {
            Identification::default()
        } else {
            checkpoint = if generation.is_power_of_two() { (generation, phase) } else { checkpoint };
            continue;
        };
        return Ok(Identification { generations: generation, ..found });
    }
    Ok(Identification::default())
}
