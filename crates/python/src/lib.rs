//! `teralife._native`: the library's calls, with Python's types. The package in `../teralife` checks arguments, documents
//! them, and waits for long calls on another thread. `_native.pyi` there describes this module.

mod board;
mod calls;
mod guarded;
mod jobs;
mod options;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::{
        board::{Board, Clipping},
        calls::Progress,
        jobs::{search, step, survey, write_file},
    };

    #[pymodule_export]
    const IDENTIFY_LIMIT: u64 = teralife::IDENTIFY_LIMIT;
    #[pymodule_export]
    const LEAST_CELLS: u64 = crate::guarded::LEAST_CELLS;
    #[pymodule_export]
    const SETTLE_LIMIT: u64 = teralife::SETTLE_LIMIT;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
