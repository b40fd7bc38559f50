//! Whole tasks in the real window, by mouse and keys alone.

use teralife::Board;
use teralife_core::EngineKind;
use teralife_gpu::render::Theme;

use crate::desktop::{Desktop, HEIGHT, WIDTH};

#[test]
fn a_soup_burns_out_in_the_far_view_and_a_key_finds_a_fire() {
    let mut desktop = Desktop::new();
    desktop.launch("--size 2048 --edges wrap --seed 1 --paused --engine cpu", &[]);
    let fire = |desktop: &Desktop| desktop.pixels_where(|[red, _, blue]| red > 150 && red / 2 > blue).len();
    desktop.input("key shift+f key Return");
    desktop.until("a board on fire", |desktop| fire(desktop) > 50_000);
    // This is a thousand generations a second. At the top speed the whole soup burns out between two frames.
    desktop.input("key --repeat 4 plus");
    desktop.until("the last fires", |desktop| (1..2000).contains(&fire(desktop)));
    desktop.input("key Return key j");
    desktop.until("cells close up", |desktop| desktop.pixels_of(Theme::Dark.palette().alive).len() > 1000);
}

#[test]
fn two_gliders_are_pasted_and_timed_to_make_a_block_which_is_saved() {
    let mut desktop = Desktop::new();
    desktop.launch("--size 40 --soup 0 --paused", &[]);
    desktop.set_clipboard("bo$2bo$3o!");
    let is_floating = |desktop: &mut Desktop| !desktop.pixels_of(Theme::Dark.palette().born).is_empty();
    desktop.input(&format!("mousemove {} {} key ctrl+v", WIDTH / 2 + 3, HEIGHT / 2));
    desktop.until("the first glider", is_floating);
    desktop.input("click 1");
    desktop.until("its cells", |desktop| desktop.live().is_some() && !is_floating(desktop));
    desktop.input("key ctrl+v");
    desktop.until("the second glider", is_floating);
    desktop.input("key x ctrl+space Right Right Right Right Right Down Down Down Down click 1");
    desktop.until("its cells", |desktop| !is_floating(desktop));
    desktop.input("key g");
    desktop.enter("60");
    desktop.until("a block", |desktop| desktop.live().is_some_and(|live| live.2 < 30) && !desktop.is_dimmed());
    desktop.choose_file("ctrl+s", "block.rle");
    desktop.until("the save", |desktop| desktop.title().starts_with("block.rle"));
    assert!(desktop.read("block.rle").ends_with("2o$2o!\n"), "{}", desktop.read("block.rle"));
    assert_eq!(Board::open(desktop.path("block.rle"), EngineKind::Cpu).unwrap().population().unwrap(), 4);
}

#[test]
fn a_forum_post_in_another_rule_is_opened_from_the_clipboard_and_identified() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern block", &[]);
    desktop.set_clipboard(
        "Found a c/6!\nCode: Select all\n\nx = 4, y = 4, rule = B2-a/S12\n2bo$2b3o$o$b2o!\n\nIs it known?",
    );
    desktop.input("key ctrl+shift+o");
    desktop.until("the rule", |desktop| desktop.title().contains("[B2-a/S12]"));
    desktop.input("key d");
    desktop.until("the mark", |desktop| !desktop.pixels_of(Theme::Dark.palette().born).is_empty());
    desktop.input("key ctrl+shift+a");
    desktop.until("its apgcode", |desktop| desktop.clipboard().starts_with("xq6_"));
}
