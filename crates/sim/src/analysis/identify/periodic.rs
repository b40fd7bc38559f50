//! The figures of a pattern that repeats.

use teralife_core::{Bounds, Coord, Progress, Rule};

use super::{Identification, Kind, islands::Islands};
use crate::{
    Result,
    apgcode::{Coder, with_prefix},
    names,
    plane::{Shape, ShapeStepper, hull},
};

/// Gathers a periodic pattern's figures, a phase at a time.
pub struct Figures {
    rule: Rule,
    coder: Coder,
    code: Option<String>,
    population: [u64; 2],
    all_phases: Option<Bounds>,
    largest_phase: [u64; 2],
    pub changes: u64,
}

impl Figures {
    pub fn new(rule: Rule) -> Self {
        let coder = Coder::new(rule);
        Self { rule, coder, code: None, population: [u64::MAX, 0], all_phases: None, largest_phase: [0, 0], changes: 0 }
    }

    /// Adds a phase. `cells` is called only if the phase is small enough to have an apgcode.
    pub fn add_phase(&mut self, population: u64, bounds: Bounds, cells: impl FnOnce() -> Shape) {
        self.population = [self.population[0].min(population), self.population[1].max(population)];
        self.all_phases = hull(self.all_phases.into_iter().chain([bounds]));
        self.largest_phase = [self.largest_phase[0].max(bounds.width), self.largest_phase[1].max(bounds.height)];
        let code = self.coder.least(Coder::fits(bounds).then(cells));
        self.code = self.code.take().into_iter().chain(code).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn identification(self, period: u64, displacement: Coord) -> Identification {
        let moves = displacement != Coord::default();
        let apgcode = with_prefix(self.code.as_deref(), period, moves, self.population[0]);
        let swept = self.all_phases.map(|bounds| [bounds.width, bounds.height]);
        Identification {
            kind: match period {
                _ if moves => Kind::Spaceship,
                1 => Kind::StillLife,
                _ => Kind::Oscillator,
            },
            period: Some(period),
            displacement: Some(displacement),
            name: names::of_object(&apgcode, self.rule),
            apgcode: Some(apgcode),
            population: Some(self.population),
            heat: Some(self.changes as f64 / period as f64),
            size: if moves { Some(self.largest_phase) } else { swept },
            ..Identification::default()
        }
    }
}

pub fn measure(
    mut cells: Islands,
    period: u64,
    displacement: Coord,
    stepper: &ShapeStepper,
    progress: &Progress,
) -> Result<Identification> {
    let mut figures = Figures::new(stepper.rule);
    for _ in 0..period {
        progress.check()?;
        if let Some(bounds) = cells.bounds() {
            figures.add_phase(cells.population, bounds, || cells.cropped(bounds));
        }
        cells.step_with(stepper, |before, after| figures.changes += before.differences(after).population())?;
    }
    Ok(figures.identification(period, displacement))
}
