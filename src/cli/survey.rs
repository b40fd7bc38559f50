//! `teralife survey`.

use std::path::PathBuf;

use teralife_core::text::parse_count;
use teralife_formats::{rule_search::RuleSearch, safe_file};

use super::{
    Failure, Outcome,
    board_args::BoardArgs,
    rule_list,
    shard::parse_shard,
    watch::{catch_interrupts, watch},
};
use crate::{SurveyJob, survey::MOST_GENERATIONS};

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
    u32::try_from(parse_count(text)?).ok().filter(|&count| count <= MOST_GENERATIONS).ok_or("expected at most 2^31")
}

pub fn main(args: Args) -> Outcome {
    let setup = args.board.read()?;
    setup.check_output(&args.output, std::slice::from_ref(&args.rules))?;
    let rules = rule_list::read(&args.rules, &RuleSearch::in_folders(&setup.overrides.rule_folders))?;
    if !safe_file::is_stream(&args.output) {
        catch_interrupts();
    }
    let Args { generations, shard, force, .. } = args;
    let output = Some(args.output);
    watch("surveying", |progress| {
        SurveyJob { setup: setup.progress(progress), rules, generations, shard, output, force }.rows()
    })
    .map(drop)
    .map_err(Failure::of_resumable)
}
