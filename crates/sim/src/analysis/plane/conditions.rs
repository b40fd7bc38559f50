//! How a board's cells are taken as a pattern on the plane. A pattern is always what differs from the background.

use teralife_core::{Bitmap, Bounds, Cells, Coord, Generation, Rule};

use super::{cells_without_trails, without_trails};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conditions {
    /// The rule under which the plane does to the pattern what the board does. It may differ from the board's own.
    pub rule: Rule,
    /// Whether the plane would be at an odd generation.
    pub is_odd: bool,
    /// Whether the board's cells have to be inverted, since the pattern is the holes in a live background.
    pub is_inverted: bool,
    /// Whether the cells beyond a dead side differ from the background, in this generation and in the next.
    pub is_outside_set: [bool; 2],
    /// How far cells have to be moved from their places on the board, for the plane's triangles to be the same way up.
    pub shift: Coord,
}

impl Conditions {
    /// The conditions of a board's cells. The background of a bounded board is the state that most cells have, if that
    /// state can last.
    ///
    /// # Errors
    /// If no state can.
    pub fn of(cells: &dyn Cells, generation: Generation) -> Result<Self> {
        let spec = cells.spec();
        if spec.grows() {
            return Ok(Self::on_plane(spec.rule, generation));
        }
        check_rule(spec.rule)?;
        let against = |is_alive: bool| {
            let (rule, on_plane) = spec.rule.against_background(generation, is_alive)?;
            let is_alive_next = spec.rule.phases()[usize::from(generation.is_odd())].keeps_alive(is_alive);
            let is_outside_set = [(generation, is_alive), (generation.plus(1), is_alive_next)]
                .map(|(then, is_alive)| is_alive != (spec.rim() > 0 && spec.rule.has_live_background(then)));
            let shift = Coord::new((spec.extent.origin.x ^ spec.extent.origin.y) & 1, 0);
            Some(Self { is_inverted: is_alive, is_outside_set, shift, ..Self::on_plane(rule, on_plane) })
        };
        Ok(match [false, true].map(against) {
            [Some(dead), Some(alive)] => {
                if 2 * cells.count_all()?.population > spec.size().cells().into() {
                    alive
                } else {
                    dead
                }
            }
            [dead, alive] => dead.or(alive).ok_or_else(|| no_background(spec.rule))?,
        })
    }

    pub fn on_plane(rule: Rule, generation: Generation) -> Self {
        Self {
            rule,
            is_odd: generation.is_odd(),
            is_inverted: false,
            is_outside_set: [false; 2],
            shift: Coord::default(),
        }
    }

    /// Reads the pattern within `bounds`, which must lie on the board.
    pub fn read(&self, cells: &dyn Cells, bounds: Bounds) -> Result<Bitmap> {
        let read = cells_without_trails(cells.spec().rule, cells.read(bounds)?);
        Ok(if self.is_inverted { read.inverted() } else { read })
    }

    /// The number of planes that [`Self::read`] gives.
    pub fn planes(&self) -> u32 {
        without_trails(self.rule).planes()
    }
}

impl From<Rule> for Conditions {
    fn from(rule: Rule) -> Self {
        Self::on_plane(rule, Generation(0))
    }
}

fn no_background(rule: Rule) -> Error {
    let cause =
        "the rule gives birth from nothing and has no lasting background, so no objects can be told apart".into();
    Error::Unsuited { subject: rule.to_string(), cause }
}

/// Refuses a rule that has no objects.
pub fn check_rule(rule: Rule) -> Result<()> {
    if rule.needs_bounds() { Err(no_background(rule)) } else { Ok(()) }
}
