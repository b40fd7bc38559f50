//! Everything that a user can ask of the editor.

use std::path::PathBuf;

use super::Recipe;
use crate::{
    grid::{Area, Coord, Edges, Generation, Size, Soup, Turn},
    pattern::Encoding,
    rule::{Rule, Suffix},
};

/// What makes a run stop by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Until {
    #[default]
    Stopped,
    Dead,
    /// Dead or repeating.
    Stable,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    RunOrStop,
    /// Drops a floating paste, or else ends a run, or else drops the selection.
    Escape,
    StepOne,
    /// As many generations as the step size.
    Step,
    StepBack,
    GoTo(Generation),
    Reset,
    Faster,
    Slower,
    /// An index into [`super::SPEEDS`].
    SetSpeed(usize),
    SetStep(u64),
    SetUntil(Until),
    Undo,
    Redo,

    Clear,
    /// A soup in place of the board's cells, in a patch of this size or all over.
    Randomise(Soup, Option<Size>),
    AddCells {
        count: u64,
        seed: u64,
        clear_first: bool,
    },
    SetRule(Rule, Option<Suffix>),
    SetEdges(Edges),
    Resize(Size),
    New(Size, Edges),

    /// Puts the pen down. It erases if the cell is in the drawing state already, and draws otherwise.
    PenDown(Coord),
    PenTo(Coord),
    PenUp,
    SetBrush(u32),
    SetDrawingState(u8),

    Select(Option<Area>),
    /// The box of the live cells, or the whole of an empty board.
    SelectAll,
    Cut,
    Copy,
    /// Makes the pattern in this text float.
    Paste(String),
    /// Makes a built-in pattern float.
    Stamp(&'static str),
    /// Puts the floating paste down with its middle here.
    Place(Coord),
    ClearInside,
    ClearOutside,
    FillSelection(Soup),
    /// Turns the floating paste, or else the selection.
    Turn(Turn),
    /// Looks for a cell that still changes, other than near this one.
    FindActivity(Coord),

    Open(PathBuf),
    OpenBuiltIn(&'static str),
    Save(PathBuf, Encoding),
}

impl Command {
    /// Whether it puts another board in this one's place, beyond undoing.
    pub fn replaces_board(&self) -> bool {
        matches!(self, Self::New(..) | Self::Open(_) | Self::OpenBuiltIn(_))
    }

    /// What to call it while the user waits for it, if it can take long.
    pub fn wait_label(&self) -> Option<&'static str> {
        use Command::*;
        match self {
            RunOrStop | Escape | StepOne | Step | Faster | Slower | SetSpeed(_) | SetStep(_) | SetUntil(_) => None,
            PenDown(_) | PenTo(_) | PenUp | SetBrush(_) | SetDrawingState(_) | Select(_) => None,
            StepBack | GoTo(_) | Reset | Undo | Redo => Some("Replaying"),
            Open(_) | OpenBuiltIn(_) => Some("Opening"),
            Save(..) => Some("Saving"),
            FindActivity(_) => Some("Searching"),
            _ => Some("Working"),
        }
    }
}

/// What a command leaves for the front end to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Notice(String),
    Clipboard(String),
    /// Fit the view to this part of a new board.
    Show(Area),
    /// Centre the view here.
    Visit(Coord),
    /// This file has been opened or saved.
    Used(PathBuf),
    /// The board is now that of a draft.
    Restored,
}

impl Recipe {
    /// The part of the board that is worth showing first.
    pub fn focus(&self) -> Area {
        let pattern = self.pattern.as_ref().and_then(|pattern| self.spec.size.clip(pattern.bounds?));
        pattern.or(self.soup.map(|(_, area)| area)).unwrap_or(self.spec.size.area())
    }
}
