//! Runs one soup under many rules and says what became of it under each.
//!
//! Life-like rules on small boards go in batches. Anything else is a simulation of its own.

use teralife_core::{
    Bitmap, Blend, EngineKind, Progress, Quadtree, Rule, Spec, Topology,
    batch::{self, Trials},
    rule::Counts,
};
use teralife_formats::Pattern;

use crate::{Config, InitialState, Next, Result, Simulation, Task};

pub use teralife_core::batch::{LONGEST_PERIOD, Outcome, Verdict};

pub struct Survey {
    /// This board stays at the soup. Batches run on its device, so they move with it when the device fails.
    start: Simulation,
    /// The cells and the board that each rule gets, which may grow.
    initial: InitialState,
    /// The cells of a fixed board, for batches.
    soup: Option<Bitmap>,
    generations: u32,
    pool: rayon::ThreadPool,
}

impl Survey {
    /// Prepares a survey of the initial state's cells. The initial state's own rule is ignored.
    pub fn new(config: impl Into<Config>, initial: &InitialState, generations: u32) -> Result<Self> {
        let spec = Spec { rule: Rule::default(), ..initial.spec };
        let progress = Progress::new();
        let mut start = Simulation::load(config, InitialState { spec, ..initial.clone() }, &progress)?;
        let soup = (!spec.grows()).then(|| start.read(spec.bounds())).transpose()?;
        let spec = Spec { has_background_outside: false, ..spec };
        let mut initial = InitialState { bounds: initial.bounds, ..InitialState::empty(spec) };
        if soup.is_none() {
            let cells = start.with_contents(None, &progress, |contents| Pattern::spooled(contents, &progress))?;
            initial = initial.with_pattern(cells);
        }
        let pool = super::thread_pool(start.config().factory.threads)?;
        Ok(Self { start, initial, soup, generations, pool })
    }

    pub fn engine(&self) -> EngineKind {
        self.start.engine_info().kind
    }

    fn batch_capacity(&self) -> Option<usize> {
        let on_card = self.engine() == EngineKind::Gpu && self.start.device().is_ok_and(|gpu| !gpu.is_software());
        self.soup.as_ref().filter(|_| self.engine() != EngineKind::Reference)?;
        batch::capacity(&self.start.spec(), on_card)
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
        let Some(soup) = &self.soup else { return Ok(Vec::new()) };
        let topology = self.start.spec().topology;
        let batch = Trials { soup, topology, generations: self.generations, rules, progress };
        self.start.inspect(progress, |start| {
            if start.engine_info().kind == EngineKind::Gpu && !rules.is_empty() {
                Ok(teralife_gpu::batch::judge(&batch, &start.device()?)?)
            } else {
                Ok(self.pool.install(|| teralife_cpu::batch::judge(&batch))?)
            }
        })
    }

    fn board_under(&self, rule: Rule) -> Result<Simulation> {
        let mut initial = self.initial.clone();
        // As in a run, a board that cannot grow under this rule wraps.
        if initial.spec.grows() && rule.needs_bounds() {
            initial = initial.fixed()?;
            initial.spec.topology = Topology::TORUS;
        }
        initial.spec.rule = rule;
        let mut config = self.start.config().clone();
        if !initial.spec.is_plane() {
            // A small board is done before a kernel for its rule would have compiled.
            config.factory.kind = if self.batch_capacity().is_some() { EngineKind::Cpu } else { self.engine() };
        }
        let mut simulation = Simulation::load(config, initial, &Progress::new())?;
        if let Some(soup) = &self.soup {
            simulation.write(self.start.spec().extent.origin, &soup.fitted_to(rule.states()), Blend::Replace)?;
        }
        Ok(simulation)
    }

    fn judge_one(&self, rule: Rule, progress: &Progress) -> Result<Verdict> {
        let mut simulation = self.board_under(rule)?;
        simulation.finish(Task::Run(self.generations.into()), progress)?;
        let spec = simulation.spec();
        let judged_at = simulation.generation();
        let mut judged = Judged::of(&mut simulation)?;
        let population = simulation.count_all()?.population;
        let grown_to =
            spec.grows().then(|| simulation.reported_bounds()).transpose()?.map(|board| board.cells().max(1));
        let clamped = |count: u128| count.try_into().unwrap_or(u64::MAX);
        let mut verdict = Verdict { population: clamped(population), grown_to, ..Verdict::default() };
        simulation.run_with_pauses(judged_at.plus(LONGEST_PERIOD.into()), &Progress::new(), |simulation| {
            let period = judged_at.until(simulation.generation()) as u32;
            if period == 1 {
                verdict.changed = clamped(judged.differences(simulation)?);
            }
            let is_in_phase = period > 0 && (period.is_multiple_of(2) || !spec.alternates());
            if is_in_phase && simulation.count_all()?.population == population && judged.differences(simulation)? == 0 {
                verdict.period = Some(period);
                return Ok(Next::Stop);
            }
            Ok(Next::After(1))
        })?;
        Ok(verdict)
    }
}

/// The cells at the generation that is judged.
enum Judged {
    Fixed(Bitmap),
    Growing(Box<Quadtree>),
}

impl Judged {
    fn of(simulation: &mut Simulation) -> Result<Self> {
        let spec = simulation.spec();
        Ok(if spec.grows() {
            Self::Growing(simulation.tree()?.into())
        } else {
            Self::Fixed(simulation.read(spec.bounds())?)
        })
    }

    /// The number of cells that have another state now.
    fn differences(&mut self, simulation: &mut Simulation) -> Result<u128> {
        Ok(match self {
            Self::Growing(judged) => judged.differences(&simulation.tree()?),
            Self::Fixed(judged) => {
                let mut cells = simulation.read(simulation.spec().bounds())?;
                cells.words_mut().iter_mut().zip(judged.words()).for_each(|(word, old)| *word ^= old);
                cells.stats().population.into()
            }
        })
    }
}
