//! A long random walk through the editor's commands, on all three engines at once.

use fastrand::Rng;
use teralife_core::{Coord, EngineKind, Generation, Size};
use teralife_sim::DEFAULT_BUDGET;
use teralife_testing::{factory, random};
use teralife_viewer::editor::{Command, Editor};

use crate::user::{User, rule};

fn command(random: &mut Rng, editor: &Editor) -> Command {
    use Command::*;
    let board = editor.spec().bounds();
    let now = editor.generation().0;
    let place = Coord::new(random.i64(-70..70), random.i64(-12..12));
    let size = Size::new(random.choice([9, 31, 64, 125]).unwrap(), random.u64(1..20)).unwrap();
    // These cost the GPU a compilation, so they are rare.
    match random.u32(..4000) {
        0 => {
            return Confirmed(Box::new(rule(random.choice(["Life", "Life", "B013/S23", "tlife", "345/2/4"]).unwrap())));
        }
        1 => return SetEdges(random::edges(random).into()),
        2 => return Confirmed(Box::new(Resize(size))),
        3 => return New(size, random::edges(random).into()),
        _ => {}
    }
    match random.u32(..64) {
        0..5 => StepOne,
        5 => Step,
        6 => SetStep(random.u64(1..20)),
        7 => StepBack,
        8 => GoTo(Generation((now + random.u64(..12)).saturating_sub(8))),
        9..12 => Undo,
        12..14 => Redo,
        14 => random.choice([Clear, Reset, Escape]).unwrap(),
        15 => Randomise(random::soup(random).with_symmetry(random::symmetry(random)), None),
        16 => AddCells { count: random.u64(..40), seed: random.u64(..), clear_first: random.bool() },
        17..23 => PenDown(place),
        23..31 => PenTo(place),
        31..34 => PenUp,
        34 => SetBrush(random.u32(..6)),
        35 => SetDrawingState(random.u8(..5)),
        36..41 => Select(Some(random::part(random, board, 40))),
        41 => SelectAll,
        42 => random.choice([Cut, Copy]).unwrap(),
        43 => Paste("x = 3, y = 2, rule = /2/4\nABC$A!".into()),
        44 => Stamp("glider"),
        45 => Place(place),
        46..49 => Confirmed(Box::new(Place(place))),
        49 => ClearInside,
        50 => ClearOutside,
        51..55 => FillSelection(random::soup(random)),
        55 => Move(Coord::new(random.i64(-3..4), random.i64(-3..4))),
        56 => random.choice([Advance, AdvanceOutside, ShrinkSelection]).unwrap(),
        57 => Duplicate(Coord::new(place.x / 8, 1)),
        58 => NextPasteMode,
        _ => Transform(random::transform(random)),
    }
}

#[test]
fn a_hundred_thousand_commands_leave_the_three_engines_equal() {
    let kinds = [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu];
    let mut users = kinds.map(|kind| User::with(factory(kind), "125x13", DEFAULT_BUDGET));
    let mut random = Rng::with_seed(1);
    let mut lively = 0;
    for step in 0..100_000 {
        let command = command(&mut random, &users[0].0);
        let [plain, cpu, gpu] = users.each_mut().map(|user| {
            let refusal = user.attempt(command.clone()).err().map(|error| error.to_string());
            (refusal, user.0.generation(), std::mem::take(&mut user.0.effects), (step % 4 == 3).then(|| user.digest()))
        });
        assert_eq!((&cpu, &gpu), (&plain, &plain), "step {step}: {command:?}");
        lively += u32::from(step % 100 == 0 && !users[0].cells().is_empty());
    }
    assert!(lively > 500, "the board was mostly empty: {lively}");
}
