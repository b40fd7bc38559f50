//! How far long work has come, and a way to stop it from another thread.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::{Error, Result, grid::Area};

#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    pub fn new() -> Self {
        Self::default()
    }

    /// For a step of the work. It is cancelled with the whole, and its reports go nowhere.
    pub fn part(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::default() }
    }

    /// # Errors
    /// [`Error::Cancelled`] once [`Self::cancel`] has been called.
    pub fn report(&self, done: u64, total: u64) -> Result<()> {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        self.check()
    }

    /// For work that goes down `whole` and has come to `part`.
    pub fn report_rows(&self, part: Area, whole: Area) -> Result<()> {
        self.report((part.top - whole.top).into(), whole.height.into())
    }

    /// Like [`Self::report`], for work that is a part of something larger.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn has_reported(&self) -> bool {
        self.total.load(Relaxed) > 0
    }

    /// Between 0 and 1.
    pub fn fraction(&self) -> f64 {
        (self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64).min(1.0)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
