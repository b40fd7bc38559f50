//! Each built-in pattern does what it is known for.

use Known::*;
use teralife_core::EngineKind;
use teralife_formats::library::{self, ENTRIES};
use teralife_sim::{Overrides, Simulation};
use teralife_testing as common;
use teralife_testing::{cells_on, normalised};

#[derive(Clone, Copy)]
enum Known {
    /// Its period, and the cells that it moves along its longer axis in that time.
    Repeats(u64, i64),
    /// A glider in every period.
    Fires(u64),
    /// The generation at which it settles, and its population then.
    Settles(u64, u64),
}

const KNOWN: [(&str, Known); 31] = [
    ("block", Repeats(1, 0)),
    ("beehive", Repeats(1, 0)),
    ("loaf", Repeats(1, 0)),
    ("boat", Repeats(1, 0)),
    ("tub", Repeats(1, 0)),
    ("eater", Repeats(1, 0)),
    ("blinker", Repeats(2, 0)),
    ("toad", Repeats(2, 0)),
    ("beacon", Repeats(2, 0)),
    ("clock", Repeats(2, 0)),
    ("pulsar", Repeats(3, 0)),
    ("figure-eight", Repeats(8, 0)),
    ("koks-galaxy", Repeats(8, 0)),
    ("tumbler", Repeats(14, 0)),
    ("pentadecathlon", Repeats(15, 0)),
    ("queen-bee-shuttle", Repeats(30, 0)),
    ("glider", Repeats(4, 1)),
    ("lwss", Repeats(4, 2)),
    ("mwss", Repeats(4, 2)),
    ("hwss", Repeats(4, 2)),
    ("loafer", Repeats(7, 1)),
    ("copperhead", Repeats(10, 1)),
    ("weekender", Repeats(7, 2)),
    ("gosper-glider-gun", Fires(30)),
    ("simkin-glider-gun", Fires(120)),
    ("r-pentomino", Settles(1103, 116)),
    ("b-heptomino", Settles(148, 28)),
    ("pi-heptomino", Settles(173, 55)),
    ("diehard", Settles(130, 0)),
    ("acorn", Settles(5206, 633)),
    ("rabbits", Settles(17_331, 1744)),
];

fn population_after(board: &mut Simulation, generations: u64) -> u128 {
    common::run(board, generations);
    board.count_all().unwrap().population
}

#[test]
fn each_pattern_has_its_known_period_speed_or_lifespan() {
    let of_life = ENTRIES.iter().filter(|entry| entry.group != "Other rules");
    assert!(of_life.map(|entry| entry.id).eq(KNOWN.map(|(id, _)| id)));
    for (id, known) in KNOWN {
        let pattern = library::find(id).unwrap();
        assert!(pattern.header.notes.name.is_some() && pattern.header.notes.author.is_some(), "{id}");
        let side = if let Settles(lifespan, _) = known { lifespan / 2 + 300 } else { 400 };
        let overrides = Overrides { size: Some(side.to_string().parse().unwrap()), ..Overrides::default() };
        let board = &mut common::board(EngineKind::Cpu, &common::initial(pattern, &overrides).unwrap());
        match known {
            Repeats(period, distance) => {
                let start = cells_on(board.cells());
                let found = (1..=100).find(|_| {
                    population_after(board, 1) > 0 && normalised(&cells_on(board.cells())) == normalised(&start)
                });
                let from = start[0];
                let to = cells_on(board.cells())[0];
                assert_eq!((found, (to.0 - from.0).abs().max((to.1 - from.1).abs())), (Some(period), distance), "{id}");
            }
            Fires(period) => {
                let populations = [(); 4].map(|()| population_after(board, period));
                assert!(populations.windows(2).all(|pair| pair[1] == pair[0] + 5), "{id}: {populations:?}");
            }
            Settles(lifespan, population) => {
                let before = population_after(board, lifespan - 1);
                let after = [1, 1, 1, 98].map(|generations| population_after(board, generations));
                assert_eq!(
                    (after[0], after[2], after[3]),
                    (population.into(), population.into(), population.into()),
                    "{id}"
                );
                assert_ne!(before, after[1], "{id}");
            }
        }
    }
}

#[test]
fn the_patterns_of_other_rules_do_what_their_comments_say() {
    let open = |id| {
        common::board(EngineKind::Cpu, &common::initial(library::find(id).unwrap(), &Overrides::default()).unwrap())
    };
    let cells_after = |board: &mut Simulation, generations| {
        common::run(board, generations);
        cells_on(board.cells())
    };
    let clock = &mut open("wireworld-clock");
    let running = cells_after(clock, 30);
    assert_eq!((1..=20).find(|_| cells_after(clock, 1) == running), Some(10));

    // The highway gains 12 cells in every 104 steps.
    let ant = &mut open("langtons-ant");
    let on_highway = population_after(ant, 11_000);
    assert_eq!(population_after(ant, 10 * 104), on_highway + 10 * 12);

    let loops = &mut open("langtons-loop");
    let parent = cells_after(loops, 0);
    let family = cells_after(loops, 151);
    assert!(parent.iter().all(|&(x, y, state)| family.contains(&(x + 11, y, state))));
}

#[test]
fn patterns_are_found_by_any_spelling_or_a_unique_start() {
    for name in ["gosper-glider-gun", "Gosper glider gun", "GOSPER"] {
        assert_eq!(library::find(name).unwrap().population, 36);
    }
    assert_eq!(library::find("loaf").unwrap().population, 7);
    assert!(library::find("b").err().unwrap().to_string().contains("there are: block, beehive"));
}
