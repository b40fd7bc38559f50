//! The types that all of Teralife's crates share: coordinates, blocks of cells, edges, soups, rules and their circuits,
//! and the interface of an engine. This crate opens no file and starts no thread.

mod choice;
mod engine;
mod error;
mod grid;
pub mod installing;
mod progress;
pub mod quadtree;
pub mod rule;
pub mod text;

pub use choice::ChoiceError;
pub use engine::*;
pub use error::{Error, Result};
pub use grid::*;
pub use progress::*;
pub use quadtree::Quadtree;
pub use rule::{Rule, RuleError, Suffix};
