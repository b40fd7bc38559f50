//! Cuts stepping into submissions that each take about as long as the caller can wait.

use std::{ops::Range, time::Duration};

/// One submission: the same rows of tiles in each of some passes. Only whole passes are repeated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    /// Generations in a pass.
    pub length: u32,
    pub rows: Range<u32>,
    pub passes: u32,
}

/// Recording more than this would leave the device waiting for the host.
const MOST_PASSES: u64 = 256;
/// Cell passes a second that even a software adapter manages, for the first slice.
const MODEST_RATE: f64 = 2e8;

/// Rows of tiles a second.
#[derive(Clone, Copy)]
struct Rate {
    lately: f64,
    /// When tiles had just been woken.
    woken: f64,
}

pub struct Slicer {
    rows: u32,
    /// The length of the pass in flight, and its next row of tiles.
    in_flight: Option<(u32, u32)>,
    /// For single generations and for whole passes.
    rates: [Rate; 2],
    just_woken: bool,
}

impl Slicer {
    pub fn new(rows: u32, cells: u64) -> Self {
        let rate = MODEST_RATE * f64::from(rows) / cells as f64;
        Self { rows, in_flight: None, rates: [Rate { lately: rate, woken: rate }; 2], just_woken: true }
    }

    pub fn abandon(&mut self) {
        self.in_flight = None;
    }

    /// Quiet passes say nothing about how long the next will take once tiles are woken.
    pub fn expect_work(&mut self) {
        self.rates.iter_mut().for_each(|rate| rate.lately = rate.lately.min(rate.woken));
        self.just_woken = true;
    }

    /// The length of the next pass. Single generations come first, since what is quiet after one is quiet
    /// after many but not the other way round.
    pub fn length(&mut self, limit: u64, longest: u32) -> u32 {
        self.in_flight = self.in_flight.filter(|&(length, _)| u64::from(length) <= limit);
        let fresh = if limit.is_multiple_of(longest.into()) { longest } else { 1 };
        self.in_flight.map_or(fresh, |(length, _)| length)
    }

    pub fn plan(&self, length: u32, most_passes: u64, budget: Duration) -> Slice {
        let rows = ((self.rates[usize::from(length > 1)].lately * budget.as_secs_f64()) as u64).max(1);
        let first = self.in_flight.map_or(0, |(_, row)| row);
        let passes = if first == 0 { rows / u64::from(self.rows) } else { 0 };
        let end = rows.saturating_add(first.into()).min(self.rows.into()) as u32;
        Slice { length, rows: first..end, passes: passes.min(most_passes).clamp(1, MOST_PASSES) as u32 }
    }

    /// Takes note of a slice that has run, and returns the passes that it completed.
    pub fn finished(&mut self, slice: &Slice, took: Duration) -> u32 {
        let rate = &mut self.rates[usize::from(slice.length > 1)];
        let measured = slice.rows.len() as f64 * f64::from(slice.passes) / took.as_secs_f64().max(1e-6);
        // The next rows may be busier than these were, so trust grows by steps.
        rate.lately = measured.min(2.0 * rate.lately);
        if self.just_woken {
            rate.woken = rate.lately;
        }
        let complete = slice.rows.end == self.rows;
        self.just_woken &= !complete;
        self.in_flight = (!complete).then_some((slice.length, slice.rows.end));
        if complete { slice.passes } else { 0 }
    }
}
