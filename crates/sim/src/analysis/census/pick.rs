//! Picks out the one object at a place.

use teralife_core::{Bounds, Cells, Coord, Generation, Progress};

use super::{
    catalogue::Catalogue,
    examination::{self, FULL_BUDGET},
    scan::Scan,
    tile,
    tile_view::TileView,
    unfolded::Unfolded,
};
use crate::{
    Result,
    analysis::lookahead::Found,
    plane::{Conditions, Shape, grown},
};

/// Restless cells this near to the place are followed from the start.
const NEAR: i64 = 64;

/// Gives the object, as a census delimits it, whose cell is nearest to `place` and within `radius`, in parts. A gun comes
/// with its stream. Where nothing has settled, it gives the cells that will act on each other. They may stick out over a join.
pub fn object_near(
    cells: &dyn Cells,
    generation: Generation,
    place: Coord,
    radius: u32,
    progress: &Progress,
) -> Result<Vec<Shape>> {
    let conditions = Conditions::of(cells, generation)?;
    let around = grown(Bounds::at(place, 1, 1), radius.into());
    let board = Unfolded::new(cells, conditions, Some(around))?;
    let place = place.minus(board.layout.corner);
    let distance = |cell: &Coord| (cell.x - place.x).pow(2) + (cell.y - place.y).pow(2);
    let Some(cell) = board.read(board.layout.area)?.live().map(|(cell, _)| cell).min_by_key(distance) else {
        return Ok(Vec::new());
    };
    let in_world = |parts: Vec<Shape>| Ok(parts.into_iter().map(|part| part.shifted(board.layout.corner)).collect());
    let has_cell = |part: &Shape| part.has(cell);

    let mut catalogue = Catalogue::new(conditions)?;
    let stepper = catalogue.stepper.with_walls(board.layout.walls);
    // A tile's count gives the cells of an object that sticks out of it, as any of more than one cell does out of this one.
    let view = TileView::read(&board, Bounds::at(cell, 1, 1), stepper.range())?;
    let near = grown(view.tile, NEAR);
    let scan = Scan::of(&board.read(grown(near, view.rim))?, near, &stepper);
    let findings = examination::follow(&board, scan, &stepper, FULL_BUDGET / 8, progress)?;
    match findings.found.iter().find(|found| found.parts().iter().any(has_cell)) {
        Some(Found::Periodic(orbit)) => {
            let objects = catalogue.objects_of(orbit, board.layout.walls.filter(|_| !orbit.moves()));
            return in_world(objects.into_iter().map(|object| object.shape).filter(has_cell).collect());
        }
        Some(found) => return in_world(found.parts().to_vec()),
        None => {}
    }
    if let Some(&(_, group)) = findings.taken.iter().find(|(cells, _)| has_cell(cells)) {
        return in_world(
            findings.taken.into_iter().filter(|&(_, other)| other == group).map(|(cells, _)| cells).collect(),
        );
    }
    let quiet = tile::count(&view, &mut catalogue, progress)?.straddler;
    in_world(quiet.or_else(|| stepper.clusters(&view.cells).into_iter().find(has_cell)).into_iter().collect())
}
