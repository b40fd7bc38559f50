//! `teralife search`.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use teralife_core::{
    CatagolueSymmetry, Progress, Symmetry,
    text::{grouped, parse_count},
};
use teralife_formats::safe_file;
use teralife_sim::search::Search;

use super::{
    Failure, Outcome,
    advice::notice_with_advice,
    board_args::EngineArgs,
    file_args::FileArgs,
    output::{notice, print, print_json},
    run::is_stdout,
    shard::parse_shard,
    watch::{catch_interrupts, interrupted},
};
use crate::{SearchJob, Setup};

const EXAMPLES: &str = "\
Examples:
  teralife search -o haul.txt
  teralife search --rule 'Day & Night' --symmetry D2_+1 --soups 1e6
  teralife search --root k_lab --soups 1e9 --shard 3/16 -o part-3.txt
  teralife search --merge part-*.txt -o all.txt
The same command goes on with a haul that was interrupted. Nothing is uploaded.";

/// The time between two lines that give the rate, where standard error is no terminal.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Any rule that has a census [default: B3/S23]
    #[arg(long, value_name = "R")]
    rule: Option<String>,
    /// One of Catagolue's, such as C1, D2_+1, D8_4 or 8x32
    #[arg(long, value_name = "S", default_value = "C1")]
    symmetry: CatagolueSymmetry,
    /// What each soup's id starts with [default: the root in HAUL, or else a fresh one]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,
    /// Stop after the soups numbered 0 to N - 1 [default: at Ctrl+C]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    soups: Option<u64>,
    /// Do only the I-th of N parts of the soups, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard, default_value = "1/1")]
    shard: (usize, usize),
    /// Keep the haul here in apgsearch's layout, and go on from it; - is standard output
    #[arg(short, long, value_name = "HAUL")]
    output: Option<PathBuf>,
    /// Add up earlier hauls, and run nothing
    #[arg(long, value_name = "HAUL", num_args = 1.., conflicts_with_all = ["rule", "symmetry", "root", "soups", "shard"])]
    #[arg(conflicts_with_all = ["keep_going", "engine", "threads", "adapter"])]
    merge: Vec<PathBuf>,
    /// Go on even if most soups do not settle
    #[arg(long)]
    keep_going: bool,
    /// Start afresh, whatever HAUL holds
    #[arg(long, requires = "output")]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: FileArgs,
    #[command(flatten)]
    stepping: EngineArgs,
}

/// Shows how far a search has come: on one line of a terminal, or else on a new line now and then.
struct Meter {
    line: ProgressBar,
    start: Instant,
    /// The soups that were done at the start.
    first: Option<u64>,
    shown_at: Instant,
}

impl Meter {
    fn show(&mut self, search: &Search, has_end: bool) {
        let new = search.done - *self.first.get_or_insert(search.done);
        let wait = if self.line.is_hidden() { BETWEEN_LINES } else { Duration::from_millis(250) };
        if self.shown_at.elapsed() < wait {
            return;
        }
        self.shown_at = Instant::now();
        let end = if has_end { format!(" of {}", grouped(search.numbers.count)) } else { String::new() };
        let rate = grouped((new as f64 / self.start.elapsed().as_secs_f64()).round() as u64);
        let kinds = crate::census::kinds(search.haul.finds.len());
        let text = format!("{}{end} soups, {rate} a second, {kinds}", grouped(search.done));
        if self.line.is_hidden() { notice(text) } else { self.line.set_message(text) }
    }
}

pub fn main(args: Args) -> Outcome {
    let has_haul_on_stdout = is_stdout(&args.output);
    if args.json && has_haul_on_stdout {
        return Err(Failure::WrongCall("only one of -o - and --json can have standard output".into()));
    }
    let can_go_on = args.output.as_deref().is_some_and(|path| !safe_file::is_stream(path));
    let line = ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{msg}").unwrap_or(ProgressStyle::default_spinner()));
    let mut meter = Meter { line: line.clone(), start: Instant::now(), first: None, shown_at: Instant::now() };
    let progress = Progress::new();
    let mut setup = Setup {
        rule: args.rule,
        listener: Some(Arc::new(move |told| line.suspend(|| notice(notice_with_advice(told))))),
        ..args.stepping.setup().progress(&progress).symmetry(Symmetry::Catagolue(args.symmetry))
    };
    setup.overrides.rule_folders = args.reading.rule_path;
    let Args { root, soups, shard, output, force, keep_going, .. } = args;
    let merged = Some(args.merge).filter(|paths| !paths.is_empty());
    if merged.is_none() {
        catch_interrupts();
    }
    let outcome =
        SearchJob { setup, root, soups, shard, merged, output, force, keep_going }.run_as_far_as_possible(|search| {
            if interrupted() {
                progress.cancel();
            }
            meter.show(search, soups.is_some());
        });
    meter.line.finish_and_clear();
    let (haul, stop) = outcome?;
    if args.json {
        print_json(&haul)?;
    } else if !has_haul_on_stdout && (haul.soups > 0 || stop.is_none()) {
        print(haul)?;
    }
    match stop {
        Some(error) if error.is_cancelled() && !can_go_on => Err(Failure::Failed("interrupted".into())),
        stop => stop.map_or(Ok(()), |error| Err(Failure::of_resumable(error))),
    }
}
