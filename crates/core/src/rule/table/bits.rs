//! A boolean function of a 3x3 neighbourhood.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::Isometry;

/// The middle cell's bit in a [`Table`] index.
pub const CENTRE: usize = 1 << 4;

/// One bit for each of the 512 neighbourhoods. An index reads the cells like text, highest bit first:
///
/// ```text
/// 8 7 6
/// 5 4 3
/// 2 1 0
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Table(pub [u64; 8]);

impl Table {
    pub fn from_fn(mut gives: impl FnMut(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).fold(0, |bits, bit| bits | u64::from(gives(word * 64 + bit)) << bit)))
    }

    /// The neighbourhoods in which the cell of this bit of the index is alive.
    pub fn of_cell(bit: u32) -> Self {
        let in_word = |word: usize| {
            if bit < 6 {
                !(u64::MAX / ((1 << (1 << bit)) + 1))
            } else {
                0u64.wrapping_sub(word as u64 >> (bit - 6) & 1)
            }
        };
        Self(std::array::from_fn(in_word))
    }

    pub fn get(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 == 1
    }

    /// The table for cells that have been turned or mirrored.
    pub fn turned(self, isometry: &Isometry) -> Self {
        let moved = |bit: usize| {
            let [across, down] = isometry.turn([1 - bit as i64 % 3, 1 - bit as i64 / 3]);
            (1 - across + 3 * (1 - down)) as usize
        };
        let places: [usize; 9] = std::array::from_fn(moved);
        Self::from_fn(|cells| self.get((0..9).fold(0, |turned, bit| turned | (cells >> bit & 1) << places[bit])))
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Table {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Table {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}
