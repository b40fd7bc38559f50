//! Patterns on the infinite plane: their shapes, what they do alone, and the objects that a periodic one is made of.
//! The census and `identify` are both built on this module.

mod cluster;
mod conditions;
mod links;
mod orbit;
mod runner;
mod shape;
mod split;
mod stepper;
mod trails;

pub(super) use cluster::Cluster;
pub use conditions::{Conditions, check_rule};
pub(super) use links::{close_pairs, groups};
pub(super) use orbit::{Orbit, divisors, gcd, lcm};
pub(super) use runner::{Appearance, Runner, way_to_middle};
pub use shape::Shape;
pub(super) use shape::{grown, hull, longest_side};
pub(super) use split::split;
pub use stepper::ShapeStepper;
pub(super) use trails::{cells_without_trails, without_trails};
