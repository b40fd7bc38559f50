//! The library's errors. They are promised to last, so they are kept apart from the other crates' finer errors.

use std::{io, path::PathBuf};

use teralife_core::{
    ChoiceError, Error as CoreError, RuleError, Size, SizeError,
    text::{bytes, printable},
};
use teralife_formats::Error as FileError;
use teralife_gpu::AdapterError;
use teralife_sim::Error as SimError;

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
    /// A word names no edges, engine or symmetry.
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    /// There is no adapter, or none that can do the work.
    #[error("{0}")]
    Adapter(String),
    /// The board is larger than the memory that is there.
    #[error("a {size} board needs {}, and {place} has {}", bytes(*.needed), bytes(*.available))]
    #[non_exhaustive]
    Memory {
        /// The board that was asked for.
        size: Size,
        /// The bytes that the board needs.
        needed: u64,
        /// The bytes that are available.
        available: u64,
        /// The name of the memory that is too small.
        place: String,
    },
    /// What was asked for, which the text names, is larger than the memory that is there.
    #[error("there is no memory for {0}")]
    NoMemory(String),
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
        /// What was being done: "read" or "write".
        action: &'static str,
        /// The file's path.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A stream or a temporary file failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A growing board has met its limit, or the end of memory, and the run has stopped.
    #[error("{0}")]
    OutOfRoom(String),
    /// What was asked for cannot be done with this board or these options.
    #[error("{0}")]
    Refused(String),
    /// The user stopped the work.
    #[error("cancelled")]
    Cancelled,
}

#[doc(hidden)]
impl From<CoreError> for Error {
    fn from(cause: CoreError) -> Self {
        match cause {
            CoreError::Rule(cause) => Self::Rule(cause),
            CoreError::Size(cause) => Self::Size(cause),
            CoreError::Memory { size, needed, available, place } => Self::Memory { size, needed, available, place },
            CoreError::Device(cause) => Self::Device(cause),
            CoreError::Cancelled => Self::Cancelled,
            CoreError::TooWide { .. } | CoreError::TooIntricate => {
                Self::Refused(format!("{cause}; EngineKind::Cpu can run it"))
            }
            other => Self::Refused(other.to_string()),
        }
    }
}

#[doc(hidden)]
impl From<FileError> for Error {
    fn from(cause: FileError) -> Self {
        match cause {
            FileError::Core(cause) => cause.into(),
            FileError::Pattern { place, cause } => Self::Pattern { place, cause },
            FileError::File { action, path, cause } => Self::File { action, path, cause },
            FileError::Io(cause) => Self::Io(cause),
            FileError::WouldLose { .. } => Self::Refused(format!("{cause}; force_save does it anyway")),
            other => Self::Refused(other.to_string()),
        }
    }
}

#[doc(hidden)]
impl From<SimError> for Error {
    fn from(cause: SimError) -> Self {
        match cause {
            SimError::Core(cause) => cause.into(),
            SimError::File(cause) => cause.into(),
            SimError::Adapter(AdapterError::NoRightKernel { .. }) => {
                Self::Refused(format!("{cause}; EngineKind::Cpu can run it"))
            }
            SimError::Adapter(cause) => Self::Adapter(cause.to_string()),
            SimError::Misfit { name, misfit } => Self::Pattern { place: name, cause: misfit.to_string() },
            SimError::MetLimit { .. } | SimError::CannotGrow { .. } => Self::OutOfRoom(cause.to_string()),
            SimError::WouldCutOff { .. } => Self::Refused(format!("{cause}; force_rule does it anyway")),
            other => Self::Refused(other.to_string()),
        }
    }
}
