//! Changes to a board. Each is deterministic, so that a journal of them can be replayed.

use teralife_core::{Bitmap, Blend, Bounds, Cells, Coord, Engine, Extent, Progress, Soup, Span, Spec, Transform};

use super::{InitialState, Patch, initial::fill};
use crate::{EngineFactory, Result, engines::plane_engine::copy_cells};

/// The most cells that an edit reads back so that it can be undone at once. A larger edit is undone by a replay.
const WORTH_KEEPING: u64 = 1 << 22;

#[derive(Clone)]
pub enum Edit {
    /// The patches are written in order.
    Put(Vec<Patch>, Blend),
    Fill(Bounds, Soup),
    ClearOutside(Bounds),
    /// Steps everything outside this rectangle by a generation, as if the rectangle were empty.
    AdvanceOutside(Bounds),
    /// Turns or flips the rectangle, and puts the result's corner at the coordinate.
    Transform(Bounds, Transform, Coord),
    /// Brings to life `count` dead cells of a rectangle, which the seed chooses.
    Scatter {
        within: Bounds,
        count: u64,
        seed: u64,
    },
    /// Gives the board another spec. The cells that still fit are kept.
    SetSpec(Spec),
    Restart(InitialState),
}

impl Edit {
    pub fn put(at: Coord, cells: &Bitmap, blend: Blend) -> Result<Self> {
        Ok(Self::Put(vec![Patch::new(at, cells)?], blend))
    }

    /// Whether the edit changes the board in place, so that a failure spoils the cells. Otherwise a new board is built.
    pub(super) fn works_in_place(&self, old: &dyn Cells) -> bool {
        match self {
            Self::SetSpec(spec) => spec.has_layout_of(&old.spec()),
            Self::Restart(_) if old.holder().is_some() => false,
            // A board that has grown starts small again.
            Self::Restart(initial) => initial.spec.has_layout_of(&old.spec()) && old.frame() == initial.spec.bounds(),
            _ => true,
        }
    }

    pub(super) fn apply(
        &self,
        engine: &mut Box<dyn Engine>,
        factory: &EngineFactory,
        progress: &Progress,
    ) -> Result<()> {
        match *self {
            Self::Put(ref patches, blend) => Patch::write_all(patches, &mut **engine, blend, &Progress::new())?,
            Self::Fill(bounds, soup) => fill(&mut **engine, bounds, soup, progress)?,
            Self::ClearOutside(kept) => clear_outside(&mut **engine, kept, progress)?,
            Self::AdvanceOutside(kept) => advance_outside(&mut **engine, kept)?,
            Self::Transform(bounds, transform, to) => engine.transform(bounds, transform, to, progress)?,
            Self::Scatter { within, count, seed } => scatter(&mut **engine, within, count, seed, progress)?,
            Self::SetSpec(spec) if spec.is_plane() != engine.spec().is_plane() => {
                let mut new = factory.build(spec)?;
                copy_cells(&**engine, &mut *new, progress)?;
                *engine = new;
            }
            Self::SetSpec(spec) => engine.set_spec(spec, progress)?,
            Self::Restart(ref initial) if self.works_in_place(&**engine) => initial.reload(&mut **engine, progress)?,
            Self::Restart(ref initial) => {
                let mut new = factory.build(initial.spec)?;
                initial.load(&mut *new, progress)?;
                *engine = new;
            }
        }
        Ok(())
    }

    /// Gives the rectangle in which the edit puts cells, if the edit has one.
    pub fn bounds(&self) -> Option<Bounds> {
        match *self {
            Self::Put(ref patches, _) => Patch::bounds_of(patches),
            Self::Fill(bounds, _) | Self::Scatter { within: bounds, .. } => Some(bounds),
            Self::Transform(bounds, transform, to) => Some(bounds.union(transform.landing(bounds, to))),
            Self::ClearOutside(_) | Self::AdvanceOutside(_) | Self::SetSpec(_) | Self::Restart(_) => None,
        }
    }

    /// Estimates the cells that the edit moves. An edit that is not cancelled part way counts as 0.
    pub(super) fn cells(&self, board: &dyn Cells) -> u64 {
        match self {
            Self::Put(..) | Self::SetSpec(_) => 0,
            _ => self.bounds().map_or(u64::MAX, Bounds::cells).min(board.stored_cells()),
        }
    }

    /// Gives the edit that would take this one back, if there is a cheap one.
    pub(super) fn inverse(&self, board: &dyn Cells) -> Result<Option<Self>> {
        let old = board.spec();
        let changed = match self {
            Self::SetSpec(new) => return Ok(new.has_layout_of(&old).then_some(Self::SetSpec(old))),
            Self::Put(patches, _) if patches.iter().map(|patch| patch.bounds.cells()).sum::<u64>() <= WORTH_KEEPING => {
                let old_cells = patches.iter().rev().map(|patch| Patch::read(board, patch.bounds));
                return Ok(Some(Self::Put(old_cells.collect::<Result<_>>()?, Blend::Replace)));
            }
            Self::ClearOutside(_) => board.count_all()?.bounds,
            Self::AdvanceOutside(_) if !old.grows() => Some(old.bounds()),
            _ => self.bounds(),
        };
        let small = changed.filter(|bounds| bounds.cells() <= WORTH_KEEPING);
        small.map(|bounds| Ok(Self::Put(Patch::read_all(board, bounds)?, Blend::Replace))).transpose()
    }

    pub(super) fn bytes(&self) -> u64 {
        if let Self::Put(patches, _) = self { Patch::bytes(patches) } else { 0 }
    }
}

fn clear_outside(engine: &mut dyn Engine, kept: Bounds, progress: &Progress) -> Result<()> {
    let Some(live) = engine.count_all()?.bounds else { return Ok(()) };
    let [across, down] = live.union(kept).spans();
    let [kept_across, kept_down] = kept.spans();
    let round = |whole: Span, kept: Span| [Span { end: kept.start, ..whole }, Span { start: kept.end, ..whole }];
    let above_and_below = round(down, kept_down).map(|rows| [across, rows]);
    let beside = round(across, kept_across).map(|columns| [columns, kept_down]);
    let mut parts =
        above_and_below.into_iter().chain(beside).filter_map(|spans| Bounds::of_spans(spans).intersect(live));
    parts.try_for_each(|part| fill(engine, part, Soup::EMPTY, progress))
}

fn advance_outside(engine: &mut dyn Engine, kept: Bounds) -> Result<()> {
    let lifted = engine.count(kept)?.bounds;
    let parts = engine.occupied()?.into_iter().filter_map(|part| part.intersect(lifted?));
    let lifted = parts.map(|part| Patch::read(engine, part)).collect::<Result<Vec<_>>>()?;
    engine.fill(kept, Soup::EMPTY)?;
    engine.step(1)?;
    Patch::write_all(&lifted, engine, Blend::Over, &Progress::new())
}

/// Tries the cells of `board` in a shuffled order, each once, until `count` of them were dead.
fn scatter(engine: &mut dyn Engine, board: Bounds, count: u64, seed: u64, progress: &Progress) -> Result<()> {
    let dead = Extent::covering(board)?.size.cells() - engine.count(board)?.population as u64;
    let bits = board.cells().next_power_of_two().ilog2();
    // Each round is a bijection on `bits` bits.
    let round = |x: u64, key: u64| {
        (x ^ x >> (bits / 2 + 1)).wrapping_add(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) & ((1 << bits) - 1)
    };
    let keys = [0, 1, 2, 3].map(|index| xxhash_rust::xxh3::xxh3_64_with_seed(&[index], seed));
    let order =
        (0..1u64 << bits).map(|index| keys.into_iter().fold(index, round)).filter(|&index| index < board.cells());
    let mut cells =
        order.map(|index| Coord::new(board.x + (index % board.width) as i64, board.y + (index / board.width) as i64));
    let mut wanted = count.min(dead);
    while wanted > 0 {
        progress.report(count.min(dead) - wanted, count.min(dead))?;
        wanted -= engine.scatter(&cells.by_ref().take(wanted.min(1 << 20) as usize).collect::<Vec<_>>())?;
    }
    Ok(())
}
