//! A census as JSON and as a table.

use std::time::Duration;

use serde::Serialize;
use teralife_core::text::{grouped, printable};
use teralife_sim::analysis::census::Entry;

use super::sum::Sum;
use crate::cli::output::fields;

/// A longer apgcode sticks out of its column, and does not widen it.
const WIDEST_COLUMN: usize = 36;

/// Here and in [`Report`] the names are the JSON keys, which are a contract.
#[derive(Serialize)]
pub struct Object {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    pub at: [i64; 2],
    /// Of the soup that `at` is in, where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

impl Object {
    pub fn of(entry: &Entry) -> Self {
        let at = entry.places.first().map_or([0, 0], |place| [place.at.x, place.at.y]);
        let name = entry.species.name.map(String::from);
        Self { apgcode: entry.species.apgcode.clone(), name, count: entry.count, at, seed: None }
    }
}

#[derive(Serialize)]
pub struct Report {
    pub generation: u64,
    pub total: u64,
    pub objects: Vec<Object>,
    pub unsettled: u64,
    pub seconds: f64,
    pub boards: u64,
    pub rule: Option<String>,
    pub seed: Option<u64>,
    /// Null unless one board was run until it settled.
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
    let heading = ["count", "share", "name", "apgcode", "one is at"].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain(objects.iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).filter(|&width| width <= WIDEST_COLUMN).max();
    let [counts, shares, names, codes] = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
    let line = |[count, share, name, code, at]: &[String; 5]| {
        format!("{count:>counts$}  {share:>shares$}  {name:names$}  {code:codes$}  {at}")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

impl Report {
    pub fn of(sum: &Sum, time: Duration) -> Self {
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

    /// The totals come last, where they are still in sight after a long table.
    pub fn text(&self) -> String {
        let kinds = if self.objects.len() == 1 {
            "1 kind".into()
        } else {
            format!("{} kinds", grouped(self.objects.len() as u64))
        };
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
        if self.objects.is_empty() { totals } else { format!("{}\n\n{totals}", table(&self.objects)) }
    }
}
