//! Programs that use the public API alone.

mod cells;
mod files;
mod jobs;
mod released;
mod research;
