//! A board as a user works on it: commands, selection and pace. The editor knows no window.

mod advance;
mod command;
mod document;
pub mod draft;
mod execute;
mod floating;
mod moving;
mod objects;
mod pace;
mod paste_mode;
mod pen;
mod rules;
mod selection;
mod tools;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use teralife_core::{Generation, Progress, Spec};
use teralife_sim::{
    Edit, Error as SimError, Simulation, Task,
    stability::{self, StabilityDetector},
};

use crate::{Error, Result};

pub use command::{Command, Effect, Until};
pub use document::Document;
pub use floating::Floating;
pub use moving::Lifted;
pub use objects::{BoardCensus, Identified, SoupFind};
pub use pace::{Pace, SPEEDS, Trip};
pub use paste_mode::PasteMode;
pub use pen::MAX_BRUSH;
pub use tools::Tools;

/// A move of more generations than this, with nothing seen between, is a jump.
pub const LONGEST_STRIDE: u64 = 16;

pub struct Editor {
    pub simulation: Simulation,
    pub document: Document,
    pub tools: Tools,
    pub pace: Pace,
    /// What the commands so far have left for the front end to do.
    pub effects: Vec<Effect>,
    /// Whether the command in hand may cut off cells.
    is_confirmed: bool,
    /// Whether the board was last moved along the timeline, so that a single step should go on along the timeline.
    is_rewound: bool,
    detector: StabilityDetector,
}

/// What to call a file in a message, where its folder would be noise.
pub fn short_name(path: &Path) -> String {
    teralife_core::text::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// Makes a path absolute for a JSON file, or gives `None`, since JSON cannot hold a name that is not Unicode.
pub(crate) fn storable_path(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
}

fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Editor {
    pub fn new(simulation: Simulation) -> Self {
        Self {
            document: Document::new(&simulation, Vec::new()),
            simulation,
            tools: Tools::default(),
            pace: Pace::default(),
            effects: Vec::new(),
            is_confirmed: false,
            is_rewound: false,
            detector: StabilityDetector::default(),
        }
    }

    pub fn spec(&self) -> Spec {
        self.simulation.spec()
    }

    pub fn generation(&self) -> Generation {
        self.simulation.generation()
    }

    pub fn is_drawing(&self) -> bool {
        self.tools.pen.is_some()
    }

    pub(crate) fn notify(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Notice(text.into()));
    }

    /// Notes that the cells have changed other than by a step.
    fn changed(&mut self) {
        self.document.revision = next_revision();
        self.detector = StabilityDetector::default();
        self.is_rewound = false;
        self.tools.selection = self.tools.selection.and_then(|bounds| bounds.intersect(self.spec().reach()));
    }

    fn begin_era(&mut self) {
        self.document.era = next_revision();
    }

    fn note_move_from(&mut self, generation: Generation) {
        if generation.0.abs_diff(self.generation().0) > LONGEST_STRIDE {
            self.begin_era();
        }
    }

    /// Moves the board to the kind of engine that its factory now chooses.
    pub fn change_engine(&mut self, progress: &Progress) -> Result<()> {
        self.simulation.change_engine(progress)?;
        // One engine's hashes cannot be compared with another's.
        self.detector = StabilityDetector::default();
        self.begin_era();
        Ok(())
    }

    fn edit(&mut self, edit: Edit, progress: &Progress) -> Result<()> {
        let starts_over = matches!(edit, Edit::Restart(_));
        self.simulation.edit(edit, progress)?;
        self.note_edit();
        if starts_over {
            // Save must not put an unrelated board in the file.
            self.document.file = None;
            self.document.source = None;
            self.begin_era();
        }
        Ok(())
    }

    fn note_edit(&mut self) {
        self.changed();
        self.document.last_edit = self.document.revision;
    }

    /// Steps what is due, for about `budget`. A failure stops the run.
    pub fn tick(&mut self, now: Instant, budget: Duration) -> Result<()> {
        if !self.pace.is_moving() || self.is_drawing() {
            return Ok(());
        }
        let first = self.generation();
        let can_leap = self.simulation.cells().tree_nodes().is_some();
        let due = self.pace.due(now, first, self.simulation.engine_info().pass_length.into(), can_leap);
        let stepped = self.step_some(due, budget).inspect_err(|_| self.pace.stop());
        let reached = self.generation();
        if reached != first {
            self.document.revision = next_revision();
        }
        if self.pace.trip.is_some() {
            self.note_move_from(first);
        }
        self.pace.paid(first.until(reached));
        self.pace.trip = self.pace.trip.filter(|trip| trip.to > reached);
        self.offering_room(stepped)
    }

    /// Turns a met limit into [`Effect::MetLimit`], since a limit that the user can raise is no failure.
    fn offering_room(&mut self, outcome: Result<()>) -> Result<()> {
        let Err(Error::Sim(SimError::MetLimit { .. })) = outcome else { return outcome };
        self.effects.push(Effect::MetLimit);
        Ok(())
    }

    fn step_some(&mut self, mut due: u64, budget: Duration) -> Result<()> {
        let start = Instant::now();
        let is_watched = self.pace.running && self.pace.until != Until::Stopped;
        while due > 0 && self.pace.is_moving() {
            let before = self.generation();
            self.simulation.submit(Task::Run(if is_watched { 1 } else { due }));
            // Generations that this poll does not finish are asked for again.
            let _ = self.simulation.poll(budget.saturating_sub(start.elapsed()), &Progress::new())?;
            due -= before.until(self.generation());
            if is_watched && self.generation() != before {
                self.stop_if_stable()?;
            }
            if start.elapsed() > budget / 2 {
                break;
            }
        }
        Ok(())
    }

    fn stop_if_stable(&mut self) -> Result<()> {
        let stable = match self.pace.until {
            Until::Dead => stability::death(&mut self.simulation)?,
            _ => self.detector.observe(&mut self.simulation, &Progress::new())?,
        };
        if let Some(stable) = stable {
            self.pace.stop();
            self.notify(format!("stopped: {stable}"));
        }
        Ok(())
    }
}
