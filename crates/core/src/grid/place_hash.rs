//! A hash of cells that depends only on their states and places, however they are stored or cut into parts.
//!
//! It is the sum of `state * A^x * B^y` over the cells, modulo a prime. Parts add up, and a move is a multiplication, so
//! a quadtree can hash a square once for all the places where it occurs. A plane's digest is made from it, so the
//! constants must never change.

use std::sync::LazyLock;

use super::{Bitmap, Coord};

const PRIME: u64 = u64::MAX - 58;
/// `A` and `B`. Both are primitive roots, so no two columns or rows of the plane have the same power.
const BASES: [u64; 2] = [0x9e37_79b9_7f4a_7c18, 0xb7e1_5162_8aed_2a6b];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlaceHash(u64);

#[inline]
fn reduced(wide: u128) -> u64 {
    // 2^64 is 59 more than the prime.
    let fold = |wide: u128| (wide >> 64) * 59 + u128::from(wide as u64);
    let near = fold(fold(wide));
    (if near >= PRIME.into() { near - u128::from(PRIME) } else { near }) as u64
}

#[inline]
fn times(a: u64, b: u64) -> u64 {
    reduced(u128::from(a) * u128::from(b))
}

struct Powers {
    /// Each base to the power of each power of two.
    doubling: [[u64; 64]; 2],
    /// The hash of each byte of cells, at each of the eight places in a word.
    bytes: [[u64; 256]; 8],
    /// `B` to the power of each row of a block.
    rows: [u64; 16],
}

static POWERS: LazyLock<Powers> = LazyLock::new(|| {
    fn sequence<const N: usize>(first: u64, next: impl Fn(u64) -> u64) -> [u64; N] {
        let mut value = first;
        std::array::from_fn(|_| {
            let following = next(value);
            std::mem::replace(&mut value, following)
        })
    }
    let columns: [u64; 64] = sequence(1, |power| times(power, BASES[0]));
    let of_byte = |place: usize, byte: usize| {
        reduced((0..8).filter(|bit| byte >> bit & 1 == 1).map(|bit| u128::from(columns[8 * place + bit])).sum())
    };
    Powers {
        doubling: BASES.map(|base| sequence(base, |power| times(power, power))),
        bytes: std::array::from_fn(|place| std::array::from_fn(|byte| of_byte(place, byte))),
        rows: sequence(1, |power| times(power, BASES[1])),
    }
});

impl Powers {
    /// The hash of a short row of one plane, not yet reduced.
    #[inline]
    fn of_bytes(&self, bytes: &[u8]) -> u128 {
        bytes.iter().zip(&self.bytes).map(|(&byte, hashes)| u128::from(hashes[usize::from(byte)])).sum()
    }
}

impl PlaceHash {
    /// The hash of a bitmap whose corner is at (0, 0).
    pub fn of_bitmap(cells: &Bitmap) -> Self {
        let powers = &*POWERS;
        let of_line = |words: &[u64]| {
            words.iter().rfold(0, |rest, &word| match (rest, word) {
                (0, 0) => 0,
                _ => reduced(u128::from(times(rest, powers.doubling[0][6])) + powers.of_bytes(&word.to_le_bytes())),
            })
        };
        Self((0..cells.height()).rfold(0, |below, row| {
            let planes = (0..cells.planes()).map(|plane| u128::from(of_line(cells.row(row, plane))) << plane);
            reduced(u128::from(times(below, BASES[1])) + planes.sum::<u128>())
        }))
    }

    /// The hash of the planes of a 16x16 block whose corner is at (0, 0).
    pub(crate) fn of_block(planes: &[[u16; 16]]) -> Self {
        let powers = &*POWERS;
        let mut sum = 0;
        for (plane, rows) in planes.iter().enumerate() {
            for (&row, &power) in rows.iter().zip(&powers.rows).filter(|&(&row, _)| row != 0) {
                sum += u128::from(times(reduced(powers.of_bytes(&row.to_le_bytes())), power)) << plane;
            }
        }
        Self(reduced(sum))
    }

    /// The hash of four squares of `2^level` cells a side, put together in reading order.
    pub(crate) fn of_quarters([a, b, c, d]: [Self; 4], level: u32) -> Self {
        let [across, down] = [0, 1].map(|axis| POWERS.doubling[axis][level as usize]);
        let beside = |first: Self, second: Self, step| first.plus(Self(times(second.0, step)));
        beside(beside(a, b, across), beside(c, d, across), down)
    }

    /// The hash of two sets of cells that do not overlap.
    pub fn plus(self, other: Self) -> Self {
        Self(reduced(u128::from(self.0) + u128::from(other.0)))
    }

    pub fn shifted(self, by: Coord) -> Self {
        let mut hash = self.0;
        for (distance, doubling) in [by.x, by.y].into_iter().zip(&POWERS.doubling) {
            // A base to the power of one less than the prime is 1.
            let exponent = if distance < 0 { PRIME - 1 - distance.unsigned_abs() } else { distance as u64 };
            hash = (0..64).filter(|bit| exponent >> bit & 1 == 1).fold(hash, |hash, bit| times(hash, doubling[bit]));
        }
        Self(hash)
    }

    /// The hash as a number, which is 0 if all cells are dead.
    pub fn value(self) -> u64 {
        self.0
    }
}

#[test]
fn the_hash_is_the_sum_that_it_is_said_to_be() {
    let mut cells = Bitmap::new(70, 3, 2);
    cells.set(super::Cell::new(0, 0), 1);
    cells.set(super::Cell::new(69, 2), 3);
    // Worked out with integers of any size.
    assert_eq!(PlaceHash::of_bitmap(&cells).shifted(Coord::new(-5, 1 << 61)).value(), 0xc6ce_9723_3cda_0826);
}
