//! A card's part of a search, and what the CPU does with the soups that it leaves.

use std::{
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use teralife_core::{Area, Bitmap, Coord, EngineKind, Error as CoreError, bits, rule::table::circuit::Logic};
use teralife_cpu::fields::PASS;
use teralife_gpu::search::{Capacity, Leftover, Recipe, Remarkable, SoupRunner, TILE_SIDE};

use super::{
    Find, Haul, Numbers, Soups,
    haul::{DIEHARD, LARGE_ASH, METHUSELAH},
    known::Known,
    searcher::{ASH_MARGIN, Searcher},
    slow::End,
    threads::{Message, Shared},
};
use crate::{
    Result,
    plane::{Shape, ShapeStepper},
};

/// A card is checked on the first soups, which also teach it the common shapes: on this many, or as many as the CPU does in
/// this time.
const CHECKED_SOUPS: u64 = 2048;
const CHECK_TIME: Duration = Duration::from_millis(250);
/// A card's runs grow until one takes about this long, or has this many soups. It idles a little at the end of each.
const RUN_TIME: Duration = Duration::from_secs(2);
const LONGEST_RUN: u64 = 1 << 21;
/// After the first, they have at least this many soups for each slot.
const SHORTEST_RUN: u64 = 8;
/// A run is lost to a kill until its leftovers are counted, so it has no more soups than the cores can do that for in this time.
const LEFTOVER_TIME: Duration = Duration::from_secs(10);
const LEFTOVERS_A_TASK: usize = 256;

/// What a card has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct CardWork {
    pub soups: u64,
    pub tile_steps: u64,
    /// The soups that the CPU had to run again, and the time that it took over those and all other leftovers.
    pub soups_again: u64,
    pub cpu_time: Duration,
}

/// The time that the CPU has spent on what a card has left of so many soups.
#[derive(Clone, Copy, Default)]
pub struct LeftoverCost {
    pub soups: f64,
    pub time: Duration,
}

/// Some of what a card has left of a run.
pub struct Leftovers {
    /// The place of the run's first soup.
    pub run: u64,
    /// The number of the run's soups that these stand for.
    pub share: f64,
    soups: Vec<(u64, Leftover)>,
    known: Arc<[Known]>,
}

fn recipe(soups: &Soups) -> Result<Recipe<'_>> {
    Ok(Recipe {
        rule: soups.rule,
        stride: ShapeStepper::new(soups.rule)?.stride() as u32,
        root: &soups.root,
        layout: &soups.layout,
        sides: soups.sides,
        remarkable: Remarkable { lifespan: METHUSELAH as u32, death: DIEHARD as u32, population: LARGE_ASH as u32 },
    })
}

/// Whether a card can run these soups.
pub fn suits_card(soups: &Soups, numbers: Numbers) -> Result<bool> {
    Ok(recipe(soups)?.suits_device() && numbers.stride < 1 << 24)
}

/// The names and the sources of the kernels that a card would run these soups with, if it can.
pub fn card_kernels(soups: &Soups, logic: Logic) -> Result<Option<Vec<(&'static str, String)>>> {
    let recipe = recipe(soups)?;
    Ok(recipe.suits_device().then(|| recipe.kernels(Capacity::CARD, logic)).transpose()?)
}

/// The cells of some tiles, in a block that has a margin round `area`, or else round the cells.
fn block_of(leftover: &Leftover, area: Option<Area>) -> Option<Shape> {
    let live = leftover.tiles.iter().map(|(corner, rows)| {
        let columns = rows.iter().fold(0, |any, row| any | row);
        let [top, bottom] = [rows.iter().position(|&row| row != 0), rows.iter().rposition(|&row| row != 0)]
            .map(|row| row.unwrap_or(0) as u32);
        Area::spanning(columns.trailing_zeros()..u32::BITS - columns.leading_zeros(), top..bottom + 1).offset(*corner)
    });
    let area = live.chain(area).reduce(Area::union)?.widened(ASH_MARGIN);
    let mut cells = Bitmap::new(area.width, area.height, 1);
    for (corner, rows) in &leftover.tiles {
        for (row, &word) in (corner.row..).zip(rows).filter(|&(_, &word)| word != 0) {
            let line = cells.row_mut(row - area.top, 0);
            let end = (corner.column + TILE_SIDE).min(area.right()) - area.left;
            for (index, _) in bits::words(corner.column.saturating_sub(area.left)..end) {
                line[index] |=
                    bits::window(&[word.into()], 64 * index as i64 + i64::from(area.left) - i64::from(corner.column));
            }
        }
    }
    Some(Shape { corner: Coord::default(), cells })
}

impl Leftovers {
    /// Counts all that is left, and gives it with what that has cost.
    pub fn count(self, searcher: &mut Searcher) -> Result<(Haul, CardWork)> {
        let start = Instant::now();
        let mut haul = Haul::default();
        let mut again = Vec::new();
        for (soup, leftover) in self.soups {
            let (period, area) = leftover.periodic.unzip();
            let mut is_counted = |block: Shape| searcher.counter.add_block(&block, period.unwrap_or(PASS.into()));
            if leftover.is_whole || !block_of(&leftover, area).is_none_or(&mut is_counted) {
                again.push(soup);
                continue;
            }
            leftover.ships.iter().for_each(|&ship| searcher.counter.add_orbit(&self.known[ship].orbit));
            // The card gives back whole any soup whose age is remarkable.
            let end = End { soup, age: 0, population: searcher.counter.end_soup(soup) };
            end.note(searcher.soups, searcher.counter.stepper(), &mut haul, &searcher.progress)?;
        }
        let soups_again = again.len() as u64;
        searcher.search(again.into_iter(), &mut haul)?;
        Ok((haul, CardWork { soups_again, cpu_time: start.elapsed(), ..CardWork::default() }))
    }
}

struct Card<'a> {
    shared: &'a Shared<'a>,
    runner: SoupRunner<'a>,
    searcher: Searcher<'a>,
}

impl Card<'_> {
    /// Gives what the card has counted of the soups at some places, what it has left, and its work.
    fn run(&self, places: Range<u64>, known: Vec<Known>) -> Result<(Haul, Vec<Leftovers>, CardWork)> {
        let numbers = self.shared.numbers;
        let soups = places.end - places.start;
        let shapes: Vec<_> = known.iter().map(|known| known.shape).collect();
        let harvest = self.runner.run(
            numbers.at(places.start),
            numbers.stride as u32,
            soups as u32,
            &shapes,
            &self.searcher.progress,
        )?;
        let mut haul = Haul::default();
        for (known, &count) in known.iter().zip(&harvest.counts).filter(|&(_, &count)| count > 0) {
            known.codes.iter().for_each(|code| haul.add_find(code.clone(), Find { count, soups: Vec::new() }));
        }
        let known: Arc<[Known]> = known.into();
        let soups_a_leftover = soups as f64 / harvest.leftovers.len() as f64;
        let mut left = harvest
            .leftovers
            .into_iter()
            .map(|(place, leftover)| (numbers.at(places.start + u64::from(place)), leftover));
        let tasks = std::iter::repeat_with(|| left.by_ref().take(LEFTOVERS_A_TASK).collect::<Vec<_>>());
        let tasks = tasks.take_while(|soups| !soups.is_empty()).map(|soups| Leftovers {
            run: places.start,
            share: soups.len() as f64 * soups_a_leftover,
            soups,
            known: known.clone(),
        });
        Ok((haul, tasks.collect(), CardWork { soups, tile_steps: harvest.tile_steps, ..CardWork::default() }))
    }

    /// Compares the card with the CPU on the first soups, and gives the soups a second of one core.
    fn check(&mut self) -> Result<f64> {
        let Shared { numbers, known, .. } = self.shared;
        let start = Instant::now();
        let mut expected = Haul::default();
        let mut done = 0;
        known.learn_from(&mut self.searcher);
        while done < numbers.count.min(CHECKED_SOUPS) && start.elapsed() < CHECK_TIME {
            let end = (2 * done + 16).min(numbers.count).min(CHECKED_SOUPS);
            self.searcher.search((done..end).map(|place| numbers.at(place)), &mut expected)?;
            done = end;
        }
        let rate = done as f64 / start.elapsed().as_secs_f64();
        known.learn_from(&mut self.searcher);
        let (mut found, leftovers, _) = self.run(0..done, known.for_run(|_| true))?;
        for leftovers in leftovers {
            found.add(leftovers.count(&mut self.searcher)?.0);
        }
        let counts = |haul: Haul| haul.finds.into_iter().map(|(code, find)| (code, find.count));
        if counts(found).ne(counts(expected)) {
            return Err(CoreError::Device("it has counted some soups wrongly".into()).into());
        }
        Ok(rate)
    }

    /// The most soups whose leftovers can be counted in good time. Until that is known, they are taken to cost as much as the soups.
    fn affordable_soups(&self, rate_of_core: f64) -> u64 {
        let LeftoverCost { soups, time } = *self.shared.leftover_cost.lock();
        let rate = if soups > 0.0 { soups / time.as_secs_f64() } else { rate_of_core };
        ((rate * self.shared.cores.max(1) as f64 * LEFTOVER_TIME.as_secs_f64()) as u64).max(1)
    }

    fn search(&mut self, must_be_used: bool, is_software: bool) -> Result<()> {
        let Shared { queue, numbers, known, common, messages, .. } = self.shared;
        let rate_of_core = self.check()?;
        let least = u64::from(self.runner.slots());
        let longest = LONGEST_RUN.min((1 << 31) / numbers.stride);
        let mut size = 2 * least;
        while let Some(places) = queue.take_for_card(least, size.min(longest).min(self.affordable_soups(rate_of_core)))
        {
            let start = Instant::now();
            let shapes = known.for_run(|code| common.lock().contains(code));
            let (haul, leftovers, work) =
                self.run(places.clone(), shapes).inspect_err(|_| queue.give_back(places.clone()))?;
            let time = start.elapsed();
            let _ = messages.send(Message::Part { places, haul, open_tasks: leftovers.len(), work });
            // The card goes on once the run before has been taken up. A software adapter would only take the cores from this one.
            let most_waiting = if is_software { 0 } else { leftovers.len() };
            queue.add_leftovers(leftovers);
            let rate = work.soups as f64 / time.as_secs_f64();
            tracing::debug!(soups = work.soups, rate, rate_of_core, "a run on the card has ended");
            if !must_be_used && time > RUN_TIME / 2 && rate < rate_of_core {
                tracing::info!(rate, rate_of_core, "the card is slower than a core, and is no longer used");
                break;
            }
            size = ((rate * RUN_TIME.as_secs_f64()) as u64).clamp(SHORTEST_RUN * least, 4 * size.min(LONGEST_RUN));
            while let Some(leftovers) = queue.take_backlog(most_waiting) {
                self.shared.count_leftovers(leftovers, &mut self.searcher);
            }
        }
        Ok(())
    }
}

/// Runs soups on a card, if there is one that may be used, for as long as that pays.
pub fn search<'a>(shared: &'a Shared<'a>) -> Result<()> {
    if shared.factory.resolved() != EngineKind::Gpu {
        return Ok(());
    }
    let gpu = shared.factory.devices.get()?;
    let runner = SoupRunner::new(&gpu, recipe(shared.soups)?)?;
    Card { shared, runner, searcher: shared.searcher()? }
        .search(shared.factory.kind == EngineKind::Gpu, gpu.is_software())
}
