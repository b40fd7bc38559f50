//! Golly as the oracle. These tests need its Debian package, and fail without it.

use std::{fs, path::Path, process::Command};

use fastrand::Rng;
use teralife_core::{Edges, EngineKind, Rule, Size, Spec, rule::named};
use teralife_formats::{Notes, Pattern};
use teralife_sim::{InitialState, Overrides, Simulation};
use teralife_testing as common;
use teralife_testing::{
    cells_in, cells_on, normalised,
    random::{self, FAMILIES, Family},
    written,
};

use crate::families::{mixed_board, spec_of};

/// The file at a generation. A macrocell keeps its place, and RLE is cropped.
pub fn bgolly(file: &Path, algorithm: &str, generation: u64, extension: &str) -> Pattern {
    let folder = tempfile::tempdir().unwrap();
    let result = folder.path().join("result").with_extension(extension);
    let mut command = Command::new("bgolly");
    command
        .args(["-q", "-q", "-s", "/usr/share/golly/Rules/", "-a", algorithm, "-m", &generation.to_string(), "-o"])
        .args([&result, file]);
    let output = command.output().expect("bgolly is needed: apt install golly");
    let bytes = fs::read(&result).unwrap_or_else(|_| panic!("{}: {output:?}", file.display()));
    Pattern::from_bytes("bgolly's result", bytes).unwrap()
}

fn bgolly_on(board: &mut Simulation, format: &str, algorithm: &str, generations: u64, extension: &str) -> Pattern {
    let file = tempfile::Builder::new().suffix(&format!(".{format}")).tempfile().unwrap();
    let notes = Notes { name: Some("A name".into()), author: None, comments: vec!["x = 1, y = 1".into()] };
    fs::write(&file, written(board, &notes, format)).unwrap();
    bgolly(file.path(), algorithm, board.generation().0 + generations, extension)
}

pub fn hashing_algorithm(rule: Rule) -> &'static str {
    if rule.states() > 2 { "Generations" } else { "HashLife" }
}

fn soup(random: &mut Rng, rule: Rule, edges: Edges) -> InitialState {
    let size = Size::new(random.u64(4..140), random.u64(4..50)).unwrap();
    let spec = Spec::new(size, edges, rule);
    InitialState::of_soup(spec, random::soup(random), spec.bounds())
}

fn stepped(kind: EngineKind, initial: &InitialState, generations: u64) -> Simulation {
    let mut board = common::board(kind, initial);
    common::run(&mut board, generations);
    board
}

#[test]
fn all_engines_equal_bgolly_in_every_family_on_plane_and_torus() {
    let mut random = Rng::with_seed(1);
    for family in FAMILIES.into_iter().filter(|family| !matches!(family, Family::WithB0)) {
        for (round, edges) in [Edges::Dead, Edges::Wrap].into_iter().cycle().take(12).enumerate() {
            let rule = random::rule(&mut random, family);
            let initial = soup(&mut random, rule, edges);
            let generations = random.u64(1..40);
            let mut start = common::board(EngineKind::Cpu, &initial);
            let expected = cells_in(&bgolly_on(&mut start, "rle", hashing_algorithm(rule), generations, "mc"));
            // Each rule costs the GPU a compilation.
            let engines = if round < 2 { 3 } else { 2 };
            for kind in [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu].into_iter().take(engines) {
                assert!(
                    cells_on(stepped(kind, &initial, generations).cells()) == expected,
                    "{kind}: {:?}",
                    initial.spec
                );
            }
        }
    }
}

#[test]
fn all_engines_equal_bgolly_in_every_family_on_twisted_and_shifted_boards() {
    let mut random = Rng::with_seed(5);
    for family in FAMILIES.into_iter().filter(|family| !matches!(family, Family::WithB0)) {
        let rule = random::rule(&mut random, family);
        let side = random.u64(3..70);
        for size in [Size::new(side, side).unwrap(), Size::new(2 * random.u64(2..70), 2 * random.u64(2..20)).unwrap()] {
            for (index, suffix) in random::suffixes(&mut random, size).into_iter().enumerate() {
                let spec = Spec::new(size, random::topology_of(&suffix, size), rule);
                let initial = InitialState::of_soup(spec, random::soup(&mut random), spec.bounds());
                let generations = random.u64(1..70);
                let mut start = common::board(EngineKind::Cpu, &initial);
                let theirs = bgolly_on(&mut start, "rle", hashing_algorithm(rule), generations, "mc");
                // Each board costs the GPU a compilation.
                let engines = if index % 7 == 0 { 3 } else { 2 };
                for kind in [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu].into_iter().take(engines) {
                    assert!(
                        cells_on(stepped(kind, &initial, generations).cells()) == cells_in(&theirs),
                        "{kind}: {rule}{suffix}"
                    );
                }
                assert_eq!(theirs.header.rule.unwrap(), format!("{rule}{}", spec.suffix()));
            }
        }
    }
}

#[test]
fn tubes_strips_and_the_plane_grow_as_in_bgolly_and_are_written_so() {
    let two_ships = "bo2bo5bo2bo$o13bo$o3bo5bo3bo$4o7b4o!";
    let upright = "3o$o2bo$o$o$bobo4$bobo$o$o$o2bo$3o!";
    for (suffix, cells) in [("", "b2o$2o$bo!"), (":T0,12", two_ships), (":P0,30", two_ships), (":T11,0", upright)] {
        let pattern = Pattern::from_bytes("f", format!("x = 0, y = 0, rule = B3/S23{suffix}\n{cells}")).unwrap();
        let initial = common::initial(pattern, &Overrides::default()).unwrap();
        for kind in [EngineKind::Cpu, EngineKind::Gpu] {
            let mut board = stepped(kind, &initial, 1500);
            let theirs = bgolly_on(&mut common::board(kind, &initial), "rle", "HashLife", 3000, "mc");
            let resumed = bgolly_on(&mut board, "rle", "HashLife", 1500, "mc");
            common::run(&mut board, 1500);
            assert!(
                cells_on(board.cells()) == cells_in(&theirs) && cells_in(&resumed) == cells_in(&theirs),
                "{kind}: {suffix}"
            );
            assert_ne!(board.cells().frame(), initial.spec.bounds(), "{suffix}");
        }
    }
}

/// The board's cells as the file that is written of it has them.
fn cells_in_file(board: &mut Simulation) -> Vec<teralife_testing::Live> {
    normalised(&cells_in(&common::read(written(board, &Notes::default(), "rle"))))
}

#[test]
fn our_b0_files_of_a_torus_run_in_bgolly_as_they_do_here() {
    let mut random = Rng::with_seed(2);
    for _ in 0..8 {
        let rule = random::rule(&mut random, Family::WithB0);
        let initial = soup(&mut random, rule, Edges::Wrap);
        let [before, after] = [random.u64(..3), random.u64(1..20)];
        let expected =
            cells_in(&bgolly_on(&mut stepped(EngineKind::Cpu, &initial, before), "rle", "QuickLife", after, "rle"));
        for kind in [EngineKind::Reference, EngineKind::Cpu, EngineKind::Gpu] {
            let mut board = stepped(kind, &initial, before + after);
            assert!(cells_in_file(&mut board) == normalised(&expected), "{kind}: {:?}", initial.spec);
        }
    }
}

#[test]
fn gollys_b0_files_mean_what_they_mean_there_on_any_board_and_across_a_save() {
    let mut random = Rng::with_seed(3);
    let file = tempfile::Builder::new().suffix(".rle").tempfile().unwrap();
    for (round, suffix) in ["", ":T12,10", ":P12,10", ":P0,10", ":K12*,10"].into_iter().cycle().take(30).enumerate() {
        let rule = random::rule(&mut random, Family::WithB0);
        fs::write(
            &file,
            format!("x = 8, y = 8, rule = {rule}{suffix}\nbob3obo$3b2o$b2ob4o$2bo4bo$b3obo$4b4o$3o2bobo$bob5o!"),
        )
        .unwrap();
        let open = |pattern| common::initial(pattern, &Overrides::default()).unwrap();
        let [before, after] = [random.u64(..6), random.u64(1..12)];
        let kind = if round < 5 { EngineKind::Gpu } else { EngineKind::Cpu };
        let mut first = stepped(kind, &open(Pattern::open(file.path(), &common::QUIETLY).unwrap()), before);
        let saved = written(&mut first, &Notes::default(), ["rle", "mc", "tlife"][round % 3]);
        let mut board = stepped(EngineKind::Auto, &open(common::read(saved)), after);
        let expected = cells_in(&bgolly(file.path(), "QuickLife", before + after, "rle"));
        assert!(cells_in_file(&mut board) == normalised(&expected), "{rule}{suffix} after {before} and {after}");
    }
}

#[test]
fn canonical_rule_strings_equal_gollys() {
    let mut random = Rng::with_seed(3);
    let file = tempfile::NamedTempFile::new().unwrap();
    let typed: Vec<_> =
        FAMILIES.iter().cycle().take(300).map(|&family| random::notation(&mut random, family)).collect();
    for text in typed
        .iter()
        .map(String::as_str)
        .chain(named::RULES.iter().map(|named| named.notation).filter(|text| text.contains('/')))
    {
        let rule: Rule = text.parse().unwrap();
        fs::write(&file, format!("x = 1, y = 1, rule = {text}\no!\n")).unwrap();
        let algorithm = if rule.states() > 2 { "Generations" } else { "QuickLife" };
        assert_eq!(Some(rule.to_string()), bgolly(file.path(), algorithm, 0, "rle").header.rule, "{text}");
    }
}

#[test]
fn bgolly_opens_what_we_write_as_the_same_board() {
    let mut random = Rng::with_seed(4);
    for (rule, formats) in [("B36/S23", &["rle", "rle.gz", "mc", "mc.gz"][..]), ("345/2/40", &["rle", "mc"])] {
        for (&format, edges) in formats.iter().flat_map(|format| [(format, Edges::Dead), (format, Edges::Wrap)]) {
            let initial = soup(&mut random, rule.parse().unwrap(), edges);
            let mut board = stepped(EngineKind::Cpu, &initial, 30);

            let theirs = bgolly_on(&mut board, format, hashing_algorithm(initial.spec.rule), 7, "mc");
            common::run(&mut board, 7);
            assert!(cells_in(&theirs) == cells_on(board.cells()), "{format}: {:?}", initial.spec);
            assert_eq!(common::initial(theirs, &Overrides::default()).unwrap().spec, initial.spec);
        }
    }
    let mut board = stepped(EngineKind::Cpu, &soup(&mut random, Rule::default(), Edges::Dead), 5);
    assert!(
        normalised(&cells_in(&bgolly_on(&mut board, "cells", "QuickLife", 0, "rle")))
            == normalised(&cells_on(board.cells()))
    );
    assert!(cells_in(&bgolly_on(&mut board, "lif", "HashLife", 0, "mc")) == cells_on(board.cells()));
}

fn assert_equals_bgolly(text: &str, algorithm: &str, generations: u64) {
    let mut board = mixed_board(spec_of(text));
    let expected = cells_in(&bgolly_on(&mut board, "rle", algorithm, generations, "rle"));
    common::run(&mut board, generations);
    assert!(normalised(&cells_on(board.cells())) == normalised(&expected), "{text}");
}

#[test]
fn range_rules_and_built_in_tables_equal_bgolly() {
    for text in ["Bosco:T90,70", "R3,C4,M0,S6..12,B7..10,NN:P70,50", "R4,C0,M1,S20..34,B22..28,NC:T70,50"] {
        assert_equals_bgolly(text, "Larger than Life", 9);
    }
    for name in ["WireWorld", "Langtons-Ant", "Langtons-Loops", "LifeHistory"] {
        assert_equals_bgolly(&format!("{name}:T120,90"), "RuleLoader", 9);
    }
    assert_equals_bgolly("JvN29:T200,200", "JvN", 9);
    assert_equals_bgolly("W110:T60,50", "QuickLife", 9);
}

#[test]
fn gollys_own_tables_and_trees_equal_bgolly() {
    for name in ["Codd", "Evoloop", "HPP", "Ed-rep", "Perrier", "Banks-II", "TMGasMargolus_emulated", "Worm-1040512"] {
        assert!(Path::new(&format!("/usr/share/golly/Rules/{name}.rule")).exists(), "{name}: apt install golly");
        assert_equals_bgolly(&format!("{name}:T70,50"), "RuleLoader", 5);
    }
}
