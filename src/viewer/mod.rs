//! The window: turns events into editor commands, and draws the board and its panels.
//!
//! `window` knows winit and `screen` the surface. `App` makes a frame with neither, and `Session`, which
//! holds the editor and the panels, needs no device either. Each layer is tested without those above it.

mod action;
mod app;
mod autosave;
mod bindings;
mod chooser;
mod desk;
mod gallery;
mod input;
mod meters;
mod painter;
mod perform;
mod recorder;
mod screen;
mod session;
mod settings;
mod stage;
mod status;
mod ui;
mod window;

use std::path::PathBuf;

pub use action::Action;
pub use app::App;
pub use session::{Folders, Session};
pub use window::run;

use crate::{
    editor::{Command, DEFAULT_BUDGET, Editor, Effect, History, Recipe, Wishes},
    engine::{EngineKind, Setup},
    error::Result,
    gpu::Gpu,
    grid::Size,
    pattern::Pattern,
    progress::Progress,
    text::seed_clause,
};

/// What the command line has asked the viewer to start with.
pub struct Launch {
    pub setup: Setup,
    pub pattern: Option<Pattern>,
    pub file: Option<PathBuf>,
    pub wishes: Wishes,
    pub paused: bool,
    /// Also tells the terminal what the window says.
    pub notify: fn(&str),
}

impl Launch {
    fn session(self, gpu: &Gpu) -> Result<Session> {
        let mut setup = Setup { gpu: Some(gpu.clone()), compile_in_background: true, ..self.setup };
        // As large as steps smoothly.
        let side = match setup.resolved() {
            EngineKind::Reference => 256,
            EngineKind::Gpu if gpu.is_software() => 2048,
            EngineKind::Gpu => 16384,
            _ => 4096,
        };
        let (format, mut notices) = (self.pattern.as_ref().map(|pattern| pattern.format), Vec::new());
        let default_size = Size::new(side, side)?;
        let recipe = Recipe::plan(self.pattern, &self.wishes, default_size, &mut notices)?;
        let (focus, is_default) = (recipe.focus(), recipe.spec.size == default_size && self.wishes.size.is_none());
        let mut editor = Editor::new(History::new(setup, recipe, DEFAULT_BUDGET, &Progress::new())?);
        let (engine, seed) = (editor.engine(), seed_clause(editor.history.origin().seed()));
        (self.notify)(&format!("{}{seed}, on the {} engine ({})", engine.spec().size, engine.kind(), engine.method()));
        editor.effects.extend(notices.into_iter().map(Effect::Notice));
        if let (Some(format), Some(file)) = (format, &self.file) {
            editor.came_from(file, format);
        }
        if format.is_some() {
            editor.effects.push(Effect::Show(focus));
        } else if !self.paused {
            editor.execute(Command::RunOrStop, &Progress::new())?;
        }
        let mut session = Session::new(editor, Folders::of_user(), self.notify);
        session.settings.follow_window &= is_default;
        Ok(session)
    }
}
