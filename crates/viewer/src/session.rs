//! The panels, and the window's side of the exchange with the worker. A session needs no window.

use std::{path::PathBuf, sync::Arc, time::Duration};

use egui::Context;
use teralife_core::Generation;
use teralife_formats::{folders, safe_file};
use teralife_gpu::render::{BoardShades, Point, Track};

use crate::{
    Result,
    action::{Action, Dialog, Page},
    advice::with_advice,
    chooser::{Answer, Chooser},
    editor::{Command, Editor, Effect},
    meters::Meters,
    settings::Settings,
    status::Status,
    ui::{Following, IdentityCard, Panels, Scene},
    worker::{self, Event, Interruption, Job, Viewpoint, Waker, WorkerHandle},
};

/// How often to look at a job's progress, or whether a file has been chosen.
const POLL: Duration = Duration::from_millis(30);
/// Work that ends sooner than this shows no progress, and takes no Esc that was meant for what follows it.
const NOTICEABLE: Duration = Duration::from_millis(250);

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
    pub status: Status,
    pub shades: Option<BoardShades>,
    /// The generation that the shades show.
    shown: Generation,
    pub panels: Panels,
    pub settings: Settings,
    pub meters: Meters,
    /// The worker's time for each frame.
    pub budget: Duration,
    /// The adapter that draws the window.
    pub adapter: Option<Arc<wgpu::AdapterInfo>>,
    /// The parent of file dialogs, if there is a window.
    pub(super) window: Option<Arc<winit::window::Window>>,
    /// Asks the window to read the clipboard, and to make a command of the text with this function.
    pub wants_clipboard: Option<fn(String) -> Command>,
    pub has_quit: bool,
    pub(super) worker: WorkerHandle,
    /// A command that waits for the save in hand, and is given up if the board is still unsaved afterwards.
    pub(super) after_save: Option<Command>,
    pub(super) chooser: Option<Chooser>,
    rules_folder: Option<PathBuf>,
    settings_file: Option<PathBuf>,
    stored_settings: Settings,
    notify: fn(&str),
}

impl Session {
    pub fn new(mut editor: Editor, folders: Folders, notify: fn(&str), wake: Waker) -> Result<Self> {
        let rules_folder = folders.config.as_ref().map(|folder| folder.join("rules"));
        let settings_file = folders.config.map(|folder| folder.join("settings.json"));
        let loaded = settings_file.as_deref().map_or(Ok(Settings::default()), Settings::load);
        let settings = loaded.map_err(|notice| editor.notify(notice)).unwrap_or_default();
        editor.pace.until = settings.until;
        Ok(Self {
            status: Status::of(&editor),
            shades: None,
            shown: editor.generation(),
            panels: Panels::new(editor.simulation.timeline().origin()),
            stored_settings: settings.clone(),
            settings,
            meters: Meters::default(),
            budget: Duration::from_millis(10),
            adapter: None,
            window: None,
            wants_clipboard: None,
            has_quit: false,
            worker: worker::spawn(editor, folders.data.map(|folder| folder.join("autosave")), wake)?,
            after_save: None,
            chooser: None,
            rules_folder,
            settings_file,
            notify,
        })
    }

    /// Whether a dialog has the keyboard.
    pub(super) fn is_modal(&self) -> bool {
        self.panels.dialog.is_some() || self.chooser.is_some()
    }

    /// Whether the status shows the outcome of all that has been asked.
    pub fn is_settled(&self) -> bool {
        self.worker.is_settled() && (self.after_save.is_none() || self.is_modal())
    }

    /// Whether the last count is of the present cells.
    pub fn is_counted(&self) -> bool {
        self.meters.count.is_some_and(|count| count.revision == self.status.document.revision)
    }

    pub(super) fn long_job(&self) -> Option<Job> {
        self.worker.job().filter(|job| job.started.elapsed() > NOTICEABLE)
    }

    /// One pass of egui: draws the panels and does what they ask.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        if context.cumulative_pass_nr() == 0 {
            context.request_discard("panels learn their sizes in the first pass");
        }
        self.catch_up(context);
        let scene = Scene {
            job: self.long_job(),
            shown: self.shown,
            knows_activity: self.shades.as_ref().is_some_and(|shades| !shades.activity.is_empty()),
            status: &self.status,
            meters: &self.meters,
            settings: &mut self.settings,
            adapter: self.adapter.as_deref(),
            rules_folder: self.rules_folder.as_deref(),
            is_choosing: self.chooser.is_some(),
            actions: Vec::new(),
        };
        // The widgets keep their ids, and so the keyboard, whatever `ui` is a part of.
        let scope = egui::UiBuilder::new().scope_id(egui::Id::unique("panels"));
        let actions = ui.scope_builder(scope, |ui| self.panels.show(ui, scene)).inner;
        if !context.will_discard() {
            let camera = self.panels.canvas.camera;
            self.worker.look(Viewpoint {
                camera,
                track: self.panels.canvas.track(),
                style: self.settings.style,
                mark: self.panels.canvas.mark,
                budget: self.budget,
            });
        }
        for action in actions {
            self.request(context, action);
        }
        if !context.input(|input| input.pointer.any_down()) {
            self.store_settings();
        }
        if !self.worker.is_settled() || self.worker.job().is_some() || self.chooser.is_some() {
            context.request_repaint_after(POLL + Duration::from_secs_f32(context.input(|input| input.predicted_dt)));
        }
    }

    pub fn request(&mut self, context: &Context, action: Action) {
        let job = self.long_job().filter(|job| job.interruption != Interruption::Never);
        match action {
            Action::Do(Command::Escape) if job.is_some() => self.cancel(),
            Action::Do(Command::Escape) if self.status.tools.floating.is_none() && self.panels.close_topmost() => {}
            _ => {
                let is_in_the_way = |job: Job| job.interruption == Interruption::CancelOrQuit;
                if action == Action::Do(Command::Quit) && job.is_some_and(is_in_the_way) {
                    self.cancel();
                }
                let outcome = self.perform(context, action);
                self.report(outcome);
            }
        }
        context.request_repaint();
    }

    pub(super) fn cancel(&mut self) {
        self.after_save = None;
        if self.chooser.take().is_none() && self.long_job().is_some() {
            self.worker.cancel();
        }
    }

    /// Takes up what other threads have finished.
    pub(super) fn catch_up(&mut self, context: &Context) {
        self.take_report(context);
        if let Some(chooser) = self.chooser.take_if(|chooser| chooser.is_answered()) {
            let purpose = chooser.purpose;
            match chooser.answer() {
                Answer::Chosen(path) => self.request(context, Action::Chosen(purpose, path)),
                Answer::NoDialog => self.panels.ask(Dialog::Path(purpose), self.suggestion(purpose).to_string_lossy()),
                Answer::Cancelled => {}
            }
        }
        let is_save_over = self.worker.is_settled() && !self.is_modal();
        if let Some(command) = self.after_save.take_if(|_| is_save_over).filter(|_| !self.status.is_unsaved()) {
            self.worker.send(command);
        }
    }

    fn take_report(&mut self, context: &Context) {
        let report = self.worker.collect();
        if let Some((shades, generation)) = report.shades {
            self.shades = shades.peek(|shades| shades.clone());
            self.shown = generation;
        }
        if let Some(status) = report.status {
            let origin = |status: &Status| {
                (status.board.origin.seed(), status.board.origin.pattern.as_ref().map(|pattern| pattern.id))
            };
            if origin(&status) != origin(&self.status) {
                self.meters.populations.clear();
                self.panels.forget_objects();
            }
            self.settings.until = status.pace.until;
            self.status = status;
        }
        for event in report.events {
            match event {
                Event::Effect(Effect::Notice(text)) => self.tell(text, false),
                Event::Effect(Effect::Clipboard(text)) => context.copy_text(text),
                Event::Effect(Effect::Show(bounds)) => {
                    self.panels.canvas.fit(bounds);
                    self.settings.follow_window = false;
                }
                Event::Effect(Effect::Found(bounds)) => self.panels.canvas.fly_to_and_mark(bounds),
                Event::Effect(Effect::Visit(coord)) => self.panels.canvas.visit(coord),
                Event::Effect(Effect::Pan(across, down)) => self.request(context, Action::Pan(across, down)),
                Event::Effect(Effect::FollowPattern) => {
                    self.panels.canvas.following = Some(Following::Pattern(Default::default()))
                }
                Event::Effect(Effect::Used(path)) => self.settings.remember(&path),
                Event::Effect(Effect::OfferRule { name, file }) => self.panels.ask(Dialog::InstallRule(name, file), ""),
                Event::Effect(Effect::WouldCutOff(command, cells)) => {
                    self.panels.ask(Dialog::CutOff(command, cells), "")
                }
                Event::Effect(Effect::MetLimit) => self.panels.ask(Dialog::Limit, ""),
                Event::Effect(Effect::Track { ship, velocity, generation }) => {
                    let track = Track { start: Point::middle_of(ship), generation, velocity };
                    self.panels.canvas.following = Some(Following::Ship(track));
                }
                Event::Effect(Effect::Identified(identified)) => {
                    self.panels.canvas.mark = Some(identified.bounds);
                    self.panels.identified = Some(IdentityCard::new(identified));
                }
                Event::Effect(Effect::Census(census)) => {
                    self.panels.census.take_up(Some(census));
                    self.panels.page = Some(Page::Census);
                }
                Event::Effect(Effect::Restored) => {}
                Event::Failed(error) => self.report(Err(error)),
                Event::Counted(count) => self.meters.add_count(count, self.status.board.span.1),
                Event::Ask(dialog) => self.panels.ask(dialog, ""),
                Event::NeedsFileName => self.request(context, Action::SaveAs),
                Event::Quit => self.has_quit = true,
            }
        }
        if self.panels.identified.take_if(|card| card.identified.revision != self.status.document.revision).is_some() {
            self.panels.canvas.mark = None;
        }
        self.meters.count_lags = self.status.pace.is_moving() && (self.meters.count_lags || !self.is_counted());
    }

    fn tell(&mut self, text: String, is_error: bool) {
        (self.notify)(&text);
        self.panels.toasts.add(text, is_error);
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.tell(with_advice(&error), true);
        }
    }

    fn store_settings(&mut self) {
        if self.settings != self.stored_settings {
            self.stored_settings = self.settings.clone();
            let stored = self.settings_file.as_ref().map(|path| safe_file::write_json(path, &self.settings));
            self.report(stored.unwrap_or(Ok(())).map_err(Into::into));
        }
    }
}
