//! A quick look at whether a rule is worth a search.

use teralife_core::{Coord, EngineKind, Progress, Rule};

use super::{
    Haul, Soups,
    searcher::{Searcher, Troubles},
};
use crate::{
    Result,
    plane::{Shape, ShapeStepper},
};

/// The soups that have been tried by the end of each round. A bad rule is seldom given a second.
const ROUNDS: [u64; 4] = [2, 16, 64, 256];
/// The generations that a soup gets. That is enough for a slow ship to be learnt.
const LIMIT: u64 = 1 << 13;
/// Most random rules explode, which shows at once: their first soup has this many cells within so many steps.
const EXPLOSION: u64 = 2000;
const EARLY_STEPS: usize = 400;

/// The code of the rarest spaceship in a few soups, if there is any and nearly all of them settle. Rules of a longer range than
/// 1 are not tried.
pub fn ship_of_settling_soups(rule: Rule, progress: &Progress) -> Result<Option<String>> {
    let soups = Soups::new(rule, Default::default(), "trial")?;
    let stepper = ShapeStepper::new(soups.rule)?;
    let first = Shape::new(Coord::default(), soups.cells(0));
    let mut early = stepper.steps(&first).take(EARLY_STEPS);
    if soups.rule.is_range_rule() || early.any(|cells| cells.population() > EXPLOSION) {
        return Ok(None);
    }
    let troubles = Troubles::default();
    let mut searcher = Searcher::new(&soups, EngineKind::Cpu, &troubles, progress)?;
    let mut haul = Haul::default();
    let mut numbers = 0..0;
    let mut unsettled = 0;
    for end in ROUNDS {
        numbers.end = end;
        unsettled += searcher.grow(&mut numbers, LIMIT, &mut haul)?.len() as u64;
        if unsettled > 1 + end / 16 || unsettled == end {
            return Ok(None);
        }
    }
    searcher.counter.empty_into(&mut haul);
    Ok(haul
        .commonest_first()
        .into_iter()
        .rev()
        .map(|(code, _)| code)
        .find(|code| code.starts_with("xq"))
        .map(String::from))
}
