//! The thread that owns the editor. It serves commands in order, and between them steps the board, makes its
//! shades, records and autosaves, whether or not the window is drawn.

mod autosave;
mod card_check;
mod mailbox;
mod recorder;
mod serve;
mod shading;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use autosave::Autosave;
use mailbox::{Mailbox, Report};
use recorder::Recorder;
use teralife_core::{Error as CoreError, Progress, SLICE};
use teralife_cpu::priority;
use teralife_formats::Error as FileError;
use teralife_sim::first_start::Trial;

use crate::{
    Error, Result,
    action::Dialog,
    editor::{Editor, Effect, draft},
    status::Status,
};

pub use mailbox::{Event, Interruption, Job, Viewpoint, Waker, WorkerHandle};

struct Worker {
    editor: Editor,
    mailbox: Arc<Mailbox>,
    shading: shading::Shading,
    autosave: Autosave,
    recorder: Option<Recorder>,
    /// A new card's check, until its outcome has been acted on.
    trial: Option<Arc<Trial>>,
    /// The last viewpoint that the window has sent.
    viewpoint: Option<Viewpoint>,
    /// Whether the window has drawn since it was last given shades. A hidden window is given no more.
    wants_shades: bool,
    /// What the window has yet to be given.
    report: Report,
    /// A running total of stepped generations, from which the speed is measured.
    stepped: u64,
    /// Whether a chore has failed. No chore is tried again until the user has done something.
    is_stuck: bool,
    is_settling: bool,
}

/// Starts the thread. Autosaves go in `autosaves`, and `wake` is called whenever there is a new report.
pub fn spawn(mut editor: Editor, autosaves: Option<PathBuf>, wake: Waker) -> Result<WorkerHandle> {
    let mailbox = Arc::new(Mailbox::new(wake));
    let failures = mailbox.clone();
    editor.simulation.report_failures_to(Arc::new(move |failure| failures.tell(Effect::Notice(failure.to_string()))));
    let mut worker = Worker {
        trial: editor.simulation.config().factory.trial.clone(),
        editor,
        mailbox: mailbox.clone(),
        shading: Default::default(),
        autosave: Autosave::new(autosaves),
        recorder: None,
        viewpoint: None,
        wants_shades: false,
        report: Report::default(),
        stepped: 0,
        is_stuck: false,
        is_settling: false,
    };
    let leftover = worker.autosave.leftover.as_ref().and_then(|claim| draft::written_at(&claim.folder));
    worker.report.events.extend(leftover.map(|written| Event::Ask(Dialog::Restore(written))));
    worker.publish();
    let thread = std::thread::Builder::new().name("simulation".into()).spawn(move || worker.run())?;
    Ok(WorkerHandle::new(mailbox, thread))
}

impl Worker {
    fn run(mut self) {
        priority::yield_to_window();
        let mut patience = Some(Duration::ZERO);
        while let Some(post) = self.mailbox.receive(patience) {
            self.take_up_viewpoint(post.viewpoint);
            // Commands that come meanwhile wait for the chores, so that a stream of them cannot freeze the picture.
            for _ in 0..post.commands {
                let Some((command, progress)) = self.mailbox.begin_command() else { break };
                self.is_stuck = false;
                self.guarded(|worker| worker.serve(command, &progress));
                self.report.served += 1;
                self.publish();
            }
            patience = None;
            if !self.is_stuck {
                let wait = self.guarded(Self::do_chores);
                self.is_stuck = wait.is_none();
                patience = wait.flatten();
            }
            if self.is_stuck {
                self.editor.pace.stop();
            }
            if !self.report.is_empty() {
                self.publish();
            }
        }
        self.guarded(Self::stop_recording);
        if self.autosave.wait(&self.editor).is_some() {
            self.guarded(Self::write_draft);
        }
    }

    fn take_up_viewpoint(&mut self, viewpoint: Option<Viewpoint>) {
        self.wants_shades |= viewpoint.is_some();
        self.viewpoint = viewpoint.or(self.viewpoint);
    }

    /// The work that fits in one of the window's frames.
    fn budget(&self) -> Duration {
        self.viewpoint.map_or(SLICE, |viewpoint| viewpoint.budget)
    }

    /// Does the work, and reports an error or a panic. Even after a panic the user must be able to save the board.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        match catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or(Err(CoreError::Panic.into())) {
            Ok(value) => return Some(value),
            Err(Error::Sim(error)) if error.is_cancelled() => {}
            Err(error) => self.report.events.push(Event::Failed(error)),
        }
        None
    }

    fn publish(&mut self) {
        for effect in std::mem::take(&mut self.editor.effects) {
            if effect == Effect::Restored {
                self.autosave.adopt_leftover();
            }
            self.report.events.push(Event::Effect(effect));
        }
        let recorded_frames = self.recorder.as_ref().map(Recorder::frames);
        let is_checking_card = self.trial.is_some();
        self.report.status = Some(Status {
            recorded_frames,
            is_checking_card,
            is_settling: self.is_settling,
            stepped: self.stepped,
            ..Status::of(&self.editor)
        });
        self.mailbox.publish(std::mem::take(&mut self.report));
    }

    /// Does about a frame's work. Returns how long until there is more, if there will be.
    fn do_chores(&mut self) -> Result<Option<Duration>> {
        let budget = self.budget();
        if self.editor.simulation.is_behind() {
            return self.catch_up(budget).map(|()| Some(Duration::ZERO));
        }
        let card_check_wait = self.follow_card_check()?;
        if self.is_timing_card() {
            return Ok(card_check_wait);
        }
        let start = Instant::now();
        self.step(budget.saturating_sub(self.shading.close_up_cost).max(budget / 4));
        let has_more_to_shade = self.shade(budget.saturating_sub(start.elapsed()).max(budget / 4))?;
        self.record();

        if !self.editor.is_unsaved() {
            self.autosave.clear();
        }
        if self.autosave.wait(&self.editor) == Some(Duration::ZERO) && !self.editor.is_drawing() {
            self.guarded(Self::write_draft);
        }
        let waits = [self.editor.pace.wait(), self.autosave.wait(&self.editor), card_check_wait];
        let wait = waits.into_iter().flatten().min().filter(|_| !self.editor.is_drawing());
        Ok(if has_more_to_shade { Some(Duration::ZERO) } else { wait })
    }

    /// Loads the first cells, or restores the cells that a failed device or a cancelled edit has spoilt.
    fn catch_up(&mut self, budget: Duration) -> Result<()> {
        let progress = self.mailbox.go_on_with_chore("Loading");
        let caught_up = self.editor.simulation.poll(budget, &progress);
        if !matches!(caught_up, Ok(std::task::Poll::Pending)) {
            self.publish();
        }
        Ok(caught_up.map(drop)?)
    }

    fn step(&mut self, budget: Duration) {
        // The board stands still for a refresh, so that the overview never mixes two generations. The first
        // generation is seen before the second is made.
        if self.shading.holds_the_board() || self.viewpoint.is_none() {
            return;
        }
        let first = self.editor.generation();
        let was_moving = self.editor.pace.is_moving();
        self.guarded(|worker| worker.editor.tick(Instant::now(), budget));
        self.stepped = self.stepped.wrapping_add(first.until(self.editor.generation()));
        self.report.has_news |= self.editor.generation() != first || self.editor.pace.is_moving() != was_moving;
    }

    /// Gives the window's viewpoint, with the camera moved to where a followed ship is in the present generation.
    fn present_viewpoint(&self) -> Option<Viewpoint> {
        let mut viewpoint = self.viewpoint?;
        if let Some(track) = viewpoint.track {
            viewpoint.camera.centre = track.centre_at(self.editor.generation(), &self.editor.spec());
        }
        Some(viewpoint)
    }

    fn record(&mut self) {
        let (Some(viewpoint), Some(recorder)) = (&self.present_viewpoint(), &mut self.recorder) else { return };
        match recorder.capture(&mut self.editor, viewpoint, self.shading.shades()) {
            Ok(is_new) => self.report.has_news |= is_new,
            Err(error) => {
                self.report.events.push(Event::Failed(error));
                self.guarded(Self::stop_recording);
            }
        }
    }

    fn stop_recording(&mut self) -> Result<()> {
        let text = self.recorder.take().map(Recorder::finish).transpose()?;
        self.editor.effects.extend(text.map(Effect::Notice));
        Ok(())
    }

    fn write_draft(&mut self) -> Result<()> {
        let folder = self.autosave.begin(self.editor.document.last_edit);
        let folder = folder.map_err(|cause| FileError::Io(cause).in_file("write", "the autosave"))?;
        draft::write(&mut self.editor, &folder, &Progress::new())
    }
}
