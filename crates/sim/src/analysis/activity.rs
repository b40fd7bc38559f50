//! Finds cells that are still changing.

use teralife_core::{
    engine::{Cells, EngineKind, Spec},
    grid::{Area, Blend, Bounds, Cell, Coord, Extent, Generation, Topology},
    progress::Progress,
};

use crate::{
    Result,
    engines::EngineFactory,
    simulation::{InitialState, Simulation},
};

/// How far from the last find the next has to be, so that asking again moves on.
const APART: u64 = 128;

/// A cell that will differ two generations from now: the first after `last` in reading order, round the board.
pub fn find(cells: &dyn Cells, last: Coord, progress: &Progress) -> Result<Option<Coord>> {
    let extent = cells.spec().extent;
    let mut areas = cells.awake()?;
    let start = extent.cell(last).unwrap_or_default();
    let passed = areas
        .partition_point(|area| area.bottom() <= start.row || (area.top <= start.row && area.left <= start.column));
    areas.rotate_left(passed);
    let near_last = Bounds::centred(2 * APART, 2 * APART).shifted(last);
    let mut fallback = None;
    for (index, &area) in areas.iter().enumerate() {
        progress.report(index as u64, areas.len() as u64)?;
        for cell in changing(cells, area)? {
            let coord = extent.coord(cell);
            if !near_last.contains(Bounds::at(coord, 1, 1)) {
                return Ok(Some(coord));
            }
            fallback = Some(coord);
        }
    }
    Ok(fallback)
}

/// Steps a copy of the area twice, and gives the first changed cell of each row.
fn changing(cells: &dyn Cells, area: Area) -> Result<Vec<Cell>> {
    let spec = cells.spec();
    let board = cells.area();
    let rim = 2 * spec.rule.range();
    let grown = Area::spanning(
        area.left.saturating_sub(rim)..area.right() + rim,
        area.top.saturating_sub(rim)..area.bottom() + rim,
    );
    let around = grown.intersect(board).unwrap_or(area);
    let before = cells.read(around)?;
    let extent = Extent::covering(spec.extent.bounds_of(around))?;
    let small = Spec { extent, topology: Topology::PLANE, growth: None, ..spec };
    let factory = EngineFactory { threads: Some(1), ..EngineFactory::of(EngineKind::Cpu) };
    let mut copy = Simulation::load(factory, InitialState::empty(small), &Progress::new())?;
    copy.write(Cell::default(), &before, Blend::Replace)?;
    copy.run_until(Generation(2), &Progress::new())?;
    let after = copy.read(before.area())?;
    // The copy's rim is wrong, unless it is the board's dead edge.
    let inland = Area::spanning(rim..board.width.saturating_sub(rim), rim..board.height.saturating_sub(rim));
    let Some(trusted) = area.intersect(if spec.topology == Topology::PLANE { board } else { inland }) else {
        return Ok(Vec::new());
    };
    let differs = |row: u32| (0..before.planes()).any(|plane| before.row(row, plane) != after.row(row, plane));
    let first_in_row = |row: u32| {
        let changed = |&column: &u32| {
            let cell = Cell::new(column - around.left, row - around.top);
            before.get(cell) != after.get(cell)
        };
        Some(Cell::new(trusted.columns().find(changed)?, row))
    };
    Ok(trusted.rows().filter(|row| differs(row - around.top)).filter_map(first_in_row).collect())
}
