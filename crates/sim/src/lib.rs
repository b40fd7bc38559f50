//! Boards in time. `Simulation` runs a board on the engine that suits it, keeps its past and outlives a lost device.
//! On it stand identify, census, survey and pictures. The library, the command line and the viewer are its clients.

mod analysis;
mod engines;
mod error;
mod pictures;
mod simulation;

pub use analysis::*;
pub use engines::*;
pub use error::{Conflict, Error, Misfit, Result};
pub use pictures::*;
pub use simulation::*;
