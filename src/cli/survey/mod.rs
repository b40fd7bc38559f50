//! `teralife survey`.

mod bookmark;
mod rule_list;

use std::path::PathBuf;

use bookmark::SurveyBookmark;
use teralife_core::{
    Error as CoreError,
    grid::Size,
    progress::Progress,
    rule::Rule,
    text::{csv_cell, grouped, parse_count, seed_clause},
};
use teralife_formats::{
    Error as FileError,
    rule_search::RuleSearch,
    safe_file::{self, Bookmark, EarlierRow, ResumableRows},
};
use teralife_sim::{
    Error, Result,
    analysis::survey::{Survey, Verdict},
    simulation::InitialState,
};

use super::{
    Failure, Outcome,
    board_args::{BoardArgs, config, plan},
    job_files,
    output::notice,
    shard::parse_shard,
    watch::{catch_interrupts, watch},
};

const HEADER: &[&str] = &["rule", "population", "density", "activity", "period", "outcome"];
const EXAMPLES: &str = "\
Examples:
  teralife survey --rules all --size 64 --edges wrap --seed 1 -g 100 -o all.csv
  teralife survey --rules all --seed 1 -g 1000 --shard 3/16 -o part-3.csv
The same command goes on with a survey that was interrupted.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// All 262,144 Life-like rules, or a file with a rule a line
    #[arg(long, value_name = "all|FILE", conflicts_with = "rule")]
    rules: PathBuf,
    /// The generation that is judged
    #[arg(short, long, value_name = "N", value_parser = parse_generations)]
    generations: u32,
    /// The CSV file, with a row a rule; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Do only the I-th of N parts, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard, default_value = "1/1")]
    shard: (usize, usize),
    /// Start afresh, whatever OUT holds
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    board: BoardArgs,
}

fn parse_generations(text: &str) -> Result<u32, &'static str> {
    u32::try_from(parse_count(text)?).ok().filter(|&count| count <= 1 << 31).ok_or("expected at most 2^31")
}

fn row(rule: &Rule, verdict: &Verdict, cells: u64) -> [String; 6] {
    let share = |count: u64| (count as f64 / verdict.grown_to.unwrap_or(cells) as f64).to_string();
    [
        csv_cell(&rule.to_string()),
        verdict.population.to_string(),
        share(verdict.population),
        share(verdict.changed),
        verdict.period.map_or(String::new(), |period| period.to_string()),
        verdict.outcome().to_string(),
    ]
}

fn is_row_of(row: &str, rule: &Rule) -> bool {
    let rest = row.trim_start_matches(['"', '\'']).strip_prefix(rule.to_string().trim_start_matches('\''));
    rest.is_some_and(|rest| rest.starts_with([',', '"']))
}

fn write_rows(
    mut survey: Survey,
    initial: &InitialState,
    rules: &[Rule],
    out: &mut ResumableRows,
    progress: &Progress,
) -> Result<()> {
    let count = grouped(rules.len() as u64);
    let seed = seed_clause(initial.seed());
    notice(format_args!("{count} rules on {}{seed}, with the {} engine", initial.spec.size(), survey.engine()));
    let mut done = rules.len().min(out.done as usize);
    for batch in rules[done..].chunks(survey.batch_size()) {
        progress.report(done as u64, rules.len() as u64)?;
        for (rule, verdict) in batch.iter().zip(survey.judge(batch, progress)?) {
            out.file.add(&row(rule, &verdict, initial.spec.size().cells()))?;
        }
        out.file.flush()?;
        done += batch.len();
    }
    Ok(())
}

pub fn main(args: Args) -> Outcome {
    let (part, parts) = args.shard;
    let pattern = args.board.open()?;
    let mut overrides = args.board.overrides(pattern.as_ref())?;
    if parts > 1 && overrides.seed.is_none() && (pattern.is_none() || overrides.density.is_some()) {
        return Err(Failure::WrongCall("--shard needs --seed, so that every part has the same soup".into()));
    }
    if [&args.rules].into_iter().chain(&args.board.file).any(|input| safe_file::is_same(input, &args.output)) {
        return Err(Failure::WrongCall("-o names one of the input files".into()));
    }
    safe_file::check_writable(&args.output)?;
    let search = RuleSearch::in_folders(&overrides.rule_folders);
    let rules: Vec<_> = rule_list::read(&args.rules, &search)?.into_iter().skip(part - 1).step_by(parts).collect();
    let has_results = !args.force && job_files::holds_results(&args.output);
    let earlier = SurveyBookmark::left_beside(&args.output).filter(|_| has_results);
    overrides.seed = overrides.seed.or(earlier.as_ref().and_then(|earlier| earlier.seed));
    let initial = plan(pattern, &overrides, Size::new(64, 64)?)?;
    // Check every option before the output is opened.
    let survey = Survey::new(config(args.board.factory()), &initial, args.generations)?;
    let bookmark = SurveyBookmark::new(&initial, args.generations, &rules)?;
    let is_resumable = !safe_file::is_stream(&args.output);
    if is_resumable {
        catch_interrupts();
    }
    let mut out = match earlier.is_some_and(|earlier| earlier.matches(&bookmark)) {
        _ if !has_results => ResumableRows::start(&args.output, HEADER, &bookmark)?,
        true => {
            let mut expected = rules.iter();
            ResumableRows::go_on(&args.output, HEADER, &bookmark, |row| match expected.next() {
                Some(rule) if is_row_of(row, rule) => EarlierRow::EndsPart,
                _ => EarlierRow::Foreign,
            })?
        }
        false => return Err(Error::File(FileError::OtherJob { path: args.output, job: SurveyBookmark::JOB }).into()),
    };
    if has_results && out.done == rules.len() as u64 {
        notice("this survey is done already; --force runs it again");
        return Ok(out.finish()?);
    }
    if out.done > 0 {
        notice(format_args!("going on after the {} rules that are done", grouped(out.done)));
    }
    match watch("surveying", |progress| write_rows(survey, &initial, &rules, &mut out, progress)) {
        Err(Error::Core(CoreError::Cancelled)) => {
            Err(Failure::Failed("interrupted; the same command goes on from here".into()))
        }
        written => Ok(written.and_then(|()| Ok(out.finish()?))?),
    }
}
