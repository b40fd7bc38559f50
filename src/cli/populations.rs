//! `teralife run --csv`: the population's record, written as it is measured.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{job_files, output::notice};
use crate::{
    error::{Error, Result},
    grid::Generation,
    safe_file::RowFile,
    simulation::Simulation,
    text::{grouped, printable},
};

const HEADER: &[&str] = &["generation", "population", "density"];

pub struct PopulationLog {
    rows: RowFile,
    every: u64,
    /// Rows are due every so many generations from this one, however often the run has been resumed.
    first_row: Generation,
    last_row: Option<Generation>,
    flushed: Instant,
}

/// A row's generation and population.
fn parse_row(row: &str) -> Option<(Generation, u64)> {
    let mut numbers = row.split(',').map(str::parse);
    Some((Generation(numbers.next()?.ok()?), numbers.next()?.ok()?))
}

fn row_of(simulation: &mut Simulation) -> Result<[String; 3]> {
    let population = simulation.stats()?.population;
    let board = simulation.reported_bounds()?;
    let density = population as f64 / (board.width * board.height) as f64;
    Ok([simulation.generation().to_string(), population.to_string(), density.to_string()])
}

impl PopulationLog {
    /// Goes on from the file's rows if they start before generation `now`, and otherwise starts afresh. They have to
    /// be this run's, which the first from `now` on shows: `population_at` steps the board to that.
    pub fn open(
        path: &Path,
        every: u64,
        now: Generation,
        force: bool,
        population_at: impl FnOnce(Generation) -> Result<u64>,
    ) -> Result<Self> {
        let holds_results = job_files::holds_results(path);
        let found = RowFile::lock(path, HEADER)?;
        let mut first_row = None;
        let mut last_row = None;
        let mut witness = None;
        let mut kept = found.rows_while(|row| {
            let Some((generation, population)) = parse_row(row) else { return false };
            if generation >= now {
                witness.get_or_insert((generation, population));
            }
            let is_past = generation < now || (generation == now && first_row.is_some());
            if is_past {
                first_row.get_or_insert(generation);
                last_row = Some(generation);
            }
            is_past
        })?;
        let stand_in = kept.unended.as_deref().and_then(|row| parse_row(row.rsplit_once(',')?.0));
        let is_ours = match witness.or(stand_in.filter(|&(generation, _)| generation >= now)) {
            _ if first_row.is_none() => !holds_results,
            Some((generation, population)) => population_at(generation)? == population,
            None => false,
        };
        if !is_ours && !force {
            return Err(Error::OtherJob { path: path.into(), job: "run" });
        }
        if !is_ours {
            kept = Default::default();
            first_row = None;
            last_row = None;
        }
        if let Some(generation) = last_row {
            let name = printable(&path.to_string_lossy());
            notice(format_args!("{name} goes on from its {} rows up to generation {generation}", grouped(kept.rows)));
        }
        Ok(Self {
            rows: found.go_on_after(&kept)?,
            every,
            first_row: first_row.unwrap_or(now),
            last_row,
            flushed: Instant::now(),
        })
    }

    /// Adds a row if one is due, and returns the generations until the next.
    pub fn observe(&mut self, simulation: &mut Simulation) -> Result<u64> {
        let since_due = self.first_row.until(simulation.generation()) % self.every;
        if since_due == 0 {
            self.add(simulation)?;
        }
        if self.flushed.elapsed() > Duration::from_millis(200) {
            self.flushed = Instant::now();
            self.rows.flush()?;
        }
        Ok(self.every - since_due)
    }

    /// Adds the present generation's row, unless it is there.
    fn add(&mut self, simulation: &mut Simulation) -> Result<()> {
        let generation = simulation.generation();
        if self.last_row != Some(generation) {
            self.rows.add(&row_of(simulation)?)?;
            self.last_row = Some(generation);
        }
        Ok(())
    }

    /// Comes before a checkpoint, so that a run that goes on from there leaves no gap in the rows and can tell
    /// that they are its own. If no row is due, one stands in until the next.
    pub fn mark_checkpoint(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.last_row != Some(simulation.generation()) {
            self.rows.add_until_next(&row_of(simulation)?)?;
        }
        self.rows.sync()
    }

    /// The last generation has a row, due or not.
    pub fn finish(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.add(simulation)?;
        self.rows.sync()
    }
}
