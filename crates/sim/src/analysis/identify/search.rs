//! Runs a pattern until its kind is known. Generations are compared with the start and with the last checkpoint, and at
//! a checkpoint a census may be asked whether the pattern has settled.

use teralife_core::{Coord, Progress};

use super::{IDENTIFY_LIMIT, Identification, Kind, Reason, figures::measure};
use crate::{
    Result,
    analysis::growth::{Grower, Sample, is_exploding, law},
    census::{Appraisal, Census, CensusTaker, FULL_BUDGET, Future},
    plane::{Appearance, Runner, Shape, ShapeStepper, divisors, lcm, longest_side},
};

/// The least number of generations between checkpoints. In a long run they are a quarter of the run apart.
const SHORTEST_INTERVAL: u64 = 64;
/// Growth is called steady without a census only after this many generations, and once light has crossed the start
/// `CROSSINGS` times.
const SHORTEST_GROWTH: u64 = 2048;
const CROSSINGS: u64 = 8;
/// The work that a run may take for each generation of its limit, in the unit of a stepped word.
const WORK_A_GENERATION: u64 = 16_000;
/// The work of the first look ahead. Each one that runs out is followed by a longer one.
const FIRST_BUDGET: u64 = 1 << 23;
/// A comparison of the cells is slow, so after the first few there is at most one in so many generations.
const FIRST_COMPARISONS: u64 = 4096;
const BETWEEN_COMPARISONS: u64 = 64;
/// The work that an object gets to go through one period.
const PERIOD_WORK: u64 = 1 << 31;

struct Search<'a> {
    stepper: ShapeStepper,
    taker: CensusTaker,
    progress: &'a Progress,
    limit: u64,
    cells: Runner,
    /// The population of every generation so far.
    populations: Vec<u64>,
    /// The first checkpoint is the start.
    checkpoints: Vec<(Runner, Appearance)>,
    comparisons: u64,
    /// The work that the next look ahead gets, and the generations from which one may and must be made.
    budget: u64,
    changes_until: u64,
    next_look: u64,
}

impl Search<'_> {
    fn advanced(&self, cells: &Runner, generations: u64) -> Result<Runner> {
        let mut later = cells.copy();
        later.run(generations, &self.progress.part())?;
        Ok(later)
    }

    fn appraise(&self, cells: &Runner, budget: u64, needs_census: bool) -> Result<Appraisal> {
        self.taker.appraise(cells.cells(), cells.generation(), budget, needs_census, &self.progress.part())
    }

    /// Finds the first generation from which `has_settled` holds. It must hold now.
    fn first_settled(&self, mut has_settled: impl FnMut(&Runner) -> Result<bool>) -> Result<Runner> {
        let mut settled = self.cells.copy();
        for (checkpoint, _) in self.checkpoints.iter().rev() {
            if has_settled(checkpoint)? {
                settled = checkpoint.copy();
                continue;
            }
            let mut unsettled = checkpoint.copy();
            while settled.generations - unsettled.generations > 1 {
                let middle = self.advanced(&unsettled, (settled.generations - unsettled.generations) / 2)?;
                if has_settled(&middle)? {
                    settled = middle;
                } else {
                    unsettled = middle;
                }
            }
            break;
        }
        Ok(settled)
    }

    /// How far the cells move in `period` generations, if they come again then.
    fn way_in(&self, cells: &Runner, period: u64) -> Result<Option<Coord>> {
        let mut later = cells.for_leaps().filter(|_| period > IDENTIFY_LIMIT).unwrap_or_else(|| cells.copy());
        let is_there = later.leap(period, PERIOD_WORK, self.progress)?;
        Ok(cells.appearance(&self.stepper)?.way_to(later.appearance(&self.stepper)?).filter(|_| is_there))
    }

    /// Describes a pattern that is periodic from `cells` on, with no shorter period.
    fn periodic(&self, cells: Runner, period: u64, displacement: Coord, census: Census) -> Result<Identification> {
        let settles_at = Some(cells.generations);
        let whole = measure(cells, period, displacement, &self.progress.part())?;
        let objects = if census.unsettled == 0 { census.objects } else { Vec::new() };
        match &objects[..] {
            [only] if only.count == 1 => {
                let apgcode = whole.apgcode.or(Some(only.species.apgcode.clone()));
                Ok(Identification { settles_at, apgcode, objects, ..whole })
            }
            [_, ..] if settles_at > Some(0) => Ok(Identification {
                kind: Kind::Settles,
                settles_at,
                population: whole.population,
                objects,
                ..Identification::default()
            }),
            _ => Ok(Identification { settles_at, objects, ..whole }),
        }
    }

    /// Describes the pattern if it is the same as at the start or at the last checkpoint.
    fn repeating(&mut self) -> Result<Option<Identification>> {
        let now = self.cells.generations;
        for number in [0, self.checkpoints.len() - 1] {
            let (earlier, appearance) = &self.checkpoints[number];
            let then = earlier.generations;
            let is_due = self.comparisons <= now / BETWEEN_COMPARISONS + FIRST_COMPARISONS;
            if then == now || self.populations[then as usize] != self.populations[now as usize] || !is_due {
                continue;
            }
            self.comparisons += 1;
            if appearance.way_to(self.cells.appearance(&self.stepper)?).is_none() {
                continue;
            }
            // A shorter period may have gone by without a comparison.
            let mut way = None;
            for period in divisors(now - then) {
                let is_level = self.populations[(then + period) as usize] == self.populations[then as usize];
                way = if is_level { self.way_in(earlier, period)?.map(|way| (period, way)) } else { None };
                if way.is_some() {
                    break;
                }
            }
            let Some((period, way)) = way else { continue };
            let repeats = |cells: &Runner| {
                let [own, later] = [0, period].map(|lag| self.populations.get((cells.generations + lag) as usize));
                Ok(later.is_none_or(|later| Some(later) == own) && self.way_in(cells, period)?.is_some())
            };
            let cells = if then == 0 { earlier.copy() } else { self.first_settled(repeats)? };
            let census = self.appraise(&cells, FULL_BUDGET, true)?.census.unwrap_or_default();
            return self.periodic(cells, period, way, census).map(Some);
        }
        Ok(None)
    }

    /// Describes a pattern that is now nothing but the objects of `census`, which will never meet.
    fn settled(&self, mut census: Census) -> Result<Identification> {
        let cells = self.first_settled(|cells| {
            let appraisal = self.appraise(cells, self.budget, false)?;
            Ok(appraisal
                .census
                .filter(|_| appraisal.future == Future::Settled)
                .map(|earlier| census = earlier)
                .is_some())
        })?;
        let period = census.objects.iter().map(|entry| entry.species.period).fold(self.stepper.stride(), lcm);
        let is_one = census.total() == 1 || cells.generations == 0;
        if let Some(way) = if is_one { self.way_in(&cells, period)? } else { None } {
            return self.periodic(cells, period, way, census);
        }
        let mut population = None;
        if period <= self.limit {
            let mut later = cells.copy();
            let mut range = [u64::MAX, 0];
            for _ in 0..period {
                range = [range[0].min(later.population()), range[1].max(later.population())];
                later.run(1, &self.progress.part())?;
            }
            population = Some(range);
        }
        let settles_at = Some(cells.generations);
        Ok(Identification {
            kind: Kind::Settles,
            settles_at,
            population,
            objects: census.objects,
            ..Identification::default()
        })
    }

    /// Describes a pattern that grows. It has a period if all its growers move alike.
    fn growing(growers: &[Grower], census: Option<Census>) -> Identification {
        let engines: Vec<_> = growers.iter().map(|grower| grower.engine).collect::<Option<_>>().unwrap_or_default();
        let period = engines.iter().map(|engine| engine.period).reduce(lcm);
        let mut ways =
            engines.iter().map(|engine| engine.displacement.times((period.unwrap_or(0) / engine.period) as i64));
        let census = census.filter(|census| census.unsettled == 0);
        // Guns may be only a part of what grows, unless all else is known.
        let is_believed = |way: &Coord| *way != Coord::default() || census.is_some();
        let way = ways.next().filter(|&first| ways.all(|way| way == first)).filter(is_believed);
        let apgcode = if let [only] = growers { Some(only.apgcode.clone()) } else { None };
        Identification {
            kind: if way == Some(Coord::default()) { Kind::Gun } else { Kind::Growing },
            period: way.and(period),
            displacement: way.filter(|&way| way != Coord::default()),
            name: apgcode.as_deref().and_then(crate::names::of_growth),
            apgcode,
            objects: census.map(|census| census.objects).unwrap_or_default(),
            ..Identification::default()
        }
    }

    /// Says what the pattern is, if that can be told at this checkpoint. At the last one, it gives up for `reason`.
    fn examine(&mut self, reason: Option<Reason>) -> Result<Option<Identification>> {
        let now = self.cells.generations;
        let first = self.checkpoints[0].0.cells().count_all()?;
        let start_side = first.bounds.map_or(0, longest_side);
        let degree = [1, 2].into_iter().find(|&degree| law::period_of_growth(&self.populations, degree).is_some());
        let is_lawful = degree.is_some();
        let growing_as = |code: &str| Identification {
            kind: Kind::Growing,
            apgcode: Some(code.into()),
            ..Identification::default()
        };
        if !is_lawful && is_exploding(first, Sample::halfway_and_last(&self.populations), self.cells.cells())? {
            return Ok(Some(growing_as(law::EXPLOSIVE)));
        }
        let is_steady = is_lawful && now >= SHORTEST_GROWTH.max(start_side.saturating_mul(CROSSINGS));
        if is_steady && degree == Some(2) {
            return Ok(Some(growing_as(law::QUADRATIC)));
        }
        let is_promising = is_lawful || law::is_level(&self.populations);
        let is_last = reason.is_some() || is_steady;
        if !is_last && (now < self.changes_until || !is_promising && now < self.next_look) {
            return Ok(None);
        }
        if reason == Some(Reason::TooLarge) && self.budget == FULL_BUDGET {
            return Ok(Some(Identification { reason, ..Identification::default() }));
        }
        self.next_look = self.next_look.max(2 * now);
        if is_last {
            self.budget = FULL_BUDGET.min(FIRST_BUDGET + self.limit * WORK_A_GENERATION);
        }
        let Appraisal { future, census, growers, work } = self.appraise(&self.cells, self.budget, is_steady)?;
        self.cells.work = self.cells.work.saturating_add(work);
        let is_sure = future == Future::Settled || is_steady || growers.iter().any(|grower| grower.is_explosion);
        let grows_lawlessly = growers.iter().any(|grower| grower.apgcode.starts_with("zz"));
        match (future, census) {
            (Future::Settled, Some(census)) if growers.is_empty() => return self.settled(census).map(Some),
            (_, census) if is_sure || grows_lawlessly => return Ok(Some(Self::growing(&growers, census))),
            (Future::Changes(generations), _) => self.changes_until = now + generations - generations / 8,
            _ => self.budget = FULL_BUDGET.min(self.budget * if is_promising { 4 } else { 2 }),
        }
        let is_waiting = is_promising && matches!(future, Future::Changes(_));
        let reason = reason.map(|reason| if is_waiting { Reason::ShipsWillCollide } else { reason });
        Ok(reason.map(|_| Identification { reason, ..Identification::default() }))
    }

    fn run(&mut self) -> Result<Identification> {
        let most_work = self.limit.max(IDENTIFY_LIMIT) * WORK_A_GENERATION;
        while self.populations[self.cells.generations as usize] > 0 {
            if let Some(found) = self.repeating()? {
                return Ok(found);
            }
            let now = self.cells.generations;
            let reason = (now == self.limit)
                .then_some(Reason::StillChanging)
                .or((self.cells.work > most_work).then_some(Reason::TooLarge));
            let last = self.checkpoints[self.checkpoints.len() - 1].0.generations;
            if reason.is_some() || now - last == SHORTEST_INTERVAL.max(last / 4) {
                if let Some(found) = self.examine(reason)? {
                    return Ok(found);
                }
                self.checkpoints.push((self.cells.copy(), self.cells.appearance(&self.stepper)?));
            }
            self.progress.report(now, self.limit)?;
            self.cells.run(1, self.progress)?;
            self.populations.push(self.cells.population());
        }
        Ok(Identification { kind: Kind::Dies, settles_at: Some(self.cells.generations), ..Identification::default() })
    }
}

pub fn identify(parts: &[Shape], stepper: ShapeStepper, limit: u64, progress: &Progress) -> Result<Identification> {
    progress.check()?;
    let cells = Runner::new(parts, &stepper)?;
    let alive = |part: &Shape| {
        if stepper.rule.leaves_trails() { part.cells.lowest_plane().stats().population } else { part.population() }
    };
    let mut search = Search {
        taker: CensusTaker::new(Some(1))?,
        progress,
        limit,
        populations: vec![parts.iter().map(alive).sum()],
        checkpoints: vec![(cells.copy(), cells.appearance(&stepper)?)],
        cells,
        stepper,
        comparisons: 0,
        budget: FIRST_BUDGET,
        changes_until: 0,
        next_look: 1024,
    };
    let found = search.run()?;
    Ok(Identification { generations: search.cells.generations, ..found })
}
