//! `run`, `shader`, `devices`, `check` and the manual. The JSON keys here are a contract.

use serde_json::json;

use crate::place::Place;

#[test]
fn run_reports_the_board_and_every_engine_gives_the_same_digest() {
    let place = Place::new();
    let reports = ["reference", "cpu", "gpu"].map(|engine| {
        let mut report = place.json(&format!("run --pattern glider --rule 23/3:T20,10 -g 8 --engine {engine}"));
        assert!(report["seconds"].take().is_f64() && report["engine"].take() == engine);
        assert_eq!(report["adapter"].take().is_string(), engine == "gpu");
        report
    });
    let expected = json!({
        "generation": 8, "population": 5, "width": 20, "height": 10, "rule": "B3/S23", "edges": "wrap", "seed": null,
        "engine": null, "adapter": null, "bounding_box": [1, 1, 3, 3], "digest": reports[0]["digest"], "seconds": null,
        "stable_since": null, "period": null, "died": false, "density": 0.025, "grows": false, "touched_edge_at": null,
    });
    assert_eq!(reports, [(); 3].map(|()| expected.clone()));
}

#[test]
fn a_fresh_seed_is_shown_and_gives_the_same_soup_again() {
    let place = Place::new();
    let first = place.json("run --size 99x70 -g 5");
    assert_eq!(
        place.json(&format!("run --size 99x70 -g 5 --soup 0.5 --seed {}", first["seed"]))["digest"],
        first["digest"]
    );
    let patch = place.json("run --size 99x70 -g 0 --soup 1 --soup-size 10x4 --symmetry mirror-x");
    assert_eq!(patch["bounding_box"], json!([-5, -2, 10, 4]));
}

#[test]
fn a_wrong_call_exits_with_2_and_any_other_failure_with_1() {
    let place = Place::new();
    for (arguments, code, cause) in [
        ("run", 2, "--generations"),
        ("run -g 1 --rule B3/S29", 2, "at most 8"),
        ("run -g 1 --rule B1k/S", 2, "no letter 'k'"),
        ("run -g 1 --size 0", 2, "at least 1x1"),
        ("run -g 1 --soup 1.5", 2, "from 0 to 1"),
        ("run -g 1 --soup NaN", 2, "from 0 to 1"),
        ("run -g 1 -o board.docx", 2, "the formats are"),
        ("run -g 1 -o - --json", 2, "standard output"),
        ("render -o board.jpg", 2, ".png, .gif or .mp4"),
        ("run -g 1 missing.rle", 1, "cannot read missing.rle"),
        ("run -g 1 --pattern nothing", 1, "no built-in pattern"),
        ("run -g 1 --size 2000000", 1, "2000000x2000000 board needs 9"),
        ("run -g 1 -o new.rle --csv ./new.rle", 2, "the same file"),
        ("run -g 1 --size 9999999999", 1, "over the limits"),
        ("run -g 1 --adapter nonesuch", 1, "no adapter is named"),
        ("run -g 1 --rule /2/3 -o board.cells", 1, "holds two states"),
    ] {
        assert_eq!(place.run(arguments).fails(code, cause).out, "");
    }
    assert_eq!(place.names(), [""; 0]);
}

#[test]
fn run_stops_at_an_edge_that_nobody_asked_for_and_warns_of_a_rule_that_the_file_drops() {
    let place = Place::new();
    assert_eq!(place.run("run --pattern glider -g 3000").ok().err, "");
    place.run("run --pattern gosper -g 3000 --max-size 300").fails(1, "stopped at generation 1122");
    assert_eq!(place.run("run --pattern glider -g 3000 --size 99 -o a.cells").ok().err, "");
    assert!(place.run("run --size 9 --rule HighLife -g 0 -o a.cells").ok().err.contains("does not keep the rule"));
    place.run("render a.png -o ./a.png").fails(2, "the input file");
}

#[test]
fn the_csv_has_a_row_every_n_generations_and_the_last() {
    let place = Place::new();
    place.run("run --pattern beacon --size 10 -g 7 --every 3 --csv p.csv").ok();
    assert_eq!(place.read("p.csv"), "generation,population,density\n0,6,0.06\n3,8,0.08\n6,6,0.06\n7,8,0.08\n");
}

#[test]
fn until_stable_tells_when_and_with_what_period() {
    let place = Place::new();
    for (board, expected) in [
        ("--pattern diehard --size 99", json!([130, 1, true])),
        ("--pattern pulsar --size 99 --engine gpu", json!([0, 3, false])),
        ("--pattern glider --size 10x8 --edges wrap", json!([0, 160, false])),
        ("--soup 0 --size 9 --rule B0/S --edges wrap", json!([0, 2, false])),
        ("--pattern acorn --size 999 -g 50", json!([null, null, false])),
    ] {
        let report = place.json(&format!("run --until-stable {board}"));
        assert_eq!(json!([report["stable_since"], report["period"], report["died"]]), expected, "{board}");
    }
}

#[test]
fn shader_prints_whole_wgsl_for_the_rule_and_the_maker() {
    let place = Place::new();
    for (maker, generations, uses_subgroups) in [("nvidia", 16, true), ("amd", 8, false), ("any", 8, false)] {
        let shader = place.json(&format!("shader --rule HighLife --for {maker}"));
        let wgsl = shader["wgsl"].as_str().unwrap();
        assert_eq!(naga::front::wgsl::parse_str(wgsl).unwrap().entry_points[0].name, "main");
        assert_eq!(wgsl.contains("subgroupShuffle"), uses_subgroups, "{maker}");
        assert_eq!(json!([shader["generations_per_pass"], shader["planes"]]), json!([generations, 1]));
        assert!(shader["cell_updates_per_iteration"].as_f64().unwrap() > 1000.0);
        assert_ne!(place.run(&format!("shader --for {maker}")).ok().out.trim(), wgsl.trim());
    }
    assert_eq!(place.json("shader --rule 345/2/4")["planes"], 2);
}

#[test]
fn devices_help_completions_and_the_man_page_say_what_they_should() {
    let place = Place::new();
    for (arguments, expected) in [
        ("devices", "largest grid"),
        ("--help", "Examples:"),
        ("run --help", "--checkpoint-every"),
        ("completions bash", "--until-stable"),
        ("completions zsh", "--zoom-out"),
        ("man", "TERALIFE SURVEY"),
    ] {
        assert!(place.run(arguments).ok().out.contains(expected), "{arguments}");
    }
}

#[test]
fn the_log_tells_of_the_adapter_and_the_kernel_and_then_of_slices() {
    let place = Place::new();
    let run = "run --size 2000 -g 99 --engine gpu";
    let brief = place.run(&format!("{run} -v")).ok().err;
    assert!(brief.contains("driver") && brief.contains("kernel") && !brief.contains("slice"), "{brief}");
    assert!(place.run(&format!("-vv {run}")).ok().err.contains("slice"));
    assert!(place.run_with(&[("RUST_LOG", "wgpu_hal=debug")], run).ok().err.contains("wgpu_hal"));
    assert!(!place.run(run).ok().err.contains("driver"));
}

#[test]
fn options_that_cannot_apply_are_not_passed_over_in_silence() {
    let place = Place::new();
    assert!(place.run("run --size 8 --max-size 64 -g 0").ok().err.contains("maximum size has no effect"));
    assert!(!place.run("run --pattern glider --max-size 64 -g 0").ok().err.contains("no effect"));
    place.run("shader --rule Bosco:K64,64").fails(1, "torus");
}
