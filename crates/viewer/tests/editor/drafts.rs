//! Autosaved edits come back.

use std::path::Path;

use teralife_core::{Area, Bounds, Generation, Soup, Transform as Way};
use teralife_testing::QUIETLY;
use teralife_viewer::editor::{Command::*, draft};

use crate::user::{User, rule};

/// Every kind of step that a draft can hold.
fn worked_on(size: &str) -> User {
    let mut user = User::new("9");
    user.does([OpenBuiltIn("acorn"), Resize(size.parse().unwrap()), GoTo(Generation(30))]).strokes((-9, 9), (20, 3));
    user.selects(Area::new(5, 5, 40, 20)).does([FillSelection(Soup::new(0.3, 4)), Transform(Way::FlipTopBottom)]);
    user.selects(Area::new(9, 0, 9000, 9000)).does([ClearOutside, rule("Star Wars")]);
    user.does([AddCells { count: 5, seed: 6, clear_first: false }, GoTo(Generation(41))]);
    user
}

fn restored(folder: &Path) -> User {
    let mut user = User::new("9");
    draft::restore(&mut user.0, folder, &QUIETLY).unwrap();
    user
}

#[test]
fn a_draft_restores_small_and_large_boards() {
    for size in ["300", "8200"] {
        let mut user = worked_on(size);
        let folder = tempfile::tempdir().unwrap();
        user.does([SetNotes(teralife_formats::Notes::typed("Renamed", "", "").unwrap())]);
        draft::write(&mut user.0, folder.path(), &QUIETLY).unwrap();
        let back = restored(folder.path());
        assert_eq!(back.0.simulation.timeline().origin().notes.name.as_deref(), Some("Renamed"));
        assert_eq!((back.digest(), back.0.spec(), back.0.generation().0), (user.digest(), user.0.spec(), 41));
        assert!(back.0.is_unsaved());
    }
}

#[test]
fn a_draft_of_a_board_that_has_grown_large_restores_each_edit_in_its_place() {
    // Only a dense board is kept as its steps.
    let dense =
        teralife_sim::EngineFactory { dense: true, ..teralife_testing::factory(teralife_core::EngineKind::Cpu) };
    let mut user = User::with(dense, "9", teralife_sim::DEFAULT_BUDGET);
    let around = |x, y| Select(Some(Bounds { x, y, width: 60, height: 30 }));
    user.does([OpenBuiltIn("acorn"), GoTo(Generation(30))]).strokes((-4300, -4200), (-4280, -4190));
    user.does([around(4200, 4100), FillSelection(Soup::new(0.3, 4)), Transform(Way::Clockwise), AdvanceOutside]);
    user.does([AddCells { count: 5, seed: 6, clear_first: false }, rule("HighLife"), GoTo(Generation(41))]);
    user.does([Select(Some(Bounds { x: -4290, y: -5000, width: 9000, height: 9500 })), ClearOutside]);
    let folder = tempfile::tempdir().unwrap();
    draft::write(&mut user.0, folder.path(), &QUIETLY).unwrap();
    let back = restored(folder.path());
    assert!(back.0.simulation.timeline().can_undo(), "it was small enough for a snapshot");
    assert_eq!((back.cells(), back.0.spec(), back.0.generation().0), (user.cells(), user.0.spec(), 41));
}

#[test]
fn a_version_1_draft_opens_for_ever() {
    let back = restored(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/draft-v1"));
    assert_eq!(back.digest(), worked_on("8200").digest());
}

#[test]
fn undoing_a_clear_calls_for_a_new_draft() {
    let mut user = User::new("9");
    let cleared = user.pastes("3o!", 0, 0).does([StepOne, Clear]).0.document.last_edit;
    assert!(user.does([Undo]).0.document.last_edit > cleared && user.0.is_unsaved());
}

#[test]
fn a_damaged_draft_is_refused_and_leaves_the_board() {
    let mut user = User::new("9");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("draft"), "not a draft").unwrap();
    assert!(draft::restore(&mut user.pastes("3o!", 0, 0).0, folder.path(), &QUIETLY).is_err());
    assert_eq!(user.cells().len(), 3);
}

#[test]
fn a_version_2_draft_opens_for_ever() {
    let back = restored(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/draft-v2"));
    assert_eq!(back.digest(), crate::growth::grown().digest());
}

#[test]
fn a_change_of_rule_is_unsaved_and_its_draft_keeps_the_files_name() {
    let mut user = User::new("9");
    let folder = tempfile::tempdir().unwrap();
    assert!(user.does([Open("../formats/patterns/glider.rle".into()), rule("HighLife")]).0.is_unsaved());
    draft::write(&mut user.0, folder.path(), &QUIETLY).unwrap();
    assert!(restored(folder.path()).0.document.file.unwrap().0.ends_with("../formats/patterns/glider.rle"));
}

#[test]
fn a_draft_of_a_run_against_a_wall_opens_with_its_cells_on_a_board_that_grows() {
    let back = restored(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/draft-walled-v2"));
    assert_eq!(back.cells(), [(4481, -3), (4498, 9), (4499, 9), (4498, 10), (4499, 10)]);
    assert_eq!(back.0.spec().topology.grows, [true; 2]);
}

#[test]
fn a_version_3_draft_opens_for_ever() {
    let mut user = crate::growth::vast();
    let folder = tempfile::tempdir().unwrap();
    draft::write(&mut user.0, folder.path(), &QUIETLY).unwrap();
    for folder in [folder.path(), &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/draft-v3")] {
        let back = restored(folder);
        assert_eq!((back.digest(), back.0.generation()), (user.digest(), user.0.generation()));
    }
}
