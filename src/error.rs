//! Everything that can go wrong in the library.

use std::{io, path::PathBuf};

use crate::{
    grid::{Size, SizeError},
    rule::RuleError,
    text::{bytes, printable},
};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed. Its text names the cause and is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule is malformed or unsupported.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// A size is malformed or over the limits.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// There is no adapter, or none that can do the work.
    #[error("{0}")]
    Adapter(String),
    /// The board is larger than the memory that is there.
    #[error("a {size} board needs {}, and {place} has {}", bytes(*.needed), bytes(*.available))]
    #[non_exhaustive]
    Memory {
        /// The board that was asked for.
        size: Size,
        /// In bytes.
        needed: u64,
        /// In bytes.
        available: u64,
        /// Whose memory it is.
        place: String,
    },
    /// The device was lost or ran out of memory.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// A file or pasted text is not a pattern.
    #[error("{}: {cause}", printable(.place))]
    #[non_exhaustive]
    Pattern {
        /// The file's name, with the line and column where it has them.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// A file could not be read or written.
    #[error("cannot {action} {}: {cause}", printable(&.path.to_string_lossy()))]
    #[non_exhaustive]
    File {
        /// "read" or "write".
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A stream or a temporary file failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// What was asked for cannot be done with this board or these options.
    #[error("{0}")]
    Refused(String),
    /// The user stopped the work.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Names the file in an error that came from its stream.
    pub(crate) fn in_file(self, action: &'static str, path: impl Into<PathBuf>) -> Self {
        match self {
            Self::Io(cause) => Self::File { action, path: path.into(), cause },
            other => other,
        }
    }
}
