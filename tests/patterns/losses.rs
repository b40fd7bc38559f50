//! What is written reads back, and what is not written is told.

use teralife_core::{Edges, EngineKind, Soup};
use teralife_formats::{Encoding, Notes};
use teralife_sim::{InitialState, Overrides};
use teralife_testing as common;
use teralife_testing::{read, written};

fn losses(text: &str, format: &str) -> Vec<String> {
    let initial = common::initial(read(text), &Overrides::default()).unwrap();
    Encoding::named(format).unwrap().losses(&initial.spec.rule, initial.pattern.as_deref())
}

#[test]
fn each_thing_that_a_save_drops_is_named() {
    let long = format!("#C {}\no!", "a".repeat(4097));
    let many = format!("x = 1, y = 1\no!{}", "\nremark".repeat(10_001));
    let cases: &[(&str, &str, &[&str])] = &[
        ("x = 2, y = 1, rule = LifeHistory\nAB!", "rle", &[]),
        ("[M2]\n#R B36/S23History\n1 1 6 0 0", "tlife", &[]),
        ("x = 1, y = 1, rule = LeapLife:T9,9\no!", "mc", &[]),
        ("#CXRLE Pos=0,0\nx = 9, y = 1, rule = Life:P4,4\n9o!", "rle", &["did not fit"]),
        ("x = 1, y = 1, rule = B36/S23\no!", "png", &["the rule, B36/S23"]),
        ("#CXRLE Gen=5\nx = 1, y = 1, rule = B3/S23:T9,9\no!", "lif", &["size and edges", "the generation"]),
        ("#CXRLE Pos=5,5\nx = 1, y = 1\no!", "cells", &["position"]),
        ("#CXRLE Gen=-5\nx = 1, y = 1\no!", "rle", &["negative generation"]),
        ("#C a\u{1b}b\no!", "rle", &["control characters"]),
        ("#MCell 4\n#SPEED 20\n#L A", "rle", &["MCell's settings"]),
        ("[M2]\n#FRAMES 2 0 2^0\n*$\n#FRAME 0 1\n**$\n#FRAME 1 2", "mc", &["timeline"]),
        (&long, "rle", &["over 4,096 characters"]),
        (&many, "rle", &["first 10,000 lines"]),
        ("#CXRLE Pos=5,5 Gen=9\n#N a\n#O b\n#C c\td\nx = 1, y = 1, rule = Life:T20,20\no!", "rle", &[]),
        ("!Name: a\n.O.", "cells", &[]),
    ];
    for (text, format, expected) in cases {
        let found = losses(text, format);
        let agrees =
            found.len() == expected.len() && found.iter().zip(*expected).all(|(loss, part)| loss.contains(part));
        assert!(agrees, "{text:.60} as {format}: {found:?}");
    }
}

#[test]
fn every_format_keeps_a_soups_seed() {
    let spec = common::spec("9", "Life", Edges::Dead);
    let mut board = common::board(EngineKind::Cpu, &InitialState::of_soup(spec, Soup::new(0.5, 7), spec.bounds()));
    for format in ["rle", "mc", "lif", "cells", "png", "tlife"] {
        let header = read(written(&mut board, &Notes::default(), format)).header;
        assert_eq!((header.seed, header.notes), (Some(7), Notes::default()), "{format}");
    }
}

#[test]
fn the_longest_notes_read_back_compressed() {
    let notes = Notes { comments: vec!["a".repeat(4096); 10_000], ..Notes::default() };
    let initial =
        common::initial(read("x = 3, y = 1, rule = B36/S23\n3o!\nTeralife seed: 7"), &Overrides::default()).unwrap();
    let mut board = common::board(EngineKind::Cpu, &initial);
    for format in ["rle.gz", "mc.gz", "lif.gz", "cells.gz", "png.gz", "tlife.gz"] {
        let pattern = read(written(&mut board, &notes, format));
        assert!(pattern.population == 3 && pattern.header.notes == notes, "{format}");
    }
}

#[test]
fn a_row_of_seventy_million_cells_reads_back() {
    let row = read("x = 70000000, y = 1, rule = B3/S23:P70000000,1\no69999997b2o!");
    let bounds = row.bounds;
    let mut board = common::board(EngineKind::Cpu, &common::initial(row, &Overrides::default()).unwrap());
    for format in ["png", "cells.gz"] {
        let pattern = read(written(&mut board, &Notes::default(), format));
        assert_eq!((pattern.population, pattern.bounds), (3, bounds), "{format}");
    }
}
