//! Running a board until nothing will happen any more but what is counted.

use teralife_core::{Edges, EngineKind, Size, Soup};
use teralife_formats::{Pattern, library};
use teralife_sim::{
    InitialState, Overrides, Simulation,
    census::{Ending, SETTLE_LIMIT},
    identify::identify,
};
use teralife_testing::{QUIETLY, board, initial, run, spec};

use crate::boards::*;

fn soup(size: &str, rule: &str, edges: Edges, seed: u64) -> Simulation {
    let spec = spec(size, rule, edges);
    board(EngineKind::Cpu, &InitialState::of_soup(spec, Soup::new(0.5, seed), spec.bounds()))
}

fn pattern(name: &str) -> Simulation {
    let overrides = Overrides { size: Size::new(2000, 2000).ok(), ..Overrides::default() };
    board(
        EngineKind::Cpu,
        &initial(library::find(name).or_else(|_| Pattern::hashsoup(name, Default::default())).unwrap(), &overrides)
            .unwrap(),
    )
}

#[test]
fn a_settled_soup_stays_as_it_is_counted() {
    for edges in [Edges::Wrap, Edges::Dead] {
        let mut board = soup("400", "B3/S23", edges, 1);
        let settled = settle(&mut board, SETTLE_LIMIT);
        assert_eq!((settled.ending, settled.census.unsettled), (Ending::Settled, 0));
        assert!(settled.census.total() > 800);
        run(&mut board, 1001);
        assert_eq!(counted(&board), (counts_in(&settled.census), 0));
    }
}

#[test]
fn running_far_past_settled_changes_no_count() {
    for seed in 0..240 {
        let size = ["48", "128", "200x96", "512"][seed as usize / 3 % 4];
        let mut board =
            small_soup(size, "B3/S23", [Edges::Wrap, Edges::Dead, Edges::Grow][seed as usize % 3], 20, seed);
        let settled = settle(&mut board, SETTLE_LIMIT);
        assert_eq!((settled.ending, settled.census.unsettled), (Ending::Settled, 0), "seed {seed}");
        run(&mut board, 50_001);
        assert_eq!(counted(&board), (counts_in(&settled.census), 0), "seed {seed}");
    }
}

#[test]
fn a_ship_is_followed_until_it_hits_something() {
    for (rule, distance) in [("B3/S23", 80), ("B3/S23", 20_000), ("B3/S23:T512,512", -100)] {
        let mut board = board_of(rule, "!");
        put(&mut board, &life("bo$2bo$3o!"), 0, 0);
        put(&mut board, &life("2o$2o!"), distance, distance + 1);
        assert_eq!(counted(&board), (counts(&[(BLOCK, 1), (GLIDER, 1)]), 0));
        let settled = settle(&mut board, SETTLE_LIMIT);
        assert_eq!((settled.ending, settled.census.total()), (Ending::Settled, 0), "{rule}");
    }
    let mut board = board_of("B3/S23:P300,300", "bo$2bo$3o!");
    assert_eq!(counts_in(&settle(&mut board, SETTLE_LIMIT).census), counts(&[(BLOCK, 1)]));
}

#[test]
fn a_ship_that_goes_round_a_board_for_ever_has_settled() {
    for (suffix, has_block) in [("T1000,999", false), ("T256,256", true), ("K256*,256", true), ("T0,100", true)] {
        let mut board = board_of(&format!("B3/S23:{suffix}"), "!");
        put(&mut board, &life("bo$2bo$3o!"), 0, 0);
        if has_block {
            put(&mut board, &life("2o$2o!"), -40, 0);
        }
        let settled = settle(&mut board, SETTLE_LIMIT);
        assert_eq!((settled.ending, settled.census.total()), (Ending::Settled, 1 + u64::from(has_block)), "{suffix}");
    }
}

#[test]
fn a_ship_that_keeps_bouncing_off_an_oscillator_round_a_torus_is_not_a_settled_ship() {
    let mut board = board_of("B3/S23:T65,76", "!");
    put(&mut board, &life("o2bob2obo2bo$4ob2ob4o$o2bob2obo2bo8$26b3o$26bo$27bo!"), 0, 0);
    for phase in 0..40 {
        let (counts, _) = counted(&board);
        assert!(counts.keys().all(|code| code == "zz_EDGE"), "phase {phase}: {counts:?}");
        teralife_testing::run(&mut board, 53);
    }
    let settled = settle(&mut board, SETTLE_LIMIT);
    assert!(settled.ending != Ending::Settled || settled.census.total() == 1, "{:?}", counts_in(&settled.census));
}

#[test]
fn ships_that_will_collide_after_the_limit_have_not_settled() {
    let mut board = board_of("B3/S23", "bo$2bo$3o!");
    put(&mut board, &life("3o$o$bo!"), 1 << 30, 1 << 30);
    assert_eq!(settle(&mut board, SETTLE_LIMIT).ending, Ending::ReachedLimit);
}

#[test]
fn gliders_in_flight_do_not_hold_it_up() {
    let mut board = board_of("B3/S23", "b2o$2o$bo!");
    let settled = settle(&mut board, SETTLE_LIMIT);
    assert_eq!((settled.ending, settled.census.total(), counts_in(&settled.census)[GLIDER]), (Ending::Settled, 25, 6));
    assert!(board.generation().0 < 2000);
}

#[test]
fn catagolues_soup_holds_its_twin_bees() {
    let mut board = pattern(crate::codes::SOUP);
    let settled = settle(&mut board, SETTLE_LIMIT);
    assert_eq!(counts_in(&settled.census), counts(&[(TWIN_BEES, 1), (BLINKER, 1), ("xs6_696", 1)]));
    // Both the parts and the code of the whole are lifelib's.
    let whole =
        identify(&board.read(board.spec().bounds()).unwrap(), Default::default(), board.spec().rule, 100, &QUIETLY)
            .unwrap();
    assert_eq!(whole.apgcode.unwrap(), "xp46_033y133zzzckgsxsgkczydciczy4ccy0222");
}

#[test]
fn a_rule_that_burns_runs_to_the_limit_that_was_asked_for() {
    let mut board = soup("600", "B2/S", Edges::Wrap, 1);
    let settled = settle(&mut board, 12_345);
    assert_eq!((settled.ending, settled.census.total(), board.generation().0), (Ending::ReachedLimit, 0, 12_345));
    assert_eq!(u128::from(settled.census.unsettled), board.count_all().unwrap().population);

    let mut board = soup("256", "Day & Night", Edges::Wrap, 3);
    assert_eq!(settle(&mut board, 1_000_000).ending, Ending::Settled);
    assert!(board.generation().0 >= 297_899);
}

#[test]
fn a_gun_has_not_settled_where_its_gliders_will_hit_a_wall() {
    let mut board = pattern("gosper");
    let settled = settle(&mut board, 600);
    assert_eq!((settled.ending, board.generation().0), (Ending::ReachedLimit, 600));
}

#[test]
fn progress_follows_the_fires_and_not_the_limit() {
    let mut board = soup("1024", "B3/S23", Edges::Wrap, 1);
    let taker = teralife_sim::census::CensusTaker::new(None).unwrap();
    let mut settling = teralife_sim::census::Settling::new(&board, 1 << 40);
    let progress = teralife_core::Progress::new();
    let mut shares = Vec::new();
    while settling.proceed(&mut board, &taker, teralife_core::SLICE, &progress).unwrap().is_none() {
        shares.push(progress.fraction());
    }
    assert!(shares.is_sorted() && shares[0] == 0.0 && shares[shares.len() - 1] > 0.5, "{shares:?}");
}
