//! What tells one survey from another.

use serde::{Deserialize, Serialize};
use teralife_core::{EngineKind, Progress, Rule};
use teralife_formats::safe_file::Bookmark;
use teralife_sim::{EngineFactory, InitialState, Result, Simulation};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Everything that decides a survey's rows, so that only the same survey can go on from an unfinished file.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct SurveyBookmark {
    pub seed: Option<u64>,
    start: String,
    edges: String,
    generations: u32,
    rules: u64,
    /// A hash of the rules' tables. The first release's bookmarks have none.
    tables: Option<u64>,
}

impl Bookmark for SurveyBookmark {
    const JOB: &str = "survey";
    const STAYS: bool = true;
}

impl SurveyBookmark {
    pub fn new(initial: &InitialState, generations: u32, rules: &[Rule]) -> Result<Self> {
        let start = Simulation::new(EngineFactory::of(EngineKind::Cpu), initial.clone())?.digest(&Progress::new())?;
        let texts = rules.iter().filter_map(Rule::file_text);
        let tables = Some(texts.fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash)));
        let rules = xxh3_64(format!("{rules:?}").as_bytes());
        Ok(Self { seed: initial.seed(), start, edges: initial.spec.edges().to_string(), generations, rules, tables })
    }

    pub fn matches(self, new: &Self) -> bool {
        Self { tables: self.tables.or(new.tables), ..self } == *new
    }
}
