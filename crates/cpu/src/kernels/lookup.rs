//! The kernels for any `TableRule`, on processors that can look up a vector of bytes at once.
//!
//! The kernels take one cell of each byte at a time. The three cells above and the three below choose a byte of the
//! table, and the three in the cell's own row choose a bit of that byte.

use std::{arch::x86_64::*, array::from_fn};

use teralife_core::rule::table::{TableRule, circuit::Op};

use super::{
    chunk::Chunk,
    lanes::{
        Lanes,
        x86::{Avx2, Avx512},
    },
};

/// Byte `n` has only bit `n` set.
const BITS: i64 = 0x8040_2010_0804_0201_u64 as i64;

pub struct Lookup {
    table: [u8; 64],
    planes: usize,
    last_state: u16,
}

/// The vector and the right shift that bring cell `cell` of each byte, with its two neighbours, to bits `at..at + 3`.
#[inline(always)]
fn to_three<V>([west, _, east]: [V; 3], cell: i64, at: i64) -> (V, i64) {
    if cell < 6 { (west, cell - at) } else { (east, cell - 2 - at) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn down_512((cells, shift): (__m512i, i64)) -> __m512i {
    let count = _mm512_set1_epi64(shift.abs());
    if shift < 0 { _mm512_sllv_epi64(cells, count) } else { _mm512_srlv_epi64(cells, count) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn down_256((cells, shift): (__m256i, i64)) -> __m256i {
    let count = _mm256_set1_epi64x(shift.abs());
    if shift < 0 { _mm256_sllv_epi64(cells, count) } else { _mm256_srlv_epi64(cells, count) }
}

/// Which of a row's cells are in state 1, with their neighbours as [`Chunk::load`] gives them.
///
/// # Safety
/// As for [`Chunk::load`], here and in [`Lookup::store`].
#[inline(always)]
unsafe fn alive<V: Lanes + Into<Raw>, Raw>(chunk: &Chunk, planes: usize, row: usize, column: usize) -> [Raw; 3] {
    // SAFETY: the caller meets the conditions of `Chunk::load`.
    unsafe {
        let mut alive = chunk.load::<V>(row * planes, column);
        for plane in 1..planes {
            for (alive, higher) in alive.iter_mut().zip(chunk.load(row * planes + plane, column)) {
                *alive = alive.gate(Op::AndNot, higher);
            }
        }
        [alive[0].into(), alive[1].into(), alive[2].into()]
    }
}

impl Lookup {
    pub fn new(rule: &TableRule) -> Self {
        // Of three cells in a row, the western is the highest bit of a table's index but the lowest bit in a word.
        let mirrored = |three: usize| usize::from((three as u8).reverse_bits() >> 5);
        let lives =
            |byte: usize, own| rule.table.get(mirrored(byte & 7) << 6 | mirrored(own) << 3 | mirrored(byte >> 3));
        let table = from_fn(|byte| (0..8).fold(0, |bits, own| bits | u8::from(lives(byte, own)) << own));
        Self { table, planes: teralife_core::Bitmap::planes_for(rule.states) as usize, last_state: rule.states - 1 }
    }

    /// Stores the next states. A state goes up by one at a birth, at a death and while dying.
    #[inline(always)]
    unsafe fn store<V: Lanes>(&self, chunk: &mut Chunk, planes: usize, row: usize, column: usize, lives: V) {
        // SAFETY: the caller meets the conditions of `Chunk::load`.
        unsafe {
            if planes == 1 {
                return chunk.store(row, column, lives);
            }
            let mut carry = lives;
            let mut in_last = lives.splat(!0);
            for plane in 0..planes {
                let [_, cells, _] = chunk.load::<V>(row * planes + plane, column);
                carry = if plane == 0 { carry.xor(cells) } else { carry.gate(Op::Or, cells) };
                in_last = if self.last_state >> plane & 1 == 1 { in_last.and(cells) } else { in_last };
            }
            let last = in_last.and(carry);
            for line in row * planes..(row + 1) * planes {
                let [_, cells, _] = chunk.load::<V>(line, column);
                chunk.store(line, column, cells.xor(carry).gate(Op::AndNot, last));
                carry = carry.and(cells);
            }
        }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2")]
    pub fn with_vbmi2<const TWO_STATES: bool>(&self, mut chunk: Chunk) {
        let bits = _mm512_set1_epi64(BITS);
        let low_three = _mm512_set1_epi8(7);
        let planes = if TWO_STATES { 1 } else { self.planes };
        // A permutation reads only the low six bits of an index, so the higher bits need no mask.
        let three = |row, cell, at| down_512(to_three(row, cell, at));
        // SAFETY: the table is a vector long, the column is the chunk's, and rows run from 0 to `rows() + 1`.
        unsafe {
            let table = _mm512_loadu_si512(self.table.as_ptr().cast());
            for column in chunk.columns::<Avx512>(planes) {
                let first = alive::<Avx512, _>(&chunk, planes, 0, column);
                let mut own = alive::<Avx512, _>(&chunk, planes, 1, column);
                let mut above: [_; 8] = from_fn(|cell| three(first, cell as i64, 0));
                for row in 1..=chunk.rows() {
                    let below = alive::<Avx512, _>(&chunk, planes, row + 1, column);
                    let mut lives = _mm512_setzero_si512();
                    for (cell, above) in (0..).zip(&mut above) {
                        let byte = _mm512_ternarylogic_epi64::<0xca>(low_three, *above, three(below, cell, 3));
                        *above = three(own, cell, 0);
                        let outcomes = _mm512_permutexvar_epi8(byte, table);
                        let bit = _mm512_permutexvar_epi8(*above, bits);
                        lives = _mm512_mask_add_epi8(
                            lives,
                            _mm512_test_epi8_mask(outcomes, bit),
                            lives,
                            _mm512_set1_epi8(1 << cell),
                        );
                    }
                    self.store(&mut chunk, planes, row, column, Avx512::new(lives));
                    own = below;
                }
            }
        }
    }

    /// The AVX2 kernel. A shuffle reaches only 16 bytes, so the south and south-east cells pick the table's quarter.
    #[target_feature(enable = "avx2")]
    pub fn with_avx2<const TWO_STATES: bool>(&self, mut chunk: Chunk) {
        let bits = _mm256_set1_epi64x(BITS);
        let low_three = _mm256_set1_epi8(7);
        let fourth = _mm256_set1_epi8(8);
        let planes = if TWO_STATES { 1 } else { self.planes };
        let three = |row, cell| _mm256_and_si256(down_256(to_three(row, cell, 0)), low_three);
        let quarters = bytemuck::cast::<_, [__m128i; 4]>(self.table).map(|bytes| _mm256_broadcastsi128_si256(bytes));
        // SAFETY: the column is the chunk's, and rows run from 0 to `rows() + 1`.
        unsafe {
            for column in chunk.columns::<Avx2>(planes) {
                let first = alive::<Avx2, _>(&chunk, planes, 0, column);
                let mut own = alive::<Avx2, _>(&chunk, planes, 1, column);
                let mut above: [_; 8] = from_fn(|cell| three(first, cell as i64));
                for row in 1..=chunk.rows() {
                    let below = alive::<Avx2, _>(&chunk, planes, row + 1, column);
                    let mut lives = _mm256_setzero_si256();
                    let across: [_; 8] = from_fn(|cell| three(own, cell as i64));
                    let south_west: [_; 8] =
                        from_fn(|cell| _mm256_and_si256(down_256((below[0], cell as i64 - 3)), fourth));
                    let south: [_; 8] = from_fn(|cell| down_256((below[1], cell as i64 - 7)));
                    for cell in 0..8 {
                        let byte = _mm256_or_si256(above[cell], south_west[cell]);
                        let [a, b, c, d] = quarters.map(|quarter| _mm256_shuffle_epi8(quarter, byte));
                        let low = _mm256_blendv_epi8(a, b, south[cell]);
                        let high = _mm256_blendv_epi8(c, d, south[cell]);
                        let outcomes = _mm256_blendv_epi8(low, high, *south.get(cell + 1).unwrap_or(&below[2]));
                        let bit = _mm256_shuffle_epi8(bits, across[cell]);
                        // Averaging a byte with all ones or all zeros shifts the new cell in from the top.
                        lives = _mm256_avg_epu8(lives, _mm256_cmpeq_epi8(_mm256_and_si256(outcomes, bit), bit));
                    }
                    above = across;
                    self.store(&mut chunk, planes, row, column, Avx2::new(lives));
                    own = below;
                }
            }
        }
    }
}
