//! Patterns in zip files.

use std::io::{Cursor, Write};

use teralife_formats::Pattern;
use teralife_testing::QUIETLY;

const TABLE: &str = "@RULE Fading\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n2,0,0,0,0,1\n";
const DOT: &str = "x = 1, y = 1, rule = Fading\nB!";
const BLINKER: &str = "x = 3, y = 1\n3o!";

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn refusal(name: &str, bytes: Vec<u8>) -> String {
    Pattern::from_bytes(name, bytes).err().expect("it was opened").to_string()
}

#[test]
fn the_only_pattern_opens_with_its_rule_and_scripts_are_not_taken_for_patterns() {
    let script = format!("g.putcells(g.parse([[\n{BLINKER}\n]]))");
    let members = [("make.lua", &*script), ("__MACOSX/._dot.rle", BLINKER), ("r/Fading.rule", TABLE), ("dot.rle", DOT)];
    let pattern = Pattern::from_bytes("a.zip", archive(&members)).unwrap();
    assert_eq!((pattern.population, pattern.highest_state), (1, 2));
    assert_eq!(pattern.rule_named("Fading", &[]).unwrap().unwrap().states(), 3);
    assert!(refusal("a.zip", archive(&members[..3])).contains("run that in Golly"));
}

#[test]
fn one_of_several_patterns_is_chosen_by_the_archives_name_or_by_a_path_into_it() {
    let bytes = archive(&[("Fading.rule", TABLE), ("demo/dot.rle", DOT), ("demo/line.rle", BLINKER)]);
    assert_eq!(Pattern::from_bytes("Line.zip", bytes.clone()).unwrap().population, 3);
    assert!(refusal("all.zip", bytes.clone()).ends_with("demo/dot.rle, demo/line.rle"));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("line.zip"), bytes).unwrap();
    let open = |member: &str| Pattern::open(&folder.path().join("line.zip").join(member), &QUIETLY);
    for member in ["dot.rle", "demo/dot.rle"] {
        assert_eq!(open(member).unwrap().rule_named("Fading", &[]).unwrap().unwrap().states(), 3);
    }
    assert!(open("ot.rle").err().unwrap().to_string().contains("holds no pattern ot.rle"));
}

#[test]
fn a_cut_or_altered_archive_is_refused() {
    let bytes = archive(&[("line.rle", BLINKER)]);
    for length in 4..bytes.len() {
        assert!(refusal("a.zip", bytes[..length].to_vec()).contains("damaged"), "{length}");
    }
    for index in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[index] ^= 0x10;
        assert!(Pattern::from_bytes("a.zip", altered).ok().is_none_or(|pattern| pattern.population == 3), "{index}");
    }
}
