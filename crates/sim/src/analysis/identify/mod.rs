//! Says what one pattern is, by running it on the infinite plane.

mod describe;
mod flashing;
mod growth;
mod islands;
mod periodic;
mod remains;
mod search;

use std::fmt;

use teralife_core::{Bitmap, Bounds, Cells, Coord, Generation, Progress, Rule, Spec};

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

/// Refuses a box that is too large to be held whole, before its cells have to be read.
pub fn check_size(bounds: Bounds) -> Result<()> {
    check_parts([bounds], 1)
}

/// Refuses boxes that are together over `leeway` times the limit.
fn check_parts(boxes: impl IntoIterator<Item = Bounds>, leeway: u64) -> Result<()> {
    let areas = boxes.into_iter().map(|bounds| bounds.width.max(64).saturating_mul(bounds.height));
    if areas.fold(0, u64::saturating_add) <= leeway * LARGEST_SIDE * LARGEST_SIDE {
        return Ok(());
    }
    let cause = format!("only one whose parts' boxes fit the area of {LARGEST_SIDE}x{LARGEST_SIDE} can be identified");
    Err(Error::Unsuited { subject: "the pattern is too large".into(), cause })
}

/// How a pattern's cells are to be run.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub rule: Rule,
    /// Whether the cells are holes in a live background, which only a rule with B0 has.
    pub is_background_alive: bool,
    /// Whether the second of two rules that alternate is due.
    pub is_second_phase: bool,
}

impl Conditions {
    /// The conditions of the cells that a board stores at `generation`.
    pub fn of(spec: &Spec, generation: Generation) -> Self {
        let rule = spec.rule_of_objects();
        let is_background_alive = spec.grows() && spec.alternates() && rule.has_live_background(generation);
        Self { rule, is_background_alive, is_second_phase: generation.is_odd() && rule.phases()[0] != rule }
    }
}

/// Whether cells under the rule can be followed only as a whole, against a background that may change.
fn may_flash(rule: Rule) -> bool {
    rule.births_from_nothing() || rule.phases()[0] != rule
}

impl From<Rule> for Conditions {
    fn from(rule: Rule) -> Self {
        Self { rule, is_background_alive: false, is_second_phase: false }
    }
}

/// Identifies the cells by running them for at most `limit` generations.
pub fn identify(
    cells: &Bitmap,
    corner: Coord,
    conditions: impl Into<Conditions>,
    limit: u64,
    progress: &Progress,
) -> Result<Identification> {
    let conditions @ Conditions { rule, .. } = conditions.into();
    check_size(Bounds::of_area(cells.area()))?;
    let start = Shape::new(corner, cells_without_trails(rule, cells.fitted_to(rule.states())));
    let rule = without_trails(rule);
    let limit = limit.min(HIGHEST_LIMIT);
    if may_flash(rule) {
        return flashing::identify(start, Conditions { rule, ..conditions }, limit, progress);
    }
    let found = search::identify(vec![start.clone()], rule, limit, progress)?;
    Ok(Identification { name: found.name.or_else(|| names::of_built_in(&start, rule)), ..found })
}

/// Identifies the cells that a board has within `bounds` at `generation`. They may be any distance apart.
pub fn identify_within(
    cells: &dyn Cells,
    bounds: Bounds,
    generation: Generation,
    limit: u64,
    progress: &Progress,
) -> Result<Identification> {
    let conditions @ Conditions { rule, .. } = Conditions::of(&cells.spec(), generation);
    let live = cells.count(bounds)?.bounds.unwrap_or(Bounds::centred(1, 1).shifted(bounds.corner()));
    match check_size(live) {
        Ok(()) => return identify(&cells.read(live)?, live.corner(), conditions, limit, progress),
        Err(error) if may_flash(without_trails(rule)) => return Err(error),
        Err(_) => {}
    }
    let parts: Vec<_> = cells.occupied()?.into_iter().filter_map(|part| part.intersect(live)).collect();
    check_parts(parts.iter().copied(), 1)?;
    let shape = |part: Bounds| {
        Ok(Shape::new(part.corner(), cells_without_trails(rule, cells.read(part)?.fitted_to(rule.states()))))
    };
    let shapes = parts.into_iter().map(shape).collect::<Result<_>>()?;
    search::identify(shapes, without_trails(rule), limit.min(HIGHEST_LIMIT), progress)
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
