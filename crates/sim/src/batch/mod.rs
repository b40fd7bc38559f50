//! Steps many boards of one size, from a byte a cell to a byte a cell.
//!
//! A card steps together as many of them as it can. The CPU takes the rest, each from start to end while it is in the cache.

pub mod check;
mod on_card;
mod on_cpu;

use std::{
    sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use rayon::ThreadPool;
use teralife_core::{Bitmap, Blend, Engine, Generation, Progress, Rule, Spec};
use teralife_cpu::{CpuOptions, threads::Threads};

use crate::{Config, Error, Result};

/// The most cells, with each row padded to whole words, and the most boards that are in hand at a time.
const CELLS_AT_ONCE: usize = 1 << 27;
const BOARDS_AT_ONCE: usize = 1 << 17;
/// Packing and unpacking a cell costs as much as this many generations.
const PACKING_COST: u64 = 8;
/// The cell updates that repay starting threads.
const WORTH_THREADS: u64 = 1 << 23;
/// A board of this many cells is stepped well enough by an ordinary engine.
const LARGE_BOARD: usize = 1 << 20;
/// How long an engine works between reports of progress.
const BETWEEN_REPORTS: Duration = Duration::from_millis(40);

pub struct Batch<'a> {
    pub config: Config,
    /// The boards' size and edges, which do not grow.
    pub spec: Spec,
    /// A rule for each board, or one for all.
    pub rules: &'a [Rule],
    pub generations: u64,
    pub progress: &'a Progress,
}

/// One board of a batch.
struct Board<'a> {
    number: usize,
    rule: &'a Rule,
    before: &'a [u8],
    after: &'a mut [u8],
}

/// A batch that is being stepped.
struct Run<'a> {
    batch: Batch<'a>,
    pool: Option<&'a ThreadPool>,
    /// The number of parts in which the boards are taken.
    parts: usize,
    /// The generations of all the boards added up: those that are done, and those that are wanted.
    done: AtomicU64,
    total: u64,
    /// How often a device has failed.
    failures: AtomicU32,
}

impl<'a> Batch<'a> {
    /// Steps the boards whose states are in `from`, row by row and one after another, and puts the results in `to`.
    pub fn step(self, from: &[u8], to: &mut [u8]) -> Result<()> {
        self.rules.iter().try_for_each(|&rule| Spec { rule, ..self.spec }.check())?;
        let size = self.spec.size();
        let cells = size.cells() as usize;
        let count = from.len() / cells;
        let options = CpuOptions { threads: self.config.factory.threads, ..CpuOptions::default() };
        let work = (from.len() as u64).saturating_mul(self.generations.saturating_add(PACKING_COST));
        let pool = Threads::new(&options).pool_if(work > WORTH_THREADS);
        let padded_cells = 8 * Bitmap::bytes_for(size.width(), size.height(), 1) as usize;
        let at_once = CELLS_AT_ONCE.div_ceil(padded_cells).min(BOARDS_AT_ONCE);
        let run = Run {
            pool: pool.as_deref(),
            parts: count.div_ceil(at_once),
            done: 0.into(),
            total: self.generations.saturating_mul(count as u64),
            failures: 0.into(),
            batch: self,
        };

        // Each board is checked as it is packed, but a long run should not fail near its end.
        if run.batch.generations > 8 * PACKING_COST {
            run.batch.check_all_states(from)?;
        }
        let board = |(number, (before, after))| Board { number, rule: run.batch.rule_of(number), before, after };
        let mut boards = from.chunks(cells).zip(to.chunks_mut(cells)).enumerate().map(board);
        let stepped = (0..run.parts)
            .try_for_each(|_| run.step_on_cpu(run.step_on_card(boards.by_ref().take(at_once).collect())?));
        // The boards are not stepped in order, and the error should name the first that is wrong.
        if matches!(stepped, Err(Error::NoSuchState { .. })) {
            run.batch.check_all_states(from)?;
        }
        stepped
    }

    fn check_all_states(&self, from: &[u8]) -> Result<()> {
        from.chunks(self.spec.size().cells() as usize).enumerate().try_for_each(|(board, states)| {
            self.progress.check()?;
            check_states(board, self.rule_of(board), states)
        })
    }

    fn rule_of(&self, board: usize) -> &'a Rule {
        &self.rules[board.min(self.rules.len() - 1)]
    }
}

fn check_states(board: usize, &rule: &Rule, states: &[u8]) -> Result<()> {
    let state = states.iter().fold(0, |highest, &state| state.max(highest));
    if u16::from(state) < rule.states() { Ok(()) } else { Err(Error::NoSuchState { board, rule, state }) }
}

impl Board<'_> {
    fn check_states(&self) -> Result<()> {
        check_states(self.number, self.rule, self.before)
    }
}

impl Run<'_> {
    fn cells(&self) -> usize {
        self.batch.spec.size().cells() as usize
    }

    fn spec_under(&self, rule: &Rule) -> Spec {
        Spec { rule: *rule, ..self.batch.spec }
    }

    /// Counts more generations of single boards as done, and fails if the batch has been cancelled.
    fn report(&self, generations: u64) -> teralife_core::Result<()> {
        self.batch.progress.report(self.done.fetch_add(generations, Relaxed) + generations, self.total)
    }

    /// Gives what `cells` become on an engine of their size. `boards` is the number of the batch's boards among them.
    fn stepped_by(&self, engine: &mut dyn Engine, cells: &Bitmap, boards: usize) -> Result<Bitmap> {
        let bounds = engine.spec().bounds();
        engine.write(bounds.corner(), cells, Blend::Replace)?;
        engine.set_generation(Generation(0));
        let mut left = self.batch.generations;
        self.report(0)?;
        while left > 0 {
            let done = engine.advance(left, BETWEEN_REPORTS)?;
            left -= done;
            self.report(done * boards as u64)?;
        }
        Ok(engine.read(bounds)?)
    }

    /// Steps one board on an engine that has its size and its rule.
    fn step_alone(&self, engine: &mut dyn Engine, board: &mut Board) -> Result<()> {
        let cells = Bitmap::from_states(self.batch.spec.size().width(), board.rule.planes(), board.before);
        self.stepped_by(engine, &cells, 1).map(|cells| cells.unpack(board.after))
    }
}
