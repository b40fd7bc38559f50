//! Decides when frames are made.
//!
//! A present blocks in some drivers if the display has not taken the last frame yet, and wgpu holds a lock meanwhile
//! that stepping needs. So frames come a little more slowly than the display takes them.

use std::time::{Duration, Instant};

/// A present that takes longer than this has waited for the display.
const BLOCKED: Duration = Duration::from_millis(2);
/// After a present has blocked, the next frame is put off for this many times as long, up to `LONGEST_REST`.
const REST_FACTOR: u32 = 7;
const LONGEST_REST: Duration = Duration::from_millis(100);

pub struct Pacer {
    /// No frame is asked for before this time.
    earliest: Instant,
    /// When a frame is wanted, if one is.
    wanted: Option<Instant>,
}

impl Pacer {
    /// Makes a pacer whose first frame is due at once.
    pub fn new(now: Instant) -> Self {
        Self { earliest: now, wanted: Some(now) }
    }

    pub fn want_frame_after(&mut self, now: Instant, wait: Duration) {
        self.wanted = self.wanted.into_iter().chain(now.checked_add(wait)).min();
    }

    pub fn next_frame(&self) -> Option<Instant> {
        self.wanted.map(|wanted| wanted.max(self.earliest))
    }

    /// Whether it is time to ask for a frame. The answer is true only once for each frame.
    pub fn take_due(&mut self, now: Instant) -> bool {
        let is_due = self.next_frame().is_some_and(|due| due <= now);
        self.wanted.take_if(|_| is_due).is_some()
    }

    /// Notes that a frame begins. `refresh` is the time between the display's refreshes.
    pub fn begin_frame(&mut self, now: Instant, refresh: Duration) {
        let period = refresh + refresh / 256;
        // A timer that is always a little late must not slow the cadence.
        let keeps_cadence = (self.earliest..self.earliest + period / 4).contains(&now);
        self.earliest = if keeps_cadence { self.earliest } else { now } + period;
        self.wanted = None;
    }

    /// Puts off the next frame if a present has just held up stepping. Some drivers block however they are paced.
    pub fn note_present(&mut self, now: Instant, took: Duration) {
        if took > BLOCKED {
            let rest = (took * REST_FACTOR).min(LONGEST_REST);
            tracing::debug!(?took, ?rest, "a present has blocked, so the next frame is put off");
            self.earliest = self.earliest.max(now + rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REFRESH: Duration = Duration::from_micros(16_667);

    /// Runs ten seconds of frames on a made-up clock. `present` is given the time and returns the time at which it
    /// ends. Returns the frames a second, and the share of the time that is spent presenting.
    fn simulate(mut present: impl FnMut(Duration) -> Duration) -> (f64, f64) {
        let start = Instant::now();
        let mut pacer = Pacer::new(start);
        let mut now = start;
        let mut frames = 0;
        let mut blocked = Duration::ZERO;
        while now < start + Duration::from_secs(10) {
            now = now.max(pacer.next_frame().unwrap()) + Duration::from_micros(frames % 7 * 100);
            assert!(pacer.take_due(now));
            pacer.begin_frame(now, REFRESH);
            now += Duration::from_millis(1);
            let took = start + present(now - start) - now;
            now += took;
            pacer.note_present(now, took);
            pacer.want_frame_after(now, Duration::ZERO);
            frames += 1;
            blocked += took;
        }
        (frames as f64 / 10.0, blocked.as_secs_f64() / 10.0)
    }

    fn next_refresh(time: Duration) -> Duration {
        REFRESH * (time.div_duration_f64(REFRESH) as u32 + 1)
    }

    #[test]
    fn a_driver_that_waits_for_the_last_frame_to_be_shown_hardly_ever_has_to() {
        let mut last_shown = Duration::ZERO;
        let (rate, blocked) = simulate(|time| {
            let end = time.max(last_shown);
            last_shown = next_refresh(end);
            end
        });
        assert!((59.0..60.0).contains(&rate) && blocked < 0.002, "{rate} frames a second, {blocked} blocked");
    }

    #[test]
    fn a_driver_that_always_waits_for_the_display_leaves_most_of_the_time_to_stepping() {
        let (rate, blocked) = simulate(next_refresh);
        assert!(rate > 8.0 && blocked < 0.15, "{rate} frames a second, {blocked} blocked");
    }
}
