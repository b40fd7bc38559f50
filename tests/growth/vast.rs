//! Every command on patterns whose box, population or generation is far beyond any rectangle in memory.

use serde_json::json;
use teralife::{Board, EngineKind};

use crate::place::Place;

/// Two blinkers at opposite corners of a box of 2^60 cells a side.
fn far_apart() -> String {
    let cells = [-1i64 << 59, 1 << 59].into_iter().flat_map(|at| (0..3).map(move |x| format!("{} {at}\n", at + x)));
    format!("#Life 1.06\n{}", cells.collect::<String>())
}

/// A square of 2^level cells a side, with a block in every 8x8.
fn field_of_blocks(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n#R B3/S23\n**$**$\n{}", nodes.collect::<String>())
}

#[test]
fn cells_that_are_far_apart_are_run_counted_identified_and_drawn() {
    let place = Place::new();
    place.write("far.lif", far_apart());
    let stable = place.json("run far.lif --until-stable");
    assert_eq!(json!([stable["period"], stable["stable_since"], stable["width"]]), json!([2, 0, (1u64 << 60) + 3]));
    assert_eq!(place.json("info far.lif")["population"], 6);
    for options in ["", "--settle"] {
        let census = place.json(&format!("census far.lif {options}"));
        assert_eq!(json!([census["objects"][0]["apgcode"], census["total"]]), json!(["xp2_7", 2]));
    }
    assert_eq!(place.json("identify far.lif")["period"], 2);
    place.run("render far.lif --image-size 64 -o far.png").ok();
    let picture = image::open(place.path("far.png")).unwrap().to_rgb8();
    let is_lit = |pixel: &&image::Rgb<u8>| *pixel != picture.get_pixel(32, 32);
    assert!((2..=8).contains(&picture.pixels().filter(is_lit).count()));
}

#[test]
fn cells_that_are_far_apart_are_kept_by_every_format_that_can_and_refused_by_the_others() {
    let place = Place::new();
    place.write("far.lif", far_apart());
    let whole = place.json("run far.lif -g 1e18");
    for format in ["rle", "mc", "lif", "tlife"] {
        place.run(&format!("run far.lif -g 7 -o half.{format}")).ok();
        assert_eq!(place.json(&format!("run half.{format} -g 1"))["digest"], whole["digest"], "{format}");
    }
    for format in ["cells", "png"] {
        place.run(&format!("run far.lif -g 0 -o out.{format}")).fails(1, "macrocell");
        assert!(!place.path(&format!("out.{format}")).exists());
    }
}

#[test]
fn a_population_past_64_bits_is_exact_and_is_saved_only_as_a_tree() {
    let place = Place::new();
    place.write("field.mc", field_of_blocks(60));
    let population = format!("\"population\":{},", 1u128 << 116);
    assert!(place.run("info field.mc --json").ok().out.contains(&population));
    assert!(place.run("run field.mc -g 1e15 -o field.tlife --json").ok().out.contains(&population));
    place.run("run field.tlife -g 0 -o again.mc").ok();
    assert!(place.read("again.mc").len() < 20_000);
    assert_eq!(place.json("run again.mc -g 0")["digest"], place.json("run field.mc -g 0")["digest"]);
    for format in ["rle", "cells", "lif", "png"] {
        place.run(&format!("run field.mc -g 0 -o out.{format}")).fails(1, "macrocell");
    }
    place.run("census field.mc").fails(1, "too");
    let board = Board::open(place.path("field.mc"), EngineKind::Auto).unwrap();
    assert_eq!(board.exact_population().unwrap(), 1 << 116);
}

#[test]
fn a_gun_goes_on_from_a_checkpoint_after_quadrillions_of_generations() {
    let place = Place::new();
    place.run("run --pattern gosper -g 3e17 --checkpoint-every 1e17 -o gun.tlife --csv p.csv --every 1e17").ok();
    assert_eq!(place.read("p.csv").lines().count(), 5);
    let resumed = place.json("run gun.tlife --to 6e17");
    assert_eq!(json!([resumed["population"], resumed["engine"]]), json!([100_000_000_000_000_036u64, "hashlife"]));
    assert_eq!(resumed["digest"], place.json("run --pattern gosper -g 6e17")["digest"]);
}

#[test]
fn a_version_3_snapshot_opens_for_ever() {
    let place = Place::new();
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/tree-v3.tlife"), place.path("gun.tlife")).unwrap();
    let stored = place.json("run gun.tlife -g 0");
    assert_eq!(json!([stored["generation"], stored["population"]]), json!([3_000_000_000_000u64, 500_000_000_036u64]));
    assert_eq!(stored["digest"], place.json("run --pattern gosper -g 3e12")["digest"]);
}

#[test]
fn a_pattern_is_found_by_the_name_that_a_census_gives_it() {
    let place = Place::new();
    for (name, code) in [("long-boat", "xs7_25ac"), ("MANGO", "xs8_69ic"), ("ship-tie", "xs12_g8o653z11")] {
        assert_eq!(place.json(&format!("identify --pattern {name}"))["apgcode"], code);
    }
}

#[test]
fn a_survey_the_console_and_a_region_of_a_picture_reach_anywhere() {
    let place = Place::new();
    place.write("far.lif", far_apart());
    place.write("rules", "Life\nB/S012");
    let rows = place.run("survey far.lif --rules rules -g 1e9 -o -").ok().out;
    let rows: Vec<_> = rows.lines().skip(1).collect();
    assert!(rows[0].starts_with("B3/S23,6,") && rows[0].contains(",2,") && rows[1].contains(",1,"), "{rows:?}");
    assert!(place.run("console far.lif").ok().out.contains("Population 6"));

    let pictures = [0, 3_000_000_000_000i64].map(|at| {
        place.write("b.rle", format!("#CXRLE Pos={at},{at}\nx = 3, y = 1\n3o!"));
        place.run(&format!("render b.rle --region {at},{at},9,9 --image-size 90 -o b.png")).ok();
        image::open(place.path("b.png")).unwrap().to_rgb8()
    });
    assert!(pictures[0] == pictures[1] && pictures[0][(5, 5)] != pictures[0][(55, 55)]);
}

#[test]
fn until_stable_leaps_once_a_spaceship_has_escaped_and_still_dates_a_late_collision() {
    let place = Place::new();
    let flown = place.json("run --pattern r-pentomino --until-stable -g 1e15");
    assert_eq!(json!([flown["generation"], flown["period"]]), json!([1_000_000_000_000_000u64, null]));
    place.run("run --pattern glider --until-stable").fails(1, "stopped at generation 9223372036854");
    // A glider flies into a block.
    let collision = |at: u32| {
        format!("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n{at} {0}\n{0} {0}\n{at} {1}\n{0} {1}\n", at + 1, at + 2)
    };
    let [early, late] = [20, 50_020].map(|at| {
        place.write("c.lif", collision(at));
        place.json("run c.lif --until-stable")["stable_since"].as_u64().unwrap()
    });
    assert_eq!(late - early, 200_000);
}

#[test]
fn a_guns_stream_is_not_spelt_out_in_gigabytes() {
    let place = Place::new();
    for (generations, format) in [("1e10", "rle"), ("3e5", "cells"), ("1e6", "png"), ("1e10", "lif")] {
        place.run(&format!("run --pattern gosper -g {generations} -o gun.{format}")).fails(1, "use macrocell");
    }
}
