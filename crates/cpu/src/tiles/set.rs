//! Sets of tiles.

use super::{
    border::Border,
    change::Change,
    store::{ABSENT, Store, TileId},
};

/// A bit for each id.
#[derive(Default)]
pub struct TileSet(Vec<u64>);

impl TileSet {
    /// An empty set with room for every id in the store.
    pub fn new(store: &Store) -> Self {
        Self(vec![0; store.id_limit().div_ceil(64)])
    }

    pub fn make_room(&mut self, store: &Store) {
        self.0.resize(store.id_limit().div_ceil(64), 0);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Adds the ids of `other`, for which there has to be room.
    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    #[inline]
    pub fn set_if(&mut self, id: TileId, condition: bool) {
        self.0[id as usize / 64] |= u64::from(condition) << (id % 64);
    }

    /// Adds a changed tile and the neighbours that the change reaches. Says whether it may reach other tiles too.
    #[inline]
    pub fn spread(&mut self, store: &Store, border: &Border, id: TileId, change: Change) -> bool {
        self.set_if(id, true);
        let mut reaches_absent = false;
        for (direction, &neighbour) in store.neighbours(id).iter().enumerate() {
            self.set_if(neighbour, change.reaches(direction) & (neighbour != ABSENT));
            reaches_absent |= change.reaches(direction) & (neighbour == ABSENT);
        }
        reaches_absent | border.is_near(store.place(id))
    }

    pub fn has(&self, id: TileId) -> bool {
        self.0[id as usize / 64] >> (id % 64) & 1 == 1
    }

    pub fn ids(&self) -> impl Iterator<Item = TileId> {
        (0..).step_by(64).zip(&self.0).flat_map(|(first, &word)| {
            let mut left = word;
            (0..word.count_ones()).map(move |_| {
                let bit = left.trailing_zeros();
                left &= left - 1;
                first + bit
            })
        })
    }
}
