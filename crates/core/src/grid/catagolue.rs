//! The symmetries of Catagolue's soups, each of which lays copies of 256 bits over each other.

use std::{fmt, str::FromStr};

use super::{Coord, Symmetry};
use crate::text::printable;

/// The most times that every cell is doubled to 2x2.
const MOST_DOUBLINGS: u8 = 4;

/// Where a mirror or a turn has its middle along one axis: on a cell, or between two.
#[derive(Clone, Copy, PartialEq)]
enum Middle {
    Odd,
    Even,
}

#[derive(Clone, Copy)]
enum Copies {
    /// The bits alone, in rows of this length.
    Rows(i64),
    Mirror,
    HalfTurn,
    QuarterTurns,
    BothMirrors,
    Diagonal,
    BothDiagonals,
    All,
}

use Copies::*;
use Middle::{Even, Odd};

/// Each symmetry's name, its copies, and their middle in x and in y.
const KINDS: [(&str, Copies, [Middle; 2]); 20] = [
    ("C1", Rows(16), [Even; 2]),
    ("C2_1", HalfTurn, [Odd; 2]),
    ("C2_2", HalfTurn, [Even, Odd]),
    ("C2_4", HalfTurn, [Even; 2]),
    ("C4_1", QuarterTurns, [Odd; 2]),
    ("C4_4", QuarterTurns, [Even; 2]),
    ("D2_+1", Mirror, [Odd; 2]),
    ("D2_+2", Mirror, [Even; 2]),
    ("D2_x", Diagonal, [Even; 2]),
    ("D4_+1", BothMirrors, [Odd; 2]),
    ("D4_+2", BothMirrors, [Even, Odd]),
    ("D4_+4", BothMirrors, [Even; 2]),
    ("D4_x1", BothDiagonals, [Odd; 2]),
    ("D4_x4", BothDiagonals, [Even; 2]),
    ("D8_1", All, [Odd; 2]),
    ("D8_4", All, [Even; 2]),
    ("8x32", Rows(32), [Even; 2]),
    ("4x64", Rows(64), [Even; 2]),
    ("2x128", Rows(128), [Even; 2]),
    ("1x256", Rows(256), [Even; 2]),
];

/// One of Catagolue's symmetries, parsed from its name, such as `C1`, `D8_4` or `iC1`. The default is `C1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CatagolueSymmetry {
    kind: u8,
    doublings: u8,
}

/// A text that names no symmetry.
#[derive(Debug, thiserror::Error)]
#[error("{} is not one of Catagolue's symmetries: {}, each with up to {MOST_DOUBLINGS} of i before it", printable(.0), KINDS.map(|kind| kind.0).join(", "))]
pub struct SymmetryError(String);

impl FromStr for CatagolueSymmetry {
    type Err = SymmetryError;

    fn from_str(text: &str) -> Result<Self, SymmetryError> {
        let rest = text.trim_start_matches('i');
        // Hauls from a GPU have G for C and H for D, and the same soups.
        let name = rest.to_uppercase().replacen('G', "C", 1).replacen('H', "D", 1).replace("%2B", "+");
        let kind = KINDS.iter().position(|kind| kind.0.eq_ignore_ascii_case(&name));
        let doublings = u8::try_from(text.len() - rest.len()).ok().filter(|&count| count <= MOST_DOUBLINGS);
        let (kind, doublings) = kind.zip(doublings).ok_or_else(|| SymmetryError(text.into()))?;
        Ok(Self { kind: kind as u8, doublings })
    }
}

impl fmt::Display for CatagolueSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", "i".repeat(self.doublings.into()), KINDS[usize::from(self.kind)].0)
    }
}

#[doc(hidden)]
impl TryFrom<String> for CatagolueSymmetry {
    type Error = SymmetryError;

    fn try_from(name: String) -> Result<Self, SymmetryError> {
        name.parse()
    }
}

#[doc(hidden)]
impl From<CatagolueSymmetry> for String {
    fn from(symmetry: CatagolueSymmetry) -> Self {
        symmetry.to_string()
    }
}

#[doc(hidden)]
impl CatagolueSymmetry {
    /// The symmetries that double no cell.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..KINDS.len() as u8).map(|kind| Self { kind, doublings: 0 })
    }

    pub fn doublings(self) -> u32 {
        self.doublings.into()
    }

    /// For a soup whose id starts with `root`, each cell with a bit of the hash that makes it alive. A cell may have several.
    pub fn layout(self, root: &str) -> Vec<(Coord, u8)> {
        let (name, copies, middle) = KINDS[usize::from(self.kind)];
        let far = |place: i64, axis: usize| -place - i64::from(middle[axis] == Even);
        let mirrored = |[x, y]: [i64; 2]| [[x, y], [far(x, 0), y], [x, far(y, 1)], [far(x, 0), far(y, 1)]];
        let images = |bit: i64| {
            let [x, y] = [bit % 16, bit / 16];
            let upper = if x >= y { vec![[x, y], [y, x]] } else { Vec::new() };
            let lower = if x <= y { vec![[x, y], [y, x]] } else { Vec::new() };
            let some_mirrored = |cells: &[[i64; 2]], which: [usize; 2]| {
                cells.iter().flat_map(|&cell| which.map(|image| mirrored(cell)[image])).collect::<Vec<_>>()
            };
            match copies {
                Rows(length) => vec![[bit % length, bit / length]],
                Mirror => some_mirrored(&[[x, y]], [0, 2]),
                HalfTurn if name == "C2_2" && !root.starts_with("l_") => some_mirrored(&[[y, x]], [0, 3]),
                HalfTurn => some_mirrored(&[[x, y]], [0, 3]),
                QuarterTurns => [some_mirrored(&[[x, y]], [0, 3]), some_mirrored(&[[y, x]], [1, 2])].concat(),
                BothMirrors => mirrored([x, y]).into(),
                Diagonal => upper,
                BothDiagonals => [some_mirrored(&upper, [0, 3]), some_mirrored(&lower, [1, 2])].concat(),
                All => upper.into_iter().flat_map(mirrored).collect(),
            }
        };
        let side = 1 << self.doublings;
        let doubled =
            |[x, y]: [i64; 2]| (0..side * side).map(move |at| Coord::new(side * x + at % side, side * y + at / side));
        let cells_of = |bit: u8| images(bit.into()).into_iter().flat_map(doubled).map(move |cell| (cell, bit));
        let mut layout: Vec<_> = (0..=u8::MAX).flat_map(cells_of).collect();
        layout.sort_unstable_by_key(|&(cell, bit)| (cell.y, cell.x, bit));
        layout.dedup();
        layout
    }

    /// The symmetry that a seeded soup of any size has under this name.
    pub(super) fn plain(self) -> Symmetry {
        match KINDS[usize::from(self.kind)].1 {
            Rows(_) => Symmetry::None,
            Mirror => Symmetry::TopBottom,
            HalfTurn => Symmetry::HalfTurn,
            QuarterTurns => Symmetry::QuarterTurn,
            BothMirrors => Symmetry::BothMirrors,
            Diagonal => Symmetry::Diagonal,
            BothDiagonals => Symmetry::BothDiagonals,
            All => Symmetry::Full,
        }
    }

    /// The largest sides, up to these, at which a seeded soup has its middle where this symmetry does.
    pub(super) fn fitted(self, sides: [u32; 2]) -> [u32; 2] {
        let (_, copies, middle) = KINDS[usize::from(self.kind)];
        [0, 1].map(|axis| {
            let side = sides[axis] >> self.doublings;
            let fitted = match copies {
                Rows(length @ 32..) => side.min([length, 256 / length][axis] as u32),
                Rows(_) | Diagonal => side,
                Mirror if axis == 0 => side,
                _ => side.saturating_sub(u32::from((side % 2 == 1) != (middle[axis] == Odd))),
            };
            fitted << self.doublings
        })
    }
}
