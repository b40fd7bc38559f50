//! Boards that are nothing like ash.

use teralife_core::{Area, Edges, EngineKind, Generation, Soup, Topology};
use teralife_sim::census::Census;
use teralife_testing::{QUIETLY, factory, spec};

use crate::boards::*;

/// A barge along the diagonal.
fn barge(length: u32) -> impl Fn(u32, u32) -> bool {
    move |column, row| column.abs_diff(row) == 1 && column.min(row) >= 5 && column.max(row) < 5 + length
}

#[test]
fn a_full_board_and_a_fresh_soup_are_all_unsettled() {
    for (density, edges) in [(1.0, Edges::Wrap), (1.0, Edges::Dead), (0.5, Edges::Wrap), (0.5, Edges::Dead)] {
        let mut engine = factory(EngineKind::Cpu).build(spec("2500x600", "B3/S23", edges)).unwrap();
        engine.fill(engine.spec().bounds(), Soup::new(density, 1)).unwrap();
        let census = Census::take(&*engine, Generation(0), None, &QUIETLY).unwrap();
        assert_eq!(
            (census.total(), census.unsettled.into()),
            (0, engine.count(engine.spec().bounds()).unwrap().population)
        );
    }
}

#[test]
fn an_empty_board_has_nothing() {
    assert_eq!(Sheet::new("5000x64", Topology::TORUS).census(), Census::default());
}

#[test]
fn a_still_life_that_crosses_tiles_is_one_object_and_a_block_beside_it_is_another() {
    let mut sheet = Sheet::new("2400", Topology::PLANE);
    sheet.fill(barge(2300));
    let code = format!("ov_s{}", sheet.population());
    sheet.put(&first_phase(BLOCK), 2049, 2043);
    assert_eq!(sheet.counted(), (counts(&[(&code, 1), (BLOCK, 1)]), 0));
}

#[test]
fn a_giant_with_a_flaw_is_unsettled_from_end_to_end() {
    let mut sheet = Sheet::new("2400", Topology::PLANE);
    sheet.fill(barge(2300)).put(&life("o!"), 2300, 2300);
    assert_eq!(sheet.counted(), (counts(&[]), sheet.population()));
}

#[test]
fn a_giant_that_leaves_the_area_is_not_taken_for_a_smaller_one() {
    let engine = Sheet::new("600", Topology::PLANE).fill(barge(500)).engine(EngineKind::Cpu);
    let area = engine.spec().bounds().part(Area::new(0, 0, 300, 300));
    let census = Census::take(&*engine, Generation(0), Some(area), &QUIETLY).unwrap();
    assert_eq!((census.total(), census.unsettled.into()), (0, engine.count(area).unwrap().population));
}

#[test]
fn a_lattice_of_blocks_is_blocks() {
    let mut sheet = Sheet::new("2400x90", Topology::TORUS);
    sheet.fill(|column, row| column % 3 != 1 && row % 3 != 1);
    assert_eq!(sheet.counted(), (counts(&[(BLOCK, 800 * 30)]), 0));
}

#[test]
fn stripes_round_a_torus_need_each_other_and_are_one_object() {
    let mut sheet = Sheet::new("2100x40", Topology::TORUS);
    sheet.fill(|_, row| row % 2 == 0);
    assert_eq!(sheet.counted(), (counts(&[("ov_s42000", 1)]), 0));
}

#[test]
fn a_board_that_is_nearly_all_alive_is_counted_by_its_holes() {
    let mut sheet = Sheet::under("B3678/S34678".parse().unwrap(), "2100x100", Topology::TORUS);
    assert_eq!(sheet.fill(|_, _| true).counted(), (counts(&[]), 0));
    let census = sheet.fill(|column, row| column % 700 > 1 || row % 99 > 0 && row != 1 || row == 99).census();
    assert_eq!((counts_in(&census), census.unsettled, census.counts_holes), (counts(&[(BLOCK, 3)]), 0, true));
}

#[test]
fn a_rule_with_no_background_is_refused_with_the_reason() {
    let mut sheet = Sheet::under("B0/S|B/S8".parse().unwrap(), "16", Topology::TORUS);
    let engine = sheet.put(&life("o!"), 0, 0).engine(EngineKind::Cpu);
    let error = Census::take(&*engine, Generation(0), None, &QUIETLY).unwrap_err();
    assert!(error.to_string().contains("birth from nothing"), "{error}");
}
