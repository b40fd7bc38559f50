//! Why a command of the editor fails, or the window cannot go on.

use teralife_core::{Bounds, Rule, Size, text::grouped};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sim(teralife_sim::Error),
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
    #[error("{0}, and no other adapter works. Any edits will be offered at the next start")]
    NoOtherDevice(Box<Error>),
    #[error("the display went away: {0}")]
    DisplayLost(String),
    #[error("{what}'s name must end in {extensions}")]
    WrongExtension { what: &'static str, extensions: &'static str },
}

impl<T: Into<teralife_sim::Error>> From<T> for Error {
    fn from(cause: T) -> Self {
        Self::Sim(cause.into())
    }
}
