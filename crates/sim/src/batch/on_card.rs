//! Gives a batch's boards to a card.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use teralife_core::{Bitmap, EngineKind, Error as CoreError, Generation, Rule, batch::Boards, mosaic::Mosaic};
use teralife_cpu::threads::map_on;

use super::{Board, LARGE_BOARD, Run};
use crate::{DeviceFailure, Error, Result};

// Costs are in the time that the CPU takes to update a cell under Life.
/// The cost of a whole job that repays opening a card and compiling for it.
const WORTH_A_CARD: u64 = 1 << 32;
/// The cost of taking one cell to a card and back.
const COPYING_COST: u64 = 64;
/// The least cost of a cell's update under a rule with no circuit, or on a small board in an ordinary engine.
const SLOW_UPDATE_COST: u64 = 8;
/// The cells that a card has to step together to be kept busy.
const FILLS_A_CARD: usize = 1 << 20;
/// The cells that a thread packs at a time, and the bytes that are on a card at a time.
const CELLS_A_TASK: usize = 1 << 18;
const BYTES_AT_ONCE: usize = 1 << 25;
/// After so many failures of a device, the CPU takes all that is left.
const MOST_FAILURES: u32 = 2;

/// How a card steps a group of boards.
enum Method {
    /// Small boards with dead or wrapped edges are all in one kernel, which takes each one's table rule as data.
    RulesAsData,
    /// Other small boards of one rule lie side by side.
    Mosaic(Mosaic),
    OneByOne,
}

impl Run<'_> {
    /// Steps the boards that suit a card, and gives back the others.
    pub(super) fn step_on_card<'b>(&self, boards: Vec<Board<'b>>) -> Result<Vec<Board<'b>>> {
        if !self.suits_card(&boards) {
            return Ok(boards);
        }
        map_on(self.pool, boards.iter(), Board::check_states).into_iter().collect::<Result<()>>()?;
        let mut groups: Vec<Vec<Board>> = Vec::new();
        #[expect(clippy::mutable_key_type, reason = "a rule that has caches is hashed by its address")]
        let mut places = FxHashMap::default();
        for board in boards {
            // The boards whose rules can be given as data are one group.
            let key = Some(board.rule).filter(|rule| !self.takes_as_data(rule));
            let place = *places.entry(key).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[place].push(board);
        }
        let mut for_cpu = Vec::new();
        for mut group in groups {
            let Some(method) = self.method_for(&group) else {
                for_cpu.extend(group);
                continue;
            };
            if let Err(error) = self.step_by(method, &mut group) {
                self.leave_to_cpu(error)?;
                for_cpu.extend(group);
            }
        }
        Ok(for_cpu)
    }

    fn is_auto(&self) -> bool {
        self.batch.config.factory.kind == EngineKind::Auto
    }

    fn takes_as_data(&self, rule: &Rule) -> bool {
        self.batch.spec.topology.is_plain() && self.cells() < LARGE_BOARD && rule.phases()[0].table().is_some()
    }

    fn suits_card(&self, boards: &[Board]) -> bool {
        self.failures.load(Relaxed) < MOST_FAILURES
            && (!self.is_auto() || self.repays_card(boards))
            && self.batch.config.factory.resolved() == EngineKind::Gpu
    }

    fn repays_card(&self, boards: &[Board]) -> bool {
        let cells = boards.len() * self.cells();
        let repays = |update_cost: u64| {
            let cost_of_cell = self.batch.generations.saturating_mul(update_cost);
            cost_of_cell >= COPYING_COST && cost_of_cell.saturating_mul((cells * self.parts) as u64) >= WORTH_A_CARD
        };
        let is_slow = |board: &Board| match self.small_board_counts(board.rule) {
            Some(_) => false,
            None => !board.rule.has_circuit() || self.cells() <= LARGE_BOARD / 4,
        };
        // The rules are looked at last, and only a sample of them, since there may be many.
        let has_slow = || boards.iter().step_by(boards.len() / 16 + 1).any(is_slow);
        cells >= FILLS_A_CARD && (repays(1) || repays(SLOW_UPDATE_COST) && has_slow())
    }

    /// Gives `None` for a group that the CPU had better step.
    fn method_for(&self, group: &[Board]) -> Option<Method> {
        let rule = Some(group[0].rule).filter(|_| self.suits_card(group))?;
        if self.takes_as_data(rule) {
            return Some(Method::RulesAsData);
        }
        let mosaic = Mosaic::new(&self.spec_under(rule), group.len());
        // An ordinary engine compiles its kernel again at each turn of a rule that alternates.
        let is_slow_on_card = rule.alternates() || mosaic.is_none() && self.cells() < FILLS_A_CARD;
        let method = mosaic.map_or(Method::OneByOne, Method::Mosaic);
        Some(method).filter(|_| !(is_slow_on_card && self.is_auto()))
    }

    fn step_by(&self, method: Method, group: &mut [Board]) -> Result<()> {
        match method {
            Method::RulesAsData => self.step_with_rules_as_data(group),
            Method::Mosaic(mosaic) => self.step_as_mosaic(mosaic, group),
            Method::OneByOne => {
                let mut engine = self.batch.config.factory.build(self.spec_under(group[0].rule))?;
                group.iter_mut().try_for_each(|board| self.step_alone(&mut *engine, board))
            }
        }
    }

    /// Gives the card's `error` back, unless it is one after which the CPU can step the boards.
    fn leave_to_cpu(&self, error: Error) -> Result<()> {
        match error {
            Error::Core(CoreError::Device(cause)) => {
                self.failures.fetch_add(1, Relaxed);
                let failure = DeviceFailure { cause, rebuilt_from: Some(Generation(0)), falls_back_to_cpu: true };
                failure.report(&self.batch.config);
                Ok(())
            }
            Error::Core(CoreError::Memory { .. } | CoreError::TooIntricate) if self.is_auto() => Ok(()),
            error => Err(error),
        }
    }

    fn step_with_rules_as_data(&self, boards: &mut [Board]) -> Result<()> {
        let (gpu, _) = self.batch.config.factory.trusted_device()?;
        let size = self.batch.spec.size();
        let planes = boards.iter().map(|board| board.rule.planes()).max().unwrap_or(1);
        let words = Bitmap::bytes_for(size.width(), size.height(), planes) as usize / 8;
        let task = CELLS_A_TASK.div_ceil(self.cells());
        for boards in boards.chunks_mut((BYTES_AT_ONCE / (8 * words)).max(1)) {
            let mut cells = Bitmap::new(size.width(), size.height() * boards.len() as u32, planes);
            map_on(self.pool, cells.words_mut().chunks_mut(task * words).zip(boards.chunks(task)), |(part, boards)| {
                for (own, board) in part.chunks_mut(words).zip(boards) {
                    own.copy_from_slice(Bitmap::from_states(size.width(), planes, board.before).words());
                }
            });
            let rules = match self.batch.rules {
                [for_all] => vec![for_all],
                _ => boards.iter().map(|board| board.rule).collect(),
            };
            let job = Boards {
                size,
                wraps: self.batch.spec.topology.has_joins(),
                rules: &rules,
                generations: self.batch.generations,
                report: &|generations| self.report(generations * boards.len() as u64),
            };
            gpu.shielded(|| teralife_gpu::batch::step(&job, &mut cells, &gpu))??;
            map_on(self.pool, boards.iter_mut().zip((0..).step_by(size.height() as usize)), |(board, top)| {
                for (row, states) in (top..).zip(board.after.chunks_mut(size.width() as usize)) {
                    cells.states_row(0, row, states);
                }
            });
        }
        Ok(())
    }

    fn step_as_mosaic(&self, mosaic: Mosaic, boards: &mut [Board]) -> Result<()> {
        let rule = boards[0].rule;
        let mut engine = self.batch.config.factory.mosaic_on_gpu(mosaic, *rule)?;
        let [width, height] = mosaic.sides();
        let mut cells = Bitmap::new(width, height, rule.planes());
        let words_in_row = Bitmap::bytes_for(width, mosaic.slot[1], rule.planes()) as usize / 8;
        for boards in boards.chunks_mut(mosaic.capacity()) {
            let rows = cells.words_mut().chunks_mut(words_in_row).zip(boards.chunks(mosaic.boards_in_row()));
            map_on(self.pool, rows, |(words, boards)| {
                words.copy_from_slice(mosaic.packed_row(boards.iter().map(|board| board.before)).words())
            });
            cells = self.stepped_by(&mut *engine, &cells, boards.len())?;
            let places = boards.iter_mut().enumerate();
            map_on(self.pool, places, |(place, board)| mosaic.unpack(&cells, place, board.after));
        }
        Ok(())
    }
}
