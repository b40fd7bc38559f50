//! How far long work has come, and a way to stop it from another thread.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::{Area, Bounds, Error, Result};

/// Tells how far long work has come, and stops it. Clones share their state, so another thread can hold one.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The amount of work that is done, and the total amount.
    amounts: Arc<[AtomicU64; 2]>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// A progress of 0 that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// The share of the work in hand that is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let [done, total] = self.amounts.each_ref().map(|amount| amount.load(Relaxed));
        (done as f64 / total.max(1) as f64).min(1.0)
    }

    /// Makes the work stop soon with an error. Any later work that is given this progress stops too.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

#[doc(hidden)]
impl Progress {
    /// A progress for one step of the work. It shares its cancellation with `self`, but its reports are dropped.
    pub fn part(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::default() }
    }

    /// # Errors
    /// [`Error::Cancelled`] once [`Self::cancel`] has been called.
    pub fn report(&self, done: u64, total: u64) -> Result<()> {
        self.amounts[0].store(done, Relaxed);
        self.amounts[1].store(total, Relaxed);
        self.check()
    }

    /// Reports that work which goes down the rows of `whole` has reached the top of `part`.
    pub fn report_rows(&self, part: Area, whole: Area) -> Result<()> {
        self.report((part.top - whole.top).into(), whole.height.into())
    }

    /// As [`Self::report_rows`], in world coordinates.
    pub fn report_strip(&self, strip: Bounds, whole: Bounds) -> Result<()> {
        self.report(strip.y.abs_diff(whole.y), whole.height)
    }

    /// Fails with [`Error::Cancelled`] if the work has been cancelled, and reports no amount.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn has_reported(&self) -> bool {
        self.amounts[1].load(Relaxed) > 0
    }
}
