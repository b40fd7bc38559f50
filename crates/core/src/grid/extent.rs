//! Where a board lies in world coordinates, which are Golly's, and conversions to and from its columns and rows.

use super::{Area, Bounds, Cell, Coord, Size, SizeError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The world coordinates of the top-left cell.
    pub origin: Coord,
    pub size: Size,
}

impl Extent {
    /// The extent of `size` that is centred on (0, 0), which is where Golly puts a bounded board.
    pub fn centred(size: Size) -> Self {
        Self { origin: Bounds::centred(size.width().into(), size.height().into()).corner(), size }
    }

    pub fn covering(bounds: Bounds) -> Result<Self, SizeError> {
        Ok(Self { origin: bounds.corner(), size: Size::new(bounds.width, bounds.height)? })
    }

    pub fn bounds(self) -> Bounds {
        self.bounds_of(self.size.area())
    }

    pub fn coord(self, cell: Cell) -> Coord {
        Coord::new(self.origin.x + i64::from(cell.column), self.origin.y + i64::from(cell.row))
    }

    pub fn cell(self, coord: Coord) -> Option<Cell> {
        self.clip(Bounds::at(coord, 1, 1)).map(Area::corner)
    }

    pub fn bounds_of(self, area: Area) -> Bounds {
        Bounds::at(self.coord(area.corner()), area.width.into(), area.height.into())
    }

    /// The part of `bounds` that is on the board.
    pub fn clip(self, bounds: Bounds) -> Option<Area> {
        Some(self.bounds().intersect(bounds)?.within(self.bounds()))
    }

    /// `bounds` as columns and rows, or `None` unless all of `bounds` is on the board.
    pub fn area_of(self, bounds: Bounds) -> Option<Area> {
        self.clip(bounds).filter(|_| self.bounds().contains(bounds))
    }

    /// The cells that two extents share: their area within `self`, and that area's top-left cell within `other`.
    pub fn overlap(self, other: Self) -> Option<(Area, Cell)> {
        Some((self.clip(other.bounds())?, other.clip(self.bounds())?.corner()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_top_left_cell_is_at_minus_half_the_size_rounded_down() {
        let extent = Extent::centred("7x4".parse().unwrap());
        assert_eq!(extent.coord(Cell::new(0, 0)), Coord::new(-3, -2));
        assert_eq!(extent.cell(Coord::new(3, 1)), Some(Cell::new(6, 3)));
        assert_eq!(extent.cell(Coord::new(4, 1)), None);
    }

    fn extent() -> impl Strategy<Value = Extent> {
        (-9..9i64, -9..9i64, 1..12u64, 1..12u64).prop_map(|(x, y, width, height)| Extent {
            origin: Coord::new(x, y),
            size: Size::new(width, height).unwrap(),
        })
    }

    proptest! {
        #![proptest_config(crate::grid::seeded_cases())]

        #[test]
        fn the_overlap_holds_just_the_cells_of_both_boards(a in extent(), b in extent(), x in -9..20i64, y in -9..20i64) {
            let coord = Coord::new(x, y);
            let overlap = a.overlap(b);
            let is_shared = overlap.is_some_and(|(area, _)| a.bounds_of(area).has(coord));
            prop_assert_eq!(is_shared, a.cell(coord).is_some() && b.cell(coord).is_some());
            prop_assert!(overlap.is_none_or(|(area, corner)| a.coord(area.corner()) == b.coord(corner)));
        }
    }
}
