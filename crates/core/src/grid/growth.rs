//! How a finite board stands in for the infinite plane.
//!
//! What is allocated always holds the first board and the cells, and is otherwise free to vary. Only the limit has a
//! meaning: in the first generation in which the first board, the cells and one cell round them would not fit within
//! it, the run stops. That depends on the cells alone, so it is the same however a run is split.

use serde::{Deserialize, Serialize};

use super::{Bounds, Extent, Size, Span};

/// A side with less room than this grows together with one that must.
const NEAR: i64 = 384;
const LEAST_GROWTH: u64 = 512;
/// Growth by whole words keeps copying cheap.
const ALIGNMENT: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth {
    pub first: Extent,
    pub limit: Size,
    /// Across and down.
    pub grows: [bool; 2],
}

fn sides(size: Size) -> [u64; 2] {
    [size.width().into(), size.height().into()]
}

impl Growth {
    pub const DEFAULT_LIMIT: u64 = 32768;

    pub fn new(first: Extent, grows: [bool; 2]) -> Self {
        Self { first, limit: first.size, grows }.with_limit([Self::DEFAULT_LIMIT; 2], first)
    }

    /// The limit is never less than the `present` board.
    pub fn with_limit(self, asked: [u64; 2], present: Extent) -> Self {
        let mut limit = sides(present.size);
        self.open_axes().for_each(|axis| limit[axis] = limit[axis].max(asked[axis]));
        Self { limit: Size::new(limit[0], limit[1]).unwrap_or(present.size), ..self }
    }

    fn open_axes(self) -> impl Iterator<Item = usize> {
        (0..2).filter(move |&axis| self.grows[axis])
    }

    /// The board as users are told of it.
    pub fn reported(&self, cells: Option<Bounds>) -> Bounds {
        cells.into_iter().fold(self.first.bounds(), Bounds::union)
    }

    /// Every cell that the board could come to hold.
    pub fn reach(&self, present: Extent) -> Bounds {
        let mut spans = present.bounds().spans();
        for axis in self.open_axes() {
            let first = self.first.bounds().spans()[axis];
            spans[axis] = first.widened(sides(self.limit)[axis].saturating_sub(first.length()));
        }
        Bounds::of_spans(spans)
    }

    /// The generations in which nothing can leave the board.
    pub fn room(&self, present: Extent, cells: Bounds) -> u64 {
        let room = |axis: usize| present.bounds().spans()[axis].room_round(cells.spans()[axis]).max(0) as u64;
        self.open_axes().map(room).min().unwrap_or(u64::MAX)
    }

    /// A board with as much room round `cells` as is worth having and the limit allows, if that allows the cells.
    pub fn roomier(&self, present: Extent, cells: Bounds) -> Option<Extent> {
        let mut spans = present.bounds().spans();
        for axis in self.open_axes() {
            let first = self.first.bounds().spans()[axis];
            spans[axis] = roomier(spans[axis], first, cells.spans()[axis], sides(self.limit)[axis])?;
        }
        Extent::covering(Bounds::of_spans(spans)).ok()
    }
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
    // The widest margin that fits, which goes to one side alone where the first board covers the other.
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

/// What files keep of a board's growth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GrowthRecord {
    /// Its x, y, width and height.
    first: (i64, i64, u64, u64),
    limit: [u64; 2],
    /// These two are only read. The first release went on against dead sides from this generation.
    #[serde(default, skip_serializing)]
    pub touched_at: Option<u64>,
    #[serde(default, skip_serializing)]
    pub walls: [Option<Span>; 2],
}

impl GrowthRecord {
    pub fn new(growth: &Growth) -> Self {
        let Bounds { x, y, width, height } = growth.first.bounds();
        Self { first: (x, y, width, height), limit: sides(growth.limit), touched_at: None, walls: [None; 2] }
    }

    /// The growth and the least board, unless the record cannot be that of these `cells`.
    pub fn restored(&self, grows: [bool; 2], cells: Option<Bounds>) -> Option<(Growth, Extent)> {
        let (x, y, width, height) = self.first;
        let first = Extent::covering(Bounds { x, y, width, height }).ok()?;
        let growth = Growth { first, limit: Size::new(self.limit[0], self.limit[1]).ok()?, grows };
        let spans = growth.reported(cells).spans();
        let fits = |axis: usize| {
            let most = if grows[axis] { self.limit[axis] } else { sides(first.size)[axis] };
            spans[axis].start.unsigned_abs() < 1 << 62 && spans[axis].length() <= most
        };
        Some((growth, Extent::covering(Bounds::of_spans(spans)).ok()?)).filter(|_| (0..2).all(fits))
    }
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
