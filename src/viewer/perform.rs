//! Carries out actions.

use std::path::PathBuf;

use egui::Context;

use super::{
    Session,
    action::{Action, Dialog, Purpose},
    chooser::Chooser,
    recorder::{self, Recorder},
};
use crate::{
    editor::{Command, Effect, draft, fresh_seed},
    error::Result,
    grid::Coord,
    pattern::{Encoding, Format},
    progress::Progress,
    text::printable,
};

/// More live cells than this are offered a snapshot rather than RLE.
const MOST_AS_TEXT: u64 = 1 << 24;

impl Session {
    /// The editor must be at the desk.
    pub(super) fn perform(&mut self, context: &Context, action: Action) -> Result<()> {
        if action.loses_edits() && self.status.unsaved {
            self.desk.editor.iter_mut().for_each(|editor| editor.pace.stop());
            self.panels.ask(Dialog::Unsaved(Box::new(action)), "");
            return Ok(());
        }
        self.perform_anyway(context, action)
    }

    fn perform_anyway(&mut self, context: &Context, action: Action) -> Result<()> {
        let (size, canvas) = (self.status.spec.size, &mut self.panels.canvas);
        match action {
            Action::Do(command) => return self.execute(command),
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
            Action::Paste => self.wants_paste = true,
            Action::CopySeed => {
                if let Some(seed) = self.status.seed {
                    context.copy_text(seed.to_string());
                    self.panels.toasts.add(format!("copied the seed {seed}"), false);
                }
            }
            Action::Use(tool) => canvas.tool = tool,

            Action::Zoom(factor) => canvas.zoom(factor, canvas.camera.middle(), size),
            Action::Pan(across, down) => {
                let eighth = (canvas.camera.width.min(canvas.camera.height) / 8.0).round();
                canvas.camera.pan(-f64::from(across) * eighth, -f64::from(down) * eighth);
            }
            Action::FitPattern => {
                let live = self.meters.census.and_then(|(_, census)| census.area?.intersect(size.area()));
                canvas.fit(size.bounds_of(live.unwrap_or(size.area())));
            }
            Action::FitBoard => canvas.fit(size.bounds()),
            Action::Middle => canvas.centre_on(Coord::default()),
            Action::Flip(switch) => *self.settings.switch(switch).unwrap_or(&mut self.panels.flips_full_screen) ^= true,

            Action::Toggle(page) => self.panels.toggle(page, &self.status),
            Action::Ask(dialog) => self.panels.ask(dialog, ""),
            Action::TypeRule => self.panels.rule_box.wants_focus = true,

            Action::Choose(purpose) => self.chooser = Some(Chooser::open(purpose, &self.suggestion(purpose))),
            Action::Chosen(purpose, path) => return self.use_file(purpose, path),
            Action::Save => self.next(
                self.status
                    .file
                    .clone()
                    .map_or(Action::SaveAs, |(path, encoding)| Command::Save(path, encoding).into()),
            ),
            Action::SaveAs => {
                let huge = self.meters.census.is_some_and(|(_, census)| census.population > MOST_AS_TEXT);
                let usual = if huge { Format::Snapshot } else { Format::Rle };
                self.next(Action::Choose(Purpose::Save(
                    self.status.file.as_ref().map_or(usual, |(_, encoding)| encoding.format),
                )));
            }
            Action::RecordOrStop if self.recorder.is_some() => self.stop_recording(),
            Action::RecordOrStop => self.next(Action::Choose(Purpose::Record)),
            Action::Restore => {
                if let Some(folder) = self.autosave.leftover.as_ref().map(|claim| claim.folder.clone()) {
                    return self.lend("Restoring", move |editor, progress| draft::restore(editor, &folder, progress));
                }
            }
            Action::DiscardAutosave => self.autosave.leftover.take().into_iter().for_each(|claim| claim.discard()),
            Action::Quit => {
                self.stop_recording();
                self.autosave.clear();
                self.has_quit = true;
            }
            Action::Anyway(action) => return self.perform_anyway(context, *action),
            Action::IfSaved(action) if !self.status.unsaved => self.next(*action),
            Action::IfSaved(_) => {}
        }
        Ok(())
    }

    fn execute(&mut self, command: Command) -> Result<()> {
        match (command.wait_label(), &mut self.desk.editor) {
            (None, Some(editor)) => editor.execute(command, &Progress::new()),
            (label, _) => self.lend(label.unwrap_or_default(), |editor, progress| editor.execute(command, progress)),
        }
    }

    pub(super) fn suggestion(&self, purpose: Purpose) -> PathBuf {
        let file = self.status.file.as_ref().map(|(path, _)| path.as_path());
        let path = purpose.suggestion(file, self.settings.recent.first().map(PathBuf::as_path));
        std::env::current_dir().unwrap_or_default().join(path)
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        // Made absolute so that "-" is a file like any other.
        let (mut path, camera, style) = (std::path::absolute(path)?, self.panels.canvas.camera, self.settings.style);
        if purpose != Purpose::Open && path.extension().is_none() {
            path.set_extension(purpose.extensions()[0]);
            // The dialog has not asked about replacing this one.
            if path.exists() {
                self.panels.ask(Dialog::Path(purpose), path.to_string_lossy());
                return Ok(());
            }
        }
        match purpose {
            Purpose::Open => self.next(Command::Open(path)),
            Purpose::Save(_) => {
                let encoding = Encoding::for_path(&path, None)?;
                self.next(Command::Save(path, encoding));
            }
            Purpose::Screenshot => self.lend("Saving", move |editor, _| {
                recorder::screenshot(editor, &camera, &style, &path)?;
                editor.effects.push(Effect::Notice(format!("saved {}", printable(&path.to_string_lossy()))));
                Ok(())
            })?,
            Purpose::Record => {
                self.recorder =
                    self.desk.editor.as_mut().map(|editor| Recorder::start(editor, &camera, path)).transpose()?
            }
        }
        Ok(())
    }

    /// Adds the present view to the film, if one is being made.
    pub(super) fn record(&mut self) {
        if let (Some(recorder), Some(editor)) = (&mut self.recorder, &self.desk.editor)
            && let Err(error) = recorder.capture(editor, &self.panels.canvas.camera, &self.settings.style)
        {
            self.report(Err(error));
            self.stop_recording();
        }
    }

    pub(super) fn stop_recording(&mut self) {
        let finished = self.recorder.take().map(|recorder| recorder.finish().map(|text| self.tell(text, false)));
        self.report(finished.unwrap_or(Ok(())));
    }
}
