//! `teralife run --csv`: the population's record, written as it is measured.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use teralife_core::{
    Generation, Progress,
    text::{grouped, printable},
};
use teralife_formats::{
    Error as FileError,
    safe_file::{Found, RowFile},
};
use teralife_sim::{Edit, Result, Simulation};

use super::output::notice;
use crate::job_files;

const HEADER: &[&str] = &["generation", "population", "density"];
const HEADER_WITH_SEED: &[&str] = &["seed", "generation", "population", "density"];

pub struct PopulationLog {
    rows: RowFile,
    every: u64,
    /// Rows are due every `every` generations from this generation, however often the run has been resumed.
    first_row: Generation,
    last_row: Option<Generation>,
    flushed: Instant,
    /// The seed of the soup in hand, if the file is of many soups.
    seed: Option<u64>,
}

/// A row's generation, and its other two fields.
fn parse_row(row: &str) -> Option<(Generation, [String; 2])> {
    let [generation, population, density] = row.split(',').collect::<Vec<_>>()[..] else { return None };
    Some((Generation(generation.parse().ok()?), [population.into(), density.into()]))
}

/// Gives the last whole row if it is at or after `first`, or else such a row that stands in for a checkpoint's.
fn last_row_from(found: &Found, first: Generation) -> Result<Option<(Generation, [String; 2])>> {
    let mut last = None;
    let all = found.rows_while(|row| parse_row(row).map(|row| last = Some(row)).is_some())?;
    let stand_in = all.unended.as_deref().and_then(parse_row);
    Ok(last.into_iter().chain(stand_in).find(|&(generation, _)| generation >= first))
}

fn row_of(simulation: &mut Simulation) -> Result<[String; 3]> {
    let population = simulation.count_all()?.population;
    let density = super::output::density(population, simulation.reported_bounds()?);
    Ok([simulation.generation().to_string(), population.to_string(), density.to_string()])
}

/// Whether a freshly loaded board has these `fields` when run to `generation`. The board is then put back at its start.
fn comes_to(
    simulation: &mut Simulation,
    generation: Generation,
    fields: &[String],
    progress: &Progress,
) -> Result<bool> {
    let start = simulation.timeline().origin().clone();
    // The first release gave a growing board's density for another rectangle, so only the population is compared.
    let compared = if simulation.spec().grows() { 1 } else { 2 };
    let is_same = match simulation.run_until(generation, progress) {
        Err(error) if error.is_out_of_room() => false,
        stepped => {
            stepped.and_then(|()| row_of(simulation))?[1..].iter().take(compared).eq(fields.iter().take(compared))
        }
    };
    if simulation.generation() != start.generation {
        simulation.edit(Edit::Restart(start), progress)?;
    }
    Ok(is_same)
}

impl PopulationLog {
    /// Opens the log. It goes on from the file's rows if they start before the board's generation, and otherwise starts
    /// afresh. Past generation 0, the file's last row must match this run and not lie beyond `last`, the run's end.
    pub fn open(
        path: &Path,
        every: u64,
        last: Generation,
        force: bool,
        simulation: &mut Simulation,
        progress: &Progress,
    ) -> Result<Self> {
        let now = simulation.generation();
        let is_other_kind = job_files::holds_long_job(path) || job_files::first_line(path).starts_with("seed");
        let found = RowFile::lock(path, HEADER)?;
        let mut first_row = None;
        let mut last_row = None;
        let mut kept = found.rows_while(|row| {
            let Some((generation, _)) = parse_row(row) else { return false };
            let is_past = generation < now || (generation == now && first_row.is_some());
            if is_past {
                first_row.get_or_insert(generation);
                last_row = Some(generation);
            }
            is_past
        })?;
        let is_ours = match last_row_from(&found, now)?.filter(|_| now.0 > 0) {
            Some((generation, _)) if generation > last && !force => {
                let losses = vec![format!("its rows go on to generation {generation}, past the end of this run")];
                return Err(FileError::WouldLose { path: path.into(), losses }.into());
            }
            Some((generation, fields)) => comes_to(simulation, generation, &fields, progress)?,
            // No row can be checked against this run, so only --force accepts the rows.
            None if first_row.is_some() => force,
            None => !is_other_kind,
        };
        if !is_ours && !force {
            return Err(job_files::other_job(path, "run"));
        }
        if !is_ours {
            kept = Default::default();
            first_row = None;
            last_row = None;
        }
        let rows = found.go_on_after(&kept)?;
        let mut log =
            Self { rows, every, first_row: first_row.unwrap_or(now), last_row, flushed: Instant::now(), seed: None };
        if let Some(generation) = last_row {
            let name = printable(&path.to_string_lossy());
            notice(format_args!("{name} goes on from its {} rows up to generation {generation}", grouped(kept.rows)));
            log.mark_checkpoint(simulation)?;
        }
        Ok(log)
    }

    /// Opens a log of many soups, afresh.
    pub fn for_seeds(path: &Path, every: u64, force: bool) -> Result<Self> {
        if !force && job_files::holds_long_job(path) {
            return Err(job_files::other_job(path, "run"));
        }
        let rows = RowFile::lock(path, HEADER_WITH_SEED)?.go_on_after(&Default::default())?;
        Ok(Self { rows, every, first_row: Generation(0), last_row: None, flushed: Instant::now(), seed: None })
    }

    /// Goes on to the soup of another seed, which starts at generation `first`.
    pub fn start_soup(&mut self, seed: u64, first: Generation) {
        self.seed = Some(seed);
        self.first_row = first;
        self.last_row = None;
    }

    /// Adds a row if one is due, and returns the generations until the next row.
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

    /// Adds the present generation's row, unless the file has it already.
    pub fn add(&mut self, simulation: &mut Simulation) -> Result<()> {
        let generation = simulation.generation();
        if self.last_row != Some(generation) {
            let row: Vec<_> = self.seed.map(|seed| seed.to_string()).into_iter().chain(row_of(simulation)?).collect();
            self.rows.add(&row)?;
            self.last_row = Some(generation);
        }
        Ok(())
    }

    /// Syncs the file before a checkpoint, so that a run that goes on from the checkpoint leaves no gap and can
    /// recognise the rows. If no row is due, a stand-in row is written, which the next row replaces.
    pub fn mark_checkpoint(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.last_row != Some(simulation.generation()) {
            self.rows.add_until_next(&row_of(simulation)?)?;
        }
        Ok(self.rows.sync()?)
    }

    pub fn sync(&mut self) -> Result<()> {
        Ok(self.rows.sync()?)
    }
}
