//! Rates and counts for the status bar and the plot.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use teralife_core::{Bounds, Generation};

use crate::editor::LONGEST_STRIDE;

/// Rates are averaged over this long.
const WINDOW: Duration = Duration::from_secs(1);
const MOST_SAMPLES: usize = 2000;

/// The number and the box of the cells that were not dead at a generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub generation: Generation,
    pub revision: u64,
    pub era: u64,
    pub population: u128,
    pub bounds: Option<Bounds>,
}

/// A point of the plot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub generation: Generation,
    pub population: u128,
    /// Whether the board was watched on its way from the sample before, so that a line may join the two samples.
    pub is_joined: bool,
}

#[derive(Default)]
pub struct Meters {
    /// When each recent frame came, and the generations stepped by then.
    frames: VecDeque<(Instant, u64)>,
    /// The last count, which on a large board lags behind a run.
    pub count: Option<Count>,
    /// The plot's samples, which are thinned out when they grow too many.
    pub populations: Vec<Sample>,
    /// Whether the count has fallen behind at any time in this run.
    pub count_lags: bool,
}

impl Meters {
    pub fn add_frame(&mut self, now: Instant, stepped: u64) {
        self.frames.push_back((now, stepped));
        while self.frames.get(1).is_some_and(|&(then, _)| now.duration_since(then) > WINDOW) {
            self.frames.pop_front();
        }
    }

    /// Gives the frames a second and the generations a second.
    pub fn rates(&self) -> (f64, f64) {
        let Some((first, last)) = self.frames.front().zip(self.frames.back()) else { return (0.0, 0.0) };
        let seconds = last.0.duration_since(first.0).as_secs_f64().max(1e-3);
        ((self.frames.len() - 1) as f64 / seconds, last.1.wrapping_sub(first.1) as f64 / seconds)
    }

    /// Adds a count to the plot. `latest` is the last generation that the timeline still holds.
    pub fn add_count(&mut self, count: Count, latest: Generation) {
        let last = self.count.replace(count).filter(|last| last.era == count.era);
        let Count { generation, population, .. } = count;
        let samples = &mut self.populations;
        samples.retain(|sample| sample.generation <= latest);
        let index = samples.partition_point(|sample| sample.generation < generation);
        let is_near = |sample: &Sample| sample.generation.0.abs_diff(generation.0) <= LONGEST_STRIDE;
        let was_last = |sample: &Sample| last.is_some_and(|last| last.generation >= sample.generation);
        let mut is_joined = samples[..index].last().is_some_and(|before| is_near(before) || was_last(before));
        if let Some(next) = samples.get_mut(index) {
            if next.generation == generation {
                next.population = population;
                return;
            }
            is_joined |= next.is_joined;
            next.is_joined |= is_near(next);
        }
        samples.insert(index, Sample { generation, population, is_joined });
        if samples.len() > MOST_SAMPLES {
            self.thin_out(latest);
        }
    }

    fn thin_out(&mut self, latest: Generation) {
        let spacing = self.populations[0].generation.until(latest).div_ceil(MOST_SAMPLES as u64 / 2).max(1);
        let stretches = self.populations.chunk_by(|a, b| a.generation.0 / spacing == b.generation.0 / spacing);
        let last_of = |stretch: &[Sample]| Sample {
            is_joined: stretch.iter().all(|sample| sample.is_joined),
            ..stretch[stretch.len() - 1]
        };
        let first = self.populations[0];
        self.populations = stretches.map(last_of).collect();
        if self.populations[0] != first {
            self.populations[0].is_joined = true;
            self.populations.insert(0, first);
        }
    }
}

#[test]
fn the_plot_joins_only_what_was_watched() {
    let mut meters = Meters::default();
    for (generation, era) in [(0, 1), (100, 1), (200, 1), (5000, 2), (5100, 2), (150, 3), (3000, 4)] {
        let count = Count { generation: Generation(generation), revision: 0, era, population: 1, bounds: None };
        meters.add_count(count, Generation(5100));
    }
    let starts = meters.populations.iter().filter(|sample| !sample.is_joined).map(|sample| sample.generation.0);
    assert_eq!(starts.collect::<Vec<_>>(), [0, 3000, 5000]);
}
