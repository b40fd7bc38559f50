//! All that passes between the window's thread and the worker's. Neither holds the lock while it works.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant, SystemTime},
};

use parking_lot::{Condvar, Mutex, MutexGuard};
use teralife_core::{grid::Generation, progress::Progress};
use teralife_gpu::{
    device::OnDevice,
    render::{BoardShades, Camera, Style, Track},
};

use crate::{
    Error,
    editor::{Command, Effect},
    meters::Count,
    status::Status,
};

/// Asks the window for a frame, from any thread.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

pub enum Request {
    Execute(Command),
    Screenshot(PathBuf),
    Record(PathBuf),
    StopRecording,
    RestoreDraft,
    DiscardDraft,
    /// The window cannot open a new device while the board holds the old one.
    LeaveFailedDevice,
    /// Ends what is being recorded and gives up the autosave.
    Quit,
}

/// What the window shows, and how much work fits in one of its frames.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub camera: Camera,
    /// It says where the camera will be at any generation.
    pub track: Option<Track>,
    pub style: Style,
    pub budget: Duration,
}

pub enum Event {
    Effect(Effect),
    Failed(Error),
    Counted(Count),
    /// An earlier run left edits behind, at this time.
    DraftFound(SystemTime),
    Quit,
}

#[derive(Default)]
pub struct Report {
    pub status: Option<Status>,
    /// With the generation that they show.
    pub shades: Option<(OnDevice<BoardShades>, Generation)>,
    pub events: Vec<Event>,
    /// The requests that it answers.
    pub served: usize,
    /// Whether the status alone is worth a frame.
    pub has_news: bool,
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
    pub progress: Arc<Progress>,
    pub interruption: Interruption,
    pub started: Instant,
}

impl Job {
    fn new(label: &'static str, interruption: Interruption) -> Self {
        Self { label, progress: Arc::default(), interruption, started: Instant::now() }
    }
}

impl Request {
    fn job(&self) -> Job {
        match self {
            Self::Execute(command @ Command::Save(..)) => Job::new(command.wait_label(), Interruption::CancelOnly),
            Self::Execute(command) => Job::new(command.wait_label(), Interruption::CancelOrQuit),
            Self::RestoreDraft => Job::new("Restoring", Interruption::CancelOrQuit),
            Self::LeaveFailedDevice => Job::new("Recovering", Interruption::Never),
            _ => Job::new("Saving", Interruption::Never),
        }
    }

    /// Scrubbing and selecting ask faster than a busy board can answer, and only the last place matters.
    fn replaces(&self, earlier: &Self) -> bool {
        use Command::*;
        use Request::Execute;
        matches!((self, earlier), (Execute(GoTo(_)), Execute(GoTo(_))) | (Execute(Select(_)), Execute(Select(_))))
    }
}

#[derive(Default)]
struct Contents {
    requests: VecDeque<Request>,
    viewpoint: Option<Viewpoint>,
    is_closed: bool,
    job: Option<Job>,
    report: Report,
}

pub struct Mailbox {
    contents: Mutex<Contents>,
    has_post: Condvar,
    wake: Waker,
}

/// What has come for the worker.
pub struct Post {
    pub requests: usize,
    pub viewpoint: Option<Viewpoint>,
}

impl Mailbox {
    pub fn new(wake: Waker) -> Self {
        Self { contents: Mutex::default(), has_post: Condvar::new(), wake }
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock()
    }

    /// Waits until there is post, or `patience` is over. Gives nothing once the window has gone.
    pub fn receive(&self, patience: Option<Duration>) -> Option<Post> {
        let is_empty = |contents: &mut Contents| {
            contents.requests.is_empty() && contents.viewpoint.is_none() && !contents.is_closed
        };
        let mut contents = self.lock();
        self.has_post.wait_while_for(&mut contents, is_empty, patience.unwrap_or(Duration::MAX));
        (!contents.is_closed).then(|| Post { requests: contents.requests.len(), viewpoint: contents.viewpoint.take() })
    }

    pub fn begin_request(&self) -> Option<(Request, Arc<Progress>)> {
        let mut contents = self.lock();
        let request = contents.requests.pop_front()?;
        let progress = contents.job.insert(request.job()).progress.clone();
        Some((request, progress))
    }

    /// Shows a job that nobody has asked for, until the next report.
    pub fn go_on_with_chore(&self, label: &'static str) -> Arc<Progress> {
        let mut contents = self.lock();
        if contents.job.is_none() {
            (self.wake)();
        }
        contents.job.get_or_insert_with(|| Job::new(label, Interruption::Never)).progress.clone()
    }

    /// For what cannot wait until the job is done.
    pub fn tell(&self, effect: Effect) {
        self.lock().report.events.push(Event::Effect(effect));
        (self.wake)();
    }

    /// Adds to whatever the window has not collected, and ends the job.
    pub fn publish(&self, mut new: Report) {
        let mut contents = self.lock();
        contents.job = None;
        let report = &mut contents.report;
        // A window that has not come for the last one is on its way, or hidden.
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

/// The window's end. Dropping it stops the worker.
pub struct WorkerHandle {
    mailbox: Arc<Mailbox>,
    thread: Option<JoinHandle<()>>,
    unanswered: usize,
}

impl WorkerHandle {
    pub(super) fn new(mailbox: Arc<Mailbox>, thread: JoinHandle<()>) -> Self {
        Self { mailbox, thread: Some(thread), unanswered: 0 }
    }

    pub fn send(&mut self, request: Request) {
        let mut contents = self.mailbox.lock();
        if contents.requests.pop_back_if(|last| request.replaces(last)).is_none() {
            self.unanswered += 1;
        }
        contents.requests.push_back(request);
        self.mailbox.has_post.notify_one();
    }

    /// Tells of a frame, which also asks for the next one's shades.
    pub fn look(&self, viewpoint: Viewpoint) {
        self.mailbox.lock().viewpoint = Some(viewpoint);
        self.mailbox.has_post.notify_one();
    }

    /// All that has been published since the last call.
    pub fn collect(&mut self) -> Report {
        let report = std::mem::take(&mut self.mailbox.lock().report);
        self.unanswered -= report.served;
        report
    }

    /// Whether the last report shows the outcome of every request.
    pub fn is_settled(&self) -> bool {
        self.unanswered == 0
    }

    pub fn job(&self) -> Option<Job> {
        self.mailbox.lock().job.clone()
    }

    /// Gives up the job if it can be, and with it the commands that wait behind it.
    pub fn cancel(&mut self) {
        let mut contents = self.mailbox.lock();
        if let Some(job) = contents.job.as_ref().filter(|job| job.interruption != Interruption::Never) {
            job.progress.cancel();
            let waiting = contents.requests.len();
            contents.requests.retain(|request| !matches!(request, Request::Execute(_)));
            self.unanswered -= waiting - contents.requests.len();
        }
    }
}

impl Drop for WorkerHandle {
    fn drop(&mut self) {
        let mut contents = self.mailbox.lock();
        contents.is_closed = true;
        if let Some(job) = contents.job.as_ref().filter(|job| job.interruption != Interruption::CancelOnly) {
            job.progress.cancel();
        }
        drop(contents);
        self.mailbox.has_post.notify_one();
        // It catches its own panics.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
