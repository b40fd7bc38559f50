//! The real window on hardware that is new, broken or slow to present. Only a debug build can pretend so.

use crate::desktop::Desktop;

const AS_CARD: (&str, &str) = ("TERALIFE_AS_CARD", "llvmpipe");

#[test]
fn a_new_card_is_checked_behind_the_board_and_only_once() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern blinker --engine gpu -vv", &[AS_CARD]);
    desktop.until_live_is(72, 24);
    desktop.input("key space");
    desktop.until_live_is(24, 72);
    desktop.until("the check", |desktop| desktop.read("log").contains("the board is on the gpu engine"));
    desktop.input("key space bracketleft bracketleft bracketleft bracketleft bracketleft bracketleft f");
    desktop.until_live_is(72, 24);
    let log = desktop.read("log");
    assert!(log.contains(", on the cpu engine"), "{log}");
    let compilations: Vec<_> = log.lines().filter(|line| line.contains("compiling a shader")).collect();
    assert!(compilations.len() > 5 && !compilations.iter().any(|line| line.contains("main")), "{compilations:#?}");

    desktop.launch("--pattern blinker --engine gpu", &[AS_CARD]);
    assert!(desktop.read("log").contains(", on the gpu engine"), "{}", desktop.read("log"));
}

#[test]
fn the_window_passes_over_an_adapter_that_compiles_nothing() {
    let mut desktop = Desktop::new();
    let two_adapters = ("WGPU_BACKEND", "vulkan,gl");
    let first_is_broken = ["TERALIFE_AS_CARD", "TERALIFE_BREAK_ADAPTER"].map(|variable| (variable, "(vulkan)"));
    desktop.launch("--pattern blinker -v", &[&[two_adapters][..], &first_is_broken].concat());
    desktop.until_live_is(72, 24);
    assert!(desktop.read("log").contains("an adapter is passed over"), "{}", desktop.read("log"));
}

#[test]
fn a_present_that_blocks_puts_the_next_frame_off_while_the_card_has_work() {
    let mut desktop = Desktop::new();
    desktop.launch("--pattern r-pentomino --size 300 --engine gpu -vv", &[AS_CARD, ("TERALIFE_BLOCK_PRESENT", "20")]);
    let is_put_off = |desktop: &mut Desktop| desktop.read("log").contains("the next frame is put off");
    desktop.until("the check", |desktop| desktop.read("log").contains("the board is on the gpu engine"));
    assert!(!is_put_off(&mut desktop));
    desktop.input("key --repeat 10 plus key Return");
    desktop.until("a rest", is_put_off);
    desktop.until("the spread", |desktop| desktop.live().is_some_and(|live| live.2 > 500));
}
