//! Programs that use the public API alone.

mod files;
mod jobs;
mod released;
mod research;
