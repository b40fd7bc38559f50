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
    Search,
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
    /// A folder is being chosen for the Patterns page.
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
    /// Asks about the unsaved edits that this command would lose.
    Unsaved(Command),
    /// Asks whether to go on with a save that would drop the listed things.
    Lossy(Command, Vec<String>),
    /// Offers to install a rule, given its name and its file's text.
    InstallRule(String, String),
    /// Asks whether to go on with a command that would cut off so many cells.
    CutOff(Command, u64),
    /// A growing board has met its limit.
    Limit,
    /// Offers the edits that an earlier run left behind at this time.
    Restore(SystemTime),
    /// Asks for a typed path, where the system has no file dialog.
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

    /// `NewSoup` and `FillSelection` take their density from the soup page.
    NewSoup,
    FillSelection,
    FindActivity,
    Paste,
    OpenClipboard,
    CopyText(String),
    /// `Identify` and `CopyApgcode` pass on the cell under the pointer.
    Identify,
    CopyApgcode,
    /// Flies to another object of the kind that is chosen in the census.
    NextOfKind,
    Use(Tool),

    Zoom(f64),
    /// Pans by so many eighths of the view.
    Pan(i8, i8),
    /// Moves the paste or the selection by a cell, or pans if there is neither.
    Nudge(i8, i8),
    FitPattern,
    FitBoard,
    /// Starts or stops the camera following the selected spaceship, or else the pattern.
    Follow,
    Middle,
    Flip(Switch),
    /// Switches the far view's colouring between activity and density.
    SwapColouring,

    Toggle(Page),
    Ask(Dialog),
    TypeRule,
    UseRule(String),

    Choose(Purpose),
    Chosen(Purpose, PathBuf),
    /// Saves the board, and carries out the command if the save succeeds.
    SaveBefore(Command),
    SaveAs,
    RecordOrStop,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Do(command)
    }
}
