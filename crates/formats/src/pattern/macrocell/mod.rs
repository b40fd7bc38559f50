//! Golly's macrocell format: a quadtree, a node a line, each after its children and the root last.
//! Two-state files have leaves of 8x8 cells; others have leaves of 2x2 states.

mod read;
mod write;

pub use read::read;
pub use write::{write, write_tree};

use teralife_core::{Coord, quadtree::Square};

/// The most nodes that the reader accepts. A written file with more could not be read back.
const MAX_NODES: usize = 1 << 25;

/// The corner of a root of `2^level` cells a side. Its south-east quarter starts at (0, 1).
fn corner(level: u32) -> Coord {
    Square::centred(level).corner
}
