//! Lays many small boards side by side on one large one, so that an ordinary engine steps them all in one pass.
//!
//! Each board has a slot, in which a gutter as wide as the rule's range runs round it. Before each generation the gutter
//! is filled with what lies beyond the board's edges.

use super::Spec;
use crate::{Bitmap, Blend, Cell, Size, Topology};

/// The longest side of a board, and the widest gutter. Larger boards are stepped one by one.
const LONGEST_SIDE: u32 = 1024;
const WIDEST_GUTTER: u32 = 64;
/// The most bits in all of a mosaic's planes, which any device can bind at once.
const MOST_BITS: u64 = 1 << 28;

#[derive(Clone, Copy, Debug)]
pub struct Mosaic {
    pub board: Size,
    topology: Topology,
    planes: u32,
    pub gutter: u32,
    /// A slot's width and height. They are even, so that every board's triangles point the same way.
    pub slot: [u32; 2],
    /// The number of slots in a row, and of rows.
    across: u32,
    down: u32,
}

impl Mosaic {
    /// A mosaic that is about square, for as many of `boards` like `spec` as fit. `None` if they are too large.
    pub fn new(spec: &Spec, boards: usize) -> Option<Self> {
        let board = spec.size();
        let gutter = spec.rule.range();
        if board.width().max(board.height()) > LONGEST_SIDE || gutter > WIDEST_GUTTER {
            return None;
        }
        let slot = [board.width(), board.height()].map(|side| (side + 2 * gutter).next_multiple_of(2));
        let [width, height] = slot.map(u64::from);
        let planes = spec.rule.planes();
        let boards = (boards as u64).clamp(1, MOST_BITS / (width * height * u64::from(planes)));
        let across = (boards * height / width).isqrt().clamp(1, boards) as u32;
        let down = (boards as u32).div_ceil(across);
        Some(Self { board, topology: spec.topology, planes, gutter, slot, across, down })
    }

    pub fn boards_in_row(&self) -> usize {
        self.across as usize
    }

    pub fn capacity(&self) -> usize {
        self.boards_in_row() * self.down as usize
    }

    /// The mosaic's width and height in cells.
    pub fn sides(&self) -> [u32; 2] {
        [self.across * self.slot[0], self.down * self.slot[1]]
    }

    /// The place of a board's top-left cell.
    fn corner(&self, board: usize) -> Cell {
        let board = board as u32;
        Cell::new(board % self.across * self.slot[0] + self.gutter, board / self.across * self.slot[1] + self.gutter)
    }

    /// For each place in a slot, row by row, the board's cell that the place stands for. Beyond a dead side there is none.
    pub fn sources(&self) -> impl Iterator<Item = Option<Cell>> {
        let surface = self.topology.on(self.board);
        let [columns, rows] = self.slot.map(|side| -i64::from(self.gutter)..i64::from(side - self.gutter));
        rows.flat_map(move |row| columns.clone().map(move |column| surface.cell_at(column, row)))
    }

    /// A row of slots with empty gutters, from the states of its boards.
    pub fn packed_row<'a>(&self, boards: impl Iterator<Item = &'a [u8]>) -> Bitmap {
        let mut row = Bitmap::new(self.sides()[0], self.slot[1], self.planes);
        for (board, states) in boards.enumerate() {
            let cells = Bitmap::from_states(self.board.width(), self.planes, states);
            row.copy_from(&cells, cells.area(), self.corner(board), Blend::Replace);
        }
        row
    }

    /// Takes one board's states from the `cells` of the whole mosaic.
    pub fn unpack(&self, cells: &Bitmap, board: usize, states: &mut [u8]) {
        let corner = self.corner(board);
        for (row, states) in (corner.row..).zip(states.chunks_mut(self.board.width() as usize)) {
            cells.states_row(corner.column.into(), row, states);
        }
    }
}
