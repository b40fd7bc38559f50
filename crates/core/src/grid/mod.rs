//! Cells and where they are: sizes, edges, rectangles, bit-packed blocks and seeded soups.

mod bitmap;
pub mod bits;
mod catagolue;
mod edges;
mod extent;
mod geometry;
mod place_hash;
mod shade;
mod size;
mod soup;
mod topology;
mod transform;

pub use bitmap::{Bitmap, Blend, Run};
pub use catagolue::{CatagolueSymmetry, SymmetryError};
pub use edges::Edges;
pub use extent::Extent;
pub use geometry::{Area, Bounds, Cell, Coord, Generation, Span};
pub use place_hash::PlaceHash;
pub(crate) use shade::density_shade;
pub use shade::{Blocks, Measure};
pub use size::{Size, SizeError};
pub use soup::{Soup, Symmetry};
pub use topology::{Isometry, Join, Side, Surface, Topology};
pub use transform::Transform;

/// How many cells of a bitmap are not dead, and the smallest area that holds them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub population: u64,
    pub area: Option<Area>,
}

impl Stats {
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            area: self.area.into_iter().chain(other.area).reduce(Area::union),
        }
    }
}

/// A configuration with a fixed seed, so that property tests try the same cases in every run.
#[cfg(test)]
pub fn seeded_cases() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
