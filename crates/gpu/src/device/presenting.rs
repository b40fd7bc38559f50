//! Measures the time that a window spends presenting. During the driver's present, wgpu holds a lock that submitting
//! and polling need, so a thread that steps the board can be held up for all of that time.

use std::time::{Duration, Instant};

use super::Gpu;

#[derive(Default)]
pub(super) struct Presenting {
    /// The time spent in the presents that have ended.
    total: Duration,
    /// When the present that is under way began.
    since: Option<Instant>,
}

impl Gpu {
    /// Runs `present` while no other thread submits, counts its time as presenting, and returns that time.
    pub fn presenting(&self, present: impl FnOnce()) -> Duration {
        self.exclusively(|| {
            let start = Instant::now();
            self.shared.presenting.lock().since = Some(start);
            super::fault::block_on_cue();
            present();
            let mut presenting = self.shared.presenting.lock();
            let took = start.elapsed();
            *presenting = Presenting { total: presenting.total + took, since: None };
            took
        })
    }

    /// All the time so far in which a window was presenting.
    pub fn time_presenting(&self) -> Duration {
        let presenting = self.shared.presenting.lock();
        presenting.total + presenting.since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}
