//! `teralife bench`.

mod report;
mod tune;
mod workload;

use report::{Report, Row, System};
use teralife_core::{Engine, EngineKind, Progress};
use teralife_gpu::engine::on_device;
use teralife_sim::{EngineFactory, InitialState, Result, timing::Timing};

use super::{
    Failure, Outcome,
    board_args::{BoardArgs, Sides},
    output::{Summary, notice, print, print_json},
    run::parse_positive_count,
    watch::watch,
};

/// The side of the soup on which engines are compared, which the reference can step too.
const COMPARED_SIDE: u64 = 1024;
/// Engines are timed over runs of different lengths, so their cells are compared after this many generations.
const COMPARED_GENERATIONS: u64 = 64;

const EXAMPLES: &str = "\
Examples:
  teralife bench                    the standard workload, with a result to post
  teralife bench --ash              a soup from its start to its ash
  teralife bench --size 65536
  teralife bench --compare
  teralife bench --sweep 1024,4096,16384
  teralife bench --tune";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
#[command(mut_arg("seed", |seed| seed.help("The soup's seed [default: 1]")))]
pub struct Args {
    /// Generations in a run [default: a power of two that takes about a third of a second]
    #[arg(short, long, value_name = "N", value_parser = parse_positive_count)]
    generations: Option<u64>,
    /// Skip quiet regions, as `run` and the viewer do
    #[arg(long)]
    skip_quiet: bool,
    /// Time a soup turning to ash: by default 30,000 generations of 4096x4096, with quiet regions skipped
    #[arg(long, conflicts_with = "compare")]
    ash: bool,
    /// Time every engine on the same board, and confirm that their digests are equal
    #[arg(long, conflicts_with = "engine")]
    compare: bool,
    /// Time each of these sizes
    #[arg(long, value_name = "SIZES", value_parser = Sides::parse, value_delimiter = ',', num_args = 0..=1,
        default_missing_value = "256,1024,4096,16384", conflicts_with_all = ["size", "file"])]
    sweep: Vec<Sides>,
    /// Time and check every kernel, and remember the fastest for this adapter and driver
    #[arg(long, conflicts_with_all = ["compare", "sweep", "skip_quiet", "ash"])]
    tune: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArgs,
}

/// Times an engine by itself. A device that fails is an error here, as the time of a recovery would mean nothing.
fn measure(args: &Args, factory: &EngineFactory, initial: &InitialState, progress: &Progress) -> Result<Row> {
    let mut engine = factory.build(initial.spec)?;
    let restart = |engine: &mut dyn Engine| initial.reload(engine, &Progress::new());
    let timing = Timing::of_runs(&mut *engine, args.generations, restart, progress)?;
    let mut stepped = timing.generations;
    if args.compare && args.generations.is_none() {
        stepped = COMPARED_GENERATIONS;
        restart(&mut *engine)?;
        engine.step(stepped)?;
    }
    let info = engine.info();
    let dense_rate = || {
        let mut engine = EngineFactory { dense: true, ..factory.clone() }.build(initial.spec)?;
        Timing::of_runs(&mut *engine, None, restart, progress).map(|dense| dense.generations_per_second())
    };
    let summary = Summary::of(&*engine, engine.info(), initial.generation.plus(stepped), &Progress::new())?;
    let system = System::of(on_device(&*engine).map(|cells| cells.gpu()), factory.threads);
    // A large board may fit in memory only once.
    drop(engine);
    Ok(Row {
        dense_generations: args.ash.then(dense_rate).transpose()?.map(|rate| rate * timing.median()),
        confirmed: workload::known_digest(initial, stepped).map(|known| known == summary.digest),
        summary: Summary { seed: initial.seed(), seconds: timing.median(), ..summary },
        cell_updates_per_second: timing.cell_updates_per_second(),
        generations_per_second: timing.generations_per_second(),
        generations: timing.generations,
        device_seconds: timing.median_on_device(),
        runs: timing.seconds.len(),
        spread: timing.spread(),
        memory_bytes: info.memory,
        method: info.method,
        skip_quiet: args.skip_quiet,
        version: env!("CARGO_PKG_VERSION"),
        system,
        command: Vec::new(),
    })
}

/// Gives arguments that repeat this benchmark: the user's own, and options for the choices that were made by default.
fn repeating_command(args: &Args, first: &Row) -> Vec<String> {
    let board = &args.board;
    let Summary { width, height, engine, .. } = &first.summary;
    let is_one_size = args.sweep.is_empty();
    let is_soup = !board.has_pattern();
    let size = if width == height { width.to_string() } else { format!("{width}x{height}") };
    let choices = [
        ("--size", size, is_soup && is_one_size && board.size.is_none()),
        ("--seed", workload::SEED.to_string(), (is_soup || board.soup.is_some()) && board.seed.is_none()),
        ("--engine", engine.clone(), !args.compare && is_one_size && board.stepping.engine == EngineKind::Auto),
        ("-g", first.generations.to_string(), !args.compare && is_one_size && args.generations.is_none()),
    ];
    let chosen = choices.into_iter().filter(|choice| choice.2).flat_map(|(option, value, _)| [option.into(), value]);
    let mut command: Vec<String> =
        super::arguments().iter().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let end_of_options = command.iter().position(|word| word == "--").unwrap_or(command.len());
    command.splice(end_of_options..end_of_options, chosen);
    command
}

fn engines(args: &Args, factory: &EngineFactory) -> Vec<EngineKind> {
    if !args.compare {
        return vec![factory.kind];
    }
    let device = factory.devices.get().inspect_err(|error| notice(format_args!("the GPU engine is left out: {error}")));
    device.map(|_| EngineKind::Gpu).into_iter().chain([EngineKind::Cpu, EngineKind::Reference]).collect()
}

pub fn main(mut args: Args) -> Outcome {
    if args.ash {
        args.skip_quiet = true;
        args.generations.get_or_insert(workload::ASH_GENERATIONS);
    }
    let compiling = teralife_gpu::engine::Compiling::Blocking;
    let mut factory = EngineFactory { dense: !args.skip_quiet, timed: true, compiling, ..args.board.factory() };
    let mut board = args.board.clone();
    board.seed = board.seed.or(Some(workload::SEED));
    if args.tune {
        return Ok(tune::main(&factory.devices.get()?, &board, args.generations, args.json)?);
    }
    let kinds = engines(&args, &factory);
    let sizes = if args.sweep.is_empty() { vec![board.size] } else { args.sweep.iter().copied().map(Some).collect() };
    let default_side = match (args.compare, args.ash) {
        (true, _) => COMPARED_SIDE,
        (_, true) => workload::ASH_SIDE,
        _ => workload::SIDE,
    };
    let mut rows = Vec::new();
    for size in sizes {
        board.size = size;
        let initial = board.initial(default_side)?.fixed()?;
        for &kind in &kinds {
            factory.kind = kind;
            rows.push(watch("timing", |progress| measure(&args, &factory, &initial, progress))?);
        }
    }
    let command = repeating_command(&args, &rows[0]);
    rows.iter_mut().for_each(|row| row.command = command.clone());

    let are_equal = |same: &[Row]| same.iter().all(|row| row.summary.digest == same[0].summary.digest);
    let report = Report::new(&rows, args.compare.then(|| rows.chunks(kinds.len()).all(are_equal)));
    match (!args.compare && args.sweep.is_empty(), args.json) {
        (true, true) => print_json(&rows[0])?,
        (true, false) => print(rows[0].text())?,
        (false, true) => print_json(&report)?,
        (false, false) => print(report.text())?,
    }
    if report.digests_equal == Some(false) || rows.iter().any(|row| row.confirmed == Some(false)) {
        return Err(Failure::Failed("an engine gave wrong cells; please report `teralife check`".into()));
    }
    Ok(())
}
