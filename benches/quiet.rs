//! What skipping quiet regions gains on a lone pattern, and costs on a soup as it ages.

mod common;

use common::{Trial, at_least, at_most, medians, rate, seconds, soup, soup_rate, spec};
use teralife_core::{Bitmap, Blend, Edges, EngineKind, Progress, Spec};
use teralife_formats::library;
use teralife_sim::{EngineFactory, InitialState, Simulation, Task};

const GENERATIONS: u64 = 1103;

fn main() {
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        println!("\n{kind} engine");
        let skipping = EngineFactory::of(kind);
        let dense = EngineFactory { dense: true, ..EngineFactory::of(kind) };
        let huge = spec("32768", "Life", Edges::Dead);
        let initial = InitialState::empty(huge).with_pattern(library::find("r-pentomino").unwrap());
        let lone = || {
            let mut board = Simulation::load(skipping.clone(), initial.clone(), &Progress::new()).unwrap();
            board.prepare(GENERATIONS).unwrap();
            let took = seconds(|| board.finish(Task::Run(GENERATIONS), &Progress::new()).unwrap());
            (huge.size().cells() * GENERATIONS) as f64 / took
        };
        let [lone, all] = medians(5, [Box::new(lone), soup_rate(dense.clone(), huge)]);
        rate("every cell at 32768x32768", all);
        at_least("the R-pentomino's 1,103 generations / that", lone / all, 50.0);

        for age in [0, 4000, 20_000] {
            let cells = aged_soup(age);
            let [with, without] = medians(61, [&skipping, &dense].map(|factory| rate_from(factory.clone(), &cells)));
            let cost = 100.0 * (without / with - 1.0);
            at_most(&format!("its cost on a 4096x4096 soup at generation {age}, in per cent"), cost, 5.0);
        }
    }
}

fn torus() -> Spec {
    spec("4096", "Life", Edges::Wrap)
}

fn aged_soup(generations: u64) -> Bitmap {
    let mut engine = soup(&EngineFactory::of(EngineKind::Cpu), torus());
    engine.step(generations).unwrap();
    engine.read(engine.spec().bounds()).unwrap()
}

/// Cell updates a second from these cells, once the first passes have found what is quiet.
fn rate_from(factory: EngineFactory, cells: &Bitmap) -> Trial<'_> {
    const TIMED: u64 = 192;
    let mut engine = factory.build(torus()).unwrap();
    engine.prepare(TIMED).unwrap();
    Box::new(move || {
        engine.write(torus().extent.origin, cells, Blend::Replace).unwrap();
        engine.step(64).unwrap();
        (torus().size().cells() * TIMED) as f64 / seconds(|| engine.step(TIMED).unwrap())
    })
}
