//! What each command does.

use std::time::{Duration, Instant};

use teralife_core::{Area, Bounds, Coord, Edges, Generation, SLICE, Soup, Transform as Way};
use teralife_formats::Encoding;
use teralife_viewer::editor::{Command::*, Effect, SPEEDS, Until};

use crate::user::{User, rule};

fn run_until_it_stops(user: &mut User) {
    user.does([SetSpeed(SPEEDS.len() - 1), RunOrStop]);
    while user.0.pace.running {
        user.0.tick(Instant::now(), SLICE).unwrap();
    }
}

#[test]
fn a_click_toggles_a_cell_and_does_nothing_outside_the_board() {
    let mut user = User::new("10");
    assert_eq!(user.strokes((1, 2), (1, 2)).strokes((5, 0), (0, 0)).cells(), [(1, 2)]);
    assert_eq!(user.strokes((1, 2), (1, 2)).cells(), []);
}

#[test]
fn a_fast_stroke_has_no_gaps_and_is_undone_whole() {
    let mut user = User::new("2000");
    let cells = user.strokes((-700, -300), (900, 200)).cells();
    let mut columns: Vec<_> = cells.iter().map(|cell| cell.0).collect();
    columns.sort();
    assert!(columns.into_iter().eq(-700..=900));
    assert_eq!(user.does([Undo]).cells(), []);
    assert_eq!(user.does([Redo]).cells(), cells);
}

#[test]
fn a_brush_is_square_and_stops_at_the_edge() {
    assert_eq!(User::new("10").does([SetBrush(3)]).strokes((-5, 0), (0, 0)).cells().len(), 7 * 3);
}

#[test]
fn the_pen_holds_a_run_until_it_is_lifted() {
    let mut user = User::new("10");
    user.does([RunOrStop, PenDown(Coord::new(0, 0))]).0.tick(Instant::now(), SLICE).unwrap();
    assert_eq!(user.0.generation().0, 0);
    user.does([PenUp]).0.tick(Instant::now(), SLICE).unwrap();
    assert_eq!((user.0.generation().0, user.0.pace.running), (1, true));
}

#[test]
fn the_slowest_speed_is_a_step_in_two_seconds_and_a_single_step_stops_the_run() {
    let mut user = User::new("10");
    let start = Instant::now();
    user.does([SetSpeed(0), SetStep(5), RunOrStop]);
    let reached = [0, 1900, 2100, 4100].map(|milliseconds| {
        user.0.tick(start + Duration::from_millis(milliseconds), Duration::from_secs(60)).unwrap();
        user.0.generation().0
    });
    assert_eq!(reached, [5, 5, 10, 15]);
    user.does([StepOne, Step]);
    assert_eq!((user.0.generation().0, user.0.pace.running), (21, false));
}

#[test]
fn a_run_can_stop_itself_at_death_or_repetition() {
    let mut user = User::new("100");
    run_until_it_stops(user.does([OpenBuiltIn("diehard"), SetUntil(Until::Dead)]));
    assert!(user.0.generation().0 == 130 && user.was_told("died at generation 130"));
    run_until_it_stops(user.does([OpenBuiltIn("pi-heptomino"), SetUntil(Until::Stable)]));
    assert!(user.was_told("period 2 from generation 173"), "{:?}", user.0.effects);
}

#[test]
fn adding_cells_adds_exactly_so_many_until_the_board_is_full() {
    let mut user = User::new("30x20");
    let mut add = |count, clear_first| user.does([AddCells { count, seed: 1, clear_first }]).cells().len();
    assert_eq!([add(100, false), add(150, false), add(7, true), add(9999, false)], [100, 250, 7, 600]);
}

#[test]
fn a_soup_can_be_a_patch_and_reset_returns_to_it() {
    let mut user = User::new("100");
    let start = user.does([Randomise(Soup::new(1.0, 9), Some("4x2".parse().unwrap()))]).cells();
    assert_eq!((start[0], start[7], start.len()), ((-2, -1), (1, 0), 8));
    assert_eq!(user.does([GoTo(Generation(50)), Reset]).cells(), start);
    assert_eq!(user.0.simulation.timeline().origin().seed(), Some(9));
}

#[test]
fn cut_and_paste_carry_rle_and_a_paste_turns_before_it_lands() {
    let mut user = User::new("20");
    user.pastes("3o$o!", -5, -5).does([SelectAll, Cut]);
    let Some(Effect::Clipboard(text)) = user.0.effects.pop() else { panic!("nothing was copied") };
    assert_eq!((&*text, user.cells()), ("x = 3, y = 2, rule = B3/S23\n3o$o!\n", vec![]));
    assert_eq!(user.does([Paste(text.clone()), Escape, Place(Coord::new(0, 0))]).cells(), []);
    user.does([Paste(text), Transform(Way::Clockwise), Place(Coord::new(0, 0))]);
    assert_eq!(user.cells(), [(-1, -1), (0, -1), (0, 0), (0, 1)]);
}

#[test]
fn a_selection_is_flipped_rotated_filled_and_cleared() {
    let mut user = User::new("20");
    user.pastes("3o$o!", 0, 0).strokes((8, 8), (8, 8)).selects(Area::new(9, 9, 3, 2));
    assert_eq!(user.does([Transform(Way::FlipLeftRight), ClearOutside]).cells(), [(-1, -1), (0, -1), (1, -1), (1, 0)]);
    assert_eq!(user.does([Transform(Way::Anticlockwise)]).cells(), [(-1, -1), (0, -1), (-1, 0), (-1, 1)]);
    assert_eq!(user.does([FillSelection(Soup::new(1.0, 0))]).cells().len(), 6);
    assert_eq!(user.does([ClearInside]).cells(), []);
}

#[test]
fn a_resize_keeps_coordinates_and_undo_brings_lost_cells_back() {
    let mut user = User::new("100");
    user.strokes((2, -2), (2, -2)).strokes((40, 40), (40, 40));
    assert_eq!(user.confirms(Resize("7x5".parse().unwrap())).cells(), [(2, -2)]);
    assert_eq!(user.does([Undo]).cells(), [(2, -2), (40, 40)]);
}

#[test]
fn fewer_states_kill_the_cells_that_no_longer_fit_until_undone() {
    let mut user = User::new("10");
    user.does([rule("/2/5"), SetDrawingState(4)]).strokes((3, 3), (3, 3)).pastes(
        "x = 2, y = 1, rule = /2/5\nAB!",
        0,
        0,
    );
    let before = user.digest();
    assert_eq!(user.confirms(rule("/2/3")).cells(), [(-1, 0), (0, 0)]);
    assert_eq!(user.confirms(rule("Life")).cells(), [(-1, 0)]);
    assert_eq!(user.does([Undo, Undo]).digest(), before);
}

#[test]
fn a_failed_resize_load_paste_or_save_leaves_the_board_as_it_was() {
    let mut user = User::new("10");
    let folder = tempfile::tempdir().unwrap();
    let before = user.pastes("3o!", 0, 0).digest();
    let huge = "2000000".parse().unwrap();
    let damaged = folder.path().join("damaged.tlife");
    let snapshot = include_bytes!("../../../../tests/stored/life-v1.tlife");
    std::fs::write(&damaged, &snapshot[..snapshot.len() - 20]).unwrap();
    for command in [
        Resize(huge),
        New(huge, Edges::Dead.into()),
        Open(damaged),
        Open(folder.path().join("missing.rle")),
        Paste("<html>".into()),
        Paste("99o!".into()),
        Save(folder.path().join("missing/board.rle"), Encoding::named("rle").unwrap()),
    ] {
        assert!(user.attempt(command.clone()).is_err(), "{command:?}");
        assert_eq!((user.digest(), user.0.is_unsaved()), (before.clone(), true));
    }
}

#[test]
fn a_saved_board_reopens_and_is_no_longer_unsaved() {
    let mut user = User::new("10");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.mc");
    let saved = user.pastes("3o!", 2, 1).does([StepOne, Save(path.clone(), Encoding::named("mc").unwrap())]).digest();
    assert!(!user.0.is_unsaved() && user.does([Undo, Undo]).0.is_unsaved());
    assert_eq!((user.does([Open(path)]).digest(), user.0.generation().0), (saved, 1));
}

#[test]
fn a_new_soup_or_a_clear_is_not_saved_over_the_opened_file() {
    for command in [Clear, Randomise(Soup::new(0.5, 1), None)] {
        let mut user = User::new("10");
        assert!(user.does([Open("../formats/patterns/glider.rle".into()), StepOne]).0.document.file.is_some());
        assert_eq!(user.does([command]).0.document.file, None);
    }
}

#[test]
fn select_all_takes_the_box_of_the_live_cells() {
    assert_eq!(
        User::new("10").pastes("3o!", 0, 0).does([SelectAll]).0.tools.selection,
        Some(Bounds { x: -1, y: 0, width: 3, height: 1 })
    );
}

#[test]
fn the_search_for_activity_passes_still_lifes_and_blinkers() {
    let mut user = User::new("5000");
    user.pastes("2o$2o3b3o!", 0, 0).does([GoTo(Generation(128)), FindActivity(Coord::new(0, 0))]);
    assert!(user.was_told("nothing is changing"));
    user.pastes("bo$2bo$3o!", -2000, 1500).does([FindActivity(Coord::new(0, 0))]);
    let Some(Effect::Visit(found)) = user.0.effects.pop() else { panic!("the glider was not found") };
    assert!((found.x + 2000).abs() < 3 && (found.y - 1500).abs() < 3);
}

#[test]
fn only_work_that_no_file_has_is_unsaved() {
    let mut user = User::new("20");
    let everything = teralife_core::Area::new(0, 0, 20, 20);
    user.selects(everything).does([
        ClearInside,
        ClearOutside,
        ToggleHistory,
        Randomise(Soup::new(0.5, 1), None),
        StepOne,
    ]);
    assert!(!user.does([Undo, Redo]).0.is_unsaved());
    assert!(user.does([ClearInside]).0.is_unsaved() && user.does([Reset]).0.is_unsaved());
    assert!(!user.does([Redo, Redo, Undo]).0.is_unsaved());

    user.does([Open("../formats/patterns/glider.rle".into())]);
    assert!(
        user.does([ToggleHistory]).0.is_unsaved() && !user.0.document.has_unsaved(user.0.simulation.timeline().edits())
    );
    assert!(!user.does([ToggleHistory]).0.is_unsaved());
}

#[test]
fn notes_and_a_set_generation_are_saved_and_outlast_a_rewind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let notes = teralife_formats::Notes::typed("Mine", " ", "one\r\n\r\ntwo\n").unwrap();
    let mut user = User::new("20");
    user.does([OpenBuiltIn("glider"), StepOne, SetGeneration(Generation(70)), StepOne, SetNotes(notes.clone()), Reset]);
    assert!(user.0.is_unsaved() && !user.does([Save(path.clone(), Encoding::named("rle").unwrap())]).0.is_unsaved());
    assert_eq!(user.does([Undo]).0.generation(), Generation(1));
    assert_eq!(user.does([Open(path)]).0.generation(), Generation(70));
    assert_eq!((&*user.0.simulation.timeline().origin().notes, notes.comments.len()), (&notes, 3));
}
