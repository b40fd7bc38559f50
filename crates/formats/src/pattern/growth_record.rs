//! What files keep of a growing board.

use serde::{Deserialize, Serialize};
use teralife_core::{Bounds, Extent, Size, Span, Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GrowthRecord {
    /// The x, y, width and height of the board's extent.
    first: (i64, i64, u64, u64),
    limit: [u64; 2],
    /// `touched_at` and `walls` are read but never written. The first release went on running against dead sides, along
    /// the axes that have `walls`, from generation `touched_at`.
    #[serde(default, skip_serializing)]
    pub touched_at: Option<u64>,
    #[serde(default, skip_serializing)]
    pub walls: [Option<Span>; 2],
}

impl GrowthRecord {
    /// The record of a growing board, or `None` for a fixed board.
    pub fn of(spec: &Spec) -> Option<Self> {
        let Bounds { x, y, width, height } = spec.bounds();
        Some(Self { first: (x, y, width, height), limit: spec.limit?.sides(), touched_at: None, walls: [None; 2] })
    }

    /// The recorded extent and limit, or `None` if a board that grows along the axes `grows` could not hold `cells`.
    pub fn restored(&self, grows: [bool; 2], cells: Option<Bounds>) -> Option<(Extent, Size)> {
        let (x, y, width, height) = self.first;
        let extent = Extent::covering(Bounds { x, y, width, height }).ok()?;
        let limit = Size::new(self.limit[0], self.limit[1]).ok()?;
        let spans = cells.into_iter().fold(extent.bounds(), Bounds::union).spans();
        let fits = |axis: usize| {
            let most = if grows[axis] { limit } else { extent.size }.sides()[axis];
            spans[axis].start.unsigned_abs() < 1 << 62 && spans[axis].length() <= most
        };
        (0..2).all(fits).then_some((extent, limit))
    }
}
