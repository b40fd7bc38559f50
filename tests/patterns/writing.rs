//! What is written reads back the same, today and for ever.

use std::path::Path;

use fastrand::Rng;
use teralife_core::{Blend, Edges, EngineKind, Generation, Size, Spec};
use teralife_formats::{Notes, Pattern};
use teralife_sim::{InitialState, Overrides};
use teralife_testing as common;
use teralife_testing::{
    QUIETLY, cells_in, cells_on, normalised,
    random::{self, FAMILIES},
    written,
};

#[test]
fn every_writer_round_trips() {
    let random = &mut Rng::with_seed(1);
    let comments = vec!["x = 9, y = 9, rule = B2/S".into(), String::new(), "3o! \u{3c0}".into()];
    let notes = Notes { name: Some("A name".into()), author: Some("An author".into()), comments };
    for (round, family) in FAMILIES.into_iter().cycle().take(200).enumerate() {
        let size = Size::new(random.choice([1, 7, 64, 65, 200, 5000]).unwrap(), random.u64(1..300)).unwrap();
        let spec = Spec::new(size, random::edges(random), random::rule(random, family));
        let initial =
            InitialState { generation: Generation(random.u64(..) >> random.u32(..64)), ..InitialState::empty(spec) };
        let mut board = common::board(EngineKind::Cpu, &initial);
        for _ in 0..random.u32(..4) {
            let area = random::part(random, board.spec().bounds(), 70);
            board.write(area.corner(), &random::cells(random, area, spec.rule.states()), Blend::Over).unwrap();
        }
        let formats = ["rle", "mc", "tlife", "lif", "png", "cells"];
        let cells = cells_on(board.cells());
        for (index, format) in formats.into_iter().enumerate().take(if spec.rule.states() > 2 { 3 } else { 6 }) {
            let name = if round % 3 == 0 { format!("{format}.gz") } else { format.into() };
            let pattern = Pattern::from_bytes(&name, written(&mut board, &notes, &name)).unwrap();
            // Golly's formats have the cells that differ from a live background.
            let is_inverted = match format {
                "rle" | "mc" => spec.rule.has_live_background(initial.generation),
                "lif" => spec.rule.has_live_background(Generation(0)),
                _ => false,
            };
            let population = if is_inverted { spec.bounds().cells() - cells.len() as u64 } else { cells.len() as u64 };
            assert_eq!((pattern.population, &pattern.header.notes), (population.into(), &notes), "{name}");
            let placed = if format == "cells" { normalised } else { <[_]>::to_vec };
            assert!(is_inverted || placed(&cells_in(&pattern)) == placed(&cells), "{name}: {spec:?}");
            if index < 3 {
                let again = common::initial(pattern, &Overrides::default()).unwrap();
                assert_eq!((again.spec, again.generation), (spec, initial.generation), "{name}");
                assert!(cells_on(common::board(EngineKind::Cpu, &again).cells()) == cells, "{name}: {spec:?}");
            }
        }
    }
}

#[test]
fn written_rle_has_its_position_first_and_its_board_in_the_rule() {
    let pattern =
        Pattern::from_bytes("f", "#CXRLE Gen=7\n#N Glider\nx = 3, y = 3, rule = 23/3:T9,8\nbo$2bo$3o!").unwrap();
    let initial = common::initial(pattern, &Overrides::default()).unwrap();
    let text = written(&mut common::board(EngineKind::Cpu, &initial), &initial.notes, "rle");
    assert_eq!(text, b"#CXRLE Pos=-1,-1 Gen=7\n#N Glider\nx = 3, y = 3, rule = B3/S23:T9,8\nbo$2bo$3o!\n");
}

#[test]
fn notes_cannot_steer_a_terminal_or_break_a_header() {
    let hostile = "a\u{1b}[2J\u{9b}\u{202e}\nx = 1, y = 1, rule = B2/S\ro!";
    let notes = Notes { name: Some(hostile.into()), author: Some(hostile.into()), comments: vec![hostile.into()] };
    let mut board = common::board(EngineKind::Cpu, &InitialState::empty(common::spec("5", "Life", Edges::Dead)));
    for format in ["rle", "mc", "tlife", "lif", "png", "cells"] {
        let pattern = Pattern::from_bytes(format, written(&mut board, &notes, format)).unwrap();
        let Notes { name, author, comments } = pattern.header.notes;
        assert_eq!((pattern.population, comments.len()), (0, 1), "{format}");
        assert!(
            !name
                .into_iter()
                .chain(author)
                .chain(comments)
                .collect::<String>()
                .contains(['\u{1b}', '\u{9b}', '\u{202e}', '\n'])
        );
    }
}

#[test]
fn version_1_snapshots_open_for_ever() {
    for (file, rule, digest) in
        [("life-v1.tlife", "B36/S23", "e9f46db3509996ed"), ("generations-v1.tlife", "345/2/5", "cc16264c0f2af1db")]
    {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(file);
        let initial = common::initial(Pattern::open(&path, &QUIETLY).unwrap(), &Overrides::default()).unwrap();
        assert_eq!(
            (initial.spec, initial.generation.0, initial.seed()),
            (common::spec("70x33", rule, Edges::Wrap), 12, Some(3))
        );
        assert_eq!(common::digest(common::board(EngineKind::Cpu, &initial).cells()), digest);
    }
}
