//! The census of a settled torus on one core, in objects a second and in generations of dense stepping. Before that, the
//! time that a small soup takes to settle, beside the dense stepping of as many generations.
//!
//! `cargo bench --bench census -- 4096` takes another side than 16384.

mod common;

use common::{at_least, at_most, dense, medians, seconds, soup, spec};
use teralife_core::{Edges, EngineKind, Progress, Soup};
use teralife_sim::{
    EngineFactory, InitialState, Simulation,
    census::{CensusTaker, Ending, SETTLE_LIMIT},
};

const DENSE_GENERATIONS: u64 = 128;

fn settle_small_soups() {
    let spec = spec("1024", "B3/S23", Edges::Wrap);
    let progress = &Progress::new();
    let [mut settling, mut stepping] = [0.0; 2];
    for seed in 1..=20 {
        let initial = InitialState::of_soup(spec, Soup::new(0.5, seed), spec.bounds());
        let factory = EngineFactory { threads: Some(1), ..EngineFactory::of(EngineKind::Cpu) };
        let mut board = Simulation::load(factory, initial, progress).unwrap();
        settling += seconds(|| CensusTaker::new(Some(1)).unwrap().settle(&mut board, SETTLE_LIMIT, progress).unwrap());
        let mut engine = soup(&dense(EngineKind::Cpu), spec);
        stepping += seconds(|| engine.step(board.generation().0).unwrap());
    }
    println!("{:58} {:8.2}", "seconds to settle and count a 1024x1024 torus", settling / 20.0);
    at_most("  against its dense stepping", settling / stepping, 3.0);
}

fn main() {
    settle_small_soups();
    let side = std::env::args().find(|word| word.parse::<u32>().is_ok()).unwrap_or("16384".into());
    let spec = spec(&side, "B3/S23", Edges::Wrap);
    let progress = &Progress::new();
    let initial = InitialState::of_soup(spec, Soup::new(0.5, 1), spec.bounds());
    let mut board = Simulation::load(EngineFactory::of(EngineKind::Cpu), initial, progress).unwrap();
    let settled = CensusTaker::new(None).unwrap().settle(&mut board, SETTLE_LIMIT, progress).unwrap();
    assert_eq!(settled.ending, Ending::Settled);
    let objects = settled.census.total() as f64;
    println!("{} torus, settled by generation {}: {objects} objects", spec.size(), board.generation());

    let mut engine = soup(&dense(EngineKind::Cpu), spec);
    let board = std::sync::Mutex::new(board);
    // A new taker each time, so that no shape is known beforehand.
    let census = |threads| {
        let board = board.lock().unwrap();
        seconds(|| CensusTaker::new(threads).unwrap().take(board.cells(), board.generation(), None, progress).unwrap())
    };
    let [one_core, every_core, generation] = medians(
        5,
        [
            Box::new(|| census(Some(1))),
            Box::new(|| census(None)),
            Box::new(|| seconds(|| engine.step(DENSE_GENERATIONS).unwrap()) / DENSE_GENERATIONS as f64),
        ],
    );
    at_least("millions of objects a second on one core", objects / one_core / 1e6, 2.0);
    println!("{:58} {one_core:8.2}", "seconds on one core");
    println!("{:58} {every_core:8.2}", "seconds on every core");
    println!("{:58} {:8.0}", "generations of dense stepping in that time, on one core", one_core / generation);
}
