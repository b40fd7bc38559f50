//! Searches of Catagolue's soups, and their hauls.

mod haul_file;
mod job;
mod numbers;

use std::{fmt, time::Duration};

use haul_file::HaulFile;
use serde::Serialize;
use teralife_core::{
    Rule,
    text::{fields, grouped, printable},
};
use teralife_sim::{names, search::is_note};

pub use job::{MOST_SHARDS, SearchJob};

/// What a search has found of one kind.
// Here and in `Haul` the names are the command line's JSON keys, which are a contract.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Find {
    /// Catagolue's code for the kind, such as `xq4_153`.
    pub apgcode: String,
    /// What people call it, such as `glider`.
    pub name: Option<String>,
    /// How many there were.
    pub count: u64,
    /// The ids of the first soups that hold one, up to ten.
    pub soups: Vec<String>,
}

/// All that a search has found. A haul prints as the table of `teralife search`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Haul {
    /// The rule.
    pub rule: String,
    /// The soups' symmetry, by Catagolue's name.
    pub symmetry: String,
    /// A soup's id is this, followed by its number.
    pub root: String,
    /// The number of soups.
    pub soups: u64,
    /// The sum of the objects' counts.
    pub total: u64,
    /// `gpu` if a card had a part in the search, and otherwise the engine that ran it. A merge has none.
    pub engine: Option<String>,
    /// All the time that this call took.
    pub seconds: f64,
    /// The kinds of object, commonest first. Under Life they include the notes, as on Catagolue.
    pub objects: Vec<Find>,
    /// The soups that last long, die out late or leave a great deal.
    pub notes: Vec<Find>,
}

impl Haul {
    /// `rule` is the file's rule, if that is known.
    fn of(file: &HaulFile, rule: Option<Rule>, engine: Option<String>, time: Duration) -> Self {
        let subject = &file.subject;
        let finds = file.haul.commonest_first().into_iter().map(|(code, find)| Find {
            apgcode: code.into(),
            name: rule.and_then(|rule| names::of_find(code, rule)).map(String::from),
            count: find.count,
            soups: find.soups.iter().map(|soup| format!("{}{soup}", subject.root)).collect(),
        });
        let finds: Vec<_> = finds.collect();
        Self {
            rule: rule.map_or(subject.rule.clone(), |rule| rule.to_string()),
            symmetry: subject.symmetry.to_string(),
            root: subject.root.clone(),
            soups: file.numbers.count(),
            total: file.total(),
            engine,
            seconds: time.as_secs_f64(),
            notes: finds.iter().filter(|find| is_note(&find.apgcode)).cloned().collect(),
            objects: finds.into_iter().filter(|find| subject.counts(&find.apgcode)).collect(),
        }
    }
}

/// The totals come last, where they are still in sight after a long table.
impl fmt::Display for Haul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |find: &Find| {
            let share = format!("{:.4}%", 100.0 * find.count as f64 / self.total as f64);
            let share = if is_note(&find.apgcode) { String::new() } else { share };
            let first = printable(find.soups.first().map_or("", String::as_str));
            [grouped(find.count), share, find.name.clone().unwrap_or_default(), find.apgcode.clone(), first]
        };
        let objects = self.objects.iter().filter(|find| !is_note(&find.apgcode));
        let rows: Vec<_> = objects.clone().chain(&self.notes).map(row).collect();
        if !rows.is_empty() {
            write!(f, "{}\n\n", crate::census::columns(["count", "share", "name", "apgcode", "first soup"], rows))?;
        }
        f.write_str(&fields([
            ("objects", Some(format!("{} of {}", grouped(self.total), crate::census::kinds(objects.count())))),
            ("soups", Some(grouped(self.soups))),
            ("root", Some(printable(&self.root))),
            ("rule", Some(printable(&self.rule))),
            ("symmetry", Some(self.symmetry.clone())),
            ("engine", self.engine.clone()),
            ("seconds", Some(format!("{:.3}", self.seconds))),
        ]))
    }
}
