//! One small soup running under many rules at once.

use std::time::{Duration, Instant};

use teralife_core::{Area, Bitmap, Edges, EngineKind, Progress, Rule, Size, Soup, Spec};
use teralife_sim::{
    Edit, EngineFactory, InitialState, Simulation, Task,
    survey::{Outcome, Survey},
};

use crate::Result;

const PREVIEWS: usize = 18;
/// The generation at which a rule's outcome is judged.
const JUDGED_AT: u32 = 200;
/// Rules are judged in batches until there are enough with the wanted outcome, or this long has passed.
const PATIENCE: Duration = Duration::from_millis(400);

/// Which rules the gallery shows, and on which soup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// The rule whose neighbours are shown.
    pub centre: Rule,
    /// With a seed here, random rules are shown instead of the neighbours.
    pub random: Option<u64>,
    pub outcome: Option<Outcome>,
    pub soup: Soup,
}

pub struct Preview {
    pub simulation: Simulation,
    pub cells: Bitmap,
    pub outcome: Outcome,
}

pub struct Gallery {
    pub query: Query,
    pub previews: Vec<Preview>,
}

/// Makes a board wide enough for the rule's range. The soup leaves a margin, since how a rule spreads says much.
fn initial(query: &Query, rule: Rule) -> Result<InitialState> {
    let side = (32 + 16 * query.centre.range()).min(160);
    let spec = Spec::new(Size::new(side.into(), side.into())?, Edges::Wrap, rule);
    Ok(InitialState::of_soup(spec, query.soup, spec.bounds().part(Area::new(side / 4, side / 4, side / 2, side / 2))))
}

impl Gallery {
    pub fn new(query: Query) -> Result<Self> {
        let start = Instant::now();
        let progress = Progress::new();
        let factory = EngineFactory { threads: Some(1), dense: true, ..EngineFactory::of(EngineKind::Cpu) };
        let mut survey = Survey::new(factory.clone(), &initial(&query, Rule::default())?, JUDGED_AT)?;
        let mut candidates: Box<dyn Iterator<Item = Rule>> = match query.random.map(fastrand::Rng::with_seed) {
            Some(mut random) => Box::new(std::iter::repeat_with(move || query.centre.random_relative(&mut random))),
            None => Box::new(query.centre.neighbours().into_iter()),
        };
        let mut previews = Vec::new();
        loop {
            let rules: Vec<_> = candidates.by_ref().take(PREVIEWS).collect();
            let judged =
                rules.iter().zip(survey.judge(&rules, &progress)?).map(|(&rule, verdict)| (rule, verdict.outcome()));
            let wanted = judged.filter(|&(_, outcome)| query.outcome.is_none_or(|wanted| wanted == outcome));
            for (rule, outcome) in wanted.take(PREVIEWS - previews.len()) {
                let mut simulation = Simulation::new(factory.clone(), initial(&query, rule)?)?;
                previews.push(Preview { cells: simulation.read(simulation.spec().bounds())?, simulation, outcome });
            }
            if previews.len() == PREVIEWS || rules.is_empty() || start.elapsed() > PATIENCE {
                break;
            }
        }
        Ok(Self { query, previews })
    }

    /// Steps every preview, and starts one over once it has passed the generation at which it was judged.
    pub fn step(&mut self) -> Result<()> {
        for Preview { simulation, cells, .. } in &mut self.previews {
            let spec = simulation.spec();
            // Two generations at a time keep a B0 rule from strobing.
            let count = 1 + u64::from(spec.rule.births_from_nothing());
            let is_over = simulation.generation().0 > count * u64::from(JUDGED_AT);
            if is_over {
                simulation.edit(Edit::Restart(initial(&self.query, spec.rule)?), &Progress::new())?;
            } else {
                simulation.finish(Task::Run(count), &Progress::new())?;
            }
            *cells = simulation.read(spec.bounds())?;
        }
        Ok(())
    }
}
