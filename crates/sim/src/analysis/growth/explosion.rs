//! Tells when a pattern is filling the plane with chaos. Its far future cannot be had, so it is judged by its past.

use teralife_core::{Bounds, Cells, LiveCells};

use crate::Result;

/// An explosion has at least this many cells.
const LEAST_POPULATION: u64 = 1 << 16;
/// Its population and its box have grown by these factors. Many rules only fill the box that a pattern began with.
const POPULATION_FACTOR: u128 = 16;
const AREA_FACTOR: u64 = 4;
/// Its population grows with at least this power of the time.
const LEAST_POWER: f64 = 1.3;
/// A breeder grows as fast, but has less than one in so many of its box's cells.
const BREEDERS_SPARSENESS: u64 = 100;
/// From this population on, a pattern is too slow to be told from a breeder.
const TOO_MANY: u64 = 1 << 22;

/// A population, and the time since the start at which it was counted.
#[derive(Clone, Copy)]
pub struct Sample {
    pub time: u64,
    pub population: u64,
}

impl Sample {
    /// The middle and the last of a population for each step.
    pub fn halfway_and_last(populations: &[u64]) -> [Self; 2] {
        [populations.len() / 2, populations.len() - 1]
            .map(|step| Self { time: step as u64, population: populations[step] })
    }
}

/// Whether a pattern explodes that began with the `first` cells, and now has `cells`.
pub fn is_exploding(first: LiveCells, [halfway, last]: [Sample; 2], cells: &dyn Cells) -> Result<bool> {
    let power = (last.population as f64 / halfway.population.max(1) as f64).ln()
        / (last.time as f64 / halfway.time as f64).ln();
    let has_multiplied =
        last.population >= LEAST_POPULATION && u128::from(last.population) >= POPULATION_FACTOR * first.population;
    if !has_multiplied || !power.is_finite() || power <= LEAST_POWER {
        return Ok(false);
    }
    let [first_area, area] = [first, cells.count_all()?].map(|live| live.bounds.map_or(0, Bounds::cells));
    Ok(area / AREA_FACTOR >= first_area && last.population >= TOO_MANY.min(area / BREEDERS_SPARSENESS))
}
