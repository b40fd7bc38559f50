//! Objects at a board's sides.

use teralife_core::{Join, Side, Topology};

use crate::boards::*;

fn surfaces() -> [(&'static str, Topology); 6] {
    let join = |side, reversed, shift| Join { side, reversed, shift };
    let tube = Topology::PLANE.joined(Side::Left, Join::straight(Side::Right));
    let twisted = Topology::PLANE.joined(Side::Left, join(Side::Right, true, 0));
    [
        ("tube", tube),
        ("torus", Topology::TORUS),
        ("shifted torus", tube.joined(Side::Top, join(Side::Bottom, false, 7))),
        ("Klein bottle", twisted.joined(Side::Top, Join::straight(Side::Bottom))),
        ("cross-surface", twisted.joined(Side::Top, join(Side::Bottom, true, 0))),
        (
            "sphere",
            Topology::PLANE
                .joined(Side::Top, Join::straight(Side::Left))
                .joined(Side::Bottom, Join::straight(Side::Right)),
        ),
    ]
}

#[test]
fn an_object_is_counted_once_wherever_a_join_cuts_it() {
    for (name, topology) in surfaces() {
        for code in ["xs7_2596", "xp2_318c", "xq4_27dee6", QUEEN_BEE] {
            let cells = first_phase(code);
            for left in -i64::from(cells.width())..=0 {
                let mut sheet = Sheet::new("128", topology);
                sheet.put(&cells, left, 30);
                let mut expected = 1;
                if topology.joins_top_and_bottom() {
                    sheet.put(&cells, 80, 127 + left);
                    expected += 1;
                }
                assert_eq!(sheet.counted(), (counts(&[(code, expected)]), 0), "{code} at {left} on a {name}");
            }
        }
    }
}

#[test]
fn a_torus_that_barely_holds_an_object_has_one() {
    for (size, code) in [("4", BLOCK), ("3", BLOCK), ("6x5", BLINKER), ("8", GLIDER)] {
        assert_eq!(
            Sheet::new(size, Topology::TORUS).put(&first_phase(code), -1, -1).counted(),
            (counts(&[(code, 1)]), 0)
        );
    }
}

#[test]
fn an_object_against_a_dead_side_keeps_its_name_unless_it_needs_the_side() {
    // A table needs something to lean on.
    let mut sheet = Sheet::new("64", Topology::PLANE);
    sheet.put(&first_phase(BLOCK), 0, 0).put(&life("o$o$o!"), 30, 0).put(&life("o2bo$4o!"), 10, 62);
    assert_eq!(sheet.counted(), (counts(&[(BLOCK, 1), (BLINKER, 1), ("zz_EDGE", 1)]), 0));
}

#[test]
fn a_cell_that_is_its_own_three_neighbours_at_a_pole_is_no_block() {
    let sphere = surfaces()[5].1;
    assert_eq!(Sheet::new("32", sphere).put(&life("o!"), 0, 0).counted(), (counts(&[("zz_EDGE", 1)]), 0));
}
