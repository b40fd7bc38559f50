//! Cells and where they are: sizes, edges, rectangles, bit-packed blocks and seeded soups.

mod bitmap;
pub mod bits;
mod geometry;
mod shade;
mod size;
mod soup;
mod turn;

pub use bitmap::{Bitmap, Blend, Run};
pub use geometry::{Area, Bounds, Cell, Coord, Generation};
pub use shade::Blocks;
pub use size::{Edges, Size, SizeError};
pub use soup::{Soup, Symmetry};
pub use turn::Turn;

/// How many cells are not dead, and the smallest rectangle that holds them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub population: u64,
    pub area: Option<Area>,
}

impl Census {
    /// The census of two parts of a board together.
    pub fn plus(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            area: self.area.into_iter().chain(other.area).reduce(Area::union),
        }
    }
}
