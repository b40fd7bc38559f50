//! How a part of a board moves, if it is one spaceship.

use teralife_core::{Bounds, Progress};

use super::identify::{Kind, check_size, identify_within};
use crate::{Result, Simulation};

/// Following a ship has to start soon, so a ship with a longer period than this is not recognised.
const LONGEST_PERIOD: u64 = 2000;

pub struct Motion {
    pub bounds: Bounds,
    /// The velocity in cells a generation, across and down.
    pub velocity: [f64; 2],
}

pub fn of(board: &Simulation, bounds: Bounds, progress: &Progress) -> Result<Option<Motion>> {
    let cells = board.cells();
    let Some(live) = cells.count(bounds)?.bounds.filter(|&live| check_size(live).is_ok()) else { return Ok(None) };
    let found = identify_within(cells, live, board.generation(), LONGEST_PERIOD, progress)?;
    let way = found.displacement.zip(found.period).filter(|_| found.kind == Kind::Spaceship);
    Ok(way.map(|(way, period)| Motion {
        bounds: live,
        velocity: [way.x, way.y].map(|cells| cells as f64 / period as f64),
    }))
}
