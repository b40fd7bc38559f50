//! What the benchmarks share: interleaved timing, and targets that are reported and never asserted.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::{
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use teralife_core::{Edges, Engine, EngineKind, Soup, Spec};
use teralife_formats::rule_search::RuleSearch;
use teralife_sim::{EngineFactory, timing};

/// Something that can be run again and again, and returns its figure.
pub type Trial<'a> = Box<dyn FnMut() -> f64 + Send + 'a>;

pub fn percentile(mut figures: Vec<f64>, share: f64) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[((figures.len() - 1) as f64 * share).round() as usize]
}

/// Each trial's median. They take turns, so that a noisy machine disturbs them alike.
pub fn medians<const N: usize>(rounds: usize, mut trials: [Trial; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds).map(|_| trials.each_mut().map(|trial| trial())).collect();
    std::array::from_fn(|trial| percentile(rounds.iter().map(|round| round[trial]).collect(), 0.5))
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn spec(size: &str, rule: &str, edges: Edges) -> Spec {
    Spec::new(size.parse().unwrap(), edges, RuleSearch::default().parse(rule).unwrap())
}

/// Every cell computed; one thread on the CPU.
pub fn dense(kind: EngineKind) -> EngineFactory {
    EngineFactory { dense: true, threads: Some(1), ..EngineFactory::of(kind) }
}

pub fn soup(factory: &EngineFactory, spec: Spec) -> Box<dyn Engine> {
    let mut engine = factory.build(spec).unwrap();
    engine.fill(engine.spec().bounds(), Soup::new(0.5, 1)).unwrap();
    engine
}

/// Cell updates a second from a fresh soup.
pub fn soup_rate(factory: EngineFactory, spec: Spec) -> Trial<'static> {
    engine_rate(factory.build(spec).unwrap())
}

pub fn engine_rate(mut engine: Box<dyn Engine>) -> Trial<'static> {
    let spec = engine.spec();
    engine.fill(engine.spec().bounds(), Soup::new(0.5, 1)).unwrap();
    let generations = timing::generations_for(&mut *engine, Duration::from_millis(150)).unwrap();
    Box::new(move || {
        engine.fill(engine.spec().bounds(), Soup::new(0.5, 1)).unwrap();
        spec.size().cells() as f64 * generations as f64 / seconds(|| engine.step(generations).unwrap())
    })
}

/// The seconds that bgolly takes to load a file and step it.
pub fn bgolly_seconds(file: &Path, algorithm: &str, generations: u64) -> f64 {
    let mut command = Command::new("bgolly");
    command
        .args(["-q", "-q", "-s", "/usr/share/golly/Rules/", "-a", algorithm, "-m", &generations.to_string()])
        .arg(file);
    seconds(|| assert!(command.output().expect("bgolly is in the golly package").status.success()))
}

/// bgolly's cell updates a second on the same soup, without the time that it takes to load.
pub fn bgolly_rate(spec: Spec, algorithm: &'static str, generations: u64) -> Trial<'static> {
    let file = tempfile::Builder::new().suffix(".rle").tempfile().unwrap();
    let mut board = teralife::Board::new(
        spec.size(),
        spec.rule.to_string().parse().unwrap(),
        spec.topology.edges(),
        EngineKind::Cpu,
    )
    .unwrap();
    board.fill(Soup::new(0.5, 1)).and_then(|()| board.save(file.path())).unwrap();
    Box::new(move || {
        let [loading, all] = [0, generations].map(|generations| bgolly_seconds(file.path(), algorithm, generations));
        (spec.size().cells() * generations) as f64 / (all - loading)
    })
}

pub fn rate(name: &str, updates: f64) {
    println!("{name:58} {:8.2} G cell updates/s", updates / 1e9);
}

pub fn at_least(name: &str, figure: f64, target: f64) {
    println!("{name:58} {figure:8.2}   target at least {target}: {}", if figure >= target { "met" } else { "MISSED" });
}

pub fn at_most(name: &str, figure: f64, target: f64) {
    println!("{name:58} {figure:8.2}   target at most {target}: {}", if figure <= target { "met" } else { "MISSED" });
}
