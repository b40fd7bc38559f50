//! Everything that can go wrong. A message says what is wrong, and never what to type or click: each front end
//! words its own advice.

use std::{io, path::PathBuf};

use crate::{
    grid::{Bounds, Generation, Size, SizeError},
    installing,
    pattern::Format,
    rule::{Rule, RuleError},
    text::{bytes, grouped, printable},
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error("cancelled")]
    Cancelled,

    #[error("no graphics adapter was found. {}", installing::DRIVER)]
    NoAdapter,
    #[error("no adapter is named '{}'. There is: {known}", printable(.wanted))]
    UnknownAdapter { wanted: String, known: String },
    #[error("{adapter} could not be opened: {cause}")]
    AdapterUnavailable { adapter: String, cause: String },
    #[error("{adapters} cannot run compute shaders")]
    NoComputeShaders { adapters: String },
    #[error("no kernel gives the right cells on {adapter}")]
    NoRightKernel { adapter: String },
    #[error("the graphics driver gave no answer in {seconds} seconds")]
    NoAnswer { seconds: u64 },
    #[error("a {size} board is too wide for the buffers of {adapter}")]
    TooWide { size: Size, adapter: String },
    #[error("a shader has a loop that cannot be unrolled: {line}")]
    Unroll { line: String },
    /// The device was lost or ran out of memory. `Simulation` recovers from this.
    #[error("the graphics device failed: {0}")]
    Device(String),
    #[error("a {size} board needs {}, and {place} has {}", bytes(*.needed), bytes(*.available))]
    Memory { size: Size, needed: u64, available: u64, place: String },
    #[error("cannot start {count} threads: {cause}")]
    Threads { count: usize, cause: rayon::ThreadPoolBuildError },

    /// `place` is the file's name, with the line and column where it has them.
    #[error("{}: {cause}", printable(.place))]
    Pattern { place: String, cause: String },
    #[error("{}: {misfit}", printable(.name))]
    Misfit { name: String, misfit: Box<Misfit> },
    #[error("no built-in pattern is named '{}'. There are: {known}", printable(.wanted))]
    UnknownPattern { wanted: String, known: String },
    #[error("cannot {action} {}: {cause}", printable(&.path.to_string_lossy()))]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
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
    #[error("Life 1.06 is limited to {most} cells; use rle or tlife")]
    TooManyToList { most: u64 },
    #[error("a macrocell file is limited to {most} nodes; use rle or tlife")]
    TooManyNodes { most: u64 },
    #[error("a PNG is limited to {most} cells across, and the board is {size}; use rle or tlife")]
    TooWideForPng { size: Size, most: u32 },
    #[error("{} holds the results of another job than this {job}, or of one that cannot be compared with it", printable(&.path.to_string_lossy()))]
    OtherJob { path: PathBuf, job: &'static str },
    #[error("{} would be saved over, and {}", printable(&.path.to_string_lossy()), .losses.join(", and "))]
    WouldLose { path: PathBuf, losses: Vec<String> },
    #[error("there is no folder for settings; set TERALIFE_HOME")]
    NoSettingsFolder,

    #[error("a {patch} soup does not fit a {board} board")]
    SoupTooLarge { patch: Size, board: Size },
    #[error("the generation count has reached its limit, 2^64 - 1")]
    LastGeneration,
    #[error("stopped at generation {generation}, where the pattern has reached the {limit} that its board may grow to")]
    MetLimit { generation: Generation, limit: Size },
    #[error("stopped at generation {generation}, where the board cannot grow: {cause}")]
    CannotGrow { generation: Generation, cause: Box<Error> },
    #[error("that would cut off {} of the cells", grouped(*.cells))]
    WouldCutOff { cells: u64 },
    #[error("{bounds} is beyond the {limit} that this board may grow to")]
    GrowthLimit { bounds: Bounds, limit: Size },
    #[error("a Larger than Life rule runs only on a plane or a torus, with no twist or shift")]
    RangeOnTwist,
    #[error("this rule is too intricate for the GPU engine")]
    TooIntricate,
    #[error("a board with these edges has to be square, and {size} is not")]
    NotSquare { size: Size },
    #[error("a {image} image is over the limits of {most_side} pixels a side and {most_pixels} in all")]
    ImageTooLarge { image: Size, most_side: u32, most_pixels: u64 },

    #[error("History is for rules of two states and range 1, and {rule} is not one")]
    NoHistory { rule: Rule },
    #[error("there is no object here")]
    NothingToIdentify,
    #[error("nothing is selected")]
    NothingSelected,
    #[error("the clipboard takes at most {} live cells", grouped(*.most))]
    TooManyToCopy { most: u64 },
    #[error("there are no live cells to paste")]
    NothingToPaste,
    #[error("a {}x{} pattern does not fit this {board} board", .paste.width, .paste.height)]
    PasteLargerThanBoard { paste: Bounds, board: Size },
    #[error("a paste covers at most {} cells", grouped(*.most))]
    PasteTooLarge { most: u64 },
    #[error("turned, the selection would leave the board")]
    SelectionLeavesBoard,
    #[error("those edits were kept by a newer Teralife, which is needed to restore them")]
    NewerDraft,

    #[error("no window can be opened ({0})")]
    NoWindow(String),
    #[error("{adapter} cannot draw in this window")]
    CannotPresent { adapter: String },
    #[error("{0}, and no other adapter works. Any edits will be offered at the next start")]
    NoOtherDevice(Box<Error>),
    #[error("the display went away: {0}")]
    DisplayLost(String),
    #[error("{what}'s name must end in {extensions}")]
    WrongExtension { what: &'static str, extensions: &'static str },
    #[error("that failed through a fault in Teralife")]
    Panic,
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
    /// Whether a run has stopped because its board cannot grow. The cells are then right as they stand.
    pub fn is_out_of_room(&self) -> bool {
        matches!(self, Self::MetLimit { .. } | Self::CannotGrow { .. })
    }

    /// Names the file in an error that came from its stream.
    pub fn in_file(self, action: &'static str, path: impl Into<PathBuf>) -> Self {
        match self {
            Self::Io(cause) => Self::File { action, path: path.into(), cause },
            other => other,
        }
    }
}
