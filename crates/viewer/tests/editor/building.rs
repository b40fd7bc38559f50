//! Moving, timing and combining patterns.

use teralife_core::{Bounds, Coord};
use teralife_viewer::editor::{Command::*, PasteMode};

use crate::user::{User, rule};

const GLIDER: &str = "bo$2bo$3o!";

fn by(x: i64, y: i64) -> Coord {
    Coord::new(x, y)
}

#[test]
fn a_selection_moves_or_is_copied_in_one_step_of_undo() {
    let mut user = User::new("64");
    user.pastes("3o!", 0, 0).does([SelectAll, Move(by(1, 5))]);
    assert_eq!(user.cells(), [(0, 5), (1, 5), (2, 5)]);
    assert_eq!(user.0.tools.selection, Some(Bounds { x: 0, y: 5, width: 3, height: 1 }));
    assert_eq!(user.does([Duplicate(by(0, 2))]).cells().len(), 6);
    assert_eq!(user.does([Undo, Undo]).cells(), [(-1, 0), (0, 0), (1, 0)]);
}

#[test]
fn a_nudged_selection_leaves_what_it_passes_and_stops_at_the_edge() {
    let mut user = User::new("64");
    user.pastes("o!", 0, 0).does([SelectAll]).pastes("o!", 2, 0);
    assert_eq!(user.does(vec![Move(by(1, 0)); 4]).cells(), [(2, 0), (4, 0)]);
    assert_eq!(user.does([Move(by(100, 0))]).cells(), [(2, 0), (4, 0)]);
    assert!(user.was_told("leave the board"));
}

#[test]
fn a_selection_shrinks_to_its_cells() {
    let mut user = User::new("64");
    user.pastes(GLIDER, 5, 5).does([Select(Some(Bounds { x: -20, y: -20, width: 40, height: 40 })), ShrinkSelection]);
    assert_eq!(user.0.tools.selection, Some(Bounds { x: 4, y: 4, width: 3, height: 3 }));
}

#[test]
fn the_paste_the_selection_and_the_rest_each_advance_as_the_board_would() {
    let after_five = User::new("64").pastes(GLIDER, 0, 0).does(vec![StepOne; 5]).cells();
    let mut pasting = User::new("64");
    pasting.does([Paste(GLIDER.into())]).does(vec![Advance; 5]).does([Place(by(0, 0))]);
    assert_eq!(pasting.cells(), after_five);

    let blinker = [(19, 20), (20, 20), (21, 20)];
    let mut inside = User::new("64");
    inside.pastes(GLIDER, 0, 0).does([SelectAll]).pastes("3o!", 20, 20).does(vec![Advance; 5]);
    let mut outside = User::new("64");
    outside.pastes("3o!", 20, 20).does([SelectAll]).pastes(GLIDER, 0, 0).does(vec![AdvanceOutside; 5]);
    for user in [inside, outside] {
        assert_eq!(user.cells(), [&after_five[..], &blinker].concat());
        assert_eq!(user.0.generation().0, 0);
    }
}

#[test]
fn each_paste_mode_has_its_truth_table() {
    let expected: [&[i64]; 4] = [&[-2, -1, 1], &[-2, 1], &[-1, 1], &[-2]];
    for (mode, columns) in PasteMode::ALL.into_iter().zip(expected) {
        let mut user = User::new("64");
        user.pastes("2o!", -1, 0).does([SetPasteMode(mode)]).pastes("o2bo!", 0, 0);
        assert!(user.cells().iter().map(|(x, _)| x).eq(columns), "{mode:?}: {:?}", user.cells());
    }
}

#[test]
fn a_state_is_picked_from_the_board() {
    let mut user = User::new("64");
    user.does([rule("WireWorld")]).pastes("x = 1, y = 1, rule = WireWorld\nC!", 3, 4).does([Pick(by(3, 4))]);
    assert_eq!(user.0.tools.drawing_state(&user.0.spec().rule), 3);
}

#[test]
fn a_history_paste_keeps_its_trails_only_if_its_rule_is_taken_too() {
    let paste = || Paste("x = 3, y = 1, rule = LifeHistory\nABC!".into());
    assert_eq!(User::new("64").does([paste(), Place(by(0, 0))]).cells(), [(-1, 0), (1, 0)]);
    assert_eq!(User::new("64").does([paste(), UsePastedRule, Place(by(0, 0))]).cells().len(), 3);
}
