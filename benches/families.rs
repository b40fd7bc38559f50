//! The other rule families against Life, and against bgolly, on a bounded 4096x4096 soup.

mod common;

use common::{at_least, bgolly_rate, dense, medians, rate, soup_rate, spec};
use teralife_core::{Edges, EngineKind};

/// Each with its target as a share of Life's rate, if it has one.
const RULES: [(&str, Option<f64>); 7] = [
    ("Brian's Brain", Some(0.5)),
    ("tlife", Some(0.25)),
    ("Just Friends", Some(0.25)),
    ("Salad", Some(0.25)),
    ("Star Wars", None),
    ("Hex Life", None),
    ("Diamond Parity", None),
];

/// Rules with no names, whose CPU kernels are generated as they run.
const UNNAMED: [&str; 6] = [
    "B2ce3-ak4ij/S1c23-q4nt",
    "MAPARYXfhZqfugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
    "B24/S35H",
    "B23/S13V",
    "235/34/5",
    "12-a/2-k3/40",
];

fn main() {
    let board = |rule| spec("4096", rule, Edges::Dead);
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        println!("\n{kind} engine");
        for (rule, target) in RULES {
            let [life, own] = medians(9, ["Life", rule].map(|rule| soup_rate(dense(kind), board(rule))));
            rate(rule, own);
            target.into_iter().for_each(|target| at_least("  as a share of Life's rate", own / life, target));
        }
    }
    println!("\ncpu engine, one thread, unnamed rules against named ones of their kind");
    for (unnamed, named) in [(UNNAMED[0], "tlife"), (UNNAMED[4], "Star Wars")] {
        let [own, named_rate] = medians(9, [unnamed, named].map(|rule| soup_rate(dense(EngineKind::Cpu), board(rule))));
        at_least(
            &format!("{unnamed}: {:.1} G / {named}: {:.1} G", own / 1e9, named_rate / 1e9),
            own / named_rate,
            0.65,
        );
    }
    println!("\ncpu engine, one thread, against bgolly");
    for rule in RULES.map(|(rule, _)| rule).into_iter().chain(UNNAMED) {
        let (algorithm, generations) =
            if board(rule).rule.states() > 2 { ("Generations", 2) } else { ("QuickLife", 200) };
        let trials = [bgolly_rate(board(rule), algorithm, generations), soup_rate(dense(EngineKind::Cpu), board(rule))];
        let [golly, own] = medians(3, trials);
        at_least(&format!("{rule:.24}: {:.1} G / {:.3} G", own / 1e9, golly / 1e9), own / golly, 10.0);
    }
}
