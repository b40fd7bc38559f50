//! A soup turning to ash on the CPU, in generations of dense stepping. `TERALIFE_LIFELIB` is the path of a program that
//! takes a side and a number of generations, runs such a soup on a torus of lifelib's `upattern`, and prints the seconds.

mod common;

use std::process::Command;

use common::{Trial, at_least, at_most, dense, medians, seconds, soup_rate, spec};
use teralife_core::{Edges, EngineKind, Soup};
use teralife_sim::EngineFactory;

const GENERATIONS: u64 = 30_000;

fn on_threads(threads: usize) -> EngineFactory {
    EngineFactory { threads: Some(threads), ..EngineFactory::of(EngineKind::Cpu) }
}

/// The seconds that a soup takes on a new engine, with whatever the engine compiles on the way.
fn run(factory: EngineFactory, size: &str, rule: &str, density: f64, generations: u64) -> Trial<'static> {
    let torus = spec(size, rule, Edges::Wrap);
    Box::new(move || {
        let mut engine = factory.build(torus).unwrap();
        engine.fill(torus.bounds(), Soup::new(density, 1)).unwrap();
        seconds(|| engine.step(generations).unwrap())
    })
}

fn to_ash(threads: usize, size: &str) -> Trial<'static> {
    run(on_threads(threads), size, "Life", 0.5, GENERATIONS)
}

fn dense_generations(rounds: usize, size: &str, rule: &str, density: f64) -> f64 {
    let torus = spec(size, rule, Edges::Wrap);
    let trials = [run(on_threads(1), size, rule, density, GENERATIONS), soup_rate(dense(EngineKind::Cpu), torus)];
    let [seconds, rate] = medians(rounds, trials);
    seconds * rate / torus.size().cells() as f64
}

fn lifelib(path: std::ffi::OsString) -> Trial<'static> {
    Box::new(move || {
        let output = Command::new(&path).args(["4088", &GENERATIONS.to_string()]).output().unwrap();
        String::from_utf8_lossy(&output.stdout).trim().parse().unwrap()
    })
}

fn main() {
    for (size, rounds) in [("4096", 9), ("16384", 3)] {
        at_most(&format!("Life at {size}, in dense generations"), dense_generations(rounds, size, "Life", 0.5), 7000.0);
        let [one, two] = medians(rounds, [to_ash(1, size), to_ash(2, size)]);
        at_least(&format!("  one thread's {one:.2} s / two threads' {two:.2} s"), one / two, 1.7);
    }
    match std::env::var_os("TERALIFE_LIFELIB") {
        Some(path) => {
            let [own, peer] = medians(9, [to_ash(1, "4088"), lifelib(path)]);
            at_least(&format!("lifelib's {peer:.2} s at 4088 / teralife's {own:.2} s"), peer / own, 1.6);
        }
        None => println!("lifelib was not run: TERALIFE_LIFELIB is not set"),
    }

    let busy = [on_threads(1), dense(EngineKind::Cpu)].map(|factory| run(factory, "4096", "Life", 0.5, 640));
    let [skipping, every_cell] = medians(61, busy);
    at_most("what skipping adds to a busy soup, in per cent", 100.0 * (skipping / every_cell - 1.0), 3.0);

    let rules = [("HighLife", 0.5), ("tlife", 0.5), ("Day & Night", 0.3), ("Day & Night", 0.4), ("Day & Night", 0.5)];
    for (rule, density) in rules {
        let name = format!("{rule} at density {density}, in dense generations");
        at_most(&name, dense_generations(3, "4096", rule, density), 7000.0);
    }
}
