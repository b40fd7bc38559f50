//! How a part of a board moves, if it is one spaceship.

use teralife_core::{Bounds, Cells, Progress};

use super::identify::{Kind, check_size, identify};
use crate::Result;

/// Following a ship has to start soon, so a ship with a longer period than this is not recognised.
const LONGEST_PERIOD: u64 = 2000;

pub struct Motion {
    pub bounds: Bounds,
    /// The velocity in cells a generation, across and down.
    pub velocity: [f64; 2],
}

pub fn of(cells: &dyn Cells, bounds: Bounds, progress: &Progress) -> Result<Option<Motion>> {
    let Some(live) = cells.count(bounds)?.bounds.filter(|&live| check_size(live).is_ok()) else { return Ok(None) };
    let found = identify(&cells.read(live)?, live.corner(), cells.spec().rule, LONGEST_PERIOD, progress)?;
    let way = found.displacement.zip(found.period).filter(|_| found.kind == Kind::Spaceship);
    Ok(way.map(|(way, period)| Motion {
        bounds: live,
        velocity: [way.x, way.y].map(|cells| cells as f64 / period as f64),
    }))
}
