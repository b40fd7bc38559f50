//! Everything that passes between the window's thread and the worker's. Neither thread holds the lock while it works.

use std::{
    collections::VecDeque,
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};
use teralife_core::{Bounds, Generation, Progress};
use teralife_gpu::{
    device::OnDevice,
    render::{BoardShades, Camera, Style, Track},
};

use crate::{
    Error,
    action::Dialog,
    editor::{Command, Effect},
    meters::Count,
    status::Status,
};

/// Asks the window for a frame, from any thread.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// What the window shows, and how much work fits in one of its frames.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub camera: Camera,
    /// The track of a followed spaceship, which says where the camera will be at any generation.
    pub track: Option<Track>,
    pub style: Style,
    /// The object that has a ring round it.
    pub mark: Option<Bounds>,
    pub budget: Duration,
}

pub enum Event {
    Effect(Effect),
    Failed(Error),
    Counted(Count),
    Ask(Dialog),
    /// A save has been asked for, and the board has no file.
    NeedsFileName,
    Quit,
}

#[derive(Default)]
pub struct Report {
    pub status: Option<Status>,
    /// New shades, with the generation that they show.
    pub shades: Option<(OnDevice<BoardShades>, Generation)>,
    pub events: Vec<Event>,
    /// The number of commands that this report answers.
    pub served: usize,
    /// Whether the status alone is worth a frame.
    pub has_news: bool,
    pub is_job_unfinished: bool,
}

impl Report {
    pub fn is_empty(&self) -> bool {
        !self.has_news && self.shades.is_none() && self.events.is_empty()
    }
}

/// What may end a job early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Never,
    CancelOnly,
    CancelOrQuit,
}

/// Work that the user may have to wait for.
#[derive(Clone)]
pub struct Job {
    pub label: &'static str,
    pub progress: Progress,
    pub interruption: Interruption,
    pub started: Instant,
}

impl Job {
    fn new(label: &'static str, interruption: Interruption) -> Self {
        Self { label, progress: Progress::default(), interruption, started: Instant::now() }
    }
}

fn interruption_of(command: &Command) -> Interruption {
    use Command::*;
    match command {
        Confirmed(command) => interruption_of(command),
        Save(..) | SaveAgain => Interruption::CancelOnly,
        Screenshot(_) | Record(_) | StopRecording | DiscardDraft | LeaveFailedDevice | Quit => Interruption::Never,
        _ => Interruption::CancelOrQuit,
    }
}

/// Whether `command` makes `earlier` needless. In scrubbing and selecting, only the last place asked for matters.
fn replaces(command: &Command, earlier: &Command) -> bool {
    use Command::*;
    matches!((command, earlier), (GoTo(_), GoTo(_)) | (Select(_), Select(_)))
}

#[derive(Default)]
struct Contents {
    commands: VecDeque<Command>,
    viewpoint: Option<Viewpoint>,
    is_closed: bool,
    /// A save has a question that the window has not collected yet.
    is_save_asking: bool,
    job: Option<Job>,
    report: Report,
}

pub struct Mailbox {
    contents: Mutex<Contents>,
    has_post: Condvar,
    wake: Waker,
}

/// What has come for the worker: the number of waiting commands, and any new viewpoint.
pub struct Post {
    pub commands: usize,
    pub viewpoint: Option<Viewpoint>,
}

impl Contents {
    /// Drops the waiting commands that could change the board, and returns how many there were.
    fn drop_waiting(&mut self) -> usize {
        let waiting = self.commands.len();
        self.commands.retain(|command| *command == Command::PenUp || interruption_of(command) == Interruption::Never);
        waiting - self.commands.len()
    }
}

impl Mailbox {
    /// Keeps what was typed ahead of a save's question from changing the board before it is saved.
    pub fn hold_for_save(&self) {
        self.contents.lock().is_save_asking = true;
    }

    pub fn new(wake: Waker) -> Self {
        Self { contents: Mutex::default(), has_post: Condvar::new(), wake }
    }

    /// Waits until there is post, or `patience` is over. Gives `None` once the window has gone.
    pub fn receive(&self, patience: Option<Duration>) -> Option<Post> {
        let is_empty = |contents: &mut Contents| {
            contents.commands.is_empty() && contents.viewpoint.is_none() && !contents.is_closed
        };
        let mut contents = self.contents.lock();
        self.has_post.wait_while_for(&mut contents, is_empty, patience.unwrap_or(Duration::MAX));
        (!contents.is_closed).then(|| Post { commands: contents.commands.len(), viewpoint: contents.viewpoint.take() })
    }

    pub fn take_viewpoint(&self) -> Option<Viewpoint> {
        self.contents.lock().viewpoint.take()
    }

    pub fn begin_command(&self) -> Option<(Command, Progress)> {
        let mut contents = self.contents.lock();
        if contents.is_save_asking {
            contents.report.served += contents.drop_waiting();
        }
        let command = contents.commands.pop_front()?;
        let progress = contents.job.insert(Job::new(command.wait_label(), interruption_of(&command))).progress.clone();
        Some((command, progress))
    }

    /// Shows a job that no command has asked for, until the next report, and gives the job's progress.
    pub fn go_on_with_chore(&self, label: &'static str) -> Progress {
        let mut contents = self.contents.lock();
        if contents.job.is_none() {
            (self.wake)();
        }
        contents.job.get_or_insert_with(|| Job::new(label, Interruption::Never)).progress.clone()
    }

    /// Sends an effect that cannot wait until the job is done.
    pub fn tell(&self, effect: Effect) {
        self.contents.lock().report.events.push(Event::Effect(effect));
        (self.wake)();
    }

    /// Adds a report to whatever the window has not collected, and ends the job unless the report says otherwise.
    pub fn publish(&self, mut new: Report) {
        let mut contents = self.contents.lock();
        contents.job.take_if(|_| !new.is_job_unfinished);
        let report = &mut contents.report;
        // A window that has not collected the last report is about to, or is hidden, so it is not woken again.
        let is_awaited = report.status.is_none();
        report.status = new.status;
        report.shades = new.shades.or(report.shades.take());
        report.events.append(&mut new.events);
        report.served += new.served;
        drop(contents);
        if is_awaited {
            (self.wake)();
        }
    }
}

/// The window's end of the mailbox. Dropping the handle stops the worker.
pub struct WorkerHandle {
    mailbox: Arc<Mailbox>,
    thread: Option<JoinHandle<()>>,
    unanswered: usize,
}

impl WorkerHandle {
    pub(super) fn new(mailbox: Arc<Mailbox>, thread: JoinHandle<()>) -> Self {
        Self { mailbox, thread: Some(thread), unanswered: 0 }
    }

    pub fn send(&mut self, command: Command) {
        let mut contents = self.mailbox.contents.lock();
        if contents.commands.pop_back_if(|last| replaces(&command, last)).is_none() {
            self.unanswered += 1;
        }
        contents.commands.push_back(command);
        self.mailbox.has_post.notify_one();
    }

    /// Tells the worker what a frame has shown, which also asks for the next frame's shades.
    pub fn look(&self, viewpoint: Viewpoint) {
        self.mailbox.contents.lock().viewpoint = Some(viewpoint);
        self.mailbox.has_post.notify_one();
    }

    /// Takes all that has been published since the last call.
    pub fn collect(&mut self) -> Report {
        let mut contents = self.mailbox.contents.lock();
        let report = std::mem::take(&mut contents.report);
        let asks_about_save = |event: &Event| matches!(event, Event::NeedsFileName | Event::Ask(Dialog::Lossy(..)));
        if report.events.iter().any(asks_about_save) {
            contents.is_save_asking = false;
            self.unanswered -= contents.drop_waiting();
        }
        self.unanswered -= report.served;
        report
    }

    /// Whether the last report shows the outcome of every command.
    pub fn is_settled(&self) -> bool {
        self.unanswered == 0
    }

    pub fn job(&self) -> Option<Job> {
        self.mailbox.contents.lock().job.clone()
    }

    /// Cancels the job if it can be cancelled, and then drops the waiting commands that can be cancelled too.
    pub fn cancel(&mut self) {
        let mut contents = self.mailbox.contents.lock();
        if let Some(job) = contents.job.as_ref().filter(|job| job.interruption != Interruption::Never) {
            job.progress.cancel();
            self.unanswered -= contents.drop_waiting();
        }
    }
}

impl Drop for WorkerHandle {
    fn drop(&mut self) {
        let mut contents = self.mailbox.contents.lock();
        contents.is_closed = true;
        if let Some(job) = contents.job.as_ref().filter(|job| job.interruption != Interruption::CancelOnly) {
            job.progress.cancel();
        }
        drop(contents);
        self.mailbox.has_post.notify_one();
        // The worker catches its own panics.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
