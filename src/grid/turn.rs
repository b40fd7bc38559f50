//! Flips and quarter turns of a rectangle of cells.

use super::{Area, Cell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Turn {
    FlipLeftRight,
    FlipTopBottom,
    Clockwise,
    Anticlockwise,
}

impl Turn {
    /// The width and height of a rectangle after the turn.
    pub fn extent<T>(self, width: T, height: T) -> (T, T) {
        match self {
            Self::FlipLeftRight | Self::FlipTopBottom => (width, height),
            Self::Clockwise | Self::Anticlockwise => (height, width),
        }
    }

    /// Where a cell of a `width` by `height` rectangle lands in the turned one.
    pub fn apply(self, cell: Cell, width: u32, height: u32) -> Cell {
        let (from_right, from_bottom) = (width - 1 - cell.column, height - 1 - cell.row);
        match self {
            Self::FlipLeftRight => Cell::new(from_right, cell.row),
            Self::FlipTopBottom => Cell::new(cell.column, from_bottom),
            Self::Clockwise => Cell::new(from_bottom, cell.column),
            Self::Anticlockwise => Cell::new(cell.row, from_right),
        }
    }

    /// Where `part` of `whole` lands, counted from the corner of the turned whole.
    pub fn image(self, part: Area, whole: Area) -> Area {
        let land = |column: u32, row: u32| {
            Area::of_cell(self.apply(Cell::new(column - whole.left, row - whole.top), whole.width, whole.height))
        };
        land(part.left, part.top).union(land(part.right() - 1, part.bottom() - 1))
    }
}
