//! A board's extent and what lies beyond it.

use std::{fmt, str::FromStr};

use super::{Area, Bounds, Cell, Coord};

/// A board's width and height in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

/// Why two numbers or a text are not a [`Size`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// The text is neither `N` nor `WxH`.
    #[error("expected a size such as 4096 or 1920x1080")]
    Malformed,
    /// A side is zero.
    #[error("a board is at least 1x1")]
    Empty,
    /// A side or the cell count is over the limit.
    #[error(
        "a {0}x{1} board needs {gib:.0} GiB and is over the limits of {side} cells a side and {cells} in all",
        gib = *.0 as f64 * *.1 as f64 / 4.0 / f64::from(1 << 30),
        side = Size::MAX_SIDE,
        cells = Size::MAX_CELLS
    )]
    TooLarge(u64, u64),
}

impl Size {
    /// The longest side.
    pub const MAX_SIDE: u32 = 1 << 30;
    /// The most cells on one board.
    pub const MAX_CELLS: u64 = 1 << 42;

    /// # Errors
    /// If a side is zero or the board is over [`Self::MAX_SIDE`] or [`Self::MAX_CELLS`].
    pub fn new(width: u64, height: u64) -> Result<Self, SizeError> {
        if width == 0 || height == 0 {
            Err(SizeError::Empty)
        } else if width.max(height) > Self::MAX_SIDE.into() || width * height > Self::MAX_CELLS {
            Err(SizeError::TooLarge(width, height))
        } else {
            Ok(Self { width: width as u32, height: height as u32 })
        }
    }

    /// The number of columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Width times height.
    pub fn cells(self) -> u64 {
        self.area().cells()
    }

    pub(crate) fn area(self) -> Area {
        Area::new(0, 0, self.width, self.height)
    }

    pub(crate) fn bounds(self) -> Bounds {
        Bounds::centred(self.width.into(), self.height.into())
    }

    pub(crate) fn coord(self, cell: Cell) -> Coord {
        let board = self.bounds();
        Coord::new(board.x + i64::from(cell.column), board.y + i64::from(cell.row))
    }

    pub(crate) fn cell(self, coord: Coord) -> Option<Cell> {
        self.clip(Bounds::at(coord, 1, 1)).map(Area::corner)
    }

    pub(crate) fn bounds_of(self, area: Area) -> Bounds {
        Bounds::at(self.coord(area.corner()), area.width.into(), area.height.into())
    }

    /// The part of `bounds` that is on the board.
    pub(crate) fn clip(self, bounds: Bounds) -> Option<Area> {
        let board = self.bounds();
        let part = board.intersect(bounds)?;
        let (left, top) = (part.x - board.x, part.y - board.y);
        Some(Area::new(left as u32, top as u32, part.width as u32, part.height as u32))
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse().map_err(|_| SizeError::Malformed);
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

/// What lies beyond a board's sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Everything outside is dead in every generation.
    #[default]
    Dead,
    /// Opposite sides are joined: a torus.
    Wrap,
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dead => "dead",
            Self::Wrap => "wrap",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_left_cell_is_at_minus_half_the_size_rounded_down() {
        let size: Size = "7x4".parse().unwrap();
        assert_eq!(size.coord(Cell::new(0, 0)), Coord::new(-3, -2));
        assert_eq!(size.cell(Coord::new(3, 1)), Some(Cell::new(6, 3)));
        assert_eq!(size.cell(Coord::new(4, 1)), None);
    }

    #[test]
    fn bad_sizes_name_their_fault() {
        assert_eq!("0x5".parse::<Size>(), Err(SizeError::Empty));
        assert_eq!("big".parse::<Size>(), Err(SizeError::Malformed));
        assert_eq!(Size::new(u64::MAX, 2), Err(SizeError::TooLarge(u64::MAX, 2)));
    }
}
