//! The set of tiles that the next pass steps.

use super::{
    border::Border,
    change::Change,
    store::{ABSENT, Store, TileId},
};

/// A bit for each tile, set if the tile is to be stepped in the next pass.
#[derive(Default)]
pub struct Awake(pub Vec<u64>);

impl Awake {
    #[inline]
    pub fn set_if(&mut self, id: TileId, condition: bool) {
        self.0[id as usize / 64] |= u64::from(condition) << (id % 64);
    }

    /// Wakes a changed tile and the neighbours that the change reaches. Says whether it may reach other tiles too.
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
