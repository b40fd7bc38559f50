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

pub use analysis::stability::Stable;
pub use board::{Board, Error, Image, Result};
pub use engine::EngineKind;
pub use grid::{Bounds, Edges, Size, SizeError, Soup};
pub use rule::{Rule, RuleError};

mod analysis;
mod board;
mod cli;
mod editor;
mod engine;
mod error;
mod folders;
mod gpu;
mod grid;
mod installing;
mod logging;
mod pattern;
mod priority;
mod progress;
mod render;
mod rule;
mod safe_file;
mod simulation;
mod text;
#[cfg(feature = "viewer")]
mod viewer;

/// The insides, for this package's own binary, tests, benchmarks and fuzzers. Any release may change them.
#[doc(hidden)]
pub mod unstable {
    macro_rules! expose {
        ($($module:ident)*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(analysis cli editor engine error gpu grid pattern progress render rule simulation);
    #[cfg(feature = "viewer")]
    expose!(viewer);
}
