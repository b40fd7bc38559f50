//! Identify and the Census page.

use teralife_core::{Bounds, Coord, Soup};
use teralife_viewer::{Action, editor::Command};

use crate::harness::Viewer;

impl Viewer {
    pub fn paste(&mut self, text: &str, x: i64, y: i64) -> &mut Self {
        self.order(Command::Paste(text.into())).order(Command::Place(Coord::new(x, y)))
    }

    fn landed_mark(&mut self) -> Bounds {
        self.until(|viewer| viewer.0.state().panels.canvas.following.is_none());
        let canvas = &self.0.state().panels.canvas;
        let mark = canvas.mark.unwrap();
        assert_eq!(canvas.camera.centre.x - 0.into(), mark.x as f64 + mark.width as f64 / 2.0);
        mark
    }

    /// What a click on this button puts on the clipboard.
    fn copied_by(&mut self, label: &str) -> String {
        egui_kittest::kittest::Queryable::get_by_label(&self.0, label).click_accesskit();
        self.0.step();
        match &self.0.output().platform_output.commands[..] {
            [egui::OutputCommand::CopyText(text)] => text.clone(),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_click_in_the_census_flies_to_an_object_and_a_key_to_the_next() {
    let mut viewer = Viewer::new();
    viewer.paste("xs4_33", -20, 0).paste("xs4_33", 20, 9).paste("xq4_153", 0, 0).type_keys("c").click("Count now");
    assert!(viewer.shows("3 objects of 2 kinds") && viewer.shows("66.67%"));
    assert_eq!(viewer.click("Find block").landed_mark(), Bounds { x: -21, y: -1, width: 2, height: 2 });
    assert_eq!(viewer.type_keys("k").landed_mark(), Bounds { x: 19, y: 8, width: 2, height: 2 });
    assert!(viewer.shows("2 of 2, at 19, 8"));
    assert_eq!(viewer.click("Next").landed_mark().x, -21);

    viewer.order(Command::Select(Some(Bounds { x: -5, y: -5, width: 10, height: 10 }))).click("Count the selection");
    assert!(viewer.shows("1 object of 1 kind in the selection"));
}

#[test]
fn a_find_is_copied_with_its_seed_and_place_and_pastes_back() {
    let mut viewer = Viewer::new();
    viewer.order(Command::Randomise(Soup::new(0.5, 7), None)).type_keys("c").click("Settle, then count");
    assert!(viewer.shows("with 0 cells unsettled"));
    viewer.click("Find block").landed_mark();
    let text = viewer.copied_by("Copy RLE");
    assert!(text.contains("seed 7, density 0.5") && text.contains("B3/S23:P64,64"), "{text}");
    assert_eq!(teralife_testing::read(text).population, 4);
    assert_eq!(viewer.copied_by("Copy apgcode"), "xs4_33");
}

#[test]
fn the_kinds_are_filtered_and_sorted() {
    let mut viewer = Viewer::new();
    viewer.paste("xs4_33", -25, -25).paste("xs4_33", -15, -25).paste("xs9_178ko", 0, -25).paste("xs7_2596", 20, -25);
    viewer.paste("xp15_4r4z4r4", -15, 0).paste("xq4_153", 20, 20).type_keys("c").click("Count now");
    let first = |viewer: &mut Viewer| {
        let rows = egui_kittest::kittest::Queryable::query_all_by_label_contains(&viewer.0, "Find ");
        rows.map(|row| egui_kittest::kittest::NodeT::accesskit_node(&row).label().unwrap()).next().unwrap_or_default()
    };
    assert!(viewer.shows("2 found (33.33%)"));
    for (choice, row) in [
        ("Commonest", "Find block"),
        ("Rarest", "Find pentadecathlon"),
        ("Still lifes", "Find trans-boat with tail"),
        ("Ships", "Find glider"),
        ("Growing", ""),
        ("All", "Find pentadecathlon"),
        ("Commonest", "Find block"),
        ("Period", "Find pentadecathlon"),
        ("Still lifes", "Find block"),
        ("Size", "Find trans-boat with tail"),
    ] {
        assert_eq!(first(viewer.click(choice)), row, "{choice}");
    }
}

#[test]
fn a_screenshot_of_a_find_has_its_ring() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::new();
    viewer.paste("xs4_33", 0, 0).type_keys("c").click("Count now").click("Find block").landed_mark();
    let ring_pixels = |viewer: &mut Viewer| {
        let path = folder.path().join("find.png");
        viewer.settle().order(Command::Screenshot(path.clone()));
        let born = viewer.0.state().settings.style.palette.born;
        image::open(path).unwrap().into_rgb8().pixels().filter(|pixel| pixel.0 == born).count()
    };
    let with_ring = ring_pixels(&mut viewer);
    viewer.0.state_mut().panels.canvas.mark = None;
    assert!(with_ring > 50 + ring_pixels(&mut viewer));
}

#[test]
fn a_board_is_shown_while_it_settles() {
    let mut viewer = Viewer::new();
    viewer.order(Command::New("1024".parse().unwrap(), teralife_core::Topology::TORUS));
    viewer.order(Command::Randomise(Soup::new(0.5, 1), None));
    let context = viewer.0.ctx.clone();
    viewer.0.state_mut().request(&context, Action::Do(Command::SettleAndCount));
    viewer.until(|viewer| viewer.status().is_settling && viewer.status().board.generation.0 > 0);
    viewer.settle();
    assert!(!viewer.status().is_settling && viewer.shows("with 0 cells unsettled"));
}

#[test]
fn identify_names_the_object_under_the_pointer_until_escape() {
    let mut viewer = Viewer::new();
    viewer.paste("xq4_6frc", 10, 10).paste("xs4_33", -20, -20).order(Command::Identify(Some(Coord::new(11, 11))));
    assert!(viewer.shows("LWSS") && viewer.shows("c/2 orthogonal") && viewer.shows("xq4_6frc"));
    let context = viewer.0.ctx.clone();
    viewer.0.state_mut().request(&context, Action::Do(Command::Escape));
    assert!(!viewer.settle().shows("xq4_6frc"));
}

#[test]
fn a_selected_spaceship_is_tracked_at_its_own_speed() {
    let mut viewer = Viewer::new();
    viewer.paste("bo$2bo$3o!", 0, 0).order(Command::SelectAll).order(Command::Follow);
    assert_eq!(viewer.0.state().panels.canvas.track().unwrap().velocity, [0.25, 0.25]);
}

#[test]
fn identify_stops_the_run_and_its_card_goes_when_the_cells_change() {
    let mut viewer = Viewer::new();
    viewer.paste("xp2_7", 0, 0).order(Command::RunOrStop).order(Command::Identify(None));
    assert!(viewer.shows("xp2_7") && !viewer.status().pace.running);
    assert!(!viewer.order(Command::StepOne).shows("xp2_7") && viewer.0.state().panels.canvas.mark.is_none());
}

#[test]
fn the_card_leaves_the_object_free_and_says_its_kind_once() {
    for (x, y, scale) in [(-28, -16, 20.0), (0, 0, 400.0)] {
        let mut viewer = Viewer::new();
        viewer.paste("xs10_32qr", x, y).0.state_mut().panels.canvas.camera.scale = scale;
        viewer.order(Command::Identify(None));
        let canvas = &viewer.0.state().panels.canvas;
        let card = viewer.0.ctx.memory(|memory| memory.area_rect(egui::Id::unique("identity"))).unwrap();
        assert!(!card.intersects(canvas.rect_of(canvas.mark.unwrap())), "at {scale}");
        assert_eq!(egui_kittest::kittest::Queryable::query_all_by_label_contains(&viewer.0, "still life").count(), 1);
    }
}
