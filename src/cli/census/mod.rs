//! `teralife census`.

mod merge;
mod origin;
mod reading;
pub mod report;
mod rows;
mod seeds;
mod soups;
mod sum;

use std::{
    collections::BTreeSet,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use merge::Holdings;
use origin::Origin;
use report::Report;
use rows::Row;
use sum::Sum;
use teralife_core::{
    progress::Progress,
    text::{grouped, parse_count},
};
use teralife_formats::{Error as FileError, safe_file};
use teralife_sim::{
    Error, Result,
    analysis::census::{Census, CensusTaker, Ending, SETTLE_LIMIT, check_rule},
    simulation::{Simulation, Task},
};

use super::{
    Failure, Outcome,
    board_args::{BoardArgs, config},
    job_files,
    output::{notice, print, print_json},
    shard::parse_shard,
    watch::watch,
};

const SOUP_SIDE: u64 = 4096;
const EXAMPLES: &str = "\
Examples:
  teralife census --size 16384 --edges wrap --seed 1 --settle
  teralife census ash.tlife -o ash.csv
  teralife census --size 4096 --edges wrap --settle --seeds 1..1000 --shard 3/16 -o part-3.csv
  teralife census --merge part-*.csv
The same command goes on with --seeds that were interrupted.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Step so many generations first
    #[arg(short, long, value_name = "N", value_parser = parse_count, conflicts_with = "settle")]
    generations: Option<u64>,
    /// Step first until only periodic objects are left
    #[arg(long)]
    settle: bool,
    /// The most generations that --settle steps
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = SETTLE_LIMIT, requires = "settle")]
    settle_limit: u64,
    /// Also write the counts here as CSV; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Add up the soups of these seeds, from A to B inclusive
    #[arg(long, value_name = "A..B", value_parser = seeds::parse, conflicts_with = "seed")]
    seeds: Option<RangeInclusive<u64>>,
    /// Do only the I-th of N parts of the seeds, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard, default_value = "1/1", requires = "seeds")]
    shard: (usize, usize),
    /// Add up earlier censuses' CSV files, and run nothing
    #[arg(long, value_name = "CSV", num_args = 1.., conflicts_with_all = ["generations", "settle", "seeds"])]
    #[arg(conflicts_with_all = ["file", "pattern", "hashsoup", "size", "rule", "edges", "soup", "seed"])]
    #[arg(conflicts_with_all = ["max_size", "soup_size", "symmetry", "crop", "rule_path", "settle_limit", "shard"])]
    #[arg(conflicts_with_all = ["engine", "threads", "adapter"])]
    merge: Vec<PathBuf>,
    /// Start afresh, whatever OUT holds
    #[arg(long, requires = "output")]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArgs,
}

/// One board's census.
struct Counted {
    census: Census,
    time: Duration,
    /// If it was run until it settled.
    ending: Option<Ending>,
}

impl Counted {
    fn now(simulation: &mut Simulation, taker: &CensusTaker, progress: &Progress) -> Result<Self> {
        let start = Instant::now();
        let census = simulation.inspect(progress, |board| taker.take(board.cells(), None, progress))?;
        Ok(Self { census, time: start.elapsed(), ending: None })
    }
}

impl Args {
    fn has_csv_on_stdout(&self) -> bool {
        self.output.as_deref() == Some(Path::new("-"))
    }

    fn check_output(&self) -> Outcome {
        let Some(output) = &self.output else { return Ok(()) };
        if self.json && self.has_csv_on_stdout() {
            return Err(Failure::WrongCall("only one of -o - and --json can have standard output".into()));
        }
        if self.merge.iter().chain(&self.board.file).any(|input| safe_file::is_same(input, output)) {
            return Err(Failure::WrongCall("-o names one of the input files".into()));
        }
        Ok(safe_file::check_writable(output)?)
    }

    /// Steps the board as it is asked to, and counts.
    fn count(&self, simulation: &mut Simulation, taker: &CensusTaker, progress: &Progress) -> Result<Counted> {
        if self.settle {
            let settled = taker.settle(simulation, self.settle_limit, progress)?;
            return Ok(Counted { census: settled.census, time: settled.time, ending: Some(settled.ending) });
        }
        if let Some(count) = self.generations {
            let last = simulation.generation().plus(count);
            let left = count - simulation.generation().until(last);
            simulation.run_until(last, progress)?;
            // Any that are left are past the last generation that there is, and are refused.
            simulation.finish(Task::Run(left), progress)?;
        }
        Counted::now(simulation, taker, progress)
    }

    /// Refuses to write a board's or a merge's rows over other results, unless those are one part that it includes.
    fn check_replaced(&self, origin: &Origin, rule: Option<&str>) -> Result<()> {
        let Some(path) = self.output.as_deref().filter(|path| !self.force && job_files::holds_results(path)) else {
            return Ok(());
        };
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
        Err(Error::File(FileError::OtherJob { path: path.into(), job: "census" }))
    }

    fn would_replace_finished(&self) -> bool {
        let is_finished = |path| Holdings::read(path, &mut Sum::default()).is_ok_and(|old| old.shortfall().is_none());
        !self.force && self.output.as_deref().filter(|path| job_files::holds_results(path)).is_some_and(is_finished)
    }

    fn write_rows(&self, rows: &[Row]) -> Result<()> {
        self.output.as_deref().map_or(Ok(()), |output| rows::write(output, rows))
    }
}

fn tell_if_unsettled(ending: Option<Ending>, simulation: &Simulation, whose: &str) {
    let generation = grouped(simulation.generation().0);
    match ending {
        Some(Ending::KeepsBurning) => {
            notice(format_args!("{whose} shows no sign of settling by generation {generation}"))
        }
        Some(Ending::ReachedLimit) => {
            notice(format_args!("{whose} has not settled by generation {generation}; --settle-limit gives it longer"));
        }
        _ => {}
    }
}

/// The report, and the error that stopped the run before its end, if one did.
fn one_board(args: &Args) -> Outcome<(Report, Option<Error>)> {
    let initial = args.board.initial(SOUP_SIDE)?;
    // A rule that has no objects is refused before it is run.
    check_rule(initial.spec.rule)?;
    let origin = Origin::new(args, &initial)?;
    args.check_replaced(&origin, Some(&initial.spec.rule.to_string()))?;
    let seed = initial.seed();
    let factory = args.board.factory();
    let taker = CensusTaker::new(factory.threads)?;
    let mut simulation = watch("loading", |progress| Simulation::load(config(factory), initial, progress))?;
    let label = if args.settle { "settling" } else { "counting" };
    let (counted, stop) = match watch(label, |progress| args.count(&mut simulation, &taker, progress)) {
        Err(error) if error.is_out_of_room() => {
            (watch("counting", |progress| Counted::now(&mut simulation, &taker, progress))?, Some(error))
        }
        counted => (counted?, None),
    };
    tell_if_unsettled(counted.ending, &simulation, "the board");
    let mut rows = Row::all_of(&counted.census, &simulation, seed, &origin);
    let mut sum = Sum::default();
    rows.iter().try_for_each(|row| sum.add(row)).map_err(Failure::Failed)?;
    if stop.is_some() {
        // The board is not the one that the options stand for, so its file is unfinished.
        rows.iter_mut().for_each(|row| row.boards = 0);
    }
    if stop.is_some() && args.would_replace_finished() {
        notice("the output keeps the finished census that it holds");
    } else {
        args.write_rows(&rows)?;
    }
    let settled = args.settle.then_some(counted.ending == Some(Ending::Settled));
    Ok((Report { seed, settled, ..Report::of(&sum, counted.time) }, stop))
}

fn merged(args: &Args) -> Outcome<Report> {
    let merge::Merge { sum, origin } = merge::merge(&args.merge)?;
    args.check_replaced(&origin, sum.rule.as_deref())?;
    args.write_rows(&sum.rows(&origin))?;
    Ok(Report::of(&sum, Duration::ZERO))
}

pub fn main(args: Args) -> Outcome {
    args.check_output()?;
    let (report, stop) = match &args.seeds {
        Some(seeds) => (seeds::run(&args, seeds)?, None),
        None if args.merge.is_empty() => one_board(&args)?,
        None => (merged(&args)?, None),
    };
    if args.json {
        print_json(&report)?;
    } else if !args.has_csv_on_stdout() {
        print(report.text())?;
    }
    stop.map_or(Ok(()), |error| Err(error.into()))
}
