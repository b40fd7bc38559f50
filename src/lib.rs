//! Conway's Life and its relatives on grids of billions of cells, stepped on the GPU or the CPU.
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
//! A [`Board`] steps, edits, saves, counts and identifies. A [`Setup`] describes one with all the command line's
//! options, and [`BatchJob`], [`CensusJob`], [`SearchJob`] and [`SurveyJob`] do the long jobs. A [`Progress`] follows and cancels any of them.
//!
//! With `default-features = false` the crate builds without winit and egui.

#![warn(missing_docs)]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use batch::BatchJob;
pub use board::{Board, Clipping, Image, LiveCell, View, save_bytes};
pub use census::{Census, CensusJob, Object};
pub use error::{Error, Result};
pub use identification::Identification;
pub use rule::Rule;
pub use search::{Find, Haul, SearchJob};
pub use setup::Setup;
pub use survey::{SurveyJob, SurveyRow};
pub use teralife_core::{
    Blend, Bounds, CatagolueSymmetry, ChoiceError, Edges, EngineKind, Progress, RuleError, Size, SizeError, Soup,
    Symmetry, SymmetryError, Transform, batch::Outcome,
};
pub use teralife_sim::{
    census::SETTLE_LIMIT,
    identify::{IDENTIFY_LIMIT, Kind},
    stability::Stable,
};

mod batch;
mod board;
mod census;
/// The program, which this package's two binaries share. It is no part of the library's stable interface.
#[doc(hidden)]
pub mod cli;
mod error;
mod identification;
mod job_files;
mod notice;
mod rule;
mod search;
mod setup;
mod survey;
