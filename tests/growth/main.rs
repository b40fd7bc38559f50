//! Patterns on the infinite plane and on Golly's bounded grids, through the command line and the library.

#[path = "../cli/place.rs"]
#[allow(dead_code, reason = "this program uses a part")]
mod place;
mod vast;

use place::Place;
use serde_json::json;
use teralife::{Board, Bounds, Edges, EngineKind, Error, Size};

const GLIDER: &str = "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
/// Two gliders that fly apart, so that their box gains two cells each way in four generations.
const PARTING: &str = "x = 9, y = 3\n3o4bo$o7bo$bo4b3o!";

/// Of a run that has failed if and only if it ran out of room.
#[track_caller]
fn report(ran: place::Ran) -> serde_json::Value {
    let report: serde_json::Value = serde_json::from_str(&ran.out).expect(&ran.err);
    assert_eq!(ran.code, Some((!report["touched_edge_at"].is_null()).into()), "{}", ran.err);
    report
}

#[test]
fn the_acorn_has_633_cells_with_no_options() {
    let result = Place::new().json("run --pattern acorn -g 5206");
    let keys = ["population", "grows", "edges", "touched_edge_at"].map(|key| result[key].clone());
    assert_eq!(keys, [json!(633), json!(true), json!("grow"), json!(null)]);
}

#[test]
fn the_planes_size_is_the_box_of_its_cells_and_its_digest_depends_on_them_alone() {
    let place = Place::new();
    place.write("g.rle", GLIDER);
    place.write("moved.rle", GLIDER.replace("0,0", "1,1"));
    place.write("dot.rle", "x = 1, y = 1\no!");
    let flown = place.json("run g.rle -g 4");
    assert_eq!([&flown["width"], &flown["height"]], [3, 3]);
    assert_eq!(flown["density"], 5.0 / 9.0);
    assert_eq!(place.json("run moved.rle --size 500 --edges grow -g 0")["digest"], flown["digest"]);
    assert_ne!(place.json("run g.rle -g 0")["digest"], flown["digest"]);
    let dead = place.json("run dot.rle -g 1");
    assert_eq!(json!([dead["width"], dead["height"], dead["density"]]), json!([0, 0, 0.0]));
    assert_eq!(place.json("run g.rle -g 4 --edges dead")["grows"], false);
}

#[test]
fn the_digest_is_the_same_on_every_engine_however_a_run_is_split_and_across_a_save() {
    let place = Place::new();
    place.write("g.rle", PARTING);
    for options in ["--size 20 --edges grow", "--max-size 301x250", "--max-size 100"] {
        let whole = report(place.run(&format!("run g.rle {options} -g 700 --engine cpu --json")));
        let limit = if options.contains("max") { options } else { "" };
        assert_eq!(whole["touched_edge_at"].is_null(), limit.is_empty());
        let slowest = if limit.ends_with("100") { "reference" } else { "cpu" };
        for (engine, format) in [("gpu", "rle"), ("cpu", "tlife"), (slowest, "mc"), ("hashlife", "lif")] {
            let half =
                report(place.run(&format!("run g.rle {options} -g 333 --csv p.csv --every 7 -o half.{format} --json")));
            let rest = 700 - half["generation"].as_u64().unwrap();
            std::fs::remove_file(place.path("p.csv")).unwrap();
            let split = report(place.run(&format!("run half.{format} {limit} -g {rest} --engine {engine} --json")));
            assert_eq!((&split["digest"], &split["width"]), (&whole["digest"], &whole["width"]), "{options} {format}");
            assert_eq!(split["touched_edge_at"].is_null(), whole["touched_edge_at"].is_null());
        }
    }
    assert!(place.read("half.rle").contains("rule = B3/S23\n"));
    assert_eq!(place.json("info half.rle")["comments"], json!([]));
}

#[test]
fn at_its_limit_a_run_stops_writes_its_outputs_and_goes_on_from_them_with_more_room() {
    let place = Place::new();
    place.write("g.rle", PARTING);
    // A generation is stepped only if the box would fit with a cell more on each side.
    let width = |generation: u64| place.json(&format!("run g.rle -g {generation}"))["width"].as_u64().unwrap();
    let last = (2376..).find(|&generation| width(generation) + 2 > 1200).unwrap();
    assert_eq!(last, 2379);
    for engine in ["cpu", "gpu", "hashlife"] {
        let ran = place.run(&format!("run g.rle --max-size 1200 -g 4000 --engine {engine} -o a.rle --csv p --json"));
        let result = report(ran.fails(1, "--max-size gives it more room"));
        assert_eq!([&result["touched_edge_at"], &result["generation"], &result["population"]], [last, last, 10]);
        assert!(place.read("p").lines().last().unwrap().starts_with(&format!("{last},10,")));
    }
    place.run("run --pattern acorn --max-size 1500 -g 5206 -o a.rle").fails(1, "stopped at generation");
    assert_eq!(place.json("run a.rle --max-size 9000 --to 5206")["population"], 633);
}

#[test]
fn a_census_and_a_picture_at_the_limit_are_of_the_last_right_generation() {
    let place = Place::new();
    place.write("g.rle", PARTING);
    let ran = place.run("census g.rle --max-size 100 -g 4000 --json -o c.csv").fails(1, "stopped at generation");
    assert!(ran.out.contains(r#""total":2,"objects":[{"apgcode":"xq4_153""#), "{}", ran.out);
    place.run("census --merge c.csv").fails(1, "unfinished");
    place.run("census g.rle -g 4000 -o c.csv").ok();
    place.run("census g.rle --max-size 100 -g 4000 -o c.csv").fails(1, "keeps the finished census");
    place.run("census --merge c.csv").ok();
    for name in ["a.png", "a.gif"] {
        let render = format!("render g.rle --max-size 40 -g 400 --generations-per-frame 30 --image-size 64 -o {name}");
        place.run(&render).fails(1, "stopped at generation");
        assert!(place.path(name).exists());
    }
}

#[test]
fn a_cycle_that_begins_before_the_board_grows_is_dated_from_its_start() {
    let place = Place::new();
    for (pattern, since) in [("pulsar", 0), ("xp15_4r4z4r4", 0)] {
        for (side, engine) in (13..22).map(|side| (side, "cpu")).chain([(15, "gpu")]) {
            let run = format!("run --pattern {pattern} --size {side} --edges grow --until-stable --engine {engine}");
            assert_eq!(place.json(&run)["stable_since"], since, "{run}");
        }
    }
    place.write("t.rle", "x = 3, y = 2\n3o$bo!");
    let run = |size| place.json(&format!("run t.rle {size} --until-stable"))["stable_since"].clone();
    assert!((4..12).all(|side| run(format!("--size {side} --edges grow")) == run("--size 99".into())));
}

#[test]
fn a_survey_of_a_pattern_has_no_walls() {
    let place = Place::new();
    place.write("g.rle", GLIDER);
    place.write("rules", "Life");
    let rows = place.run("survey g.rle --rules rules --size 20 --edges grow -g 400 -o -").ok().out;
    assert!(rows.contains("\nB3/S23,5,") && rows.ends_with(",,stays active\n"), "{rows}");
    place.write("rules", "B03/S23");
    let population = &place.json("run g.rle --rule B03/S23 -g 11")["population"];
    place.run("survey g.rle --rules rules -g 11 -o s.csv").ok();
    assert!(place.read("s.csv").contains(&format!(",{population},")));
    place.run("survey g.rle --rules rules -g 11 -o s.csv --edges dead").fails(1, "another job");
}

#[cfg(target_os = "linux")]
#[test]
fn at_the_end_of_memory_a_run_stops_with_its_cells_right() {
    let place = Place::new();
    // Under this rule a soup spreads at the speed of light, and never repeats.
    let soup = "--rule B1/S134 --size 3000 --seed 1 --edges grow --json";
    let mut command = place.program("sh");
    let run = format!("run {soup} -g 1e6 -o last.tlife");
    command.args(["-c", &format!("ulimit -v 200000; MALLOC_ARENA_MAX=1 {} {run}", place::PROGRAM)]);
    let result = report(place::Ran::of(command, "").fails(1, "cannot grow"));
    assert_eq!(result["touched_edge_at"], result["generation"]);
    let ample = place.run(&format!("run {soup} -g {}", result["generation"])).json();
    assert!(result["generation"] != 0 && result["digest"] == ample["digest"]);
    assert_eq!(place.json("run last.tlife -g 0")["digest"], ample["digest"]);
}

#[cfg(debug_assertions)]
#[test]
fn a_board_that_has_grown_outlives_its_device() {
    let place = Place::new();
    let run = "run --pattern glider --size 300 --edges grow -g 3000 --csv - --every 50";
    let ran = place.run_with(&[("TERALIFE_LOSE_DEVICE", "100")], &format!("{run} --engine gpu")).ok();
    assert!(ran.err.contains("a new device"), "{}", ran.err);
    assert_eq!(ran.out, place.run(run).ok().out);
}

#[test]
fn a_small_pattern_far_away_keeps_its_place() {
    let place = Place::new();
    place.write("g.rle", GLIDER.replace("0,0", "-7000000,5000000"));
    let result = place.json("run g.rle -g 4 -o far.tlife");
    assert_eq!((&result["bounding_box"], &result["width"]), (&json!([-6_999_999, 5_000_001, 3, 3]), &json!(3)));
    assert_eq!(place.json("run far.tlife -g 0")["digest"], result["digest"]);
}

#[test]
fn cells_that_overhang_a_files_own_grid_are_dropped_with_a_notice() {
    let place = Place::new();
    place.write("a.rle", "#CXRLE Pos=2,-1\nx = 8, y = 2, rule = B3/S23:P12,12\n2o4b2o$2o4b2o!");
    let ran = place.run("run a.rle -g 1 --json");
    assert!(ran.err.contains("cropped"), "{}", ran.err);
    assert_eq!(ran.json()["bounding_box"], json!([2, -1, 2, 2]));
    place.run("run a.rle -g 1 --size 12").fails(1, "--crop");
}

#[test]
fn every_kind_of_edge_is_kept_by_the_formats_that_keep_a_board() {
    let place = Place::new();
    let boards = ["--edges klein", "--edges cross", "--edges sphere", "--rule Life:T30-7,30", "--rule Life:K30*+1,30"];
    for (board, format) in boards.into_iter().flat_map(|board| ["rle", "mc", "tlife"].map(|format| (board, format))) {
        let whole = place.json(&format!("run --size 30 --seed 1 {board} -g 40"));
        place.run(&format!("run --size 30 --seed 1 {board} -g 15 -o half.{format}")).ok();
        let split = place.json(&format!("run half.{format} -g 25"));
        assert_eq!((&split["digest"], &split["edges"]), (&whole["digest"], &whole["edges"]), "{board} {format}");
    }
    place.run("run --size 30x20 --edges sphere -g 1").fails(1, "square");
}

#[test]
fn version_2_snapshots_and_boards_that_had_walls_open_with_all_their_cells() {
    let place = Place::new();
    for (name, digest, generation, population, edges) in [
        ("growing-v2.tlife", "df90823afd943382", 2500, 4, "grow"),
        ("klein-v2.tlife", "44bb721b5fe8c77b", 9, 118, "klein"),
        ("walled-v1.rle", "128c95267424116c", 5206, 625, "grow"),
    ] {
        std::fs::copy(format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR")), place.path(name)).unwrap();
        let stored = place.json(&format!("run {name} -g 0"));
        assert_eq!(
            json!([stored["digest"], stored["generation"], stored["population"], stored["edges"]]),
            json!([digest, generation, population, edges])
        );
    }
    assert_eq!(place.json("run growing-v2.tlife -g 0")["bounding_box"], json!([584, 584, 2, 2]));
    // Its cells fill the board that it had, so a fixed board of that size has the digest that 0.1.0 gave.
    place.write("centred.rle", place.read("walled-v1.rle").replace("-741,-749 ", "-750,-750 "));
    assert_eq!(place.json("run centred.rle --size 1500 --edges dead -g 0")["digest"], "43eef49da2f5ab5d");
    let ran = place.run("run walled-v1.rle -g 0 -o again.rle").ok();
    assert!(
        ran.err.contains("against a dead side") && place.read("again.rle").contains("against a dead side"),
        "{}",
        ran.err
    );
}

#[test]
fn the_librarys_board_grows_under_steps_and_writes_up_to_its_limit() -> teralife::Result<()> {
    let mut board = Board::from_text(GLIDER, EngineKind::Cpu)?;
    board.step(4000)?;
    assert_eq!(board.bounding_box()?, Some(Bounds { x: 1000, y: 1000, width: 3, height: 3 }));
    assert_eq!(board.size(), Size::new(3, 3)?);

    let mut board = Board::new(Size::new(8, 8)?, Default::default(), Edges::Grow, EngineKind::Cpu)?;
    board.set_max_size(Size::new(100, 100)?)?;
    board.set(95, 0, 1)?;
    board.set(-4, 0, 1)?;
    assert!(board.set(96, 0, 1).is_err() && board.set(-5, 0, 1).is_err());
    assert!(matches!(board.step(1), Err(Error::OutOfRoom(_))));
    assert_eq!((board.touched_edge_at(), board.generation(), board.population()?), (Some(0), 0, 2));
    board.set_max_size(Size::new(200, 200)?)?;
    board.step(1)?;
    assert_eq!((board.touched_edge_at(), board.population()?), (None, 0));
    Ok(())
}
