//! Runs one soup under many rules and says what became of it under each.
//!
//! Life-like rules on small boards go many at a time, with the rule as data. Anything else goes through an
//! ordinary engine, a rule at a time.

mod cpu;
mod gpu;

use std::fmt;

use crate::{
    editor::{Board, Recipe},
    engine::{EngineKind, Setup, Spec},
    error::Result,
    grid::{Bitmap, Blend, Cell, Edges},
    progress::Progress,
    rule::{Counts, Rule},
};

/// Generations stepped past the judged one in search of a period.
pub const LONGEST_PERIOD: u32 = 60;
/// The most 32-cell words in a board that is stepped with others.
const MOST_WORDS: u64 = 1 << 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Dies,
    Freezes,
    Oscillates,
    StaysActive,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Dies, Self::Freezes, Self::Oscillates, Self::StaysActive];
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["dies", "freezes", "oscillates", "stays active"][*self as usize])
    }
}

/// A board at the judged generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    pub population: u64,
    /// The cells that change in the next generation.
    pub changed: u64,
    pub period: Option<u32>,
}

impl Fate {
    pub fn outcome(&self) -> Outcome {
        match self.period {
            Some(1) if self.population == 0 => Outcome::Dies,
            Some(1) => Outcome::Freezes,
            Some(_) => Outcome::Oscillates,
            None => Outcome::StaysActive,
        }
    }
}

pub struct Survey {
    setup: Setup,
    spec: Spec,
    soup: Bitmap,
    generations: u32,
    kernel: Option<gpu::Kernel>,
    pool: rayon::ThreadPool,
}

/// What both batch kernels are given.
struct Batch<'a> {
    soup: &'a Bitmap,
    wraps: bool,
    generations: u32,
    rules: &'a [Counts],
    progress: &'a Progress,
}

impl Survey {
    /// The recipe's own rule is ignored.
    pub fn new(mut setup: Setup, recipe: &Recipe, generations: u32) -> Result<Self> {
        let spec = Spec { rule: Rule::default(), ..recipe.spec };
        let board = Board::new(&mut Setup::of(EngineKind::Cpu), &Recipe { spec, ..recipe.clone() }, &Progress::new())?;
        setup.kind = setup.resolved();
        let kernel = (setup.kind == EngineKind::Gpu).then(|| setup.device().map(gpu::Kernel::new)).transpose()?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(setup.threads.unwrap_or(0))
            .build()
            .map_err(std::io::Error::other)?;
        Ok(Self { setup, spec, soup: board.engine.read(spec.size.area())?, generations, kernel, pool })
    }

    pub fn engine(&self) -> EngineKind {
        self.setup.kind
    }

    fn words(&self) -> u64 {
        u64::from(self.soup.width().div_ceil(32)) * u64::from(self.soup.height())
    }

    fn batches(&self) -> bool {
        self.words() <= MOST_WORDS && self.setup.kind != EngineKind::Reference
    }

    /// How many rules to give [`Self::judge`] at once.
    pub fn batch_size(&self) -> usize {
        let on_card = self.kernel.as_ref().is_some_and(|kernel| !kernel.gpu.is_software());
        if self.batches() {
            ((if on_card { 1 << 23 } else { 1 << 19 }) / self.words()).min(1 << 16) as usize
        } else {
            1
        }
    }

    /// `progress` is only asked whether to stop.
    pub fn judge(&mut self, rules: &[Rule], progress: &Progress) -> Result<Vec<Fate>> {
        let counts: Vec<_> =
            rules.iter().map(|rule| rule.moore_counts().filter(|_| rule.states() == 2 && self.batches())).collect();
        let (wraps, batched) = (self.spec.edges == Edges::Wrap, counts.iter().flatten().copied().collect::<Vec<_>>());
        let batch = Batch { soup: &self.soup, wraps, generations: self.generations, rules: &batched, progress };
        let fates = match &self.kernel {
            Some(kernel) if !batched.is_empty() => kernel.judge(&batch)?,
            _ => self.pool.install(|| cpu::judge(&batch))?,
        };
        let mut fates = fates.into_iter();
        rules
            .iter()
            .zip(counts)
            .map(|(&rule, counts)| counts.and_then(|_| fates.next()).map_or_else(|| self.judge_one(rule, progress), Ok))
            .collect()
    }

    fn judge_one(&mut self, rule: Rule, progress: &Progress) -> Result<Fate> {
        let spec = Spec { rule, ..self.spec };
        // A small board is done before a kernel for its rule would have compiled.
        let small = self.words() <= MOST_WORDS && self.setup.kind == EngineKind::Gpu;
        let mut engine = if small { Setup::of(EngineKind::Cpu).build(spec) } else { self.setup.build(spec) }?;
        engine.write(Cell::default(), &self.soup.fitted_to(rule.states()), Blend::Replace)?;
        let mut left = u64::from(self.generations);
        while left > 0 {
            progress.check()?;
            left -= engine.advance(left, crate::engine::SLICE)?;
        }
        let judged = engine.read(engine.area())?;
        let mut fate = Fate { population: judged.census().population, ..Fate::default() };
        for period in 1..=LONGEST_PERIOD {
            engine.step(1)?;
            let mut cells = engine.read(engine.area())?;
            if cells == judged {
                return Ok(Fate { period: Some(period), ..fate });
            }
            if period == 1 {
                cells.words_mut().iter_mut().zip(judged.words()).for_each(|(word, old)| *word ^= old);
                fate.changed = cells.census().population;
            }
        }
        Ok(fate)
    }
}
