//! Takes the plane ahead by whichever stepper is due.

use std::time::{Duration, Instant};

use teralife_core::{Error, Quadtree, Result};

use super::{
    Plane,
    leaps::Leaps,
    race::{Bulk, Stepper},
};
use crate::{stepper::WORTH_WAKING, tiles::TiledTree};

/// Tiles need this many times their own memory, since their cells have to be written to the tree and then saved.
const ROOM_FOR_TILES: u64 = 3;
/// A fire has at least this many cells in a block. Ash has about a third as many.
const CELLS_IN_A_FIRE: u128 = 24;
/// A generation of a range rule repays waking the pool's threads if it has this many cells, which is about three tiles.
const RANGE_CELLS_WORTH_SHARING: u64 = 1 << 18;

#[derive(Clone, Copy)]
pub struct Occupancy {
    blocks: u64,
    is_crowded: bool,
}

impl Occupancy {
    pub fn of(tree: &Quadtree) -> Self {
        let blocks = tree.occupied_blocks();
        Self { blocks, is_crowded: tree.count_all().population >= CELLS_IN_A_FIRE * u128::from(blocks) }
    }
}

/// Whether the cells are crowded and hardly repeat. HashLife would crawl through them, and then run out of room too.
fn is_exploding(tree: &Quadtree) -> bool {
    Occupancy::of(tree).is_crowded && tree.copied().nodes.count() >= tree.occupied_blocks() / 2
}

impl Plane {
    pub(super) fn phase(&self) -> usize {
        usize::from(self.is_odd && self.kernels.alternate())
    }

    pub(super) fn stepper(&self) -> Stepper {
        if self.kernels.are_of_range_one() { self.options.stepper.unwrap_or(self.race.stepper) } else { Stepper::Tiles }
    }

    /// Works until it has finished some of `limit` generations or the deadline has come, and gives how many.
    pub(super) fn step_some(&mut self, limit: u64, deadline: Instant) -> Result<u64> {
        let start = Instant::now();
        let is_racing = self.options.stepper.is_none() && self.kernels.are_of_range_one();
        let turn_ends = start + Duration::from_secs_f64(self.race.time_left());
        let deadline = if is_racing { deadline.min(turn_ends) } else { deadline };
        let stepper = self.stepper();
        let stepped = match stepper {
            Stepper::HashLife => self.leap(limit, deadline).map(|(done, timing)| (done, Some(timing))),
            Stepper::Tiles if self.kernels.are_of_range_one() => {
                self.step_tiles(limit, deadline).map(|done| (done, None))
            }
            Stepper::Tiles => self.step_ranges(limit, deadline).map(|done| (done, None)),
        };
        let (mut done, leap) = match stepped {
            // What repeats may fit as a tree when it no longer does as tiles.
            Err(_) if is_racing && stepper == Stepper::Tiles && !is_exploding(&self.present()) => {
                self.race.leave_to_hashlife();
                return Ok(0);
            }
            stepped => stepped.map_err(|error| Error::CannotGrow(Box::new(error)))?,
        };
        // HashLife spends most of its time outside the kernels, so it is slower to repay a search for better ones.
        let is_discounted = stepper == Stepper::HashLife && self.worked > Duration::from_millis(10);
        self.worked += start.elapsed() / if is_discounted { 2 } else { 1 };
        self.kernels.improve(self.worked, false);
        if is_racing {
            let slowness = self.slowness() as f64;
            let cells = self.cells.get_mut();
            self.race.add(done, (start.elapsed() + std::mem::take(&mut cells.time_writing)).as_secs_f64());
            let planes = self.spec.rule.planes();
            let bulk = || {
                let Occupancy { blocks, is_crowded } =
                    self.leaps.rehearsed_cells().unwrap_or_else(|| Occupancy::of(&cells.tree));
                let fits = self.budget.check(0, TiledTree::bytes_for(blocks, planes)).is_ok();
                let blocks = blocks.max(1) as f64 * f64::from(planes);
                (fits || is_exploding(&cells.tree)).then_some(Bulk { blocks, slowness, is_crowded })
            };
            match leap {
                Some(leap) => self.race.after_hashlife(leap, limit - done, bulk),
                None => self.race.after_tiles(limit - done),
            }
            if self.race.stepper != stepper {
                done += self.take_rehearsed_leap(limit - done);
                self.leaps = Leaps::starting_at(self.race.first_power());
            }
        }
        self.is_odd ^= done % 2 == 1;
        Ok(done)
    }

    fn step_tiles(&mut self, limit: u64, deadline: Instant) -> Result<u64> {
        let first_phase = self.phase();
        let cells = self.cells.get_mut();
        self.hashlife.pinned.clear();
        self.upkeep = None;
        self.budget.make_room(&mut cells.tree, &mut Vec::new())?;
        if cells.tiles.is_none() {
            let least = TiledTree::bytes_for(cells.tree.occupied_blocks() / 6, self.spec.rule.planes());
            self.budget.check(0, least.saturating_mul(ROOM_FOR_TILES))?;
        }
        let tiles = cells.tiles.get_or_insert_with(|| TiledTree::new(&cells.tree));
        self.budget.check(tiles.bytes(), ROOM_FOR_TILES * tiles.bytes())?;
        cells.is_behind = true;
        let kernels = &self.kernels;
        let work = |tiles: &TiledTree| tiles.stepped_cells() * u64::from(kernels.of_phase(0).slowness());
        let is_worth_sharing = |tiles: &TiledTree| work(tiles).saturating_mul(limit.min(256)) > WORTH_WAKING;
        let is_shared = is_worth_sharing(tiles);
        let pool = self.threads.pool_if(is_shared);
        let most_bytes = tiles.bytes() / 8 * 9 + (1 << 20);
        let mut run = |is_on_pool| {
            let mut done = 0;
            let mut unchecked_work = 0;
            while done < limit {
                let phase = if kernels.alternate() { (first_phase + (done % 2) as usize) % 2 } else { 0 };
                let stepped = tiles.step(kernels, phase, limit - done, is_on_pool, deadline);
                done += stepped;
                // A pass over a few tiles takes hardly longer than a look at the clock.
                unchecked_work += work(tiles) + (1 << 12);
                if stepped == 0 || unchecked_work > 1 << 17 {
                    unchecked_work = 0;
                    if Instant::now() >= deadline || tiles.bytes() > most_bytes || is_worth_sharing(tiles) != is_shared
                    {
                        break;
                    }
                }
            }
            done
        };
        Ok(match pool {
            Some(pool) => pool.install(|| run(true)),
            None => run(false),
        })
    }

    fn step_ranges(&mut self, limit: u64, deadline: Instant) -> Result<u64> {
        let phase = self.phase();
        let tree = &mut self.cells.get_mut().tree;
        self.budget.make_room(tree, &mut self.ranges.blocks)?;
        if tree.occupied_blocks() > super::MOST_VISITED {
            return Err(Error::TooVast);
        }
        let is_shared = self.ranges.stepped_cells > RANGE_CELLS_WORTH_SHARING;
        let pool = self.threads.pool_if(is_shared);
        let mut step = |is_on_pool| self.ranges.step(tree, &self.spec, &self.kernels, phase, is_on_pool, deadline);
        let is_done = match pool {
            Some(pool) => pool.install(|| step(true))?,
            None => step(false)?,
        };
        Ok(if is_done && self.ranges.is_still() { limit } else { is_done.into() })
    }
}
