//! The soups that a field cannot prove anything of, which are run on the plane and given to the census.

use teralife_core::{Bounds, Coord, EngineKind, Progress};

use super::{
    Soups,
    haul::{self, DIEHARD, Haul, METHUSELAH, UNSETTLED},
};
use crate::{
    EngineFactory, Result, Simulation,
    analysis::growth::{Trend, trend},
    census::{Appraisal, CensusTaker, FULL_BUDGET, Future},
    plane::{Runner, Shape, ShapeStepper},
};

/// The most times that the census is asked whether a soup has settled, and the work that it gets each time.
const MOST_LOOKS: u32 = 3;
const BUDGET: u64 = FULL_BUDGET / 4;
/// The most generations that ships are waited for, which will meet something.
const LONGEST_WAIT: u64 = 1 << 20;
/// A population that repeats for this many generations, with a period of at most half as many, is taken to do so for ever.
const EVIDENCE: usize = 8000;

fn runner_of(soups: &Soups, soup: u64, stepper: &ShapeStepper) -> Result<Runner> {
    let initial = soups.initial(soup)?;
    // On a triangular grid it matters where the soup lies.
    let corner = initial.pattern.and_then(|pattern| pattern.bounds).map(Bounds::corner).unwrap_or_default();
    Runner::new([&Shape { corner, ..Shape::new(Coord::default(), soups.cells(soup)) }], stepper)
}

/// The generation from which a soup's population is periodic. The soup has settled by generation `age`.
fn lifespan(soups: &Soups, soup: u64, age: u64, stepper: &ShapeStepper, progress: &Progress) -> Result<u64> {
    let mut runner = runner_of(soups, soup, stepper)?;
    let mut populations = vec![runner.population()];
    while populations.len() < age as usize + EVIDENCE && runner.population() > 0 {
        runner.run(1, progress)?;
        populations.push(runner.population());
    }
    let last_change =
        |period: usize| (period..populations.len()).rfind(|&at| populations[at] != populations[at - period]);
    let first_repeated = |period: usize| last_change(period).map_or(0, |at| (at + 1 - period) as u64);
    Ok(match runner.population() {
        0 => runner.generations,
        _ => (1..EVIDENCE / 2).map(first_repeated).find(|&first| first <= age).unwrap_or(0),
    })
}

/// How a soup has ended, for the notes on it.
pub struct End {
    pub soup: u64,
    /// A generation by which it had settled.
    pub age: u64,
    /// The sum of its objects' least populations.
    pub population: u64,
}

impl End {
    /// Adds to `haul` whatever is remarkable about the soup.
    #[inline]
    pub fn note(self, soups: &Soups, stepper: &ShapeStepper, haul: &mut Haul, progress: &Progress) -> Result<()> {
        let Self { soup, age, population } = self;
        haul::note_of_ash(population).into_iter().for_each(|note| haul.add_of_soup(soup, note, 1));
        if age >= if population == 0 { DIEHARD } else { METHUSELAH } {
            let lifespan = lifespan(soups, soup, age, stepper, progress)?;
            haul::note_of_life(lifespan, population == 0).for_each(|note| haul.add_of_soup(soup, note, 1));
        }
        Ok(())
    }
}

/// Runs a soup from its start, and adds what it leaves to `haul`. Says whether it has settled with nothing that grows.
///
/// A soup that has not is recorded under one code, since what lies about in it depends on when it was stopped.
pub fn settle(
    soups: &Soups,
    soup: u64,
    engine: EngineKind,
    stepper: &ShapeStepper,
    taker: &CensusTaker,
    haul: &mut Haul,
    progress: &Progress,
) -> Result<bool> {
    let factory = EngineFactory { threads: Some(1), ..EngineFactory::of(engine) };
    let mut board = Simulation::load(factory, soups.initial(soup)?, progress)?;
    // The runner scouts ahead of the board, for a generation at which the census is worth asking.
    let mut runner = runner_of(soups, soup, stepper)?;
    let mut code = UNSETTLED.to_owned();
    for _ in 0..MOST_LOOKS {
        match trend(&mut runner, stepper, progress)? {
            Trend::Lawless(lawless) => {
                code = lawless.into();
                break;
            }
            Trend::Linear(linear) => code = linear,
            Trend::Unknown => {}
        }
        board.run(runner.generations - board.generation().0, progress)?;
        match taker.appraise(board.cells(), board.generation(), BUDGET, false, progress)? {
            Appraisal { future: Future::Settled, census: Some(census), growers, .. } => {
                if growers.is_empty() {
                    let population = census.objects.iter().map(|entry| entry.count * entry.species.population).sum();
                    End { soup, age: runner.generations, population }.note(soups, stepper, haul, progress)?;
                }
                census.objects.into_iter().for_each(|entry| haul.add_of_soup(soup, entry.species.apgcode, entry.count));
                return Ok(growers.is_empty());
            }
            Appraisal { future: Future::Changes(wait @ ..LONGEST_WAIT), .. } => {
                runner.run(wait.next_multiple_of(2), progress)?
            }
            _ => {}
        }
    }
    haul.add_of_soup(soup, code, 1);
    Ok(false)
}
