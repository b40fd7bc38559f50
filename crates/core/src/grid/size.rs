//! A board's width and height.

use std::{fmt, str::FromStr};

use super::Area;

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
        "a {0}x{1} board {need}is over the limits of {side} cells a side and {cells} in all",
        need = need_clause(*.0, *.1),
        side = Size::MAX_SIDE,
        cells = Size::MAX_CELLS
    )]
    TooLarge(u64, u64),
}

/// The words that say how much memory a board needs. They are left out if a side is the only thing over its limit.
fn need_clause(width: u64, height: u64) -> String {
    if width.saturating_mul(height) <= Size::MAX_CELLS {
        return String::new();
    }
    format!("needs {:.0} GiB and ", width as f64 * height as f64 / 4.0 / f64::from(1 << 30))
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

    /// The size whose sides are nearest to these, to describe a plane. It may have more cells than a board can.
    #[doc(hidden)]
    pub fn nearest(width: u64, height: u64) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, Self::MAX_SIDE.into()) as u32);
        Self { width, height }
    }

    #[doc(hidden)]
    pub fn sides(self) -> [u64; 2] {
        [self.width.into(), self.height.into()]
    }

    #[doc(hidden)]
    pub fn area(self) -> Area {
        Area::new(0, 0, self.width, self.height)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_sizes_name_their_fault() {
        assert_eq!("0x5".parse::<Size>(), Err(SizeError::Empty));
        assert_eq!("big".parse::<Size>(), Err(SizeError::Malformed));
        assert_eq!(Size::new(u64::MAX, 2), Err(SizeError::TooLarge(u64::MAX, 2)));
    }

    #[test]
    fn only_a_board_of_too_many_cells_is_said_to_need_memory() {
        let refusal = |width, height| Size::new(width, height).unwrap_err().to_string();
        assert!(refusal((1 << 30) + 1, 1).starts_with("a 1073741825x1 board is over the limits"));
        assert!(refusal(1 << 22, 1 << 22).contains("needs 4096 GiB and is over the limits"));
    }
}
