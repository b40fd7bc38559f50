//! Counts every object on a board, a tile at a time. `docs/census.md` describes the method.
//!
//! Each tile is read with a margin, through whatever joins the board has, and counts the objects whose first cell is in
//! the tile. The tiling does not depend on the engine or the threads, and the tiles are added up in order.

mod catalogue;
mod giants;
mod large;
mod pick;
mod settle;
mod tally;
mod tile;
mod tile_view;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use giants::Giants;
use parking_lot::Mutex;
use rayon::prelude::*;
use teralife_core::{Bounds, Cells, Coord, Progress, Rule};
use tile::TileCount;
use tile_view::TileView;

use super::plane::{ShapeStepper, grown};
use crate::{Error, Result};

pub(super) use catalogue::Catalogue;
pub use pick::object_near;
pub use settle::{Ending, SETTLE_LIMIT, Settled};

/// The most places that a census keeps for each kind of object.
pub const MOST_PLACES: usize = 1000;
const TILE_SIDE: i64 = 2048;
/// Tiles start this far outside the cells, so that a pattern that fits one is well inside it.
const TILE_MARGIN: i64 = 16;
/// The bytes that all threads together may spend on remembering shapes.
const CATALOGUE_BYTES: usize = 128 << 20;

/// Where an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The object's first cell in reading order.
    pub at: Coord,
    /// The box of the object's present phase. For an object across a join, the box sticks out over the board's side.
    pub bounds: Bounds,
}

/// A kind of object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Species {
    pub apgcode: String,
    pub name: Option<&'static str>,
    /// The period is 0 for the species of objects that an edge holds, whose periods vary.
    pub period: u64,
    pub moves: bool,
}

impl Species {
    /// Gives the species' name, or else its apgcode.
    pub fn title(&self) -> &str {
        self.name.unwrap_or(&self.apgcode)
    }
}

/// The objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub species: Species,
    pub count: u64,
    /// Where the objects are: at least one place, and at most [`MOST_PLACES`].
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The kinds of object, commonest first and then by apgcode.
    pub objects: Vec<Entry>,
    /// The live cells that belong to no periodic object.
    pub unsettled: u64,
}

impl Census {
    /// Counts on every core. Given a rectangle, it counts the objects with a cell there, and the unsettled cells there.
    pub fn take(cells: &dyn Cells, counted: Option<Bounds>, progress: &Progress) -> Result<Self> {
        CensusTaker::new(None)?.take(cells, counted, progress)
    }

    pub fn total(&self) -> u64 {
        self.objects.iter().map(|entry| entry.count).sum()
    }
}

/// Adds up entries by their apgcodes.
#[derive(Default)]
pub(super) struct Totals(BTreeMap<String, Entry>);

impl Totals {
    pub fn add(&mut self, entry: Entry) {
        if let Some(total) = self.0.get_mut(&entry.species.apgcode) {
            total.count += entry.count;
            total.places.extend(entry.places.into_iter().take(MOST_PLACES - total.places.len()));
        } else {
            self.0.insert(entry.species.apgcode.clone(), entry);
        }
    }

    /// Gives the entries, commonest first, with their places shifted by `origin`.
    pub fn commonest_first(self, origin: Coord) -> Vec<Entry> {
        let mut entries: Vec<_> = self.0.into_values().collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.count));
        for place in entries.iter_mut().flat_map(|entry| &mut entry.places) {
            place.at = Coord::new(place.at.x + origin.x, place.at.y + origin.y);
            place.bounds = place.bounds.shifted(origin);
        }
        entries
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Count,
    /// The count is part of a settling run, and breaks off at the first tile that has not settled.
    FindFire,
}

/// Keeps a pool of threads, and the shapes that they have learnt, from one census to the next.
pub struct CensusTaker {
    pool: rayon::ThreadPool,
    catalogues: Mutex<Vec<Catalogue>>,
}

/// Refuses a rule whose objects cannot be counted.
pub fn check_rule(rule: Rule) -> Result<()> {
    if rule.is_triangular() {
        let cause = "on a triangular grid a shape does not tell an object, so none can be counted".into();
        return Err(Error::Unsuited { subject: rule.to_string(), cause });
    }
    ShapeStepper::new(rule).map(drop)
}

/// The tiles that cover the live cells of a rectangle, in reading order.
fn tiles(cells: &dyn Cells, counted: Bounds) -> Result<Vec<Bounds>> {
    let live = cells.count(counted)?.bounds;
    let covered = live.and_then(|live| grown(live, TILE_MARGIN).intersect(cells.spec().reach())?.intersect(counted));
    let Some(covered) = covered else { return Ok(Vec::new()) };
    let mut places = BTreeSet::new();
    for part in cells.occupied()?.into_iter().filter_map(|part| grown(part, TILE_MARGIN).intersect(covered)) {
        let [columns, rows] = [0, 1].map(|axis| {
            let place = |cell: i64| (cell - covered.spans()[axis].start) / TILE_SIDE;
            place(part.spans()[axis].start)..=place(part.spans()[axis].end - 1)
        });
        places.extend(rows.flat_map(|row| columns.clone().map(move |column| (row, column))));
    }
    let tile =
        |(row, column)| Bounds::at(Coord::new(column * TILE_SIDE, row * TILE_SIDE), TILE_SIDE as u64, TILE_SIDE as u64);
    Ok(places.into_iter().filter_map(|place| tile(place).shifted(covered.corner()).intersect(covered)).collect())
}

impl CensusTaker {
    /// Starts the threads, by default one for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        Ok(Self { pool: super::thread_pool(threads)?, catalogues: Mutex::default() })
    }

    /// Counts as [`Census::take`] does, on this taker's threads.
    pub fn take(&self, cells: &dyn Cells, counted: Option<Bounds>, progress: &Progress) -> Result<Census> {
        let counted = counted.unwrap_or(cells.spec().reach());
        let census = self.count_tiles(cells, counted, &tiles(cells, counted)?, Purpose::Count, progress)?;
        Ok(census.continue_value().unwrap_or_default())
    }

    fn count_tile(&self, view: TileView, progress: &Progress) -> Result<TileCount> {
        let known = self.catalogues.lock().pop().filter(|catalogue| catalogue.stepper.rule == view.rule);
        let mut catalogue = known.map_or_else(|| Catalogue::new(view.rule), Ok)?;
        let count = tile::count(&view, &mut catalogue, progress);
        if catalogue.bytes < CATALOGUE_BYTES / self.pool.current_num_threads() {
            self.catalogues.lock().push(catalogue);
        }
        count
    }

    /// Counts the tiles. For `Purpose::FindFire` it breaks with the first unsettled tile and its unsettled population.
    fn count_tiles(
        &self,
        cells: &dyn Cells,
        counted: Bounds,
        tiles: &[Bounds],
        purpose: Purpose,
        progress: &Progress,
    ) -> Result<ControlFlow<(Bounds, u64), Census>> {
        check_rule(cells.spec().rule_of_objects())?;
        let covered = tile_view::covered_part(cells)?;
        let mut totals = Totals::default();
        let mut giants = Giants::default();
        let mut unsettled = 0;
        let batch_size = 2 * self.pool.current_num_threads();
        for (number, batch) in tiles.chunks(batch_size).enumerate() {
            match purpose {
                Purpose::Count => progress.report((number * batch_size) as u64, tiles.len() as u64)?,
                Purpose::FindFire => progress.check()?,
            }
            // An engine is read from one thread only.
            let views =
                batch.iter().map(|&tile| TileView::read(cells, covered, tile, counted)).collect::<Result<Vec<_>>>()?;
            let count = |view| self.count_tile(view, progress);
            let counts: Vec<_> = self.pool.install(|| views.into_par_iter().with_max_len(1).map(count).collect());
            for (&tile, count) in batch.iter().zip(counts) {
                let count = count?;
                if purpose == Purpose::FindFire && count.unsettled > 0 {
                    return Ok(ControlFlow::Break((tile, count.unsettled)));
                }
                unsettled += count.unsettled;
                count.entries.into_iter().for_each(|entry| totals.add(entry));
                count.fragments.into_iter().for_each(|fragment| giants.add(fragment));
            }
        }
        unsettled += giants.count(&mut totals);
        Ok(ControlFlow::Continue(Census { objects: totals.commonest_first(covered.corner()), unsettled }))
    }
}
