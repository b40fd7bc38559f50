//! Objects whose parts look like objects of their own.

use teralife_core::Transform;
use teralife_sim::{Simulation, census::Ending};
use teralife_testing::run;

use crate::boards::*;

/// These codes are lifelib's.
const TOAD_SUCKER: &str = "xp60_uquy1sey1vtvzfbfy8757";
const SNARK_LOOP: &str = "xp344_ylo8bp6o8g0s4gozyfggy31230343zyg346y133zym217wggyigzyr1226yd6511zwg4cyzx8acxooxg89fgkczw1plll2y7c\
    871yfgs26y78llljgz651ui21x33yzy5641zy5ggkcydc88gzy51yi11zyvooy1c4ozyqo4o0o8gy311zyn31470123cjq23";

fn board_with(code: &str) -> Simulation {
    let mut board = board_of("B3/S23", "!");
    put(&mut board, &first_phase(code), 0, 0);
    board
}

/// Two pentadecathlons with a glider between them. Each cell more of `distance` adds eight generations to the period.
fn relay(rule: &str, distance: i64, x: i64, y: i64) -> Simulation {
    let pentadecathlon = life("2b2o6b2o$bo2bo4bo2bo$6o2b6o$bo2bo4bo2bo$2b2o6b2o!");
    let mut board = board_of(rule, "!");
    let mut wrapped = |cells: &teralife_core::Bitmap, left: i64, top: i64| {
        let spec = board.spec();
        for (cell, _) in teralife_sim::plane::Shape::new(Default::default(), cells.clone()).live() {
            let side = i64::from(spec.size().width());
            let wrap = |place: i64| if spec.grows() { place } else { (place + side / 2).rem_euclid(side) - side / 2 };
            put(&mut board, &life("o!"), wrap(x + left + cell.x), wrap(y + top + cell.y));
        }
    };
    wrapped(&pentadecathlon, 0, 0);
    wrapped(&life("2bo$obo$b2o!"), 19, 6);
    wrapped(&pentadecathlon, 55 + distance, 34 + distance);
    board
}

fn assert_one_in_every_phase(board: &mut Simulation, prefix: &str, phases: u64, stride: u64) {
    let code = identified(board).apgcode.unwrap();
    assert!(code.starts_with(prefix), "{code}");
    for phase in 0..phases {
        assert_eq!(counted(board), (counts(&[(&code, 1)]), 0), "phase {phase}");
        run(board, stride);
    }
}

#[test]
fn a_relay_is_one_object_in_every_phase() {
    assert_one_in_every_phase(&mut relay("B3/S23", 0, 0, 0), "xp300_", 43, 7);
}

#[test]
fn a_relay_is_one_object_however_long_it_is() {
    for (distance, code) in [(150, "ov_p1500"), (15_000, "ov_p120300")] {
        let mut board = relay("B3/S23", distance, 0, 0);
        assert_one_in_every_phase(&mut board, code, 2, 777);
        assert_eq!(settle(&mut board, 1000).ending, Ending::Settled);
    }
}

#[test]
fn a_relay_that_is_too_long_to_follow_is_unsettled_and_not_its_parts() {
    let mut board = relay("B3/S23", 15 << 30, 0, 0);
    let (counts, unsettled) = counted(&board);
    assert!(
        counts.is_empty() && u128::from(unsettled) == board.count_all().unwrap().population
            || counts.keys().all(|code| code.starts_with("ov_p")) && unsettled == 0,
        "{counts:?}"
    );
}

#[test]
fn a_relay_across_the_joins_of_a_torus_is_one_object() {
    let mut board = relay("B3/S23:T200,200", 0, 70, 80);
    let expected = counted(&relay("B3/S23", 0, 0, 0));
    for _ in 0..12 {
        assert_eq!(counted(&board), expected);
        run(&mut board, 29);
    }
    assert_eq!(settle(&mut board, 10_000).ending, Ending::Settled);
}

#[test]
fn a_loop_of_snarks_is_one_object_in_every_phase_and_ash_inside_it_is_not_part_of_it() {
    let mut board = board_with(SNARK_LOOP);
    assert_one_in_every_phase(&mut board, "xp344_", 43, 1);
    let middle = board.count_all().unwrap().bounds.unwrap().middle();
    put(&mut board, &first_phase(BLOCK), middle.x, middle.y);
    put(&mut board, &first_phase(GLIDER).transformed(Transform::Clockwise), 5000, 0);
    let (counts, unsettled) = counted(&board);
    assert_eq!((counts.len(), counts[BLOCK], counts[GLIDER], unsettled), (3, 1, 1, 0));
}

#[test]
fn oscillators_that_act_on_each_other_only_now_and_then_are_one_object() {
    let mut board = board_with(TOAD_SUCKER);
    assert_one_in_every_phase(&mut board, "xp60_", 60, 1);
}
