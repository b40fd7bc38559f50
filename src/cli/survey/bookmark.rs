//! What tells one survey from another.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    engine::{EngineFactory, EngineKind},
    error::Result,
    progress::Progress,
    rule::Rule,
    safe_file::Bookmark,
    simulation::{InitialState, Simulation},
};

/// All that decides a survey's rows, so that only the same survey goes on with them.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct SurveyBookmark {
    pub seed: Option<u64>,
    start: String,
    edges: String,
    generations: u32,
    rules: u64,
}

impl Bookmark for SurveyBookmark {
    const JOB: &str = "survey";
    const STAYS: bool = true;
}

impl SurveyBookmark {
    pub fn new(initial: &InitialState, generations: u32, rules: &[Rule]) -> Result<Self> {
        let start = Simulation::new(EngineFactory::of(EngineKind::Cpu), initial.clone())?.digest(&Progress::new())?;
        let rules = xxh3_64(format!("{rules:?}").as_bytes());
        Ok(Self { seed: initial.seed(), start, edges: initial.spec.topology.edges().to_string(), generations, rules })
    }
}
