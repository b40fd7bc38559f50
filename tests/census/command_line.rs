//! `teralife identify` and `teralife census`.

use std::{fs, process::Output};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const SOUPS: &str = "census --size 96 --edges wrap --settle --engine cpu";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, words: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_teralife"));
        command.current_dir(&self.0).env("TERALIFE_HOME", self.0.path()).args(words.split(' '));
        command
    }

    fn output(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    pub fn text(&self, words: &str) -> String {
        let output = self.output(words);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Without the time, which differs.
    pub fn json(&self, words: &str) -> Value {
        let mut value: Value = serde_json::from_str(&self.text(&format!("{words} --json"))).unwrap();
        assert!(value.as_object_mut().unwrap().remove("seconds").is_none_or(|seconds| seconds.is_f64()));
        value
    }

    pub fn fails(&self, words: &str, status: i32, cause: &str) {
        let output = self.output(words);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(cause), "{words}: {message}");
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

fn assert_has(value: &Value, expected: Value) {
    for (key, expected) in expected.as_object().unwrap() {
        assert_eq!(value.get(key), Some(expected), "{key}");
    }
}

#[test]
fn identify_prints_every_key_and_null_where_there_is_none() {
    let folder = Folder::new();
    folder.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
    let glider = json!({
        "kind": "spaceship", "period": 4, "displacement": [1, 1], "speed": "c/4 diagonal", "apgcode": "xq4_153",
        "name": "glider", "settles_at": 0, "population": [5, 5], "heat": 4.0, "mod": 2, "volatility": null,
        "rules": ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"], "reason": null,
    });
    assert_has(&folder.json("identify glider.rle"), glider);
    let unknown = json!({
        "kind": "unknown", "period": null, "displacement": null, "speed": null, "apgcode": null, "settles_at": null,
        "population": null, "heat": null, "mod": null, "rules": null, "reason": "it is still changing at the limit",
    });
    assert_has(&folder.json("identify --pattern acorn -g 100"), unknown);
    let text = folder.text("identify --pattern r-pentomino");
    assert!(text.contains("settles at    1,103") && text.contains("beehive"), "{text}");
}

#[test]
fn census_gives_the_same_counts_as_json_csv_and_a_table() {
    let folder = Folder::new();
    let command = "census --pattern r-pentomino -g 1103 --engine cpu";
    let report = folder.json(&format!("{command} -o out.csv"));
    assert_has(&report, json!({ "generation": 1103, "total": 25, "unsettled": 0 }));
    assert_has(&report["objects"][0], json!({ "apgcode": "xs4_33", "name": "block", "count": 8 }));
    let at = &report["objects"][0]["at"];
    let csv = folder.read("out.csv");
    assert_eq!(csv.lines().nth(1).unwrap(), format!("xs4_33,block,8,{},{},,1103,B3/S23,0,0,,,,0", at[0], at[1]));
    assert_eq!(folder.text(&format!("{command} -o -")), csv);
    assert!(folder.text(command).contains("8  32.0000%  block"));
}

#[test]
fn shards_merge_into_the_census_of_all_the_seeds() {
    let folder = Folder::new();
    let whole = folder.json(&format!("{SOUPS} --seeds 1..5"));
    assert_eq!(whole["boards"], 5);
    (1..=2).for_each(|part| _ = folder.text(&format!("{SOUPS} --seeds 1..5 --shard {part}/2 -o {part}.csv")));
    assert_eq!(folder.json("census --merge 2.csv 1.csv -o sum.csv"), whole);
    assert_eq!(folder.json("census --merge sum.csv"), whole);
    folder.write("joined.csv", &(folder.read("1.csv") + &folder.read("2.csv")));
    assert_eq!(folder.json("census --merge joined.csv"), whole);
    folder.fails("census --merge joined.csv 2.csv", 1, "seed 2 would be counted twice");

    let rarest = whole["objects"].as_array().unwrap().last().unwrap();
    let again = folder.json(&format!("{SOUPS} --seed {}", rarest["seed"]));
    let is_same = |object: &Value| object["apgcode"] == rarest["apgcode"] && object["at"] == rarest["at"];
    assert!(again["objects"].as_array().unwrap().iter().any(is_same));
}

#[test]
fn a_killed_census_goes_on_from_the_middle_of_a_row_to_the_same_file() {
    let folder = Folder::new();
    let command = format!("{SOUPS} --seeds 1..40 -o out.csv");
    let mut child = folder.command(&command).stdout(std::process::Stdio::null()).spawn().unwrap();
    while folder.read("out.csv").lines().count() < 12 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let rows = folder.read("out.csv");
    folder.write("out.csv", &rows[..rows.len() - 60]);
    folder.fails(&format!("{SOUPS} --seeds 1..41 -o out.csv"), 1, "another job than this census");
    let resumed = folder.json(&command);
    assert_eq!(resumed, folder.json(&format!("{SOUPS} --seeds 1..40 -o straight.csv")));
    assert_eq!(folder.read("out.csv"), folder.read("straight.csv"));
}

#[test]
fn wrong_calls_and_bad_files_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("other.csv", "rule,population\n");
    folder.text("census --pattern block --engine cpu -o life.csv");
    folder.text("census --pattern block --engine cpu --rule HighLife -o high.csv");
    folder.write("cut.csv", &(folder.read("life.csv") + "xs4_33,block,many\n"));
    folder.fails("census -g 1 --settle", 2, "cannot be used with");
    folder.fails("census --shard 1/2", 2, "--seeds");
    folder.fails("census --seeds 9..1", 2, "A at most B");
    folder.fails("census --seeds 1..2 --pattern glider", 2, "needs a soup");
    folder.fails("census -o - --json", 2, "standard output");
    folder.fails("census --merge life.csv -o life.csv", 2, "input files");
    folder.fails("census --merge life.csv --size 64", 2, "cannot be used with");
    folder.fails("census --merge other.csv", 1, "other.csv:1: expected a census's header");
    folder.fails("census --merge cut.csv", 1, "cut.csv:3: in the column 'count'");
    folder.write("cut.csv", &folder.read("cut.csv").replace('\n', "\r\n"));
    folder.fails("census --merge cut.csv", 1, "cut.csv:3:");
    folder.fails("census --merge life.csv high.csv", 1, "cannot be added");
    folder.fails("census --merge missing.csv", 1, "cannot read missing.csv");
    folder.fails("census --rule B0/S|B/S8", 1, "birth from nothing");
    folder.fails("identify --pattern xs5_33", 1, "holds 4");
    folder.fails("identify --pattern glider -g 1e9", 2, "at most 10,000,000");
}
