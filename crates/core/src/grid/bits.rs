//! Rows of bits in 64-bit words, first bit lowest.

use std::ops::Range;

/// The 64 bits from `start` on. Bits outside the row are zero.
#[inline]
pub fn window(row: &[u64], start: i64) -> u64 {
    let word = |index: i64| row.get(index as usize).copied().unwrap_or(0);
    let pair = u128::from(word(start >> 6)) | u128::from(word((start >> 6) + 1)) << 64;
    (pair >> (start & 63)) as u64
}

/// A word whose lowest `count` bits are set. A `count` of 64 or more sets every bit.
#[inline]
pub fn low(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The words that a range of bits touches, each with the mask of its bits in the range.
#[inline]
pub fn words(range: Range<u32>) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    (range.start / 64..range.end.div_ceil(64))
        .map(move |index| (index as usize, low(range.end - index * 64) & !low(range.start.saturating_sub(index * 64))))
}

const LOWEST_OF_EACH_BYTE: u64 = u64::MAX / 255;

/// Spreads eight bits over eight bytes: bit `n` becomes the lowest bit of byte `n`.
#[inline]
pub fn spread_to_bytes(bits: u8) -> u64 {
    static SPREAD: [u64; 256] = {
        let mut spread = [0; 256];
        let mut bits = 1;
        while bits < 256 {
            spread[bits] = spread[bits / 2] << 8 | bits as u64 & 1;
            bits += 1;
        }
        spread
    };
    SPREAD[usize::from(bits)]
}

/// A word whose bit `n` is bit number `bit` of byte `n`.
#[inline]
pub fn gather_from_bytes(bytes: &[u8; 64], bit: usize) -> u64 {
    let gathered = |eight: [u8; 8]| {
        (u64::from_le_bytes(eight) >> bit & LOWEST_OF_EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    u64::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 8]>(*bytes).map(|eight| gathered(eight) as u8))
}
