//! Teralife's files: patterns in every format, the search for `.rule` files, and outputs that a crash cannot leave
//! half written. The crate knows no engine: cells come and go as bitmaps, a strip at a time.

pub mod decoding;
mod error;
pub mod folders;
mod pattern;
pub mod rule_search;
pub mod safe_file;

pub use error::{Error, Result};
pub use pattern::*;
