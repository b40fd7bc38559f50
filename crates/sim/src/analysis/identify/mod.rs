//! Says what one pattern is, by running it on the infinite plane.

mod describe;
mod flashing;
mod growth;
mod islands;
mod periodic;
mod remains;
mod search;

use std::fmt;

use teralife_core::{Bitmap, Bounds, Coord, Progress, Rule};

use super::{
    census::Entry,
    names,
    plane::{Shape, cells_without_trails, without_trails},
};
use crate::{Error, Result};

/// The generations after which it gives up, unless it is told otherwise.
pub const IDENTIFY_LIMIT: u64 = 100_000;
/// A population is kept for each generation.
pub const HIGHEST_LIMIT: u64 = 10_000_000;
/// The side of the largest square that a pattern's box may have the area of.
const LARGEST_SIDE: u64 = 16384;

/// What a pattern turns out to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Growing,
    Dies,
    /// Into several objects.
    Settles,
    #[default]
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["still life", "oscillator", "spaceship", "gun", "growing", "dies", "settles", "unknown"][*self as usize])
    }
}

/// A pattern that becomes one object has that object's kind and figures, and a `settles_at` above 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identification {
    pub kind: Kind,
    pub period: Option<u64>,
    /// In a period.
    pub displacement: Option<Coord>,
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    /// The first generation from which only periodic objects remain.
    pub settles_at: Option<u64>,
    /// The least and the most, once it has settled.
    pub population: Option<[u64; 2]>,
    /// The cells that change in a generation, on average.
    pub heat: Option<f64>,
    /// The width and height round all of an oscillator's phases, or the most that any of a spaceship's has.
    pub size: Option<[u64; 2]>,
    /// What it is made of once it has settled, commonest first. Their places are those at `settles_at`.
    pub objects: Vec<Entry>,
    /// How far it was run.
    pub generations: u64,
}

/// Refuses a pattern whose box is too large, so that it need not be read.
pub fn check_size(bounds: Bounds) -> Result<()> {
    if bounds.width.max(64).saturating_mul(bounds.height) <= LARGEST_SIDE * LARGEST_SIDE {
        return Ok(());
    }
    let subject = format!("a {}x{} pattern", bounds.width, bounds.height);
    let cause = format!("only one whose box has at most the area of {LARGEST_SIDE}x{LARGEST_SIDE} can be identified");
    Err(Error::Unsuited { subject, cause })
}

/// Runs the cells for at most `limit` generations.
pub fn identify(cells: &Bitmap, corner: Coord, rule: Rule, limit: u64, progress: &Progress) -> Result<Identification> {
    check_size(Bounds::of_area(cells.area()))?;
    let start = Shape::new(corner, cells_without_trails(rule, cells.fitted_to(rule.states())));
    let rule = without_trails(rule);
    let limit = limit.min(HIGHEST_LIMIT);
    if rule.births_from_nothing() {
        return flashing::identify(start, rule, limit, progress);
    }
    let found = search::identify(&start, rule, limit, progress)?;
    Ok(Identification { name: found.name.or_else(|| names::of_built_in(&start, rule)), ..found })
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}

/// The words that may be stepped for a limit of so many generations: a pattern that fills space is given up sooner.
fn word_budget(limit: u64) -> u64 {
    limit.max(IDENTIFY_LIMIT) * 4000
}
