//! Runs one soup under many rules and says what became of it under each.
//!
//! Life-like rules on small boards go in batches. Anything else is a simulation of its own.

use teralife_core::{
    Bitmap, Blend, EngineKind, Generation, Progress, Rule, Spec, Topology,
    batch::{self, Batch},
    rule::Counts,
};

use crate::{Config, InitialState, Next, Result, Simulation, Task};

pub use teralife_core::batch::{LONGEST_PERIOD, Outcome, Verdict};

pub struct Survey {
    /// This board stays at the soup. Batches run on its device, so they move with it when the device fails.
    start: Simulation,
    /// The board that each rule gets, which may grow.
    spec: Spec,
    soup: Bitmap,
    generations: u32,
    pool: rayon::ThreadPool,
}

impl Survey {
    /// Prepares a survey of the initial state's cells. The initial state's own rule is ignored.
    pub fn new(config: impl Into<Config>, initial: &InitialState, generations: u32) -> Result<Self> {
        let spec = Spec { rule: Rule::default(), ..initial.fixed().spec };
        let mut start = Simulation::new(config, InitialState { spec, ..initial.clone() })?;
        let soup = start.read(spec.bounds())?;
        let pool = super::thread_pool(start.config().factory.threads)?;
        Ok(Self { start, spec: initial.spec, soup, generations, pool })
    }

    pub fn engine(&self) -> EngineKind {
        self.start.engine_info().kind
    }

    fn batch_capacity(&self) -> Option<usize> {
        let on_card = self.engine() == EngineKind::Gpu && self.start.device().is_ok_and(|gpu| !gpu.is_software());
        batch::capacity(&self.start.spec(), on_card)
            .filter(|_| self.engine() != EngineKind::Reference && !self.spec.grows())
    }

    /// How many rules to give [`Self::judge`] at once.
    pub fn batch_size(&self) -> usize {
        self.batch_capacity().unwrap_or(1)
    }

    /// Gives a verdict for each rule, in order. `progress` is only checked for cancellation.
    pub fn judge(&mut self, rules: &[Rule], progress: &Progress) -> Result<Vec<Verdict>> {
        let batches = self.batch_capacity().is_some();
        let counts: Vec<_> =
            rules.iter().map(|rule| rule.moore_counts().filter(|_| rule.states() == 2 && batches)).collect();
        let batched: Vec<_> = counts.iter().flatten().copied().collect();
        let mut verdicts = self.judge_together(&batched, progress)?.into_iter();
        let verdict = |(&rule, counts): (&Rule, Option<Counts>)| match counts.and_then(|_| verdicts.next()) {
            Some(verdict) => Ok(verdict),
            None => self.judge_one(rule, progress),
        };
        rules.iter().zip(counts).map(verdict).collect()
    }

    fn judge_together(&mut self, rules: &[Counts], progress: &Progress) -> Result<Vec<Verdict>> {
        let topology = self.start.spec().topology;
        let batch = Batch { soup: &self.soup, topology, generations: self.generations, rules, progress };
        self.start.inspect(progress, |start| {
            if start.engine_info().kind == EngineKind::Gpu && !rules.is_empty() {
                Ok(teralife_gpu::batch::judge(&batch, &start.device()?)?)
            } else {
                Ok(self.pool.install(|| teralife_cpu::batch::judge(&batch))?)
            }
        })
    }

    fn judge_one(&self, rule: Rule, progress: &Progress) -> Result<Verdict> {
        let spec = match self.spec.limit {
            // As in a run, a board that cannot grow under this rule wraps.
            Some(_) if rule.births_from_nothing() => Spec { topology: Topology::TORUS, rule, ..self.start.spec() },
            _ => Spec { rule, ..self.spec },
        };
        let mut config = self.start.config().clone();
        // A small board is done before a kernel for its rule would have compiled.
        config.factory.kind = if self.batch_capacity().is_some() { EngineKind::Cpu } else { self.engine() };
        let mut simulation = Simulation::load(config, InitialState::empty(spec), &Progress::new())?;
        simulation.write(self.start.spec().extent.origin, &self.soup.fitted_to(rule.states()), Blend::Replace)?;
        simulation.finish(Task::Run(self.generations.into()), progress)?;

        let judged_at = Generation(self.generations.into());
        let board = simulation.reported_bounds()?;
        let watched = if spec.grows() { board.widened(rule.range().into()) } else { board };
        let judged = simulation.read(watched)?;
        let grown_to = spec.grows().then(|| board.cells());
        let mut verdict = Verdict { population: judged.stats().population, grown_to, ..Verdict::default() };
        simulation.run_with_pauses(judged_at.plus(LONGEST_PERIOD.into()), &Progress::new(), |simulation| {
            let period = judged_at.until(simulation.generation()) as u32;
            let mut cells = simulation.read(watched)?;
            if period > 0 && cells == judged && simulation.count_all()?.population == verdict.population {
                verdict.period = Some(period);
                return Ok(Next::Stop);
            }
            if period == 1 {
                cells.words_mut().iter_mut().zip(judged.words()).for_each(|(word, old)| *word ^= old);
                verdict.changed = cells.stats().population;
            }
            Ok(Next::After(1))
        })?;
        Ok(verdict)
    }
}
