//! Steps many boards of one size, from a byte a cell to a byte a cell.
//!
//! A card steps together as many of them as it can. The CPU takes the rest, each from start to end while it is in the cache.

mod on_card;
mod on_cpu;

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use rayon::ThreadPool;
use teralife_core::{Bitmap, Blend, Engine, Generation, Progress, Rule, Spec};
use teralife_cpu::{
    CpuOptions,
    threads::{Threads, map_on},
};

use crate::{Config, Error, Result};

/// The most cells, with each row padded to whole words, and the most boards that are in hand at a time.
const CELLS_AT_ONCE: usize = 1 << 27;
const BOARDS_AT_ONCE: usize = 1 << 17;
/// Packing and unpacking a cell costs as much as so many generations.
const PACKING: u64 = 8;
/// The cell updates that repay starting threads.
const WORTH_THREADS: u64 = 1 << 23;
/// A board of so many cells keeps a card, or all the cores, busy by itself.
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
    /// The generations of all the boards added up: those that are done, and those that are wanted.
    done: AtomicU64,
    total: u64,
}

impl<'a> Batch<'a> {
    /// Steps the boards whose states are in `from`, row by row and one after another, and puts the results in `to`.
    pub fn step(self, from: &[u8], to: &mut [u8]) -> Result<()> {
        let size = self.spec.size();
        let cells = size.cells() as usize;
        let options = CpuOptions { threads: self.config.factory.threads, ..CpuOptions::default() };
        let work = (from.len() as u64).saturating_mul(self.generations.saturating_add(PACKING));
        let pool = Threads::new(&options).pool_if(work > WORTH_THREADS);
        let total = self.generations.saturating_mul((from.len() / cells) as u64);
        let run = Run { batch: self, pool: pool.as_deref(), done: 0.into(), total };

        // Each board is checked as it is packed, but a long run should not fail near its end.
        if run.batch.generations > 8 * PACKING {
            let check = |(number, states)| check_states(number, run.batch.rule_of(number), states);
            let parts = from.chunks(cells * BOARDS_AT_ONCE).zip((0..).step_by(BOARDS_AT_ONCE));
            for (part, first) in parts {
                map_on(run.pool, (first..).zip(part.chunks(cells)), check).into_iter().collect::<Result<()>>()?;
            }
        }
        let padded_cells = 8 * Bitmap::bytes_for(size.width(), size.height(), 1) as usize;
        let at_once = CELLS_AT_ONCE.div_ceil(padded_cells).min(BOARDS_AT_ONCE);
        let board = |(number, (before, after))| Board { number, rule: run.batch.rule_of(number), before, after };
        let mut boards = from.chunks(cells).zip(to.chunks_mut(cells)).enumerate().map(board);
        while boards.len() > 0 {
            let left = run.step_on_card(boards.by_ref().take(at_once).collect())?;
            run.step_on_cpu(left)?;
        }
        Ok(())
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

    /// Puts `cells` on the whole of an engine's board, and gives what they become. They hold so many of the batch's `boards`.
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
