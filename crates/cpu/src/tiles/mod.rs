//! The sparse stepper: small tiles, which exist only near live cells and are stepped only near change.
//!
//! A tile is 48 cells by 32, so that with a halo of 8 each row is one word:
//!
//! ```text
//! bit 0   8                      56  64
//!     | W |       own cells       | E |     8 rows of the northern tiles, 32 own rows, 8 of the southern
//! ```
//!
//! A pass is up to 8 generations. If nothing in a tile or its halo differs from the pass before, the next pass would
//! leave the tile as it is, so the tile sleeps. Still lifes sleep, and so do periods 2, 4 and 8.

mod batch;
mod border;
mod change;
mod mirror;
mod store;

use std::time::Instant;

use batch::{Outcome, Pass};
use border::Border;
use change::Change;
use rayon::prelude::*;
use store::{ABSENT, HALO, HEIGHT, Rows, Store, TileId, TilePlace, WIDTH};
use teralife_core::{Bounds, Spec};

use crate::kernels::RangeOneKernels;

pub use mirror::TiledBitmap;

/// The number of generations in a whole pass.
pub const PASS: u32 = HALO as u32;
/// The cells in a tile, and the sides of a tile with its halo.
pub const CELLS: u64 = (WIDTH * HEIGHT) as u64;
pub const WINDOW: [u32; 2] = [(WIDTH + 2 * HALO) as u32, (HEIGHT + 2 * HALO) as u32];

/// The tiles that a thread takes at a time.
const GROUP: usize = 64;
/// A thread looks at the clock after this many groups under Life, which is about three milliseconds of work.
const GROUPS_A_WAVE: usize = 256;
/// The number of groups under Life below which handing work to other threads costs more than it saves.
const GROUPS_WORTH_SHARING: usize = 3;

/// A bit for each tile, set if the tile is to be stepped in the next pass.
#[derive(Default)]
struct Awake(Vec<u64>);

impl Awake {
    #[inline]
    fn set_if(&mut self, id: TileId, condition: bool) {
        self.0[id as usize / 64] |= u64::from(condition) << (id % 64);
    }

    fn has(&self, id: TileId) -> bool {
        self.0[id as usize / 64] >> (id % 64) & 1 == 1
    }

    fn ids(&self) -> impl Iterator<Item = TileId> {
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

struct Tiles {
    store: Store,
    border: Border,
    awake: Awake,
    /// Under a rule with birth from nothing, an empty tile does not stay empty, so none is ever removed.
    keeps_empty_tiles: bool,
    /// The length of the last pass, over which the sleeping tiles did not change.
    quiet_for: u32,
    /// The tiles of the pass under way, in the order of their ids, and an outcome for each group of them.
    due: Vec<TileId>,
    outcomes: Vec<Outcome>,
    /// The length of the unfinished pass, and the next group that it has to step.
    in_flight: Option<(u32, usize)>,
}

impl Tiles {
    /// An empty board, with room for `room` tiles.
    fn new(spec: &Spec, room: usize) -> Self {
        let mut tiles = Self {
            store: Store::new(spec.rule.planes() as usize, room),
            border: Border::new(spec),
            awake: Awake(vec![0]),
            keeps_empty_tiles: spec.rule.births_from_nothing(),
            quiet_for: 1,
            due: Vec::new(),
            outcomes: Vec::new(),
            in_flight: None,
        };
        if tiles.keeps_empty_tiles {
            tiles.wake(tiles.border.board);
        }
        tiles
    }

    fn planes_at(&self, place: TilePlace) -> &[Rows] {
        self.store.planes_of(self.store.find(place))
    }

    /// Replaces the cells of a tile, and abandons any unfinished pass.
    fn put(&mut self, place: TilePlace, planes: &[Rows]) {
        let old = self.planes_at(place);
        let change = Change::of_rows(|row| old.iter().zip(planes).fold(0, |any, (a, b)| any | a.0[row] ^ b.0[row]));
        if change != Change::NONE {
            self.in_flight = None;
            let id = self.wake_tile(place);
            self.store.planes_mut(id).copy_from_slice(planes);
            self.spread(id, change);
        }
    }

    fn wake_tile(&mut self, place: TilePlace) -> TileId {
        let id = self.store.find_or_create(place);
        self.awake.0.resize(self.store.id_limit().div_ceil(64), 0);
        self.awake.set_if(id, true);
        id
    }

    fn wake(&mut self, bounds: Bounds) {
        TilePlace::all_under(bounds).for_each(|place| _ = self.wake_tile(place));
    }

    /// Wakes a tile that has changed, and every tile that has the change in its halo.
    #[inline]
    fn spread(&mut self, id: TileId, change: Change) {
        self.awake.set_if(id, true);
        let neighbours = *self.store.neighbours(id);
        let mut reaches_absent = false;
        for (direction, neighbour) in neighbours.into_iter().enumerate() {
            self.awake.set_if(neighbour, change.reaches(direction) & (neighbour != ABSENT));
            reaches_absent |= change.reaches(direction) & (neighbour == ABSENT);
        }
        let place = self.store.place(id);
        if reaches_absent || self.border.is_near(place) {
            self.spread_beyond_neighbours(place, neighbours, change);
        }
    }

    /// Wakes the tiles that a change reaches and that have yet to be made, or that lie across a join.
    #[cold]
    fn spread_beyond_neighbours(&mut self, place: TilePlace, neighbours: [TileId; 8], change: Change) {
        for direction in (0..8).filter(|&direction| change.reaches(direction) && neighbours[direction] == ABSENT) {
            if place.towards(direction).bounds().intersect(self.border.board).is_some() {
                self.wake_tile(place.towards(direction));
            }
        }
        if self.border.is_near(place) {
            let reached: Vec<_> = self.border.reached_across_joins(change.bounds(place)).collect();
            reached.into_iter().for_each(|bounds| self.wake(bounds));
        }
    }

    fn wake_near_live_cells(&mut self) {
        for id in self.store.ids().collect::<Vec<_>>() {
            let planes = self.store.planes_of(id);
            self.spread(id, Change::of_rows(|row| planes.iter().fold(0, |any, plane| any | plane.0[row])));
        }
    }

    /// Works on a pass of `length` generations until it is done or the deadline comes, and says whether it is done.
    /// If `is_shared`, this must be called on a thread of the pool that is to share the work.
    fn step(&mut self, kernels: &RangeOneKernels, length: u32, is_shared: bool, deadline: Instant) -> bool {
        let resumed = self.in_flight.take().filter(|&(unfinished, _)| unfinished == length);
        let mut next = resumed.map_or(0, |(_, next)| next);
        if resumed.is_none() {
            if !length.is_multiple_of(self.quiet_for) {
                self.wake_near_live_cells();
            }
            self.due.clear();
            self.awake.ids().for_each(|id| self.due.push(id));
            self.outcomes.resize_with(self.due.len().div_ceil(GROUP), Outcome::default);
        }
        let is_shared = is_shared && self.outcomes.len() * kernels.slowness as usize >= GROUPS_WORTH_SHARING;
        let threads = if is_shared { rayon::current_num_threads() } else { 1 };
        let wave = threads * GROUPS_A_WAVE.div_ceil(kernels.slowness as usize);
        let pass = Pass { kernels, store: &self.store, border: &self.border, length: length as usize };
        while next < self.outcomes.len() {
            let due = &self.due[next * GROUP..];
            let end = self.outcomes.len().min(next + wave);
            let outcomes = &mut self.outcomes[next..end];
            if is_shared {
                due.par_chunks(GROUP).zip(outcomes).for_each(|(ids, outcome)| pass.step(ids, outcome));
            } else {
                due.chunks(GROUP).zip(outcomes).for_each(|(ids, outcome)| pass.step(ids, outcome));
            }
            next = end;
            if next < self.outcomes.len() && Instant::now() >= deadline {
                self.in_flight = Some((length, next));
                return false;
            }
        }
        self.commit(is_shared);
        self.settle();
        self.quiet_for = length;
        true
    }

    /// Copies the outcomes into the store.
    fn commit(&mut self, is_shared: bool) {
        let planes = self.store.planes;
        // Groups have ids in order, so each can be given a part of the store of its own.
        let mut rest = &mut self.store.cells[..];
        let mut parts = Vec::with_capacity(self.outcomes.len());
        for (ids, outcome) in self.due.chunks(GROUP).zip(&self.outcomes).rev() {
            let (before, part) = rest.split_at_mut(ids[0] as usize * planes);
            parts.push((ids[0], part, outcome));
            rest = before;
        }
        let copy = |(first, part, outcome): (TileId, &mut [Rows], &Outcome)| {
            for ((id, _), cells) in outcome.changed.iter().zip(outcome.cells.chunks(planes)) {
                part[(id - first) as usize * planes..].iter_mut().zip(cells).for_each(|(old, new)| *old = *new);
            }
        };
        parts.reverse();
        if is_shared { parts.into_par_iter().for_each(copy) } else { parts.into_iter().for_each(copy) }
    }

    /// Leaves awake only the tiles near the last pass's changes, and removes the empty ones that fall asleep.
    fn settle(&mut self) {
        self.awake.0.fill(0);
        let outcomes = std::mem::take(&mut self.outcomes);
        outcomes.iter().flat_map(|outcome| &outcome.changed).for_each(|&(id, change)| self.spread(id, change));
        for &id in outcomes.iter().flat_map(|outcome| &outcome.empty) {
            if !self.awake.has(id) && !self.keeps_empty_tiles {
                self.store.remove(id);
            }
        }
        self.outcomes = outcomes;
    }

    /// The places of the tiles that the last finished pass changed.
    fn changed(&self) -> impl Iterator<Item = TilePlace> {
        self.outcomes.iter().flat_map(|outcome| &outcome.changed).map(|&(id, _)| self.store.place(id))
    }
}
