//! The tiles that exist, each with its cells and its eight neighbours.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::shape::{HEIGHT, TilePlace};

/// One plane of a tile.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Rows(pub [u64; HEIGHT]);

pub type TileId = u32;

/// Stands for any tile that does not exist. Its cells are always dead, so a halo is gathered with no branch.
pub const ABSENT: TileId = 0;

/// The steps to a tile's neighbours, in reading order. The opposite of direction `n` is `7 - n`.
const DIRECTIONS: [[i64; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

impl TilePlace {
    pub fn towards(self, direction: usize) -> Self {
        let [across, down] = DIRECTIONS[direction];
        Self { across: self.across + across, down: self.down + down }
    }
}

pub struct Store {
    pub planes: usize,
    /// The planes of each tile, in the order of their ids. A free id's planes are zero.
    pub cells: Vec<Rows>,
    places: Vec<TilePlace>,
    neighbours: Vec<[TileId; 8]>,
    by_place: HashTable<TileId>,
    free: Vec<TileId>,
}

impl Store {
    /// An empty store, in which `room` tiles can be made without moving any.
    pub fn new(planes: usize, room: usize) -> Self {
        let mut store = Self {
            planes,
            cells: Vec::with_capacity((room + 1) * planes),
            places: Vec::new(),
            neighbours: Vec::new(),
            by_place: HashTable::new(),
            free: Vec::new(),
        };
        store.push_absent();
        store
    }

    fn push_absent(&mut self) -> TileId {
        self.cells.resize(self.cells.len() + self.planes, Rows::default());
        self.places.push(TilePlace::default());
        self.neighbours.push([ABSENT; 8]);
        (self.places.len() - 1) as TileId
    }

    /// One more than the highest id that there has been.
    pub fn id_limit(&self) -> usize {
        self.places.len()
    }

    pub fn count(&self) -> usize {
        self.by_place.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = TileId> {
        self.by_place.iter().copied()
    }

    #[inline]
    pub fn place(&self, id: TileId) -> TilePlace {
        self.places[id as usize]
    }

    #[inline]
    pub fn neighbours(&self, id: TileId) -> &[TileId; 8] {
        &self.neighbours[id as usize]
    }

    #[inline]
    pub fn planes_of(&self, id: TileId) -> &[Rows] {
        &self.cells[id as usize * self.planes..][..self.planes]
    }

    pub fn planes_mut(&mut self, id: TileId) -> &mut [Rows] {
        &mut self.cells[id as usize * self.planes..][..self.planes]
    }

    pub fn find(&self, place: TilePlace) -> TileId {
        self.by_place.find(FxBuildHasher.hash_one(place), |&id| self.place(id) == place).map_or(ABSENT, |&id| id)
    }

    /// The tile at `place`, which is made with dead cells if there is none.
    pub fn find_or_create(&mut self, place: TilePlace) -> TileId {
        let found = self.find(place);
        if found != ABSENT {
            return found;
        }
        let id = self.free.pop().unwrap_or_else(|| self.push_absent());
        self.places[id as usize] = place;
        self.neighbours[id as usize] = std::array::from_fn(|direction| self.find(place.towards(direction)));
        self.tell_neighbours(id, id);
        let hash_of = |id: &TileId| FxBuildHasher.hash_one(self.places[*id as usize]);
        self.by_place.insert_unique(hash_of(&id), id, hash_of);
        id
    }

    /// Removes a tile whose cells are all dead.
    pub fn remove(&mut self, id: TileId) {
        if let Ok(entry) = self.by_place.find_entry(FxBuildHasher.hash_one(self.place(id)), |&other| other == id) {
            entry.remove();
            self.tell_neighbours(id, ABSENT);
            self.free.push(id);
        }
    }

    /// Makes the neighbours of tile `id` see `seen` in its place.
    fn tell_neighbours(&mut self, id: TileId, seen: TileId) {
        for (direction, neighbour) in self.neighbours[id as usize].into_iter().enumerate() {
            if neighbour != ABSENT {
                self.neighbours[neighbour as usize][7 - direction] = seen;
            }
        }
    }
}
