//! Links, pipes, bad names, signals and limits cost no file.

use std::{fs, os::unix::fs::symlink, process::Stdio, time::Duration};

use crate::place::{PROGRAM, Place, Ran};

/// It would not end in any test's time, so a refusal came before the run.
const ENDLESS: &str = "run --size 300 --rule B34/S34 --seed 1 --engine cpu -g 1e12";
const BLINKER: &str = "x = 3, y = 1\n3o!";

fn shell(place: &Place, script: &str) -> Ran {
    let mut command = place.program("sh");
    command.args(["-c", script]).env("TERALIFE", PROGRAM);
    Ran::of(command, "")
}

#[test]
fn rows_never_overwrite_the_input_under_another_name() {
    let place = Place::new();
    place.write("in.rle", BLINKER);
    fs::hard_link(place.path("in.rle"), place.path("hard")).unwrap();
    symlink("new.rle", place.path("dangling")).unwrap();
    place.run("run in.rle -g 1 --csv hard").fails(2, "the same file");
    place.run("run in.rle -g 1 -o new.rle --csv dangling").fails(2, "the same file");
    place.run("survey in.rle --rules all -g 1 -o hard").fails(2, "input files");
    shell(&place, "$TERALIFE run - -g 1 --csv in.rle <in.rle").fails(2, "the same file");
    assert_eq!(place.read("in.rle"), BLINKER);
}

#[test]
fn a_dangling_link_stays_and_its_target_is_written() {
    let place = Place::new();
    fs::create_dir(place.path("folder")).unwrap();
    symlink("folder/second", place.path("first.rle")).unwrap();
    symlink("target.rle", place.path("folder/second")).unwrap();
    place.run("run --pattern glider -g 0 --engine cpu -o first.rle").ok();
    assert!(place.path("first.rle").is_symlink() && place.path("folder/second").is_symlink());
    assert!(place.read("folder/target.rle").contains("3o!"));
}

#[test]
fn a_name_that_cannot_be_a_file_is_refused_before_the_run() {
    let place = Place::new();
    symlink("loop.rle", place.path("loop.rle")).unwrap();
    symlink("missing/a.rle", place.path("astray.rle")).unwrap();
    for name in ["new.rle/", "new.rle/.", "loop.rle", "astray.rle", &format!("{}.rle", "a".repeat(300))] {
        place.run(&format!("{ENDLESS} -o {name}")).fails(1, "cannot write");
        place.run(&format!("{ENDLESS} --csv {name}")).fails(1, "cannot write");
    }
    assert_eq!(place.names(), ["astray.rle", "loop.rle"]);
}

#[test]
fn a_pipe_takes_a_board_but_no_checkpoints() {
    let place = Place::new();
    shell(&place, "mkfifo pipe.rle").ok();
    place.run(&format!("{ENDLESS} -o pipe.rle --checkpoint-every 10")).fails(2, "not a pipe");
    let ran =
        shell(&place, "$TERALIFE run --pattern glider -g 0 --engine cpu -o pipe.rle --csv p >/dev/null & cat pipe.rle");
    assert!(ran.ok().out.contains("3o!"));
}

#[test]
fn a_limit_on_file_size_leaves_no_part() {
    let place = Place::new();
    place.write("old.rle", "precious");
    shell(&place, "ulimit -f 8; $TERALIFE run --size 300 --engine cpu -g 0 -o old.rle").fails(1, "File too large");
    shell(&place, "ulimit -f 1; $TERALIFE census --size 600 --seed 1 --engine cpu -g 2000 -o old.rle")
        .fails(1, "File too large");
    assert_eq!((place.read("old.rle"), place.names()), ("precious".into(), vec!["old.rle".to_owned()]));
}

#[test]
fn a_third_signal_leaves_no_part() {
    let place = Place::new();
    // This stand-in never takes a frame, so the first two signals cannot end the film.
    shell(&place, r"mkdir bin; printf '#!/bin/sh\ntouch started\nwhile kill -0 $PPID; do sleep 0.1; done' >bin/ffmpeg; chmod +x bin/ffmpeg").ok();
    let mut command = place.command("render --size 64 --seed 1 -o a.mp4");
    let path = format!("{}:{}", place.path("bin").display(), std::env::var("PATH").unwrap());
    let mut child = command.env("PATH", path).stderr(Stdio::null()).spawn().unwrap();
    let has_part = || place.names().iter().any(|name| name.ends_with(".part"));
    while !place.path("started").exists() {
        assert_eq!(child.try_wait().unwrap(), None, "it ended too soon");
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(has_part());
    while child.try_wait().unwrap().is_none() {
        shell(&place, &format!("kill -TERM {}; sleep 0.05", child.id()));
    }
    assert_eq!((child.wait().unwrap().code(), has_part()), (Some(1), false));
}

#[test]
fn a_png_that_could_not_be_read_back_is_refused_before_the_run() {
    Place::new().run("run --size 300000000x1 -g 1e12 -o a.png").fails(1, "a PNG is limited to 268435456 cells across");
}

#[test]
fn an_endless_list_of_rules_or_census_is_refused() {
    Place::new().run("census --merge /dev/zero").fails(1, "at most 16.00 MiB");
    Place::new().run("survey --rules /dev/zero -g 1 -o s.csv").fails(1, "at most 256.00 MiB");
}

#[test]
fn an_mp4_is_h264_and_names_its_colours() {
    let place = Place::new();
    place.run("render --pattern glider -g 2 --image-size 64 -o a.mp4").ok();
    let entries = "stream=codec_name,color_range,color_space,color_transfer,color_primaries";
    let probe = shell(&place, &format!("ffprobe -v error -show_entries {entries} -of csv a.mp4"));
    assert_eq!(probe.ok().out.trim(), "stream,h264,tv,bt709,bt709,bt709");
}
