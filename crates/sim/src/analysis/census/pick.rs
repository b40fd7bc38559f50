//! Picks out the one object at a place.

use teralife_core::{Bounds, Cells, Coord, Progress};

use super::{
    catalogue::Catalogue,
    tile,
    tile_view::{TileView, covered_part},
};
use crate::{
    Result,
    plane::{Cluster, Shape, grown},
};

/// The live cell that is nearest to `place`, and at most `radius` columns and rows from it.
fn nearest_cell(cells: &dyn Cells, place: Coord, radius: u32) -> Result<Option<Coord>> {
    let around = grown(Bounds::at(place, 1, 1), radius.into());
    let shape = Shape::new(around.corner(), cells.read(around)?);
    let distance = |cell: &Coord| (cell.x - place.x).pow(2) + (cell.y - place.y).pow(2);
    Ok(shape.live().map(|(cell, _)| cell).min_by_key(distance))
}

/// Gives the cells of the view that are joined to its one-cell tile by gaps of at most a cell.
fn cluster_at(view: &TileView) -> Option<Shape> {
    let mut mask = view.cells.halo(0).cells;
    let mut found = None;
    let seed = view.part(view.tile)?;
    Cluster::take_each::<2>(&mut mask, seed, |_, _| u64::MAX, |cluster| found = Some(cluster.of(&view.cells)));
    found
}

/// Gives the object, as a census delimits it, whose cell is nearest to `place` and within `radius`. Where nothing has
/// settled, it gives the cells that act on each other, such as a whole gun. The shape may stick out over a join.
pub fn object_near(cells: &dyn Cells, place: Coord, radius: u32, progress: &Progress) -> Result<Option<Shape>> {
    let Some(cell) = nearest_cell(cells, place, radius)? else { return Ok(None) };
    // Any object of more than one cell sticks out of this tile.
    let tile = Bounds::at(cell, 1, 1);
    let covered = covered_part(cells)?;
    let view = TileView::read(cells, covered, tile, tile)?;
    let count = tile::count(&view, &mut Catalogue::new(view.rule)?, progress)?;
    let shape = count.straddler.or_else(|| cluster_at(&view));
    Ok(shape.map(|shape| shape.shifted(covered.corner())))
}
