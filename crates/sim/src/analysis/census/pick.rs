//! The one object at a place.

use teralife_core::{
    engine::Cells,
    grid::{Area, Bounds, Cell, Coord},
    progress::Progress,
};

use super::{catalogue::Catalogue, tile, window::Window};
use crate::{
    Result,
    analysis::plane::{Cluster, Shape, grown},
};

/// The live cell that is nearest to `place`, and at most `radius` columns and rows from it.
fn nearest_cell(cells: &dyn Cells, place: Coord, radius: u32) -> Result<Option<Cell>> {
    let extent = cells.spec().extent;
    let Some(around) = extent.clip(grown(Bounds::at(place, 1, 1), radius.into())) else { return Ok(None) };
    let shape = Shape::new(extent.coord(around.corner()), cells.read(around)?);
    let distance = |cell: &Coord| (cell.x - place.x).pow(2) + (cell.y - place.y).pow(2);
    Ok(shape.live().map(|(cell, _)| cell).min_by_key(distance).and_then(|cell| extent.cell(cell)))
}

/// The cells of the window that `cell` is joined to by gaps of a cell.
fn cluster_at(window: &Window) -> Option<Shape> {
    let mut mask = window.cells.halo(0).cells;
    let mut found = None;
    let seed = window.part(window.tile)?;
    Cluster::take_each::<2>(&mut mask, seed, |_, _| u64::MAX, |cluster| found = Some(cluster.of(&window.cells)));
    found
}

/// The object, as the census has it, of the live cell that is nearest to `place` and within `radius` of it. Where
/// nothing has settled it is the cells that act on each other, such as a whole gun. It may stick out over a join.
pub fn object_near(cells: &dyn Cells, place: Coord, radius: u32, progress: &Progress) -> Result<Option<Shape>> {
    let Some(cell) = nearest_cell(cells, place, radius)? else { return Ok(None) };
    // Any object of more than one cell sticks out of this tile.
    let tile = Area::of_cell(cell);
    let window = Window::read(cells, tile, tile)?;
    let count = tile::count(&window, &mut Catalogue::new(window.rule)?, progress)?;
    let shape = count.straddler.or_else(|| cluster_at(&window));
    Ok(shape.map(|shape| shape.shifted(cells.spec().extent.origin)))
}
