//! Small patterns on the infinite plane: stepping them, and finding the periodic objects that they are made of.
//! The census and `identify` are both built on this module.

mod cluster;
mod gates;
mod links;
mod orbit;
mod shape;
mod split;
mod stepper;
mod tracker;
mod trails;

pub(super) use cluster::Cluster;
pub(super) use links::{close_pairs, groups};
pub(super) use orbit::Orbit;
pub use shape::Shape;
pub(super) use shape::{grown, hull, longest_side};
pub(super) use split::split;
pub use stepper::ShapeStepper;
pub(super) use tracker::{Fate, Surroundings, trace};
pub(super) use trails::{cells_without_trails, without_trails};
