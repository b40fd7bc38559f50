//! Why a file cannot be read or written.

use std::{io, path::PathBuf};

use teralife_core::{Bounds, Rule, text::printable};

use crate::pattern::Format;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The work was cancelled, or the cells that were to be written could not be had.
    #[error(transparent)]
    Core(#[from] teralife_core::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("cannot {action} {}: {cause}", printable(&.path.to_string_lossy()))]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    /// A pattern is faulty. `place` is the file's name, with the line and column where they are known.
    #[error("{}: {cause}", printable(.place))]
    Pattern { place: String, cause: String },
    #[error("no built-in pattern is named '{}'. Besides the objects that a census names, there are: {known}", printable(.wanted))]
    UnknownPattern { wanted: String, known: String },
    #[error(
        "cannot write '{}': the formats are rle, cells, lif, mc, png and tlife, each also with .gz",
        printable(.name)
    )]
    UnknownFormat { name: String },
    #[error("{0} is only read")]
    FormatOnlyRead(Format),
    #[error("the {format} format holds two states and {rule} has {}; use rle, mc or tlife", .rule.states())]
    FormatLacksStates { format: Format, rule: Rule },
    #[error("the {format} format holds only the name of the table {rule}, which means {namesake}; use rle or tlife")]
    FormatLacksTable { format: Format, rule: Rule, namesake: String },
    #[error("Life 1.06 is limited to {most} cells; use rle, macrocell (mc) or tlife")]
    TooManyToList { most: u64 },
    #[error("a macrocell file is limited to {most} nodes; use rle or tlife")]
    TooManyNodes { most: u64 },
    #[error("a PNG is limited to {most} cells across, and the board is {width}; use rle, macrocell (mc) or tlife")]
    TooWideForPng { width: u64, most: u32 },
    #[error("the pattern, {bounds}, is far too large for the {format} format; use macrocell (mc) or tlife")]
    AbsurdlyLarge { format: Format, bounds: Bounds },
    #[error("{} holds the results of another job than this {job}, or of one that cannot be compared with it", printable(&.path.to_string_lossy()))]
    OtherJob { path: PathBuf, job: &'static str },
    #[error("{} would be saved over, and {}", printable(&.path.to_string_lossy()), .losses.join(", and "))]
    WouldLose { path: PathBuf, losses: Vec<String> },
}

impl Error {
    /// Whether a save was refused because its format cannot hold so much.
    pub fn is_over_format_limit(&self) -> bool {
        matches!(
            self,
            Self::TooManyToList { .. }
                | Self::TooManyNodes { .. }
                | Self::TooWideForPng { .. }
                | Self::AbsurdlyLarge { .. }
        )
    }
    /// Turns a bare I/O error into one that names the action and the file. Other errors are unchanged.
    pub fn in_file(self, action: &'static str, path: impl Into<PathBuf>) -> Self {
        match self {
            Self::Io(cause) => Self::File { action, path: path.into(), cause },
            other => other,
        }
    }
}
