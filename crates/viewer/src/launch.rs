//! From the command line's choices to the first board.

use std::{path::PathBuf, sync::Arc};

use teralife_core::{
    EngineKind, Error as CoreError, Size,
    text::{printable, seed_clause},
};
use teralife_formats::Pattern;
use teralife_sim::{
    Config, DEFAULT_BUDGET, Devices, EngineFactory, Error as SimError, Overrides, Plan, Simulation, first_start::Trial,
};

use crate::{
    Folders, Result, Session,
    editor::{Editor, Effect, Pace},
    worker::Waker,
};

pub struct Launch {
    pub factory: EngineFactory,
    /// Part of the name of the adapter to draw with.
    pub adapter: Option<String>,
    pub pattern: Option<Pattern>,
    pub file: Option<PathBuf>,
    pub overrides: Overrides,
    pub paused: bool,
    pub earlier_crash: Option<PathBuf>,
    /// Repeats the window's notices on the terminal.
    pub notify: fn(&str),
}

impl Launch {
    /// Starts the session and its worker. This returns before the board has its cells.
    pub(super) fn session(self, devices: Devices, wake: Waker) -> Result<Session> {
        let gpu = devices.get()?;
        let trial = Trial::start_if_due(&gpu, self.factory.kind)?;
        let factory = EngineFactory { trial: trial.clone(), ..self.factory.behind_window(devices) };
        // A card that is still being checked is expected to pass.
        let kind = if trial.is_some() { EngineKind::Gpu } else { factory.resolved() };
        let is_on_card = kind == EngineKind::Gpu && !gpu.is_software();
        // The default soup is the largest that the engine steps smoothly.
        let side = match kind {
            EngineKind::Reference => 256,
            EngineKind::Gpu if is_on_card => 16384,
            EngineKind::Gpu => 2048,
            _ => 4096,
        };
        let format = self.pattern.as_ref().map(|pattern| pattern.format);
        let default_size = Size::new(side, side)?;
        let Plan { initial, notices } = Plan::new(self.pattern, &self.overrides, default_size)?;
        let focus = initial.focus();
        let size = initial.size();
        let board = if initial.spec.is_plane() { "the infinite plane".into() } else { size.to_string() };
        let seed = seed_clause(initial.seed());

        // Until there is a worker, a failure can only be told to the terminal.
        let notify = self.notify;
        let report_failure = Some(Arc::new(move |failure: &_| notify(&format!("{failure}"))) as _);
        let config = Config { factory, timeline_budget: Some(DEFAULT_BUDGET), report_failure };
        let simulation = match (Simulation::new(config.clone(), initial.clone()), trial) {
            // The card may hold a board that main memory cannot.
            (Err(SimError::Core(CoreError::Memory { .. })), Some(trial)) => {
                trial.wait();
                Simulation::new(config, initial)?
            }
            (simulation, _) => simulation?,
        };
        let engine = simulation.engine_info();
        notify(&format!("{board}{seed}, on the {} engine ({})", engine.kind, engine.method));

        let mut editor = Editor::new(simulation);
        editor.document.rule_folders = self.overrides.rule_folders.clone();
        editor.effects.extend(notices.iter().map(|notice| Effect::Notice(notice.to_string())));
        if let Some(log) = self.earlier_crash {
            let log = printable(&log.to_string_lossy());
            editor.notify(format!("the last run ended abruptly; its log is in {log}"));
        }
        if let (Some(format), Some(file)) = (format, &self.file) {
            editor.came_from(file, format);
        }
        if format.is_none() && is_on_card {
            editor.pace = Pace::for_soup_on_card();
        }
        if format.is_some() {
            editor.effects.push(Effect::Show(focus));
        } else if !self.paused {
            editor.pace.start();
        }
        let mut session = Session::new(editor, Folders::of_user(), notify, wake)?;
        session.settings.follow_window &= size == default_size && self.overrides.size.is_none();
        Ok(session)
    }
}
