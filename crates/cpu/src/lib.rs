//! The engines that keep a board in main memory: the reference, which is a rule's definition, and the dense engine,
//! which steps vectors of cells on every core. Both fail only in the ways that `teralife_core::Error` lists.

pub mod batch;
pub mod dense;
pub mod host;
pub mod memory;
pub mod priority;
pub mod reference;
mod tallies;
