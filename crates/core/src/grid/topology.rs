//! What lies beyond each side of a board. Engines know edges only as a [`Topology`].

use super::{Bounds, Cell, Size, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    /// The axis that runs into this side: 0 is across, and 1 is down.
    pub fn axis(self) -> usize {
        matches!(self, Self::Top | Self::Bottom).into()
    }

    const fn opposite(self) -> Self {
        [Self::Bottom, Self::Top, Self::Right, Self::Left][self as usize]
    }

    /// Three vectors: the cell at this side's top or left end, a step along the side, and a step into the board.
    fn axes(self, size: Size) -> [[i64; 2]; 3] {
        let last_column = i64::from(size.width()) - 1;
        let last_row = i64::from(size.height()) - 1;
        match self {
            Self::Top => [[0, 0], [1, 0], [0, 1]],
            Self::Bottom => [[0, last_row], [1, 0], [0, -1]],
            Self::Left => [[0, 0], [0, 1], [1, 0]],
            Self::Right => [[last_column, 0], [0, 1], [-1, 0]],
        }
    }

    fn length(self, size: Size) -> i64 {
        if matches!(self, Self::Top | Self::Bottom) { size.width().into() } else { size.height().into() }
    }
}

/// Where something that leaves the board by one side comes back. Places along a side count from its top or left end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Join {
    pub side: Side,
    /// Whether the two sides run in opposite directions.
    pub reversed: bool,
    /// The number of cells added to a place along the side, after any reversal.
    pub shift: i32,
}

impl Join {
    pub const fn straight(side: Side) -> Self {
        Self { side, reversed: false, shift: 0 }
    }
}

/// A rotation or a reflection of the plane, followed by a translation by `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isometry {
    /// `across` is the image of a step to the right, and `down` is the image of a step down.
    pub across: [i64; 2],
    pub down: [i64; 2],
    pub offset: [i64; 2],
}

impl Isometry {
    pub const IDENTITY: Self = Self { across: [1, 0], down: [0, 1], offset: [0, 0] };

    /// Applies the rotation or reflection without the offset, as suits a vector from one cell to another.
    #[inline]
    pub fn turn(&self, [column, row]: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| self.across[axis] * column + self.down[axis] * row)
    }

    #[inline]
    pub fn apply(&self, place: [i64; 2]) -> [i64; 2] {
        let turned = self.turn(place);
        [turned[0] + self.offset[0], turned[1] + self.offset[1]]
    }

    /// Where the cells of `bounds` go.
    pub fn image(&self, bounds: Bounds) -> Bounds {
        let first = self.apply([bounds.x, bounds.y]);
        let last = self.apply([bounds.end().x - 1, bounds.end().y - 1]);
        let span = |axis: usize| Span { start: first[axis].min(last[axis]), end: first[axis].max(last[axis]) + 1 };
        Bounds::of_spans([span(0), span(1)])
    }

    /// This isometry followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self { across: next.turn(self.across), down: next.turn(self.down), offset: next.apply(self.offset) }
    }

    pub fn inverse(&self) -> Self {
        let back =
            Self { across: [self.across[0], self.down[0]], down: [self.across[1], self.down[1]], offset: [0, 0] };
        Self { offset: back.turn(self.offset).map(|distance| -distance), ..back }
    }
}

/// A board's edges: which sides are joined, and along which axes the board grows. Beyond a side that neither is joined
/// nor grows, every cell is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    /// The join at each [`Side`]. The joins of a growing axis are ignored until the board is [fixed](Self::fixed).
    joins: [Option<Join>; 4],
    /// Whether the board grows across, and whether it grows down.
    pub grows: [bool; 2],
}

impl Topology {
    pub const PLANE: Self = Self { joins: [None; 4], grows: [false; 2] };
    pub const TORUS: Self =
        Self::PLANE.joined(Side::Top, Join::straight(Side::Bottom)).joined(Side::Left, Join::straight(Side::Right));

    /// The top is joined to the left side, and the bottom to the right. The board has to be square.
    pub const SPHERE: Self =
        Self::PLANE.joined(Side::Top, Join::straight(Side::Left)).joined(Side::Bottom, Join::straight(Side::Right));
    pub const CROSS_SURFACE: Self = Self::TORUS.twisted(Side::Top, 0).twisted(Side::Left, 0);

    /// This topology with `side` joined to the opposite side in reverse.
    pub const fn twisted(self, side: Side, shift: i32) -> Self {
        self.joined(side, Join { side: side.opposite(), reversed: true, shift })
    }

    pub const fn shifted(self, side: Side, shift: i32) -> Self {
        self.joined(side, Join { side: side.opposite(), reversed: false, shift })
    }

    /// This topology with `side` joined as `join` says, and the far side joined back to `side`.
    pub const fn joined(mut self, side: Side, join: Join) -> Self {
        let shift = if join.reversed { join.shift } else { -join.shift };
        self.joins[side as usize] = Some(join);
        self.joins[join.side as usize] = Some(Join { side, reversed: join.reversed, shift });
        self
    }

    #[inline]
    pub fn beyond(self, side: Side) -> Option<Join> {
        self.joins[side as usize].filter(|_| !self.grows[side.axis()])
    }

    pub const fn growing(self, grows: [bool; 2]) -> Self {
        Self { grows, ..self }
    }

    /// This topology with no growing axis. The joins are kept, so a tube closes up into a torus.
    pub const fn fixed(self) -> Self {
        self.growing([false; 2])
    }

    /// The topology of a finite part of the board: each growing axis gets dead sides, and the other joins stay.
    pub fn cut_off(self) -> Self {
        Self { joins: Side::ALL.map(|side| self.beyond(side)), grows: [false; 2] }
    }

    /// Whether the board is fixed, and all its sides are dead or it is a torus with no shift.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::PLANE | Self::TORUS)
    }

    pub fn has_joins(self) -> bool {
        self.cut_off() != Self::PLANE
    }

    /// Whether the left and right sides are joined to any side.
    #[inline]
    pub fn joins_sides(self) -> bool {
        self.beyond(Side::Left).is_some()
    }

    #[inline]
    pub fn joins_top_and_bottom(self) -> bool {
        self.beyond(Side::Top).is_some()
    }

    /// Whether no join has a twist, a shift or a turn, so that engines can copy cells across it a word at a time.
    pub fn is_straight(self) -> bool {
        Side::ALL.into_iter().all(|side| self.beyond(side).is_none_or(|join| join == Join::straight(side.opposite())))
    }

    /// The surface that this topology makes of a board of `size`, with each join worked out as an [`Isometry`].
    pub fn on(self, size: Size) -> Surface {
        let crossing = |side: Side| {
            let join = self.beyond(side)?;
            let [start, along, inward] = side.axes(size);
            let [far_start, far_along, far_inward] = join.side.axes(size);
            let land = |[column, row]: [i64; 2]| {
                let measure = |way: [i64; 2]| (column - start[0]) * way[0] + (row - start[1]) * way[1];
                let place = if join.reversed { side.length(size) - 1 - measure(along) } else { measure(along) };
                let place = place + i64::from(join.shift) % side.length(size);
                let depth = -1 - measure(inward);
                [0, 1].map(|axis| far_start[axis] + place * far_along[axis] + depth * far_inward[axis])
            };
            let offset = land([0, 0]);
            let step = |way| [0, 1].map(|axis| land(way)[axis] - offset[axis]);
            Some(Isometry { across: step([1, 0]), down: step([0, 1]), offset })
        };
        Surface { size, crossings: Side::ALL.map(crossing) }
    }
}

/// A board's size and topology together, which say what stands at any column and row.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    size: Size,
    /// For each [`Side`] that is joined, the map from a place beyond that side to the place that it stands for.
    pub crossings: [Option<Isometry>; 4],
}

impl Surface {
    /// The cell that a place stands for, or `None` beyond a dead side. `shaders/step/joins.wgsl` does this on a GPU.
    #[inline]
    pub fn cell_at(&self, column: i64, row: i64) -> Option<Cell> {
        let mut place = [column, row];
        loop {
            let side = match place {
                [_, row] if row < 0 => Side::Top,
                [_, row] if row >= self.size.height().into() => Side::Bottom,
                [column, _] if column < 0 => Side::Left,
                [column, _] if column >= self.size.width().into() => Side::Right,
                [column, row] => return Some(Cell::new(column as u32, row as u32)),
            };
            place = self.crossings[side as usize]?.apply(place);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::grid::seeded_cases())]

        #[test]
        fn a_torus_repeats_the_board(width in 1..9i64, height in 1..9i64, column in -70..70i64, row in -70..70i64) {
            let torus = Topology::TORUS.on(Size::new(width as u64, height as u64).unwrap());
            let expected = Cell::new(column.rem_euclid(width) as u32, row.rem_euclid(height) as u32);
            prop_assert_eq!(torus.cell_at(column, row), Some(expected));
        }

        #[test]
        fn crossing_a_join_and_crossing_back_is_no_move(
            far in 1..4usize, reversed: bool, shift in -20..20i32, column in -9..9i64, row in -9..0i64
        ) {
            let join = Join { side: Side::ALL[far], reversed, shift };
            let crossings = Topology::PLANE.joined(Side::Top, join).on(Size::new(7, 7).unwrap()).crossings;
            let there = crossings[Side::Top as usize].unwrap().apply([column, row]);
            prop_assert_eq!(crossings[far].unwrap().apply(there), [column, row]);
        }
    }

    #[test]
    fn the_corners_of_a_sphere_and_a_cross_surface_are_their_own_neighbours() {
        for topology in [Topology::SPHERE, Topology::CROSS_SURFACE] {
            let surface = topology.on(Size::new(3, 3).unwrap());
            let found = [(-1, -1), (3, -1), (3, 3)].map(|(column, row)| surface.cell_at(column, row));
            assert_eq!(found, [Cell::new(0, 0), Cell::new(2, 0), Cell::new(2, 2)].map(Some));
        }
    }

    #[test]
    fn nothing_stands_beyond_a_plane() {
        let plane = Topology::PLANE.on(Size::new(3, 2).unwrap());
        let found = [(2, 1), (3, 1), (0, -1)].map(|(column, row)| plane.cell_at(column, row));
        assert_eq!(found, [Some(Cell::new(2, 1)), None, None]);
    }
}
