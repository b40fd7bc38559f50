//! A grid of small squares, by which things near a place are found.

use rustc_hash::FxHashMap;
use teralife_core::{Bounds, Coord};

/// A square's column and row.
pub type Square = [i64; 2];

#[derive(Clone, Copy)]
pub struct Squares {
    level: u32,
}

impl Squares {
    /// Squares that suit a rule in which a change moves `range` cells in a step.
    pub fn for_range(range: u32) -> Self {
        Self { level: 5 + range.ilog2() }
    }

    pub fn side(self) -> u64 {
        1 << self.level
    }

    pub fn of(self, cell: Coord) -> Square {
        [cell.x >> self.level, cell.y >> self.level]
    }

    pub fn bounds(self, [column, row]: Square) -> Bounds {
        Bounds::at(Coord::new(column << self.level, row << self.level), self.side(), self.side())
    }

    /// The squares that hold any cell of `bounds`, in reading order.
    pub fn under(self, bounds: Bounds) -> impl Iterator<Item = Square> {
        let first = self.of(bounds.corner());
        let last = self.of(bounds.end().minus(Coord::new(1, 1)));
        (first[1]..=last[1]).flat_map(move |row| (first[0]..=last[0]).map(move |column| [column, row]))
    }
}

/// The numbers of things, listed under each square that their boxes cover.
pub struct SquareIndex {
    squares: Squares,
    lists: FxHashMap<Square, Vec<usize>>,
}

impl SquareIndex {
    pub fn new(squares: Squares) -> Self {
        Self { squares, lists: FxHashMap::default() }
    }

    pub fn clear(&mut self) {
        self.lists.clear();
    }

    /// Adds a number. In the same squares, it drops any that is no longer `wanted`.
    pub fn add(&mut self, number: usize, bounds: Bounds, wanted: impl Fn(usize) -> bool) {
        for square in self.squares.under(bounds) {
            let list = self.lists.entry(square).or_default();
            list.retain(|&old| wanted(old));
            list.push(number);
        }
    }

    /// The numbers that share a square with `bounds`. One may come several times.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.squares.under(bounds).filter_map(|square| self.lists.get(&square)).flatten().copied()
    }
}
