//! A board as a user works on it: commands, selection and pace. It knows no window.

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

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use teralife_core::{
    engine::Spec,
    grid::{Bounds, Generation},
    progress::Progress,
};
use teralife_formats::pattern::{Encoding, Pattern};
use teralife_sim::{
    Error as SimError,
    analysis::stability::{self, StabilityDetector},
    simulation::{Edit, Simulation, Task},
};

use crate::{Error, Result};

pub use command::{Command, Effect, Until};
pub use floating::Floating;
pub use moving::Lifted;
pub use objects::{BoardCensus, Identified};
pub use pace::{Pace, SPEEDS, Trip};
pub use paste_mode::PasteMode;
pub use pen::MAX_BRUSH;

/// A move of more generations than this, with nothing seen between, is a jump.
pub const LONGEST_STRIDE: u64 = 16;

pub struct Editor {
    pub simulation: Simulation,
    pub pace: Pace,
    pub until: Until,
    pub selection: Option<Bounds>,
    pub floating: Option<Floating>,
    pub paste_mode: PasteMode,
    pub brush: u32,
    /// The file that Save writes.
    pub file: Option<(PathBuf, Encoding)>,
    /// The file as it was opened, until the board has been saved or started over.
    pub source: Option<Arc<Pattern>>,
    /// It changes with the cells, and is never used twice.
    pub revision: u64,
    /// It changes when the board starts over or jumps in time, so that one look at it does not follow from the last.
    pub era: u64,
    /// The revision that an edit, and not a run, last made.
    pub last_edit: u64,
    pub effects: Vec<Effect>,
    /// Where rule tables are looked for, beyond the usual places.
    pub rule_folders: Vec<PathBuf>,
    /// Whether the command in hand may cut off cells.
    is_confirmed: bool,
    saved: document::Saved,
    drawing_state: u8,
    /// Whether the board got here along the timeline, so that a single step should go on along it.
    is_rewound: bool,
    lifted: Option<Lifted>,
    pen: Option<pen::Pen>,
    detector: StabilityDetector,
}

/// What to call a file in a message, where its folder would be noise.
pub fn short_name(path: &Path) -> String {
    teralife_core::text::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Editor {
    pub fn new(simulation: Simulation) -> Self {
        Self {
            source: simulation.history().origin().pattern.clone(),
            saved: document::Saved::unedited(simulation.spec()),
            simulation,
            pace: Pace::default(),
            until: Until::default(),
            selection: None,
            floating: None,
            paste_mode: PasteMode::default(),
            lifted: None,
            brush: 1,
            file: None,
            era: next_revision(),
            revision: next_revision(),
            last_edit: 0,
            effects: Vec::new(),
            rule_folders: Vec::new(),
            is_confirmed: false,
            drawing_state: 1,
            is_rewound: false,
            pen: None,
            detector: StabilityDetector::default(),
        }
    }

    pub fn spec(&self) -> Spec {
        self.simulation.spec()
    }

    pub fn generation(&self) -> Generation {
        self.simulation.generation()
    }

    pub fn drawing_state(&self) -> u8 {
        u16::from(self.drawing_state).min(self.spec().rule.states() - 1) as u8
    }

    pub fn is_drawing(&self) -> bool {
        self.pen.is_some()
    }

    fn notify(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Notice(text.into()));
    }

    /// Notes that the cells have changed other than by a step.
    fn changed(&mut self) {
        self.revision = next_revision();
        self.detector = StabilityDetector::default();
        self.is_rewound = false;
        self.selection = self.selection.and_then(|bounds| bounds.intersect(self.spec().reach()));
    }

    fn begin_era(&mut self) {
        self.era = next_revision();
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
        // Save must not put an unrelated board in the file.
        self.file.take_if(|_| starts_over);
        self.source.take_if(|_| starts_over);
        self.changed();
        if starts_over {
            self.begin_era();
        }
        self.last_edit = self.revision;
        Ok(())
    }

    /// Steps what is due, for about `budget`. A failure stops the run.
    pub fn tick(&mut self, now: Instant, budget: Duration) -> Result<()> {
        if !self.pace.is_moving() || self.is_drawing() {
            return Ok(());
        }
        let first = self.generation();
        let due = self.pace.due(now, first, self.simulation.engine_info().pass_length.into());
        let stepped = self.step_some(due, budget).inspect_err(|_| self.pace.stop());
        let reached = self.generation();
        if reached != first {
            self.revision = next_revision();
        }
        if self.pace.trip.is_some() {
            self.note_move_from(first);
        }
        self.pace.paid(first.until(reached));
        self.pace.trip = self.pace.trip.filter(|trip| trip.to > reached);
        self.offering_room(stepped)
    }

    /// A limit that the user can raise is no failure.
    fn offering_room(&mut self, outcome: Result<()>) -> Result<()> {
        let Err(Error::Sim(SimError::MetLimit { .. })) = outcome else { return outcome };
        self.effects.push(Effect::MetLimit);
        Ok(())
    }

    fn step_some(&mut self, mut due: u64, budget: Duration) -> Result<()> {
        let start = Instant::now();
        let is_watched = self.pace.running && self.until != Until::Stopped;
        while due > 0 && self.pace.is_moving() {
            let before = self.generation();
            self.simulation.submit(Task::Run(if is_watched { 1 } else { due }));
            // What is not done now is asked for again.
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
        let stable = match self.until {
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
