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

/// The default number of generations after which identifying gives up.
pub const IDENTIFY_LIMIT: u64 = 100_000;
/// The highest limit that can be asked for, since a population is kept for each generation.
pub const HIGHEST_LIMIT: u64 = 10_000_000;
/// A pattern's box may have at most the area of a square of this side.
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
    /// The pattern settles into several objects.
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
    /// How far the pattern moves in a period.
    pub displacement: Option<Coord>,
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    /// The first generation from which only periodic objects remain.
    pub settles_at: Option<u64>,
    /// The least and the greatest population, once the pattern has settled.
    pub population: Option<[u64; 2]>,
    /// The cells that change in a generation, on average.
    pub heat: Option<f64>,
    /// The width and height round all of an oscillator's phases, or the most that any of a spaceship's has.
    pub size: Option<[u64; 2]>,
    /// The objects that the pattern settles into, commonest first, with their places at `settles_at`.
    pub objects: Vec<Entry>,
    /// The number of generations that the pattern was run for.
    pub generations: u64,
}

/// Refuses a pattern whose box is too large, before its cells have to be read.
pub fn check_size(bounds: Bounds) -> Result<()> {
    if bounds.width.max(64).saturating_mul(bounds.height) <= LARGEST_SIDE * LARGEST_SIDE {
        return Ok(());
    }
    let subject = format!("a {}x{} pattern", bounds.width, bounds.height);
    let cause = format!("only one whose box has at most the area of {LARGEST_SIDE}x{LARGEST_SIDE} can be identified");
    Err(Error::Unsuited { subject, cause })
}

/// Identifies the cells by running them for at most `limit` generations.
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

/// Gives the words that may be stepped for `limit` generations, so that a pattern that fills space is given up sooner.
fn word_budget(limit: u64) -> u64 {
    limit.max(IDENTIFY_LIMIT) * 4000
}
