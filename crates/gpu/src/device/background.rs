//! Runs driver work that may take long or never end, such as compiling, on a thread that nobody has to wait for.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering::SeqCst},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use teralife_core::{Error, Result};

/// A driver's compiler recurses deeply, and expects at least a main thread's stack.
const STACK_BYTES: usize = 8 << 20;

static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Whether a thread may still be in a driver, whose destructors would then crash it at the end of the process.
pub fn is_working_in_background() -> bool {
    RUNNING.load(SeqCst) > 0
}

/// Counts a thread as running, until it ends or panics.
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, SeqCst);
    }
}

/// The outcome of work on another thread. Dropping a `Background` leaves the thread to finish alone.
pub struct Background<T> {
    outcome: Receiver<Result<T>>,
    started: Instant,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(name: &str, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        let (sender, outcome) = mpsc::channel();
        RUNNING.fetch_add(1, SeqCst);
        let running = Running;
        let thread = std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(move || {
            let _running = running;
            let _ = sender.send(work());
        });
        thread.map_err(|cause| Error::Threads { count: 1, cause: cause.to_string() })?;
        Ok(Self { outcome, started: Instant::now() })
    }

    /// Waits for the outcome until `patience` has passed since the work started. The outcome is given only once.
    pub fn wait(&self, patience: Duration) -> Result<Option<T>> {
        match self.outcome.recv_timeout(patience.saturating_sub(self.started.elapsed())) {
            Ok(outcome) => outcome.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Error::Panic),
        }
    }

    /// Like [`Self::wait`], but work that is not done in time is an error.
    pub fn finish(self, limit: Duration) -> Result<T> {
        self.wait(limit)?.ok_or(Error::NoAnswer { seconds: limit.as_secs() })
    }
}

#[test]
fn work_that_never_ends_is_given_up() {
    let (_never_sent, waiting) = mpsc::channel::<()>();
    let hung = Background::start("hung", move || Ok(waiting.recv().is_ok())).unwrap();
    assert!(matches!(hung.finish(Duration::from_millis(1)), Err(Error::NoAnswer { .. })));
    assert!(is_working_in_background());
}
