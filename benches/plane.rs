//! The plane beside bgolly, as whole commands on one core: HashLife on patterns that repeat, QuickLife on chaotic ones,
//! and `auto` beside the best fixed choice and beside two cores.
//!
//! `GOLLY` names a folder that has Golly 5.1's `Patterns` and `Rules`, and its `bgolly`. An argument picks patterns by
//! a part of their names. Peak memory needs GNU time.

mod common;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use common::{at_least, at_most, percentile, seconds};
use teralife_core::{EngineKind, Progress, SLICE};
use teralife_formats::Pattern;
use teralife_sim::{EngineFactory, Plan, Simulation, Task};

const TERALIFE: &str = env!("CARGO_BIN_EXE_teralife");
/// Each pattern, the generation to run it to, and bgolly's algorithm.
const REPEATING: [(&str, u64, &str); 12] = [
    ("Life/Methuselahs/52513m.rle", 1 << 16, "HashLife"),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 24, "HashLife"),
    ("HashLife/Metacell/metapixel-galaxy.mc.gz", 1 << 20, "HashLife"),
    ("HashLife/Constructions/demonoid-c512-hashlife-friendly.mc.gz", 1 << 21, "HashLife"),
    ("HashLife/Constructions/loafer-gun-p8388608-linear.mc.gz", 1 << 19, "HashLife"),
    ("HashLife/Eventful/metacatacryst.mc", 1 << 32, "HashLife"),
    ("HashLife/Eventful/unlimited-novelty.mc", 1 << 18, "HashLife"),
    ("HashLife/Metacell/hexadecimal.mc.gz", 1 << 18, "HashLife"),
    ("Generations/g3b3s23-breeder.rle", 1 << 40, "Generations"),
    ("WireWorld/primes.mc", 1 << 22, "RuleLoader"),
    ("Self-Rep/Devore/Devore-rep.rle", 1 << 24, "RuleLoader"),
    ("Loops/Evoloop.rle", 1 << 12, "RuleLoader"),
];
const METHUSELAHS: [(&str, u64); 2] =
    [("Life/Methuselahs/52513m.rle", 1 << 16), ("Life/Methuselahs/iwona.rle", 1 << 15)];
/// The rule, the side and the generations of each soup.
const SOUPS: [(&str, u32, u64); 4] =
    [("B3/S23", 512, 1 << 16), ("B3/S23", 4096, 1 << 13), ("B2/S", 64, 1 << 12), ("B34/S34", 64, 1 << 13)];

/// A command's seconds and its peak memory in kilobytes. Its first word lists the cores that it may use.
fn measure(words: &[OsString]) -> [f64; 2] {
    let peak = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%M", "-o"]).arg(peak.path()).args(["taskset", "-c"]).args(words);
    let seconds = seconds(|| assert!(command.output().expect("GNU time is needed").status.success(), "{words:?}"));
    [seconds, std::fs::read_to_string(peak.path()).unwrap().trim().parse().unwrap()]
}

/// The medians of commands that take turns.
fn compare<const N: usize>(commands: [Vec<OsString>; N]) -> [[f64; 2]; N] {
    let rounds: Vec<_> = (0..3).map(|_| commands.each_ref().map(|words| measure(words))).collect();
    std::array::from_fn(|command| {
        [0, 1].map(|figure| percentile(rounds.iter().map(|round| round[command][figure]).collect(), 0.5))
    })
}

struct Case {
    file: PathBuf,
    generation: u64,
    algorithm: &'static str,
}

/// Prints a case's figures, and gives how many times as fast as bgolly it was.
fn judge(golly: &Path, Case { file, generation, algorithm }: &Case) -> f64 {
    let last = generation.to_string();
    let ours = |engine: &str, cores: &str| {
        let words = [cores, TERALIFE, "run", "--engine", engine, "--to", &last, "--rule-path"];
        words.map(OsString::from).into_iter().chain([golly.join("Rules").into(), file.into()]).collect()
    };
    // HashLife is at its best in one step. QuickLife is asked for the same, which saves it some counting.
    let mut theirs = vec!["0".into(), golly.join("bgolly").into(), "-s".into(), golly.join("Rules/").into()];
    theirs.extend(["-q", "-q", "-a", algorithm, "-m", &last, "-i", &last].map(OsString::from));
    theirs.push(file.into());
    let is_chaotic = *algorithm == "QuickLife";
    let rival = if is_chaotic { "cpu" } else { "hashlife" };
    let [[time, memory], [fixed_time, _], [two_cores_time, _], [their_time, their_memory]] =
        compare([ours("auto", "0"), ours(rival, "0"), ours("auto", "0,1"), theirs]);
    let name = file.file_name().unwrap().display();
    let [megabytes, their_megabytes] = [memory, their_memory].map(|kilobytes| kilobytes / 1e3);
    println!(
        "{name} to {last}: {time:.3} s and {megabytes:.0} MB; bgolly {their_time:.3} s and {their_megabytes:.0} MB"
    );
    at_least(&format!("  against bgolly's {algorithm}"), their_time / time, if is_chaotic { 3.0 } else { 0.9 });
    at_most(&format!("  time against --engine {rival}"), time / fixed_time, 1.5);
    println!("  two cores against one: {:.2}", time / two_cores_time);
    if !is_chaotic {
        at_most("  peak memory against bgolly's", memory / their_memory, 1.0);
    }
    their_time / time
}

/// The longest that HashLife behind a window overruns a slice, in a run that fills its tree and has it collected.
fn longest_overrun(file: &Path) -> Duration {
    let pattern = Pattern::open(file, &Progress::new()).unwrap();
    let factory = EngineFactory { in_background: true, ..EngineFactory::of(EngineKind::HashLife) };
    let mut board = Simulation::load(factory, Plan::of_pattern(pattern).unwrap().initial, &Progress::new()).unwrap();
    board.submit(Task::Run(1 << 21));
    let mut longest = Duration::ZERO;
    loop {
        let start = Instant::now();
        if board.poll(SLICE, &Progress::new()).unwrap().is_ready() {
            return longest;
        }
        longest = longest.max(start.elapsed().saturating_sub(SLICE));
    }
}

fn main() {
    let golly = PathBuf::from(std::env::var_os("GOLLY").expect("GOLLY names the folder of Golly 5.1"));
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let of_golly =
        |path, generation, algorithm| Case { file: golly.join("Patterns").join(path), generation, algorithm };
    let repeating = REPEATING.map(|(path, generation, algorithm)| of_golly(path, generation, algorithm));
    at_most("longest overrun of a slice, in ms", longest_overrun(&repeating[3].file).as_secs_f64() * 1e3, 16.0);
    let folder = tempfile::tempdir().unwrap();
    let soups = SOUPS.map(|(rule, side, generation)| {
        let file = folder.path().join(format!("soup-{}-{side}.rle", rule.replace('/', "")));
        let arguments = format!("run --rule {rule} --size {side} --edges grow --seed 1 -g 0 -o");
        assert!(Command::new(TERALIFE).args(arguments.split(' ')).arg(&file).output().unwrap().status.success());
        Case { file, generation, algorithm: "QuickLife" }
    });
    let methuselahs = METHUSELAHS.map(|(path, generation)| of_golly(path, generation, "QuickLife"));

    for (cases, target) in [(Vec::from(repeating), 2.5), (methuselahs.into_iter().chain(soups).collect(), 3.0)] {
        let chosen = cases.iter().filter(|case| case.file.to_string_lossy().contains(&wanted));
        let logarithms: Vec<_> = chosen.map(|case| judge(&golly, case).ln()).collect();
        at_least("geometric mean", (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp(), target);
    }
}
