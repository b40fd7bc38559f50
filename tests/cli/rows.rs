//! CSV files have one writer, and go on where they stopped.

use std::{
    process::{Child, Stdio},
    time::Duration,
};

use crate::place::Place;

const BOARD: &str = "--size 64 --rule B34/S34 --seed 1 --engine cpu";

fn start(place: &Place, arguments: &str, ready: impl Fn() -> bool) -> Child {
    let mut child = place.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !ready() {
        assert_eq!(child.try_wait().unwrap(), None, "it ended too soon");
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn a_second_writer_of_the_same_rows_is_refused() {
    let place = Place::new();
    let survey = "survey --rules all --size 256 --seed 1 -g 1e6 --engine cpu --threads 1 -o s.csv";
    let mut first = start(&place, survey, || place.path("s.csv.resume").exists());
    let run = format!("run {BOARD} -g 1 --csv s.csv");
    let others = [survey, &run, "census --size 32 -o s.csv --force"].map(|second| place.run(second));
    first.kill().and_then(|()| first.wait()).unwrap();
    for other in others {
        other.fails(1, "another process is writing it");
    }
    assert!(place.read("s.csv").starts_with("rule,population"));
}

#[test]
fn a_killed_run_goes_on_to_the_rows_of_an_unbroken_one() {
    let place = Place::new();
    let outputs = "-o c.tlife --checkpoint-every 500 --csv p.csv --every 7";
    let mut child = start(&place, &format!("run {BOARD} -g 1e12 {outputs}"), || place.path("c.tlife").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    let last = place.json("info c.tlife")["generation"].as_u64().unwrap() + 777;
    assert!(place.run(&format!("run c.tlife --to {last} --engine cpu {outputs}")).ok().err.contains("goes on from"));
    assert!(place.read("p.csv") == place.run(&format!("run {BOARD} -g {last} --csv - --every 7")).ok().out);
}

#[test]
fn a_run_goes_on_only_from_its_own_rows_and_a_new_one_starts_afresh() {
    let place = Place::new();
    place.run("run --pattern glider -g 5 --engine cpu -o other.rle").ok();
    place.run(&format!("run {BOARD} -g 5 -o a.rle --csv p.csv")).ok();
    let rows = place.read("p.csv");
    place.run("run other.rle -g 5 --engine cpu --csv p.csv").fails(1, "another job than this run");
    assert_eq!(place.read("p.csv"), rows);
    place.run("run a.rle -g 5 --engine cpu --csv p.csv").ok();
    place.run("run a.rle -g 5 --rule Life --engine cpu --csv p.csv").fails(1, "another job");
    place.run("run a.rle -g 2 --engine cpu --csv p.csv").fails(1, "go on to generation 10");
    assert_eq!(place.read("p.csv"), place.run(&format!("run {BOARD} -g 10 --csv -")).ok().out);
    place.run(&format!("run {BOARD} -g 5 --csv p.csv")).ok();
    assert_eq!(place.read("p.csv"), rows);
}

#[test]
fn rows_that_miss_the_board_s_generation_are_gone_on_from_only_if_they_are_shown_to_be_its_own() {
    let place = Place::new();
    place.run(&format!("run {BOARD} -g 10 -o own.rle")).ok();
    place.run(&format!("run {} -g 10 -o other.rle", BOARD.replace("seed 1", "seed 2"))).ok();
    let rows = place.run(&format!("run {BOARD} -g 28 --every 7 --csv -")).ok().out;
    let early: String = rows.split_inclusive('\n').take(3).collect();
    let stand_in = place.run("run own.rle -g 0 --csv -").ok().out.lines().last().unwrap().to_owned();
    for (left, is_shown) in [(rows.clone() + "35,", true), (early.clone() + &stand_in, true), (early, false)] {
        place.write("p.csv", &left);
        place.run("run other.rle --to 28 --every 7 --csv p.csv").fails(1, "another job");
        assert_eq!(place.read("p.csv"), left);
        let ran = place.run("run own.rle --to 28 --every 7 --csv p.csv");
        assert_eq!((ran.code == Some(0), &place.read("p.csv")), (is_shown, if is_shown { &rows } else { &left }));
    }
    place.run("run own.rle --to 28 --every 7 --csv p.csv --force").ok();
    assert_eq!(place.read("p.csv"), rows);
    place.run("run other.rle -g 0 --csv p.csv --force").ok();
    assert_eq!(place.read("p.csv").lines().count(), 2);
}
