//! Changes to a board. Each is deterministic, so that a journal of them can be replayed.

use super::{Board, Recipe, patch::Patch};
use crate::{
    engine::{Engine, Setup, Spec},
    error::Result,
    grid::{Area, Blend, Cell, Soup, Turn},
};

/// The most cells that an edit reads back to make its undoing instant. Beyond it, undo replays.
const WORTH_KEEPING: u64 = 1 << 22;

#[derive(Clone)]
pub enum Edit {
    /// In order.
    Put(Vec<Patch>, Blend),
    Fill(Area, Soup),
    ClearOutside(Area),
    /// The area, and the corner of where it lands.
    Turn(Area, Turn, Cell),
    /// So many dead cells, chosen by a seed, come to life.
    Scatter(u64, u64),
    Respec(Spec),
    Restart(Recipe),
}

impl Edit {
    pub fn apply(&self, board: &mut Board, setup: &mut Setup) -> Result<()> {
        let engine = &mut *board.engine;
        match *self {
            Self::Put(ref patches, blend) => patches.iter().try_for_each(|patch| patch.write(engine, blend)),
            Self::Fill(area, soup) => engine.fill(area, soup),
            Self::ClearOutside(kept) => {
                let whole = engine.area();
                let above_and_below =
                    [0..kept.top, kept.bottom()..whole.height].map(|rows| Area::spanning(whole.columns(), rows));
                let beside =
                    [0..kept.left, kept.right()..whole.width].map(|columns| Area::spanning(columns, kept.rows()));
                let mut parts = above_and_below.into_iter().chain(beside).filter(|part| part.cells() > 0);
                parts.try_for_each(|part| engine.fill(part, Soup::EMPTY))
            }
            Self::Turn(area, turn, to) => engine.turn(area, turn, to),
            Self::Scatter(count, seed) => scatter(engine, count, seed),
            Self::Respec(spec) => board.set_spec(spec),
            Self::Restart(ref recipe) => board.restart(setup, recipe),
        }
    }

    /// The edit that would take this one back, where there is a cheap one.
    pub fn inverse(&self, engine: &dyn Engine) -> Result<Option<Self>> {
        let old = engine.spec();
        let changed = match *self {
            Self::Respec(new) if (new.size, new.rule.states()) == (old.size, old.rule.states()) => {
                return Ok(Some(Self::Respec(old)));
            }
            Self::Put(ref patches, _) => patches.iter().map(|patch| patch.area).reduce(Area::union),
            Self::Fill(area, _) => Some(area),
            Self::Turn(area, turn, to) => Some(area.union(turn.image(area, area).offset(to))),
            Self::ClearOutside(_) | Self::Scatter(..) => Some(engine.area()),
            Self::Respec(_) | Self::Restart(_) => None,
        };
        let small = changed.filter(|area| area.cells() <= WORTH_KEEPING);
        small.map(|area| Ok(Self::Put(Patch::read_all(engine, area)?, Blend::Replace))).transpose()
    }

    pub fn bytes(&self) -> u64 {
        if let Self::Put(patches, _) = self { Patch::bytes(patches) } else { 0 }
    }
}

/// Tries the board's cells in a shuffled order, each once, until `count` of them were dead.
fn scatter(engine: &mut dyn Engine, count: u64, seed: u64) -> Result<()> {
    let board = engine.area();
    let dead = board.cells() - engine.census(board)?.population;
    let bits = board.cells().next_power_of_two().ilog2();
    // Each round is a bijection on `bits` bits.
    let round = |x: u64, key: u64| {
        (x ^ x >> (bits / 2 + 1)).wrapping_add(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) & ((1 << bits) - 1)
    };
    let keys = [0, 1, 2, 3].map(|index| xxhash_rust::xxh3::xxh3_64_with_seed(&[index], seed));
    let order =
        (0..1u64 << bits).map(|index| keys.into_iter().fold(index, round)).filter(|&index| index < board.cells());
    let mut cells =
        order.map(|index| Cell::new((index % u64::from(board.width)) as u32, (index / u64::from(board.width)) as u32));
    let mut wanted = count.min(dead);
    while wanted > 0 {
        wanted -= engine.scatter(&cells.by_ref().take(wanted.min(1 << 20) as usize).collect::<Vec<_>>())?;
    }
    Ok(())
}
