//! `teralife census`.

use std::{ops::RangeInclusive, path::PathBuf};

use teralife_core::text::parse_count;
use teralife_formats::safe_file;
use teralife_sim::census::SETTLE_LIMIT;

use super::{
    Failure, Outcome,
    board_args::BoardArgs,
    output::{print, print_json},
    run::is_stdout,
    shard::{parse_seeds, parse_shard},
    watch::{catch_interrupts, watch},
};
use crate::{CensusJob, census::Stepping};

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
    /// Step first until only objects are left, and no two will meet
    #[arg(long)]
    settle: bool,
    /// The most generations that --settle steps
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = SETTLE_LIMIT, requires = "settle")]
    settle_limit: u64,
    /// Also write the counts here as CSV; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Add up the soups of these seeds, from A to B inclusive
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, conflicts_with = "seed")]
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

pub fn main(args: Args) -> Outcome {
    let has_csv_on_stdout = is_stdout(&args.output);
    if args.json && has_csv_on_stdout {
        return Err(Failure::WrongCall("only one of -o - and --json can have standard output".into()));
    }
    let setup = args.board.read()?;
    let can_go_on = args.seeds.is_some() && args.output.as_deref().is_some_and(|path| !safe_file::is_stream(path));
    if can_go_on {
        catch_interrupts();
    }
    let stepping = if args.settle {
        Stepping::Settle(args.settle_limit)
    } else {
        Stepping::Generations(args.generations.unwrap_or(0))
    };
    let Args { seeds, shard, output, force, .. } = args;
    let merged = Some(args.merge).filter(|paths| !paths.is_empty());
    let label = if args.settle && seeds.is_none() { "settling" } else { "counting" };
    let (census, stop) = watch(label, |progress| {
        CensusJob { setup: setup.progress(progress), stepping, seeds, shard, merged, output, force }
            .run_as_far_as_possible()
    })
    .map_err(Failure::of_resumable)?;
    if args.json {
        print_json(&census)?;
    } else if !has_csv_on_stdout {
        print(census)?;
    }
    stop.map_or(Ok(()), |error| Err(error.into()))
}
