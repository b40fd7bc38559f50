//! Keeps account of the time in which a window is presenting. wgpu holds a lock across the driver's present that
//! submitting and polling need, so a thread that steps can be held up for all of it.

use std::time::{Duration, Instant};

use super::{Gpu, release::lock};

#[derive(Default)]
pub(super) struct Presenting {
    /// In the presents that have ended.
    total: Duration,
    /// When the present that is under way began.
    since: Option<Instant>,
}

impl Gpu {
    /// Does the work as a present, and returns how long it took.
    pub fn presenting(&self, present: impl FnOnce()) -> Duration {
        self.exclusively(|| {
            let start = Instant::now();
            lock(&self.shared.presenting).since = Some(start);
            super::fault::block_on_cue();
            present();
            let mut presenting = lock(&self.shared.presenting);
            let took = start.elapsed();
            *presenting = Presenting { total: presenting.total + took, since: None };
            took
        })
    }

    /// All the time so far in which a window was presenting.
    pub fn time_presenting(&self) -> Duration {
        let presenting = lock(&self.shared.presenting);
        presenting.total + presenting.since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}
