//! Where in a tile cells changed, which says what has to wake.

use teralife_core::{Bounds, Coord};

use super::store::{HALO, HEIGHT, OWN_BITS, TilePlace, WIDTH};

/// The bits of a row that lie in the western neighbour's halo, and in the eastern neighbour's.
const WESTERN: u64 = ((1 << HALO) - 1) << HALO;
const EASTERN: u64 = ((1 << HALO) - 1) << WIDTH;

/// A bit for each direction in which the change is within the neighbour's halo, and then a bit for any change at all.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Change(u16);

impl Change {
    pub const NONE: Self = Self(0);

    /// The band of a tile that `row` is in: 0 is the northern neighbour's halo, 2 the southern one's, and 1 between.
    #[inline(always)]
    pub fn band_of(row: usize) -> usize {
        usize::from(row >= HALO) + usize::from(row >= HEIGHT - HALO)
    }

    /// A change from the columns in which each band differs.
    #[inline(always)]
    pub fn of_bands([top, middle, bottom]: [u64; 3]) -> Self {
        let all = top | middle | bottom;
        let seen = [
            top & WESTERN,
            top & OWN_BITS,
            top & EASTERN,
            all & WESTERN,
            all & EASTERN,
            bottom & WESTERN,
            bottom & OWN_BITS,
            bottom & EASTERN,
            all & OWN_BITS,
        ];
        let mut bits = 0;
        for (bit, columns) in seen.into_iter().enumerate() {
            bits |= u16::from(columns != 0) << bit;
        }
        Self(bits)
    }

    /// A change from the columns in which each row differs, in any plane.
    pub fn of_rows(differences: impl Fn(usize) -> u64) -> Self {
        let mut bands = [0; 3];
        (0..HEIGHT).for_each(|row| bands[Self::band_of(row)] |= differences(row));
        Self::of_bands(bands)
    }

    #[inline(always)]
    pub fn reaches(self, direction: usize) -> bool {
        self.0 >> direction & 1 == 1
    }

    /// A rectangle that holds the changed cells of the tile at `place`.
    pub fn bounds(self, place: TilePlace) -> Bounds {
        let [north, west, east, south] = [1, 3, 4, 6].map(|side| if self.reaches(side) { 0 } else { HALO as i64 });
        let tile = place.bounds();
        Bounds::between(
            Coord::new(tile.x + west, tile.y + north),
            Coord::new(tile.end().x - east, tile.end().y - south),
        )
    }
}
