//! Boards in time. `Simulation` runs a board on the engine that suits it, keeps its past and outlives a failed device.
//! Identify, census, survey and pictures are built on it. The library, the command line and the viewer use this crate.

mod analysis;
pub mod batch;
mod engines;
mod error;
mod pictures;
mod simulation;

pub use analysis::*;
pub use engines::*;
pub use error::{Conflict, Error, Misfit, Result};
pub use pictures::*;
pub use simulation::*;
