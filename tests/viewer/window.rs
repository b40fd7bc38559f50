//! The real window, with real input.

use teralife::Board;
use teralife_core::EngineKind;
use teralife_gpu::render::Theme;

use crate::desktop::Desktop;

#[test]
fn zoom_pan_click_step_and_a_typed_rule_show_on_screen() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern blinker --engine gpu", &[]);
    let (left, top, ..) = desktop.until_live_is(72, 24);

    // The scale doubles about the cursor: xdotool's press and release are a notch each.
    desktop.input(&format!("mousemove {left} {top} click 4"));
    let zoomed = desktop.until_live_is(144, 48);
    assert!(zoomed.0.abs_diff(left) <= 2 && zoomed.1.abs_diff(top) <= 2, "{zoomed:?}");
    desktop.input("mousemove 500 400 mousedown 3 mousemove 450 390 mousemove 400 370 mouseup 3");
    let is_near = |a: usize, b: usize| a.abs_diff(b) <= 2;
    desktop.until("the pan", |desktop| {
        desktop.live().is_some_and(|live| is_near(live.0, left - 100) && is_near(live.1, top - 30))
    });

    // A fourth cell in the row, and the view does not move.
    desktop.input(&format!("mousemove {} {} click 1", left - 100 + 168, top - 30 + 24));
    assert!(is_near(desktop.until_live_is(192, 48).0, left - 100));
    desktop.input("key space");
    desktop.until_live_is(96, 144);

    // Under B/S everything dies. None of these letters fires its shortcut.
    desktop.input("key r");
    desktop.enter("b/s");
    desktop.until("the rule", |desktop| desktop.title().contains("[B/S]"));
    desktop.input("key Return");
    desktop.until("an empty board", |desktop| desktop.live().is_none());
    desktop.input("search --name Teralife windowsize 500 400 windowunmap --sync windowmap --sync windowsize 800 600 windowfocus --sync key ctrl+r");
    desktop.until("the start", |desktop| desktop.live().is_some());
}

#[test]
fn a_gun_is_pasted_rotated_run_saved_and_reopened() {
    let mut desktop = Desktop::new();
    desktop.launch("--size 100 --soup 0 --paused --engine gpu", &[]);
    desktop.set_clipboard(&include_str!("../../crates/formats/patterns/gosper-glider-gun.rle").replace('\n', "\r\n"));
    desktop.input("mousemove 400 290 key ctrl+v");
    desktop.until("the preview", |desktop| !desktop.pixels_of(Theme::Dark.palette().born).is_empty());
    desktop.input("key greater click 1");
    desktop.until("an upright gun", |desktop| desktop.live().is_some_and(|live| live.3 > 3 * live.2));
    let gun = desktop.live().unwrap();

    desktop.input("key Return");
    desktop.until("a glider", |desktop| desktop.live().is_some_and(|live| live.2 > 2 * gun.2));
    desktop.input("key Return key r");
    desktop.enter("HighLife");
    desktop.until("the rule", |desktop| desktop.title().contains("[B36/S23]"));
    desktop.input("key ctrl+z");
    desktop.until("the old rule", |desktop| desktop.title().contains("[B3/S23]"));
    desktop.input("key ctrl+z");
    desktop.until("the gun as it was pasted", |desktop| desktop.live() == Some(gun));
    desktop.input("key g");
    desktop.enter("60");
    desktop.until("generation 60", |desktop| desktop.live().is_some_and(|live| live != gun) && !desktop.is_dimmed());

    desktop.choose_file("ctrl+s", "gun.rle");
    desktop.until("the save", |desktop| desktop.title().starts_with("gun.rle"));
    // The board may still have been on its way.
    desktop.until("a save at generation 60", |desktop| {
        desktop.input("key ctrl+s");
        desktop.read("gun.rle").contains("Gen=60")
    });
    let saved = Board::open(desktop.path("gun.rle"), EngineKind::Cpu).unwrap();
    assert_eq!((saved.generation(), saved.population().unwrap()), (60, 36 + 2 * 5));

    desktop.launch("--size 9 --soup 0 --paused", &[]);
    desktop.choose_file("ctrl+o", "gun.rle");
    desktop.until("the file", |desktop| desktop.title().starts_with("gun.rle"));
    desktop.input("key ctrl+a ctrl+c");
    let cells = desktop.read("gun.rle").lines().last().unwrap().to_owned();
    desktop.until("its cells on the clipboard", |desktop| desktop.clipboard().trim().ends_with(&cells));
    desktop.input("key ctrl+q");
    desktop.until("the end", Desktop::has_quit);
}

#[test]
fn edits_survive_a_crash_and_quitting_asks_first() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern block", &[]);
    let (left, top, ..) = desktop.until_live_is(48, 48);
    desktop.input(&format!(
        "mousemove {} {top} mousemove_relative 0 12 mousedown 1 mousemove_relative 96 0 mouseup 1",
        left + 60
    ));
    desktop.until_live_is(168, 48);
    let has_draft = |desktop: &mut Desktop| {
        let mut folders = std::fs::read_dir(desktop.path("home/autosave")).into_iter().flatten();
        folders.any(|folder| folder.unwrap().path().join("draft").exists())
    };
    desktop.until("the autosave", has_draft);

    desktop.launch("--size 50 --soup 0 --paused", &[]);
    desktop.input("key Return");
    desktop.until_live_is(168, 48);
    desktop.input("key ctrl+q");
    desktop.until("the question", |desktop| desktop.is_dimmed());
    desktop.choose_file("Return", "kept.cells");
    desktop.until("the end", Desktop::has_quit);
    assert!(desktop.read("kept.cells").ends_with("OOOOOOO\nOO.....\n"), "{}", desktop.read("kept.cells"));
    assert!(!has_draft(&mut desktop));
}

#[test]
fn screenshot_and_record_write_their_files() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern blinker", &[]);
    desktop.choose_file("F12", "still.png");
    desktop.until("the picture", |desktop| desktop.path("still.png").exists());
    let still = image::open(desktop.path("still.png")).unwrap().into_rgb8();
    assert_eq!(still[(still.width() / 2, still.height() / 2)].0, Theme::Dark.palette().alive);
    desktop.choose_file("shift+F12", "film.gif");
    desktop.until_live_is(72, 24);
    desktop.input("key space");
    desktop.until_live_is(24, 72);
    desktop.input("key shift+F12");
    desktop.until("the film", |desktop| desktop.read("log").contains("saved 2 frames"));
    assert_eq!(image::open(desktop.path("film.gif")).unwrap().width(), still.width());
}

/// Only a debug build can be told to lose its device.
#[cfg(debug_assertions)]
#[test]
fn the_window_outlives_its_device_and_keeps_its_edits() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern block --engine gpu -v", &[("TERALIFE_LOSE_DEVICE", "150,300")]);
    let (left, top, ..) = desktop.until_live_is(48, 48);
    desktop.input(&format!(
        "mousemove {} {} mousedown 1 mousemove_relative 48 0 mouseup 1 key Return",
        left + 132,
        top + 12
    ));
    for place in ["on a new device", "on the CPU"] {
        desktop.until(place, |desktop| desktop.read("log").contains(place));
    }
    desktop.until_live_is(192, 48);
    desktop.until_live_is(168, 72);
    assert_eq!(desktop.read("log").matches("let go of the failed device").count(), 2, "{}", desktop.read("log"));
}

#[test]
fn with_no_adapter_the_viewer_says_what_to_install() {
    let desktop = Desktop::new();
    let mut viewer = desktop.command(env!("CARGO_BIN_EXE_teralife"));
    let output = viewer.env("VK_ICD_FILENAMES", "/nowhere").env("VK_DRIVER_FILES", "/nowhere").output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
}

#[test]
fn a_crash_leaves_a_log_and_the_next_start_says_where() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern block", &[]);
    desktop.launch("--pattern block", &[]);
    desktop.until("the notice", |desktop| desktop.read("log").contains("crash.log"));
    assert!(desktop.read("home/crash.log").contains("driver"), "{}", desktop.read("home/crash.log"));
}
