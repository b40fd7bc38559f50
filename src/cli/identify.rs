//! `teralife identify`.

use teralife_core::{
    Bounds, EngineKind, Progress,
    text::{grouped, parse_count},
};
use teralife_sim::{
    EngineFactory, InitialState, Result, Simulation,
    identify::{HIGHEST_LIMIT, IDENTIFY_LIMIT, check_size, identify},
    plane::Conditions,
};

use super::{
    Outcome,
    board_args::BoardArgs,
    output::{notice, print, print_json},
    watch::watch,
};
use crate::Identification;

/// The side of a soup that is given no size, which is the side of Catagolue's soups.
const SOUP_SIDE: u64 = 16;
const EXAMPLES: &str = "\
The pattern is run on the infinite plane, whatever its board.

Examples:
  teralife identify --pattern xq4_6frc
  teralife identify --pattern r-pentomino
  teralife identify found.rle --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Give up after so many generations
    #[arg(short, long, value_name = "LIMIT", default_value_t = IDENTIFY_LIMIT, value_parser = parse_limit)]
    generations: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArgs,
}

fn parse_limit(text: &str) -> Result<u64, String> {
    Some(parse_count(text)?)
        .filter(|&limit| limit <= HIGHEST_LIMIT)
        .ok_or(format!("expected at most {}", grouped(HIGHEST_LIMIT)))
}

fn identified(initial: InitialState, limit: u64, progress: &Progress) -> Result<Identification> {
    let bounds = initial.soup.iter().map(|&(_, patch)| patch).fold(initial.focus(), Bounds::union);
    let rule = initial.spec.rule;
    // A fixed board may be far larger than its pattern, and is then not worth making.
    let alone = initial.pattern.as_ref().filter(|pattern| initial.soup.is_none() && pattern.bounds.is_some());
    // What differs from the background, and which way up a triangle is, can only be told on the board.
    if let Some(pattern) =
        alone.filter(|_| !initial.spec.grows() && !rule.births_from_nothing() && !rule.is_triangular())
    {
        check_size(bounds)?;
        let conditions = Conditions::on_plane(rule, initial.generation);
        let found = identify(&pattern.bitmap(bounds, rule.states())?, bounds.corner(), conditions, limit, progress)?;
        return Ok(Identification::new(found, initial.generation, rule, initial.seed()));
    }
    if initial.soup.is_some() {
        check_size(bounds)?;
    }
    let mut simulation = Simulation::load(EngineFactory::of(EngineKind::Cpu), initial, progress)?;
    Identification::of_board(&mut simulation, limit, progress)
}

pub fn main(args: Args) -> Outcome {
    let initial = args.board.initial(SOUP_SIDE)?;
    if initial.spec.topology.has_joins() {
        notice("the pattern is identified on the infinite plane, without its board's joins");
    }
    let report = watch("identifying", |progress| identified(initial, args.generations, progress))?;
    Ok(if args.json { print_json(&report) } else { print(report) }?)
}
