//! Messages that the library gives while it works, which are not errors.

use std::fmt;

use teralife_core::{
    EngineKind, Generation, Rule, Size,
    text::{grouped, seed_clause},
};
use teralife_sim::{DeviceFailure, census::Ending};

pub enum Notice<'a> {
    Board(&'a teralife_sim::Notice),
    DeviceFailed(&'a DeviceFailure),
    /// A job's output already holds all the job's results.
    AlreadyDone {
        job: &'static str,
    },
    /// A job goes on after so many finished parts. The text names the parts, such as "soups".
    Resumed(u64, &'static str),
    Unsettled {
        seed: Option<u64>,
        ending: Ending,
        generation: Generation,
    },
    CountsHoles,
    KeepsFinishedCensus,
    /// A search has found a rare kind, in the soup that the command opens.
    Find {
        code: &'a str,
        name: Option<&'a str>,
        command: &'a str,
    },
    MostSoupsDoNotSettle(Rule),
    MergeHasGaps,
    SearchIsNotForCard,
    SearchLostCard(&'a teralife_sim::Error),
    SurveyStarts {
        rules: usize,
        size: Size,
        seed: Option<u64>,
        engine: EngineKind,
    },
}

impl fmt::Display for Notice<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Board(notice) => notice.fmt(f),
            Self::DeviceFailed(failure) => failure.fmt(f),
            Self::AlreadyDone { job } => write!(f, "this {job} is done already"),
            Self::Resumed(count, parts) => write!(f, "going on after the {} {parts} that are done", grouped(count)),
            Self::Unsettled { seed, ending, generation } => {
                let whose = seed.map_or("the board".into(), |seed| format!("the soup of seed {seed}"));
                f.write_str(&ending.describe(&whose, generation))
            }
            Self::CountsHoles => f.write_str("the background is alive, so the holes in it are counted"),
            Self::KeepsFinishedCensus => f.write_str("the output keeps the finished census that it holds"),
            Self::Find { code, name: None, command } => write!(f, "found {code}: {command}"),
            Self::Find { code, name: Some(name), command } => write!(f, "found {code} ({name}): {command}"),
            Self::MostSoupsDoNotSettle(rule) => {
                write!(f, "most soups explode, grow for ever or go on changing under {rule}")
            }
            Self::MergeHasGaps => {
                f.write_str("these hauls leave gaps among the soups: a shard is missing, or shorter than another")
            }
            Self::SearchIsNotForCard => f.write_str(
                "a GPU searches only small soups under rules of two states and range 1, so the CPU does this search",
            ),
            Self::SearchLostCard(error) => write!(f, "the search goes on with the CPU alone: {error}"),
            Self::SurveyStarts { rules, size, seed, engine } => {
                write!(f, "{} rules on {size}{}, with the {engine} engine", grouped(rules as u64), seed_clause(seed))
            }
        }
    }
}
