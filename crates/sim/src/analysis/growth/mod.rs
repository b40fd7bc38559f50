//! Says whether a pattern grows for ever, and how, by running it alone.

mod engine;
mod explosion;
pub mod law;
mod trend;

use teralife_core::Progress;

use crate::{
    Result,
    plane::{Runner, Shape, ShapeStepper, hull, longest_side},
};

pub use engine::Engine;
pub use explosion::{Sample, is_exploding};
pub use trend::{Trend, trend};

/// The most work that a run takes, in the unit of a stepped word.
const MOST_WORK: u64 = 1 << 28;
/// The work that HashLife gets for looking far ahead. What it cannot follow with that is not taken to grow.
const LEAP_WORK: u64 = 1 << 29;
/// Whether growers ever meet anything is judged after at least this many generations, and once light could have crossed
/// the board `CROSSINGS` times.
const LEAST_LEAP: u64 = 1 << 20;
const CROSSINGS: u64 = 256;
/// A law of linear growth is tried after at least this many generations.
const FAR: u64 = 1 << 22;
/// Irregular growth is judged by this many populations, or by at least `FEWEST_SAMPLES` if the work runs out.
const SAMPLES: usize = 256;
const FEWEST_SAMPLES: usize = 16;
const SAMPLE_SPACING: u64 = 1024;
/// The steps in which a law is looked for, before the first sample and after the last.
const LAW_STEPS: usize = 4096;

#[derive(Clone)]
pub struct Grower {
    pub apgcode: String,
    /// The engine, if the growth is linear and has just one.
    pub engine: Option<Engine>,
    /// Whether it fills the plane with chaos, so that its far future cannot be had.
    pub is_explosion: bool,
    pub parts: Vec<Shape>,
    /// The clusters that the pattern would have now if it had been running for long.
    pub in_full_flow: Vec<Shape>,
}

/// Whether `all` the cells, far in the future, have gained as many as the `growers` among them do alone. Whatever else is
/// there has a period that divides `period`. It is `false` if HashLife cannot tell.
pub fn keep_apart(
    growers: &[Grower],
    all: &[Shape],
    period: u64,
    stepper: &ShapeStepper,
    budget: u64,
    progress: &Progress,
) -> Result<bool> {
    let side = hull(all.iter().map(Shape::bounds)).map_or(0, longest_side);
    let laps = LEAST_LEAP.max(side.saturating_mul(CROSSINGS)).div_ceil(period).checked_next_power_of_two();
    let Some(generations) = laps.and_then(|laps| laps.checked_mul(period)) else { return Ok(false) };
    let mut work_left = LEAP_WORK + 2 * budget;
    let mut gain = |parts: &[Shape]| -> Result<Option<i128>> {
        let Some(mut runner) = Runner::new(parts, stepper)?.for_leaps() else { return Ok(None) };
        let before = i128::from(runner.population());
        let is_there = runner.leap(generations, work_left, progress)?;
        work_left = work_left.saturating_sub(runner.work);
        Ok(is_there.then(|| i128::from(runner.population()) - before))
    };
    let alone = growers.iter().map(|grower| gain(&grower.parts)).sum::<Result<Option<i128>>>()?;
    Ok(alone.is_some() && gain(all)? == alone)
}

/// The populations of so many steps. They end sooner if the pattern dies, settles, explodes or takes too much work, or if they
/// `are_enough`.
fn populations(
    runner: &mut Runner,
    steps: u64,
    stepper: &ShapeStepper,
    progress: &Progress,
    mut are_enough: impl FnMut(&[u64]) -> bool,
) -> Result<Vec<u64>> {
    let mut populations = vec![runner.population()];
    let first = runner.cells().count_all()?;
    for step in 1..=steps {
        runner.run(stepper.stride(), progress)?;
        populations.push(runner.population());
        let has_settled =
            || step >= 1024 && step.is_power_of_two() && law::is_level(&populations[populations.len() * 3 / 4..]);
        if runner.work > MOST_WORK
            || populations[step as usize] == 0
            || has_settled()
            || are_enough(&populations)
            || step.is_multiple_of(64) && is_exploding(first, Sample::halfway_and_last(&populations), runner.cells())?
        {
            break;
        }
    }
    Ok(populations)
}

/// Whether evenly spaced populations still rise in their second half, by which a long fire has burnt out.
fn goes_on_growing(populations: &[u64]) -> bool {
    let mean = |samples: &[u64]| samples.iter().map(|&sample| sample as f64).sum::<f64>() / samples.len() as f64;
    let [quarter, half] = [4, 2].map(|parts| populations.len() / parts);
    mean(&populations[half..]) > 1.15 * mean(&populations[quarter..half])
}

/// Runs a pattern for at most so many steps, and describes it if it is already growing along a straight line.
pub fn linear(
    parts: Vec<Shape>,
    stepper: &ShapeStepper,
    steps: u64,
    work: &mut u64,
    progress: &Progress,
) -> Result<Option<Grower>> {
    let stepper = &stepper.with_walls(None);
    let mut runner = Runner::new(&parts, stepper)?;
    let populations = populations(&mut runner, steps, stepper, progress, |_| false)?;
    *work += runner.work;
    let Some(period) = law::period_of_growth(&populations, 1) else { return Ok(None) };
    let generations = period as u64 * stepper.stride();
    // A fuse or a counter may grow for a long time, and then stop.
    if let Some(mut far) = runner.for_leaps() {
        let laps = FAR.div_ceil(generations).next_power_of_two();
        let last = populations[populations.len() - 1];
        let expected = last + laps * (last - populations[populations.len() - 1 - period]);
        if !far.leap(laps * generations, LEAP_WORK, progress)? || far.population() != expected {
            *work += far.work.clamp(LEAP_WORK / 32, LEAP_WORK);
            return Ok(None);
        }
    }
    let (engine, in_full_flow) = engine::find(&parts, generations, stepper, work, progress)?.unzip();
    let is_in_full_flow = engine.is_some() || law::follows_law(&populations, period, 2, populations.len());
    let apgcode = law::linear_code(&populations, period, stepper.stride());
    Ok(is_in_full_flow.then(|| Grower {
        apgcode,
        engine,
        is_explosion: false,
        parts,
        in_full_flow: in_full_flow.unwrap_or_default(),
    }))
}

/// Describes a pattern that grows for ever, but not along a straight line.
pub fn irregular(
    parts: Vec<Shape>,
    stepper: &ShapeStepper,
    work: &mut u64,
    progress: &Progress,
) -> Result<Option<Grower>> {
    let runner = Runner::new(&parts, stepper)?;
    let grower = |code: &str| Grower {
        apgcode: code.into(),
        engine: None,
        is_explosion: false,
        parts: parts.clone(),
        in_full_flow: Vec::new(),
    };
    let mut early = runner.copy();
    let first = populations(&mut early, LAW_STEPS as u64, stepper, progress, |_| false)?;
    *work += early.work;
    let explodes = is_exploding(runner.cells().count_all()?, Sample::halfway_and_last(&first), early.cells())?;
    // A spacefiller is as dense as an explosion, but follows a curve.
    if explodes && law::period_of_growth(&first, 2).is_none() {
        return Ok(Some(Grower { is_explosion: true, ..grower(law::EXPLOSIVE) }));
    }
    let has_ended = first.len() <= LAW_STEPS && early.work <= MOST_WORK && !explodes;
    let Some(mut far) = runner.for_leaps().filter(|_| !has_ended) else { return Ok(None) };
    let mut samples = Vec::new();
    while samples.len() < SAMPLES && far.leap(SAMPLE_SPACING, LEAP_WORK, progress)? {
        samples.push(far.population());
    }
    *work += if samples.len() < SAMPLES { 4 * MOST_WORK } else { MOST_WORK / 8 };
    if samples.len() < FEWEST_SAMPLES {
        return Ok(None);
    }
    let code = law::irregular_code(law::power_of_growth(&samples));
    let Some(code) = code.filter(|_| goes_on_growing(&samples)) else { return Ok(None) };
    // A fire that leaves a switch engine is not yet that engine.
    let most_work = far.work + LEAP_WORK;
    let mut late = vec![far.population()];
    while code == law::LINEAR && late.len() < LAW_STEPS && far.leap(stepper.stride(), most_work, progress)? {
        late.push(far.population());
        if late.len().is_power_of_two() && law::period_of_growth(&late, 1).is_some() {
            return Ok(None);
        }
    }
    Ok(Some(grower(code)))
}
