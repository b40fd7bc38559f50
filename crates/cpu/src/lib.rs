//! The engines that keep a board in main memory: the reference engine, which follows a rule's definition; the [`Cpu`]
//! engine, which steps vectors of cells on every core; and the [`Plane`], with tiles and HashLife. All fail only with a
//! `teralife_core::Error`.

pub mod batch;
mod dense;
pub mod fields;
mod hashlife;
pub mod host;
mod kernels;
pub mod memory;
mod plane;
pub mod priority;
pub mod reference;
mod stepper;
mod switching;
mod tallies;
pub mod threads;
mod tiles;

pub use dense::BlockStepper;
pub use kernels::Simd;
pub use plane::{Plane, PlaneOptions, Stepper};
pub use stepper::{Cpu, CpuOptions, Skipping};
pub use tiles::TileShape;
