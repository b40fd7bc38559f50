//! Boards in time. `Simulation` runs a board on the engine that suits it, keeps its past and outlives a lost device.
//! On it stand identify, census, survey and pictures. The library, the command line and the viewer are its clients.

pub mod analysis;
pub mod engines;
mod error;
pub mod pictures;
pub mod simulation;

pub use error::{Conflict, Error, Misfit, Result};
