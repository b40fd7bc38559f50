//! `teralife search` and its hauls, and the options that share its soups.

use std::{process::Stdio, time::Duration};

use serde_json::json;

use crate::place::Place;

const SEARCH: &str = "search --root k_sample --engine cpu";
const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/search");

#[test]
fn a_haul_is_apgsearchs_but_for_its_version_and_notes() {
    let place = Place::new();
    let report = place.json(&format!("{SEARCH} --rule B3678/S34678 --soups 3000 -o haul.txt"));
    let expected = std::fs::read_to_string(format!("{CASES}/b3678s34678-C1-k_sample.txt")).unwrap();
    let own = place.read("haul.txt");
    assert!(own.lines().skip(1).filter(|line| !line.starts_with("@NOTE")).eq(expected.lines().skip(1)), "{own}");
    let keys = ["rule", "symmetry", "root", "soups", "total", "engine"].map(|key| report[key].clone());
    assert_eq!(json!(keys), json!(["B3678/S34678", "C1", "k_sample", 3000, 1574, "cpu"]));
    assert_eq!(report["objects"][0]["soups"].as_array().unwrap().len(), 10);
    assert_eq!(place.names(), ["haul.txt"]);
}

#[test]
fn the_command_that_is_shown_for_a_find_opens_a_soup_that_holds_it() {
    let place = Place::new();
    let log = place.run("search --root=-k --rule HighLife --symmetry D2_+1 --soups 20").ok().err;
    let (code, command) =
        log.lines().find_map(|line| line.strip_prefix("teralife: found ")?.split_once(": teralife ")).unwrap();
    let mut census = place.command("census --settle --json");
    census.args(shlex::split(command).unwrap());
    let objects = crate::place::Ran::of(census, "").json()["objects"].clone();
    assert!(
        objects.as_array().unwrap().iter().any(|object| object["apgcode"] == code.split(' ').next().unwrap()),
        "{log}"
    );
}

#[test]
fn a_search_goes_on_from_its_haul_and_no_other_job_takes_its_place() {
    let place = Place::new();
    place.run(&format!("{SEARCH} --soups 200 -o haul.txt")).ok();
    assert!(place.run("search --soups 500 -o haul.txt").ok().err.contains("going on after the 200 soups"));
    let haul = place.read("haul.txt");
    assert_eq!(haul, place.run(&format!("{SEARCH} --soups 500 -o -")).ok().out);
    assert!(place.run(&format!("{SEARCH} --soups 500 -o haul.txt")).ok().err.contains("done already"));
    let others = ["--soups 400", "--rule HighLife", "--symmetry D8_1", "--root other", "--root k_sample --shard 1/2"];
    for other in others {
        place.run(&format!("search {other} -o haul.txt")).fails(1, "another job than this search");
    }
    for other in ["census --size 20 -o", "run --size 20 -g 1 --csv", "run --size 20 -g 1 --format rle -o"] {
        place.run(&format!("{other} haul.txt")).fails(1, "another job");
    }
    assert_eq!(place.read("haul.txt"), haul);
    place.write("notes.txt", "mine");
    place.run(&format!("{SEARCH} --soups 1 -o notes.txt")).fails(1, "--force");
    assert_eq!(place.json(&format!("{SEARCH} --soups 1 -o haul.txt --force"))["soups"], 1);
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_keeps_its_soups_and_a_second_one_is_refused_meanwhile() {
    use std::io::{BufRead, BufReader};

    for (end, status) in [("", 0), ("--soups 1e9", 1)] {
        let place = Place::new();
        let arguments = format!("{SEARCH} {end} -o haul.txt");
        let mut child = place.command(&arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("found")));
        place.run(&arguments).fails(1, "another process is writing it");
        assert!(place.program("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
        lines.for_each(drop);
        assert_eq!(child.wait().unwrap().code(), Some(status));
        let haul = place.read("haul.txt");
        let done = haul.lines().find_map(|line| line.strip_prefix("@NUM_SOUPS ")).unwrap();
        assert_eq!(
            haul.replace("@PLANNED_SOUPS 1000000000\n", ""),
            place.run(&format!("{SEARCH} --soups {done} -o -")).ok().out
        );
        let merged = place.run("search --merge haul.txt");
        if end.is_empty() {
            merged.ok()
        } else {
            merged.fails(1, "it is unfinished")
        };
    }
}

#[test]
fn a_killed_search_has_saved_its_haul() {
    let place = Place::new();
    let arguments = "search --rule B3678/S34678 --threads 1 --engine cpu -o haul.txt";
    let mut child = place.command(arguments).stderr(Stdio::null()).spawn().unwrap();
    while !place.path("haul.txt").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let saved = place.json("search --merge haul.txt");
    let soups = saved["soups"].as_u64().unwrap();
    let resumed = place.json(&format!("{arguments} --soups {}", soups + 10));
    assert!(soups > 0 && resumed["root"] == saved["root"] && resumed["soups"] == soups + 10);
    assert_eq!(place.names(), ["haul.txt"]);
}

#[test]
fn shards_merge_into_the_whole_and_nothing_is_counted_twice() {
    let place = Place::new();
    for part in 1..=3 {
        place.run(&format!("{SEARCH} --soups 301 --shard {part}/3 -o {part}.txt")).ok();
    }
    assert!(place.run("search --merge 3.txt 1.txt -o sum.txt").ok().err.contains("a shard is missing"));
    place.run("search --merge sum.txt 1.txt").fails(1, "1.txt: its soup 0 is in an earlier haul too");
    place.run("search --merge 2.txt -o sum.txt").fails(1, "another job than this merge");
    place.run("search --merge sum.txt 2.txt -o sum.txt").fails(2, "one of the input files");
    place.run("search --merge 1.txt 2.txt 3.txt -o sum.txt").ok();
    assert_eq!(place.read("sum.txt"), place.run(&format!("{SEARCH} --soups 301 -o -")).ok().out);
    place.run(&format!("{SEARCH} --soups 400 --shard 1/3 -o 1.txt")).ok();
    assert_eq!(place.json("search --merge 1.txt 2.txt 3.txt -o sum.txt")["soups"], 334);
    place.run(&format!("{SEARCH} --soups 301 --shard 2/3 --symmetry C2_4 -o other.txt")).ok();
    place.run("search --merge 1.txt other.txt").fails(1, "it has the symmetry C2_4, and 1.txt has the symmetry C1");
    place.run("search --shard 1/3").fails(2, "--shard needs --root");
}

#[test]
fn a_haul_is_read_as_editors_save_it_and_refused_wherever_it_is_cut() {
    let place = Place::new();
    let haul = place.run(&format!("{SEARCH} --soups 30 -o -")).ok().out;
    place.write("saved.txt", format!("\u{feff}testing\n{}\n\n", haul.replace(' ', "\t ").replace('\n', " \r\n")));
    assert_eq!(place.run("search --merge saved.txt -o -").ok().out, haul);
    for length in (0..haul.len()).step_by(haul.len() / 30).chain([haul.len() - 2]) {
        place.write("cut.txt", &haul[..length]);
        place.run("search --merge cut.txt").fails(1, "cut.txt");
    }
    place.write("unended.txt", haul.trim_end());
    assert_eq!(place.run("search --merge unended.txt -o -").ok().out, haul);
    place.write("two.txt", haul.repeat(2));
    place.run("search --merge two.txt").fails(1, "another haul starts here");
}

#[test]
fn stored_hauls_open_whole() {
    let place = Place::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/haul-v1.txt");
    place.write("haul.txt", std::fs::read(stored).unwrap());
    let arguments = format!("{SEARCH} --rule B3678/S34678 --soups 30000 --shard 2/3");
    assert!(place.run(&format!("{arguments} -o haul.txt")).ok().err.contains("going on after the 9,000 soups"));
    assert_eq!(place.read("haul.txt"), place.run(&format!("{arguments} -o -")).ok().out);
    place.write("theirs.txt", std::fs::read(format!("{CASES}/b3s23-D4_x4-k_sample.txt")).unwrap());
    assert_eq!(place.json("search --merge theirs.txt")["total"], 63_337);
}

#[test]
fn a_rule_that_explodes_ends_a_long_search_and_not_a_short_one() {
    let place = Place::new();
    place.run("search --rule Seeds").fails(1, "most soups explode");
    place.run("search --rule B234/S0123 --symmetry iii1x256").fails(1, "most soups explode");
    let short = place.run("search --rule Seeds --soups 8 --root k_ --json");
    assert!(short.err.contains("most soups explode"));
    assert_eq!(short.json()["objects"][0]["apgcode"], "zz_EXPLOSIVE");
    place.run("search --rule B3/S23:T100,100").fails(2, "infinite plane");
    place.run("search --root a/b").fails(1, "the root");
    place.run("search --symmetry D3").fails(2, "D8_4");
}

#[test]
fn catagolues_names_give_seeded_soups_their_middles_on_every_engine() {
    let place = Place::new();
    for (symmetry, sides) in
        [("D8_1", [39, 39]), ("C2_2", [50, 39]), ("D2_x", [40, 40]), ("iD4_x1", [38, 38]), ("8x32", [32, 8])]
    {
        let run =
            |options: &str| place.json(&format!("run --size 50x40 --seed 1 -g 0 --symmetry {symmetry} {options}"));
        let full = run("--soup 1");
        assert_eq!(json!(full["bounding_box"].as_array().unwrap()[2..]), json!(sides), "{symmetry}");
        assert_eq!(run("--engine gpu")["digest"], run("--engine cpu")["digest"], "{symmetry}");
    }
    place.run("run --hashsoup k_1 --symmetry full -g 0").fails(2, "Catagolue's symmetries");
}

#[test]
fn a_run_of_seeds_has_the_rows_and_the_reports_of_each() {
    let place = Place::new();
    let run = "run --size 20 --edges wrap -g 300 --until-stable --every 50";
    let all = place.json(&format!("{run} --seeds 4..6 --csv all.csv"));
    let mut rows = String::from("seed,generation,population,density\n");
    for (seed, report) in (4..=6).zip(all["runs"].as_array().unwrap()) {
        let single = place.json(&format!("{run} --seed {seed} --csv one.csv"));
        assert!(["seed", "generation", "digest", "period"].iter().all(|&key| report[key] == single[key]));
        rows.extend(place.read("one.csv").lines().skip(1).map(|row| format!("{seed},{row}\n")));
    }
    assert_eq!(place.read("all.csv"), rows);
    place.run(&format!("{run} --seed 1 --csv all.csv")).fails(1, "another job");
    place.run("run --pattern acorn -g 1 --seeds 1..2").fails(2, "--seeds needs a soup");
}
