//! A coordinate that is exact to a small fraction of a cell anywhere on the plane, where an `f64` would be a thousand
//! cells out. Only the distance between two of them is an `f64`.

use std::ops::{Add, Sub};

const FRACTION_BITS: u32 = 32;
const CELL: f64 = (1u64 << FRACTION_BITS) as f64;
/// Positions stop this many cells from 0, which is well beyond the plane, so that any rectangle of them has a size.
const FURTHEST: i128 = (1 << 62) - 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(i128);

impl Position {
    /// The coordinate of the cell that this is in.
    pub fn floor(self) -> i64 {
        (self.0 >> FRACTION_BITS).clamp(-FURTHEST, FURTHEST) as i64
    }

    pub fn midway_to(self, other: Self) -> Self {
        Self(self.0.midpoint(other.0))
    }

    /// How far this is past the last multiple of `period` cells.
    pub fn modulo(self, period: u64) -> f64 {
        self.0.rem_euclid(i128::from(period) << FRACTION_BITS) as f64 / CELL
    }
}

impl From<i64> for Position {
    fn from(cell: i64) -> Self {
        Self(i128::from(cell) << FRACTION_BITS)
    }
}

impl Add<f64> for Position {
    type Output = Self;

    fn add(self, cells: f64) -> Self {
        Self(self.0 + (cells.clamp(-1e24, 1e24) * CELL).round() as i128)
    }
}

impl Sub for Position {
    type Output = f64;

    fn sub(self, other: Self) -> f64 {
        (self.0 - other.0) as f64 / CELL
    }
}
