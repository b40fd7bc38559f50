//! Carries out the window's commands.

use teralife_core::Progress;

use super::{Event, Worker, recorder};
use crate::{
    Result,
    action::Dialog,
    editor::{Command, draft, short_name},
};

impl Worker {
    /// Gives the question that the user has to answer first, if the command would lose something. Only the worker can
    /// tell, since earlier commands may have changed the board.
    fn question_before(&self, command: &Command) -> Option<Dialog> {
        let editor = &self.editor;
        if let Command::Save(_, encoding) = command {
            let losses = encoding.losses(&editor.spec().rule, editor.document.source.as_deref());
            return (!losses.is_empty()).then(|| Dialog::Lossy(command.clone(), losses));
        }
        let loses_edits = command.leaves_board() && editor.is_unsaved()
            || command.replaces_cells() && editor.document.has_unsaved(editor.simulation.timeline().edits());
        loses_edits.then(|| Dialog::Unsaved(command.clone()))
    }

    pub(super) fn serve(&mut self, command: Command, progress: &Progress) -> Result<()> {
        if let Some(question) = self.question_before(&command) {
            if matches!(question, Dialog::Unsaved(_)) {
                self.editor.pace.stop();
            } else {
                self.mailbox.hold_for_save();
            }
            self.report.events.push(Event::Ask(question));
            return Ok(());
        }
        match (command, self.viewpoint) {
            (Command::SaveAgain, _) => match self.editor.document.file.clone() {
                Some((path, encoding)) => self.serve(Command::Save(path, encoding), progress)?,
                None => {
                    self.mailbox.hold_for_save();
                    self.report.events.push(Event::NeedsFileName);
                }
            },
            (Command::Screenshot(path), Some(viewpoint)) => {
                recorder::screenshot(&mut self.editor, &viewpoint, self.shading.shades(), &path)?;
                self.editor.notify(format!("saved {}", short_name(&path)));
            }
            (Command::Record(path), Some(viewpoint)) => {
                self.recorder = Some(recorder::Recorder::start(&self.editor, &viewpoint.camera, path)?);
                self.record();
            }
            // There is no view to capture before the first frame.
            (Command::Screenshot(_) | Command::Record(_), None) => {}
            (Command::StopRecording, _) => {
                self.record();
                self.stop_recording()?;
            }
            (Command::RestoreDraft, _) => {
                if let Some(claim) = &self.autosave.leftover {
                    draft::restore(&mut self.editor, &claim.folder, progress)?;
                }
            }
            (Command::DiscardDraft, _) => self.autosave.leftover.take().into_iter().for_each(|claim| claim.discard()),
            (Command::SettleAndCount, _) => {
                self.is_settling = true;
                let outcome = self.settle_in_view(progress);
                self.is_settling = false;
                outcome?
            }
            (Command::LeaveFailedDevice, _) => self.editor.simulation.leave_failed_device()?,
            (Command::Quit, _) => self.quit(),
            (Command::Confirmed(command), _) if *command == Command::Quit => self.quit(),
            (command, _) => self.editor.execute(command, progress)?,
        }
        Ok(())
    }

    /// Settles the board and counts it, and gives the window new shades between the slices.
    fn settle_in_view(&mut self, progress: &Progress) -> Result<()> {
        let mut run = self.editor.begin_settling()?;
        loop {
            self.take_up_viewpoint(self.mailbox.take_viewpoint());
            let first = self.editor.generation();
            if !self.shading.is_refreshing() && self.editor.go_on_settling(&mut run, self.budget(), progress)? {
                return Ok(());
            }
            self.stepped = self.stepped.wrapping_add(first.until(self.editor.generation()));
            self.shade(self.budget() / 2)?;
            self.record();
            self.report.is_job_unfinished = true;
            self.publish();
        }
    }

    fn quit(&mut self) {
        self.guarded(Self::stop_recording);
        self.editor.pace.stop();
        self.editor.mark_saved();
        self.autosave.clear();
        self.report.events.push(Event::Quit);
    }
}
