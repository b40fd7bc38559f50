//! A board as a user works on it: commands, history, selection and pace. It knows no window.

mod activity;
mod board;
mod checkpoints;
mod command;
pub mod draft;
mod edit;
mod execute;
mod history;
mod journal;
mod pace;
mod patch;
mod pen;
mod recipe;
mod selection;
mod stability;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

pub use board::Board;
pub use command::{Command, Effect, Until};
pub use edit::Edit;
pub use history::{DEFAULT_BUDGET, History};
pub use pace::{Pace, SPEEDS, Trip};
pub use pen::MAX_BRUSH;
pub use recipe::{Recipe, Wishes, fresh_seed, soup_area};
pub use selection::floating_bounds;
pub use stability::{Stable, Watch};

use crate::{
    engine::{Engine, Spec},
    error::{Error, Result},
    grid::{Area, Bitmap, Generation},
    pattern::Encoding,
};

pub struct Editor {
    pub history: History,
    pub pace: Pace,
    pub until: Until,
    pub selection: Option<Area>,
    pub floating: Option<Arc<Bitmap>>,
    pub brush: u32,
    /// The file that Save writes.
    pub file: Option<(PathBuf, Encoding)>,
    /// Whether there are edits that no file has.
    pub unsaved: bool,
    /// It changes with the cells, and is never used twice.
    pub revision: u64,
    /// The revision that an edit, and not a run, last made.
    pub last_edit: u64,
    pub effects: Vec<Effect>,
    drawing_state: u8,
    /// Whether the board got here along the timeline, so that a single step should go on along it.
    is_rewound: bool,
    pen: Option<pen::Pen>,
    watch: Watch,
}

fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Editor {
    pub fn new(history: History) -> Self {
        Self {
            history,
            pace: Pace::default(),
            until: Until::default(),
            selection: None,
            floating: None,
            brush: 1,
            file: None,
            unsaved: false,
            revision: next_revision(),
            last_edit: 0,
            effects: Vec::new(),
            drawing_state: 1,
            is_rewound: false,
            pen: None,
            watch: Watch::default(),
        }
    }

    pub fn engine(&self) -> &dyn Engine {
        &*self.history.board().engine
    }

    pub fn spec(&self) -> Spec {
        self.engine().spec()
    }

    pub fn generation(&self) -> Generation {
        self.history.board().generation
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
    pub fn changed(&mut self) {
        (self.revision, self.watch, self.is_rewound) = (next_revision(), Watch::default(), false);
        self.selection = self.selection.and_then(|area| area.intersect(self.engine().area()));
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        // A soup comes back from its seed and a rule is soon typed again, so neither is work to lose.
        let by_hand = !matches!(edit, Edit::Restart(_) | Edit::Respec(_));
        let starts_over = matches!(edit, Edit::Restart(_));
        self.history.edit(edit)?;
        // Save must not put an unrelated board in the file.
        self.file.take_if(|_| starts_over);
        self.changed();
        self.unsaved |= by_hand;
        self.last_edit = self.revision;
        Ok(())
    }

    /// Steps what is due, for about `budget`.
    pub fn tick(&mut self, now: Instant, budget: Duration) -> Result<()> {
        if !self.pace.is_moving() || self.is_drawing() {
            return Ok(());
        }
        let (start, first) = (Instant::now(), self.generation());
        let due = self.pace.due(now, first, self.engine().pass_length().into());
        let watched = self.pace.running && self.until != Until::Stopped;
        while first.until(self.generation()) < due && self.pace.is_moving() {
            let limit = if watched { 1 } else { due - first.until(self.generation()) };
            let done = self.history.advance(limit, budget.saturating_sub(start.elapsed()));
            // A run goes on once its device has been replaced.
            if done.as_ref().is_err_and(|error| !matches!(error, Error::Device(_))) {
                self.pace.stop();
            }
            if done? > 0 {
                self.revision = next_revision();
                if watched {
                    self.stop_if_stable()?;
                }
            }
            if start.elapsed() > budget / 2 {
                break;
            }
        }
        self.pace.paid(first.until(self.generation()));
        self.pace.trip = self.pace.trip.filter(|trip| trip.to > self.history.board().generation);
        Ok(())
    }

    fn stop_if_stable(&mut self) -> Result<()> {
        let board = self.history.board_mut();
        if let Some(stable) =
            if self.until == Until::Dead { Watch::death(board)? } else { self.watch.observe(board)? }
        {
            self.pace.stop();
            self.notify(format!("stopped: {stable}"));
        }
        Ok(())
    }
}
