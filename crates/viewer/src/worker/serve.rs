//! Carries out the window's requests.

use teralife_core::progress::Progress;

use super::{Event, Request, Worker, recorder};
use crate::{
    Result,
    editor::{Effect, draft, short_name},
};

impl Worker {
    pub(super) fn serve(&mut self, request: Request, progress: &Progress) -> Result<()> {
        match (request, self.viewpoint) {
            (Request::Execute(command), _) => self.editor.execute(command, progress)?,
            (Request::Screenshot(path), Some(viewpoint)) => {
                recorder::screenshot(&mut self.editor, &viewpoint, self.shading.shades(), &path)?;
                self.editor.effects.push(Effect::Notice(format!("saved {}", short_name(&path))));
            }
            (Request::Record(path), Some(viewpoint)) => {
                self.recorder = Some(recorder::Recorder::start(&self.editor, &viewpoint.camera, path)?);
                self.record();
            }
            // Nothing can be asked for before the first frame.
            (Request::Screenshot(_) | Request::Record(_), None) => {}
            (Request::StopRecording, _) => {
                self.record();
                self.stop_recording()?;
            }
            (Request::RestoreDraft, _) => {
                if let Some(claim) = &self.autosave.leftover {
                    draft::restore(&mut self.editor, &claim.folder, progress)?;
                }
            }
            (Request::DiscardDraft, _) => self.autosave.leftover.take().into_iter().for_each(|claim| claim.discard()),
            (Request::LeaveFailedDevice, _) => self.editor.simulation.leave_failed_device()?,
            (Request::Quit, _) => {
                self.guarded(Self::stop_recording);
                self.editor.pace.stop();
                self.editor.mark_saved();
                self.autosave.clear();
                self.report.events.push(Event::Quit);
            }
        }
        Ok(())
    }
}
