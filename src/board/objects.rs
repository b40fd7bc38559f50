//! Counting and identifying the objects on a [`Board`].

use teralife_sim::census::CensusTaker;

use super::Board;
use crate::{
    Census, Identification, Result,
    census::{Stepping, count},
};

impl Board {
    /// Counts every object on the board as it is.
    ///
    /// ```
    /// let mut board = teralife::Setup::named("r-pentomino").build()?;
    /// board.step(1103)?;
    /// let census = board.census()?;
    /// assert_eq!((census.total, census.objects[0].name.as_deref()), (25, Some("block")));
    /// # Ok::<(), teralife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rule has no lasting background for objects to be in, as a table that gives birth from nothing has not.
    pub fn census(&self) -> Result<Census> {
        let taker = CensusTaker::new(self.threads)?;
        Ok(count(&mut self.simulation.lock(), Stepping::Generations(0), &taker, &self.progress)?.census()?)
    }

    /// Steps until nothing will happen any more but what is counted, or for at most `limit` generations, and counts.
    ///
    /// # Errors
    /// As [`Self::census`] and [`Self::step`].
    pub fn settle(&mut self, limit: u64) -> Result<Census> {
        let taker = CensusTaker::new(self.threads)?;
        let outcome = count(self.simulation.get_mut(), Stepping::Settle(limit), &taker, &self.progress);
        Ok(self.note_ending(outcome)?.census()?)
    }

    /// Identifies the board's cells as one pattern on the infinite plane, by running a copy. The run gives up after
    /// `limit` generations, or after ten million.
    ///
    /// ```
    /// let found = teralife::Setup::text("bo$2bo$3o!").build()?.identify(1000)?;
    /// assert_eq!((found.kind, found.period, found.name), (teralife::Kind::Spaceship, Some(4), Some("glider")));
    /// # Ok::<(), teralife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the cells' box is larger than 16384x16384.
    pub fn identify(&self, limit: u64) -> Result<Identification> {
        Ok(Identification::of_board(&mut self.simulation.lock(), limit, &self.progress)?)
    }
}
