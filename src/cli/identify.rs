//! `teralife identify`.

use serde::Serialize;
use teralife_core::{
    engine::EngineKind,
    grid::{Bitmap, Coord, Generation, Topology},
    text::{grouped, parse_count},
};
use teralife_sim::{
    Result,
    analysis::identify::{HIGHEST_LIMIT, IDENTIFY_LIMIT, Identification, Kind, check_size, identify},
    engines::EngineFactory,
    simulation::{InitialState, Simulation},
};

use super::{
    Outcome,
    board_args::{BoardArgs, config},
    census::report::{Object, table},
    output::{fields, notice, print, print_json},
    watch::watch,
};

/// That of Catagolue's soups.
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

/// The names are the JSON keys, which are a contract.
#[derive(Serialize)]
struct Report {
    kind: String,
    period: Option<u64>,
    displacement: Option<[i64; 2]>,
    speed: Option<String>,
    apgcode: Option<String>,
    name: Option<&'static str>,
    settles_at: Option<u64>,
    population: Option<[u64; 2]>,
    heat: Option<f64>,
    direction: Option<&'static str>,
    size: Option<[u64; 2]>,
    objects: Vec<Object>,
    generations: u64,
    rule: String,
    seed: Option<u64>,
}

impl Report {
    fn new(found: &Identification, initial: &InitialState) -> Self {
        Self {
            kind: found.kind.to_string(),
            period: found.period,
            displacement: found.displacement.map(|way| [way.x, way.y]),
            speed: found.speed(),
            apgcode: found.apgcode.clone(),
            name: found.name,
            settles_at: found.settles_at.map(|count| initial.generation.plus(count).0),
            population: found.population,
            heat: found.heat,
            direction: found.direction(),
            size: found.size,
            objects: found.objects.iter().map(Object::of).collect(),
            generations: found.generations,
            rule: initial.spec.rule.to_string(),
            seed: initial.seed(),
        }
    }

    fn text(&self, found: &Identification, first: Generation) -> String {
        let kind = found.kind;
        let [population, heat, size] = found.figures();
        let summary = fields([
            ("kind", Some(self.kind.clone())),
            ("name", self.name.map(String::from)),
            ("apgcode", self.apgcode.clone()),
            ("period", self.period.map(grouped)),
            (
                "speed",
                self.speed.as_ref().zip(self.direction).map(|(speed, direction)| format!("{speed}, {direction}")),
            ),
            ("displacement", self.displacement.filter(|&way| way != [0, 0]).map(|[x, y]| format!("{x}, {y}"))),
            (
                if kind == Kind::Dies { "dies at" } else { "settles at" },
                self.settles_at.filter(|&at| at > first.0).map(grouped),
            ),
            population,
            heat,
            size,
            ("gave up after", (kind == Kind::Unknown).then(|| format!("{} generations", grouped(self.generations)))),
            ("rule", Some(self.rule.clone())),
            ("seed", self.seed.map(|seed| seed.to_string())),
        ]);
        let is_several = self.objects.iter().map(|object| object.count).sum::<u64>() > 1;
        if is_several { format!("{summary}\n\n{}", table(&self.objects)) } else { summary }
    }
}

/// The live cells, and the corner of their box.
fn cells_of(initial: &InitialState) -> Result<(Bitmap, Coord)> {
    let extent = initial.spec.extent;
    let area = initial.soup.iter().map(|&(_, area)| area).fold(initial.focus(), |all, area| all.union(area));
    let bounds = extent.bounds_of(area);
    let rule = initial.spec.rule;
    let cells = match &initial.pattern {
        Some(pattern) if initial.soup.is_none() && pattern.bounds.is_none() => Bitmap::new(1, 1, rule.planes()),
        // A pattern that is far from the origin has a board that is far larger than itself.
        Some(pattern) if initial.soup.is_none() => {
            check_size(bounds).and_then(|()| Ok(pattern.bitmap(bounds, rule.states())?))?
        }
        _ => {
            check_size(bounds)?;
            Simulation::new(config(EngineFactory::of(EngineKind::Cpu)), initial.clone())?.read(area)?
        }
    };
    Ok((cells, bounds.corner()))
}

pub fn main(args: Args) -> Outcome {
    let initial = args.board.initial(SOUP_SIDE)?;
    if initial.spec.topology != Topology::PLANE {
        notice("the pattern is identified on the infinite plane, without its board's joins");
    }
    let (cells, corner) = cells_of(&initial)?;
    let found =
        watch("identifying", |progress| identify(&cells, corner, initial.spec.rule, args.generations, progress))?;
    let report = Report::new(&found, &initial);
    Ok(if args.json { print_json(&report) } else { print(report.text(&found, initial.generation)) }?)
}
