//! Finds cells that are still changing.

use teralife_core::{
    Blend, Bounds, Cell, Cells, Coord, Edges, EngineKind, Extent, Generation, Progress, Spec, Topology,
};

use super::plane::grown;
use crate::{EngineFactory, InitialState, Result, Simulation};

/// A find has to be more than this many cells from the last one, so that asking again moves on to another place.
const APART: u64 = 128;

/// Finds a cell that will differ two generations from now. The search starts after `last`, in reading order, and wraps.
pub fn find(board: &Simulation, last: Coord, progress: &Progress) -> Result<Option<Coord>> {
    let mut parts = board.cells().awake()?;
    let passed = parts.partition_point(|part| part.end().y <= last.y || (part.y <= last.y && part.x <= last.x));
    parts.rotate_left(passed);
    let near_last = Bounds::centred(2 * APART, 2 * APART).shifted(last);
    let mut fallback = None;
    for (index, &part) in parts.iter().enumerate() {
        progress.report(index as u64, parts.len() as u64)?;
        for cell in changing(board.cells(), Generation(board.generation().0 % 2), part)? {
            if !near_last.has(cell) {
                return Ok(Some(cell));
            }
            fallback = Some(cell);
        }
    }
    Ok(fallback)
}

/// Steps a copy of `part` twice, and gives the first changed cell of each row.
fn changing(cells: &dyn Cells, generation: Generation, part: Bounds) -> Result<Vec<Coord>> {
    let spec = cells.spec();
    let rim = 2 * i64::from(spec.rule.range());
    let around = grown(part, rim).intersect(spec.reach()).unwrap_or(part);
    let before = cells.read(around)?;
    let extent = Extent::covering(around)?;
    let small = if spec.grows() {
        Spec { extent, topology: Edges::Grow.into(), limit: None, ..spec }
    } else {
        Spec { topology: Topology::PLANE, ..spec.part(extent, spec.rule) }
    };
    let factory = EngineFactory { threads: Some(1), ..EngineFactory::of(EngineKind::Cpu) };
    let mut copy =
        Simulation::load(factory, InitialState { generation, ..InitialState::empty(small) }, &Progress::new())?;
    copy.write(around.corner(), &before, Blend::Replace)?;
    copy.run_until(generation.plus(2), &Progress::new())?;
    let after = copy.read(around)?;

    // The copy lacks the cells beyond its rim, so the rim comes out wrong unless it lies at a dead edge of the board.
    let inland = if spec.topology.has_joins() { grown(spec.reach(), -rim) } else { spec.reach() };
    let Some(trusted) = part.intersect(inland).map(|trusted| trusted.within(around)) else { return Ok(Vec::new()) };
    let differs = |&row: &u32| (0..before.planes()).any(|plane| before.row(row, plane) != after.row(row, plane));
    let first_in_row = |row: u32| {
        let mut cells = trusted.columns().map(|column| Cell::new(column, row));
        cells.find(|&cell| before.get(cell) != after.get(cell)).map(|cell| extent.coord(cell))
    };
    Ok(trusted.rows().filter(differs).filter_map(first_in_row).collect())
}
