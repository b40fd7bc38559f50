//! Reads growth from a pattern's populations, and decides whether a growing pattern is a gun.

use rustc_hash::FxHashSet;
use teralife_core::{Bounds, Progress};

use super::{
    islands::Islands,
    remains::{Remains, Remnant},
};
use crate::{
    Result,
    plane::{Shape, ShapeStepper, grown, hull},
};

/// A law of growth has to hold for this many periods beyond the periods that define it.
const PERIODS_OF_EVIDENCE: usize = 3;
/// The width of the margin round a gun that has to repeat with the gun.
const GUN_MARGIN: i64 = 32;
/// A gun's period may be up to this multiple of its population's period, as when it fires each way in turn.
const MOST_MULTIPLE: u64 = 8;

/// Whether the last `span` populations, taken `period` apart, have differences of this `order` that are all zero.
fn follows_law(populations: &[u64], period: usize, order: usize, span: usize) -> bool {
    let weights: &[i64] = [&[1, -1][..], &[1, -2, 1], &[1, -3, 3, -1]][order - 1];
    let difference =
        |at: usize| (0..).zip(weights).map(|(lag, weight)| weight * populations[at - lag * period] as i64).sum::<i64>();
    (populations.len() - span + order * period..populations.len()).rev().all(|at| difference(at) == 0)
}

/// Whether the populations have lately been periodic, which is a reason to look for objects.
pub fn is_level(populations: &[u64]) -> bool {
    (1..=populations.len() / 4)
        .any(|period| follows_law(populations, period, 1, (3 * period).max(32).min(populations.len())))
}

/// The least period with which all the later half of the populations rise along a polynomial of this `degree`.
pub fn period_of_growth(populations: &[u64], degree: usize) -> Option<u64> {
    let span = populations.len() / 2;
    let last = populations.len() - 1;
    let mut periods = 1..=span / (degree + 1 + PERIODS_OF_EVIDENCE);
    let period = periods.find(|&period| follows_law(populations, period, degree + 1, span))?;
    (populations[last] > populations[last - period]).then_some(period as u64)
}

fn is_leaving(ship: &Remnant, body: Bounds) -> bool {
    let way = ship.orbit.displacement;
    let (corner, end) = (ship.envelope.corner(), ship.envelope.end());
    (way.x > 0 && corner.x >= body.end().x)
        || (way.x < 0 && end.x <= body.x)
        || (way.y > 0 && corner.y >= body.end().y)
        || (way.y < 0 && end.y <= body.y)
}

/// Gives the period with which all but some spaceships repeats in place, if the spaceships are leaving for good.
pub fn gun_period(
    cells: &Islands,
    growth_period: u64,
    stepper: &ShapeStepper,
    progress: &Progress,
) -> Result<Option<u64>> {
    let mut ships = Remains::find(cells, stepper, progress)?.0;
    ships.retain(|remnant| remnant.orbit.moves());
    let in_ships: FxHashSet<_> =
        ships.iter().flat_map(|ship| ship.orbit.first.live()).map(|(cell, _)| [cell.x, cell.y]).collect();
    let is_body = |island: &&Shape| !in_ships.contains(&[island.first_cell().x, island.first_cell().y]);
    let Some(body) = hull(cells.islands().iter().filter(is_body).map(Shape::bounds)) else { return Ok(None) };
    let frame = grown(body, GUN_MARGIN);
    ships.retain(|ship| !frame.contains(ship.envelope));
    let are_leaving = !ships.is_empty() && ships.iter().all(|ship| is_leaving(ship, body));
    if !are_leaving || super::check_size(frame).is_err() || Remains(ships).have_collision_ahead() {
        return Ok(None);
    }
    let gun = cells.cropped(frame);
    let mut later = cells.clone();
    for period in 1..=MOST_MULTIPLE * growth_period {
        progress.check()?;
        later.step(stepper)?;
        if later.contains(&gun) && later.cropped(frame) == gun {
            return Ok(Some(period));
        }
    }
    Ok(None)
}
