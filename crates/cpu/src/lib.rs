//! The engines that keep a board in main memory: the reference engine, which follows a rule's definition, and the CPU
//! engine in [`dense`], which steps vectors of cells on every core. Both fail only with a `teralife_core::Error`.

pub mod batch;
pub mod dense;
pub mod host;
pub mod memory;
pub mod priority;
pub mod reference;
mod tallies;
