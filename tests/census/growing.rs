//! Guns, puffers, replicators and explosions.

use teralife_core::Coord;
use teralife_formats::library;
use teralife_sim::{
    Simulation,
    census::{Ending, SETTLE_LIMIT},
    identify::Kind,
};
use teralife_testing::run;

use crate::boards::*;

pub const BECOMES_A_SWITCH_ENGINE: &str = "3obo$o$3b2o$b2obo$obobo!";
/// This is Catagolue's code.
const SWITCH_ENGINE: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
const REPLICATOR: &str = "2b3o$bo2bo$o3bo$o2bo$3o!";

fn with_gun(board: &mut Simulation, x: i64, y: i64) {
    put(board, &bitmap(&library::find("gosper").unwrap(), Default::default()), x, y);
}

fn growers(counts: &Counts) -> Vec<(&str, u64)> {
    counts
        .iter()
        .filter(|(code, _)| !code.starts_with('x'))
        .map(|(code, &count)| (&code[..code.len().min(8)], count))
        .collect()
}

#[test]
fn a_gun_is_one_object_with_its_stream_at_any_age() {
    let mut board = board_of("B3/S23", "!");
    with_gun(&mut board, 0, 0);
    with_gun(&mut board, 300, 0);
    put(&mut board, &first_phase(BLOCK), 0, 100);
    let settled = settle(&mut board, SETTLE_LIMIT);
    let expected = counts_in(&settled.census);
    assert_eq!(
        (settled.ending, growers(&expected), settled.census.total()),
        (Ending::Settled, vec![("yl30_1_5", 2)], 3)
    );
    for generations in [7, 1000, 50_000] {
        run(&mut board, generations);
        assert_eq!(counted(&board), (expected.clone(), 0));
    }
    assert_eq!((identified(&board).kind, identified(&board).period), (Kind::Gun, Some(30)));
}

#[test]
fn a_gun_that_fires_at_a_distant_block_has_not_settled() {
    let mut board = board_of("B3/S23", "!");
    with_gun(&mut board, 0, 0);
    put(&mut board, &first_phase(BLOCK), 1_000_014, 1_000_000);
    assert_eq!(settle(&mut board, 2000).ending, Ending::ReachedLimit);
}

#[test]
fn a_switch_engine_is_counted_once_without_its_trail() {
    let mut board = board_of("B3/S23", BECOMES_A_SWITCH_ENGINE);
    let settled = settle(&mut board, SETTLE_LIMIT);
    let expected = counts_in(&settled.census);
    assert_eq!((settled.ending, expected[SWITCH_ENGINE]), (Ending::Settled, 1));
    assert!(board.generation().0 < 10_000);
    for generations in [101, 100_000] {
        run(&mut board, generations);
        assert_eq!(counted(&board), (expected.clone(), 0));
    }
}

#[test]
fn a_puffer_has_a_period_and_a_speed_although_its_trail_burns_for_long() {
    // A B-heptomino between two lightweight spaceships.
    let found = identified(&board_of("B3/S23", "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!"));
    assert_eq!((found.kind, found.period, found.displacement), (Kind::Growing, Some(140), Some(Coord::new(70, 0))));
}

#[test]
fn a_replicator_is_one_object_however_many_copies_it_has_made() {
    let mut board = board_of("B36/S23", REPLICATOR);
    assert_eq!(identified(&board).apgcode.as_deref(), Some("zz_REPLICATOR"));
    put(&mut board, &first_phase(BLOCK), 100, -100);
    let settled = settle(&mut board, SETTLE_LIMIT);
    assert_eq!(
        (settled.ending, counts_in(&settled.census)),
        (Ending::Settled, counts(&[("zz_REPLICATOR", 1), (BLOCK, 1)]))
    );
    assert!(board.generation().0 < 10_000);
}

#[test]
fn what_only_fills_its_box_is_no_explosion() {
    let mut board = board_of("B234/S01234V", &format!("{}300o!", "o$".repeat(299)));
    assert_eq!(identified(&board).kind, Kind::StillLife);
    assert_eq!(counts_in(&settle(&mut board, SETTLE_LIMIT).census), counts(&[("ov_s90000", 1)]));
}

#[test]
fn a_grower_does_not_take_in_what_it_is_about_to_hit() {
    let mut board = board_of("B3/S23", BECOMES_A_SWITCH_ENGINE);
    run(&mut board, 3000);
    let settled = settle(&mut board, 0);
    let head = settled.census.objects.iter().find(|entry| entry.species.grows).unwrap().places[0].at;
    assert_eq!(settled.ending, Ending::Settled);
    put(&mut board, &first_phase(BLOCK), head.x - 8, head.y - 8);
    assert_eq!(settle(&mut board, 0).ending, Ending::ReachedLimit);
}

#[test]
fn a_gun_is_found_at_the_end_of_the_plane() {
    let mut board = board_of("B3/S23", "!");
    with_gun(&mut board, Coord::MAX - 100, 0);
    put(&mut board, &first_phase(BLOCK), 0, -1000);
    assert_eq!(growers(&counted(&board).0), [("yl30_1_5", 1)]);
}

#[test]
fn an_explosion_is_stopped_early_and_is_one_object() {
    let mut board = board_of("B2/S", "2obo$b2o$o2bo!");
    assert_eq!(identified(&board).kind, Kind::Growing);
    let settled = settle(&mut board, SETTLE_LIMIT);
    assert_eq!((settled.ending, counts_in(&settled.census)), (Ending::Explodes, counts(&[("zz_EXPLOSIVE", 1)])));
    assert!(board.generation().0 < 10_000);
}
