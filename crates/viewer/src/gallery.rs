//! One small soup running under many rules at once.

use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    time::{Duration, Instant},
};

use teralife_core::{Area, Bitmap, Edges, EngineKind, Progress, Rule, Size, Soup, Spec};
use teralife_sim::{
    Edit, EngineFactory, InitialState, Simulation, Task,
    search::ship_of_settling_soups,
    survey::{Outcome, Survey},
};

use crate::Result;

const PREVIEWS: usize = 18;
/// The generation at which a rule's outcome is judged.
const JUDGED_AT: u32 = 200;
/// Rules are judged in batches until there are enough with the wanted outcome, or this long has passed.
const PATIENCE: Duration = Duration::from_millis(400);
/// The most random rules whose soups are searched for spaceships.
const MOST_SEARCHED: usize = 5000;

/// Which rules near the centre are tried.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Candidates {
    #[default]
    Neighbours,
    /// Those that differ by one of Hensel's letters.
    Letters,
    /// Random rules of this seed.
    Random(u64),
}

/// Which of the candidates are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wanted {
    #[default]
    Any,
    Outcome(Outcome),
    /// Those whose small soups settle and give spaceships.
    Spaceships,
}

/// Which rules the gallery shows, and on which soup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    pub centre: Rule,
    pub candidates: Candidates,
    pub wanted: Wanted,
    pub soup: Soup,
}

pub struct Preview {
    pub simulation: Simulation,
    pub cells: Bitmap,
    /// What the rule does.
    pub remark: String,
}

pub struct Gallery {
    pub query: Query,
    pub previews: Vec<Preview>,
    /// While a thread searches the candidates' soups, the rules that it finds, each with a ship's code.
    found: Option<Receiver<(Rule, String)>>,
    searching: Progress,
}

/// Makes a board wide enough for the rule's range. The soup leaves a margin, since how a rule spreads says much.
fn initial(query: &Query, rule: Rule) -> Result<InitialState> {
    let side = (32 + 16 * query.centre.range()).min(160);
    let spec = Spec::new(Size::new(side.into(), side.into())?, Edges::Wrap, rule);
    Ok(InitialState::of_soup(spec, query.soup, spec.bounds().part(Area::new(side / 4, side / 4, side / 2, side / 2))))
}

fn factory() -> EngineFactory {
    EngineFactory { threads: Some(1), dense: true, ..EngineFactory::of(EngineKind::Cpu) }
}

fn candidates(Query { centre, candidates, .. }: Query) -> Box<dyn Iterator<Item = Rule>> {
    match candidates {
        Candidates::Neighbours => Box::new(centre.neighbours().into_iter()),
        Candidates::Letters => Box::new(centre.neighbours_by_letter().into_iter()),
        Candidates::Random(seed) => {
            let mut random = fastrand::Rng::with_seed(seed);
            Box::new(std::iter::repeat_with(move || centre.random_relative(&mut random)))
        }
    }
}

impl Gallery {
    pub fn new(query: Query) -> Result<Self> {
        let mut gallery = Self { query, previews: Vec::new(), found: None, searching: Progress::new() };
        if query.wanted == Wanted::Spaceships {
            gallery.start_searching()?
        } else {
            gallery.judge()?
        }
        Ok(gallery)
    }

    fn add(&mut self, rule: Rule, remark: String) -> Result<()> {
        let mut simulation = Simulation::new(factory(), initial(&self.query, rule)?)?;
        self.previews.push(Preview { cells: simulation.read(simulation.spec().bounds())?, simulation, remark });
        Ok(())
    }

    fn judge(&mut self) -> Result<()> {
        let start = Instant::now();
        let query = self.query;
        let mut survey = Survey::new(factory(), &initial(&query, Rule::default())?, JUDGED_AT)?;
        let mut candidates = candidates(query);
        loop {
            let rules: Vec<_> = candidates.by_ref().take(PREVIEWS).collect();
            let judged = rules
                .iter()
                .zip(survey.judge(&rules, &Progress::new())?)
                .map(|(&rule, verdict)| (rule, verdict.outcome()));
            let wanted = judged.filter(|&(_, outcome)| [Wanted::Any, Wanted::Outcome(outcome)].contains(&query.wanted));
            for (rule, outcome) in wanted.take(PREVIEWS - self.previews.len()) {
                self.add(rule, outcome.to_string())?;
            }
            if self.previews.len() == PREVIEWS || rules.is_empty() || start.elapsed() > PATIENCE {
                return Ok(());
            }
        }
    }

    fn start_searching(&mut self) -> Result<()> {
        let (sender, found) = mpsc::channel();
        let query = self.query;
        let progress = self.searching.clone();
        std::thread::Builder::new().name("gallery".into()).spawn(move || {
            teralife_cpu::priority::yield_to_window();
            let rules = candidates(query).take(MOST_SEARCHED).take_while(|_| !progress.is_cancelled());
            // A rule that cannot be searched is one more that is not shown.
            let with_ships = rules.filter_map(|rule| Some((rule, ship_of_settling_soups(rule, &progress).ok()??)));
            with_ships.take(PREVIEWS).for_each(|found| _ = sender.send(found));
        })?;
        self.found = Some(found);
        Ok(())
    }

    /// Whether more rules may yet be found.
    pub fn is_searching(&self) -> bool {
        self.found.is_some()
    }

    /// Steps every preview, and starts one over once it has passed the generation at which it was judged.
    pub fn step(&mut self) -> Result<()> {
        match self.found.as_ref().map(Receiver::try_recv) {
            Some(Ok((rule, ship))) => self.add(rule, format!("settles, and gives {ship:.60}"))?,
            Some(Err(TryRecvError::Disconnected)) => self.found = None,
            _ => {}
        }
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

impl Drop for Gallery {
    fn drop(&mut self) {
        self.searching.cancel();
    }
}
