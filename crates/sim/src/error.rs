//! Why a board cannot be run or examined. A message says what is wrong, and never what to type or click: each front
//! end words its own advice.

use std::io;

use teralife_core::{
    Bounds, Error as CoreError, Generation, Rule, RuleError, Size, SizeError,
    text::{grouped, printable},
};
use teralife_formats::Error as FileError;
use teralife_gpu::AdapterError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("board {board} has state {state}, which {rule} lacks")]
    NoSuchState { board: usize, rule: Rule, state: u8 },
    #[error(transparent)]
    Core(#[from] CoreError),
    /// This never holds `FileError::Core`, so that a cancellation or a failed device has only one form.
    #[error(transparent)]
    File(FileError),
    #[error(transparent)]
    Adapter(#[from] AdapterError),
    #[error("{}: {misfit}", printable(.name))]
    Misfit { name: String, misfit: Box<Misfit> },
    /// The rule or the pattern that is the `subject` is not one that can be identified or counted.
    #[error("{subject}: {cause}")]
    Unsuited { subject: String, cause: String },
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error("a {patch} soup does not fit a {board} board")]
    SoupTooLarge { patch: Size, board: Size },
    #[error("the generation count has reached its limit, 2^64 - 1")]
    LastGeneration,
    #[error("stopped at generation {generation}, where the pattern has reached the {limit} that its board may grow to")]
    MetLimit { generation: Generation, limit: Size },
    #[error("stopped at generation {generation}, where the board cannot grow: {cause}")]
    CannotGrow { generation: Generation, cause: Box<CoreError> },
    #[error("that would cut off {} of the cells", grouped(*.cells))]
    WouldCutOff { cells: u64 },
    #[error("a {image} image is over the limits of {most_side} pixels a side and {most_pixels} in all")]
    ImageTooLarge { image: Size, most_side: u32, most_pixels: u64 },
    #[error("most soups explode, grow for ever or go on changing under {0}, so a search of them would be very slow")]
    SoupsDoNotSettle(Rule),
    #[error("there is no folder for settings; set TERALIFE_HOME")]
    NoSettingsFolder,
}

/// Choices for a board or a long job that make no sense together.
#[derive(Debug, thiserror::Error)]
pub enum Conflict {
    #[error("the output is one of the input files")]
    OutputIsInput,
    #[error("a range of seeds needs a soup")]
    SeedsNeedSoup,
    #[error("a shard needs a seed, so that every part has the same soup")]
    ShardNeedsSeed,
    #[error("a soup that is made from an id needs one of Catagolue's symmetries, such as D4_+1")]
    IdNeedsCatagoluesSymmetry,
    #[error("a shard needs a root, so that every part has the same")]
    ShardNeedsRoot,
    #[error("a search's soups are on the infinite plane, so its rule can have no bounds")]
    SearchNeedsPlane,
    #[error("a search has at most {0} shards")]
    TooManyShards(usize),
    #[error("shard {0} is not one of 1 to {1}")]
    NoSuchShard(usize, usize),
}

/// Why a pattern that has been read cannot go on the board that it would get.
#[derive(Debug, thiserror::Error)]
pub enum Misfit {
    #[error("the pattern is {bounds}: {cause}")]
    OverLimit { bounds: Bounds, cause: SizeError },
    #[error("the pattern is {bounds} and does not fit a {board} board")]
    OffBoard { bounds: Bounds, board: Size },
    #[error("its rule cannot be run: {0}")]
    Rule(RuleError),
    #[error("no header gives its rule, and its text names {0}")]
    RuleInDoubt(String),
    #[error("its edges cannot be run: {0}")]
    Edges(RuleError),
    #[error("its cells go up to state {highest}, and {rule} has only {} states", .rule.states())]
    States { highest: u8, rule: Rule },
}

impl Error {
    pub fn would_cut_off(cells: u128) -> Self {
        Self::WouldCutOff { cells: cells.try_into().unwrap_or(u64::MAX) }
    }

    /// Whether a run has stopped because its board cannot grow. The cells are then right as they stand.
    pub fn is_out_of_room(&self) -> bool {
        matches!(self, Self::MetLimit { .. } | Self::CannotGrow { .. })
    }

    /// Adds the generation to an engine's report that it has no room. Other errors pass unchanged.
    pub(crate) fn at(self, generation: Generation) -> Self {
        match self {
            Self::Core(CoreError::MetLimit { limit }) => Self::MetLimit { generation, limit },
            Self::Core(CoreError::CannotGrow(cause)) => Self::CannotGrow { generation, cause },
            Self::Core(cause @ CoreError::EndOfPlane) => Self::CannotGrow { generation, cause: cause.into() },
            other => other,
        }
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Core(CoreError::Cancelled))
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        match error {
            FileError::Core(cause) => Self::Core(cause),
            other => Self::File(other),
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::File(cause.into())
    }
}

impl From<SizeError> for Error {
    fn from(cause: SizeError) -> Self {
        Self::Core(cause.into())
    }
}

impl From<RuleError> for Error {
    fn from(cause: RuleError) -> Self {
        Self::Core(cause.into())
    }
}
