//! Says what one pattern is, by running it on the infinite plane.

mod describe;
mod figures;
mod search;

use std::fmt;

use teralife_core::{Bitmap, Bounds, Cells, Coord, Generation, Progress, Rule};

use super::{
    census::Entry,
    names,
    plane::{Conditions, Shape, ShapeStepper, cells_without_trails, hull, way_to_middle},
};
use crate::{Error, Result};

/// The default number of generations after which identifying gives up.
pub const IDENTIFY_LIMIT: u64 = 100_000;
/// The highest limit that can be asked for, since a population is kept for each generation.
pub const HIGHEST_LIMIT: u64 = 10_000_000;
/// The boxes of a pattern's parts may together have at most the area of a square of this side.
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

/// Why a pattern is [unknown](Kind::Unknown).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    StillChanging,
    ShipsWillCollide,
    TooLarge,
    NoBackground,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillChanging => "it is still changing at the limit",
            Self::ShipsWillCollide => "a ship is still on its way to a collision at the limit",
            Self::TooLarge => "it is too large to be run further, and follows no law",
            Self::NoBackground => "the rule has no lasting background to tell a pattern from",
        })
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
    /// The generations after which the pattern comes again in any orientation.
    pub modulus: Option<u64>,
    /// The share of an oscillator's cells that ever change.
    pub volatility: Option<f64>,
    /// The least and the greatest isotropic rule in which the pattern does the same.
    pub rules: Option<[Rule; 2]>,
    pub reason: Option<Reason>,
    /// The objects that the pattern settles into, commonest first, with their places at `settles_at`.
    pub objects: Vec<Entry>,
    /// The number of generations that the pattern was run for.
    pub generations: u64,
}

/// Refuses a box that is too large to be held whole, before its cells have to be read.
pub fn check_size(bounds: Bounds) -> Result<()> {
    check_parts([bounds])
}

fn check_parts(boxes: impl IntoIterator<Item = Bounds>) -> Result<()> {
    let areas = boxes.into_iter().map(|bounds| bounds.width.max(64).saturating_mul(bounds.height));
    if areas.fold(0, u64::saturating_add) <= LARGEST_SIDE * LARGEST_SIDE {
        return Ok(());
    }
    let cause = format!("only one whose parts' boxes fit the area of {LARGEST_SIDE}x{LARGEST_SIDE} can be identified");
    Err(Error::Unsuited { subject: "the pattern is too large".into(), cause })
}

fn without_background() -> Identification {
    Identification { reason: Some(Reason::NoBackground), ..Identification::default() }
}

/// Identifies a pattern by running it for at most `limit` generations. Its parts have no trails.
pub fn identify_parts(
    parts: &[Shape],
    conditions: Conditions,
    limit: u64,
    progress: &Progress,
) -> Result<Identification> {
    let Ok(stepper) = ShapeStepper::new(conditions) else { return Ok(without_background()) };
    let rule = stepper.rule;
    let shift = conditions.shift.plus(way_to_middle(parts));
    let parts: Vec<_> = parts.iter().map(|part| part.clone().shifted(shift)).collect();
    let mut found = search::identify(&parts, stepper, limit.min(HIGHEST_LIMIT), progress)?;
    found.objects.iter_mut().for_each(|entry| entry.shift(shift.times(-1)));
    let is_small = hull(parts.iter().map(Shape::bounds)).is_some_and(super::apgcode::Coder::fits);
    let built_in = || is_small.then(|| names::of_built_in(&Shape::union(&parts), rule)).flatten();
    Ok(Identification { name: found.name.or_else(built_in), ..found })
}

/// Identifies cells that are on the plane, with their corner at `corner`.
pub fn identify(
    cells: &Bitmap,
    corner: Coord,
    conditions: impl Into<Conditions>,
    limit: u64,
    progress: &Progress,
) -> Result<Identification> {
    let conditions @ Conditions { rule, .. } = conditions.into();
    check_size(Bounds::of_area(cells.area()))?;
    identify_parts(
        &[Shape::new(corner, cells_without_trails(rule, cells.fitted_to(rule.states())))],
        conditions,
        limit,
        progress,
    )
}

/// Identifies the cells that a board has within `bounds` at `generation`. They may be any distance apart.
pub fn identify_within(
    cells: &dyn Cells,
    bounds: Bounds,
    generation: Generation,
    limit: u64,
    progress: &Progress,
) -> Result<Identification> {
    if cells.spec().rule.needs_bounds() {
        return Ok(without_background());
    }
    let conditions = Conditions::of(cells, generation)?;
    let live =
        if conditions.is_inverted { bounds.intersect(cells.spec().reach()) } else { cells.count(bounds)?.bounds };
    let boxes = match live {
        Some(live) if !conditions.is_inverted && check_size(live).is_err() => {
            cells.occupied()?.into_iter().filter_map(|part| part.intersect(live)).collect()
        }
        live => Vec::from_iter(live),
    };
    check_parts(boxes.iter().copied())?;
    let parts = boxes.into_iter().map(|part| Ok(Shape::new(part.corner(), conditions.read(cells, part)?)));
    identify_parts(&parts.collect::<Result<Vec<_>>>()?, conditions, limit, progress)
}
