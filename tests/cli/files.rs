//! Files in and out, and `info`.

use std::{fs, path::Path};

use serde_json::{Value, json};
use teralife_formats::Pattern;
use teralife_testing::{cells_in, normalised};

use crate::place::{Place, Ran};

#[test]
fn every_case_gives_its_expected_cells_on_every_engine() {
    assert_cases_hold("tests/cases", 30, &["reference", "cpu", "gpu", "hashlife"]);
    assert_cases_hold("tests/cases/forum", 12, &["reference", "cpu", "gpu"]);
    assert_cases_hold("tests/cases/plane", 4, &["auto", "cpu", "hashlife"]);
}

fn assert_cases_hold(folder: &str, least: usize, engines: &[&str]) {
    let place = Place::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let cases: serde_json::Map<_, _> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(cases.len() >= least);
    for (name, case) in cases {
        for engine in engines {
            let mut command =
                place.command(&format!("run --engine {engine} -g {} -o out.rle --json", case["generations"]));
            command.arg(folder.join(&name));
            let ran = Ran::of(command, "");
            if case["or_refused"] == true {
                ran.fails(1, "given twice");
                continue;
            }
            let report = ran.json();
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
fn a_file_whose_meaning_is_in_doubt_is_refused_with_the_cause() {
    let run = |options: &str, text| Ran::of(Place::new().command(&format!("run - -g 0 --engine cpu {options}")), text);
    run("", "x = 3, y = 3\nbo$2bo$").fails(1, "2 of its 3 rows");
    run("", "x = 3, y = 1\no2").fails(1, "cut short");
    run("", "x = 3, y = 1\n3o").ok();
    run("", "x = 3, y = 1, rule = Life History\n3A!").ok();
    run("", "x = 3, y = 1, rule = B3/S2 3\n3o!").fails(1, "no space within the rule");
    run("", "x = 3, y = 1, rule = B36/S23 History\n3A!").fails(1, "no space within the rule");
    for text in [
        "In B36/S23:\n3o!",
        "3o!\nA HighLife blinker",
        "#N Blinker in Seeds\n3o!",
        "#C For Day and Night\n3o!",
        "#C 23/36\n3o!",
        "#C (S23/B36)\n3o!",
        "#C R5,C0,M1,S34..58,B34..45,NM\n3o!",
        "#C rule = Mine\n3o!",
    ] {
        run("", text).fails(1, "give its rule with --rule");
        run("--rule Life", text).ok();
    }
    run("", "#C Seeds of a maze, with a long life in Life at 2/5\n3o!").ok();
}

#[test]
fn a_save_over_the_input_keeps_all_of_it_or_needs_force() {
    let place = Place::new();
    let table = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n";
    let with_table = format!("x = 1, y = 1, rule = Spread\nA!\n{table}");
    let history = "#C Teralife seed: 7\n#P 3 4\nx = 3, y = 1, rule = LifeHistory\nABC!";
    for (text, kept) in
        [(&*with_table, table), (history, "seed: 7\n#C #P 3 4\nx = 3, y = 1, rule = LifeHistory\nABC!\n")]
    {
        place.write("f.rle", text);
        (0..2).for_each(|_| assert_eq!(place.run("run f.rle -g 0 -o ./f.rle").ok().err, ""));
        assert!(place.read("f.rle").ends_with(kept), "{}", place.read("f.rle"));
    }
    for (text, options, lost) in [
        (&*with_table, "--format mc", "the rule's table"),
        (&with_table, "--rule /2/3", "rule table"),
        (history, "--rule Life", "the states"),
        (history, "--size 2 --crop", "did not fit"),
        ("#CXRLE Gen=5\nx = 3, y = 1\n3o!", "--format cells", "the generation"),
    ] {
        place.write("f.rle", text);
        let run = format!("run f.rle -g 0 -o f.rle {options}");
        assert!(place.run(&run).fails(1, lost).err.contains("--force") && place.read("f.rle") == text);
        place.run(&format!("run f.rle -g 0 -o other.rle {options}")).ok();
        place.run(&format!("{run} --force")).ok();
        assert_eq!(place.read("f.rle"), place.read("other.rle"));
    }
    place.write("f.rle", &with_table);
    place.run("run f.rle -g 9 -o c.mc --checkpoint-every 2").fails(2, "the rule's table");
    place.run("run f.rle -g 5 -o c.rle --checkpoint-every 2").ok();
    assert_eq!(place.json("run c.rle --to 9")["population"], 10);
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
