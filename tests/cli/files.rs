//! Files in and out, and `info`.

use std::{fs, path::Path};

use serde_json::{Value, json};
use teralife::unstable::pattern::Pattern;

use crate::{
    common::{cells_in, normalised},
    place::{Place, Ran},
};

#[test]
fn every_case_gives_its_expected_cells_on_every_engine() {
    let place = Place::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let cases: serde_json::Map<_, _> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(cases.len() >= 30);
    for (name, case) in cases {
        for engine in ["reference", "cpu", "gpu"] {
            let mut command =
                place.command(&format!("run --engine {engine} -g {} -o out.rle --json", case["generations"]));
            command.arg(folder.join(&name));
            let report = Ran::of(command, "").json();
            assert_eq!(report["population"], case["population"], "{name} on {engine}");
            let saved = cells_in(&Pattern::from_bytes(&name, place.read("out.rle")).unwrap());
            let saved = if case.get("cells").is_some() { saved } else { normalised(&saved) };
            let numbers = if case.get("states").is_some() { 3 } else { 2 };
            let mut cells: Vec<_> =
                saved.iter().map(|&(x, y, state)| [x, y, state.into()][..numbers].to_vec()).collect();
            cells.sort();
            if let Some(expected) = ["cells", "shape", "states"].iter().find_map(|&key| case.get(key)) {
                assert_eq!(&json!(cells), expected, "{name} on {engine}");
            }
        }
    }
}

#[test]
fn a_pattern_passes_from_standard_input_to_standard_output_with_its_notes() {
    let input = "#N Blinker\n#O Conway\n#C hello\nx = 3, y = 1\n3o!";
    let ran = Ran::of(Place::new().command("run - -g 1 --size 5 -o -"), input).ok();
    assert_eq!(
        ran.out,
        "#CXRLE Pos=0,-1 Gen=1\n#N Blinker\n#O Conway\n#C hello\nx = 1, y = 3, rule = B3/S23:P5,5\no$o$o!\n"
    );
}

#[test]
fn a_run_in_two_parts_equals_one_run() {
    let place = Place::new();
    let whole = place.json("run --size 200x90 --edges wrap --rule /2/3 --seed 1 -g 50");
    for (file, options) in [("a.tlife", ""), ("a.rle.gz", ""), ("a.MC", ""), ("a.bin", "--format tlife")] {
        place.run(&format!("run --size 200x90 --edges wrap --rule /2/3 --seed 1 -g 20 -o {file} {options}")).ok();
        let rest = place.json(&format!("run {file} -g 30"));
        assert_eq!((&rest["digest"], &rest["generation"]), (&whole["digest"], &whole["generation"]), "{file}");
    }
}

#[test]
fn a_run_can_replace_the_file_that_it_started_from() {
    let place = Place::new();
    place.run("run --size 99 --rule /2/3 --seed 1 -g 5 -o a.tlife").ok();
    place.run("run a.tlife --to 40 -o a.tlife --checkpoint-every 10").ok();
    assert_eq!(
        place.json("run a.tlife -g 0")["digest"],
        place.json("run --size 99 --rule /2/3 --seed 1 -g 40")["digest"]
    );
    assert!(place.run("run a.tlife -g 0 --rule Life").ok().err.contains("start dead"));
}

#[test]
fn info_describes_what_run_refuses_and_needs_no_adapter() {
    let place = Place::new();
    place.write("f", "#N Far\u{1b}[31m\nx = 1, y = 1, rule = B3/S23:K10*,10*\n10000000000000o!");
    let info = place.run_with(&[("WGPU_BACKEND", "noop")], "info f --json").json();
    let found: Vec<&Value> =
        ["format", "name", "rule", "population", "bounding_box"].iter().map(|&key| &info[key]).collect();
    let length = 10_000_000_000_000i64;
    assert_eq!(json!(found), json!(["rle", "Far\u{fffd}[31m", "B3/S23:K10*,10*", length, [-length / 2, 0, length, 1]]));
    assert!(!place.run("info f").ok().out.contains('\u{1b}'));
    place.run("run f -g 1").fails(1, "Klein bottle");
    assert_eq!(place.json("run f -g 0 --edges dead --size 8 --crop")["population"], 8);
}

#[test]
fn a_file_that_is_cut_short_runs_with_a_warning() {
    let ran = Ran::of(Place::new().command("run - -g 0"), "x = 3, y = 1\n3o").ok();
    assert!(ran.err.contains("may be cut short"));
}

#[test]
fn a_save_says_what_it_drops_of_the_file() {
    let place = Place::new();
    place.write("h.rle", "x = 3, y = 1, rule = LifeHistory\nABC!");
    let told = place.run("run h.rle -g 0 -o h.rle").ok().err;
    assert!(told.contains("the rule's name, LifeHistory") && told.contains("the History states"), "{told}");
    assert_eq!(place.run("run h.rle -g 0 -o h.rle").ok().err, "");
}

#[test]
fn counts_take_separators_and_exponents() {
    let place = Place::new();
    for count in ["-g 10,000", "-g 10_000", "-g 1e4", "--to 1e4 -o a.rle --checkpoint-every 5e3 --csv p --every 1,000"]
    {
        assert_eq!(place.json(&format!("run --size 8 --engine cpu {count}"))["generation"], 10_000);
    }
    assert_eq!(place.read("p").lines().count(), 12);
    assert_eq!(place.json("bench --size 8 --engine cpu -g 1e3")["generations"], 1000);
    let survey =
        |count| place.run(&format!("survey --rules all --shard 9/99999 --seed 1 --engine cpu -o - -g {count}"));
    assert_eq!(survey("1e2").ok().out, survey("100").ok().out);
    survey("3e9").fails(2, "at most 2^31");
    place.run("run -g 1,5").fails(2, "a whole number");
    place.run("run -g 1 --csv p --every 0").fails(2, "at least 1");
}
