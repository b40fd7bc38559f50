//! Results to standard output, and everything else to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use serde::Serialize;
use teralife_core::{
    Bounds, Cells, EngineInfo, Generation, Progress,
    text::{fields, grouped},
};
use teralife_sim::Result;

/// Writes a line to standard error. Unlike `eprintln!`, this does not panic when the stream is closed.
pub fn notice(text: impl Display) {
    let _ = writeln!(io::stderr(), "teralife: {text}");
}

pub fn print(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value).map_err(io::Error::from)?)
}

pub type JsonBox = (i64, i64, u64, u64);

pub fn json_box(bounds: Bounds) -> JsonBox {
    (bounds.x, bounds.y, bounds.width, bounds.height)
}

/// The share of a board's cells that are not dead. An empty plane has no cells, and a density of 0.
pub fn density(population: u128, board: Bounds) -> f64 {
    population as f64 / (board.width as f64 * board.height as f64).max(1.0)
}

/// A board after a run. The names are the JSON keys, which are a contract.
#[derive(Serialize)]
pub struct Summary {
    pub generation: u64,
    pub population: u128,
    pub width: u64,
    pub height: u64,
    pub rule: String,
    pub edges: String,
    pub grows: bool,
    pub touched_edge_at: Option<u64>,
    pub density: f64,
    pub seed: Option<u64>,
    pub engine: String,
    pub adapter: Option<String>,
    pub bounding_box: Option<JsonBox>,
    pub digest: String,
    pub seconds: f64,
}

impl Summary {
    /// Sums up the cells. The caller fills in `seed`, `seconds` and `touched_edge_at`.
    pub fn of(cells: &dyn Cells, engine: EngineInfo, generation: Generation, progress: &Progress) -> Result<Self> {
        let spec = cells.spec();
        let stats = cells.count_all()?;
        let board = cells.reported_bounds()?;
        Ok(Self {
            generation: generation.0,
            population: stats.population,
            width: board.width,
            height: board.height,
            grows: spec.grows(),
            touched_edge_at: None,
            density: density(stats.population, board),
            rule: spec.rule.to_string(),
            edges: spec.edges().to_string(),
            seed: None,
            engine: engine.kind.to_string(),
            adapter: engine.adapter,
            bounding_box: stats.bounds.map(json_box),
            digest: cells.digest(progress)?,
            seconds: 0.0,
        })
    }

    pub fn text(&self) -> String {
        let board = match (self.grows, self.edges.as_str()) {
            (true, "grow") => "the infinite plane".into(),
            (true, _) => format!("{}x{}, growing along one axis", self.width, self.height),
            (false, edges) => format!("{}x{}, {edges} edges", self.width, self.height),
        };
        fields([
            ("generation", Some(grouped(self.generation))),
            ("population", Some(grouped(self.population))),
            ("bounding box", self.bounding_box.map(|(x, y, width, height)| Bounds { x, y, width, height }.to_string())),
            ("board", Some(board)),
            ("touched edge", self.touched_edge_at.map(|generation| format!("at generation {}", grouped(generation)))),
            ("rule", Some(self.rule.clone())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("engine", Some(self.engine.clone())),
            ("adapter", self.adapter.clone()),
            ("digest", Some(self.digest.clone())),
            ("seconds", Some(format!("{:.3}", self.seconds))),
        ])
    }
}
