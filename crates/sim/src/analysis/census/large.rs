//! Counts clusters too large for a tile to see whole: a fire (unsettled cells), a lattice of blocks, a giant.
//!
//! A cluster is taken apart into islands of touching cells. A cell at which an island would step wrongly alone is added
//! to the mask as a bond, which joins the island to those that it needs. An island that is then small is counted as
//! usual, and one that is still large is handed on as a fragment.

use teralife_core::{Bitmap, Bounds, Coord, Progress};

use super::{
    catalogue::Catalogue,
    giants::{Fragment, Summary},
    tally::Tally,
    tile_view::TileView,
};
use crate::{
    Result,
    analysis::lookahead::DISTURBED_WITHIN,
    plane::{Cluster, Shape, ShapeStepper, grown, hull},
};

fn every_word(_row: u32, _index: usize) -> u64 {
    u64::MAX
}

/// Gives, for each of an island's two phases, the cells at which the island would step wrongly without its neighbours.
fn bonds_of(island: &Cluster, view: &TileView, next: &Shape, stepper: &ShapeStepper) -> [Shape; 2] {
    let even = island.of(&view.cells);
    let odd = island.of(next);
    let inland = grown(next.bounds(), -view.rim);
    [stepper.step(&even).differences(&odd), stepper.step(&odd).differences(&even)].map(|wrong| wrong.cropped(inland))
}

/// The four sides of a rectangle, a cell thick.
fn sides(bounds: Bounds) -> [Bounds; 4] {
    let end = bounds.end();
    let row = |y| Bounds::at(Coord::new(bounds.x, y), bounds.width, 1);
    let column = |x| Bounds::at(Coord::new(x, bounds.y), 1, bounds.height);
    [row(bounds.y), row(end.y - 1), column(bounds.x), column(end.x - 1)]
}

fn fragment_of(island: &Cluster, view: &TileView, next: &Shape) -> Fragment {
    let phases = [island.of(&view.cells), island.of(next)];
    let cells_along = |bounds: Bounds| {
        let mut cells = Vec::new();
        for side in sides(bounds) {
            let parts = phases.each_ref().map(|phase| phase.cropped(side));
            cells.extend(Shape::union(&parts).live().map(|(place, _)| view.layout.counted_cell(place)));
        }
        cells
    };
    let own = phases.each_ref().map(|phase| phase.cropped(view.tile));
    let beyond = cells_along(grown(view.tile, 1));
    let summary = Summary {
        population: own[0].population(),
        first: own[0].live().next().and_then(|(place, _)| view.layout.counted_cell(place)),
        bounds: hull([own[0].bounds()]),
        oscillates: own[0] != own[1],
        is_whole: !beyond.contains(&None),
    };
    let inner = cells_along(view.tile).into_iter().flatten().collect();
    Fragment { summary, inner, outer: beyond.into_iter().flatten().collect() }
}

/// Counts the small islands in `mask`, and returns large ones as fragments. `changed` differs two generations later.
pub fn count(
    view: &TileView,
    next: &Shape,
    changed: &Shape,
    mut mask: Bitmap,
    catalogue: &mut Catalogue,
    tally: &mut Tally,
    progress: &Progress,
) -> Result<Vec<Fragment>> {
    let whole = mask.area();
    let is_in_tile = |&tile: &_| mask.stats_of(tile).population > 0;
    let Some(tile) = view.part(view.tile).filter(is_in_tile) else { return Ok(Vec::new()) };
    let mut disturbed =
        changed.cropped(grown(next.bounds(), -view.rim)).halo(DISTURBED_WITHIN * view.range).view(next.bounds());

    // The disturbed islands are removed, and any island that has a bond to one of them is disturbed as well.
    let mut burning = Shape { corner: next.corner, cells: Bitmap::new(whole.width, whole.height, 1) };
    let seeds = |row, index| disturbed.row(row, 0)[index];
    Cluster::take_each::<1>(&mut mask, whole, seeds, |island| island.add_to(&mut burning.cells));
    disturbed = burning.halo(1).view(next.bounds());

    let stepper = catalogue.stepper.with_walls(view.layout.walls);
    let mut bonded = Shape { corner: next.corner, cells: mask };
    loop {
        progress.check()?;
        let before = bonded.population();
        Cluster::take_each::<1>(&mut bonded.cells.clone(), whole, every_word, |island| {
            let is_small = view.is_small(island.bounds_in(next));
            if !is_small || catalogue.objects_in(island, &view.cells).is_none() {
                bonds_of(island, view, next, &stepper).iter().for_each(|bonds| bonded.add(bonds));
            }
        });
        if bonded.population() == before {
            break;
        }
    }

    let mut fragments = Vec::new();
    Cluster::take_each::<1>(&mut bonded.cells, tile, every_word, |island| {
        if island.meets(&disturbed) {
            return;
        }
        if view.is_small(island.bounds_in(next)) {
            tally.add_quiet(island, catalogue);
        } else {
            fragments.push(fragment_of(island, view, next));
        }
    });
    Ok(fragments)
}
