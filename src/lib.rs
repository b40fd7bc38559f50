//! Conway's Life and its relatives on finite grids of billions of cells, stepped on the GPU or the CPU.
//!
//! ```
//! use teralife::{Board, Edges, EngineKind, Size, Soup};
//!
//! let size = Size::new(1024, 1024)?;
//! let mut board = Board::new(size, "B3/S23".parse()?, Edges::Wrap, EngineKind::Gpu)?;
//! board.fill(Soup::new(0.5, 42))?;
//! board.step(100)?;
//! println!("{} cells at generation {}", board.population()?, board.generation());
//! # assert_eq!(board.generation(), 100);
//! # Ok::<(), teralife::Error>(())
//! ```
//!
//! With `default-features = false` the crate builds without winit and egui.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use board::{Board, Image};
pub use error::{Error, Result};
pub use rule::Rule;
pub use teralife_core::{
    engine::EngineKind,
    grid::{Bounds, Edges, Size, SizeError, Soup},
    rule::RuleError,
};
pub use teralife_sim::analysis::stability::Stable;

mod board;
/// The program, which this package's two binaries share. It is no part of the library's promise.
#[doc(hidden)]
pub mod cli;
mod error;
mod rule;
