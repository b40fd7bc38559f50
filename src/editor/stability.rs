//! Notices when a board dies or repeats.

use std::{collections::HashMap, fmt};

use super::{Board, patch::Patch};
use crate::{
    error::Result,
    grid::{Blend, Generation},
};

/// The longest period that is sure to be found.
const LONGEST_PERIOD: usize = 1 << 21;

/// From generation `since` on, the board repeats every `period` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stable {
    pub since: Generation,
    pub period: u64,
    pub died: bool,
}

impl fmt::Display for Stable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { since, died: true, .. } => write!(f, "the board died at generation {since}"),
            Self { since, period: 1, .. } => write!(f, "the board is still (period 1) from generation {since}"),
            Self { since, period, .. } => write!(f, "the board repeats with period {period} from generation {since}"),
        }
    }
}

/// It must be shown every generation.
#[derive(Default)]
pub struct Watch {
    /// Generations by fingerprint, in two halves so that the older can be dropped.
    seen: [HashMap<u64, Generation>; 2],
}

impl Watch {
    /// Whether nothing lives, or ever will.
    pub fn death(board: &Board) -> Result<Option<Stable>> {
        let dead = !board.spec().rule.has_b0() && board.engine.census(board.engine.area())?.population == 0;
        Ok(dead.then_some(Stable { since: board.generation, period: 1, died: true }))
    }

    /// Leaves the board as it found it.
    pub fn observe(&mut self, board: &mut Board) -> Result<Option<Stable>> {
        let fingerprint = board.engine.fingerprint()?;
        if fingerprint == 0
            && let Some(death) = Self::death(board)?
        {
            return Ok(Some(death));
        }
        if let Some(&since) = self.seen.iter().find_map(|seen| seen.get(&fingerprint)) {
            let period = since.until(board.generation);
            if period > 0 && repeats(board, period)? {
                return Ok(Some(Stable { since, period, died: false }));
            }
        }
        if self.seen[0].len() == LONGEST_PERIOD {
            self.seen = [HashMap::new(), std::mem::take(&mut self.seen[0])];
        }
        self.seen[0].insert(fingerprint, board.generation);
        Ok(None)
    }
}

/// Steps on by `period` and compares every cell.
fn repeats(board: &mut Board, period: u64) -> Result<bool> {
    let engine = &mut *board.engine;
    let before = Patch::read_all(engine, engine.area())?;
    engine.step(period)?;
    for strip in &before {
        if strip.cells()? != engine.read(strip.area)? {
            return before.iter().try_for_each(|strip| strip.write(engine, Blend::Replace)).map(|()| false);
        }
    }
    Ok(true)
}
