//! Running a board until only objects are left.

use teralife_core::{Edges, EngineKind, Size, Soup};
use teralife_formats::{Pattern, library};
use teralife_sim::{
    InitialState, Overrides, Simulation,
    census::{Census, CensusTaker, Ending, SETTLE_LIMIT, Settled},
    identify::identify,
};
use teralife_testing::{QUIETLY, board, initial, run, spec};

use crate::boards::*;

fn settle(board: &mut Simulation, limit: u64) -> Settled {
    CensusTaker::new(None).unwrap().settle(board, limit, &QUIETLY).unwrap()
}

fn soup(size: &str, rule: &str, edges: Edges, seed: u64) -> Simulation {
    let spec = spec(size, rule, edges);
    board(EngineKind::Cpu, &InitialState::of_soup(spec, Soup::new(0.5, seed), spec.bounds()))
}

fn pattern(name: &str) -> Simulation {
    let overrides = Overrides { size: Size::new(2000, 2000).ok(), ..Overrides::default() };
    board(
        EngineKind::Cpu,
        &initial(library::find(name).or_else(|_| Pattern::hashsoup(name)).unwrap(), &overrides).unwrap(),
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
        assert_eq!(counts_in(&Census::take(board.cells(), None, &QUIETLY).unwrap()), counts_in(&settled.census));
    }
}

#[test]
fn gliders_in_flight_do_not_hold_it_up() {
    let mut board = pattern("r-pentomino");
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
fn a_rule_that_never_settles_is_given_up_long_before_the_limit() {
    let mut board = soup("600", "B2/S", Edges::Wrap, 1);
    let settled = settle(&mut board, SETTLE_LIMIT);
    assert_eq!((settled.ending, settled.census.total()), (Ending::KeepsBurning, 0));
    assert_eq!(u128::from(settled.census.unsettled), board.count_all().unwrap().population);
    assert!(board.generation().0 < 10_000);
}

#[test]
fn a_gun_runs_to_the_limit() {
    let mut board = pattern("gosper");
    let settled = settle(&mut board, 600);
    assert_eq!((settled.ending, board.generation().0), (Ending::ReachedLimit, 600));
    assert!(settled.census.unsettled > 0);
}
