//! The window says only what is true, and a key does only what was meant.

use egui::{Key, Modifiers};
use teralife_core::{Edges, Generation, Soup};
use teralife_viewer::editor::Command;

use crate::harness::Viewer;

#[test]
fn a_count_of_another_generation_says_which() {
    let mut viewer = Viewer::new();
    viewer.paste("3o!", 0, 0).order(Command::GoTo(Generation(204)));
    assert!(viewer.shows("Population 3") && !viewer.shows("(gen"));
    viewer.0.state_mut().meters.count.as_mut().unwrap().generation = Generation(0);
    assert!(viewer.settle().shows("Population 3 (gen 0)"));
}

#[test]
fn after_a_jump_the_plot_is_broken_and_activity_is_learnt_anew() {
    let mut viewer = Viewer::new();
    let knows_activity = |viewer: &Viewer| !viewer.0.state().shades.as_ref().unwrap().activity.is_empty();
    viewer.order(Command::Randomise(Soup::new(0.5, 7), None));
    for jump in [Command::SettleAndCount, Command::GoTo(Generation(100)), Command::GoTo(Generation(9000))] {
        (0..4).for_each(|_| _ = viewer.order(Command::StepOne));
        assert!(knows_activity(&viewer));
        assert!(!knows_activity(viewer.order(jump.clone())), "{jump:?}");
        let samples = &viewer.0.state().meters.populations;
        assert!(
            !samples.iter().find(|sample| sample.generation == viewer.status().board.generation).unwrap().is_joined
        );
    }
}

#[test]
fn the_patterns_page_takes_the_keys_and_enter_opens_the_first_match() {
    let mut viewer = Viewer::new();
    viewer.type_keys("p").until(|viewer| viewer.shows("Open Beehive"));
    assert_eq!(viewer.type_keys("acorn").status().board.origin.seed(), None);
    assert_eq!(viewer.strike(Key::Enter).population(), 7);
    assert_eq!(viewer.strike(Key::Space).status().board.generation, Generation(1));
}

#[test]
fn escape_and_shortcuts_pass_a_page_s_text_box() {
    let mut viewer = Viewer::new();
    viewer.strike_with(Modifiers::SHIFT, Key::N).type_keys("42").strike(Key::Enter);
    assert_eq!(viewer.status().board.origin.seed(), Some(42));
    assert!(viewer.type_keys("p").strike_with(Modifiers::COMMAND, Key::N).type_keys("65536").shows("1.00 GiB"));
    assert_eq!(viewer.strike(Key::Escape).0.state().panels.page, None);
}

#[test]
fn a_new_soup_asks_before_it_replaces_edits_and_keeps_an_endless_board_endless() {
    let mut viewer = Viewer::new();
    viewer.order(Command::New("64".parse().unwrap(), Edges::Grow.into())).paste("3o!", 0, 0);
    assert!(viewer.type_keys("n").shows("Save your edits?"));
    assert_eq!(viewer.click("Cancel").population(), 3);
    assert!(viewer.type_keys("n").click("Discard them").population() > 1000 && viewer.shows("endless"));
    assert!(!viewer.type_keys("hn").shows("Save your edits?"));
}

#[test]
fn following_is_shown() {
    let mut viewer = Viewer::new();
    assert!(viewer.paste("3o!", 0, 0).type_keys("a").shows("Following pattern"));
    assert!(!viewer.click("Follow").shows("Following"));
}

#[test]
fn reset_returns_to_a_generation_that_was_set() {
    let mut viewer = Viewer::new();
    viewer.paste("b2o$2o$bo!", 0, 0).order(Command::GoTo(Generation(2))).strike_with(Modifiers::COMMAND, Key::G);
    viewer.fill("Set the generation", "1,000").press(Key::Enter).order(Command::GoTo(Generation(1050)));
    assert!(viewer.click("Reset").shows("Generation 1,000") && viewer.population() == 7);
}

#[test]
fn notes_are_edited_in_a_form() {
    let mut viewer = Viewer::new();
    viewer.type_keys("i").click("Edit the notes").type_keys("nova").fill("Comments", "one\ntwo").click("Apply");
    assert_eq!(viewer.status().board.origin.notes.comments, ["one", "two"]);
    assert!(viewer.status().title().starts_with("*nova"));
}

#[test]
fn cells_are_cut_off_only_after_a_question() {
    let mut viewer = Viewer::new();
    let shrink = Command::Resize("4".parse().unwrap());
    assert!(viewer.paste("9o!", 0, 0).order(shrink.clone()).shows("Drop 5 cells?"));
    assert_eq!(viewer.strike(Key::Enter).population(), 9);
    assert_eq!(viewer.order(shrink).click("Drop").population(), 4);
}

#[test]
fn at_its_limit_a_board_pauses_and_is_offered_only_more_room() {
    let mut viewer = Viewer::new();
    viewer.order(Command::New("20".parse().unwrap(), Edges::Grow.into())).paste("3o4bo$o7bo$bo4b3o!", 0, 0);
    viewer.order(Command::SetLimit("40".parse().unwrap())).order(Command::GoTo(Generation(999)));
    assert!(viewer.shows("Allow 80x80") && !viewer.shows("Go on"));
    assert_eq!(viewer.click("Stay paused").population(), 10);
}

#[test]
fn what_is_typed_ahead_of_a_save_s_question_does_not_change_the_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cells");
    let save = Command::Save(path.clone(), teralife_formats::Encoding::named("cells").unwrap());
    let mut viewer = Viewer::new();
    viewer.order(Command::SetRule("HighLife".parse().unwrap(), None)).paste("3o!", 0, 0);
    assert_eq!(viewer.send(save).order(Command::Clear).click("Save anyway").population(), 3);
    assert!(std::fs::read_to_string(path).unwrap().contains("OOO"));
}
