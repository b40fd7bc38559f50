//! `teralife identify`.

use teralife_core::{
    Bitmap, Bounds, Coord, EngineKind,
    text::{grouped, parse_count},
};
use teralife_sim::{
    EngineFactory, InitialState, Result, Simulation,
    identify::{HIGHEST_LIMIT, IDENTIFY_LIMIT, check_size, identify},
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

/// Gives the live cells, and the corner of their box.
fn cells_of(initial: &InitialState) -> Result<(Bitmap, Coord)> {
    let bounds = initial.soup.iter().map(|&(_, patch)| patch).fold(initial.focus(), Bounds::union);
    let rule = initial.spec.rule;
    let cells = match initial.pattern.as_ref().filter(|_| initial.soup.is_none()) {
        Some(pattern) if pattern.bounds.is_none() => Bitmap::new(1, 1, rule.planes()),
        // A pattern that is far from the origin has a board that is far larger than itself.
        Some(pattern) => check_size(bounds).and_then(|()| Ok(pattern.bitmap(bounds, rule.states())?))?,
        None => {
            check_size(bounds)?;
            Simulation::new(EngineFactory::of(EngineKind::Cpu), initial.clone())?.read(bounds)?
        }
    };
    Ok((cells, bounds.corner()))
}

pub fn main(args: Args) -> Outcome {
    let initial = args.board.initial(SOUP_SIDE)?;
    if initial.spec.topology.has_joins() {
        notice("the pattern is identified on the infinite plane, without its board's joins");
    }
    let (cells, corner) = cells_of(&initial)?;
    let found =
        watch("identifying", |progress| identify(&cells, corner, initial.spec.rule, args.generations, progress))?;
    let report = Identification::new(found, initial.generation, initial.spec.rule, initial.seed());
    Ok(if args.json { print_json(&report) } else { print(report) }?)
}
