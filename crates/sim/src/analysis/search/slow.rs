//! The soups that a field cannot prove anything of, which are settled as `teralife census --settle` would.

use teralife_core::{Coord, EngineKind, Progress};

use super::{
    Soups,
    haul::{self, DIEHARD, Haul, METHUSELAH, UNSETTLED},
};
use crate::{
    EngineFactory, Result, Simulation,
    census::{CensusTaker, Ending, SETTLE_LIMIT},
    plane::{Runner, Shape, ShapeStepper},
};

/// A population that repeats for this many generations, with a period of at most half as many, is taken to do so for ever.
const EVIDENCE: usize = 8000;

/// The generation from which a soup's population is periodic. The soup has settled by generation `age`.
fn lifespan(soups: &Soups, soup: u64, age: u64, stepper: &ShapeStepper, progress: &Progress) -> Result<u64> {
    let mut runner = Runner::new([&Shape::new(Coord::default(), soups.cells(soup))], stepper)?;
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

/// Settles a soup from its start, and adds what it leaves to `haul`. Says whether it has settled.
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
    let settled = match taker.settle(&mut board, SETTLE_LIMIT, progress) {
        Err(error) if error.is_out_of_room() => None,
        settled => Some(settled?),
    };
    let has_settled = settled.as_ref().is_some_and(|settled| settled.ending == Ending::Settled);
    let mut objects = settled.map_or(Vec::new(), |settled| settled.census.objects);
    let grows = objects.iter().any(|entry| entry.species.grows);
    // What lies about in a soup that goes on changing depends on when it was stopped, and may not last.
    objects.retain(|entry| has_settled || entry.species.grows);
    if has_settled && !grows {
        let population = objects.iter().map(|entry| entry.count * entry.species.population).sum();
        End { soup, age: board.generation().0, population }.note(soups, stepper, haul, progress)?;
    } else if !grows {
        haul.add_of_soup(soup, UNSETTLED.into(), 1);
    }
    objects.into_iter().for_each(|entry| haul.add_of_soup(soup, entry.species.apgcode, entry.count));
    Ok(has_settled)
}
