//! Everything that a user can ask of the editor.

use std::{path::PathBuf, sync::Arc};

use teralife_core::{Bounds, Coord, Generation, Rule, Size, Soup, Suffix, Topology, Transform};
use teralife_formats::{Encoding, Notes};

use super::{
    BoardCensus, Identified, PasteMode, SoupFind,
    rules::{is_rule_file, rule_file_in},
};

/// What makes a run stop by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Until {
    #[default]
    Stopped,
    Dead,
    /// The run stops when the board dies or repeats.
    Stable,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    RunOrStop,
    Stop,
    /// Cancels a floating paste, or else ends a run, or else deselects.
    Escape,
    StepOne,
    /// Runs as many generations as the step size.
    Step,
    StepBack,
    GoTo(Generation),
    Reset,
    /// Gives the present cells this generation number, and makes them the start that Reset returns to.
    SetGeneration(Generation),
    Faster,
    Slower,
    /// Runs in steps that keep doubling, or stops the doubling.
    Hyperspeed,
    /// Sets the speed, by its index in [`super::SPEEDS`].
    SetSpeed(usize),
    SetStep(u64),
    SetUntil(Until),
    Undo,
    Redo,

    Clear,
    /// Replaces the board's cells with a soup, in a patch of this size or all over.
    Randomise(Soup, Option<Size>),
    AddCells {
        count: u64,
        seed: u64,
        clear_first: bool,
    },
    SetRule(Rule, Option<Suffix>),
    /// Switches between the rule and its History version.
    ToggleHistory,
    /// Installs a rule, given the text of its `.rule` file and the folder to keep it in.
    InstallRule(String, PathBuf),
    SetEdges(Topology),
    /// Sets the largest size that a growing board grows to.
    SetLimit(Size),
    Resize(Size),
    New(Size, Topology),

    /// Puts the pen down. It erases if the cell is in the drawing state already, and draws otherwise.
    PenDown(Coord),
    PenTo(Coord),
    PenUp,
    SetBrush(u32),
    SetDrawingState(u8),
    /// Draws with this cell's state from now on.
    Pick(Coord),

    Select(Option<Bounds>),
    /// Selects the box of the live cells, or the whole of an empty board.
    SelectAll,
    ShrinkSelection,
    /// Reads the selected cells, so that they can be shown while they are dragged.
    Lift,
    /// Moves the floating paste, or else the selected cells, by so many cells.
    Move(Coord),
    /// Moves as `Move` does, by a cell across or down. If there is nothing to move, the view pans.
    Nudge(i8, i8),
    /// Moves the selection with a copy of its cells.
    Duplicate(Coord),
    /// Steps the floating paste, or else the selection, by itself.
    Advance,
    AdvanceOutside,
    Cut,
    Copy,
    /// Makes the pattern in this text float.
    Paste(String),
    /// Makes a built-in pattern float.
    Stamp(&'static str),
    PasteFile(PathBuf),
    SetPasteMode(PasteMode),
    NextPasteMode,
    /// Switches to the rule that the floating paste names.
    UsePastedRule,
    /// Puts the floating paste down, with the pointer here.
    Place(Coord),
    ClearInside,
    ClearOutside,
    FillSelection(Soup),
    /// Turns the floating paste, or else the selection.
    Transform(Transform),
    /// Has the view follow the selected spaceship, or else the pattern.
    Follow,
    CopySeed,
    /// Looks for a cell that still changes, preferably not near the given cell.
    FindActivity(Coord),
    /// `Identify` and `CopyApgcode` take the selection, or else the object near the pointer, or else the whole pattern.
    Identify(Option<Coord>),
    CopyApgcode(Option<Coord>),
    /// Counts the objects in the selection, or else on the whole board.
    TakeCensus,
    SettleAndCount,

    Open(PathBuf),
    OpenBuiltIn(&'static str),
    OpenText(String),
    /// Opens the soup of a search's find, and runs it until the object is there.
    OpenFind(SoupFind),
    Save(PathBuf, Encoding),
    SetNotes(Notes),

    // The worker carries out the commands from here to `Quit`, so an editor alone does nothing for them.
    /// Saves in the board's own file, or asks for a name if it has none.
    SaveAgain,
    Screenshot(PathBuf),
    Record(PathBuf),
    StopRecording,
    RestoreDraft,
    DiscardDraft,
    /// Moves the board off a failed device. The window cannot open a new device while the board holds the old one.
    LeaveFailedDevice,
    /// Ends any recording, gives up the autosave, and has the window close.
    Quit,

    /// Carries out a command although something will be lost: edits, cells, or what a format cannot hold.
    Confirmed(Box<Command>),
}

impl Command {
    /// Whether the command keeps the rule and the edges, and puts other cells in place of the user's.
    pub fn replaces_cells(&self) -> bool {
        matches!(self, Self::Randomise(..) | Self::AddCells { clear_first: true, .. })
    }

    /// Whether the command gives up this board, beyond undoing.
    pub fn leaves_board(&self) -> bool {
        match self {
            Self::Open(path) => !is_rule_file(path),
            Self::OpenText(text) => rule_file_in(text).is_none(),
            other => matches!(other, Self::New(..) | Self::OpenBuiltIn(_) | Self::OpenFind(_) | Self::Quit),
        }
    }

    /// Gives the command's label for the time that the user waits for it.
    pub fn wait_label(&self) -> &'static str {
        use Command::*;
        match self {
            StepBack | GoTo(_) | Reset | Undo | Redo => "Replaying",
            Open(_) | OpenBuiltIn(_) | OpenText(_) | PasteFile(_) => "Opening",
            Save(..) | SaveAgain | Screenshot(_) | Record(_) | StopRecording | Quit => "Saving",
            RestoreDraft => "Restoring",
            LeaveFailedDevice => "Recovering",
            FindActivity(_) => "Searching",
            Identify(_) | CopyApgcode(_) | Follow => "Identifying",
            TakeCensus => "Counting",
            SettleAndCount | OpenFind(_) => "Settling",
            Clear | ClearInside | ClearOutside => "Clearing",
            Randomise(..) | FillSelection(_) | AddCells { .. } => "Filling",
            Transform(_) => "Turning",
            Move(_) | Duplicate(_) => "Moving",
            Confirmed(command) => command.wait_label(),
            _ => "Working",
        }
    }
}

/// What a command leaves for the front end to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Notice(String),
    Clipboard(String),
    /// Fit the view to this part of a new board.
    Show(Bounds),
    /// Fly to this object, and put a ring round it.
    Found(Bounds),
    /// Centre the view here.
    Visit(Coord),
    /// Move the view by so many eighths of itself.
    Pan(i8, i8),
    /// Keep the whole pattern in view.
    FollowPattern,
    /// Follow a spaceship, which has these bounds at this generation and moves so many cells in each.
    Track {
        ship: Bounds,
        generation: Generation,
        velocity: [f64; 2],
    },
    Identified(Arc<Identified>),
    Census(Arc<BoardCensus>),
    /// A `.rule` file has been pasted or opened.
    OfferRule {
        name: String,
        file: String,
    },
    /// This file has been opened or saved.
    Used(PathBuf),
    /// A growing board has met its limit, and the run has stopped before any cell could be lost.
    MetLimit,
    /// A command has not been carried out, since it would cut off so many cells.
    WouldCutOff(Command, u64),
    /// A draft has been restored, and has replaced the board.
    Restored,
}
