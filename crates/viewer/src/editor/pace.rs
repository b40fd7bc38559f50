//! How fast a board runs, which is independent of how fast frames come.

use std::time::{Duration, Instant};

use teralife_core::Generation;

use super::Until;

/// The speeds on offer, in steps a second. The last stands for "as fast as the device goes".
pub const SPEEDS: [f64; 18] =
    [0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2e3, 5e3, 1e4, 3e4, 1e5, f64::INFINITY];

/// A soup's first speed on a card. A soup burns out in some ten seconds at this speed, and in under one at full speed.
const CARD_SPEED: f64 = 1e3;

/// The first and the last generation of a run that has an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trip {
    pub from: Generation,
    pub to: Generation,
}

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub running: bool,
    /// A run to a given generation, which goes as fast as the device can.
    pub trip: Option<Trip>,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    /// Generations in a step.
    pub step: u64,
    pub until: Until,
    /// The generations that are due and have not been stepped yet.
    owed: f64,
    counted_at: Option<Instant>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { running: false, trip: None, speed: 7, step: 1, until: Until::default(), owed: 0.0, counted_at: None }
    }
}

impl Pace {
    pub fn for_soup_on_card() -> Self {
        Self { speed: SPEEDS.partition_point(|&speed| speed < CARD_SPEED), ..Self::default() }
    }

    pub fn is_moving(&self) -> bool {
        self.running || self.trip.is_some()
    }

    /// Starts running. The first step is due at once.
    pub fn start(&mut self) {
        *self = Self { running: true, trip: None, owed: self.step as f64, counted_at: None, ..*self };
    }

    pub fn stop(&mut self) {
        self.running = false;
        self.trip = None;
    }

    fn rate(&self) -> f64 {
        SPEEDS[self.speed] * self.step as f64
    }

    /// The generations to step now, for an engine that is fastest at multiples of `pass`.
    pub(super) fn due(&mut self, now: Instant, generation: Generation, pass: u64) -> u64 {
        if let Some(trip) = self.trip {
            return generation.until(trip.to);
        }
        if self.rate().is_infinite() {
            return pass << 32;
        }
        let elapsed =
            self.counted_at.replace(now).map_or(0.0, |then| now.saturating_duration_since(then).as_secs_f64());
        // A board that cannot keep up does not build up a debt.
        self.owed = (self.owed + elapsed * self.rate()).min(self.step as f64 + self.rate() / 4.0);
        let unit = if self.step == 1 && self.rate() >= 60.0 * pass as f64 { pass } else { self.step };
        self.owed as u64 / unit * unit
    }

    pub(super) fn paid(&mut self, generations: u64) {
        self.owed = (self.owed - generations as f64).max(0.0);
    }

    /// Gives the time until more generations are due, or `None` if the board is stopped.
    pub fn wait(&self) -> Option<Duration> {
        let seconds = if self.trip.is_some() { 0.0 } else { (self.step as f64 - self.owed).max(0.0) / self.rate() };
        self.is_moving().then(|| Duration::from_secs_f64(seconds))
    }
}
