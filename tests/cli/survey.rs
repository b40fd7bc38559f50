//! `teralife survey`.

use crate::place::Place;

const BOARD: &str = "--size 40x30 --edges wrap --seed 3 --soup 0.3 -g 50";
const RULES: &str = "# Some rules\nB3/S23\n\nB/S\nMaze\nB0/S8\n345/2/4\nB2-a/S12\n";

#[test]
fn a_row_equals_run_for_the_same_rule_and_soup_on_both_engines() {
    let place = Place::new();
    place.write("rules", RULES);
    let [cpu, gpu] = ["cpu", "gpu"]
        .map(|engine| place.run(&format!("survey --rules rules {BOARD} --engine {engine} -o -")).ok().out);
    assert!(
        cpu == gpu && cpu.lines().count() == 7 && cpu.starts_with("rule,population,density,activity,period,outcome\n")
    );
    assert!(cpu.contains("\nB/S,0,0,0,1,dies\n") && cpu.contains(",,stays active\n"), "{cpu}");
    for row in cpu.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>()) {
        assert_eq!(place.json(&format!("run {BOARD} --rule {}", row[0]))["population"].to_string(), row[1]);
    }
}

#[test]
fn shards_together_have_every_rule_once() {
    let place = Place::new();
    let part = |part| place.run(&format!("survey --rules all --size 3 --seed 1 -g 1 --shard {part}/3 -o -")).ok().out;
    let parts = [1, 2, 3].map(part);
    let rules: Vec<_> = parts.iter().flat_map(|part| part.lines().skip(1)).map(|row| row.split(',').next()).collect();
    assert_eq!((rules.len(), rules.iter().collect::<std::collections::HashSet<_>>().len()), (262_144, 262_144));
    place.run("survey --rules all -g 1 --shard 1/3 -o x.csv").fails(2, "needs --seed");
}

#[test]
fn a_killed_survey_goes_on_to_the_same_file_and_no_other_survey_takes_its_place() {
    let place = Place::new();
    let arguments = "survey --rules all --shard 1/8 --size 64 --seed 1 -g 10 --engine cpu --threads 1";
    let mut child =
        place.command(&format!("{arguments} -o s.csv")).stderr(std::process::Stdio::null()).spawn().unwrap();
    while place.read("s.csv").lines().count() < 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let cut = place.read("s.csv");
    place.write("s.csv", &cut[..cut.len() - 5]);
    place.run(&format!("{} -o s.csv", arguments.replace("1/8", "2/8"))).fails(1, "another job than this survey");
    assert!(place.run(&format!("{arguments} -o s.csv")).ok().err.contains("going on after"));
    assert!(place.read("s.csv") == place.run(&format!("{arguments} -o -")).ok().out);
    assert_eq!(place.names(), ["s.csv", "s.csv.done"]);
}

#[test]
fn a_finished_survey_is_left_alone_by_itself_and_by_any_other_job() {
    let place = Place::new();
    place.write("rules", RULES);
    let survey = "survey --rules rules --size 20 -g 9 --engine cpu -o s.csv";
    place.run(survey).ok();
    let rows = place.read("s.csv");
    assert!(place.run(survey).ok().err.contains("done already"));
    for other in [
        &survey.replace("-g 9", "-g 8"),
        "census --size 20 -o s.csv",
        "run --size 20 -g 1 --csv s.csv",
        "run --size 20 -g 1 -o s.csv --format rle",
    ] {
        place.run(other).fails(1, "another job");
    }
    assert_eq!(place.read("s.csv"), rows);
    place.run(&format!("{survey} --force")).ok();
    assert_ne!(place.read("s.csv"), rows);
}

#[test]
fn a_survey_that_the_first_release_began_goes_on() {
    let place = Place::new();
    place.write("s.csv", include_bytes!("../stored/survey-v1.csv"));
    place.write("s.csv.resume", include_bytes!("../stored/survey-v1.csv.resume"));
    let survey = "survey --rules all --shard 1/512 --size 300 --seed 1 -g 10 --engine cpu -o";
    assert!(place.run(&format!("{survey} s.csv")).ok().err.contains("going on after"));
    assert!(place.read("s.csv") == place.run(&format!("{survey} -")).ok().out);
}

#[test]
fn a_bad_rule_in_the_list_is_named_by_line_before_any_work() {
    let place = Place::new();
    place.write("rules", "Life\nB39/S\n");
    place.run("survey --rules rules -g 1 -o s.csv").fails(1, "rules:2:3");
    assert_eq!(place.names(), ["rules"]);
}

#[test]
fn a_survey_that_cannot_start_leaves_its_files_alone() {
    let place = Place::new();
    place.write("rules", "Life");
    place.run("survey --rules all -g 1 --adapter nonesuch -o rules").fails(1, "no adapter is named");
    place.run("survey --rules rules -g 1 -o ./rules").fails(2, "input files");
    assert_eq!(place.read("rules"), "Life");
}

#[test]
fn line_ends_and_encodings_of_the_list_change_nothing() {
    let place = Place::new();
    let rows = |list: &[u8]| {
        place.write("rules", list);
        place.run(&format!("survey --rules rules {BOARD} --engine cpu -o -")).ok().out
    };
    let expected = rows(RULES.as_bytes());
    for list in [
        RULES.replace('\n', "\r").into(),
        (RULES.replace('\n', "\r\n") + "\u{1a}").into(),
        format!("\u{feff}{RULES}").into(),
        format!("\u{feff}{RULES}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# caf\xe9\n", RULES.as_bytes()].concat(),
    ] {
        assert_eq!(rows(&list), expected);
    }
}
