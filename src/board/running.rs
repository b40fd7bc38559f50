//! Stepping a [`Board`].

use std::ops::ControlFlow;

use teralife_sim::{Next, stability};

use super::Board;
use crate::{Error, Result, Stable};

impl Board {
    pub(super) fn note_ending<T>(&mut self, outcome: teralife_sim::Result<T>) -> Result<T> {
        self.out_of_room_at = outcome.as_ref().is_err_and(|error| error.is_out_of_room()).then(|| self.generation());
        Ok(outcome?)
    }

    /// Steps so many generations.
    ///
    /// # Errors
    /// [`Error::OutOfRoom`](crate::Error::OutOfRoom) if a growing board cannot grow. The board is then at the last
    /// generation that is sure to be right, and can go on once [`Self::set_max_size`] has given it more room.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        let outcome = self.simulation.get_mut().run(generations, &self.progress);
        self.note_ending(outcome)
    }

    /// Steps so many generations, and shows the board to `watch` at intervals of `every` generations and at the end. If
    /// `watch` breaks, the run stops and returns the value.
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    ///
    /// let mut board = teralife::Board::from_text("b2o$2o$bo!", teralife::EngineKind::Cpu)?;
    /// let crowded = board.run(1000, 1, |board| {
    ///     Ok(if board.population()? > 100 { Break(board.generation()) } else { Continue(()) })
    /// })?;
    /// assert_eq!(crowded, Break(board.generation()));
    /// # Ok::<(), teralife::Error>(())
    /// ```
    pub fn run<T>(
        &mut self,
        generations: u64,
        every: u64,
        mut watch: impl FnMut(&Self) -> Result<ControlFlow<T>>,
    ) -> Result<ControlFlow<T>> {
        let mut left = generations;
        while left > 0 {
            let count = every.clamp(1, left);
            self.step(count)?;
            left -= count;
            if let ControlFlow::Break(value) = watch(self)? {
                return Ok(ControlFlow::Break(value));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Steps so many generations, and gives the population at the start, at intervals of `every` generations and at the end.
    ///
    /// # Errors
    /// As [`Self::step`], and if there is no memory for the list.
    pub fn populations(&mut self, generations: u64, every: u64) -> Result<Vec<u128>> {
        let count = generations.div_ceil(every.max(1)).saturating_add(1);
        let mut populations = Vec::new();
        let reserved = usize::try_from(count).is_ok_and(|count| populations.try_reserve_exact(count).is_ok());
        if !reserved {
            return Err(Error::NoMemory(format!("{count} populations")));
        }
        let simulation = self.simulation.get_mut();
        let last = simulation.generation().0.checked_add(generations).ok_or(teralife_sim::Error::LastGeneration)?;
        let outcome = simulation.run_with_pauses(teralife_core::Generation(last), &self.progress, |simulation| {
            populations.push(simulation.count_all()?.population);
            Ok(Next::After(every))
        });
        self.note_ending(outcome).map(|()| populations)
    }

    /// Steps until the whole board dies or repeats, or gives up after `limit` generations.
    pub fn run_until_stable(&mut self, limit: u64) -> Result<Option<Stable>> {
        let simulation = self.simulation.get_mut();
        let last = simulation.generation().plus(limit);
        let outcome = stability::run_until_stable(simulation, last, &self.progress);
        self.note_ending(outcome)
    }
}
