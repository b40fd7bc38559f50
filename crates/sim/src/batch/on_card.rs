//! Gives a batch's boards to a card, in one of three ways.
//!
//! Small boards under table rules, with dead or wrapped edges, have a kernel that takes each board's rule as data. Other
//! small boards are sorted by rule, and those of each rule make a mosaic. A large board has the card to itself.

use rustc_hash::FxHashMap;
use teralife_core::{
    Bitmap, EngineKind, Error as CoreError, Generation, Rule, Topology, batch::Boards, mosaic::Mosaic,
};
use teralife_cpu::threads::map_on;
use teralife_gpu::device::Gpu;

use super::{Board, LARGE_BOARD, Run};
use crate::{DeviceFailure, Error, Result};

/// `auto` turns to a card if the CPU would work for as long as so many updates of a small Life-like board take.
const WORTH_A_CARD: u64 = 1 << 32;
/// Taking a cell to a card and back costs the CPU about as much as so many of those updates.
const COPYING: u64 = 64;
/// An update of any other board costs the CPU at least about so many of those.
const OTHER_BOARDS: u64 = 8;
/// The cells that a thread packs or unpacks at a time.
const CELLS_A_TASK: usize = 1 << 18;

impl Run<'_> {
    /// Steps the boards that suit a card, and gives back the others.
    pub(super) fn step_on_card<'b>(&self, boards: Vec<Board<'b>>) -> Result<Vec<Board<'b>>> {
        if !self.suits_card(&boards) {
            return Ok(boards);
        }
        map_on(self.pool, boards.iter(), Board::check_states).into_iter().collect::<Result<()>>()?;
        let is_plain = matches!(self.batch.spec.topology, Topology::PLANE | Topology::TORUS);
        let has_kernel = |rule: &Rule| is_plain && self.cells() < LARGE_BOARD && rule.phases()[0].table().is_some();
        // The boards whose rules are given as data are one group, under no rule. The groups keep the boards' order.
        let mut groups: Vec<(Option<&Rule>, Vec<Board>)> = Vec::new();
        let mut places = FxHashMap::default();
        for board in boards {
            let rule = Some(board.rule).filter(|rule| !has_kernel(rule));
            let place = *places.entry(rule).or_insert_with(|| {
                groups.push((rule, Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(board);
        }
        let mut left = Vec::new();
        for (rule, mut boards) in groups {
            if !(self.suits_card(&boards) && self.try_group(rule, &mut boards)?) {
                left.extend(boards);
            }
        }
        Ok(left)
    }

    fn suits_card(&self, boards: &[Board]) -> bool {
        let factory = &self.batch.config.factory;
        (factory.kind != EngineKind::Auto || self.repays_card(boards)) && factory.resolved() == EngineKind::Gpu
    }

    fn repays_card(&self, boards: &[Board]) -> bool {
        let cells = (boards.len() * self.cells()) as u64;
        let repays = |slowness: u64| {
            let work_a_cell = self.batch.generations.saturating_mul(slowness);
            work_a_cell >= COPYING && work_a_cell.saturating_mul(cells) >= WORTH_A_CARD
        };
        // The rules are looked at last, since there may be many. A sample of them will do.
        let has_others = || boards.iter().step_by(boards.len() / 16 + 1).any(|board| self.counts(board.rule).is_none());
        cells >= LARGE_BOARD as u64 && (repays(1) || repays(OTHER_BOARDS) && has_others())
    }

    /// Says whether the card has stepped the boards.
    fn try_group(&self, rule: Option<&Rule>, boards: &mut [Board]) -> Result<bool> {
        let factory = &self.batch.config.factory;
        let (gpu, _) = factory.trusted_device()?;
        let stepped = gpu.shielded(|| match rule {
            None => self.step_with_rules_as_data(&gpu, boards),
            Some(rule) => self.step_under(rule, boards),
        });
        match stepped.unwrap_or_else(|error| Err(error.into())) {
            Ok(stepped) => Ok(stepped),
            Err(Error::Core(CoreError::Device(cause))) => {
                DeviceFailure { cause, rebuilt_from: Some(Generation(0)), falls_back_to_cpu: true }
                    .report(&self.batch.config);
                Ok(false)
            }
            Err(Error::Core(CoreError::Memory { .. } | CoreError::TooIntricate))
                if factory.kind == EngineKind::Auto =>
            {
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    fn step_with_rules_as_data(&self, gpu: &Gpu, boards: &mut [Board]) -> Result<bool> {
        let size = self.batch.spec.size();
        let planes = boards.iter().map(|board| board.rule.planes()).max().unwrap_or(1);
        let words = Bitmap::bytes_for(size.width(), size.height(), planes) as usize / 8;
        let task = CELLS_A_TASK.div_ceil(self.cells());
        // With more planes, fewer boards fit a buffer.
        for boards in boards.chunks_mut(boards.len().div_ceil(planes as usize)) {
            let mut cells = Bitmap::new(size.width(), size.height() * boards.len() as u32, planes);
            map_on(self.pool, cells.words_mut().chunks_mut(task * words).zip(boards.chunks(task)), |(part, boards)| {
                for (own, board) in part.chunks_mut(words).zip(boards) {
                    own.copy_from_slice(Bitmap::from_states(size.width(), planes, board.before).words());
                }
            });
            let rules = boards.iter().take(self.batch.rules.len()).map(|board| board.rule).collect::<Vec<_>>();
            let job = Boards {
                size,
                wraps: self.batch.spec.topology == Topology::TORUS,
                rules: &rules,
                generations: self.batch.generations,
                report: &|generations| self.report(generations * boards.len() as u64),
            };
            teralife_gpu::batch::step(&job, &mut cells, gpu)?;
            map_on(self.pool, boards.iter_mut().zip((0..).step_by(size.height() as usize)), |(board, top)| {
                for (row, states) in (top..).zip(board.after.chunks_mut(size.width() as usize)) {
                    cells.states_row(0, row, states);
                }
            });
        }
        Ok(true)
    }

    /// Says whether the boards were for the card, which `auto` does not trouble with one small board at a time.
    fn step_under(&self, rule: &Rule, boards: &mut [Board]) -> Result<bool> {
        let factory = &self.batch.config.factory;
        let spec = self.spec_under(rule);
        spec.check()?;
        let Some(mosaic) = Mosaic::new(&spec, boards.len()).filter(|_| self.cells() < LARGE_BOARD) else {
            if self.cells() < LARGE_BOARD && factory.kind == EngineKind::Auto {
                return Ok(false);
            }
            let mut engine = factory.build(spec)?;
            return boards.iter_mut().try_for_each(|board| self.step_alone(&mut *engine, board)).map(|()| true);
        };
        let mut engine = factory.mosaic_on_gpu(mosaic, *rule)?;
        let [width, height] = mosaic.sides();
        let mut cells = Bitmap::new(width, height, rule.planes());
        let words_in_row = Bitmap::bytes_for(width, mosaic.slot[1], rule.planes()) as usize / 8;
        for boards in boards.chunks_mut(mosaic.capacity()) {
            let rows = cells.words_mut().chunks_mut(words_in_row).zip(boards.chunks(mosaic.boards_in_row()));
            map_on(self.pool, rows, |(words, boards)| {
                words.copy_from_slice(mosaic.packed_row(boards.iter().map(|board| board.before)).words())
            });
            cells = self.stepped_by(&mut *engine, &cells, boards.len())?;
            map_on(self.pool, boards.iter_mut().enumerate(), |(place, board)| {
                mosaic.unpack(&cells, place, board.after)
            });
        }
        Ok(true)
    }
}
