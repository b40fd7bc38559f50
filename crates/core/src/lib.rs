//! What every other crate of Teralife speaks of: coordinates, blocks of cells, edges, soups, rules and their circuits,
//! and the interface of an engine. It opens no file and starts no thread.

pub mod engine;
mod error;
pub mod grid;
pub mod installing;
pub mod progress;
pub mod rule;
pub mod text;

pub use error::{Error, Result};
