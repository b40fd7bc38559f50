//! Programs that use the public API alone.

mod files;
mod released;
mod research;
