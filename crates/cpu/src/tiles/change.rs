//! Where in a tile cells changed, which says what has to wake.

use std::ops::Range;

use teralife_core::{Bounds, Coord};

use super::shape::{HEIGHT, TilePlace, TileShape};

/// A bit for each direction in which the change is within the neighbour's halo, and then a bit for any change at all.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Change(u16);

impl Change {
    pub const NONE: Self = Self(0);

    /// The rows of a tile that are in the northern neighbour's halo, in neither, and in the southern one's.
    #[inline(always)]
    pub fn bands(shape: TileShape) -> [Range<usize>; 3] {
        let halo = shape.halo();
        [0..halo, halo..HEIGHT - halo, HEIGHT - halo..HEIGHT]
    }

    /// A change from the columns in which each band differs.
    #[inline(always)]
    pub fn of_bands(shape: TileShape, [top, middle, bottom]: [u64; 3]) -> Self {
        let own = shape.own_bits();
        let western = ((1 << shape.halo()) - 1) << shape.halo();
        let eastern = ((1 << shape.halo()) - 1) << shape.width();
        let all = top | middle | bottom;
        let seen = [
            top & western,
            top & own,
            top & eastern,
            all & western,
            all & eastern,
            bottom & western,
            bottom & own,
            bottom & eastern,
            all & own,
        ];
        let mut bits = 0;
        for (bit, columns) in seen.into_iter().enumerate() {
            bits |= u16::from(columns != 0) << bit;
        }
        Self(bits)
    }

    /// A change from the columns in which each row differs, in any plane.
    pub fn of_rows(shape: TileShape, differences: impl Fn(usize) -> u64) -> Self {
        Self::of_bands(shape, Self::bands(shape).map(|rows| rows.fold(0, |any, row| any | differences(row))))
    }

    #[inline(always)]
    pub fn reaches(self, direction: usize) -> bool {
        self.0 >> direction & 1 == 1
    }

    /// A rectangle that holds the changed cells of the tile at `place`.
    pub fn bounds(self, shape: TileShape, place: TilePlace) -> Bounds {
        let [north, west, east, south] =
            [1, 3, 4, 6].map(|side| if self.reaches(side) { 0 } else { shape.halo() as i64 });
        let tile = shape.bounds(place);
        Bounds::between(
            Coord::new(tile.x + west, tile.y + north),
            Coord::new(tile.end().x - east, tile.end().y - south),
        )
    }
}
