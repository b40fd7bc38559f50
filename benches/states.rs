//! Range rules, rule tables and History against Life and against bgolly. It needs Golly's rules to be installed.

mod common;

use common::{at_least, at_most, bgolly_rate, dense, medians, rate, soup_rate, spec};
use teralife_core::{Edges, EngineKind};

/// Each neighbourhood at ranges 5 and 50, and the most that the second may cost.
const RANGES: [(&str, [&str; 2], f64); 3] = [
    ("square", ["R5,C0,M1,S34..58,B34..45,NM", "R50,C0,M1,S2870..4890,B2870..3790,NM"], 2.0),
    ("diamond", ["R5,C0,M1,S17..29,B17..23,NN", "R50,C0,M1,S1430..2440,B1430..1900,NN"], 2.0),
    ("circle", ["R5,C0,M1,S27..46,B27..36,NC", "R50,C0,M1,S2250..3840,B2250..2980,NC"], 10.0),
];
const TABLES: [(&str, &str); 5] = [
    ("WireWorld", "RuleLoader"),
    ("Langtons-Loops", "RuleLoader"),
    ("Codd", "RuleLoader"),
    ("Ed-rep", "RuleLoader"),
    ("JvN29", "JvN"),
];

fn main() {
    let board = |rule| spec("4096", rule, Edges::Dead);
    let [golly, cpu, gpu] = medians(
        3,
        [
            bgolly_rate(board("Bosco"), "Larger than Life", 10),
            soup_rate(dense(EngineKind::Cpu), board("Bosco")),
            soup_rate(dense(EngineKind::Gpu), board("Bosco")),
        ],
    );
    rate("Bosco in bgolly", golly);
    at_least("  one core / that", cpu / golly, 15.0);
    at_least("  the GPU engine / that", gpu / golly, 1.0);

    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        println!("\n{kind} engine");
        for (shape, rules, most) in RANGES {
            let [near, far] = medians(5, rules.map(|rule| soup_rate(dense(kind), board(rule))));
            rate(&format!("a {shape} of range 5"), near);
            at_most("  the cost of range 50 / that", near / far, most);
        }
        for rule in ["WireWorld", "LifeHistory"] {
            let [life, own] = medians(9, ["Life", rule].map(|rule| soup_rate(dense(kind), board(rule))));
            at_least(&format!("{rule}, as a share of Life's rate"), own / life, 0.25);
        }
        for rule in ["LifeSuper", "Langtons-Loops"] {
            rate(rule, medians(3, [soup_rate(dense(kind), board(rule))])[0]);
        }
    }

    println!("\ncpu engine, one thread, against bgolly at 2048x2048");
    for (rule, algorithm) in TABLES {
        let board = spec("2048", rule, Edges::Dead);
        let [golly, own] = medians(3, [bgolly_rate(board, algorithm, 2), soup_rate(dense(EngineKind::Cpu), board)]);
        at_least(&format!("{rule}: {:.2} G / {:.4} G", own / 1e9, golly / 1e9), own / golly, 20.0);
    }
}
