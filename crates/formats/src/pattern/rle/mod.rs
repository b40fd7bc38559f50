//! Run-length encoding, with Golly's extensions. RLE is pasted from forums and mail as often as it is read from files,
//! so most of the reader's code separates the pattern from the text around it.

mod header_line;
mod prose;
mod read;
mod runs;
mod write;

pub use header_line::is_header;
pub use prose::shows_runs;
pub use read::read;
pub use write::write;
