//! One thread's part in finishing a pass. A thread tends to get the tiles that it has stepped, which are in its cache.

use super::{
    batch::Outcome,
    border::Border,
    change::Change,
    set::TileSet,
    store::{Rows, Store, TileId},
};

pub struct Share<'a> {
    outcomes: &'a [Outcome],
    /// The part of the store that has these outcomes' tiles, and the id at which it starts.
    cells: &'a mut [Rows],
    first: TileId,
}

/// What a share has found.
pub struct Findings {
    pub changed: TileSet,
    pub woken: TileSet,
    /// The changes that may reach tiles that have yet to be made, or that lie across a join.
    pub far_reaching: Vec<(TileId, Change)>,
}

impl<'a> Share<'a> {
    /// Groups have ids in order, so each share can be given a part of the store of its own.
    pub fn all(
        first_id_of: impl Fn(usize) -> TileId,
        outcomes: &'a [Outcome],
        mut cells: &'a mut [Rows],
        planes: usize,
        count: usize,
    ) -> Vec<Self> {
        let mut shares = Vec::with_capacity(count);
        for share in (0..count).rev() {
            let groups = outcomes.len() * share / count..outcomes.len() * (share + 1) / count;
            if !groups.is_empty() {
                let first = first_id_of(groups.start);
                let (before, own) = cells.split_at_mut(first as usize * planes);
                shares.push(Self { outcomes: &outcomes[groups], cells: own, first });
                cells = before;
            }
        }
        shares.reverse();
        shares
    }

    /// Copies the outcomes into the store.
    pub fn finish(self, store: &Store, border: &Border) -> Findings {
        let mut changed = TileSet::new(store);
        let mut woken = TileSet::new(store);
        let mut far_reaching = Vec::new();
        for outcome in self.outcomes {
            for (&(id, change), planes) in outcome.changed.iter().zip(outcome.cells.chunks(store.planes)) {
                let old = &mut self.cells[(id - self.first) as usize * store.planes..];
                old.iter_mut().zip(planes).for_each(|(old, new)| *old = *new);
                changed.set_if(id, true);
                if woken.spread(store, border, id, change) {
                    far_reaching.push((id, change));
                }
            }
        }
        Findings { changed, woken, far_reaching }
    }
}
