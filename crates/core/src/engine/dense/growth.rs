//! Chooses the frame of a growing board: the rectangle that is allocated. A frame holds the live cells and follows them
//! along each axis that grows. Any such frame gives the same cells.

use crate::{Bounds, Span, Spec};

/// When any side has to grow, each side with fewer cells of room than this grows too.
const NEAR: i64 = 384;
const LEAST_GROWTH: u64 = 512;
/// A side moves by a multiple of this many cells, since copying whole words is cheap.
const ALIGNMENT: i64 = 128;

fn growing_axes(spec: &Spec) -> impl Iterator<Item = usize> {
    (0..2).filter(|&axis| spec.topology.grows[axis])
}

/// The least number of cells between `cells` and a side of `frame` that can grow.
pub fn room(spec: &Spec, frame: Bounds, cells: Bounds) -> u64 {
    let room = |axis: usize| frame.spans()[axis].room_round(cells.spans()[axis]).max(0) as u64;
    growing_axes(spec).map(room).min().unwrap_or(u64::MAX)
}

/// A frame with as much room round `cells` as is worth having.
pub fn roomier_frame(spec: &Spec, frame: Bounds, cells: Bounds) -> Bounds {
    let mut spans = frame.spans();
    growing_axes(spec).for_each(|axis| spans[axis] = roomier(spans[axis], cells.spans()[axis]));
    Bounds::of_spans(spans)
}

fn roomier(present: Span, cells: Span) -> Span {
    let margin = LEAST_GROWTH.max(cells.length() / 4) as i64;
    // A side that the cells have left far behind moves in, so that a spaceship needs no more memory as it goes.
    let outwards = |room: i64| match room {
        NEAR.. if room < 4 * margin => 0,
        _ => (margin - room + ALIGNMENT - 1).div_euclid(ALIGNMENT) * ALIGNMENT,
    };
    Span {
        start: present.start - outwards(cells.start - present.start),
        end: present.end + outwards(present.end - cells.end),
    }
}

#[test]
fn only_the_side_that_needs_room_grows_and_a_frame_follows_cells_that_have_left_it() {
    let first = Span { start: -600, end: 600 };
    assert_eq!(roomier(first, Span { start: 0, end: 600 }), Span { end: 1112, ..first });
    let far = Span { start: 1 << 60, end: (1 << 60) + 3 };
    assert!(roomier(first, far).room_round(far) >= 512 && roomier(first, far).length() < 1300);
}
