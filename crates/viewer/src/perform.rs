//! Carries out actions.

use std::path::PathBuf;

use egui::Context;
use teralife_core::grid::Coord;
use teralife_formats::{
    pattern::{Encoding, Format},
    rule_search::RuleSearch,
};
use teralife_gpu::render::Colouring;
use teralife_sim::simulation::fresh_seed;

use crate::{
    Result, Session,
    action::{Action, Dialog, Purpose},
    chooser::Chooser,
    editor::Command,
    ui::Following,
    worker::Request,
};

/// More live cells than this are offered a snapshot rather than RLE.
const MOST_AS_TEXT: u64 = 1 << 24;

impl Session {
    pub(super) fn perform(&mut self, context: &Context, action: Action) -> Result<()> {
        if action.loses_edits() && self.status.unsaved || action.replaces_cells() && self.status.has_unsaved_edits {
            self.worker.send(Request::Execute(Command::Stop));
            self.panels.ask(Dialog::Unsaved(Box::new(action)), "");
            return Ok(());
        }
        if let Action::Do(Command::Save(_, encoding)) = &action {
            let losses = encoding.losses(&self.status.spec.rule, self.status.source.as_deref());
            if !losses.is_empty() {
                self.panels.ask(Dialog::Lossy(Box::new(action), losses), "");
                return Ok(());
            }
        }
        self.perform_anyway(context, action)
    }

    fn perform_anyway(&mut self, context: &Context, action: Action) -> Result<()> {
        let spec = self.status.spec;
        let live = self.meters.count.and_then(|count| count.bounds);
        let board = spec.growth.map_or(spec.extent.bounds(), |growth| growth.reported(live));
        let canvas = &mut self.panels.canvas;
        match action {
            Action::Do(command) => self.worker.send(Request::Execute(command)),
            Action::Cancel => {}

            Action::NewSoup => {
                let command = self.panels.soup.randomise(fresh_seed())?;
                self.next(command);
            }
            Action::FillSelection => self.next(Command::FillSelection(self.panels.soup.soup(fresh_seed()))),
            Action::FindActivity => {
                let here = canvas.camera.cell(canvas.camera.middle());
                self.next(Command::FindActivity(here));
            }
            Action::Paste => self.wants_clipboard = Some(Command::Paste),
            Action::OpenClipboard => self.wants_clipboard = Some(Command::OpenText),
            Action::CopySeed => {
                if let Some(seed) = self.status.seed {
                    context.copy_text(seed.to_string());
                    self.panels.toasts.add(format!("copied the seed {seed}"), false);
                }
            }
            Action::CopyText(text) => {
                context.copy_text(text);
                self.panels.toasts.add("copied".into(), false);
            }
            Action::Identify => self.worker.send(Request::Execute(Command::Identify(canvas.cursor))),
            Action::CopyApgcode => self.worker.send(Request::Execute(Command::CopyApgcode(canvas.cursor))),
            Action::NextOfKind => {
                if !self.panels.census.visit_next(canvas) {
                    self.panels.toasts.add("choose a kind on the Census page first".into(), false);
                }
            }
            Action::Use(tool) => canvas.tool = tool,

            Action::Zoom(factor) => canvas.zoom_a_step(factor, spec.reach()),
            Action::Pan(across, down) => {
                let eighth = (canvas.camera.width.min(canvas.camera.height) / 8.0).round();
                canvas.pan(-f64::from(across) * eighth, -f64::from(down) * eighth);
            }
            Action::Nudge(across, down) if self.status.floating.is_some() || self.status.selection.is_some() => {
                self.next(Command::Move(Coord::new(across.into(), down.into())));
            }
            Action::Nudge(across, down) => self.next(Action::Pan(across, down)),
            Action::FitPattern => canvas.fit(live.unwrap_or(board)),
            Action::Follow if canvas.following.is_some() => canvas.following = None,
            Action::Follow if self.status.selection.is_some() => self.next(Command::TrackSelection),
            Action::Follow => canvas.following = Some(Following::Pattern(Default::default())),
            Action::FitBoard => canvas.fit(board),
            Action::Middle => canvas.centre_on(Coord::default()),
            Action::Flip(switch) => *self.settings.switch(switch).unwrap_or(&mut self.panels.flips_full_screen) ^= true,
            Action::SwapColouring => {
                let colouring = &mut self.settings.style.colouring;
                let was_activity = *colouring == Colouring::Activity;
                *colouring = if was_activity { Colouring::StretchedDensity } else { Colouring::Activity };
            }

            Action::Toggle(page) => self.panels.toggle(page, &self.status),
            Action::Ask(dialog) => self.panels.ask(dialog, ""),
            Action::UseRule(name) => self
                .next(Command::SetRule(RuleSearch::in_folders(&self.status.rule_search.folders).parse(&name)?, None)),
            Action::TypeRule => self.panels.rule_box.wants_focus = true,

            Action::Choose(purpose) => {
                self.chooser = Some(Chooser::open(purpose, &self.suggestion(purpose), self.window.as_deref()))
            }
            Action::Chosen(purpose, path) => return self.use_file(purpose, path),
            Action::Save => self.next(
                self.status
                    .file
                    .clone()
                    .map_or(Action::SaveAs, |(path, encoding)| Command::Save(path, encoding).into()),
            ),
            Action::SaveAs => {
                let huge = self.meters.count.is_some_and(|count| count.population > MOST_AS_TEXT);
                let usual = if huge { Format::Snapshot } else { Format::Rle };
                self.next(Action::Choose(Purpose::Save(
                    self.status.file.as_ref().map_or(usual, |(_, encoding)| encoding.format),
                )));
            }
            Action::RecordOrStop if self.status.recorded_frames.is_some() => self.worker.send(Request::StopRecording),
            Action::RecordOrStop => self.next(Action::Choose(Purpose::Record)),
            Action::Restore => self.worker.send(Request::RestoreDraft),
            Action::DiscardAutosave => self.worker.send(Request::DiscardDraft),
            Action::Quit => self.worker.send(Request::Quit),
            Action::Anyway(action) => return self.perform_anyway(context, *action),
            Action::IfSaved(action) if !self.status.unsaved => self.next(*action),
            Action::IfSaved(_) => {}
        }
        Ok(())
    }

    pub(super) fn suggestion(&self, purpose: Purpose) -> PathBuf {
        let file = self.status.file.as_ref().map(|(path, _)| path.as_path());
        let path = purpose.suggestion(file, self.settings.recent.first().map(PathBuf::as_path));
        std::env::current_dir().unwrap_or_default().join(path)
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        // Made absolute so that "-" is a file like any other.
        let mut path = std::path::absolute(path)?;
        if purpose.writes() && path.extension().is_none() {
            path.set_extension(purpose.extensions()[0]);
            // The dialog has not asked about replacing this one.
            if path.exists() {
                self.panels.ask(Dialog::Path(purpose), path.to_string_lossy());
                return Ok(());
            }
        }
        match purpose {
            Purpose::Open => self.next(Command::Open(path)),
            Purpose::Browse => {
                self.settings.pattern_folder = path.to_str().map(PathBuf::from);
                self.panels.patterns.browse(path);
            }
            Purpose::Save(_) => {
                let encoding = Encoding::for_path(&path, None)?;
                self.next(Command::Save(path, encoding));
            }
            Purpose::Screenshot => self.worker.send(Request::Screenshot(path)),
            Purpose::Record => self.worker.send(Request::Record(path)),
        }
        Ok(())
    }
}
