//! Changes to a board. Each is deterministic, so that a journal of them can be replayed.

use teralife_core::{
    engine::{Engine, Spec},
    grid::{Area, Bitmap, Blend, Cell, Soup, Transform},
    progress::Progress,
};

use super::{InitialState, Patch, initial::fill};
use crate::{Result, engines::EngineFactory};

/// The most cells that an edit reads back to make its undoing instant. Beyond it, undo replays.
const WORTH_KEEPING: u64 = 1 << 22;

#[derive(Clone)]
pub enum Edit {
    /// In order.
    Put(Vec<Patch>, Blend),
    Fill(Area, Soup),
    ClearOutside(Area),
    /// All but this area goes on a generation, as if the area were empty.
    AdvanceOutside(Area),
    /// The area, and the corner of where it lands.
    Transform(Area, Transform, Cell),
    /// So many dead cells, chosen by a seed, come to life.
    Scatter(u64, u64),
    /// The cells that still fit are kept.
    SetSpec(Spec),
    Restart(InitialState),
}

impl Edit {
    pub fn put(at: Cell, cells: &Bitmap, blend: Blend) -> Result<Self> {
        Ok(Self::Put(vec![Patch::new(at, cells)?], blend))
    }

    /// Otherwise a new engine is built beside the old, which a failure therefore leaves alone.
    pub(super) fn works_in_place(&self, old: &Spec) -> bool {
        match self {
            Self::SetSpec(spec) | Self::Restart(InitialState { spec, .. }) => spec.has_layout_of(old),
            _ => true,
        }
    }

    pub(super) fn apply(
        &self,
        engine: &mut Box<dyn Engine>,
        factory: &EngineFactory,
        progress: &Progress,
    ) -> Result<()> {
        let in_place = self.works_in_place(&engine.spec());
        match *self {
            Self::Put(ref patches, blend) => patches.iter().try_for_each(|patch| patch.write(&mut **engine, blend))?,
            Self::Fill(area, soup) => fill(&mut **engine, area, soup, progress)?,
            Self::ClearOutside(kept) => clear_outside(&mut **engine, kept, progress)?,
            Self::AdvanceOutside(kept) => advance_outside(&mut **engine, kept)?,
            Self::Transform(area, transform, to) => engine.transform(area, transform, to, progress)?,
            Self::Scatter(count, seed) => scatter(&mut **engine, count, seed, progress)?,
            Self::SetSpec(spec) | Self::Restart(InitialState { spec, .. }) if spec.check().is_err() => spec.check()?,
            Self::SetSpec(spec) if in_place => engine.set_spec(spec)?,
            Self::SetSpec(spec) => *engine = engine.copied(spec, progress)?,
            Self::Restart(ref initial) if in_place => initial.reload(&mut **engine, progress)?,
            Self::Restart(ref initial) => {
                let mut new = factory.build(initial.spec)?;
                initial.load(&mut *new, progress)?;
                *engine = new;
            }
        }
        Ok(())
    }

    /// Where it can change cells of a board that stays in place.
    fn area(&self, spec: &Spec) -> Option<Area> {
        match *self {
            Self::Put(ref patches, _) => patches.iter().map(|patch| patch.area).reduce(Area::union),
            Self::Fill(area, _) => Some(area),
            Self::Transform(area, transform, to) => Some(area.union(transform.image(area, area).offset(to))),
            Self::ClearOutside(_) | Self::AdvanceOutside(_) | Self::Scatter(..) | Self::Restart(_) => Some(spec.area()),
            Self::SetSpec(_) => None,
        }
    }

    /// About how many cells it moves, where that can be cancelled part way.
    pub(super) fn cells(&self, spec: &Spec) -> u64 {
        if matches!(self, Self::Put(..)) { 0 } else { self.area(spec).map_or(0, Area::cells) }
    }

    /// The edit that would take this one back, where there is a cheap one.
    pub(super) fn inverse(&self, engine: &dyn Engine) -> Result<Option<Self>> {
        let old = engine.spec();
        match self {
            Self::SetSpec(new) => Ok(new.has_layout_of(&old).then_some(Self::SetSpec(old))),
            Self::Restart(_) => Ok(None),
            _ => {
                let small = self.area(&old).filter(|area| area.cells() <= WORTH_KEEPING);
                small.map(|area| Ok(Self::Put(Patch::read_all(engine, area)?, Blend::Replace))).transpose()
            }
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        if let Self::Put(patches, _) = self { Patch::bytes(patches) } else { 0 }
    }
}

fn clear_outside(engine: &mut dyn Engine, kept: Area, progress: &Progress) -> Result<()> {
    let whole = engine.area();
    let above_and_below = [0..kept.top, kept.bottom()..whole.height].map(|rows| Area::spanning(whole.columns(), rows));
    let beside = [0..kept.left, kept.right()..whole.width].map(|columns| Area::spanning(columns, kept.rows()));
    let mut parts = above_and_below.into_iter().chain(beside).filter(|part| part.cells() > 0);
    parts.try_for_each(|part| fill(engine, part, Soup::EMPTY, progress))
}

fn advance_outside(engine: &mut dyn Engine, kept: Area) -> Result<()> {
    let lifted = Patch::read_all(engine, kept)?;
    engine.fill(kept, Soup::EMPTY)?;
    engine.step(1)?;
    lifted.iter().try_for_each(|patch| patch.write(engine, Blend::Over))
}

/// Tries the board's cells in a shuffled order, each once, until `count` of them were dead.
fn scatter(engine: &mut dyn Engine, count: u64, seed: u64, progress: &Progress) -> Result<()> {
    let board = engine.area();
    let dead = board.cells() - engine.stats(board)?.population;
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
        progress.report(count.min(dead) - wanted, count.min(dead))?;
        wanted -= engine.scatter(&cells.by_ref().take(wanted.min(1 << 20) as usize).collect::<Vec<_>>())?;
    }
    Ok(())
}
