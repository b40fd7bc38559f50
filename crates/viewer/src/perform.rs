//! Carries out actions.

use std::path::PathBuf;

use egui::Context;
use teralife_core::Coord;
use teralife_formats::{Encoding, Format, rule_search::RuleSearch};
use teralife_gpu::render::Colouring;
use teralife_sim::fresh_seed;

use crate::{
    Result, Session,
    action::{Action, Dialog, Purpose},
    chooser::Chooser,
    editor::Command,
};

/// For a board with more live cells than this, Save as offers a snapshot rather than RLE.
const MOST_AS_TEXT: u128 = 1 << 24;

impl Session {
    pub(super) fn perform(&mut self, context: &Context, action: Action) -> Result<()> {
        let spec = self.status.board.spec;
        let live = self.meters.count.and_then(|count| count.bounds);
        let board = spec.reported(live);
        let is_busy = self.long_job().is_some();
        let canvas = &mut self.panels.canvas;
        match action {
            Action::Do(command) => self.worker.send(command),
            Action::Cancel => self.cancel(),

            Action::NewSoup => self.worker.send(self.panels.soup.randomise(fresh_seed())?),
            Action::FillSelection => self.worker.send(Command::FillSelection(self.panels.soup.soup(fresh_seed()))),
            Action::FindActivity => {
                let here = canvas.camera.cell(canvas.camera.middle());
                self.worker.send(Command::FindActivity(here));
            }
            Action::Paste => self.wants_clipboard = Some(Command::Paste),
            Action::OpenClipboard => self.wants_clipboard = Some(Command::OpenText),
            Action::CopyText(text) => {
                context.copy_text(text);
                self.panels.toasts.add("copied".into(), false);
            }
            Action::Identify => self.worker.send(Command::Identify(canvas.cursor)),
            Action::CopyApgcode => self.worker.send(Command::CopyApgcode(canvas.cursor)),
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
            // Panning must not wait for a long command.
            Action::Nudge(across, down) if is_busy => return self.perform(context, Action::Pan(across, down)),
            Action::Nudge(across, down) => self.worker.send(Command::Nudge(across, down)),
            Action::FitPattern => canvas.fit(live.unwrap_or(board)),
            Action::Follow if canvas.following.is_some() => canvas.following = None,
            Action::Follow => self.worker.send(Command::Follow),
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
                .worker
                .send(Command::SetRule(RuleSearch::in_folders(&self.status.document.rule_folders).parse(&name)?, None)),
            Action::TypeRule => self.panels.rule_box.wants_focus = true,

            Action::Choose(purpose) => {
                self.chooser = Some(Chooser::open(purpose, &self.suggestion(purpose), self.window.as_deref()))
            }
            Action::Chosen(purpose, path) => return self.use_file(purpose, path),
            Action::SaveBefore(command) => {
                self.worker.send(Command::SaveAgain);
                self.after_save = Some(command);
            }
            Action::SaveAs => {
                let huge = self.meters.count.is_some_and(|count| count.population > MOST_AS_TEXT);
                let usual = if huge { Format::Snapshot } else { Format::Rle };
                let format = self.status.document.file.as_ref().map_or(usual, |(_, encoding)| encoding.format);
                self.request(context, Action::Choose(Purpose::Save(format)));
            }
            Action::RecordOrStop if self.status.recorded_frames.is_some() => self.worker.send(Command::StopRecording),
            Action::RecordOrStop => self.request(context, Action::Choose(Purpose::Record)),
        }
        Ok(())
    }

    pub(super) fn suggestion(&self, purpose: Purpose) -> PathBuf {
        let file = self.status.document.file.as_ref().map(|(path, _)| path.as_path());
        let path = purpose.suggestion(file, self.settings.recent.first().map(PathBuf::as_path));
        std::env::current_dir().unwrap_or_default().join(path)
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        // The path is made absolute so that "-" is a file like any other.
        let mut path = std::path::absolute(path)?;
        if purpose.writes() && path.extension().is_none() {
            path.set_extension(purpose.extensions()[0]);
            // The dialog has not asked about replacing the file that has the added extension.
            if path.exists() {
                self.panels.ask(Dialog::Path(purpose), path.to_string_lossy());
                return Ok(());
            }
        }
        match purpose {
            Purpose::Open => self.worker.send(Command::Open(path)),
            Purpose::Browse => {
                self.settings.pattern_folder = path.to_str().map(PathBuf::from);
                self.panels.patterns.browse(path);
            }
            Purpose::Save(_) => {
                let encoding = Encoding::for_path(&path, None)?;
                self.worker.send(Command::Save(path, encoding));
            }
            Purpose::Screenshot => self.worker.send(Command::Screenshot(path)),
            Purpose::Record => self.worker.send(Command::Record(path)),
        }
        Ok(())
    }
}
