//! What joined sides cost against a torus, and a growing board against a fixed one.

mod common;

use common::{at_least, at_most, dense, medians, seconds, soup_rate};
use teralife_core::{EngineKind, Extent, Progress, Size, Spec};
use teralife_formats::{library, rule_search::split_suffix};
use teralife_sim::{EngineFactory, InitialState, Plan, Simulation, Task};

const SUFFIXES: [&str; 5] = ["T16384+5,16384", "K16384,16384*", "K16384*+1,16384", "C16384,16384", "S16384"];
const GROWING: [(&str, u64); 2] = [("acorn", 5206), ("gosper-glider-gun", 20_000)];

fn board(suffix: &str) -> Spec {
    let (rule, suffix) = split_suffix(&format!("Life:{suffix}"));
    let size = Size::new(16384, 16384).unwrap();
    Spec::new(size, suffix.unwrap().unwrap().topology.fitted_to(size).unwrap(), rule.unwrap())
}

/// The seconds of the run alone, and the board after it.
fn run(factory: &EngineFactory, initial: &InitialState, generations: u64) -> (f64, Simulation) {
    let mut board = Simulation::load(factory.clone(), initial.clone(), &Progress::new()).unwrap();
    board.prepare(generations).unwrap();
    (seconds(|| board.finish(Task::Run(generations), &Progress::new()).unwrap()), board)
}

fn main() {
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        println!("\n{kind} engine");
        for suffix in SUFFIXES {
            let [torus, joined] =
                medians(5, ["T16384,16384", suffix].map(|edges| soup_rate(dense(kind), board(edges))));
            at_least(&format!(":{suffix}, as a share of the torus's rate"), joined / torus, 0.5);
        }
        let factory = EngineFactory::of(kind);
        for (name, generations) in GROWING {
            let growing = Plan::of_pattern(library::find(name).unwrap()).unwrap().initial;
            let grown = run(&factory, &growing, generations).1;
            let reached = grown.cells().reported_bounds().unwrap();
            let extent = Extent::covering(reached).unwrap();
            let fixed = InitialState { bounds: reached, ..growing.clone() }.fixed().unwrap();
            let time = |initial: &InitialState| run(&factory, initial, generations).0;
            let [on_growing, on_fixed] = medians(5, [Box::new(|| time(&growing)), Box::new(|| time(&fixed))]);
            at_most(&format!("{name} to {}: growing / fixed", extent.size), on_growing / on_fixed, 1.5);
        }
    }
}
