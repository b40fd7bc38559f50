//! A board that grows, as a user works on it.

use std::time::{Duration, Instant};

use teralife_core::{Bounds, Edges, EngineKind, Generation, SLICE, Transform as Way};
use teralife_sim::DEFAULT_BUDGET;
use teralife_testing::{QUIETLY, factory};
use teralife_viewer::editor::{Command::*, Effect, draft};

use crate::user::{User, rule};

const GLIDER: &str = "bo$2bo$3o!";

fn endless(kind: EngineKind) -> User {
    let mut user = User::with(factory(kind), "9", DEFAULT_BUDGET);
    user.does([New("64".parse().unwrap(), Edges::Grow.into())]);
    user
}

#[test]
fn drawing_and_pasting_outside_grow_the_board_and_each_is_undone_whole() {
    for kind in [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu] {
        let mut user = endless(kind);
        let stroke = user.strokes((0, 0), (-1500, 0)).cells();
        assert!(stroke.iter().map(|cell| cell.0).eq(-1500..=0));
        assert_eq!(user.pastes("3o!", 700, 900).cells().last(), Some(&(701, 900)));
        user.does([Select(Some(Bounds { x: 699, y: 900, width: 3000, height: 1 })), Transform(Way::FlipLeftRight)]);
        assert_eq!(user.cells().last(), Some(&(3698, 900)));
        assert_eq!(user.does([Undo, Undo]).cells(), stroke);
        assert_eq!(user.does([Undo]).cells(), []);
        assert_eq!(user.does([Redo, Redo, Redo]).cells().last(), Some(&(3698, 900)));
    }
}

#[test]
fn rewinding_and_undoing_cross_growth_and_only_the_sides_that_need_to_grow() {
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut user = endless(kind);
        let mut trail = Vec::new();
        user.does([New("1024".parse().unwrap(), Edges::Grow.into())]).pastes(GLIDER, 0, 0);
        for generation in [1000, 3001, 5000] {
            user.does([GoTo(Generation(generation))]).pastes("2o$2o!", generation as i64 / 4, -9);
            trail.push((Generation(generation), user.digest()));
            if generation == 3001 {
                user.0.simulation.checkpoint().unwrap();
            }
        }
        assert_eq!((user.0.spec().extent.origin.x, user.0.spec().extent.origin.y), (-512, -512));
        for index in [0, 2, 1, 2] {
            assert_eq!(user.does([GoTo(trail[index].0)]).digest(), trail[index].1, "{kind}");
        }
        assert_eq!(user.does([Undo, Undo]).digest(), trail[1].1, "{kind}");
    }
}

#[test]
fn a_run_pauses_at_the_limit_with_nothing_lost_and_goes_on_when_it_is_raised() {
    let mut user = endless(EngineKind::Cpu);
    user.pastes("2o$2o!", -31, -31).pastes(GLIDER, 0, 0);
    user.does([SetLimit("200".parse().unwrap()), GoTo(Generation(2000))]);
    assert!(user.0.effects.contains(&Effect::MetLimit));
    assert!((655..670).contains(&user.0.generation().0), "{}", user.0.generation());
    let stopped_at = user.0.generation();
    assert_eq!(user.does([StepOne, Step, SettleAndCount]).0.generation(), stopped_at);
    user.does([SetLimit("2000".parse().unwrap()), GoTo(Generation(2000))]);
    assert_eq!((user.cells()[4], user.cells().len()), ((500, 499), 9));
}

#[test]
fn other_edges_and_a_b0_rule_fix_the_board_round_all_its_cells() {
    for command in [SetEdges(Edges::Sphere.into()), SetEdges(Edges::Wrap.into()), rule("B0/S8")] {
        let mut user = endless(EngineKind::Cpu);
        let cells = user.pastes(GLIDER, 300, -80).cells();
        assert_eq!(user.does([command]).cells(), cells);
        assert!(user.0.spec().limit.is_none() && user.does([Undo]).0.spec().grows());
    }
}

/// Large enough to be kept as its steps.
pub fn grown() -> User {
    let mut user = endless(EngineKind::Cpu);
    user.pastes(GLIDER, 0, 0).does([GoTo(Generation(400))]).strokes((-9000, 9000), (-8990, 9000));
    user.does([GoTo(Generation(410))]).pastes(GLIDER, -20, -900).does([GoTo(Generation(420))]);
    user
}

#[test]
fn a_draft_restores_a_growing_board_of_any_size() {
    let mut small = endless(EngineKind::Cpu);
    small.pastes(GLIDER, 0, 0).does([GoTo(Generation(400))]);
    for mut user in [small, grown()] {
        let folder = tempfile::tempdir().unwrap();
        let mut back = User::new("9");
        draft::write(&mut user.0, folder.path(), &QUIETLY).unwrap();
        draft::restore(&mut back.0, folder.path(), &QUIETLY).unwrap();
        let [ours, restored] = [&mut user, &mut back].map(|user| user.does([GoTo(Generation(3000))]).digest());
        assert_eq!(restored, ours);
    }
}

#[test]
fn a_stroke_that_erases_further_than_the_board_may_grow_is_undone_and_redone() {
    let mut user = endless(EngineKind::Cpu);
    let glider = user.does([SetLimit("100".parse().unwrap())]).pastes(GLIDER, 0, 0).cells();
    let at = |x| teralife_core::Coord::new(x, 1);
    // An arrow key, which only pans here, does not end the stroke.
    let erased = user.does([PenDown(at(0)), PenTo(at(-60)), Nudge(1, 0), PenTo(at(0)), PenTo(at(60)), PenUp]).cells();
    assert_eq!(erased, glider[..2]);
    assert_eq!(user.does([Undo]).cells(), glider);
    assert_eq!(user.does([Redo]).cells(), erased);
}

/// A gun after three trillion generations, and a stroke half way to the end of the plane.
pub fn vast() -> User {
    let mut user = endless(EngineKind::Auto);
    user.does([OpenBuiltIn("gosper-glider-gun"), GoTo(Generation(3_000_000_000_000))]);
    user.strokes((-(1 << 60), 1 << 60), (2 - (1 << 60), 1 << 60));
    user
}

fn population(user: &mut User) -> u128 {
    user.0.simulation.count_all().unwrap().population
}

#[test]
fn a_vast_pattern_is_edited_anywhere_rewound_and_undone() {
    let mut user = vast();
    let drawn = user.digest();
    assert_eq!(population(&mut user), 500_000_000_036 + 3);
    assert_eq!(population(user.does([GoTo(Generation(6_000_000_000_000))])), 1_000_000_000_036 + 3);
    let later = user.digest();
    assert_eq!(
        population(user.does([Select(Some(Bounds::centred(1 << 62, 1 << 50))), ClearOutside])),
        1_000_000_000_036
    );
    assert_eq!(user.does([Undo]).digest(), later);
    assert_eq!(user.does([GoTo(Generation(3_000_000_000_000))]).digest(), drawn);
    assert_eq!(population(user.does([GoTo(Generation(3_000_000))])), 500_036);
}

#[test]
fn faster_goes_on_into_powers_of_two_and_hyperspeed_keeps_doubling() {
    let mut user = endless(EngineKind::Auto);
    user.does([OpenBuiltIn("gosper-glider-gun"), SetSpeed(usize::MAX), Faster, Faster]);
    assert_eq!(user.0.pace.power, Some(16));
    assert_eq!(user.does([Slower, Slower]).0.pace.power, None);

    user.does([Hyperspeed]);
    let start = Instant::now();
    let mut seconds = 0;
    while user.0.generation().0 < 1 << 40 {
        seconds += 1;
        assert!(seconds < 1000, "it is at {}", user.0.generation());
        user.0.tick(start + Duration::from_secs(seconds), SLICE).unwrap();
    }
    let held = user.does([Hyperspeed]).0.pace.power;
    (1..5).for_each(|more| user.0.tick(start + Duration::from_secs(seconds + more), SLICE).unwrap());
    assert!(user.0.pace.running && user.0.pace.power == held && held > Some(37));
}
