//! Apgcodes, names and Catagolue's soups.

use std::collections::HashSet;

use teralife_core::{Bitmap, Cell, Rule};
use teralife_formats::{Pattern, is_code};
use teralife_sim::{apgcode::phases, identify::identify, names};
use teralife_testing::{QUIETLY, cells_in};

use crate::boards::*;

pub const SOUP: &str = "n_GcpqZ62YqD3310086454";

/// These are lifelib's.
pub const OTHER_RULES: [(&str, &str); 5] = [
    ("B2-a/S12", "xq6_30d"),
    ("B2o/S2m34H", "xp8_5f"),
    ("B2o/S2m34H", "xp6_3tiuagzx1"),
    ("345/2/4", "xq1_112_66c_224"),
    ("345/2/4", "xp12_05e4_6_2"),
];

fn from_code(text: &str) -> Pattern {
    Pattern::from_bytes("paste", text).unwrap()
}

fn code_of(cells: &Bitmap, rule: Rule) -> String {
    identify(cells, Default::default(), rule, 100, &QUIETLY).unwrap().apgcode.unwrap()
}

#[test]
fn each_name_is_of_one_whole_object_by_its_own_code() {
    for (code, name) in teralife_formats::library::named_objects() {
        let found =
            identify(&bitmap(&from_code(code), Rule::default()), Default::default(), Rule::default(), 100, &QUIETLY)
                .unwrap();
        assert_eq!((found.apgcode.as_deref(), found.name, found.settles_at), (Some(code), Some(name), Some(0)));
        assert_eq!(found.objects.iter().map(|entry| entry.count).sum::<u64>(), 1, "{name}");
    }
    let (codes, names): (HashSet<_>, HashSet<_>) = teralife_formats::library::named_objects().unzip();
    assert!(
        codes.len() >= 200
            && codes.len() == teralife_formats::library::named_objects().count()
            && names.len() == codes.len()
    );
}

#[test]
fn every_phase_and_orientation_has_the_same_code() {
    for (rule, code) in
        [("Life", PULSAR), ("Life", "xq4_27dee6"), ("Life", "xp8_gk2gb3z11")].into_iter().chain(OTHER_RULES)
    {
        let rule: Rule = rule.parse().unwrap();
        let all = if rule.to_string().ends_with('H') { phases(code, rule).unwrap() } else { appearances(code, rule) };
        all.iter().for_each(|cells| assert_eq!(code_of(cells, rule), code));
    }
}

/// The codes are lifelib's.
#[test]
fn long_gaps_are_written_and_read() {
    for (gap, code) in [(3, "xs8_33x33"), (39, "xs8_33yz33"), (40, "xs8_33yz033"), (90, "xs8_33yzyzy833")] {
        let cells = life(&format!("2o{gap}b2o$2o{gap}b2o!"));
        assert_eq!(code_of(&cells, Rule::default()), code);
        assert_eq!(first_phase(code), cells);
    }
    assert_eq!(code_of(&life("2o$2o300$300b2o$300b2o!"), Rule::default()), "ov_s8");
}

#[test]
fn a_name_is_kept_under_another_rule_only_by_an_object_that_behaves_the_same() {
    assert_eq!(names::of_object(GLIDER, "HighLife".parse().unwrap()), Some("glider"));
    assert_eq!(names::of_object(BLINKER, "B2/S".parse().unwrap()), None);
}

#[test]
fn dying_states_are_read_with_the_rule_or_without() {
    for (rule, code) in OTHER_RULES {
        let rule: Rule = rule.parse().unwrap();
        let known = Pattern::from_text_under("test", code, rule).unwrap();
        assert_eq!(code_of(&bitmap(&known, rule), rule), code);
        assert_eq!(cells_in(&from_code(code)), cells_in(&known));
    }
    let many_states = from_code("xp2_1_2/23/3/200");
    assert_eq!(many_states.bitmap(many_states.bounds.unwrap(), 200).unwrap().get(Cell::new(0, 1)), 199);
}

#[test]
fn a_soup_is_the_hash_of_its_id() {
    // SHA-256 of "abc" starts ba78 16bf.
    let cells = bitmap(&Pattern::hashsoup("abc", Default::default()).unwrap(), Rule::default());
    assert_eq!([0, 1].map(|row| (cells.row(row, 0)[0] as u16).reverse_bits()), [0xba78, 0x16bf]);
}

#[test]
fn a_code_an_id_and_their_addresses_are_patterns_and_other_text_is_left_alone() {
    let cells = |text: &str| cells_in(&from_code(text));
    let soup = cells_in(&Pattern::hashsoup(SOUP, Default::default()).unwrap());
    assert_eq!(cells(&format!(" {SOUP}\n")), soup);
    assert_eq!(cells(&format!("https://catagolue.hatsya.com/hashsoup/C1/{SOUP}/b3s23")), soup);

    assert_eq!(cells("https://catagolue.hatsya.com/object/xs4_33/b3s23"), cells("xs4_33"));
    for text in ["", "glider", "bo$2bo$3o!", "x = 3, y = 1\n3o!", "xs4_33 is a block", "a_b", "xs_33"] {
        assert!(!is_code(text), "{text}");
    }
}

#[test]
fn a_bad_code_is_refused_with_the_cause() {
    let long = format!("xp2_{}", "1".repeat(200_000));
    let cases = [
        ("xs5_33", "says 5 cells and holds 4"),
        ("xq4_15!", "has only 0-9"),
        ("xq4_15y", "follows each y"),
        ("xq4_", "planes of cells"),
        ("xq4_1_1", "not those of a rule"),
        ("ov_s100", "start with xs, xp or xq"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "start with xs, xp or xq"),
        ("https://catagolue.hatsya.com/hashsoup/D9_1/k_abc/b3s23", "not one of Catagolue's symmetries"),
        (long.as_str(), "at most 100,000"),
    ];
    for (text, cause) in cases {
        let error = Pattern::from_bytes("paste", text).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_frames_of_a_moving_picture_share_a_box_and_need_the_period_that_the_code_claims() {
    let frames = phases(GLIDER, Rule::default()).unwrap();
    assert_eq!(frames.iter().map(|frame| (frame.width(), frame.height())).collect::<Vec<_>>(), [(4, 4); 4]);
    for code in ["xp3_7", "xp0_7", "xp99999999999999999999_7", "ov_p2"] {
        assert!(phases(code, Rule::default()).is_err(), "{code}");
    }
}
