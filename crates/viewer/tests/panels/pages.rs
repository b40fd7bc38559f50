//! The panels and the dialogs.

use std::{
    fs,
    time::{Duration, Instant},
};

use egui::{Key, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable};
use teralife_core::{Edges, Generation};
use teralife_gpu::render::Theme;
use teralife_viewer::{
    Action, Folders,
    editor::{Command, SPEEDS},
};

use crate::harness::Viewer;

#[test]
fn the_rule_box_shows_errors_after_a_pause_and_applies_while_running() {
    let mut viewer = Viewer::new();
    viewer.click("▶ Run").fill("Rule", "B39").until(|viewer| viewer.shows("at most 8"));
    assert_eq!(viewer.press(Key::Enter).rule(), "B3/S23");
    assert_eq!(viewer.fill("Rule", "23/36:T30,20").press(Key::Enter).rule(), "B36/S23");
    let status = viewer.status();
    assert!(status.pace.running && status.board.spec.topology.edges() == Edges::Wrap && viewer.shows("30x20"));
}

#[test]
fn the_rules_page_has_toggles_and_named_rules_with_their_soups() {
    let mut viewer = Viewer::new();
    assert_eq!(viewer.click("Life ⏷").click("Birth on 6").click("Survival on 2").rule(), "B36/S3");
    assert!(viewer.shows("Nothing survives"));
    assert_eq!(viewer.click("Seeds with a soup").rule(), "B2/S");
    assert!((40..130).contains(&viewer.population()));
}

#[test]
fn the_soup_page_makes_seeded_soups_and_adds_cells() {
    let mut viewer = Viewer::new();
    viewer.click("Soups").fill("Seed", "77").fill("Patch", "8x8").click("Use this seed");
    assert!(viewer.shows("Seed 77") && (15..50).contains(&viewer.population()));
    assert!(viewer.fill("How many", "many").shows("expected a whole number"));
    assert_eq!(viewer.fill("How many", "1,000").click("Clear and add").click("Add").population(), 2000);
    assert_eq!(viewer.click("Clear").population(), 0);
    assert_eq!(viewer.click("Undo").population(), 2000);
}

#[test]
fn the_board_page_shows_memory_resizes_and_follows_the_window() {
    let mut viewer = Viewer::new();
    assert!(viewer.click("File").click("New board or resize").fill("Size", "65536").shows("1.00 GiB"));
    assert!(viewer.fill("Size", "2000000").click("Resize, keeping cells").shows("needs 931"));
    viewer.fill("Size", "30x20").click("Resize, keeping cells").click("Wrapped");
    assert_eq!(
        (&*viewer.status().board.spec.size().to_string(), viewer.status().board.spec.topology.edges()),
        ("30x20", Edges::Wrap)
    );
    // The harness keeps a margin of 8 points.
    assert_eq!(viewer.click("The board follows").settle().status().board.spec.size().width(), (1280 - 16) / 4);
}

#[test]
fn a_built_in_pattern_opens_with_its_notes_once_edits_are_given_up() {
    let mut viewer = Viewer::new();
    viewer.order(Command::AddCells { count: 9, seed: 1, clear_first: false }).click("Patterns");
    viewer.until(|viewer| viewer.shows("Open Beehive"));
    assert!(viewer.click("Open Beehive").shows("Save your edits?"));
    assert_eq!(viewer.click("Cancel").population(), 9);
    assert_eq!(viewer.click("Open Beehive").click("Discard them").population(), 6);
    assert!(viewer.click("File").click("Pattern notes").shows("second commonest"));
    assert!(viewer.click("Patterns").click("Paste Loaf").status().tools.floating.is_some());
}

#[test]
fn go_to_generation_back_and_reset_move_along_the_timeline() {
    let mut viewer = Viewer::new();
    viewer.click("Control").click("Go to generation").fill("Go to generation", "1,103").press(Key::Enter);
    assert!(viewer.click("Back").shows("Generation 1,102"));
    viewer.0.get_by_role_and_label(Role::Slider, "1,103").click();
    assert!((500..600).contains(&viewer.settle().status().board.generation.0));
    assert!(viewer.click("Reset").shows("Generation 0"));
}

#[test]
fn the_view_goes_to_a_cell_or_to_a_click_on_the_minimap() {
    let mut viewer = Viewer::new();
    viewer.order(Command::Resize("9000".parse().unwrap())).click("View").click("Go to a cell");
    assert!(viewer.fill("Go to a cell", "9000, 0").shows("outside the board"));
    let centre = viewer.fill("Go to a cell", "-4000, 25").press(Key::Enter).0.state().panels.canvas.camera.centre;
    assert_eq!([centre.x, centre.y].map(|position| position - 0.into()), [-3999.5, 25.5]);
    assert!((viewer.click("Map of the board").0.state().panels.canvas.camera.centre.x - 0.into()).abs() < 60.0);
}

#[test]
fn the_gallery_adopts_a_neighbour_goes_back_and_filters_by_outcome() {
    let mut viewer = Viewer::new();
    let tiles = |viewer: &Viewer| viewer.0.query_all_by_label_contains("Adopt ").count();
    assert_eq!(tiles(viewer.click("Gallery")), 18);
    assert_eq!(viewer.click("Adopt B36/S23").click("Adopt B368/S23").rule(), "B368/S23");
    assert_eq!(viewer.click("Previous").click("Previous").rule(), "B3/S23");
    viewer.0.get_by_role_and_label(Role::ComboBox, "Outcome").click();
    assert!(viewer.settle().click("freezes").shows("Adopt B/S23") && !viewer.shows("Adopt B23/S23"));
    assert_eq!(tiles(viewer.click("Random")), 18);
}

#[test]
fn the_gallery_finds_rules_a_letter_away_whose_soups_give_spaceships() {
    let mut viewer = Viewer::new();
    assert!(viewer.click("Gallery").click("Letters").shows("Adopt B3-"));
    viewer.0.get_by_role_and_label(Role::ComboBox, "Outcome").click();
    viewer.settle().click("settles, with spaceships").until(|viewer| viewer.shows("Adopt "));
    let rule = viewer.click("Adopt ").status().board.spec.rule;
    assert!(rule.counts().is_none() && teralife_core::Rule::default().neighbours_by_letter().contains(&rule));
}

#[test]
fn a_click_on_a_searchs_find_opens_its_soup_and_marks_the_object() {
    let mut viewer = Viewer::new();
    viewer.click("Search").until(|viewer| viewer.shows("first in soup"));
    viewer.click("Pause").until(|viewer| viewer.shows("Go on"));
    let rows = viewer.0.query_all_by_label_contains("Find ").map(|row| row.accesskit_node().label().unwrap());
    let is_note = |row: &String| ["diehard", "methuselah", "large ash"].iter().any(|note| row.ends_with(note));
    let row = rows.into_iter().find(|row| !is_note(row)).unwrap();
    viewer.click(&row).until(|viewer| viewer.0.state().panels.canvas.mark.is_some());
    assert!(viewer.status().board.spec.is_plane() && viewer.status().board.generation.0 > 0);
    viewer.click("Go on").until(|viewer| viewer.shows("Pause"));
}

#[test]
fn help_lists_the_keys_and_about_the_version() {
    let mut viewer = Viewer::new();
    assert!(viewer.click("Help").click("Keys").shows("Rotate clockwise") && viewer.shows("Backspace"));
    assert!(viewer.click("Close").click("Help").click("About").shows(env!("CARGO_PKG_VERSION")));
}

#[test]
fn keys_still_work_after_a_click_on_the_toolbar() {
    let mut viewer = Viewer::new();
    viewer.click("Select");
    let context = viewer.0.ctx.clone();
    let modifiers = Default::default();
    let events = [Key::Space, Key::Tab].map(|key| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    });
    viewer
        .0
        .state_mut()
        .interact(&context, egui::RawInput { events: events.into(), ..Default::default() })
        .drop_without_applying_deltas();
    assert!(viewer.settle().shows("Generation 2"));
}

#[test]
fn options_persist_and_a_damaged_file_gives_the_defaults_with_a_notice() {
    let folder = tempfile::tempdir().unwrap();
    let style = || Viewer::keeping(Some(folder.path())).0.state().settings.style;
    Viewer::keeping(Some(folder.path())).click("Options").click("Hot pink").click("Round cells");
    assert!(style().round_cells && style().palette == Theme::Pink.palette());
    fs::write(folder.path().join("settings.json"), "{ \"style\": ").unwrap();
    assert!(Viewer::keeping(Some(folder.path())).shows("are damaged"));
    assert_eq!(style(), Default::default());
}

#[test]
fn version_1_settings_open_for_ever() {
    let folder = tempfile::tempdir().unwrap();
    let stored = include_str!("../../../../tests/stored/settings-v1.json");
    fs::write(folder.path().join("settings.json"), stored).unwrap();
    let loaded = serde_json::json!(Viewer::keeping(Some(folder.path())).0.state().settings);
    assert_holds(&loaded, &serde_json::from_str(stored).unwrap());
}

/// Fields may have been added since.
fn assert_holds(loaded: &serde_json::Value, stored: &serde_json::Value) {
    match stored.as_object() {
        Some(fields) => fields.iter().for_each(|(name, value)| assert_holds(&loaded[name], value)),
        None => assert_eq!(loaded, stored),
    }
}

#[test]
fn long_work_shows_progress_leaves_the_view_free_and_is_cancelled_by_escape() {
    let mut viewer = Viewer::new();
    viewer.order(Command::Resize("16384".parse().unwrap()));
    viewer.order(Command::AddCells { count: 9, seed: 1, clear_first: false });
    viewer.send(Command::AddCells { count: u64::MAX, seed: 2, clear_first: false });
    let scale = viewer.until(|viewer| viewer.shows("Filling")).0.state().panels.canvas.camera.scale;
    let context = viewer.0.ctx.clone();
    viewer.0.state_mut().request(&context, Action::Zoom(2.0));
    assert_eq!(viewer.0.state().panels.canvas.camera.scale, 2.0 * scale);
    assert_eq!(viewer.order(Command::Escape).order(Command::Undo).order(Command::Redo).population(), 9);
    assert!(!viewer.shows("Filling"));
}

#[test]
fn a_window_that_draws_no_frames_goes_on_stepping_and_autosaving() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::with(Folders { config: None, data: Some(folder.path().into()) });
    viewer.order(Command::SetSpeed(SPEEDS.len() - 1));
    viewer.send(Command::AddCells { count: 900, seed: 1, clear_first: false }).send(Command::RunOrStop);
    let start = Instant::now();
    let has_draft = |entry: fs::DirEntry| entry.path().join("draft").exists();
    while !fs::read_dir(folder.path().join("autosave")).into_iter().flatten().flatten().any(has_draft) {
        assert!(start.elapsed() < Duration::from_secs(60), "nothing was autosaved");
        std::thread::sleep(Duration::from_millis(20));
    }
    viewer.0.step();
    assert!(viewer.status().board.generation > Generation(1));
}

#[test]
fn a_refusal_is_worded_for_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("odd.rle");
    fs::write(&path, "x = 1, y = 1, rule = NoSuchRule\no!").unwrap();
    let mut viewer = Viewer::new();
    assert!(viewer.order(Command::Open(path)).shows("can still be pasted") && !viewer.shows("--"));
}
