//! Finds the period and the speed of what makes a pattern grow: a gun, or the engine of a puffer or a rake.

use std::collections::BTreeSet;

use teralife_core::{Bounds, Coord, Progress};

use crate::{
    Result,
    plane::{Runner, Shape, ShapeStepper, divisors, hull, longest_side},
};

/// An engine's period may divide up to this multiple of its population's period, as when it fires each way in turn.
const MOST_MULTIPLE: u64 = 12;
/// The cells within this margin of an engine have to recur with it, and so do those along a third of its trail.
const MARGIN: u64 = 16;
const LONGEST_TRAIL: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Engine {
    /// In generations.
    pub period: u64,
    /// How far it moves in a period, which for a gun is not at all.
    pub displacement: Coord,
}

impl Engine {
    /// Whether the cells `around` the engine come again with it. Its head may have a shorter period than its trail.
    fn keeps_up(self, runner: &Runner, around: Bounds, progress: &Progress) -> Result<bool> {
        let mut later = runner.copy();
        later.run(self.period, progress)?;
        Ok(later.read(around.shifted(self.displacement))?.contains(&runner.read(around)?.shifted(self.displacement)))
    }
}

/// Cells that have to come again, with the dead cells among and round them.
struct Template {
    /// Each part's mask, and its cells within the mask.
    parts: Vec<[Shape; 2]>,
}

impl Template {
    fn new(start: &[Shape], mask_of: impl Fn(&Shape) -> Shape) -> Self {
        let parts = start.iter().map(|part| (mask_of(part), part)).map(|(mask, part)| [part.within(&mask), mask]);
        Self { parts: parts.filter(|[cells, _]| !cells.is_empty()).map(|[cells, mask]| [mask, cells]).collect() }
    }

    fn is_at(&self, runner: &Runner, shift: Coord) -> Result<bool> {
        for [mask, cells] in &self.parts {
            if runner.read(mask.bounds().shifted(shift))?.shifted(shift.times(-1)).within(mask) != *cells {
                return Ok(false);
            }
        }
        Ok(!self.parts.is_empty())
    }

    /// The shifts other than none, of at most `furthest` cells, at which the runner has the template.
    fn shifts(&self, runner: &Runner, furthest: u64, stepper: &ShapeStepper) -> Result<Vec<Coord>> {
        let Some([_, largest]) = self.parts.iter().max_by_key(|[_, cells]| cells.population()) else {
            return Ok(Vec::new());
        };
        let cells: Vec<_> = largest.live().map(|(cell, _)| cell).collect();
        let mut shifts = Vec::new();
        for part in runner.parts(stepper)? {
            for shift in part.live().map(|(cell, _)| cell.minus(cells[0])) {
                let is_possible = (1..=furthest).contains(&shift.x.unsigned_abs().max(shift.y.unsigned_abs()))
                    && !stepper.is_upside_down(shift);
                if is_possible && cells.iter().all(|cell| part.has(cell.plus(shift))) && self.is_at(runner, shift)? {
                    shifts.push(shift);
                }
            }
        }
        Ok(shifts)
    }
}

/// Finds the engine of a pattern that is already in full flow, and whose population grows with `law` generations as its
/// period. Gives also the clusters that the pattern would have now if it had been running for long.
pub fn find(
    start: &[Shape],
    law: u64,
    stepper: &ShapeStepper,
    work: &mut u64,
    progress: &Progress,
) -> Result<Option<(Engine, Vec<Shape>)>> {
    let range = stepper.range();
    let whole = Template::new(start, |part| part.halo(1));
    let changing = Template::new(start, |part| {
        let changes = part.differences(&stepper.step(&stepper.step(part)));
        // The mask must stay clear of other parts and of sparks.
        changes.halo(range).within(&part.halo(1))
    });
    let is_quiet = |part: &&Shape| stepper.step(&stepper.step(part)) == **part;
    let quiet = Template::new(&start.iter().filter(is_quiet).cloned().collect::<Vec<_>>(), Shape::clone);
    let periods: BTreeSet<_> = (1..=MOST_MULTIPLE)
        .flat_map(|factor| divisors(factor * law))
        .filter(|period| period.is_multiple_of(stepper.stride()))
        .collect();
    let Some(bounds) = hull(start.iter().map(Shape::bounds)) else { return Ok(None) };

    let most_work = *work + 2 * super::MOST_WORK;

    // A glider inside a gun may pass for an engine that moves, so guns are looked for first.
    for is_gun in [true, false] {
        let template = if is_gun { &whole } else { &changing };
        let mut runner = Runner::new(start, stepper)?;
        for &period in &periods {
            runner.run(period - runner.generations, progress)?;
            *work += std::mem::take(&mut runner.work);
            if *work > most_work {
                return Ok(None);
            }
            let shifts = match is_gun {
                true => Vec::from_iter(template.is_at(&runner, Coord::default())?.then(Coord::default)),
                false => template.shifts(&runner, period * u64::from(stepper.rule.range()), stepper)?,
            };
            if shifts.is_empty() {
                continue;
            }
            let laps = (2048 + 4 * longest_side(bounds)).div_ceil(period).max(6);
            let mut later = runner.copy();
            later.run((laps - 1) * period, progress)?;
            *work += later.work;
            for displacement in shifts {
                let way = displacement.times(laps as i64);
                let around = bounds
                    .shifted(way)
                    .widened(MARGIN + way.x.unsigned_abs().max(way.y.unsigned_abs()).min(LONGEST_TRAIL) / 3);
                let engine = Engine { period, displacement };
                // A quiet cluster that does not come again is no exhaust, but something that the pattern has run into.
                let has_quiet_parts = || Ok::<_, crate::Error>(quiet.parts.is_empty() || quiet.is_at(&later, way)?);
                if template.is_at(&later, way)? && has_quiet_parts()? && engine.keeps_up(&later, around, progress)? {
                    let clusters = later
                        .parts(stepper)?
                        .into_iter()
                        .flat_map(|part| stepper.clusters(&part.shifted(way.times(-1))));
                    return Ok(Some((engine, clusters.collect())));
                }
            }
        }
    }
    Ok(None)
}
