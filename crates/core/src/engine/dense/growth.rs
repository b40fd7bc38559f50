//! Chooses the frame of a growing board: the rectangle that is allocated. A frame always holds the board's extent and
//! its live cells, and is within the board's limit. Any such frame gives the same cells.

use crate::{Bounds, Extent, Span, Spec};

/// When any side has to grow, each side with fewer cells of room than this grows too.
const NEAR: i64 = 384;
const LEAST_GROWTH: u64 = 512;
/// Short of the limit, a side grows by a multiple of this many cells, since copying whole words is cheap.
const ALIGNMENT: u64 = 128;

fn growing_axes(spec: &Spec) -> impl Iterator<Item = usize> {
    (0..2).filter(|&axis| spec.topology.grows[axis])
}

/// The least number of cells between `cells` and a side of `frame` that can grow.
pub fn room(spec: &Spec, frame: Extent, cells: Bounds) -> u64 {
    let room = |axis: usize| frame.bounds().spans()[axis].room_round(cells.spans()[axis]).max(0) as u64;
    growing_axes(spec).map(room).min().unwrap_or(u64::MAX)
}

/// A frame with as much room round `cells` as is worth having within the limit. `None` if `cells` cannot fit.
pub fn roomier_frame(spec: &Spec, frame: Extent, cells: Bounds) -> Option<Extent> {
    let mut spans = frame.bounds().spans();
    for axis in growing_axes(spec) {
        spans[axis] =
            roomier(spans[axis], spec.bounds().spans()[axis], cells.spans()[axis], spec.limit?.sides()[axis])?;
    }
    Extent::covering(Bounds::of_spans(spans)).ok()
}

fn roomier(present: Span, first: Span, cells: Span, limit: u64) -> Option<Span> {
    let margin = LEAST_GROWTH.max(present.length() / 4);
    let extra = |room: i64| if room < NEAR { margin.saturating_add_signed(-room) } else { 0 };
    let aligned = |room: i64| extra(room).next_multiple_of(ALIGNMENT) as i64;
    let ample = Span {
        start: present.start - aligned(cells.start - present.start),
        end: present.end + aligned(present.end - cells.end),
    };
    if ample.length() <= limit {
        return Some(ample);
    }
    // Find the widest margin that fits. On a side where the board's extent already covers the margin, it costs nothing.
    let with_margin = |margin| cells.widened(margin).union(first);
    let spare = limit.checked_sub(with_margin(0).length())?;
    let mut margin = 0;
    for bit in (0..=spare.max(1).ilog2()).rev() {
        if with_margin(margin | 1 << bit).length() <= limit {
            margin |= 1 << bit;
        }
    }
    let start = with_margin(margin).start;
    let widest = Span { start, end: start + limit as i64 };
    let room = present.room_round(cells);
    Some(if room > 0 && margin < 2 * room as u64 { present } else { widest })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::grid::seeded_cases())]

        #[test]
        fn a_board_has_no_room_only_when_its_limit_allows_none(
            start in -3000..3000i64, length in 1..2000i64, spare in 0..3u64, limit in 100..5000u64, is_tight: bool
        ) {
            let first = Span { start: -50, end: 50 };
            let cells = Span { start, end: start + length };
            let limit = if is_tight { cells.union(first).length() + spare } else { limit };
            let grown = roomier(first, first, cells, limit);
            prop_assert_eq!(grown.is_some(), cells.union(first).length() <= limit);
            if let Some(grown) = grown {
                prop_assert!(grown.length() <= limit && grown.room_round(cells.union(first)) >= 0);
                prop_assert_eq!(grown.room_round(cells) > 0, cells.widened(1).union(first).length() <= limit);
            }
        }
    }

    #[test]
    fn only_the_side_that_needs_room_grows() {
        let first = Span { start: -600, end: 600 };
        assert_eq!(roomier(first, first, Span { start: 0, end: 600 }, 32768), Some(Span { end: 1112, ..first }));
    }
}
