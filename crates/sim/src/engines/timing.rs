//! Times an engine.

use std::time::{Duration, Instant};

use teralife_core::{Engine, Progress, SLICE};

use crate::Result;

/// A number of generations that every kernel steps in whole passes.
pub const WHOLE_PASSES: u64 = 20160;
/// The seconds below which a run says more of the clock and the scheduler than of the engine.
const SHORTEST_RUN: f64 = 0.1;
/// The least seconds that a run is meant to take. The lead over `SHORTEST_RUN` lets a run turn out faster.
const INTENDED_RUN: f64 = 0.25;
/// The number of timed runs. Timing ends sooner once an odd number of runs have taken `ENOUGH_SECONDS`.
const RUNS: usize = 5;
const ENOUGH_SECONDS: f64 = 5.0;
/// No run is made longer than this many generations, however quick it is.
const LONGEST_RUN: u64 = 1 << 48;

/// The wall times of some runs of the same length.
#[derive(Clone, Debug)]
pub struct Timing {
    pub generations: u64,
    pub cells: u64,
    pub seconds: Vec<f64>,
    /// The runs' times by the device's own clock, if it has one.
    device_seconds: Vec<f64>,
}

impl Timing {
    pub fn new(engine: &dyn Engine, generations: u64) -> Self {
        Self { generations, cells: engine.spec().size().cells(), seconds: Vec::new(), device_seconds: Vec::new() }
    }

    /// Times some runs, each from the board that `restart` puts on the engine. Unless `generations` is given, the runs'
    /// length is a power of two with which no run takes under a tenth of a second.
    pub fn of_runs(
        engine: &mut dyn Engine,
        generations: Option<u64>,
        restart: impl Fn(&mut dyn Engine) -> Result<()>,
        progress: &Progress,
    ) -> Result<Self> {
        let run = |timing: &mut Self, engine: &mut dyn Engine| {
            progress.report(timing.seconds.len() as u64, RUNS as u64)?;
            restart(engine)?;
            engine.prepare(timing.generations)?;
            timing.run(engine)
        };
        // The warm-up also tells how long a run has to be.
        engine.prepare(WHOLE_PASSES)?;
        let pass = u64::from(engine.info().pass_length);
        let mut timing = Self::new(engine, generations.map_or(pass.next_power_of_two(), |count| count.min(64 * pass)));
        run(&mut timing, engine)?;
        while generations.is_none() && timing.median() < INTENDED_RUN && timing.generations < LONGEST_RUN {
            let factor = ((INTENDED_RUN / timing.median()).ceil() as u64).next_power_of_two().min(16);
            timing = Self::new(engine, timing.generations * factor);
            run(&mut timing, engine)?;
        }

        timing = Self::new(engine, generations.unwrap_or(timing.generations));
        while !timing.has_enough_runs() {
            run(&mut timing, engine)?;
            let is_too_short = timing.seconds.iter().any(|&seconds| seconds < SHORTEST_RUN);
            if is_too_short && generations.is_none() && timing.generations < LONGEST_RUN {
                timing = Self::new(engine, 2 * timing.generations);
            }
        }
        Ok(timing)
    }

    fn has_enough_runs(&self) -> bool {
        let runs = self.seconds.len();
        runs == RUNS || runs % 2 == 1 && self.seconds.iter().sum::<f64>() >= ENOUGH_SECONDS
    }

    /// Adds a run from the engine's present cells, timed up to the device's completion.
    pub fn run(&mut self, engine: &mut dyn Engine) -> Result<()> {
        let before = engine.info().device_time;
        let start = Instant::now();
        engine.step(self.generations)?;
        self.seconds.push(start.elapsed().as_secs_f64());
        let on_device = engine.info().device_time - before;
        self.device_seconds.extend((!on_device.is_zero()).then_some(on_device.as_secs_f64()));
        Ok(())
    }

    pub fn median(&self) -> f64 {
        median(&self.seconds).unwrap_or(f64::NAN)
    }

    pub fn median_on_device(&self) -> Option<f64> {
        median(&self.device_seconds)
    }

    /// The slowest run less the fastest, as a share of the median.
    pub fn spread(&self) -> f64 {
        let (fastest, slowest) =
            self.seconds.iter().fold((f64::MAX, 0f64), |(low, high), &s| (low.min(s), high.max(s)));
        (slowest - fastest) / self.median()
    }

    pub fn generations_per_second(&self) -> f64 {
        self.generations as f64 / self.median()
    }

    pub fn cell_updates_per_second(&self) -> f64 {
        self.cells as f64 * self.generations_per_second()
    }
}

fn median(seconds: &[f64]) -> Option<f64> {
    let mut sorted = seconds.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(sorted.len() / 2).map(|seconds| seconds.max(1e-9))
}

/// A number of generations that takes about `duration` and is whole passes of any kernel.
pub fn generations_for(engine: &mut dyn Engine, duration: Duration) -> Result<u64> {
    engine.prepare(WHOLE_PASSES)?;
    let pass = u64::from(engine.info().pass_length);
    let start = Instant::now();
    let mut done = 0;
    while done == 0 || start.elapsed() < duration / 2 {
        done += engine.advance(pass << 20, SLICE.min(duration / 2))?;
    }
    // A step that reaches its end waits for all that is queued.
    engine.step(pass)?;
    done += pass;
    Ok(((done as f64 * duration.div_duration_f64(start.elapsed())) as u64).max(1).next_multiple_of(pass))
}
