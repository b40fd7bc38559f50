//! Time and memory of loading and saving, through the whole program. It needs GNU time.

mod common;

use std::{path::Path, process::Command};

use common::{at_least, at_most, bgolly_seconds, medians, seconds};

/// Seconds, and the peak of memory in MiB.
fn run(arguments: &str, folder: &Path) -> (f64, f64) {
    let mut command = Command::new("time");
    command.args(["-f", "%M", env!("CARGO_BIN_EXE_teralife"), "run"]).args(arguments.split(' ')).current_dir(folder);
    let mut log = String::new();
    let took = seconds(|| {
        let output = command.output().expect("GNU time is in the time package");
        log = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{log}");
    });
    (took, log.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0)
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(arguments, folder.path());

    run("--size 16384 --seed 1 -g 0 --engine cpu -o soup.rle");
    let golly = || bgolly_seconds(&folder.path().join("soup.rle"), "QuickLife", 0);
    let [ours, golly] = medians(3, [Box::new(|| run("soup.rle -g 0 --engine cpu").0), Box::new(golly)]);
    at_least(&format!("16384x16384 RLE: bgolly {golly:.1} s / teralife {ours:.1} s"), golly / ours, 1.0);

    for engine in ["cpu", "gpu"] {
        let (saving, save_peak) = run(&format!("--size 65536 --seed 1 -g 1 --engine {engine} -o huge.tlife"));
        let (loading, load_peak) = run(&format!("huge.tlife -g 1 --engine {engine}"));
        println!(
            "65536x65536 snapshot, {engine}: made, stepped and saved in {saving:.1} s; loaded and stepped in {loading:.1} s"
        );
        at_most("  MiB beyond the grid's 1024", save_peak.max(load_peak) - 1024.0, 256.0);
    }

    for (extension, sides) in [("rle", [5181, 16384]), ("tlife", [20724, 65536])] {
        let both = |side| {
            run(&format!("--size {side} -g 0 --engine cpu -o x.{extension}")).0
                + run(&format!("x.{extension} -g 0 --engine cpu")).0
        };
        let [small, large] = medians(3, sides.map(|side| Box::new(move || both(side)) as common::Trial));
        println!("{extension}: ten times the cells take {:.1} times as long to save and load", large / small);
    }
}
