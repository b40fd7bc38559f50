//! `teralife run`.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::Serialize;

use super::{
    Failure, Outcome,
    board_args::{self, BoardArgs},
    csv::Csv,
    output::{Summary, fields, notice, print, print_json},
    watch::{catch_interrupts, interrupted, watch, watch_patiently},
};
use crate::{
    editor::{History, Stable, Watch},
    engine::SLICE,
    error::{Error, Result},
    grid::Generation,
    pattern::{Encoding, Format, Pattern},
    progress::Progress,
    safe_file,
};

const EXAMPLES: &str = "\
Examples:
  teralife run --pattern r-pentomino -g 1103
  teralife run --size 65536 --seed 1 -g 100000 -o soup.tlife --checkpoint-every 10000
  teralife run soup.tlife --to 100000 -o soup.tlife
  teralife run --size 64 --edges wrap --until-stable --csv population.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The generations to step
    #[arg(short, long, value_name = "N", required_unless_present_any = ["to", "until_stable"])]
    generations: Option<u64>,
    /// Step until this generation, as when going on from a checkpoint
    #[arg(long, value_name = "GENERATION", conflicts_with = "generations")]
    to: Option<u64>,
    /// Stop early when the whole board dies or repeats
    #[arg(long)]
    until_stable: bool,
    /// Write the board here, in the format of the extension; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// rle, cells, lif, mc, png or tlife, each also with .gz
    #[arg(long, requires = "output", value_parser = Encoding::named)]
    format: Option<Encoding>,
    /// Also write OUT after every N generations
    #[arg(long, value_name = "N", requires = "output", value_parser = clap::value_parser!(u64).range(1..))]
    checkpoint_every: Option<u64>,
    /// Stream generation, population and density here
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Generations between rows of the CSV
    #[arg(long, value_name = "N", default_value = "1", requires = "csv", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Compute every cell, without skipping quiet regions
    #[arg(long)]
    no_skip: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArgs,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    /// These three are null or false unless `--until-stable` found the board dead or repeating.
    stable_since: Option<u64>,
    period: Option<u64>,
    died: bool,
}

fn is_stdout(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new("-"))
}

impl Args {
    /// The output's path and encoding, if the options agree with each other.
    fn destination(&self) -> Outcome<Option<(&Path, Encoding)>> {
        let wrong = |cause: &str| Err(Failure::WrongCall(cause.into()));
        if [is_stdout(&self.output), is_stdout(&self.csv), self.json].iter().filter(|&&uses| uses).count() > 1 {
            return wrong("only one of -o -, --csv - and --json can have standard output");
        }
        let others = || self.output.iter().chain(&self.board.file);
        if self.csv.iter().any(|csv| others().any(|other| safe_file::is_same(csv, other))) {
            return wrong("--csv names the same file as the input or the output");
        }
        let Some(path) = &self.output else { return Ok(None) };
        let encoding = Encoding::for_path(path, self.format).map_err(|error| Failure::WrongCall(error.to_string()))?;
        let holds_all = matches!(encoding.format, Format::Snapshot | Format::Rle | Format::Macrocell);
        if self.checkpoint_every.is_some() && (!holds_all || is_stdout(&self.output)) {
            return wrong("--checkpoint-every needs a file that holds the whole board: .tlife, .rle or .mc");
        }
        Ok(Some((path, encoding)))
    }
}

struct Run<'a> {
    args: &'a Args,
    destination: Option<(&'a Path, Encoding)>,
    history: History,
    csv: Option<Csv>,
    watch: Option<Watch>,
    stable: Option<Stable>,
    first: Generation,
    last: Generation,
    stepping: Duration,
}

impl Run<'_> {
    /// Does the work, and again on a rebuilt board whenever the device fails under it.
    fn surviving<T>(&mut self, progress: &Progress, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            match work(self) {
                Err(failure @ Error::Device(_)) => notice(self.history.recover(&failure, progress)?),
                outcome => return outcome,
            }
            // Fingerprints are an engine's own.
            self.watch = self.watch.take().map(|_| Watch::default());
        }
    }

    fn save(&self, progress: &Progress) -> Result<()> {
        self.destination.map_or(Ok(()), |(path, encoding)| {
            self.history.with_contents(None, |board| board.save(path, encoding, progress))
        })
    }

    /// Steps to the end, or until cancelled, stopping wherever something is to be noted.
    fn step(&mut self, progress: &Progress) -> Result<()> {
        self.history.board_mut().engine.prepare()?;
        loop {
            let done = self.first.until(self.history.board().generation);
            if let Some(csv) = self.csv.as_mut().filter(|_| done.is_multiple_of(self.args.every)) {
                csv.add(&self.history, false)?;
            }
            if let Some(watch) = &mut self.watch {
                self.stable = watch.observe(self.history.board_mut())?;
            }
            if self.stable.is_some() || self.first.plus(done) == self.last {
                return Ok(());
            }
            if let (Some(every), Some((path, _)), 1..) = (self.args.checkpoint_every, self.destination, done)
                && done.is_multiple_of(every)
            {
                self.save(progress)?;
                self.history.start_from(Pattern::open(path, progress)?);
            }
            let intervals = [
                self.csv.as_ref().map(|_| self.args.every),
                self.args.checkpoint_every,
                self.watch.as_ref().map(|_| 1),
            ];
            let stop = intervals
                .into_iter()
                .flatten()
                .map(|every| self.first.plus(done).plus(every - done % every))
                .fold(self.last, Ord::min);
            while self.history.board().generation < stop {
                let (now, start) = (self.history.board().generation, Instant::now());
                progress.report(self.first.until(now), self.first.until(self.last))?;
                self.history.advance(now.until(stop), SLICE)?;
                self.stepping += start.elapsed();
            }
        }
    }
}

pub fn main(args: Args) -> Outcome {
    let destination = args.destination()?;
    destination.iter().map(|(path, _)| *path).chain(args.csv.as_deref()).try_for_each(safe_file::check_writable)?;
    let recipe = args.board.recipe(4096)?;
    destination.map_or(Ok(()), |(_, encoding)| encoding.check(&recipe.spec.rule))?;
    destination.and_then(|(_, encoding)| encoding.loss(&recipe.spec.rule)).iter().for_each(notice);
    let size_is_ours = !args.board.has_size(&recipe);
    let (first, seed) = (recipe.generation, recipe.seed());
    let last = match (args.generations, args.to) {
        (Some(count), _) => first
            .0
            .checked_add(count)
            .ok_or(Error::Refused(format!("{count} generations after {first} is past 2^64 - 1")))?,
        (_, Some(to)) if to < first.0 => {
            return Err(Error::Refused(format!("the board is at generation {first}, past {to}")).into());
        }
        (_, to) => to.unwrap_or(u64::MAX),
    };

    catch_interrupts();
    let setup = crate::engine::Setup { dense: args.no_skip, ..args.board.setup() };
    let history = watch_patiently("loading", |progress| board_args::start(setup, recipe, progress))?;
    let (csv, until) = (args.csv.as_deref().map(Csv::create).transpose()?, args.until_stable.then(Watch::default));
    let mut run = Run {
        args: &args,
        destination,
        history,
        csv,
        watch: until,
        stable: None,
        first,
        last: Generation(last),
        stepping: Duration::ZERO,
    };
    let stepped = watch("stepping", |progress| run.surviving(progress, |run| run.step(progress)));
    let generation = run.history.board().generation;
    // Whatever stopped the run, the generations that it did are worth keeping.
    if !matches!(stepped, Err(Error::Device(_))) && generation >= run.history.span().1 {
        watch_patiently("saving", |progress| run.surviving(progress, |run| run.save(progress)))?;
    }
    if !matches!(stepped, Err(Error::Cancelled)) {
        stepped?;
    }
    let summary = watch_patiently("counting", |progress| {
        run.surviving(progress, |run| {
            run.csv.as_mut().map_or(Ok(()), |csv| csv.add(&run.history, true))?;
            Summary::new(run.history.board(), seed, run.stepping.as_secs_f64(), progress)
        })
    })?;
    if size_is_ours && summary.touches_an_edge() {
        let Summary { width, height, .. } = summary;
        notice(format_args!(
            "the pattern has reached the edge of the {width}x{height} board; --size gives it more room"
        ));
    }
    report(&args, summary, run.stable)?;
    if interrupted() {
        return Err(Error::Refused(format!("interrupted at generation {generation}")).into());
    }
    Ok(())
}

fn report(args: &Args, summary: Summary, stable: Option<Stable>) -> Result<()> {
    if args.json {
        let (stable_since, period) = stable.map(|stable| (stable.since.0, stable.period)).unzip();
        return print_json(&Report { summary, stable_since, period, died: stable.is_some_and(|stable| stable.died) });
    }
    let verdict = args.until_stable.then(|| stable.map_or("not yet".into(), |stable| stable.to_string()));
    let text = [summary.text(), fields([("stable", verdict)])].join("\n");
    if is_stdout(&args.output) || is_stdout(&args.csv) {
        text.lines().for_each(notice);
        return Ok(());
    }
    print(text.trim_end())
}
