//! Runs a pattern until its kind is known. Each generation is compared with the start and with the last checkpoint, and
//! at each checkpoint the pattern is searched for objects and for steady growth.

use teralife_core::{Coord, Progress, Rule};

use super::{Identification, Kind, growth, islands::Islands, periodic, remains::Remains, word_budget};
use crate::{
    Result,
    plane::{Shape, ShapeStepper, longest_side},
};

/// The least number of generations between checkpoints. In a long run they are a quarter of the run apart.
const SHORTEST_INTERVAL: u64 = 64;
/// Growth is called steady only after this many generations, and once light has crossed the start `CROSSINGS` times.
const SHORTEST_GROWTH: u64 = 2048;
const CROSSINGS: u64 = 8;

struct Search<'a> {
    stepper: ShapeStepper,
    progress: &'a Progress,
    limit: u64,
    cells: Islands,
    generation: u64,
    /// The population of every generation so far.
    populations: Vec<u64>,
    /// Each checkpoint's generation and cells. The first checkpoint is the start.
    checkpoints: Vec<(u64, Islands)>,
}

impl Search<'_> {
    fn advanced(&self, mut cells: Islands, generations: u64) -> Result<Islands> {
        for _ in 0..generations {
            self.progress.check()?;
            cells.step(&self.stepper)?;
        }
        Ok(cells)
    }

    /// Finds the first generation from which `has_settled` holds, and that generation's cells. The test must hold now.
    fn first_settled(&self, has_settled: impl Fn(u64, &Islands) -> Result<bool>) -> Result<(u64, Islands)> {
        let mut settled = (self.generation, self.cells.clone());
        for checkpoint in self.checkpoints.iter().rev() {
            if has_settled(checkpoint.0, &checkpoint.1)? {
                settled = checkpoint.clone();
                continue;
            }
            let mut unsettled = checkpoint.clone();
            while settled.0 - unsettled.0 > 1 {
                let half = (settled.0 - unsettled.0) / 2;
                let middle = (unsettled.0 + half, self.advanced(unsettled.1.clone(), half)?);
                if has_settled(middle.0, &middle.1)? {
                    settled = middle;
                } else {
                    unsettled = middle;
                }
            }
            break;
        }
        Ok(settled)
    }

    /// Describes a pattern that has the same cells as `period` generations ago, and has no shorter period.
    fn repeating(&self, period: u64, displacement: Coord) -> Result<Identification> {
        let repeats = |generation: u64, cells: &Islands| {
            let is_level =
                self.populations.get((generation + period) as usize).is_none_or(|&later| later == cells.population);
            Ok(is_level && cells.way_to(&self.advanced(cells.clone(), period)?).is_some())
        };
        let is_start = period == self.generation;
        let (settles_at, cells) = if is_start { self.checkpoints[0].clone() } else { self.first_settled(repeats)? };
        let remains = Remains::find(&cells, &self.stepper, self.progress)?;
        // A loop with gliders in it is not the sum of its parts.
        let is_sum = remains.population_after(0) == cells.population && remains.move_as_one();
        let objects = if is_sum { remains.entries(0, &self.stepper)? } else { Vec::new() };
        let whole = periodic::measure(cells, period, displacement, &self.stepper, self.progress)?;
        let whole = Identification { settles_at: Some(settles_at), objects, ..whole };
        if settles_at == 0 || whole.objects.iter().map(|entry| entry.count).sum::<u64>() <= 1 {
            return Ok(whole);
        }
        let Identification { settles_at, population, objects, .. } = whole;
        Ok(Identification { kind: Kind::Settles, settles_at, population, objects, ..Identification::default() })
    }

    /// Describes the pattern if it is nothing but objects that will leave each other alone for ever.
    fn settled(&self) -> Result<Option<Identification>> {
        let remains = Remains::find(&self.cells, &self.stepper, self.progress)?;
        if remains.population_after(0) != self.cells.population || remains.have_collision_ahead() {
            return Ok(None);
        }
        let beat = remains.longest_beat();
        if beat > self.limit || !remains.foretell(beat as i64, &self.advanced(self.cells.clone(), beat)?, &self.stepper)
        {
            return Ok(None);
        }
        let from_now = |generation: u64| generation as i64 - self.generation as i64;
        let (settles_at, _) =
            self.first_settled(|generation, cells| Ok(remains.foretell(from_now(generation), cells, &self.stepper)))?;
        let objects = remains.entries(from_now(settles_at), &self.stepper)?;
        let period = remains.common_period();
        if let [only] = &remains.0[..]
            && objects.iter().map(|entry| entry.count).sum::<u64>() == 1
        {
            let cells = Islands::new(vec![only.orbit.first.clone()]);
            let whole = periodic::measure(cells, period, only.orbit.displacement, &self.stepper, self.progress)?;
            return Ok(Some(Identification { settles_at: Some(settles_at), objects, ..whole }));
        }
        // Such a pattern will come back to its start, and is then described as a whole.
        if settles_at == 0 && remains.move_as_one() && period <= self.limit {
            return Ok(None);
        }
        let populations =
            (period <= self.limit).then(|| (0..period as i64).map(|later| remains.population_after(later)));
        let population =
            populations.map(|all| all.fold([u64::MAX, 0], |[least, most], next| [least.min(next), most.max(next)]));
        let settles_at = Some(settles_at);
        Ok(Some(Identification { kind: Kind::Settles, settles_at, population, objects, ..Identification::default() }))
    }

    fn growing(&self) -> Result<Option<Identification>> {
        let linear = growth::period_of_growth(&self.populations, 1);
        if let Some(period) = linear
            && let period @ Some(_) = growth::gun_period(&self.cells, period, &self.stepper, self.progress)?
        {
            return Ok(Some(Identification { kind: Kind::Gun, period, ..Identification::default() }));
        }
        let start_side = self.checkpoints[0].1.bounds().map_or(0, longest_side);
        let is_steady = self.generation >= SHORTEST_GROWTH.max(start_side.saturating_mul(CROSSINGS))
            && linear.or_else(|| growth::period_of_growth(&self.populations, 2)).is_some();
        Ok(is_steady.then(|| Identification { kind: Kind::Growing, ..Identification::default() }))
    }

    fn run(&mut self) -> Result<Identification> {
        let mut words = 0;
        while self.cells.population > 0 {
            let last = self.checkpoints.len() - 1;
            for (then, cells) in [&self.checkpoints[0], &self.checkpoints[last]] {
                if let Some(way) = cells.way_to(&self.cells).filter(|_| *then < self.generation) {
                    return self.repeating(self.generation - then, way);
                }
            }
            let is_last = self.generation == self.limit || words > word_budget(self.limit);
            let last_checkpoint = self.checkpoints[last].0;
            if is_last || self.generation - last_checkpoint == SHORTEST_INTERVAL.max(last_checkpoint / 4) {
                let may_have_settled = is_last || growth::is_level(&self.populations);
                if let Some(found) = if may_have_settled { self.settled()? } else { None } {
                    return Ok(found);
                }
                match self.growing()? {
                    None if !is_last => self.checkpoints.push((self.generation, self.cells.clone())),
                    found => return Ok(found.unwrap_or_default()),
                }
            }
            self.progress.report(self.generation, self.limit)?;
            words += self.cells.words();
            self.cells.step(&self.stepper)?;
            self.generation += 1;
            self.populations.push(self.cells.population);
        }
        Ok(Identification { kind: Kind::Dies, settles_at: Some(self.generation), ..Identification::default() })
    }
}

pub fn identify(parts: Vec<Shape>, rule: Rule, limit: u64, progress: &Progress) -> Result<Identification> {
    let cells = Islands::new(parts);
    let mut search = Search {
        stepper: ShapeStepper::new(rule)?,
        progress,
        limit,
        generation: 0,
        populations: vec![cells.population],
        checkpoints: vec![(0, cells.clone())],
        cells,
    };
    let found = search.run()?;
    Ok(Identification { generations: search.generation, ..found })
}
