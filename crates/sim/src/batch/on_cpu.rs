//! Shares a batch's boards among the cores.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use teralife_core::{Engine, EngineKind, Rule, batch, rule::Counts};
use teralife_cpu::{Simd, batch::SmallBoard, threads::map_on};

use super::{Board, LARGE_BOARD, Run};
use crate::{EngineFactory, Result};

/// Each thread gets several shares, since some boards and rules take longer than others.
const SHARES_A_THREAD: usize = 8;
/// The words that are stepped between two reports of progress.
const WORDS_A_REPORT: u64 = 1 << 16;

impl Run<'_> {
    pub(super) fn step_on_cpu(&self, mut boards: Vec<Board>) -> Result<()> {
        // If there are only a few boards, each one's engine has threads of its own. Small boards cannot use those.
        let has_no_engine = |board: &Board| self.small_board_counts(board.rule).is_some();
        let are_small = || self.cells() <= LARGE_BOARD / 16 || boards.iter().all(has_no_engine);
        let pool = self.pool.filter(|pool| boards.len() >= pool.current_num_threads() || are_small());
        let shares = pool.map_or(1, |pool| SHARES_A_THREAD * pool.current_num_threads());
        let mut factory = self.batch.config.factory.clone();
        if factory.kind != EngineKind::Reference {
            factory.kind = EngineKind::Cpu;
        }
        if pool.is_some() {
            factory.threads = Some(1);
        }
        let share = boards.len().div_ceil(shares).max(1);
        map_on(pool, boards.chunks_mut(share), |boards| self.step_share(&factory, boards)).into_iter().collect()
    }

    /// The rule's counts, if a [`SmallBoard`] can step the batch's boards under it.
    pub(super) fn small_board_counts(&self, rule: &Rule) -> Option<Counts> {
        (batch::is_small_and_plain(&self.batch.spec) && rule.states() == 2).then(|| rule.moore_counts()).flatten()
    }

    fn step_share(&self, factory: &EngineFactory, boards: &mut [Board]) -> Result<()> {
        let spec = &self.batch.spec;
        let new_small =
            || SmallBoard::new(Simd::best(), spec.size().width(), spec.size().height(), spec.topology.has_joins());
        let mut small = None;
        let mut engine = None;
        let mut unreported = 0;
        // An engine takes time to change its rule, so the boards of one rule are brought together.
        if self.batch.rules.len() > 1 {
            boards.sort_by_cached_key(|board| FxBuildHasher.hash_one(board.rule));
        }
        for alike in boards.chunk_by_mut(|a, b| std::ptr::eq(a.rule, b.rule) || a.rule == b.rule) {
            let rule = alike[0].rule;
            if let Some(counts) = self.small_board_counts(rule).filter(|_| factory.kind == EngineKind::Cpu) {
                let small = small.get_or_insert_with(new_small);
                small.set_rule(counts);
                alike.iter_mut().try_for_each(|board| self.step_small(small, board, &mut unreported))?;
                continue;
            }
            let engine = self.engine_under(rule, factory, &mut engine)?;
            for board in alike {
                board.check_states()?;
                self.step_alone(engine, board)?;
            }
        }
        Ok(self.report(unreported)?)
    }

    /// The engine that is `kept` from the last boards, or a new one, under `rule`.
    fn engine_under<'e>(
        &self,
        rule: &Rule,
        factory: &EngineFactory,
        kept: &'e mut Option<Box<dyn Engine>>,
    ) -> Result<&'e mut dyn Engine> {
        let spec = self.spec_under(rule);
        let engine = match kept.take() {
            Some(mut engine) => engine.set_spec(spec, &self.batch.progress.part()).map(|()| engine)?,
            None => factory.build(spec)?,
        };
        Ok(&mut **kept.insert(engine))
    }

    /// The generations that are `unreported` are saved up, since the threads would contend for the count.
    fn step_small(&self, small: &mut SmallBoard, board: &mut Board, unreported: &mut u64) -> Result<()> {
        if !small.load(board.before) {
            board.check_states()?;
        }
        let at_once = WORDS_A_REPORT / small.words().len() as u64;
        let mut left = self.batch.generations;
        while left > 0 {
            let generations = left.min(at_once);
            small.step(generations);
            left -= generations;
            *unreported += generations;
            if *unreported >= at_once {
                self.report(std::mem::take(unreported))?;
            }
        }
        small.store(board.after);
        Ok(())
    }
}
