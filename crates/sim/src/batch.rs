//! Steps many boards of one size, from a byte a cell to a byte a cell.
//!
//! Small boards under Life-like rules are stepped together, with the rules as data. Any others go one after another through
//! an ordinary engine.

use std::ops::Range;

use rayon::ThreadPool;
use teralife_core::{
    Bitmap, Blend, EngineKind, Error as CoreError, Progress, Rule, Spec, Topology,
    batch::{self, Boards},
    rule::Counts,
};
use teralife_cpu::{
    CpuOptions,
    threads::{Threads, map_on},
};

use crate::{Config, Edit, Error, InitialState, Result, Simulation, Task};

/// The cells that are packed, stepped and unpacked at a time.
const CELLS_AT_ONCE: usize = 1 << 27;
/// The cells that a thread packs or unpacks at a time.
const CELLS_A_TASK: usize = 1 << 18;
/// Packing and unpacking a cell costs as much as so many generations.
const PACKING: u64 = 8;
/// The cell updates that repay starting threads, and those for which `auto` turns to a card.
const WORTH_THREADS: u64 = 1 << 23;
const WORTH_A_CARD: u64 = 1 << 28;
/// `auto` turns to a card only if that can step this many cells together.
const FILLS_A_CARD: usize = 1 << 20;

pub struct Batch<'a> {
    pub config: Config,
    /// The boards' size and edges, which do not grow.
    pub spec: Spec,
    /// A rule for each board, or one for all.
    pub rules: &'a [Rule],
    pub generations: u64,
    pub progress: &'a Progress,
}

impl Batch<'_> {
    fn cells(&self) -> usize {
        self.spec.size().cells() as usize
    }

    /// Steps the boards whose states are in `from`, row by row and one after another, and puts the results in `to`.
    pub fn step(mut self, from: &[u8], to: &mut [u8]) -> Result<()> {
        let updates = (from.len() as u64).saturating_mul(self.generations);
        let options = CpuOptions { threads: self.config.factory.threads, ..CpuOptions::default() };
        let pool = Threads::new(&options).pool_if(updates.saturating_add(PACKING * from.len() as u64) > WORTH_THREADS);
        let pool = pool.as_deref();
        let boards = (0..).zip(from.chunks(self.cells()));
        map_on(pool, boards, |(board, states)| self.check_states(board, states)).into_iter().collect::<Result<()>>()?;
        let life_like = |rule: &Rule| rule.moore_counts().filter(|_| rule.states() == 2);
        let counts: Option<Vec<_>> = map_on(pool, self.rules.iter(), life_like).into_iter().collect();
        let counts = counts.filter(|_| batch::capacity(&self.spec, false).is_some());
        let fills_card = if counts.is_some() { from.len() } else { self.cells() } >= FILLS_A_CARD;
        let factory = &mut self.config.factory;
        if factory.kind == EngineKind::Auto && !(fills_card && updates >= WORTH_A_CARD) {
            factory.kind = EngineKind::Cpu;
        }
        factory.kind = factory.resolved();
        match counts.filter(|_| factory.kind != EngineKind::Reference) {
            Some(counts) => self.step_together(&counts, pool, from, to),
            None => self.step_in_turn(pool, from, to),
        }
    }

    fn check_states(&self, board: usize, states: &[u8]) -> Result<()> {
        let rule = self.rule_of(board);
        let state = states.iter().fold(0, |highest, &state| state.max(highest));
        if u16::from(state) < rule.states() { Ok(()) } else { Err(Error::NoSuchState { board, rule, state }) }
    }

    fn rule_of(&self, board: usize) -> Rule {
        self.rules[board.min(self.rules.len() - 1)]
    }

    fn step_together(&mut self, rules: &[Counts], pool: Option<&ThreadPool>, from: &[u8], to: &mut [u8]) -> Result<()> {
        let size = self.spec.size();
        let boards_a_task = CELLS_A_TASK.div_ceil(self.cells()).next_multiple_of(teralife_cpu::batch::LANES);
        let task = boards_a_task * self.cells();
        let padded_cells = 8 * Bitmap::bytes_for(size.width(), size.height(), 1) as usize;
        let at_once = CELLS_AT_ONCE.div_ceil(boards_a_task * padded_cells) * task;
        let all_boards = from.len() / self.cells();
        for (start, (from, to)) in (0..).step_by(at_once).zip(from.chunks(at_once).zip(to.chunks_mut(at_once))) {
            let first = start / self.cells();
            let mut packed = map_on(pool, from.chunks(task), |states| Bitmap::from_states(size.width(), 1, states));
            let numbers = first..first + from.len() / self.cells();
            let boards = Boards {
                size,
                wraps: self.spec.topology == Topology::TORUS,
                rules: if rules.len() == 1 { rules } else { &rules[numbers.clone()] },
                generations: self.generations,
                report: &|share| self.report(&numbers, share, all_boards),
            };
            if !self.step_on_card(&boards, &mut packed)? {
                teralife_cpu::batch::step(&boards, &mut packed, pool)?;
            }
            map_on(pool, packed.iter().zip(to.chunks_mut(task)), |(cells, states)| cells.unpack(states));
        }
        Ok(())
    }

    /// Reports that a `share` of the work on the boards of these `numbers` is done.
    fn report(&self, numbers: &Range<usize>, share: f64, all_boards: usize) -> teralife_core::Result<()> {
        let done = numbers.start as f64 + share * numbers.len() as f64;
        self.progress.report((1000.0 * done) as u64, 1000 * all_boards as u64)
    }

    /// Says whether a card has stepped the boards. One that fails leaves them as they were.
    fn step_on_card(&self, boards: &Boards, packed: &mut [Bitmap]) -> Result<bool> {
        if self.config.factory.kind != EngineKind::Gpu {
            return Ok(false);
        }
        let (gpu, _) = self.config.factory.trusted_device()?;
        match gpu.shielded(|| teralife_gpu::batch::step(boards, packed, &gpu)).flatten() {
            Err(CoreError::Device(cause)) => {
                tracing::warn!(cause, "the CPU steps the boards that the device has failed on");
                Ok(false)
            }
            stepped => Ok(stepped.map(|()| true)?),
        }
    }

    fn step_in_turn(&mut self, pool: Option<&ThreadPool>, from: &[u8], to: &mut [u8]) -> Result<()> {
        let boards = from.len() / self.cells();
        // With few boards, each engine has threads of its own.
        let pool =
            pool.filter(|pool| self.config.factory.kind != EngineKind::Gpu && boards >= pool.current_num_threads());
        let threads = pool.map_or(1, ThreadPool::current_num_threads);
        if pool.is_some() {
            self.config.factory.threads = Some(1);
        }
        let share = boards.div_ceil(threads).max(1);
        let shares =
            (0..).step_by(share).zip(from.chunks(share * self.cells()).zip(to.chunks_mut(share * self.cells())));
        let step_share = |(first, (from, to)): (usize, (&[u8], &mut [u8]))| {
            let start_of = |board| InitialState::empty(Spec { rule: self.rule_of(board), ..self.spec });
            let progress = &self.progress.part();
            let mut simulation = Simulation::load(self.config.clone(), start_of(first), progress)?;
            for (board, (from, to)) in (first..).zip(from.chunks(self.cells()).zip(to.chunks_mut(self.cells()))) {
                // The first thread's progress stands for all.
                if first == 0 {
                    self.progress.report(board as u64, share as u64)?;
                }
                simulation.edit(Edit::Restart(start_of(board)), progress)?;
                let cells = Bitmap::from_states(self.spec.size().width(), self.rule_of(board).planes(), from);
                simulation.write(self.spec.extent.origin, &cells, Blend::Replace)?;
                simulation.finish(Task::Run(self.generations), progress)?;
                simulation.read(self.spec.bounds())?.unpack(to);
            }
            Ok(())
        };
        map_on(pool, shares, step_share).into_iter().collect()
    }
}
