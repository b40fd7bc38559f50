//! Seeded random cells. `shaders/cells/soup.wgsl` makes the same cells on a GPU. A stored seed must give the same soup
//! for ever, so neither file may change what it computes.

use super::{Area, Bitmap, CatagolueSymmetry, Cell};

/// Random cells: a pure function of seed, density, column and row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    #[doc(hidden)]
    pub density: f64,
    #[doc(hidden)]
    pub seed: u64,
    #[doc(hidden)]
    pub symmetry: Symmetry,
}

/// How a soup repeats itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Symmetry {
    #[default]
    None,
    LeftRight,
    TopBottom,
    BothMirrors,
    HalfTurn,
    QuarterTurn,
    Full,
    Diagonal,
    BothDiagonals,
    /// A soup of an id has this symmetry of Catagolue's. A seeded soup has the same mirrors and turns, about the same kind of
    /// middle, for which it may be a cell smaller than was asked.
    Catagolue(CatagolueSymmetry),
}

#[doc(hidden)]
impl Symmetry {
    /// The symmetries that are not Catagolue's. Their order is shared with the shader.
    pub const ALL: [Self; 9] = [
        Self::None,
        Self::LeftRight,
        Self::TopBottom,
        Self::BothMirrors,
        Self::HalfTurn,
        Self::QuarterTurn,
        Self::Full,
        Self::Diagonal,
        Self::BothDiagonals,
    ];
    const NAMES: [&str; 9] =
        ["none", "mirror-x", "mirror-y", "mirror-xy", "rotate-180", "rotate-90", "full", "diagonal", "diagonals"];

    /// The place in [`Self::ALL`] of the symmetry that has the same mirrors and turns.
    pub fn number(self) -> usize {
        let plain = if let Self::Catagolue(symmetry) = self { symmetry.plain() } else { self };
        Self::ALL.iter().position(|&other| other == plain).unwrap_or(0)
    }

    /// The number of times that each cell is doubled to 2x2.
    pub fn doublings(self) -> u32 {
        if let Self::Catagolue(symmetry) = self { symmetry.doublings() } else { 0 }
    }

    pub fn name(self) -> String {
        if let Self::Catagolue(symmetry) = self { symmetry.to_string() } else { Self::NAMES[self.number()].into() }
    }

    pub fn needs_square(self) -> bool {
        matches!(Self::ALL[self.number()], Self::QuarterTurn | Self::Full | Self::Diagonal | Self::BothDiagonals)
    }

    /// The width and the height of the largest soup of this symmetry that fits within these.
    pub fn fitted(self, sides: [u32; 2]) -> [u32; 2] {
        let sides = if self.needs_square() { [sides[0].min(sides[1]); 2] } else { sides };
        if let Self::Catagolue(symmetry) = self { symmetry.fitted(sides) } else { sides }
    }

    /// The cell whose state `cell` copies: one of the images of `cell` under the symmetry, and the same for all of them.
    fn original(self, cell: Cell, patch: Area) -> Cell {
        let x = cell.column;
        let y = cell.row;
        let far_x = patch.width - 1 - x;
        let far_y = patch.height - 1 - y;
        let near_x = x.min(far_x);
        let near_y = y.min(far_y);
        let half_turn = cell.min(Cell::new(far_x, far_y));
        match self {
            Self::None => cell,
            Self::LeftRight => Cell::new(near_x, y),
            Self::TopBottom => Cell::new(x, near_y),
            Self::BothMirrors => Cell::new(near_x, near_y),
            Self::HalfTurn => half_turn,
            Self::QuarterTurn => half_turn.min(Cell::new(far_y, x)).min(Cell::new(y, far_x)),
            Self::Full => Cell::new(near_x.max(near_y), near_x.min(near_y)),
            Self::Diagonal => cell.min(Cell::new(y, x)),
            Self::BothDiagonals => half_turn.min(Cell::new(y, x)).min(Cell::new(far_y, far_x)),
            Self::Catagolue(symmetry) => {
                let halved = |place: u32| place >> symmetry.doublings();
                let patch = Area::new(0, 0, halved(patch.width), halved(patch.height));
                symmetry.plain().original(Cell::new(halved(x), halved(y)), patch)
            }
        }
    }
}

impl Soup {
    /// A soup in which a cell is alive with probability `density`, taken between 0 and 1.
    pub fn new(density: f64, seed: u64) -> Self {
        Self { density: density.clamp(0.0, 1.0), seed, symmetry: Symmetry::None }
    }
}

#[doc(hidden)]
impl Soup {
    pub const EMPTY: Self = Self { density: 0.0, seed: 0, symmetry: Symmetry::None };

    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// The threshold below which a cell's 32-bit random number makes the cell alive.
    pub fn threshold(self) -> u64 {
        (self.density * 2f64.powi(32)).round() as u64
    }

    pub fn keys(self) -> [u32; 2] {
        let first = mix(self.seed as u32 ^ 0x7465_7261);
        [first, mix((self.seed >> 32) as u32 ^ mix(first ^ 0x6c69_6665))]
    }

    /// The 32 cells from column `32 * index` on. Their random numbers are drawn a bit at a time, highest
    /// first, only until each is known to be above or below the threshold.
    fn word(keys: [u32; 2], threshold: u64, index: u32, row: u32) -> u32 {
        let Ok(mut rest) = u32::try_from(threshold) else { return u32::MAX };
        let mut across = mix(index ^ keys[0]);
        let down = mix(row ^ keys[1]);
        let mut alive = 0;
        let mut undecided = u32::MAX;
        while rest != 0 && undecided != 0 {
            let random = mix(mix(across.wrapping_add(down)) ^ down);
            if rest >> 31 == 1 {
                alive |= undecided & random;
            }
            undecided &= !random;
            rest <<= 1;
            across = across.wrapping_add(0x9e37_79b9);
        }
        alive
    }

    /// The cells in `strip` of a soup that fills `patch`. The strip must be as wide as the patch.
    pub fn cells(self, patch: Area, strip: Area, planes: u32) -> Bitmap {
        let mut cells = Bitmap::new(strip.width, strip.height, planes);
        let keys = self.keys();
        let threshold = self.threshold();
        let is_plain = self.symmetry.number() == 0 && self.symmetry.doublings() == 0;
        let word = |index, row| u64::from(Self::word(keys, threshold, index, row));
        for row in 0..strip.height {
            let patch_row = strip.top - patch.top + row;
            for (index, bits) in (0..).zip(cells.row_mut(row, 0)) {
                *bits = if is_plain {
                    word(2 * index, patch_row) | word(2 * index + 1, patch_row) << 32
                } else {
                    (64 * index..patch.width.min(64 * index + 64)).fold(0, |bits, column| {
                        let original = self.symmetry.original(Cell::new(column, patch_row), patch);
                        bits | (word(original.column / 32, original.row) >> (original.column % 32) & 1) << (column % 64)
                    })
                };
            }
        }
        cells.trim();
        cells
    }
}

/// A 32-bit mixer with the constants of Chris Wellons's `lowbias32`.
fn mix(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Transform;

    #[test]
    fn a_soup_has_the_density_asked_for() {
        let area = Area::new(0, 0, 1000, 1000);
        for density in [0.0, 0.001, 0.25, 0.37, 0.5, 0.9, 1.0] {
            let population = Soup::new(density, 7).cells(area, area, 1).stats().population as f64;
            let deviation = (1e6 * density * (1.0 - density)).sqrt();
            assert!((population - 1e6 * density).abs() <= 4.0 * deviation, "{density}: {population}");
        }
    }

    #[test]
    fn symmetric_soups_have_their_symmetry_and_no_other() {
        use Transform::*;
        let turns: [&[Transform]; 5] =
            [&[FlipLeftRight], &[FlipTopBottom], &[Clockwise, Clockwise], &[Clockwise], &[Clockwise, FlipLeftRight]];
        let expected = [0b00000, 0b00001, 0b00010, 0b00111, 0b00100, 0b01100, 0b11111, 0b10000, 0b10100];
        for side in [70, 71] {
            let area = Area::new(0, 0, side, side);
            for (symmetry, expected) in Symmetry::ALL.into_iter().zip(expected) {
                let cells = Soup::new(0.5, 1).with_symmetry(symmetry).cells(area, area, 1);
                for (bit, turns) in turns.iter().enumerate() {
                    let transformed =
                        turns.iter().fold(cells.clone(), |cells, &transform| cells.transformed(transform));
                    assert_eq!(transformed == cells, expected >> bit & 1 == 1, "{symmetry:?} under {turns:?}");
                }
            }
        }
    }
}
