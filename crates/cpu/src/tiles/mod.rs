//! The sparse stepper: small tiles, which exist only near live cells and are stepped only near change.
//!
//! With its halo, each row of a tile is one word. The usual tile is 48 cells by 32, with a halo of 8:
//!
//! ```text
//! bit 0   8                      56  64
//!     | W |       own cells       | E |     8 rows of the northern tiles, 32 own rows, 8 of the southern
//! ```
//!
//! A pass has at most as many generations as the halo has cells. If nothing in a tile or its halo differs from the pass
//! before, the next pass would leave the tile as it is, so the tile sleeps. Still lifes sleep, and so does any period
//! that divides the pass.

mod batch;
mod border;
mod change;
mod mirror;
mod plane;
mod set;
mod shape;
mod share;
mod store;

use std::time::Instant;

use batch::{Outcome, Pass};
use border::Border;
use change::Change;
use rayon::prelude::*;
use set::TileSet;
use shape::TilePlace;
use share::{Findings, Share};
use store::{ABSENT, Rows, Store, TileId};
use teralife_core::{Bounds, Spec};

use crate::kernels::RangeOneKernels;

pub use mirror::TiledBitmap;
pub use plane::TiledTree;
pub use shape::TileShape;

/// The least and the most tiles that a thread takes at a time under Life.
const LEAST_GROUP: usize = 64;
const MOST_GROUP: usize = 2048;
/// A large pass is cut into about this many groups, which then keep their outcomes' memory from one pass to the next.
const GROUPS: usize = 256;
/// A thread looks at the clock after this many tiles under Life, which is a few milliseconds of work.
const TILES_A_WAVE: usize = 16384;
/// The number of groups under Life below which handing work to other threads costs more than it saves.
const GROUPS_WORTH_SHARING: usize = 3;

struct Tiles {
    shape: TileShape,
    store: Store,
    border: Border,
    /// The tiles that the next pass steps.
    awake: TileSet,
    /// The tiles that passes have changed, and the places of those that they have removed. The owner empties both.
    changed: TileSet,
    removed: Vec<TilePlace>,
    /// Under a rule with birth from nothing, an empty tile does not stay empty, so none is ever removed.
    keeps_empty_tiles: bool,
    /// The length of the last pass, over which the sleeping tiles did not change.
    quiet_for: u32,
    /// The tiles of the pass under way, in the order of their ids, and an outcome for each group of them.
    due: Vec<TileId>,
    group_size: usize,
    outcomes: Vec<Outcome>,
    /// Outcomes that earlier passes needed, kept for their memory.
    spare_outcomes: Vec<Outcome>,
    /// The length of the unfinished pass, and the next group that it has to step.
    in_flight: Option<(u32, usize)>,
}

impl Tiles {
    /// An empty board, with room for `room` tiles.
    fn new(spec: &Spec, shape: TileShape, room: usize) -> Self {
        let mut tiles = Self::empty(spec.rule.planes() as usize, Border::new(spec, shape), shape, room);
        if spec.rule.births_from_nothing() {
            tiles.keeps_empty_tiles = true;
            tiles.wake(tiles.border.board);
        }
        tiles
    }

    fn empty(planes: usize, border: Border, shape: TileShape, room: usize) -> Self {
        Self {
            shape,
            store: Store::new(planes, room),
            border,
            awake: TileSet::default(),
            changed: TileSet::default(),
            removed: Vec::new(),
            keeps_empty_tiles: false,
            quiet_for: 1,
            due: Vec::new(),
            group_size: LEAST_GROUP,
            outcomes: Vec::new(),
            spare_outcomes: Vec::new(),
            in_flight: None,
        }
    }

    fn planes_at(&self, place: TilePlace) -> &[Rows] {
        self.store.planes_of(self.store.find(place))
    }

    /// Replaces the cells of a tile, and abandons any unfinished pass.
    fn put(&mut self, place: TilePlace, planes: &[Rows]) {
        let old = self.planes_at(place);
        let change =
            Change::of_rows(self.shape, |row| old.iter().zip(planes).fold(0, |any, (a, b)| any | a.0[row] ^ b.0[row]));
        if change != Change::NONE {
            self.in_flight = None;
            let id = self.wake_tile(place);
            self.store.planes_mut(id).copy_from_slice(planes);
            self.spread(id, change);
        }
    }

    fn wake_tile(&mut self, place: TilePlace) -> TileId {
        let id = self.store.find_or_create(place);
        self.awake.make_room(&self.store);
        self.awake.set_if(id, true);
        id
    }

    fn wake(&mut self, bounds: Bounds) {
        self.shape.places_under(bounds).for_each(|place| _ = self.wake_tile(place));
    }

    /// Wakes a tile that has changed, and every tile that has the change in its halo.
    fn spread(&mut self, id: TileId, change: Change) {
        if self.awake.spread(&self.store, &self.border, id, change) {
            self.spread_beyond_neighbours(id, change);
        }
    }

    /// Wakes the tiles that a change reaches and that have yet to be made, or that lie across a join.
    fn spread_beyond_neighbours(&mut self, id: TileId, change: Change) {
        let place = self.store.place(id);
        let neighbours = *self.store.neighbours(id);
        for direction in (0..8).filter(|&direction| change.reaches(direction) && neighbours[direction] == ABSENT) {
            if self.shape.bounds(place.towards(direction)).intersect(self.border.board).is_some() {
                self.wake_tile(place.towards(direction));
            }
        }
        if self.border.is_near(place) {
            let reached: Vec<_> = self.border.reached_across_joins(change.bounds(self.shape, place)).collect();
            reached.into_iter().for_each(|bounds| self.wake(bounds));
        }
    }

    fn wake_near_live_cells(&mut self) {
        for id in self.store.ids().collect::<Vec<_>>() {
            let planes = self.store.planes_of(id);
            self.spread(id, Change::of_rows(self.shape, |row| planes.iter().fold(0, |any, plane| any | plane.0[row])));
        }
    }

    /// Works on a pass of `length` generations until it is done or the deadline comes, and says whether it is done.
    /// If `is_shared`, this must be called on a thread of the pool that is to share the work.
    fn step(&mut self, kernels: [&RangeOneKernels; 2], length: u32, is_shared: bool, deadline: Instant) -> bool {
        let slowness = kernels[0].slowness as usize;
        let resumed = self.in_flight.take().filter(|&(unfinished, _)| unfinished == length);
        let mut next = resumed.map_or(0, |(_, next)| next);
        if resumed.is_none() {
            if !length.is_multiple_of(self.quiet_for) {
                self.wake_near_live_cells();
            }
            self.due.clear();
            self.awake.ids().for_each(|id| self.due.push(id));
            let even_size = self.due.len().div_ceil(GROUPS).next_multiple_of(batch::LANES);
            self.group_size = even_size.min(MOST_GROUP / slowness).max(LEAST_GROUP);
            let groups = self.due.len().div_ceil(self.group_size);
            self.spare_outcomes.extend(self.outcomes.drain(groups.min(self.outcomes.len())..).rev());
            self.outcomes.resize_with(groups, || self.spare_outcomes.pop().unwrap_or_default());
        }
        let group_size = self.group_size;
        let is_shared = is_shared && self.outcomes.len() * slowness >= GROUPS_WORTH_SHARING;
        let threads = if is_shared { rayon::current_num_threads() } else { 1 };
        let wave = threads * TILES_A_WAVE.div_ceil(group_size * slowness);
        let pass =
            Pass { kernels, store: &self.store, border: &self.border, shape: self.shape, length: length as usize };
        while next < self.outcomes.len() {
            let due = &self.due[next * group_size..];
            let end = self.outcomes.len().min(next + wave);
            let outcomes = &mut self.outcomes[next..end];
            if is_shared {
                due.par_chunks(group_size).zip(outcomes).for_each(|(ids, outcome)| pass.step(ids, outcome));
            } else {
                due.chunks(group_size).zip(outcomes).for_each(|(ids, outcome)| pass.step(ids, outcome));
            }
            next = end;
            if next < self.outcomes.len() && Instant::now() >= deadline {
                self.in_flight = Some((length, next));
                return false;
            }
        }
        self.finish_pass(threads);
        self.quiet_for = length;
        true
    }

    /// Copies the outcomes into the store, leaves awake only the tiles near the changes, and removes the empty ones that
    /// fall asleep.
    fn finish_pass(&mut self, threads: usize) {
        let outcomes = std::mem::take(&mut self.outcomes);
        let mut cells = std::mem::take(&mut self.store.cells);
        // Each share has sets of all the tiles to be merged, which only enough tiles of its own repay.
        let count = (128 * self.due.len() / self.store.id_limit()).clamp(1, threads);
        let shares =
            Share::all(|group| self.due[group * self.group_size], &outcomes, &mut cells, self.store.planes, count);
        let finish = |share: Share| share.finish(&self.store, &self.border);
        let findings: Vec<_> = if count > 1 {
            shares.into_par_iter().map(finish).collect()
        } else {
            shares.into_iter().map(finish).collect()
        };
        self.store.cells = cells;
        self.awake.clear();
        self.changed.make_room(&self.store);
        for Findings { changed, woken, far_reaching } in findings {
            self.changed.add_all(&changed);
            self.awake.add_all(&woken);
            far_reaching.into_iter().for_each(|(id, change)| self.spread_beyond_neighbours(id, change));
        }
        for &id in outcomes.iter().flat_map(|outcome| &outcome.empty) {
            if !self.awake.has(id) && !self.keeps_empty_tiles {
                self.removed.push(self.store.place(id));
                self.store.remove(id);
            }
        }
        self.outcomes = outcomes;
    }
}
