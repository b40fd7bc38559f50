//! What keys, menus and panels ask for: a command for the worker, or something that the window does itself.

use std::{path::PathBuf, time::SystemTime};

use teralife_formats::Format;

use crate::editor::Command;

/// What the left button does on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    /// Takes the drawing state from a cell.
    Pick,
    Select,
    Pan,
}

/// The pages of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Rules,
    Gallery,
    Census,
    Patterns,
    Soup,
    Board,
    Notes,
    Options,
}

/// Why a file is being chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    /// A folder, for the Patterns page.
    Browse,
    Save(Format),
    Screenshot,
    Record,
}

/// A question that takes the keyboard until it is answered.
#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    GoToGeneration,
    SetGeneration,
    GoToCell,
    Keys,
    About,
    /// Unsaved edits stand in the way of this.
    Unsaved(Command),
    /// This save would drop these things.
    Lossy(Command, Vec<String>),
    /// A rule's name, and its file.
    InstallRule(String, String),
    /// This command would cut off so many cells.
    CutOff(Command, u64),
    /// A growing board has met its limit.
    Limit,
    /// An earlier run left edits behind, at this time.
    Restore(SystemTime),
    /// Stands in where the system has no file dialog.
    Path(Purpose),
}

/// Options that a key turns on and off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    GridLines,
    Trails,
    Minimap,
    Plot,
    Timeline,
    FullScreen,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Do(Command),
    /// Stops the long command that is under way.
    Cancel,

    /// These three take their numbers from the soup page.
    NewSoup,
    FillSelection,
    FindActivity,
    Paste,
    OpenClipboard,
    CopyText(String),
    /// These two look under the pointer.
    Identify,
    CopyApgcode,
    /// Flies to another object of the kind that is chosen in the census.
    NextOfKind,
    Use(Tool),

    Zoom(f64),
    /// In eighths of the view.
    Pan(i8, i8),
    /// Moves the paste or the selection by a cell, or pans if there is neither.
    Nudge(i8, i8),
    FitPattern,
    FitBoard,
    /// Starts or stops the camera following the selected spaceship, or else the pattern.
    Follow,
    Middle,
    Flip(Switch),
    /// Between activity and density.
    SwapColouring,

    Toggle(Page),
    Ask(Dialog),
    TypeRule,
    UseRule(String),

    Choose(Purpose),
    Chosen(Purpose, PathBuf),
    /// Saves the board, and if that goes well carries out the command.
    SaveBefore(Command),
    SaveAs,
    RecordOrStop,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Do(command)
    }
}
