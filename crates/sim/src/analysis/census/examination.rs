//! The three stages of a census: a scan of every tile for restless cells, a look ahead at those, and a count of the rest.
//!
//! If too much is restless for one look ahead, each tile has a short one of its own.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use rayon::prelude::*;
use teralife_core::{Bounds, Cells, Coord, Generation, Progress};

use super::{
    Census, Totals,
    catalogue::Catalogue,
    followed::Followed,
    giants::Giants,
    scan::Scan,
    tile::{self, TileCount},
    tile_view::TileView,
    unfolded::{MARGIN, Unfolded},
};
use crate::{
    Result,
    analysis::lookahead::{Findings, Outlook, Setting, look_ahead},
    plane::{Conditions, ShapeStepper, grown, hull},
};

/// The work that a look ahead gets when it has to be right, and when it is of one tile among many that burn. The unit is
/// a stepped word, which with its overheads takes a few nanoseconds.
pub const FULL_BUDGET: u64 = 1 << 29;
const TILE_BUDGET: u64 = 1 << 23;
/// About the least work that a look ahead spends on a cell that changes.
const WORK_A_CHANGE: u64 = 512;
const TILE_SIDE: i64 = 2048;
/// The longest side of a cluster that a look ahead at the whole board follows.
const LONGEST_FOLLOWED: u64 = 4096;
/// A look ahead at a part of the board sees this far beyond it.
const SURROUNDINGS: u64 = 1024;
/// The bytes that all threads together may spend on remembering shapes.
const CATALOGUE_BYTES: usize = 128 << 20;

/// Keeps a pool of threads, and the shapes that they have learnt, from one census to the next.
pub struct CensusTaker {
    pool: rayon::ThreadPool,
    catalogues: Mutex<Vec<Catalogue>>,
}

/// A census that has had its first two stages.
pub struct Examination<'a> {
    pub board: Unfolded<'a>,
    pub stepper: ShapeStepper,
    tiles: Vec<Bounds>,
    /// What the look ahead has found, unless too much is restless for one.
    pub followed: Option<Followed>,
    pub outlook: Outlook,
    /// A box round the objects that stay in place.
    pub in_place: Option<Bounds>,
    pub work: u64,
    has_unknown_machine: bool,
}

/// The tiles that cover the live cells of the counted rectangle, in reading order. They are no larger than they need to be.
fn tiles(board: &Unfolded) -> Result<Vec<Bounds>> {
    let mut tiles = BTreeMap::<_, Bounds>::new();
    for part in board.occupied()?.into_iter().filter_map(|part| grown(part, MARGIN).intersect(board.layout.area)) {
        let [columns, rows] = part.spans().map(|span| span.start / TILE_SIDE..=(span.end - 1) / TILE_SIDE);
        for place in rows.flat_map(|row| columns.clone().map(move |column| Coord::new(column, row))) {
            let Some(share) = Bounds::at(place.times(TILE_SIDE), TILE_SIDE as u64, TILE_SIDE as u64).intersect(part)
            else {
                continue;
            };
            tiles.entry((place.y, place.x)).and_modify(|tile| *tile = tile.union(share)).or_insert(share);
        }
    }
    Ok(tiles.into_values().collect())
}

/// Looks ahead at the restless cells that a scan of the counted rectangle has found.
pub fn follow(
    board: &Unfolded,
    scan: Scan,
    stepper: &ShapeStepper,
    budget: u64,
    progress: &Progress,
) -> Result<Findings> {
    let layout = &board.layout;
    let is_closed = layout.area == layout.board && !layout.has_joins();
    let is_plane = board.cells.spec().is_plane();
    let surroundings = layout.with_surroundings();
    let seen = surroundings.intersect(layout.area.widened(SURROUNDINGS)).filter(|_| layout.area != layout.board);
    let setting = Setting {
        stepper,
        read: &|bounds| board.read(bounds),
        read_all: &|| if is_closed && is_plane { board.read_all(8 * budget) } else { Ok(None) },
        quiet: if is_closed { &scan.quiet } else { &[seen.unwrap_or(surroundings)] },
        is_closed,
        is_plane,
        // A small budget only has to tell whether the board has settled, and off the plane a grower never has.
        looks_for_growth: is_plane || budget >= FULL_BUDGET / 8,
        longest_side: layout.longest_side(LONGEST_FOLLOWED),
        budget,
        progress: &progress.part(),
    };
    look_ahead(&setting, scan.seeds)
}

/// Looks ahead at the restless cells in and round a tile, with only its view to go by.
fn follow_in_view(view: &TileView, stepper: &ShapeStepper, progress: &Progress) -> Result<Findings> {
    let seen = grown(view.cells.bounds(), -view.rim);
    let setting = Setting {
        stepper,
        read: &|bounds| Ok(crate::plane::Shape { corner: bounds.corner(), cells: view.cells.view(bounds) }),
        read_all: &|| Ok(None),
        quiet: &[seen],
        is_closed: false,
        is_plane: false,
        looks_for_growth: false,
        longest_side: view.longest_side,
        budget: TILE_BUDGET,
        progress: &progress.part(),
    };
    let near = grown(view.tile, 32).intersect(seen).unwrap_or(view.tile);
    look_ahead(&setting, Scan::of(&view.cells, near, stepper).seeds)
}

impl CensusTaker {
    /// Starts the threads, by default one for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        Ok(Self { pool: crate::analysis::thread_pool(threads)?, catalogues: Mutex::default() })
    }

    /// Counts as [`Census::take`] does, on this taker's threads.
    pub fn take(
        &self,
        cells: &dyn Cells,
        generation: Generation,
        counted: Option<Bounds>,
        progress: &Progress,
    ) -> Result<Census> {
        let examination = self.examine(cells, generation, counted, FULL_BUDGET, progress)?;
        examination.check_laps(self.count(&examination, progress)?, generation, progress)
    }

    fn with_catalogue<T>(&self, conditions: Conditions, work: impl FnOnce(&mut Catalogue) -> Result<T>) -> Result<T> {
        let known = self.catalogues.lock().pop().filter(|catalogue| catalogue.stepper.conditions == conditions);
        let mut catalogue = known.map_or_else(|| Catalogue::new(conditions), Ok)?;
        let outcome = work(&mut catalogue);
        if catalogue.bytes < CATALOGUE_BYTES / self.pool.current_num_threads() {
            self.catalogues.lock().push(catalogue);
        }
        outcome
    }

    /// Does `work` on each item, on every thread.
    fn share<T: Send, U: Send>(&self, items: Vec<T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
        if items.len() == 1 || self.pool.current_num_threads() == 1 {
            return items.into_iter().map(work).collect();
        }
        self.pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect())
    }

    /// An engine is read from one thread only, so tiles are read in batches.
    fn batch_size(&self) -> usize {
        2 * self.pool.current_num_threads()
    }

    pub(super) fn examine<'a>(
        &self,
        cells: &'a dyn Cells,
        generation: Generation,
        counted: Option<Bounds>,
        budget: u64,
        progress: &Progress,
    ) -> Result<Examination<'a>> {
        progress.check()?;
        let board = Unfolded::new(cells, Conditions::of(cells, generation)?, counted)?;
        let stepper =
            self.with_catalogue(board.conditions, |catalogue| Ok(catalogue.stepper.with_walls(board.layout.walls)))?;
        let tiles = tiles(&board)?;
        let mut examination = Examination {
            board,
            stepper,
            tiles,
            followed: None,
            outlook: Outlook::Unknown,
            in_place: None,
            work: 0,
            has_unknown_machine: false,
        };
        let Examination { board, stepper, tiles, .. } = &examination;
        let mut scan = Scan::default();
        for batch in tiles.chunks(self.batch_size()) {
            progress.check()?;
            let read = |&tile: &Bounds| Ok((board.read(tile.widened(stepper.reach().into()))?, tile));
            let blocks = batch.iter().map(read).collect::<Result<Vec<_>>>()?;
            self.share(blocks, |(block, tile)| Scan::of(&block, tile, stepper))
                .into_iter()
                .for_each(|more| scan.add(more));
            if scan.changes > budget / WORK_A_CHANGE {
                return Ok(examination);
            }
        }
        let quiet = hull(scan.quiet.iter().copied());
        let findings = follow(board, scan, stepper, budget, progress)?;
        examination.outlook = findings.outlook;
        examination.in_place = hull(quiet.into_iter().chain(findings.in_place));
        examination.work = findings.work;
        examination.has_unknown_machine = findings.has_unknown_machine;
        let layout = examination.board.layout;
        let count = |catalogue: &mut Catalogue| Ok(Followed::of(findings, &layout, layout.area, catalogue));
        let followed = self.with_catalogue(examination.board.conditions, count)?;
        Ok(Examination { followed: Some(followed), ..examination })
    }

    fn count_tile(
        &self,
        mut view: TileView,
        followed: Option<&Followed>,
        stepper: &ShapeStepper,
        progress: &Progress,
    ) -> Result<TileCount> {
        self.with_catalogue(stepper.conditions, |catalogue| {
            let own = match followed {
                Some(_) => Followed::default(),
                None => Followed::of(follow_in_view(&view, stepper, progress)?, &view.layout, view.tile, catalogue),
            };
            view.erase(&followed.unwrap_or(&own).taken);
            let mut count = tile::count(&view, catalogue, progress)?;
            count.entries.extend(own.totals.commonest_first(Coord::default()));
            count.unsettled += own.unsettled;
            Ok(count)
        })
    }

    pub(super) fn count(&self, examination: &Examination, progress: &Progress) -> Result<Census> {
        let Examination { board, stepper, tiles, followed, .. } = examination;
        let counts_holes = board.conditions.is_inverted;
        if examination.has_unknown_machine {
            let population = |&tile: &Bounds| Ok(board.read(tile)?.population());
            return Ok(Census {
                objects: Vec::new(),
                unsettled: tiles.iter().map(population).sum::<Result<_>>()?,
                counts_holes,
            });
        }
        let mut totals = Totals::default();
        let mut giants = Giants::default();
        let mut unsettled = 0;
        for (number, batch) in tiles.chunks(self.batch_size()).enumerate() {
            progress.report((number * self.batch_size()) as u64, tiles.len() as u64)?;
            let views =
                batch.iter().map(|&tile| TileView::read(board, tile, stepper.range())).collect::<Result<Vec<_>>>()?;
            for count in self.share(views, |view| self.count_tile(view, followed.as_ref(), stepper, progress)) {
                let count = count?;
                unsettled += count.unsettled;
                count.entries.into_iter().for_each(|entry| totals.add(entry));
                count.fragments.into_iter().for_each(|fragment| giants.add(fragment));
            }
        }
        unsettled += giants.count(&mut totals, stepper.stride());
        if let Some(followed) = followed {
            unsettled += followed.unsettled;
            followed.totals.clone().commonest_first(Coord::default()).into_iter().for_each(|entry| totals.add(entry));
        }
        Ok(Census { objects: totals.commonest_first(board.layout.corner), unsettled, counts_holes })
    }
}
