//! The editor and its panels, and the chores that go on between commands. It needs no window and no device.

use std::{collections::VecDeque, path::PathBuf, time::Duration};

use egui::Context;

use super::{
    action::{Action, Dialog},
    autosave::Autosave,
    chooser::{Answer, Chooser},
    desk::Desk,
    meters::Meters,
    recorder::Recorder,
    settings::Settings,
    status::Status,
    ui::{Panels, Scene},
};
use crate::{
    editor::{Command, Editor, Effect, draft},
    error::{Error, Result},
    folders,
    progress::Progress,
    safe_file,
};

/// How often to look whether another thread has finished.
const POLL: Duration = Duration::from_millis(30);

/// Where options and autosaves are kept, if anywhere.
#[derive(Clone, Default)]
pub struct Folders {
    pub config: Option<PathBuf>,
    pub data: Option<PathBuf>,
}

impl Folders {
    pub fn of_user() -> Self {
        Self { config: folders::config(), data: folders::data() }
    }
}

pub struct Session {
    pub desk: Desk,
    pub status: Status,
    pub panels: Panels,
    pub settings: Settings,
    pub meters: Meters,
    /// For the window to act on.
    pub wants_paste: bool,
    pub has_quit: bool,
    pub device_failure: Option<Error>,
    /// What waits for the editor to come back, or for a file to be chosen.
    queue: VecDeque<Action>,
    pub(super) chooser: Option<Chooser>,
    pub(super) recorder: Option<Recorder>,
    pub(super) autosave: Autosave,
    settings_file: Option<PathBuf>,
    stored_settings: Settings,
    notify: fn(&str),
}

impl Session {
    pub fn new(mut editor: Editor, folders: Folders, notify: fn(&str)) -> Self {
        let settings_file = folders.config.map(|folder| folder.join("settings.json"));
        let loaded = settings_file.as_deref().map_or(Ok(Settings::default()), Settings::load);
        let settings = loaded.map_err(|notice| editor.effects.push(Effect::Notice(notice))).unwrap_or_default();
        editor.until = settings.until;
        let autosave = Autosave::new(folders.data.map(|folder| folder.join("autosave")));
        let mut panels = Panels::new(editor.history.origin());
        panels.dialog =
            autosave.leftover.as_ref().and_then(|claim| draft::written_at(&claim.folder)).map(Dialog::Restore);
        Self {
            status: Status::of(&editor),
            desk: Desk::new(editor),
            panels,
            stored_settings: settings.clone(),
            settings,
            meters: Meters::default(),
            wants_paste: false,
            has_quit: false,
            device_failure: None,
            queue: VecDeque::new(),
            chooser: None,
            recorder: None,
            autosave,
            settings_file,
            notify,
        }
    }

    /// Whether a dialog has the keyboard.
    pub(super) fn is_modal(&self) -> bool {
        self.panels.dialog.is_some() || self.chooser.is_some() || self.desk.long_job().is_some()
    }

    /// One pass of egui: draws the panels and does what they ask.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        if context.cumulative_pass_nr() == 0 {
            context.request_discard("panels learn their sizes in the first pass");
        }
        self.catch_up(context);
        let scene = Scene {
            status: &self.status,
            meters: &self.meters,
            settings: &mut self.settings,
            job: self.desk.long_job(),
            is_choosing: self.chooser.is_some(),
            recorded_frames: self.recorder.as_ref().map(Recorder::frames),
            actions: Vec::new(),
        };
        for action in self.panels.show(ui, scene) {
            self.request(context, action);
        }
        self.keep_edits_safe(context);
        if !context.input(|input| input.pointer.any_down()) {
            self.store_settings();
        }
        if self.desk.editor.is_none() || self.chooser.is_some() {
            context.request_repaint_after(POLL + Duration::from_secs_f32(context.input(|input| input.predicted_dt)));
        }
    }

    pub fn request(&mut self, context: &Context, action: Action) {
        match action {
            Action::Cancel => {
                self.queue.clear();
                self.desk.cancel();
                self.chooser = None;
            }
            Action::Chosen(..) => self.queue.push_front(action),
            _ => {
                // Scrubbing asks faster than a large board can answer, and only the last place matters.
                let scrubs = |action: &Action| matches!(action, Action::Do(Command::GoTo(_)));
                self.queue.pop_back_if(|last| scrubs(last) && scrubs(&action));
                self.queue.push_back(action);
            }
        }
        self.catch_up(context);
        context.request_repaint();
    }

    /// Takes up what other threads have finished, and works off the queue.
    pub(super) fn catch_up(&mut self, context: &Context) {
        let outcome = self.desk.collect(Duration::ZERO);
        self.report(outcome.unwrap_or(Ok(())));
        if let Some(chooser) = self.chooser.take_if(|chooser| chooser.is_answered()) {
            let purpose = chooser.purpose;
            match chooser.answer() {
                Answer::Chosen(path) => self.queue.push_front(Action::Chosen(purpose, path)),
                Answer::NoDialog => self.panels.ask(Dialog::Path(purpose), self.suggestion(purpose).to_string_lossy()),
                Answer::Cancelled => {}
            }
        }
        loop {
            self.take_effects(context);
            let choosing = self.chooser.is_some() || matches!(self.panels.dialog, Some(Dialog::Path(_)));
            let free = self.desk.editor.is_some() && !choosing && self.device_failure.is_none();
            let Some(action) = self.queue.pop_front_if(|_| free) else { break };
            let outcome = self.perform(context, action);
            self.report(outcome);
        }
    }

    /// Puts actions at the head of the queue.
    pub(super) fn next(&mut self, action: impl Into<Action>) {
        self.queue.push_front(action.into());
    }

    fn take_effects(&mut self, context: &Context) {
        let Some(editor) = &mut self.desk.editor else { return };
        let before = std::mem::replace(&mut self.status, Status::of(editor));
        let (size, origin) =
            (self.status.spec.size, |status: &Status| (status.seed, status.pattern.as_ref().map(|pattern| pattern.id)));
        if origin(&before) != origin(&self.status) {
            self.meters.populations.clear();
        }
        self.settings.until = editor.until;
        for effect in std::mem::take(&mut editor.effects) {
            match effect {
                Effect::Notice(text) => self.tell(text, false),
                Effect::Clipboard(text) => context.copy_text(text),
                Effect::Show(area) => {
                    self.panels.canvas.fit(size.bounds_of(area));
                    self.settings.follow_window = false;
                }
                Effect::Visit(coord) => self.panels.canvas.visit(coord),
                Effect::Used(path) => self.settings.remember(&path),
                Effect::Restored => self.autosave.adopt_leftover(),
            }
        }
    }

    pub(super) fn tell(&mut self, text: String, is_error: bool) {
        (self.notify)(&text);
        self.panels.toasts.add(text, is_error);
    }

    pub(super) fn report(&mut self, outcome: Result<()>) {
        match outcome {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(failure @ Error::Device(_)) => self.device_failure = Some(failure),
            Err(error) => self.tell(error.to_string(), true),
        }
    }

    pub(super) fn lend(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&mut Editor, &Progress) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.desk.lend(label, work).unwrap_or(Ok(()))
    }

    fn keep_edits_safe(&mut self, context: &Context) {
        let Some(editor) = self.desk.editor.as_ref().filter(|editor| !editor.is_drawing()) else { return };
        if !editor.unsaved {
            return self.autosave.clear();
        }
        match self.autosave.wait(editor.last_edit) {
            Some(Duration::ZERO) => {
                let folder = self
                    .autosave
                    .begin(editor.last_edit)
                    .map_err(|cause| Error::Io(cause).in_file("write", "the autosave"));
                let outcome = folder.and_then(|folder| {
                    self.lend("Autosaving", move |editor, progress| draft::write(&editor.history, &folder, progress))
                });
                self.report(outcome);
            }
            Some(wait) => context.request_repaint_after(wait),
            None => {}
        }
    }

    fn store_settings(&mut self) {
        if self.settings != self.stored_settings {
            self.stored_settings = self.settings.clone();
            let stored = self.settings_file.as_ref().map(|path| safe_file::write_json(path, &self.settings));
            self.report(stored.unwrap_or(Ok(())));
        }
    }
}
