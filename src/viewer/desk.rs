//! Holds the editor, and lends it to another thread for long work so that the window stays alive.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use crate::{
    editor::Editor,
    error::{Error, Result},
    progress::Progress,
};

/// Work that ends sooner than this is simply waited for.
const BRIEF: Duration = Duration::from_millis(30);
/// Work that ends sooner than this shows no progress bar.
const NOTICEABLE: Duration = Duration::from_millis(400);

pub struct Job {
    pub label: &'static str,
    pub progress: Arc<Progress>,
    started: Instant,
    done: mpsc::Receiver<(Editor, Result<()>)>,
}

pub struct Desk {
    /// Away while there is a job.
    pub editor: Option<Editor>,
    job: Option<Job>,
}

impl Desk {
    pub fn new(editor: Editor) -> Self {
        Self { editor: Some(editor), job: None }
    }

    /// The job, once it has taken long enough to be worth showing.
    pub fn long_job(&self) -> Option<&Job> {
        self.job.as_ref().filter(|job| job.started.elapsed() > NOTICEABLE)
    }

    pub fn cancel(&self) {
        self.job.iter().for_each(|job| job.progress.cancel());
    }

    /// Starts the work, and returns its outcome if it is brief.
    pub fn lend(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&mut Editor, &Progress) -> Result<()> + Send + 'static,
    ) -> Option<Result<()>> {
        let (mut editor, progress, (finish, done)) = (self.editor.take()?, Arc::new(Progress::new()), mpsc::channel());
        self.job = Some(Job { label, progress: progress.clone(), started: Instant::now(), done });
        std::thread::spawn(move || {
            // Even after a fault of ours, the user must get the board back to save it.
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut editor, &progress)));
            let fault = || Error::Refused("that failed through a fault in Teralife; save your work".into());
            let _ = finish.send((editor, outcome.unwrap_or_else(|_| Err(fault()))));
        });
        self.collect(BRIEF)
    }

    /// The job's outcome, if it ends within `patience`.
    pub fn collect(&mut self, patience: Duration) -> Option<Result<()>> {
        let (editor, outcome) = self.job.as_ref()?.done.recv_timeout(patience).ok()?;
        (self.editor, self.job) = (Some(editor), None);
        Some(outcome)
    }
}
