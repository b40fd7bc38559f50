//! Pattern files: reading, writing and refusing them.

#[path = "../common/mod.rs"]
mod common;
mod library;
mod reading;
mod refusing;
mod writing;
