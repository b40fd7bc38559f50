//! One small soup running under many rules at once.

use crate::{
    editor::{Board, Recipe},
    engine::{EngineKind, Setup, Spec},
    error::Result,
    grid::{Area, Edges, Size, Soup},
    progress::Progress,
    rule::{Counts, Rule},
    survey::{Outcome, Survey},
};

const SIDE: u64 = 44;
/// The soup leaves room round itself, since how a rule spreads says much about it.
const PATCH: Area = Area { left: 10, top: 10, width: 24, height: 24 };
const TILES: usize = 18;
/// The generation at which a rule's outcome is judged.
const JUDGED_AT: u32 = 200;
/// Random rules are tried in so many batches of 256 at most, to find enough with one outcome.
const BATCHES: usize = 8;

/// Which rules are shown, and on what.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// The rule whose neighbours are shown.
    pub centre: Counts,
    /// Random rules from this seed instead.
    pub random: Option<u64>,
    pub outcome: Option<Outcome>,
    pub soup: Soup,
}

pub struct Tile {
    pub board: Board,
    pub outcome: Outcome,
}

pub struct Gallery {
    pub query: Query,
    pub tiles: Vec<Tile>,
}

impl Gallery {
    pub fn new(query: Query) -> Result<Self> {
        let (size, progress) = (Size::new(SIDE, SIDE)?, Progress::new());
        let mut setup = Setup { threads: Some(1), dense: true, ..Setup::of(EngineKind::Cpu) };
        let recipe =
            |rule| Recipe { soup: Some((query.soup, PATCH)), ..Recipe::empty(Spec { size, edges: Edges::Wrap, rule }) };
        let mut survey = Survey::new(setup.clone(), &recipe(Rule::default()), JUDGED_AT)?;
        let centre = u32::from(query.centre.birth) | u32::from(query.centre.survival) << 9;
        let (mut random, mut tiles) = (query.random.map(fastrand::Rng::with_seed), Vec::new());
        for _ in 0..if random.is_some() { BATCHES } else { 1 } {
            let rules: Vec<_> = match &mut random {
                // Half of all rules have B0, and those flash.
                Some(random) => (0..256).map(|_| Rule::life_like(random.u32(..) & !1)).collect(),
                None => (0..TILES).map(|digit| Rule::life_like(centre ^ 1 << digit)).collect(),
            };
            let judged = rules.iter().zip(survey.judge(&rules, &progress)?).map(|(&rule, fate)| (rule, fate.outcome()));
            let wanted = judged.filter(|&(_, outcome)| query.outcome.is_none_or(|wanted| wanted == outcome));
            for (rule, outcome) in wanted.take(TILES - tiles.len()) {
                tiles.push(Tile { board: Board::new(&mut setup, &recipe(rule), &progress)?, outcome });
            }
            if tiles.len() == TILES {
                break;
            }
        }
        Ok(Self { query, tiles })
    }

    /// Steps every tile, and starts them over once they have been seen to their outcomes.
    pub fn step(&mut self) -> Result<()> {
        for Tile { board, .. } in &mut self.tiles {
            if board.generation.0 > u64::from(JUDGED_AT) {
                board.generation.0 = 0;
                board.engine.fill(board.engine.area(), Soup::EMPTY)?;
                board.engine.fill(PATCH, self.query.soup)?;
            }
            // Two at a time keeps a B0 rule from strobing.
            let count = 1 + u64::from(board.spec().rule.has_b0());
            board.engine.step(count)?;
            board.generation.0 += 1;
        }
        Ok(())
    }
}
