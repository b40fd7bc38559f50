//! How the plane is cut into tiles.

use teralife_core::{Bounds, Coord};

pub const HEIGHT: usize = 32;

/// A tile with its halo is always one word wide, so a deeper halo leaves fewer cells of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileShape {
    /// 48 cells wide with a halo of 8. It costs the least for each cell.
    Wide,
    /// 32 cells wide with a halo of 16. It also sleeps on period 16, which fills the ash of Day & Night.
    Square,
}

/// Where a tile is, counted in tiles.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TilePlace {
    pub across: i64,
    pub down: i64,
}

impl TileShape {
    pub const ALL: [Self; 2] = [Self::Wide, Self::Square];

    /// How many cells round a tile are stepped with it, which is also the number of generations in a whole pass.
    #[inline(always)]
    pub(crate) fn halo(self) -> usize {
        if self == Self::Wide { 8 } else { 16 }
    }

    #[inline(always)]
    pub(crate) fn width(self) -> usize {
        64 - 2 * self.halo()
    }

    /// The rows of a tile with its halo.
    #[inline(always)]
    pub(crate) fn window_rows(self) -> usize {
        HEIGHT + 2 * self.halo()
    }

    pub(crate) fn cells(self) -> u64 {
        (self.width() * HEIGHT) as u64
    }

    /// The bits of a word that hold a row's cells. The others are zero, and are where the halo goes.
    #[inline(always)]
    pub(super) fn own_bits(self) -> u64 {
        ((1 << self.width()) - 1) << self.halo()
    }

    pub(super) fn place_of(self, cell: Coord) -> TilePlace {
        TilePlace { across: cell.x.div_euclid(self.width() as i64), down: cell.y.div_euclid(HEIGHT as i64) }
    }

    /// The places of the tiles that hold any cell of `bounds`, in reading order.
    pub(super) fn places_under(self, bounds: Bounds) -> impl Iterator<Item = TilePlace> {
        let first = self.place_of(bounds.corner());
        let last = self.place_of(Coord::new(bounds.end().x - 1, bounds.end().y - 1));
        (first.down..=last.down)
            .flat_map(move |down| (first.across..=last.across).map(move |across| TilePlace { across, down }))
    }

    #[inline]
    pub(super) fn bounds(self, place: TilePlace) -> Bounds {
        let corner = Coord::new(place.across * self.width() as i64, place.down * HEIGHT as i64);
        Bounds::at(corner, self.width() as u64, HEIGHT as u64)
    }

    /// The tile together with its halo.
    pub(super) fn window(self, place: TilePlace) -> Bounds {
        self.bounds(place).widened(self.halo() as u64)
    }
}
