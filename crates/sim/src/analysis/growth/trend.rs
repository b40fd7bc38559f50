//! Runs a pattern until its population shows what it is doing, within a fixed amount of work.

use teralife_core::Progress;

use super::{MOST_WORK, Sample, goes_on_growing, is_exploding, law, populations};
use crate::{
    Result,
    plane::{Runner, ShapeStepper},
};

const MOST_STEPS: u64 = 1 << 16;
/// The steps between two looks for a law.
const BETWEEN_LOOKS: usize = 1024;
/// A fire is told from growth if it is out this many generations later, and then has a period in so many steps.
const LONGEST_FIRE: u64 = 1 << 17;
const LEVEL_STEPS: u64 = 256;

pub enum Trend {
    /// The population is periodic or nil, or shows nothing.
    Unknown,
    /// It grows along a straight line, which has this code.
    Linear(String),
    /// It explodes, or is still growing with no law when the work runs out. The code says how fast.
    Lawless(&'static str),
}

pub fn trend(runner: &mut Runner, stepper: &ShapeStepper, progress: &Progress) -> Result<Trend> {
    let first = runner.cells().count_all()?;
    let mut period = None;
    let populations = populations(runner, MOST_STEPS, stepper, progress, |populations| {
        period =
            populations.len().is_multiple_of(BETWEEN_LOOKS).then(|| law::period_of_growth(populations, 1)).flatten();
        period.is_some()
    })?;
    if let Some(period) = period {
        return Ok(Trend::Linear(law::linear_code(&populations, period, stepper.stride())));
    }
    if is_exploding(first, Sample::halfway_and_last(&populations), runner.cells())? {
        let is_spacefiller = law::period_of_growth(&populations, 2).is_some();
        return Ok(Trend::Lawless(if is_spacefiller { law::QUADRATIC } else { law::EXPLOSIVE }));
    }
    let has_run_out = populations.len() as u64 > MOST_STEPS || runner.work > MOST_WORK;
    let code =
        (has_run_out && goes_on_growing(&populations)).then(|| law::irregular_code(law::power_of_growth(&populations)));
    let Some(code) = code.flatten() else { return Ok(Trend::Unknown) };
    Ok(if leaps_past_fire(runner, stepper, progress)? { Trend::Unknown } else { Trend::Lawless(code) })
}

/// Takes the runner far ahead, if its population is periodic there. What seemed to grow was then only a long fire.
fn leaps_past_fire(runner: &mut Runner, stepper: &ShapeStepper, progress: &Progress) -> Result<bool> {
    let Some(mut far) = runner.for_leaps() else { return Ok(false) };
    if !far.leap(LONGEST_FIRE, MOST_WORK / 2, progress)? {
        return Ok(false);
    }
    let mut later = far.copy();
    let is_over = law::is_level(&populations(&mut later, LEVEL_STEPS, stepper, progress, |_| false)?);
    if is_over {
        *runner = later;
    }
    Ok(is_over)
}
