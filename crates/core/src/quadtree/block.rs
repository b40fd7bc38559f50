//! Blocks of 16x16 cells, in which cells go into a quadtree and come out of it.

use crate::{Bitmap, Coord, Rule, bits};

/// How a quadtree stores its smallest squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaves {
    /// A leaf is a block with so many planes, which suits the vector kernels.
    Sliced { planes: u32 },
    /// A leaf is 8x8 states, a byte each. A table is stepped a cell at a time, so it gains more by sharing.
    Bytes { planes: u32 },
}

impl Leaves {
    pub fn for_rule(rule: &Rule) -> Self {
        let planes = rule.planes();
        if rule.lookup().is_some() && !rule.has_circuit() { Self::Bytes { planes } } else { Self::Sliced { planes } }
    }

    pub fn planes(self) -> u32 {
        let (Self::Sliced { planes } | Self::Bytes { planes }) = self;
        planes
    }

    pub fn level(self) -> u32 {
        if matches!(self, Self::Sliced { .. }) { 4 } else { 3 }
    }

    /// The length of a leaf in groups of four words.
    pub(super) fn length(self) -> usize {
        if let Self::Sliced { planes } = self { planes as usize } else { 2 }
    }
}

/// Where a block is, counted in blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockPlace {
    pub across: i64,
    pub down: i64,
}

impl BlockPlace {
    /// The place of the block that holds `cell`.
    #[inline]
    pub fn of(cell: Coord) -> Self {
        Self { across: cell.x >> 4, down: (cell.y - 1) >> 4 }
    }

    #[inline]
    pub fn corner(self) -> Coord {
        Coord::new(self.across << 4, (self.down << 4) + 1)
    }
}

/// The rows of each of eight planes. The lowest bit of a row is its leftmost cell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct Block(pub [[u16; 16]; 8]);

impl Block {
    pub const SIDE: u32 = 16;

    /// The 16x16 cells of a bitmap from `column` and `row` on. Any that lie outside the bitmap are dead.
    #[inline]
    pub fn of_bitmap(cells: &Bitmap, column: i64, row: i64) -> Self {
        let mut block = Self::default();
        for from in row.max(0)..(row + 16).min(cells.height().into()) {
            for plane in 0..cells.planes() {
                block.0[plane as usize][(from - row) as usize] =
                    bits::window(cells.row(from as u32, plane), column) as u16;
            }
        }
        block
    }

    /// A bit for each cell that is not dead.
    #[inline]
    pub fn occupied(&self) -> [u16; 16] {
        let mut any = [0; 16];
        self.0.iter().for_each(|plane| any.iter_mut().zip(plane).for_each(|(any, row)| *any |= row));
        any
    }

    #[inline]
    pub fn state(&self, column: usize, row: usize) -> u8 {
        (0..8).fold(0, |state, plane| state | ((self.0[plane][row] >> column & 1) as u8) << plane)
    }

    /// Gives the cells of `row` whose bits are set in `columns` this state.
    #[inline]
    pub fn set(&mut self, columns: u16, row: usize, state: u8) {
        for (plane, rows) in self.0.iter_mut().enumerate() {
            rows[row] = rows[row] & !columns | if state >> plane & 1 == 1 { columns } else { 0 };
        }
    }

    /// This block with the cells of `other` wherever `mask` has a bit.
    #[inline]
    pub fn mixed(mut self, other: &Self, mask: [u16; 16]) -> Self {
        for (rows, others) in self.0.iter_mut().zip(&other.0) {
            (0..16).for_each(|row| rows[row] ^= (rows[row] ^ others[row]) & mask[row]);
        }
        self
    }

    /// This block with each state replaced as `change` says. Dead cells stay dead.
    pub fn with_states(&self, change: impl Fn(u8) -> u8) -> Self {
        let mut changed = Self::default();
        for (row, mut left) in self.occupied().into_iter().enumerate() {
            while left != 0 {
                let column = left.trailing_zeros() as usize;
                changed.set(1 << column, row, change(self.state(column, row)));
                left &= left - 1;
            }
        }
        changed
    }
}
