//! What skipping quiet regions gains on a lone pattern, and costs on a fresh soup.

mod common;

use common::{at_least, at_most, medians, rate, seconds, soup_rate, spec};
use teralife::{
    Edges, EngineKind,
    unstable::{
        editor::{Board, Recipe},
        engine::Setup,
        pattern::library,
    },
};

const GENERATIONS: u64 = 1103;

fn main() {
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        println!("\n{kind} engine");
        let (skipping, dense) = (Setup::of(kind), Setup { dense: true, ..Setup::of(kind) });
        let huge = spec("32768", "Life", Edges::Dead);
        let recipe = Recipe { pattern: Some(library::find("r-pentomino").unwrap().into()), ..Recipe::empty(huge) };
        let lone = || {
            let mut board = Board::new(&mut skipping.clone(), &recipe, &Default::default()).unwrap();
            board.engine.prepare().unwrap();
            (huge.size.cells() * GENERATIONS) as f64 / seconds(|| board.engine.step(GENERATIONS).unwrap())
        };
        let [lone, all] = medians(5, [Box::new(lone), soup_rate(dense.clone(), huge)]);
        rate("every cell at 32768x32768", all);
        at_least("the R-pentomino's 1,103 generations / that", lone / all, 50.0);

        let [with, without] =
            medians(31, [skipping, dense].map(|setup| soup_rate(setup, spec("4096", "Life", Edges::Wrap))));
        at_most("the bookkeeping on a fresh 4096x4096 soup, in per cent", 100.0 * (without / with - 1.0), 10.0);
    }
}
