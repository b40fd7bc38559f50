//! Finds the periodic objects among cells of which nothing is known.
//!
//! Each island starts as a piece and is stepped alone. Pieces that touch, or that change what the other does, become
//! one. A piece that comes back to the cells that it started from is periodic. So a shuttle gathers the blocks that it
//! needs, however far away they are, and a glider that only passes a block does not.

use rustc_hash::{FxHashMap, FxHashSet};
use teralife_core::{Bounds, Coord, Progress};
use xxhash_rust::xxh3::xxh3_64;

use super::{Orbit, Shape, ShapeStepper, close_pairs, groups, longest_side};
use crate::Result;

/// A piece has to last this many generations to count. Otherwise any block that a fire leaves for a moment would.
const SHORTEST_LIFE: u64 = 4;
/// A run lasts up to twice the longest period, since a piece that began without sparks repeats only on its second lap.
const LONGEST_RUN: u64 = 4096;
/// A run may go on for this many generations even when `PATIENCE` is used up.
const SHORTEST_RUN: u64 = 64;
/// The words that may be stepped before a run is cut short.
const PATIENCE: u64 = 1 << 26;
/// The fixed cost of stepping a piece, counted in words.
const OVERHEAD: u64 = 32;
/// A piece that has spread by more than this many cells is on fire. `MOST_FIRES` such pieces use up `PATIENCE`.
const MOST_SPREAD: u64 = 100;
const MOST_FIRES: u64 = 8;

/// What is to become of a piece.
#[derive(PartialEq, Eq)]
pub enum Fate {
    Followed,
    /// The piece belongs to another tile, and is followed only for what it may do to this tile's pieces.
    Watched,
    Dropped,
}

/// The cells round the islands that are traced. By default there is only empty space.
pub trait Surroundings {
    /// Hands over the patterns of period 1 or 2 that have a cell in `reach`, each in its even and its odd phase.
    fn wake(&mut self, _reach: &Shape) -> Vec<[Shape; 2]> {
        Vec::new()
    }

    fn fate(&self, _start: Bounds, _now: Bounds) -> Fate {
        Fate::Followed
    }
}

impl Surroundings for () {}

pub struct Traced {
    /// The periodic patterns, including all that was woken. They share no cell, and each may be several objects.
    pub periodic: Vec<Orbit>,
    /// The starting cells of the pieces that caught fire or were still changing at the end.
    pub restless: Vec<Shape>,
}

struct Piece {
    start: Shape,
    now: Shape,
    /// The generation at which the piece last had the cells of each hash. This is `None` once the piece has repeated.
    seen: Option<FxHashMap<u64, u64>>,
}

impl Piece {
    fn new(start: Shape, now: Shape) -> Self {
        Self { start, now, seen: Some(FxHashMap::default()) }
    }
}

struct Tracker<'a, S> {
    stepper: &'a ShapeStepper,
    surroundings: &'a mut S,
    /// The starting islands, keyed by their first cells.
    islands: FxHashMap<[i64; 2], Shape>,
    pieces: Vec<Piece>,
    generation: u64,
    work: u64,
    /// The orbits found so far. A later orbit may contain earlier ones.
    found: Vec<Orbit>,
    restless: Vec<Shape>,
}

fn key(Coord { x, y }: Coord) -> [i64; 2] {
    [x, y]
}

impl<S: Surroundings> Tracker<'_, S> {
    /// Wakes the patterns near the pieces. Returns each piece's reach: the cells that can share a neighbour with it.
    fn wake(&mut self) -> Vec<Shape> {
        let mut reaches: Vec<_> = self.pieces.iter().map(|piece| piece.now.halo(2 * self.stepper.range())).collect();
        let woken: Vec<_> = reaches.iter().flat_map(|reach| self.surroundings.wake(reach)).collect();
        for [even, odd] in woken {
            let period = if even == odd { 1 } else { 2 };
            let now = if self.generation.is_multiple_of(2) { even.clone() } else { odd };
            self.found.push(Orbit { first: even.clone(), period, displacement: Coord::default() });
            reaches.push(now.halo(2 * self.stepper.range()));
            self.pieces.push(Piece { start: even, now, seen: None });
        }
        reaches
    }

    fn step(&mut self) {
        let range = self.stepper.range();
        let reaches = self.wake();
        let pieces = std::mem::take(&mut self.pieces);
        let mut nexts: Vec<_> = pieces.iter().map(|piece| self.stepper.step(&piece.now)).collect();
        let mut near = close_pairs(pieces.iter().map(|piece| piece.now.bounds()), 2 * u64::from(range));
        near.retain(|&(a, b)| reaches[a].meets(&pieces[b].now));

        // A piece claims any other piece that is next to it, or next to a cell that it gets wrong when stepped alone.
        let mut claims = vec![None; pieces.len()];
        for crowd in groups(pieces.len(), near.iter().copied()).into_iter().filter(|crowd| crowd.len() > 1) {
            let truth = self.stepper.step(&Shape::union(crowd.iter().map(|&member| &pieces[member].now)));
            self.work += truth.cells.words().len() as u64;
            for member in crowd {
                let around = pieces[member].now.halo(range);
                let next = truth.within(&around);
                let wrong = next.differences(&nexts[member]);
                claims[member] = Some([around, wrong.halo(range)]);
                nexts[member] = next;
            }
        }
        let claims_other = |a: usize, b: usize| claims[a].iter().flatten().any(|claim| claim.meets(&pieces[b].now));
        near.retain(|&(a, b)| claims_other(a, b) || claims_other(b, a));

        let mut pieces: Vec<_> =
            pieces.into_iter().zip(nexts).map(|(piece, now)| Some(Piece { now, ..piece })).collect();
        for group in groups(pieces.len(), near) {
            if let [only] = group[..] {
                self.pieces.extend(pieces[only].take());
            } else {
                let members = group.iter().filter_map(|&member| pieces[member].as_ref());
                let start = Shape::union(members.clone().map(|piece| &piece.start));
                self.pieces.push(Piece::new(start, Shape::union(members.map(|piece| &piece.now))));
            }
        }
        self.generation += 1;
    }

    /// Gives the orbit of a piece that repeats, if the orbit's first phase stood here at the start. The piece may have
    /// started without some of that phase's sparks, which died as pieces of their own.
    fn orbit_with_sparks(&self, piece: &Piece, period: u64) -> Option<Orbit> {
        let orbit = Orbit::of(&piece.now, period, self.stepper)?;
        let first = orbit.after(-(self.generation as i64), self.stepper);
        let was_there = |island: &Shape| self.islands.get(&key(island.first_cell())) == Some(island);
        let is_whole = first.contains(&piece.start)
            && first.islands().iter().all(|island| piece.start.contains(island) || was_there(island));
        is_whole.then_some(Orbit { first, ..orbit })
    }

    fn look_for_repeat(&mut self, piece: &mut Piece) {
        let Some(seen) = &mut piece.seen else { return };
        let last_seen = seen.insert(xxh3_64(bytemuck::cast_slice(piece.now.cells.words())), self.generation);
        if self.generation < SHORTEST_LIFE {
            return;
        }
        if piece.now.cells == piece.start.cells
            && let Some(orbit) = Orbit::of(&piece.start, self.generation, self.stepper)
        {
            self.found.push(orbit);
            piece.seen = None;
        } else if let Some(then) = last_seen {
            self.found.extend(self.orbit_with_sparks(piece, self.generation - then));
            piece.seen = None;
        }
    }

    /// Drops the pieces that are finished with, looks for repeats, and returns whether to step on.
    fn review(&mut self) -> bool {
        let mut goes_on = false;
        for mut piece in std::mem::take(&mut self.pieces) {
            self.work += piece.now.cells.words().len() as u64 + OVERHEAD;
            let fate = self.surroundings.fate(piece.start.bounds(), piece.now.bounds());
            if piece.now.is_empty() || fate == Fate::Dropped {
                continue;
            }
            if longest_side(piece.now.bounds()) > longest_side(piece.start.bounds()) + MOST_SPREAD {
                self.work += if fate == Fate::Followed { PATIENCE / MOST_FIRES } else { 0 };
                self.restless.push(piece.start);
                continue;
            }
            self.look_for_repeat(&mut piece);
            goes_on |= piece.seen.is_some();
            self.pieces.push(piece);
        }
        goes_on && self.generation < if self.work < PATIENCE { LONGEST_RUN } else { SHORTEST_RUN }
    }
}

/// Finds the periodic patterns among `islands`. `progress` is only checked for cancellation.
pub fn trace(
    islands: Vec<Shape>,
    stepper: &ShapeStepper,
    surroundings: &mut impl Surroundings,
    progress: &Progress,
) -> Result<Traced> {
    let mut tracker = Tracker {
        stepper,
        surroundings,
        pieces: islands.iter().map(|island| Piece::new(island.clone(), island.clone())).collect(),
        islands: islands.into_iter().map(|island| (key(island.first_cell()), island)).collect(),
        generation: 0,
        work: 0,
        found: Vec::new(),
        restless: Vec::new(),
    };
    while tracker.review() {
        progress.check()?;
        tracker.step();
    }
    let Tracker { found, mut restless, pieces, .. } = tracker;
    restless.extend(pieces.into_iter().filter(|piece| piece.seen.is_some()).map(|piece| piece.start));

    let mut taken = FxHashSet::default();
    let mut periodic = Vec::new();
    for orbit in found.into_iter().rev() {
        let cells: Vec<_> = orbit.first.live().map(|(cell, _)| key(cell)).collect();
        if !cells.iter().any(|cell| taken.contains(cell)) {
            taken.extend(cells);
            periodic.push(orbit);
        }
    }
    periodic.sort_by_cached_key(|orbit| {
        let first = orbit.first.first_cell();
        [first.y, first.x]
    });
    Ok(Traced { periodic, restless })
}
