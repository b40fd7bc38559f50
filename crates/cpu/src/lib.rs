//! The engines that keep a board in main memory: the reference engine, which follows a rule's definition, and the
//! [`Cpu`] engine, which steps vectors of cells on every core. Both fail only with a `teralife_core::Error`.

pub mod batch;
mod dense;
pub mod host;
mod kernels;
pub mod memory;
pub mod priority;
pub mod reference;
mod stepper;
mod switching;
mod tallies;
mod tiles;

pub use dense::BlockStepper;
pub use kernels::Simd;
pub use stepper::{Cpu, CpuOptions, Skipping};
pub use tiles::TileShape;
