//! A census as CSV, a row for each kind of object on each board. Rows from any number of runs add up.

use std::{io, path::Path};

use teralife_core::text::csv_cell;
use teralife_formats::safe_file;
use teralife_sim::{
    Result, Simulation,
    census::{Census, Entry},
};

use super::origin::Origin;

pub const HEADER: &[&str] = &[
    "apgcode",
    "name",
    "count",
    "x",
    "y",
    "seed",
    "generation",
    "rule",
    "boards",
    "unsettled",
    "options",
    "pattern",
    "soups",
    "total",
];
/// The columns that the first release wrote, which every file has.
pub const FIRST_COLUMNS: &[&str] = HEADER.split_at(10).0;

/// The count of one kind of object. A board that has no objects has one row, with no apgcode.
#[derive(Clone, Default)]
pub struct Row {
    pub apgcode: String,
    pub name: String,
    pub count: u64,
    /// `x`, `y`, `seed` and `generation` say where one object of the kind is.
    pub x: Option<i64>,
    pub y: Option<i64>,
    pub seed: Option<u64>,
    pub generation: u64,
    pub rule: String,
    /// The fields from here on are 0 or empty except in a board's or a merge's last row, so that their columns add up.
    pub boards: u64,
    pub unsettled: u64,
    pub origin: Origin,
    /// The sum of the counts that this row closes, which reveals a missing row. `None` if there is no such column.
    pub total: Option<u64>,
}

/// Puts the figures of all the rows into the last row, which is `without_objects` if there are no rows.
pub fn closed(mut rows: Vec<Row>, without_objects: Row, boards: u64, unsettled: u64, origin: &Origin) -> Vec<Row> {
    let total = Some(rows.iter().map(|row| row.count).sum());
    let last = rows.pop().unwrap_or(without_objects);
    rows.push(Row { boards, unsettled, origin: origin.clone(), total, ..last });
    rows
}

pub fn set_origin(rows: &mut [Row], origin: &Origin) {
    rows.last_mut().into_iter().for_each(|last| last.origin = origin.clone());
}

impl Row {
    pub fn all_of(census: &Census, simulation: &Simulation) -> Vec<Self> {
        let board = Self {
            seed: simulation.timeline().origin().seed(),
            generation: simulation.generation().0,
            rule: simulation.spec().rule.to_string(),
            ..Self::default()
        };
        let row = |entry: &Entry| Self {
            apgcode: entry.species.apgcode.clone(),
            name: entry.species.name.unwrap_or_default().into(),
            count: entry.count,
            x: entry.places.first().map(|place| place.at.x),
            y: entry.places.first().map(|place| place.at.y),
            ..board.clone()
        };
        closed(census.objects.iter().map(row).collect(), board.clone(), 1, census.unsettled, &Origin::default())
    }

    pub fn fields(&self) -> [String; 14] {
        fn optional(value: Option<impl ToString>) -> String {
            value.map_or(String::new(), |value| value.to_string())
        }
        [
            csv_cell(&self.apgcode),
            csv_cell(&self.name),
            self.count.to_string(),
            optional(self.x),
            optional(self.y),
            optional(self.seed),
            self.generation.to_string(),
            csv_cell(&self.rule),
            self.boards.to_string(),
            self.unsettled.to_string(),
            csv_cell(&self.origin.options),
            csv_cell(&self.origin.pattern),
            self.origin.soups.to_string(),
            self.total.unwrap_or(0).to_string(),
        ]
    }
}

pub fn write(path: &Path, rows: &[Row]) -> Result<()> {
    safe_file::write(path, |stream| {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(HEADER).map_err(io::Error::from)?;
        rows.iter().try_for_each(|row| writer.write_record(row.fields())).map_err(io::Error::from)?;
        Ok(stream.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)?)
    })?;
    Ok(safe_file::forget_job(path)?)
}
