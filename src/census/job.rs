//! A census that is kept in a file, and may be of many soups.

use std::{
    collections::BTreeSet,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use teralife_formats::safe_file;
use teralife_sim::{
    Error, Result, Simulation,
    census::{CensusTaker, Ending, check_rule},
};

use super::{
    Census,
    merge::{self, Holdings},
    origin::Origin,
    rows::{self, Row},
    sum::Sum,
};
use crate::{
    Progress, Setup, job_files,
    notice::Notice,
    setup::{SOUP_SIDE, check_shard},
};

/// How a board is run before it is counted.
#[derive(Clone, Copy)]
pub enum Stepping {
    Generations(u64),
    /// Runs until the board has settled, or for at most so many generations.
    Settle(u64),
}

/// One board's census.
pub struct Counted {
    pub(super) rows: Vec<Row>,
    pub(super) time: Duration,
    /// How the run ended, if it was meant to settle.
    ending: Option<Ending>,
    counts_holes: bool,
}

impl Counted {
    pub fn census(&self) -> Result<Census> {
        let mut sum = Sum::default();
        sum.add_all(&self.rows)?;
        let settled = self.ending.map(|ending| ending == Ending::Settled);
        Ok(Census { seed: self.rows.first().and_then(|row| row.seed), settled, ..Census::of(&sum, self.time) })
    }
}

/// Runs the board, and counts it.
pub fn count(
    simulation: &mut Simulation,
    stepping: Stepping,
    taker: &CensusTaker,
    progress: &Progress,
) -> Result<Counted> {
    let (census, time, ending) = match stepping {
        Stepping::Settle(limit) => {
            let settled = taker.settle(simulation, limit, progress)?;
            (settled.census, settled.time, Some(settled.ending))
        }
        Stepping::Generations(count) => {
            simulation.run(count, progress)?;
            let start = Instant::now();
            let census =
                simulation.inspect(progress, |board| taker.take(board.cells(), board.generation(), None, progress))?;
            (census, start.elapsed(), None)
        }
    };
    Ok(Counted { rows: Row::all_of(&census, simulation), time, ending, counts_holes: census.counts_holes })
}

/// All that `teralife census` does: counts one board or many soups, keeps the counts in a CSV file, goes on from that
/// file after an interruption, and adds such files up.
///
/// ```
/// use teralife::{CensusJob, Edges, Setup};
///
/// let folder = tempfile::tempdir()?;
/// let parts = [1, 2].map(|part| folder.path().join(format!("part-{part}.csv")));
/// for (part, path) in (1..).zip(&parts) {
///     let soup = Setup::soup().size("32".parse()?).edges(Edges::Wrap);
///     CensusJob::new(soup).settle(100_000).seeds(1..=6).shard(part, 2).output(path).run()?;
/// }
/// assert_eq!(CensusJob::merge(&parts).run()?.boards, 6);
/// # Ok::<(), teralife::Error>(())
/// ```
#[must_use]
pub struct CensusJob {
    pub(crate) setup: Setup,
    pub(crate) stepping: Stepping,
    pub(crate) seeds: Option<RangeInclusive<u64>>,
    pub(crate) shard: (usize, usize),
    /// The files to add up, in place of running anything.
    pub(crate) merged: Option<Vec<PathBuf>>,
    pub(crate) output: Option<PathBuf>,
    pub(crate) force: bool,
}

impl CensusJob {
    /// Counts the board of this setup as it starts.
    pub fn new(setup: Setup) -> Self {
        let stepping = Stepping::Generations(0);
        Self { setup, stepping, seeds: None, shard: (1, 1), merged: None, output: None, force: false }
    }

    /// Adds up earlier censuses' files, running nothing. They must be whole, of one search, and of different soups.
    pub fn merge(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { merged: Some(paths.into_iter().map(|path| path.as_ref().into()).collect()), ..Self::new(Setup::soup()) }
    }

    /// Steps each board so many generations first.
    pub fn generations(self, count: u64) -> Self {
        Self { stepping: Stepping::Generations(count), ..self }
    }

    /// Steps each board first until it has settled, or for `limit` generations.
    pub fn settle(self, limit: u64) -> Self {
        Self { stepping: Stepping::Settle(limit), ..self }
    }

    /// Adds up the soups of these seeds.
    pub fn seeds(self, seeds: RangeInclusive<u64>) -> Self {
        Self { seeds: Some(seeds), ..self }
    }

    /// Takes only part number `part` of `parts` equal parts of the seeds. The first part is 1.
    pub fn shard(self, part: usize, parts: usize) -> Self {
        Self { shard: (part, parts), ..self }
    }

    /// Writes the counts to a CSV file. A job with seeds resumes its unfinished file, and only reads a finished one.
    pub fn output(self, path: impl AsRef<Path>) -> Self {
        Self { output: Some(path.as_ref().into()), ..self }
    }

    /// Starts afresh, whatever the output holds.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Does the job. The setup's progress follows the work and can cancel it.
    ///
    /// # Errors
    /// As [`Setup::build`]; if the rule has no objects; if the output holds another job's results; and if a board runs
    /// out of room. The output then keeps what has been counted, as it does when the job is cancelled.
    pub fn run(self) -> crate::Result<Census> {
        let (census, stop) = self.run_as_far_as_possible()?;
        stop.map_or(Ok(census), |error| Err(error.into()))
    }
}

impl CensusJob {
    /// Gives the census, and the error that stopped a single board early, if one did.
    pub(crate) fn run_as_far_as_possible(self) -> Result<(Census, Option<Error>)> {
        check_shard(self.shard)?;
        let inputs = self.merged.as_deref().unwrap_or_default();
        self.output.iter().try_for_each(|output| self.setup.check_output(output, inputs))?;
        if let Some(paths) = &self.merged {
            let (sum, origin) = merge::merge(paths)?;
            self.check_replaced(&origin, sum.rule.as_deref())?;
            self.write_rows(&sum.rows(&origin))?;
            return Ok((Census::of(&sum, Duration::ZERO), None));
        }
        match self.seeds.clone() {
            Some(seeds) => Ok((self.count_soups(seeds)?, None)),
            None => self.count_one_board(),
        }
    }

    fn count_one_board(mut self) -> Result<(Census, Option<Error>)> {
        let initial = self.setup.initial(SOUP_SIDE)?;
        // A rule that has no objects is refused before it is run.
        check_rule(initial.spec.rule)?;
        let origin = Origin::new(&self, &initial)?;
        self.check_replaced(&origin, Some(&initial.spec.rule.to_string()))?;
        let progress = &self.setup.progress;
        let taker = CensusTaker::new(self.setup.threads)?;
        let mut simulation = Simulation::load(self.setup.config(self.setup.factory()), initial, progress)?;
        let (mut counted, stop) = match self.count(&mut simulation, &taker, progress) {
            Err(error) if error.is_out_of_room() => {
                let counted = count(&mut simulation, Stepping::Generations(0), &taker, progress)?;
                let ending = matches!(self.stepping, Stepping::Settle(_)).then_some(Ending::ReachedLimit);
                (Counted { ending, ..counted }, Some(error))
            }
            counted => (counted?, None),
        };
        let census = counted.census()?;
        rows::set_origin(&mut counted.rows, &origin);
        if stop.is_some() {
            // The board has not reached the state that the options describe, so its file is marked as unfinished.
            counted.rows.iter_mut().for_each(|row| row.boards = 0);
        }
        if stop.is_some() && self.would_replace_finished() {
            self.setup.tell(Notice::KeepsFinishedCensus);
        } else {
            self.write_rows(&counted.rows)?;
        }
        Ok((census, stop))
    }

    /// Runs and counts one of the job's boards, and gives a notice if the board does not settle.
    pub(super) fn count(
        &self,
        simulation: &mut Simulation,
        taker: &CensusTaker,
        progress: &Progress,
    ) -> Result<Counted> {
        let counted = count(simulation, self.stepping, taker, progress)?;
        if counted.counts_holes && self.seeds.is_none() {
            self.setup.tell(Notice::CountsHoles);
        }
        if let Some(ending) = counted.ending.filter(|&ending| ending != Ending::Settled) {
            let seed = simulation.timeline().origin().seed().filter(|_| self.seeds.is_some());
            self.setup.tell(Notice::Unsettled { seed, ending, generation: simulation.generation() });
        }
        Ok(counted)
    }

    /// Gives the output's path if the file holds results that must not simply be replaced.
    pub(super) fn earlier_output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !self.force && job_files::holds_results(path))
    }

    /// Refuses to write a board's or a merge's rows over other results, unless they are one part that the rows include.
    fn check_replaced(&self, origin: &Origin, rule: Option<&str>) -> Result<()> {
        let Some(path) = self.earlier_output() else { return Ok(()) };
        let soups: BTreeSet<_> = origin.soups.iter().collect();
        let is_included = |old: Holdings| {
            let is_one_part = old.parts == 1
                && (old.shortfall().is_none() || old.jobs.keys().eq([&origin.soups]))
                && !safe_file::is_unfinished(path);
            let mut old_soups = old.soups().peekable();
            is_one_part
                && old.options.contains(&origin.options)
                && old_soups.peek().is_some()
                && old_soups.all(|soup| soups.contains(&soup))
        };
        let mut old_sum = Sum::default();
        if Holdings::read(path, &mut old_sum).is_ok_and(is_included) && old_sum.rule.as_deref() == rule {
            return Ok(());
        }
        Err(job_files::other_job(path, "census"))
    }

    fn would_replace_finished(&self) -> bool {
        let is_finished = |path| Holdings::read(path, &mut Sum::default()).is_ok_and(|old| old.shortfall().is_none());
        self.earlier_output().is_some_and(is_finished)
    }

    fn write_rows(&self, rows: &[Row]) -> Result<()> {
        self.output.as_deref().map_or(Ok(()), |output| rows::write(output, rows))
    }
}
