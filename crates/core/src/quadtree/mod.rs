//! The cells of the infinite plane as a quadtree in which equal squares are stored once. Memory, and the cost of
//! counting, hashing and cutting, follow the number of different squares and not the area that they cover.
//!
//! A node of level `n` is a square of `2^n` cells a side. The root is centred as a macrocell file's is, so that such a
//! file maps onto the tree node for node: its south-east quarter starts at (0, 1).

mod block;
mod collect;
mod edit;
mod index;
mod measure;
mod nodes;
mod pages;
mod read;
mod shared;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use crate::{Bounds, Coord, Span, bits};

pub use block::{Block, BlockPlace, Leaves};
pub use collect::Keeping;
pub use nodes::{EMPTY, Future, NodeId, Nodes};
pub use shared::{Futures, SharedNodes};

/// The level of a [`Block`]. Only HashLife looks at anything smaller.
pub const BLOCK_LEVEL: u32 = 4;
/// The lowest level of a root, at which its children are whole blocks.
const LEAST_LEVEL: u32 = BLOCK_LEVEL + 1;

/// Where a node lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub corner: Coord,
    pub level: u32,
}

impl Square {
    /// Where a root of this level lies. The level is at most 63.
    pub fn centred(level: u32) -> Self {
        Self { corner: Coord::new(-(1 << (level - 1)), 1 - (1 << (level - 1))), level }
    }

    pub fn bounds(self) -> Bounds {
        Bounds::at(self.corner, 1 << self.level, 1 << self.level)
    }

    /// The least rectangle of whole nodes of this level that holds `bounds`.
    pub fn round_out(bounds: Bounds, level: u32) -> Bounds {
        let aligned = |(span, origin): (Span, i64)| Span {
            start: ((span.start - origin) >> level << level) + origin,
            end: ((((span.end - 1 - origin) >> level) + 1) << level) + origin,
        };
        Bounds::of_spans([(bounds.spans()[0], 0), (bounds.spans()[1], 1)].map(aligned))
    }

    /// The quarters are numbered in reading order, as a node's children are.
    pub fn quarter(self, index: usize) -> Self {
        let level = self.level - 1;
        let [across, down] = [index as i64 % 2, index as i64 / 2];
        Self { corner: Coord::new(self.corner.x + (across << level), self.corner.y + (down << level)), level }
    }

    /// The left, top, width and height of a part of the square, counted from the square's corner.
    fn place_of(self, part: Bounds) -> [u64; 4] {
        [part.x.abs_diff(self.corner.x), part.y.abs_diff(self.corner.y), part.width, part.height]
    }

    /// A bit for each cell in a part of this square, which is a block.
    fn mask_of(self, part: Bounds) -> [u16; 16] {
        let area = part.within(self.bounds());
        let columns = (bits::low(area.right()) & !bits::low(area.left)) as u16;
        std::array::from_fn(|row| if area.rows().contains(&(row as u32)) { columns } else { 0 })
    }
}

pub struct Quadtree {
    pub nodes: Nodes,
    root: NodeId,
    level: u32,
    memo: RefCell<measure::Memo>,
}

impl Quadtree {
    /// A plane of dead cells.
    pub fn new(leaves: Leaves) -> Self {
        Self { nodes: Nodes::new(leaves), root: EMPTY, level: LEAST_LEVEL, memo: RefCell::default() }
    }

    pub fn root(&self) -> (NodeId, Square) {
        (self.root, Square::centred(self.level))
    }

    pub fn is_empty(&self) -> bool {
        self.root == EMPTY
    }

    /// Makes the cells those of a centred node above the level of a block. Empty surroundings are trimmed off.
    pub fn set_root(&mut self, root: NodeId, level: u32) {
        self.root = root;
        self.level = level;
        while self.level > LEAST_LEVEL {
            let children = self.nodes.children(self.root).map(|child| self.nodes.children(child));
            let is_hollow = |quarter: usize| (0..4).all(|part| part == 3 - quarter || children[quarter][part] == EMPTY);
            if !(0..4).all(is_hollow) {
                break;
            }
            self.root = self.nodes.join([0, 1, 2, 3].map(|quarter| children[quarter][3 - quarter]));
            self.level -= 1;
        }
    }

    /// The root with enough dead cells round it to be of `level`, which is not below its own.
    pub fn root_at(&mut self, level: u32) -> NodeId {
        (self.level..level).fold(self.root, |node, _| self.nodes.padded(node))
    }

    /// The lowest level at which a root holds both the present one and `bounds`.
    fn level_holding(&self, bounds: Bounds) -> u32 {
        (self.level..63).find(|&level| Square::centred(level).bounds().contains(bounds)).unwrap_or(63)
    }

    pub fn bytes(&self) -> u64 {
        self.nodes.bytes() + self.memo.borrow().bytes()
    }
}
