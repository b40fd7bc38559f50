//! Where rule tables are found, and what is kept of History.

use std::{fs, path::Path};

use serde_json::Value;

use crate::place::Place;

/// A cell is born to the east of each live one.
const SPREAD: &str = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n";
const SEED: &str = "x = 1, y = 1, rule = Spread\nA!\n";

#[test]
fn each_case_of_another_family_gives_its_population_on_both_fast_engines() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/rules");
    let cases: serde_json::Map<String, Value> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let place = Place::new();
    for file in fs::read_dir(&folder).unwrap().flatten() {
        fs::copy(file.path(), place.path(file.file_name().to_str().unwrap())).unwrap();
    }
    for (name, case) in &cases {
        for engine in ["cpu", "gpu"] {
            let command = format!("run {name} -g {} --engine {engine}", case["generations"]);
            assert_eq!(place.json(&command)["population"], case["population"], "{command}");
        }
    }
}

#[test]
fn a_table_is_found_beside_its_pattern_in_the_rule_path_or_after_its_cells() {
    let place = Place::new();
    place.write("seed.rle", SEED);
    place.run("run seed.rle -g 3").fails(1, "there is no Spread.rule in .");
    place.run("run --rule Spread -g 3").fails(2, "there is no Spread.rule in");
    fs::create_dir(place.path("tables")).unwrap();
    place.write("tables/Spread.rule", SPREAD.replace('\n', "\r\n"));
    place.write("tables/seed.rle", SEED);
    place.write("whole.rle", format!("{SEED}\n{SPREAD}"));
    for source in ["tables/seed.rle", "seed.rle --rule-path nowhere --rule-path tables", "whole.rle"] {
        assert_eq!(place.json(&format!("run {source} -g 3"))["population"], 4, "{source}");
    }
    assert_eq!(place.json("run --size 8 -g 0 --rule Spread --rule-path tables")["rule"], "Spread");
    place.run("run --size 8 -g 0 --rule tables/Spread").fails(2, "unknown rule name");
    assert_eq!(place.json("run whole.rle --rule Spread:P7,7 -g 9")["population"], 4);
    place.run("run tables/seed.rle -g 0 -o out.rle").ok();
    assert_eq!(place.json("run out.rle -g 3")["population"], 4);
}

#[test]
fn a_snapshot_carries_its_rule() {
    let place = Place::new();
    place.write("whole.rle", format!("{SEED}{SPREAD}"));
    place.run("run whole.rle -g 3 -o board.tlife").ok();
    place.write("stored.tlife", include_bytes!("../stored/table-v2.tlife"));
    for name in ["board.tlife", "stored.tlife"] {
        assert_eq!(place.json(&format!("run {name} -g 3"))["population"], 7, "{name}");
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_line_and_a_vast_one_with_the_limit() {
    let place = Place::new();
    place.write("seed.rle", SEED);
    place.write("Spread.rule", SPREAD.replace("0,1,1", "0,3,1"));
    place.run("run seed.rle -g 1").fails(1, "Spread.rule, line 6: there is no state 3");
    let all = (0..256).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let variables: String = "abcd".chars().map(|name| format!("var {name}={{{all}}}\n")).collect();
    let head = "@RULE Spread\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n";
    place.write("Spread.rule", format!("{head}{variables}0,a,b,c,d,a,b,c,d,1\n"));
    place.run("run seed.rle -g 1").fails(1, "more than 524288 transitions");
}

#[test]
fn history_keeps_its_states_unless_another_rule_is_asked_for() {
    let place = Place::new();
    place.write("marks.rle", "x = 4, y = 1, rule = LifeHistory\nACED!");
    place.write("wall.rle", "x = 6, y = 1, rule = LifeHistory\nACED.F!");
    let opened = |arguments: &str| {
        let report = place.json(&format!("run {arguments} -g 0"));
        (report["rule"].as_str().unwrap().to_owned(), report["population"].as_u64().unwrap())
    };
    assert_eq!(opened("marks.rle --rule Life"), ("B3/S23".into(), 3));
    assert_eq!(opened("marks.rle"), ("LifeHistory".into(), 4));
    assert_eq!(opened("wall.rle"), ("LifeHistory".into(), 5));
    assert_eq!(opened("wall.rle --rule HighLife"), ("B36/S23".into(), 3));
    assert_eq!(place.json("identify marks.rle")["name"], "blinker");
}

#[test]
fn a_name_with_punctuation_is_its_own_table_s_and_stays_in_its_folder() {
    let place = Place::new();
    for name in ["Life'", "Spread(n=1,m=2)", "A&B~", "Life++", "-1+2"] {
        place.write("seed.rle", format!("x = 1, y = 1, rule = {name}:P9,9\nA!"));
        place.run("run seed.rle -g 3").fails(1, "its rule cannot be run");
        place.write(&format!("{name}.rule"), SPREAD.replace("symmetries", "SYMMETRIES") + "VAR a={1,2}\n");
        place.run("run seed.rle -g 3 -o out.rle").ok();
        fs::remove_file(place.path(&format!("{name}.rule"))).unwrap();
        let report = place.json("run out.rle -g 0");
        assert_eq!((&report["rule"], &report["population"]), (&name.into(), &4.into()));
    }
    assert!(place.run("census out.rle -o -").ok().out.contains(",'-1+2,"));
    fs::create_dir(place.path("inner")).unwrap();
    place.write("Up.rule", SPREAD);
    for name in ["../Up", r"..\Up", "~/../Up"] {
        place.write("inner/seed.rle", SEED.replace("Spread", name));
        place.run("run inner/seed.rle -g 1").fails(1, "its rule cannot be run");
    }
}
