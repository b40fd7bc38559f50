//! Boards of known objects count exactly.

use teralife_core::{
    Area, Bitmap, Bounds, Coord, Edges, EngineKind, Error as CoreError, Generation, Progress, Rule, Soup, Topology,
};
use teralife_formats::library;
use teralife_sim::{
    Error,
    census::{Census, CensusTaker, MOST_PLACES, object_near},
};
use teralife_testing::{QUIETLY, factory, spec};

use crate::boards::*;

/// In rows, with `gap` dead cells between one object's box and the next, from a corner that is off the board.
fn packed(sheet: &mut Sheet, objects: &[Bitmap], corner: i64, width: i64, gap: i64) {
    let mut left = 0;
    let mut top = 0;
    let mut bottom = 0;
    for cells in objects {
        if left + i64::from(cells.width()) + gap > width {
            left = 0;
            top = bottom;
        }
        sheet.put(cells, corner + left, corner + top);
        left += i64::from(cells.width()) + gap;
        bottom = bottom.max(top + i64::from(cells.height()) + gap);
    }
}

fn assert_counted_when_packed(
    codes: impl Iterator<Item = &'static str>,
    appearances_of: impl Fn(&str) -> Vec<Bitmap>,
    gap: i64,
) {
    let mut expected = Counts::new();
    let mut objects = Vec::new();
    for code in codes {
        let appearances = appearances_of(code);
        expected.insert(code.into(), appearances.len() as u64);
        objects.extend(appearances);
    }
    fastrand::Rng::with_seed(1).shuffle(&mut objects);
    objects.sort_by_key(Bitmap::height);
    let mut sheet = Sheet::new("2200x700", Topology::TORUS);
    packed(&mut sheet, &objects, -105, 2200, gap);
    assert_eq!(sheet.counted(), (expected, 0));
}

#[test]
fn every_named_object_is_counted_in_every_phase_and_orientation_across_seams_and_tiles() {
    let codes = || teralife_formats::library::named_objects().map(|(code, _)| code);
    let all = |code: &str| appearances(code, Rule::default());
    assert_counted_when_packed(codes().filter(|code| !code.starts_with("xq")).chain([TWIN_BEES]), all, 2);
    // Ships that fly at each other from 8 cells apart collide within two periods, and are then rightly unsettled.
    assert_counted_when_packed(codes().filter(|code| code.starts_with("xq")), all, 12);
}

#[test]
fn ships_that_fly_in_formation_8_cells_apart_are_counted_in_every_phase_and_orientation() {
    for code in teralife_formats::library::named_objects().map(|(code, _)| code).filter(|code| code.starts_with("xq")) {
        for orientation in 0..8 {
            let one_way = |code: &str| {
                let phases = appearances(code, Rule::default()).into_iter().skip(orientation).step_by(8);
                phases.flat_map(|phase| [phase.clone(), phase]).collect()
            };
            assert_counted_when_packed([code].into_iter(), one_way, 8);
        }
    }
}

#[test]
fn an_object_on_the_corner_of_four_tiles_is_counted_once() {
    for code in [BLOCK, BLINKER, GLIDER, PULSAR, QUEEN_BEE] {
        let cells = first_phase(code);
        let mut sheet = Sheet::new("2100", Topology::PLANE);
        sheet.put(&first_phase("xs4_252"), 4, 4);
        sheet.put(&cells, 2048 - i64::from(cells.width() / 2), 2048 - i64::from(cells.height() / 2));
        assert_eq!(sheet.counted(), (counts(&[(code, 1), ("xs4_252", 1)]), 0));
    }
}

/// The parts are lifelib's.
#[test]
fn islands_are_one_object_only_if_they_need_each_other() {
    let cases: &[(&str, &[(&str, u64)])] = &[
        ("xs8_rr", &[(BLOCK, 2)]),
        ("xs12_rrz66", &[(BLOCK, 3)]),
        ("xs10_2530352", &[("xs5_253", 2)]),
        ("xs24_y1696z2552wgw2552zy1343", &[("xs6_696", 4)]),
        ("xp2_ggg07y270gggzy0ey2e", &[(BLINKER, 6)]),
        ("xs6_39c", &[("xs6_39c", 1)]),
        ("xs10_32qr", &[("xs10_32qr", 1)]),
        ("xs28_g88m952g8gz1218kid221", &[("xs14_g88m952z121", 2)]),
    ];
    for &(code, parts) in cases {
        for cells in appearances(code, Rule::default()) {
            assert_eq!(alone(&cells), (counts(parts), 0), "{code}");
        }
    }
    assert_eq!(alone(&life("2b3o2$o5bo$o5bo$o5bo2$2b3o!")), (counts(&[(BLINKER, 4)]), 0));
}

#[test]
fn a_glider_that_passes_a_block_is_not_part_of_it_and_one_that_is_hitting_it_is_unsettled() {
    let with_block_at = |left, top| {
        Sheet::new("100", Topology::PLANE).put(&life("bo$2bo$3o!"), 50, 50).put(&life("2o$2o!"), left, top).counted()
    };
    assert_eq!(with_block_at(47, 48), (counts(&[(BLOCK, 1), (GLIDER, 1)]), 0));
    assert_eq!(with_block_at(51, 54), (counts(&[]), 9));
}

#[test]
fn what_has_not_settled_is_counted_as_cells_and_leaves_its_neighbours_their_names() {
    let mut sheet = Sheet::new("200", Topology::PLANE);
    sheet.put(&life("b2o$2o$bo!"), 100, 100).put(&first_phase(BLOCK), 110, 100).put(&first_phase(PULSAR), 70, 95);
    assert_eq!(sheet.counted(), (counts(&[(BLOCK, 1), (PULSAR, 1)]), 5));
}

#[test]
fn other_families_of_rules_have_their_objects_too() {
    for (rule, code) in crate::codes::OTHER_RULES {
        let rule: Rule = rule.parse().unwrap();
        let objects = teralife_sim::apgcode::phases(code, rule).unwrap();
        let mut sheet = Sheet::under(rule, "400x60", Topology::TORUS);
        (0..).zip(&objects).for_each(|(number, cells)| _ = sheet.put(cells, 30 * number - 2, -2));
        assert_eq!(sheet.counted(), (counts(&[(code, objects.len() as u64)]), 0), "{rule}");
    }
}

#[test]
fn every_engine_and_any_number_of_threads_give_the_same_census_with_the_same_places() {
    let spec = spec("4200x150", "B3/S23", Edges::Wrap);
    let mut source = factory(EngineKind::Cpu).build(spec).unwrap();
    source.fill(spec.bounds(), Soup::new(0.5, 3)).unwrap();
    source.step(2000).unwrap();
    let mut sheet = Sheet::new("4200x150", Topology::TORUS);
    sheet.put(&source.read(spec.bounds()).unwrap(), 0, 0);
    let expected = sheet.census();
    assert!(expected.unsettled > 0 && expected.objects[0].places.len() == MOST_PLACES);
    for (kind, threads) in [(EngineKind::Cpu, 1), (EngineKind::Gpu, 5)] {
        let census =
            CensusTaker::new(Some(threads)).unwrap().take(&*sheet.engine(kind), Generation(0), None, &QUIETLY).unwrap();
        assert!(census == expected, "{kind}");
    }
}

#[test]
fn a_place_is_a_live_cell_and_the_box_of_the_present_phase() {
    let census = Sheet::new("100", Topology::PLANE).put(&life("bo$2bo$3o!"), 10, 60).census();
    let place = census.objects[0].places[0];
    assert_eq!((place.at, place.bounds), (Coord::new(-39, 10), Bounds { x: -40, y: 10, width: 3, height: 3 }));
    assert_eq!(census.objects[0].species.name, Some("glider"));
}

#[test]
fn an_area_has_the_objects_that_reach_into_it_and_its_own_unsettled_cells() {
    let mut sheet = Sheet::new("200", Topology::PLANE);
    sheet.put(&first_phase(PULSAR), 40, 40).put(&first_phase(BLOCK), 70, 70).put(&first_phase(BLOCK), 150, 70);
    sheet.put(&life("b2o$2o$bo!"), 99, 120);
    let census = Census::take(
        &*sheet.engine(EngineKind::Cpu),
        Generation(0),
        Some(sheet.spec.bounds().part(Area::new(50, 50, 51, 100))),
        &QUIETLY,
    )
    .unwrap();
    assert_eq!((counts_in(&census), census.unsettled), (counts(&[(BLOCK, 1), (PULSAR, 1)]), 4));
}

#[test]
fn the_object_near_a_place_comes_whole_and_alone() {
    let shuttle = first_phase(QUEEN_BEE);
    let gun = bitmap(&library::find("gosper").unwrap(), Rule::default());
    let mut sheet = Sheet::new("400", Topology::TORUS);
    sheet.put(&shuttle, 200, 200).put(&life("2ob2o$2ob2o!"), 100, 100).put(&gun, 200, 20).put(&life("3o!"), -1, 300);
    let engine = sheet.engine(EngineKind::Cpu);
    let population_near = |x, y| {
        let parts = object_near(&*engine, Generation(0), Coord::new(x, y), 6, &QUIETLY).unwrap();
        let cells: std::collections::HashSet<_> = parts.iter().flat_map(|part| part.live()).collect();
        Some(cells.len() as u64).filter(|&count| count > 0)
    };
    assert_eq!(population_near(2, -3), Some(shuttle.stats().population));
    assert_eq!(population_near(-101, -101), Some(4));
    assert_eq!(population_near(14, -175), Some(36));
    assert_eq!(population_near(198, 100), Some(3));
    assert_eq!(population_near(100, 100), None);
}

#[test]
fn a_census_can_be_cancelled() {
    let progress = Progress::new();
    progress.cancel();
    let engine = Sheet::new("64", Topology::TORUS).put(&first_phase(BLOCK), 0, 0).engine(EngineKind::Cpu);
    assert!(matches!(Census::take(&*engine, Generation(0), None, &progress), Err(Error::Core(CoreError::Cancelled))));
}
