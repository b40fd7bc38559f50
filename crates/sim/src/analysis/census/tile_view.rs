//! A tile of the [unfolded](super::unfolded) board, with a margin round it.

use teralife_core::{Area, Bounds, Cell};

use super::{
    followed::Taken,
    unfolded::{Layout, Unfolded, moved},
};
use crate::{
    Result,
    plane::{Shape, grown, longest_side},
};

/// The longest side of an object that a tile can see whole, wherever it is.
const LONGEST_SIDE: u64 = 200;

pub struct TileView {
    /// The cells of the tile and its margin. Unlike most shapes, this one is not trimmed to its live cells.
    pub cells: Shape,
    pub layout: Layout,
    pub tile: Bounds,
    /// The most cells that a change moves in a step.
    pub range: u32,
    /// The width of the view's rim, where two steps of a cell or its neighbours depend on cells beyond the view.
    pub rim: i64,
    /// A cluster with a longer side than this counts as large.
    pub longest_side: u64,
}

impl TileView {
    /// Reads `tile` with a margin in which every object that it has a cell of is whole.
    pub fn read(board: &Unfolded, tile: Bounds, range: u32) -> Result<Self> {
        let longest_side = board.layout.longest_side(LONGEST_SIDE);
        let rim = 4 * i64::from(range);
        let cells = board.read(grown(tile, (longest_side + longest_side / 5 + 12) as i64 + rim))?;
        Ok(Self { cells, layout: board.layout, tile, range, rim, longest_side })
    }

    /// Clears the cells that have been dealt with, wherever they appear.
    pub fn erase(&mut self, taken: &Taken) {
        for source in self.layout.sources(self.cells.bounds()) {
            let to_view = source.from_view.inverse();
            for cell in taken.within(source.bounds) {
                let place = moved(cell, &to_view).minus(self.cells.corner);
                self.cells.cells.set(Cell::new(place.x as u32, place.y as u32), 0);
            }
        }
    }

    /// The columns and rows of the view's own bitmaps that `bounds` covers.
    pub fn part(&self, bounds: Bounds) -> Option<Area> {
        let whole = self.cells.bounds();
        Some(whole.intersect(bounds)?.within(whole))
    }

    /// Whether every tile that `bounds` overlaps sees the whole of `bounds`.
    pub fn is_small(&self, bounds: Bounds) -> bool {
        longest_side(bounds) <= self.longest_side && grown(self.cells.bounds(), -self.rim).contains(bounds)
    }
}
