//! Why a board cannot be made, or an engine cannot do its work.

use crate::{Bounds, RuleError, Size, SizeError, text::bytes};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error("a board with these edges has to be square, and {size} is not")]
    NotSquare { size: Size },
    #[error("a Larger than Life rule runs only on a plane or a torus, with no twist or shift")]
    RangeOnTwist,
    /// The next generation might not fit the limit. The cells are right as they stand.
    #[error("the pattern has reached the {limit} that its board may grow to")]
    MetLimit { limit: Size },
    /// The next generation might leave the plane's coordinates. The cells are right as they stand.
    #[error("the pattern has reached the end of the coordinates, at 2^61")]
    EndOfPlane,
    /// The next generation needs more memory. The cells are right as they stand.
    #[error("the board cannot grow: {0}")]
    CannotGrow(Box<Error>),
    #[error("{bounds} is beyond the {limit} that this board may grow to")]
    GrowthLimit { bounds: Bounds, limit: Size },
    #[error("{bounds} is beyond the board")]
    OffBoard { bounds: Bounds },
    #[error("the pattern needs more than the {} of memory that it can have", bytes(*.available))]
    PlaneMemory { available: u64 },
    #[error("the pattern covers too much ground for that: each of its cells would have to be visited")]
    TooVast,
    #[error("cancelled")]
    Cancelled,
    #[error("a {size} board needs {}, and {place} has {}", bytes(*.needed), bytes(*.available))]
    Memory { size: Size, needed: u64, available: u64, place: String },
    #[error("cannot start {count} threads: {cause}")]
    Threads { count: usize, cause: String },
    /// The device was lost or ran out of memory. `Simulation` recovers from this.
    #[error("the graphics device failed: {0}")]
    Device(String),
    #[error("the graphics driver gave no answer in {seconds} seconds")]
    NoAnswer { seconds: u64 },
    #[error("a {size} board is too wide for the buffers of {adapter}")]
    TooWide { size: Size, adapter: String },
    #[error("this rule is too intricate for the GPU engine")]
    TooIntricate,
    #[error("a shader has a loop that cannot be unrolled: {line}")]
    Unroll { line: String },
    #[error("that failed through a fault in Teralife")]
    Panic,
}

impl Error {
    /// Whether a run has stopped because the next generation has no room.
    pub fn is_out_of_room(&self) -> bool {
        matches!(self, Self::MetLimit { .. } | Self::EndOfPlane | Self::CannotGrow(_))
    }
}
