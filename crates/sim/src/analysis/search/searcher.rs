//! One thread's part of a search.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use teralife_core::{Coord, EngineKind, Progress};
use teralife_cpu::{
    Simd,
    fields::{Field, FieldStepper, PASS},
};

use super::{
    Haul, Soups,
    ash::AshCounter,
    culture::{Culture, State},
    ships::Shipyard,
    slow::{self, End},
};
use crate::{Result, census::CensusTaker, plane::Shape};

/// The soups that are stepped together. Fewer leave gaps in the vectors, and more gain nothing.
const FIELDS: usize = 8;
/// The generations after which a soup is left to the census.
pub const LIMIT: u64 = 1 << 16;
/// The passes between two looks at the progress and the clock.
const BETWEEN_CHECKS: u64 = 256;
/// The bytes of learnt shapes, and the number of learnt ships, at which a thread forgets them all.
const MOST_LEARNT: usize = 8 << 20;
const MOST_SHIPS: usize = 1 << 12;
/// Ash is read with this margin, which holds the phases between two passes and a rim that stays empty.
pub const ASH_MARGIN: u32 = PASS + 1;

/// How many soups all threads have tried, and how many of them explode, grow for ever or go on changing.
#[derive(Default)]
pub struct Troubles {
    pub tried: AtomicU64,
    pub troubled: AtomicU64,
}

pub struct Searcher<'a> {
    /// The engine of the soups that go the slow way.
    engine: EngineKind,
    troubles: &'a Troubles,
    pub soups: &'a Soups,
    /// The fields, unless every soup is to go the slow way, as under a range rule.
    stepper: Option<FieldStepper>,
    fields: Vec<Field>,
    worked: Duration,
    pub shipyard: Shipyard,
    pub counter: AshCounter,
    taker: Option<CensusTaker>,
    pub progress: Progress,
}

impl<'a> Searcher<'a> {
    /// With the reference engine or HashLife, every soup goes the slow way on that engine.
    pub fn new(soups: &'a Soups, engine: EngineKind, troubles: &'a Troubles, progress: &Progress) -> Result<Self> {
        let uses_fields = !matches!(engine, EngineKind::Reference | EngineKind::HashLife);
        let fits = soups.sides[0] <= Field::ROOM.width && soups.sides[1] <= Field::ROOM.height;
        let counter = AshCounter::new(soups.rule)?;
        let stepper = FieldStepper::new(soups.rule, Simd::best()).filter(|_| uses_fields && fits);
        Ok(Self {
            soups,
            engine: if uses_fields { EngineKind::Cpu } else { engine },
            troubles,
            fields: stepper.iter().flat_map(|_| 0..FIELDS).map(|_| Field::new(soups.rule.planes())).collect(),
            stepper,
            worked: Duration::ZERO,
            shipyard: Shipyard::new(counter.stepper()),
            counter,
            taker: None,
            progress: progress.part(),
        })
    }

    /// Counts a soup that has settled.
    fn count(&mut self, culture: &Culture, block: Option<Shape>, period: u64) -> Option<End> {
        if block.is_some_and(|block| !self.counter.add_block(&block, period)) {
            return None;
        }
        culture.escaped.iter().for_each(|ship| self.counter.add_orbit(&ship.orbit_at(0)));
        Some(End { soup: culture.soup, age: culture.age, population: self.counter.end_soup(culture.soup) })
    }

    /// Runs soups in the fields for up to `limit` generations, and gives those that have to go the slow way. If there are no
    /// fields, it takes none of the numbers.
    pub fn grow(&mut self, numbers: &mut impl Iterator<Item = u64>, limit: u64, haul: &mut Haul) -> Result<Vec<u64>> {
        let troubles = self.troubles;
        let start = Instant::now();
        let stride = self.counter.stepper().stride();
        let mut cultures = Vec::new();
        let mut left = Vec::new();
        let mut tried = 0;
        self.fields.iter_mut().for_each(Field::clear);
        for pass in 0u64.. {
            while cultures.len() < self.fields.len()
                && let Some(soup) = numbers.next()
            {
                cultures.push(Culture::sow(soup, &self.soups.cells(soup), &mut self.fields[cultures.len()]));
            }
            let Some(stepper) = self.stepper.as_mut().filter(|_| !cultures.is_empty()) else { break };
            if pass.is_multiple_of(BETWEEN_CHECKS) {
                self.progress.check()?;
                stepper.improve(self.worked + start.elapsed());
            }
            stepper.step(&mut self.fields[..cultures.len()]);
            for number in (0..cultures.len()).rev() {
                let field = &mut self.fields[number];
                let end = match cultures[number].tend(field, &mut self.shipyard, stride) {
                    State::Growing if cultures[number].age < limit => continue,
                    State::Growing | State::TooMuch => None,
                    State::Settled { period, area } => {
                        let block = area.map(|area| Shape {
                            corner: Coord::default(),
                            cells: field.read(area.widened(ASH_MARGIN)),
                        });
                        self.count(&cultures[number], block, period)
                    }
                };
                self.fields[number].clear();
                self.fields.swap(number, cultures.len() - 1);
                let soup = cultures.swap_remove(number).soup;
                tried += 1;
                match end {
                    Some(end) => end.note(self.soups, self.counter.stepper(), haul, &self.progress)?,
                    None => {
                        left.push(soup);
                        troubles.tried.fetch_add(std::mem::take(&mut tried), Relaxed);
                        troubles.troubled.fetch_add(1, Relaxed);
                    }
                }
            }
        }
        troubles.tried.fetch_add(tried, Relaxed);
        self.worked += start.elapsed();
        Ok(left)
    }

    fn settle_slowly(&mut self, soup: u64, haul: &mut Haul) -> Result<bool> {
        let start = Instant::now();
        let taker = self.taker.take().map_or_else(|| CensusTaker::new(Some(1)), Ok)?;
        let is_ash = slow::settle(self.soups, soup, self.engine, self.counter.stepper(), &taker, haul, &self.progress)?;
        tracing::debug!(soup, is_ash, time = ?start.elapsed(), "a soup has gone the slow way");
        self.taker = Some(taker);
        Ok(is_ash)
    }

    /// Adds to `haul` what the soups of these numbers leave, and all else that the counter has.
    pub fn search(&mut self, mut numbers: impl Iterator<Item = u64>, haul: &mut Haul) -> Result<()> {
        for soup in self.grow(&mut numbers, LIMIT, haul)? {
            self.settle_slowly(soup, haul)?;
        }
        for soup in numbers {
            let is_ash = self.settle_slowly(soup, haul)?;
            self.troubles.tried.fetch_add(1, Relaxed);
            self.troubles.troubled.fetch_add((!is_ash).into(), Relaxed);
        }
        self.counter.empty_into(haul);
        if self.counter.bytes() > MOST_LEARNT || self.shipyard.learnt.len() > MOST_SHIPS {
            self.counter = AshCounter::new(self.soups.rule)?;
            self.shipyard = Shipyard::new(self.counter.stepper());
        }
        Ok(())
    }
}
