//! Counts of objects: of one board, of many soups, or of earlier censuses together.

mod job;
mod merge;
mod origin;
mod reading;
mod rows;
mod seeds;
mod soups;
mod sum;

use std::{fmt, time::Duration};

use serde::Serialize;
use sum::Sum;
use teralife_core::text::{fields, grouped, printable};
use teralife_sim::census::Entry;

pub use job::{CensusJob, Stepping, count};

/// The widest that a column of the table gets. A longer apgcode sticks out of its column.
const WIDEST_COLUMN: usize = 36;

/// The objects of one kind.
// Here and in `Census` the names are the command line's JSON keys, which are a contract.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// Catagolue's code for the kind, such as `xq4_153`.
    pub apgcode: String,
    /// What people call it, such as `glider`.
    pub name: Option<String>,
    /// The number of objects of this kind.
    pub count: u64,
    /// The x and y of a cell of one object of this kind.
    pub at: [i64; 2],
    /// The seed of the soup that `at` refers to, if the board was a soup.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

impl Object {
    pub(crate) fn of(entry: &Entry) -> Self {
        let at = entry.places.first().map_or([0, 0], |place| [place.at.x, place.at.y]);
        let name = entry.species.name.map(String::from);
        Self { apgcode: entry.species.apgcode.clone(), name, count: entry.count, at, seed: None }
    }
}

/// The objects on one board, or on several together. A census prints as the table of `teralife census`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// The generation that was counted, or the latest of several boards'.
    pub generation: u64,
    /// The number of objects.
    pub total: u64,
    /// The kinds of object, commonest first.
    pub objects: Vec<Object>,
    /// The live cells that belong to no object.
    pub unsettled: u64,
    /// The time that counting took, with the run if that was to settle.
    pub seconds: f64,
    /// How many boards were counted.
    pub boards: u64,
    /// The boards' rule, if any board was counted.
    pub rule: Option<String>,
    /// The seed, if one soup was counted.
    pub seed: Option<u64>,
    /// Whether the board settled, if a single board was run in order to settle.
    pub settled: Option<bool>,
}

pub fn table(objects: &[Object]) -> String {
    let total: f64 = objects.iter().map(|object| object.count as f64).sum();
    let row = |object: &Object| {
        let seed = object.seed.map_or(String::new(), |seed| format!(" of seed {seed}"));
        [
            grouped(object.count),
            format!("{:.4}%", 100.0 * object.count as f64 / total),
            printable(object.name.as_deref().unwrap_or_default()),
            printable(&object.apgcode),
            format!("{}, {}{seed}", object.at[0], object.at[1]),
        ]
    };
    columns(["count", "share", "name", "apgcode", "one is at"], objects.iter().map(row))
}

/// A number of kinds, in words.
pub fn kinds(count: usize) -> String {
    if count == 1 { "1 kind".into() } else { format!("{} kinds", grouped(count as u64)) }
}

/// Lines up rows of two numbers and three texts.
pub fn columns(heading: [&str; 5], rows: impl IntoIterator<Item = [String; 5]>) -> String {
    let rows: Vec<_> = [heading.map(String::from)].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).filter(|&width| width <= WIDEST_COLUMN).max();
    let [counts, shares, names, codes] = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
    let line = |[count, share, name, code, at]: &[String; 5]| {
        format!("{count:>counts$}  {share:>shares$}  {name:names$}  {code:codes$}  {at}")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

impl Census {
    fn of(sum: &Sum, time: Duration) -> Self {
        let objects = sum.kinds().into_iter().map(|row| Object {
            at: [row.x, row.y].map(Option::unwrap_or_default),
            name: Some(row.name).filter(|name| !name.is_empty()),
            apgcode: row.apgcode,
            count: row.count,
            seed: row.seed,
        });
        Self {
            generation: sum.generation,
            total: sum.total,
            objects: objects.collect(),
            unsettled: sum.unsettled,
            seconds: time.as_secs_f64(),
            boards: sum.boards,
            rule: sum.rule.clone(),
            seed: None,
            settled: None,
        }
    }
}

/// The totals come last, where they are still in sight after a long table.
impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = kinds(self.objects.len());
        let totals = fields([
            ("objects", Some(format!("{} of {kinds}", grouped(self.total)))),
            ("unsettled", Some(format!("{} cells", grouped(self.unsettled)))),
            ("boards", (self.boards != 1).then(|| grouped(self.boards))),
            (
                "generation",
                Some(format!("{}{}", if self.boards > 1 { "up to " } else { "" }, grouped(self.generation))),
            ),
            ("rule", self.rule.clone()),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("seconds", Some(format!("{:.3}", self.seconds))),
        ]);
        if self.objects.is_empty() { f.write_str(&totals) } else { write!(f, "{}\n\n{totals}", table(&self.objects)) }
    }
}
