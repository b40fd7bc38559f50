//! Objects under rules with B0, rules that alternate, triangular rules and tables.

use teralife_core::{Coord, Edges};
use teralife_sim::{census::Ending, identify::Kind};
use teralife_testing::run;

use crate::boards::*;

#[test]
fn a_b0_object_has_one_code_in_odd_and_even_generations_on_any_board() {
    let cases = [
        ("B026/S1", "o!", "xp2_1"),
        ("R2,C2,S2,20,B0-4,6,NM", "o3bo3$o3bo$b3o!", "xq8_eh"),
        ("R2,C2,S3,7,9,B0-3,NN", "2o$2bo!", "xp4_16"),
        ("B0123478/S01234678", "bo$2bo$3o!", GLIDER),
    ];
    for (rule, text, code) in cases {
        for suffix in ["", ":T64,64", ":P64,64"] {
            let mut board = board_of(&format!("{rule}{suffix}"), text);
            for generation in 0..4 {
                assert_eq!(counted(&board), (counts(&[(code, 1)]), 0), "{rule}{suffix} at {generation}");
                assert_eq!(identified(&board).apgcode.as_deref(), Some(code), "{rule}{suffix} at {generation}");
                run(&mut board, 1);
            }
        }
    }
    let ship = identified(&board_of(cases[1].0, cases[1].1));
    assert_eq!((ship.kind, ship.period, ship.displacement), (Kind::Spaceship, Some(8), Some(Coord::new(0, 8))));
}

#[test]
fn under_rules_that_alternate_what_neither_changes_is_a_still_life() {
    let mut board = board_of("B3/S23|B36/S23", "2o8b3o$2o9$bo$2bo$3o!");
    for _ in 0..3 {
        assert_eq!(counted(&board), (counts(&[(BLOCK, 1), (BLINKER, 1), (GLIDER, 1)]), 0));
        run(&mut board, 1);
    }
}

#[test]
fn soups_of_every_kind_of_rule_settle_for_good_and_are_counted_as_identify_counts_them() {
    for rule in
        ["B3/S23|B36/S125", "B01245/S0125", "R1,C0,S3-4,B4,NL", "B2/S34H", "345/3/6", "R2,C0,S2-8,B9,NM", "LifeHistory"]
    {
        let mut kinds = 0;
        for (seed, edges) in (0..12).zip([Edges::Grow, Edges::Wrap, Edges::Dead].into_iter().cycle()) {
            let mut board = small_soup("96", rule, edges, 12, seed);
            let settled = settle(&mut board, 5000);
            if settled.ending == Ending::Settled {
                kinds += settled.census.objects.len();
                run(&mut board, 5001);
                let expected = counts_in(&settled.census);
                assert_eq!(counted(&board), (expected.clone(), 0), "{rule}, seed {seed}");
                if edges == Edges::Grow {
                    let objects =
                        identified(&board).objects.into_iter().map(|entry| (entry.species.apgcode, entry.count));
                    assert_eq!(expected, objects.collect(), "{rule}, seed {seed}");
                }
            }
        }
        assert!(kinds > 0, "{rule}");
    }
}

#[test]
fn a_triangular_object_has_one_code_in_all_twelve_orientations() {
    let rule: teralife_core::Rule = "R1,C0,S2-5,B7,NL".parse().unwrap();
    // Three triangles in a row, and one more below the first.
    let cells = [[0, 0], [1, 0], [2, 0], [0, 1]];
    let mut board = board_of(&rule.to_string(), "!");
    for (number, symmetry) in (0..).zip(rule.symmetries()) {
        cells
            .iter()
            .map(|&cell| symmetry.apply(cell))
            .for_each(|[x, y]| put(&mut board, &life("o!"), x + 41 * number, y + number));
    }
    let (counts, unsettled) = counted(&board);
    assert_eq!((counts.into_values().collect::<Vec<_>>(), unsettled), (vec![12], 0));
}

#[test]
fn a_symmetric_table_has_canonical_codes() {
    let ring = rle(".BA2C$C4.C$.4C!", "WireWorld".parse().unwrap());
    let mut board = board_of("WireWorld", "!");
    (0..).zip(orientations(&ring)).for_each(|(number, cells)| put(&mut board, &cells, 20 * number, 0));
    assert_eq!(counted(&board).0.into_values().collect::<Vec<_>>(), [8]);
}
