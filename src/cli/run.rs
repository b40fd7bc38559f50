//! `teralife run`.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::Serialize;
use teralife_core::{
    Generation, Progress,
    text::{fields, grouped, parse_count, printable},
};
use teralife_formats::{Encoding, Format, Pattern, safe_file};
use teralife_sim::{
    Conflict, Edit, EngineFactory, Error, InitialState, Next, Result, Simulation,
    stability::{StabilityDetector, Stable},
};

use super::{
    Failure, Outcome,
    board_args::BoardArgs,
    output::{Summary, notice, print, print_json},
    populations::PopulationLog,
    shard::parse_seeds,
    watch::{catch_interrupts, interrupted, watch, watch_patiently},
};
use crate::job_files;

const EXAMPLES: &str = "\
Examples:
  teralife run --pattern r-pentomino -g 1103
  teralife run --size 65536 --seed 1 -g 100000 -o soup.tlife --checkpoint-every 10000
  teralife run soup.tlife --to 100000 -o soup.tlife
  teralife run --size 64 --edges wrap --until-stable --csv population.csv
  teralife run --size 256 --edges wrap --seeds 1..100 -g 1000 --every 10 --csv curves.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The generations to step
    #[arg(short, long, value_name = "N", value_parser = parse_count, required_unless_present_any = ["to", "until_stable"])]
    generations: Option<u64>,
    /// Step until this generation, as when going on from a checkpoint
    #[arg(long, value_name = "GENERATION", value_parser = parse_count, conflicts_with = "generations")]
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
    #[arg(long, value_name = "N", requires = "output", value_parser = parse_positive_count)]
    checkpoint_every: Option<u64>,
    /// Stream generation, population and density here
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Generations between rows of the CSV
    #[arg(long, value_name = "N", default_value = "1", requires = "csv", value_parser = parse_positive_count)]
    every: u64,
    /// Run the soup of each seed from A to B inclusive; the CSV then has a seed column
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, conflicts_with_all = ["seed", "output"])]
    seeds: Option<RangeInclusive<u64>>,
    /// Replace files even if something that they hold would be lost
    #[arg(long)]
    force: bool,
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
    /// `stable_since`, `period` and `died` are null or false unless `--until-stable` found the board dead or repeating.
    stable_since: Option<u64>,
    period: Option<u64>,
    died: bool,
    #[serde(skip)]
    stable: Option<Stable>,
}

/// The result of `--seeds`.
#[derive(Serialize)]
struct Reports {
    runs: Vec<Report>,
}

pub fn parse_positive_count(text: &str) -> Result<u64, &'static str> {
    Some(parse_count(text)?).filter(|&count| count > 0).ok_or("expected at least 1")
}

pub fn is_stdout(path: &Option<PathBuf>) -> bool {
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
        if self.checkpoint_every.is_some() && !encoding.format.holds_whole_board() {
            return wrong("--checkpoint-every needs a file that holds the whole board: .tlife, .rle or .mc");
        }
        if self.checkpoint_every.is_some() && safe_file::is_stream(path) {
            return wrong("--checkpoint-every needs a file that can be read back, not a pipe or a device");
        }
        Ok(Some((path, encoding)))
    }

    /// Prints a result, on standard error if a file has standard output.
    fn say(&self, text: &str) -> Result<()> {
        if is_stdout(&self.output) || is_stdout(&self.csv) {
            text.lines().for_each(notice);
            return Ok(());
        }
        print(text.trim_end())
    }

    /// Refuses a save that cannot hold the board or would destroy a part of the input. Prints what other saves drop.
    fn check_save(&self, path: &Path, encoding: Encoding, initial: &InitialState) -> Outcome {
        let rule = &initial.spec.rule;
        let source = initial.pattern.as_deref();
        encoding.check(rule, initial.spec.reported(None).width)?;
        if !self.force && job_files::holds_results(path) {
            return Err(job_files::other_job(path, "run").into());
        }
        if let Some((source, file)) = source.zip(self.board.file.as_deref()).filter(|_| !self.force) {
            encoding.check_replacing(path, rule, source, file)?;
        }
        if self.checkpoint_every.is_some() && source.is_some_and(|source| encoding.drops_table_of(source, rule)) {
            return Err(Failure::WrongCall(
                "--checkpoint-every needs a file that holds the rule's table: .tlife or .rle".into(),
            ));
        }
        encoding.losses(rule, source).into_iter().for_each(notice);
        Ok(())
    }
}

/// The state of a run: what to write and check at each pause.
struct Run<'a> {
    args: &'a Args,
    destination: Option<(&'a Path, Encoding)>,
    csv: Option<PopulationLog>,
    detector: Option<StabilityDetector>,
    stable: Option<Stable>,
    first: Generation,
    last: Generation,
    stepping: Duration,
}

impl Run<'_> {
    /// Steps the board, and keeps whatever it has come to. Gives its report, and the failure that stopped it early, if one did.
    fn finish(&mut self, simulation: &mut Simulation) -> Outcome<(Report, Option<Failure>)> {
        self.detector = self.args.until_stable.then(StabilityDetector::default);
        self.stable = None;
        let seed = simulation.timeline().origin().seed();
        let stepped = watch("stepping", |progress| self.step(simulation, progress));
        // Whatever stopped the run, its generations are worth keeping, unless a failed device has taken the cells.
        let stepped = match stepped {
            Err(error) if simulation.is_behind() => return Err(error.into()),
            stepped => stepped,
        };
        let is_last = self.args.seeds.is_none();
        let record =
            |csv: &mut PopulationLog| csv.add(simulation).and_then(|()| if is_last { csv.sync() } else { Ok(()) });
        let recorded = self.csv.as_mut().map_or(Ok(()), record);
        watch_patiently("saving", |progress| self.save_or_rescue(simulation, progress))?;
        let out_of_room = match stepped {
            Err(error) if error.is_out_of_room() => Some(error),
            Err(error) if !error.is_cancelled() => return Err(error.into()),
            _ => None,
        };
        recorded?;
        let summary = watch_patiently("counting", |progress| {
            simulation.inspect(progress, |board| {
                Summary::of(board.cells(), board.engine_info(), board.generation(), progress)
            })
        })?;
        let touched_edge_at = out_of_room.as_ref().map(|_| summary.generation);
        let interruption =
            interrupted().then(|| Failure::Failed(format!("interrupted at generation {}", summary.generation)));
        let summary = Summary { seed, touched_edge_at, seconds: self.stepping.as_secs_f64(), ..summary };
        let stable = self.stable;
        let (stable_since, period) = stable.map(|stable| (stable.since, stable.period)).unzip();
        let report = Report { summary, stable_since, period, died: stable.is_some_and(|stable| stable.died), stable };
        Ok((report, out_of_room.map(Failure::from).or(interruption)))
    }

    /// Runs the soup of each seed, on a board that has the first.
    fn finish_seeds(&mut self, simulation: &mut Simulation, seeds: RangeInclusive<u64>) -> Outcome {
        let initial = simulation.timeline().origin().clone();
        let mut runs = Vec::new();
        let mut stop = None;
        for seed in seeds {
            if initial.seed() != Some(seed) {
                watch_patiently("loading", |progress| {
                    simulation.edit(Edit::Restart(initial.reseeded(seed)), progress)
                })?;
            }
            self.csv.iter_mut().for_each(|csv| csv.start_soup(seed, self.first));
            let report;
            (report, stop) = self.finish(simulation)?;
            if self.args.json {
                runs.push(report);
            } else {
                let Summary { generation, population, digest, .. } = report.summary;
                let verdict = report.stable.map_or(String::new(), |stable| format!("; {stable}"));
                let [generation, population] = [grouped(generation), grouped(population)];
                self.args.say(&format!(
                    "seed {seed}: generation {generation}, population {population}, digest {digest}{verdict}"
                ))?;
            }
            if stop.is_some() {
                break;
            }
        }
        self.csv.as_mut().map_or(Ok(()), PopulationLog::sync)?;
        if self.args.json {
            print_json(&Reports { runs })?;
        }
        stop.map_or(Ok(()), Err)
    }

    fn save(&self, simulation: &mut Simulation, progress: &Progress) -> Result<()> {
        let Some((path, encoding)) = self.destination else { return Ok(()) };
        simulation.with_contents(None, progress, |contents| contents.save(path, encoding, progress))
    }

    /// Saves the board. If the cells prove to be over the format's limit, a snapshot is saved beside the output.
    fn save_or_rescue(&self, simulation: &mut Simulation, progress: &Progress) -> Result<()> {
        let saved = self.save(simulation, progress);
        if matches!(&saved, Err(Error::File(error)) if error.is_over_format_limit())
            && simulation.generation() != self.first
            && let Some((path, _)) = self.destination.filter(|(path, _)| !safe_file::is_stream(path))
            && let Some(spare) =
                (1..).map(|n| path.with_added_extension(format!("{n}.tlife"))).find(|name| !name.exists())
        {
            let snapshot = Encoding::of(Format::Snapshot);
            simulation.with_contents(None, progress, |contents| contents.save(&spare, snapshot, progress))?;
            notice(format_args!("the board is saved as {} instead", printable(&spare.to_string_lossy())));
        }
        saved
    }

    /// Steps to the end, or until cancelled.
    fn step(&mut self, simulation: &mut Simulation, progress: &Progress) -> Result<()> {
        let start = Instant::now();
        let mut paused = Duration::ZERO;
        let outcome = simulation.run_with_pauses(self.last, progress, |simulation| {
            let pause_start = Instant::now();
            let next = self.pause(simulation, progress)?;
            if let Next::After(count) = next {
                simulation.prepare(count.min(simulation.generation().until(self.last)))?;
            }
            paused += pause_start.elapsed();
            Ok(next)
        });
        self.stepping = start.elapsed().saturating_sub(paused);
        outcome
    }

    fn pause(&mut self, simulation: &mut Simulation, progress: &Progress) -> Result<Next> {
        let done = self.first.until(simulation.generation());
        let until_row = self.csv.as_mut().map(|csv| csv.observe(simulation)).transpose()?;
        if let Some(detector) = &mut self.detector {
            self.stable = detector.observe(simulation, progress)?;
        }
        if self.stable.is_some() || simulation.generation() == self.last {
            return Ok(Next::Stop);
        }
        if let (Some(every), Some((path, _)), 1..) = (self.args.checkpoint_every, self.destination, done)
            && done.is_multiple_of(every)
        {
            self.csv.as_mut().map_or(Ok(()), |csv| csv.mark_checkpoint(simulation))?;
            self.save(simulation, progress)?;
            simulation.start_from(Pattern::open(path, progress)?);
        }
        let until_checkpoint = self.args.checkpoint_every.map(|every| every - done % every);
        let until_look = self.detector.as_mut().map(|detector| detector.next_look(simulation, self.last, progress));
        let waits = [until_row, until_checkpoint, until_look.transpose()?];
        Ok(Next::After(waits.into_iter().flatten().min().unwrap_or(u64::MAX)))
    }
}

pub fn main(args: Args) -> Outcome {
    let destination = args.destination()?;
    destination.iter().map(|(path, _)| *path).chain(args.csv.as_deref()).try_for_each(safe_file::check_writable)?;
    let seed = args.seeds.as_ref().map(|seeds| *seeds.start()).or(args.board.seed);
    let mut setup = args.board.read()?;
    setup.overrides.seed = seed;
    let initial = setup.initial(4096)?;
    if args.seeds.is_some() && initial.soup.is_none() {
        return Err(Conflict::SeedsNeedSoup.into());
    }
    destination.map_or(Ok(()), |(path, encoding)| args.check_save(path, encoding, &initial))?;

    let first = initial.generation;
    let last = match (args.generations, args.to) {
        (Some(count), _) => {
            let too_far = || Failure::Failed(format!("{count} generations after {first} is past 2^64 - 1"));
            first.0.checked_add(count).ok_or_else(too_far)?
        }
        (_, Some(to)) if to < first.0 => {
            return Err(Failure::Failed(format!("the board is at generation {first}, past {to}")));
        }
        (_, to) => to.unwrap_or(u64::MAX),
    };

    catch_interrupts();
    let config = args.board.config(EngineFactory { dense: args.no_skip, ..args.board.factory() });
    let mut simulation = watch_patiently("loading", |progress| Simulation::load(config, initial, progress))?;
    let csv = args.csv.as_deref().map(|path| match args.seeds {
        Some(_) => PopulationLog::for_seeds(path, args.every, args.force),
        None => watch("checking", |progress| {
            PopulationLog::open(path, args.every, Generation(last), args.force, &mut simulation, progress)
        }),
    });
    let mut run = Run {
        args: &args,
        destination,
        csv: csv.transpose()?,
        detector: None,
        stable: None,
        first,
        last: Generation(last),
        stepping: Duration::ZERO,
    };
    if let Some(seeds) = args.seeds.clone() {
        return run.finish_seeds(&mut simulation, seeds);
    }
    let (report, stop) = run.finish(&mut simulation)?;
    if args.json {
        print_json(&report)?;
    } else {
        let verdict = args.until_stable.then(|| report.stable.map_or("not yet".into(), |stable| stable.to_string()));
        args.say(&[report.summary.text(), fields([("stable", verdict)])].join("\n"))?;
    }
    stop.map_or(Ok(()), Err)
}
