//! Building with the pointer and the keys, and finding patterns to build with.

use std::fs;

use egui::{Event, Key, Modifiers, PointerButton};
use teralife_core::{Bounds, Soup};
use teralife_gpu::render::Point;
use teralife_viewer::editor::Command;

use crate::harness::Viewer;

impl Viewer {
    fn drag(&mut self, from: (i64, i64), to: (i64, i64), modifiers: Modifiers) -> &mut Self {
        for ((x, y), pressed) in [(from, true), (to, false)] {
            let pos = self.0.state().panels.canvas.position(Point::middle_of(Bounds { x, y, width: 1, height: 1 }));
            self.0.event(Event::PointerMoved(pos));
            self.settle().0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
            self.settle();
        }
        self
    }

    fn live(&self) -> Bounds {
        self.0.state().meters.count.unwrap().bounds.unwrap()
    }
}

#[test]
fn a_line_is_drawn_selected_dragged_copied_and_nudged() {
    let mut viewer = Viewer::new();
    assert_eq!(viewer.drag((0, 0), (6, 3), Modifiers::SHIFT).population(), 7);
    viewer.click("Select").drag((-1, -1), (7, 4), Modifiers::NONE).drag((2, 2), (-8, 2), Modifiers::NONE);
    assert_eq!(viewer.live(), Bounds { x: -10, y: 0, width: 7, height: 4 });
    assert_eq!(viewer.drag((-8, 2), (-8, 12), Modifiers::COMMAND).population(), 14);
    assert_eq!(viewer.strike(Key::ArrowRight).live(), Bounds { x: -10, y: 0, width: 8, height: 14 });
}

#[test]
fn a_macs_delete_key_clears_a_selection_and_otherwise_goes_back() {
    let mut viewer = Viewer::new();
    viewer.0.ctx.set_os(egui::os::OperatingSystem::Mac);
    viewer.paste("3o!", 0, 0).order(Command::StepOne);
    assert_eq!(viewer.strike(Key::Backspace).status().board.generation.0, 0);
    assert_eq!(viewer.order(Command::SelectAll).strike(Key::Backspace).population(), 0);
}

#[test]
fn a_paste_offers_its_rule_and_the_modes() {
    let mut viewer = Viewer::new();
    viewer
        .order(Command::Paste("x = 3, y = 1, rule = B36/S23\n3o!".into()))
        .click("Switch to its rule, HighLife")
        .click("Xor");
    assert_eq!((&*viewer.rule(), viewer.status().tools.paste_mode.name()), ("B36/S23", "Xor"));
    assert!(!viewer.shows("Switch to") && viewer.click("Cancel").status().tools.floating.is_none());
}

#[test]
fn the_patterns_page_searches_a_folder_and_opens_from_it() {
    let folder = tempfile::tempdir().unwrap();
    let shelf = folder.path().join("shelf");
    fs::create_dir_all(shelf.join("ships")).unwrap();
    for (name, text) in
        [("ships/small.rle", "bo$2bo$3o!"), ("line.cells", "OOO"), ("broken.rle", "x = ?"), ("notes.md", "")]
    {
        fs::write(shelf.join(name), text).unwrap();
    }
    fs::write(folder.path().join("settings.json"), serde_json::json!({ "pattern_folder": shelf }).to_string()).unwrap();
    let mut viewer = Viewer::keeping(Some(folder.path()));
    viewer.click("Patterns").fill("Search", "gun").until(|viewer| viewer.shows("2 patterns"));
    viewer.fill("Search", " ").click("shelf").until(|viewer| viewer.shows("3 patterns"));
    assert!(viewer.fill("Search", "SHIPS").shows("1 pattern"));
    assert_eq!(viewer.click("Open small.rle").population(), 5);
}

#[test]
fn the_soups_page_shows_the_boards_own_seed() {
    let mut viewer = Viewer::new();
    viewer.click("Soups").order(Command::Randomise(Soup::new(0.5, 4321), None));
    let population = viewer.population();
    assert_eq!(viewer.order(Command::StepOne).click("Use this seed").status().board.origin.seed(), Some(4321));
    assert_eq!(viewer.population(), population);
}
