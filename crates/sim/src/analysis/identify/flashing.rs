//! Identifies patterns under rules that give birth from nothing. The background comes alive, and may die again, so the
//! pattern is the cells that differ from the background. The pattern is followed only as a whole.

use teralife_core::{Progress, Rule};

use super::{Identification, Kind, periodic::Figures, word_budget};
use crate::{
    Result,
    plane::{Shape, ShapeStepper},
};

#[derive(Clone)]
struct Phase {
    cells: Shape,
    is_background_alive: bool,
}

impl Phase {
    fn repeats(&self, earlier: &Self) -> bool {
        self.is_background_alive == earlier.is_background_alive && self.cells.cells == earlier.cells.cells
    }
}

/// The steppers for a dead background and for a live one, each with whether the background is alive after the step.
struct Steppers([(ShapeStepper, bool); 2]);

impl Steppers {
    fn phases(&self, start: &Phase) -> impl Iterator<Item = Phase> {
        std::iter::successors(Some(start.clone()), |phase| {
            let (stepper, is_background_alive) = &self.0[usize::from(phase.is_background_alive)];
            Some(Phase { cells: stepper.step(&phase.cells), is_background_alive: *is_background_alive })
        })
    }

    fn describe(&self, start: &Phase, period: usize, rule: Rule) -> Identification {
        let mut pairs = (0..).zip(self.phases(start).zip(self.phases(start).skip(period)));
        let Some((settles_at, (first, again))) = pairs.find(|(_, (early, late))| late.repeats(early)) else {
            return Identification::default();
        };
        let flashes = !self.0[1].1;
        let mut figures = Figures::new(rule);
        // As on Catagolue, a code is of the phases that have a dead background, if any do.
        for phase in self.phases(&first).take(period).filter(|phase| !flashes || !phase.is_background_alive) {
            figures.add_phase(phase.cells.population(), phase.cells.bounds(), || phase.cells.clone());
        }
        let whole = figures.identification(period as u64, first.cells.way_to(&again.cells));
        Identification { settles_at: Some(settles_at), heat: None, name: None, ..whole }
    }
}

pub fn identify(cells: Shape, rule: Rule, limit: u64, progress: &Progress) -> Result<Identification> {
    // Only a table of two states can be turned into one for what differs from the background.
    let Some(&table) = rule.table().filter(|table| table.states == 2) else { return Ok(Identification::default()) };
    let steppers = Steppers([false, true].map(|is_alive| ShapeStepper::against_background(rule, table, is_alive)));
    let start = Phase { cells, is_background_alive: false };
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
