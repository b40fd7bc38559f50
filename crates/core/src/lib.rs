//! The types that all of Teralife's crates share: coordinates, blocks of cells, edges, soups, rules and their circuits,
//! and the interface of an engine. This crate opens no file and starts no thread.

pub mod engine;
mod error;
pub mod grid;
pub mod installing;
pub mod progress;
pub mod rule;
pub mod text;

pub use error::{Error, Result};
