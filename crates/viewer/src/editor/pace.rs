//! How fast a board runs, which is independent of how fast frames come.

use std::time::{Duration, Instant};

use teralife_core::Generation;

use super::Until;

/// The speeds on offer, in steps a second. The last stands for "as fast as the device goes".
pub const SPEEDS: [f64; 18] =
    [0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2e3, 5e3, 1e4, 3e4, 1e5, f64::INFINITY];

/// Past the top speed, a board takes steps of a power of two, at most one in this time.
const LEAP_TIME: Duration = Duration::from_millis(16);
/// The power of the top speed itself on the plane, which is a million generations a second. HashLife has no top speed of
/// its own, and would be at the end of the plane at once.
const TOP_POWER: u32 = 14;
const HIGHEST_POWER: u32 = 60;
/// At hyperspeed, the step doubles after this time or after one step, whichever is longer.
const DOUBLING_TIME: Duration = Duration::from_millis(200);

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
    /// The power of two of each step, if such steps have taken the place of the `speed`.
    pub power: Option<u32>,
    /// Whether the `power` keeps rising.
    pub is_doubling: bool,
    doubled_at: Option<Instant>,
    /// The generations that are left of the present step of a power of two, and when that step began.
    leap: Option<(u64, Instant)>,
    /// Generations in a step.
    pub step: u64,
    pub until: Until,
    /// The generations that are due and have not been stepped yet.
    owed: f64,
    counted_at: Option<Instant>,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            running: false,
            trip: None,
            speed: 7,
            power: None,
            is_doubling: false,
            doubled_at: None,
            leap: None,
            step: 1,
            until: Until::default(),
            owed: 0.0,
            counted_at: None,
        }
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
        *self = Self { running: true, trip: None, owed: self.step as f64, counted_at: None, leap: None, ..*self };
    }

    pub fn stop(&mut self) {
        self.running = false;
        self.trip = None;
        self.is_doubling = false;
    }

    pub fn set_speed(&mut self, speed: usize) {
        *self = Self { speed: speed.min(SPEEDS.len() - 1), power: None, is_doubling: false, leap: None, ..*self };
    }

    pub fn speed_up(&mut self) {
        match self.power {
            None if self.speed + 1 < SPEEDS.len() => self.speed += 1,
            power => self.power = Some((power.unwrap_or(TOP_POWER) + 1).min(HIGHEST_POWER)),
        }
    }

    pub fn slow_down(&mut self) {
        match self.power {
            Some(power) if power > TOP_POWER + 1 => {
                *self = Self { power: Some(power - 1), is_doubling: false, leap: None, ..*self }
            }
            Some(power) if power > TOP_POWER => self.set_speed(SPEEDS.len() - 1),
            Some(_) => self.set_speed(self.speed),
            None => self.set_speed(self.speed.saturating_sub(1)),
        }
    }

    /// Goes on in steps that keep doubling, from about the present speed.
    pub fn start_doubling(&mut self) {
        let present = (SPEEDS[self.speed] * LEAP_TIME.as_secs_f64()).log2().clamp(0.0, TOP_POWER.into()) as u32;
        *self = Self { power: self.power.or(Some(present)), is_doubling: true, doubled_at: None, ..*self };
    }

    /// The generations that are due of a step of a power of two.
    fn leap_due(&mut self, now: Instant) -> u64 {
        match self.leap {
            Some((left, began)) if left > 0 || now < began + LEAP_TIME => return left,
            _ => {}
        }
        if self.is_doubling && now >= *self.doubled_at.get_or_insert(now) + DOUBLING_TIME {
            self.doubled_at = Some(now);
            self.power = self.power.map(|power| (power + 1).min(HIGHEST_POWER));
        }
        self.leap.insert((1 << self.power.unwrap_or(TOP_POWER), now)).0
    }

    fn rate(&self) -> f64 {
        SPEEDS[self.speed] * self.step as f64
    }

    /// The generations to step now, for an engine that is fastest at multiples of `pass`, and that `can_leap` if it may be
    /// HashLife.
    pub(super) fn due(&mut self, now: Instant, generation: Generation, pass: u64, can_leap: bool) -> u64 {
        if let Some(trip) = self.trip {
            return generation.until(trip.to);
        }
        if self.power.is_some() || self.rate().is_infinite() && can_leap {
            return self.leap_due(now);
        }
        self.leap = None;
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
        self.leap.iter_mut().for_each(|(left, _)| *left = left.saturating_sub(generations));
    }

    /// Gives the time until more generations are due, or `None` if the board is stopped.
    pub fn wait(&self) -> Option<Duration> {
        let seconds = match self.leap {
            _ if self.trip.is_some() => 0.0,
            Some((0, began)) => LEAP_TIME.saturating_sub(began.elapsed()).as_secs_f64(),
            Some(_) => 0.0,
            None => (self.step as f64 - self.owed).max(0.0) / self.rate(),
        };
        self.is_moving().then(|| Duration::from_secs_f64(seconds))
    }
}
