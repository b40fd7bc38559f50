//! Rewinding, undoing and recovering.

use std::{
    collections::BTreeMap,
    sync::{Arc, mpsc},
};

use fastrand::Rng;
use teralife_core::{Area, Coord, EngineKind, Error as CoreError, Generation, Progress, Soup, Transform::Clockwise};
use teralife_gpu::device::Gpu;
use teralife_sim::{DEFAULT_BUDGET, EngineFactory, Error as SimError};
use teralife_testing::{QUIETLY, factory, random};
use teralife_viewer::{
    Error,
    editor::{Command::*, draft},
};

use crate::user::{User, rule};

fn edit(user: &mut User, random: &mut Rng) {
    let area = random::part(random, user.0.spec().bounds(), 20);
    let mut place = || (random.i64(-20..20), random.i64(-20..20));
    let from = place();
    let to = place();
    match random.u32(..7) {
        0 => user.strokes(from, to),
        1 => user.does([Select(Some(area)), FillSelection(random::soup(random))]),
        2 => user.confirms(rule(random.choice(["Life", "HighLife", "Star Wars", "B01/S3"]).unwrap())),
        3 => user.does([SetEdges(random::edges(random).into())]),
        4 => user.confirms(Resize(format!("{}x50", random.u32(50..140)).parse().unwrap())),
        5 => user.does([AddCells { count: 30, seed: random.u64(..), clear_first: false }]),
        _ => user,
    };
}

#[test]
fn rewinding_gives_the_digest_of_a_fresh_run_with_or_without_checkpoints() {
    let budgets = [0, 6000, DEFAULT_BUDGET].into_iter().cycle();
    for (seed, budget) in (0..13).zip(budgets) {
        let kind = if seed == 11 { EngineKind::Gpu } else { EngineKind::Cpu };
        let mut user = User::with(factory(kind), "70x50", budget);
        let mut fresh = User::new("70x50");
        let mut digests = BTreeMap::new();
        let random = &mut Rng::with_seed(seed);
        for user in [&mut user, &mut fresh] {
            user.does([Randomise(Soup::new(0.4, seed), None)]);
        }
        for _ in 0..14 {
            edit(&mut user, &mut random.clone());
            edit(&mut fresh, random);
            let length = random.u64(1..40);
            user.does([SetStep(length), Step]);
            for _ in 0..length {
                digests.insert(fresh.0.generation(), fresh.digest());
                fresh.does([StepOne]);
            }
            if random.bool() {
                user.0.simulation.checkpoint().unwrap();
            }
        }
        let last = fresh.0.generation();
        digests.insert(last, fresh.digest());
        for _ in 0..if kind == EngineKind::Gpu { 4 } else { 30 } {
            let target = Generation(random.u64(1..=last.0));
            assert_eq!(user.does([GoTo(target)]).digest(), digests[&target], "seed {seed}, generation {target}");
            assert_eq!(user.does([StepBack]).digest(), digests[&Generation(target.0 - 1)], "seed {seed}");
        }
    }
}

#[test]
fn undo_and_redo_retrace_edits_rule_changes_clears_and_runs() {
    let mut user = User::new("3000");
    let mut trail = vec![(user.digest(), user.0.spec())];
    user.does([SelectAll, SetStep(70)]);
    for command in [
        FillSelection(Soup::new(0.3, 1)),
        Step,
        rule("Seeds"),
        StepOne,
        Clear,
        Randomise(Soup::new(0.5, 2), None),
        Step,
    ] {
        trail.push((user.does([command]).digest(), user.0.spec()));
    }
    for (command, expected) in
        trail.iter().rev().skip(1).map(|was| (Undo, was)).chain(trail[1..].iter().map(|was| (Redo, was)))
    {
        assert_eq!(&(user.does([command]).digest(), user.0.spec()), expected);
    }
}

#[test]
fn an_edit_in_the_past_forgets_the_future() {
    let mut user = User::new("50");
    user.pastes("bo$2bo$3o!", 0, 0).does([GoTo(Generation(40)), GoTo(Generation(8))]);
    assert_eq!(user.0.simulation.timeline().span().1.0, 40);
    user.strokes((-20, -20), (-20, -20));
    assert_eq!((user.0.simulation.timeline().span().1.0, user.0.simulation.timeline().can_redo()), (8, false));
}

#[test]
fn a_step_forward_after_a_step_back_keeps_edits_but_not_undone_ones() {
    let mut user = User::new("50");
    user.does([StepOne, StepOne]).pastes("2o$2o!", 0, 0);
    assert_eq!(user.does([StepBack, StepBack, StepOne, StepOne]).cells().len(), 4);
    assert_eq!(user.does([Undo, Undo, StepOne, StepOne]).cells(), []);
}

#[test]
fn only_redo_brings_back_what_was_undone() {
    let mut user = User::new("50");
    assert_eq!(user.pastes("2o$2o!", 0, 0).does([Undo, Reset]).cells(), []);
    assert_eq!(user.does([Redo, Reset]).cells().len(), 4);

    user.does([GoTo(Generation(5)), rule("Seeds"), Undo]);
    assert_eq!(user.does([StepBack, StepOne]).0.spec().rule.to_string(), "B3/S23");
    assert_eq!(user.does([Undo]).0.simulation.timeline().span().1.0, 0);
    assert_eq!(user.does([Redo, Redo]).0.spec().rule.to_string(), "B2/S");
    assert_eq!(user.does([Undo, Undo, GoTo(Generation(9))]).cells().len(), 4);
}

#[test]
fn checkpoints_stay_within_the_budget() {
    let mut user = User::with(factory(EngineKind::Cpu), "512", 100_000);
    user.does([Randomise(Soup::new(0.5, 1), None)]);
    for _ in 0..20 {
        user.does([StepOne]).0.simulation.checkpoint().unwrap();
        assert!((20_000..=100_000).contains(&user.0.simulation.timeline().bytes()));
    }
}

#[test]
fn edits_that_outgrow_the_budget_can_all_be_undone_and_drafted() {
    let mut user = User::with(factory(EngineKind::Cpu), "8200", 0);
    let mut digests = Vec::new();
    user.selects(Area::new(0, 0, 2048, 2048));
    // Each keeps the half a MiB that it replaces, and the journal may always have 16.
    for seed in 0..40 {
        digests.push(user.digest());
        user.does([FillSelection(Soup::new(0.5, seed))]);
    }
    user.does(vec![Move(Coord::new(1, 1)); 13]);
    assert!(user.0.simulation.timeline().bytes() < 16 << 20);
    let folder = tempfile::tempdir().unwrap();
    let mut back = User::new("9");
    draft::write(&mut user.0, folder.path(), &QUIETLY).unwrap();
    draft::restore(&mut back.0, folder.path(), &QUIETLY).unwrap();
    assert_eq!(back.digest(), user.digest());
    user.does(vec![Undo; 13]);
    for digest in digests.into_iter().rev() {
        assert_eq!(user.does([Undo]).digest(), digest);
    }
}

#[test]
fn a_cancelled_command_leaves_the_board_and_its_past_as_they_were() {
    let mut user = User::new("50");
    let cancelled = Progress::new();
    cancelled.cancel();
    let before = user.does([Randomise(Soup::new(0.5, 1), None), GoTo(Generation(100)), SelectAll]).digest();

    for command in [StepBack, Undo, Clear, FillSelection(Soup::new(0.5, 2)), Transform(Clockwise), rule("/2/3")] {
        let outcome = user.selects(Area::new(5, 5, 30, 30)).0.execute(command.clone(), &cancelled);
        assert!(matches!(outcome, Err(Error::Sim(SimError::Core(CoreError::Cancelled)))), "{command:?}");
        user.0.simulation.catch_up(&QUIETLY).unwrap();
        assert_eq!((user.0.generation().0, user.digest()), (100, before.clone()), "{command:?}");
        assert_eq!(user.0.simulation.timeline().span().1.0, 100);
    }
}

/// With a device that no other test has, and what they are told of its losses.
fn on_own_device() -> (User, mpsc::Receiver<String>) {
    let mut user = User::with(EngineFactory::of(EngineKind::Gpu), "200", DEFAULT_BUDGET);
    let (sender, notices) = mpsc::channel();
    user.0.simulation.report_failures_to(Arc::new(move |loss| sender.send(loss.to_string()).unwrap()));
    (user, notices)
}

#[test]
fn a_lost_device_is_replaced_by_a_new_one_and_then_by_the_cpu() {
    let (mut user, notices) = on_own_device();
    let mut untroubled = User::new("200");
    for user in [&mut user, &mut untroubled] {
        user.does([Randomise(Soup::new(0.5, 1), None), GoTo(Generation(20))]).0.simulation.checkpoint().unwrap();
        user.strokes((0, 0), (50, 9)).does([GoTo(Generation(33))]);
    }
    for place in ["a new device", "the CPU"] {
        user.0.simulation.device().unwrap().device.destroy();
        assert_eq!(user.does([StepOne]).digest(), untroubled.does([StepOne]).digest());
        let notice = notices.try_recv().unwrap();
        assert!(notice.contains(place) && notice.contains("from generation"), "{notice}");
    }
}

#[test]
fn an_allocation_that_fails_in_mid_run_is_recovered_from() {
    let (mut user, notices) = on_own_device();
    let before = user.pastes("3o!", 0, 0).does([GoTo(Generation(9))]).digest();
    let gpu = user.0.simulation.device().unwrap();
    gpu.storage("too large", gpu.device.limits().max_buffer_size.saturating_add(4));
    assert_eq!(user.does([StepOne, StepOne]).digest(), before);
    assert!(notices.try_recv().unwrap().contains("a new device"));
}

#[test]
fn several_threads_wait_on_a_windows_device_without_losing_it() {
    let gpu = Gpu::open(None).unwrap();
    gpu.share_with_window();
    let buffer = gpu.storage("cleared", 1 << 16);
    let work = || {
        for _ in 0..5000 {
            gpu.submit(|encoder| encoder.clear_buffer(&buffer, 0, None));
            gpu.wait().unwrap();
        }
    };
    std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(work)).into_iter().for_each(|thread| thread.join().unwrap())
    });
    assert!(gpu.health().is_ok());
}
