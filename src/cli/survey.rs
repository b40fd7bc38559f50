//! `teralife survey`.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    Failure, Outcome,
    board_args::{BoardArgs, plan},
    output::notice,
    watch::{catch_interrupts, watch},
};
use crate::{
    editor::{Board, Recipe},
    engine::{EngineKind, Setup},
    error::{Error, Result},
    grid::Size,
    progress::Progress,
    rule::{Counts, Neighbourhood, Rule},
    safe_file,
    survey::{Fate, Survey},
    text::{grouped, printable},
};

const HEADER: &str = "rule,population,density,activity,period,outcome\n";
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
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=1 << 31))]
    generations: u32,
    /// The CSV file, with a row a rule; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Do only the I-th of N parts, counted from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard, default_value = "1/1")]
    shard: (usize, usize),
    #[command(flatten)]
    board: BoardArgs,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers.filter(|&(part, parts)| (1..=parts).contains(&part)).ok_or("expected I/N with I from 1 to N, such as 3/16")
}

fn read_rules(path: &Path) -> Result<Vec<Rule>> {
    if path == Path::new("all") {
        let counts = (0..1u32 << 18).map(|bits| Counts { birth: (bits >> 9) as u16, survival: (bits & 511) as u16 });
        return Ok(counts.map(|counts| Rule::totalistic(counts, Neighbourhood::Moore, 2)).collect());
    }
    let text = if path == Path::new("-") { io::read_to_string(io::stdin()) } else { fs::read_to_string(path) };
    let text = text.map_err(|cause| Error::Io(cause).in_file("read", path))?;
    let lines =
        (1..).zip(text.trim_start_matches('\u{feff}').lines().map(|line| line.split('#').next().unwrap_or_default()));
    let parse = |(number, line): (u32, &str)| {
        let place = |error: &crate::RuleError| format!("{}:{number}:{}", path.display(), error.position() + 1);
        line.parse().map_err(|error| Error::Pattern { place: place(&error), cause: error.to_string() })
    };
    let rules = lines.filter(|(_, line)| !line.trim().is_empty()).map(parse).collect::<Result<Vec<_>>>()?;
    if rules.is_empty() {
        return Err(Error::Pattern {
            place: path.display().to_string(),
            cause: "expected a rule a line, and found none".into(),
        });
    }
    Ok(rules)
}

/// What an unfinished survey leaves beside its output, so that only the same survey goes on with it.
#[derive(Serialize, Deserialize, PartialEq)]
struct Bookmark {
    seed: Option<u64>,
    start: String,
    edges: String,
    generations: u32,
}

fn row(rule: &Rule, fate: &Fate, cells: u64) -> String {
    let share = |count: u64| count as f64 / cells as f64;
    let period = fate.period.map_or(String::new(), |period| period.to_string());
    format!(
        "{rule},{},{},{},{period},{}\n",
        fate.population,
        share(fate.population),
        share(fate.changed),
        fate.outcome()
    )
}

/// The output, ready for more rows, and how many of `rules` it has already.
fn open_output(path: &Path, rules: &[Rule], resumes: bool) -> io::Result<(File, usize)> {
    let text = if resumes { fs::read_to_string(path).unwrap_or_default() } else { String::new() };
    let rows = text.strip_prefix(HEADER).unwrap_or_default().split_inclusive('\n').zip(rules);
    let whole = rows.take_while(|(row, rule)| row.ends_with('\n') && row.starts_with(&format!("{rule},")));
    let (done, length) = whole.fold((0, HEADER.len()), |(done, length), (row, _)| (done + 1, length + row.len()));
    if done > 0 {
        File::options().write(true).open(path)?.set_len(length as u64)?;
        return Ok((File::options().append(true).open(path)?, done));
    }
    let mut file = File::create(path)?;
    file.write_all(HEADER.as_bytes()).map(|()| (file, 0))
}

fn survey(
    args: &Args,
    recipe: &Recipe,
    rules: &[Rule],
    done: usize,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let mut survey = Survey::new(args.board.setup(), recipe, args.generations)?;
    let (count, seed) =
        (grouped(rules.len() as u64), recipe.seed().map_or(String::new(), |seed| format!(", seed {seed}")));
    notice(format_args!("{count} rules on {}{seed}, with the {} engine", recipe.spec.size, survey.engine()));
    let mut done = done;
    for batch in rules[done..].chunks(survey.batch_size()) {
        progress.report(done as u64, rules.len() as u64)?;
        let fates = match survey.judge(batch, progress) {
            Err(failure @ Error::Device(_)) => {
                notice(format_args!("{failure}. The survey goes on with the CPU"));
                survey = Survey::new(Setup { kind: EngineKind::Cpu, ..args.board.setup() }, recipe, args.generations)?;
                survey.judge(batch, progress)
            }
            fates => fates,
        };
        let rows: String =
            batch.iter().zip(&fates?).map(|(rule, fate)| row(rule, fate, recipe.spec.size.cells())).collect();
        out.write_all(rows.as_bytes())?;
        done += batch.len();
    }
    Ok(())
}

pub fn main(args: Args) -> Outcome {
    let (part, parts) = args.shard;
    let (pattern, mut wishes) = (args.board.open()?, args.board.wishes()?);
    if parts > 1 && wishes.seed.is_none() && (pattern.is_none() || wishes.density.is_some()) {
        return Err(Failure::WrongCall("--shard needs --seed, so that every part has the same soup".into()));
    }
    safe_file::check_writable(&args.output)?;
    let rules: Vec<_> = read_rules(&args.rules)?.into_iter().skip(part - 1).step_by(parts).collect();
    let bookmark_path = args.output.with_added_extension("resume");
    let left: Option<Bookmark> = fs::read(&bookmark_path).ok().and_then(|json| serde_json::from_slice(&json).ok());
    wishes.seed = wishes.seed.or(left.as_ref().and_then(|left| left.seed));
    let recipe = plan(pattern, &wishes, Size::new(64, 64)?)?;
    if args.output == Path::new("-") || fs::metadata(&args.output).is_ok_and(|metadata| !metadata.is_file()) {
        return Ok(safe_file::write(&args.output, |out| {
            out.write_all(HEADER.as_bytes())?;
            watch("surveying", |progress| survey(&args, &recipe, &rules, 0, out, progress))
        })?);
    }

    let start =
        Board::new(&mut Setup::of(EngineKind::Cpu), &recipe, &Progress::new())?.engine.digest(&Progress::new())?;
    let bookmark =
        Bookmark { seed: recipe.seed(), start, edges: recipe.spec.edges.to_string(), generations: args.generations };
    let name = printable(&args.output.to_string_lossy());
    if left.as_ref().is_some_and(|left| *left != bookmark) && args.output.exists() {
        let cause = format!("{name} holds part of a survey of another board or length; finish that, or delete it");
        return Err(Error::Refused(cause).into());
    }
    let (mut file, done) = open_output(&args.output, &rules, left.is_some())
        .map_err(|cause| Error::Io(cause).in_file("write", &args.output))?;
    safe_file::write_json(&bookmark_path, &bookmark)?;
    if done > 0 {
        notice(format_args!("going on after the {} rules that {name} has", grouped(done as u64)));
    }
    catch_interrupts();
    match watch("surveying", |progress| survey(&args, &recipe, &rules, done, &mut file, progress))
        .and_then(|()| Ok(file.sync_all()?))
    {
        Err(Error::Cancelled) => Err(Error::Refused("interrupted; the same command goes on from here".into()).into()),
        Err(error) => Err(error.in_file("write", &args.output).into()),
        Ok(()) => Ok(fs::remove_file(bookmark_path)?),
    }
}
