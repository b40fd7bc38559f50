//! A window of 32x32 cells, cut into eight strips of four rows that lie side by side in the halves of four words.
//!
//! A kernel then steps all of it in one column of four lines. The lines above and below are the strips' last and first
//! rows, moved over by a strip. What leaks in at the window's sides never reaches its middle.

use std::array::from_fn;

use crate::kernels::Simd;

/// A row of each strip.
pub type Line = [u32; 8];
/// One plane of a window: line `k` has row `4 * j + k` in place `j`.
pub type Strips = [Line; 4];

/// The strips of one plane of four leaves. Like the functions below, it is quick within [`Simd::vectorised`].
#[inline(always)]
pub fn of_leaves(simd: Simd, quarters: [[u64; 4]; 4]) -> Strips {
    #[cfg(target_arch = "x86_64")]
    if simd.has_avx2() {
        // SAFETY: the processor has AVX2.
        return bytemuck::cast(unsafe { x86::of_leaves(bytemuck::cast(quarters)) });
    }
    let _ = simd;
    // A word of a leaf is one half of a strip.
    let row = |word: u64, line: usize| u32::from((word >> (16 * line)) as u16);
    let halves = |strip: usize| [0, 1].map(|side| quarters[strip / 4 * 2 + side][strip % 4]);
    from_fn(|line| from_fn(|strip| row(halves(strip)[0], line) | row(halves(strip)[1], line) << 16))
}

/// One plane of the leaf in the middle of a window.
#[inline(always)]
pub fn middle(simd: Simd, strips: Strips) -> [u64; 4] {
    #[cfg(target_arch = "x86_64")]
    if simd.has_avx2() {
        // SAFETY: the processor has AVX2.
        return bytemuck::cast(unsafe { x86::middle(bytemuck::cast(strips)) });
    }
    let _ = simd;
    from_fn(|word| (0..4).fold(0, |rows, line| rows | u64::from((strips[line][2 + word] >> 8) as u16) << (16 * line)))
}

/// Gives each strip the row of the strip `places` further down, wrapping round.
#[inline(always)]
pub fn rotated(simd: Simd, line: Line, places: usize) -> Line {
    #[cfg(target_arch = "x86_64")]
    if simd.has_avx2() {
        // SAFETY: the processor has AVX2.
        return bytemuck::cast(unsafe { x86::rotated(bytemuck::cast(line), places as i32) });
    }
    let _ = simd;
    from_fn(|strip| line[(strip + places) % 8])
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::x86_64::*;

    use crate::kernels::{
        lanes::x86::Avx2,
        paired::{Row, step_two},
    };

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn of_leaves([nw, ne, sw, se]: [__m256i; 4]) -> [__m256i; 4] {
        // The strips 0 and 2, 1 and 3, 4 and 6, and 5 and 7, each with its four rows.
        let [a, b] = [_mm256_unpacklo_epi16(nw, ne), _mm256_unpackhi_epi16(nw, ne)];
        let [c, d] = [_mm256_unpacklo_epi16(sw, se), _mm256_unpackhi_epi16(sw, se)];
        let upper = [_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)];
        let lower = [_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)];
        const IN_ORDER: i32 = 0b11_01_10_00;
        [
            _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_unpacklo_epi64(upper[0], upper[1])),
            _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_unpackhi_epi64(upper[0], upper[1])),
            _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_unpacklo_epi64(lower[0], lower[1])),
            _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_unpackhi_epi64(lower[0], lower[1])),
        ]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn middle([a, b, c, d]: [__m256i; 4]) -> __m256i {
        let upper = _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<8>(a), _mm256_slli_epi32::<8>(b));
        let lower = _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<8>(c), _mm256_slli_epi32::<8>(d));
        _mm256_permute2x128_si256::<0x30>(_mm256_unpackhi_epi32(upper, lower), _mm256_unpacklo_epi32(upper, lower))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn rotated(line: __m256i, places: i32) -> __m256i {
        let strips = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        _mm256_permutevar8x32_epi32(line, _mm256_add_epi32(strips, _mm256_set1_epi32(places)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn row(cells: __m256i) -> Row<Avx2> {
        let west = _mm256_add_epi32(cells, cells);
        Row::new(Avx2::new(west), Avx2::new(cells), Avx2::new(_mm256_srli_epi32::<1>(cells)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn rotated_row(row: Row<Avx2>, places: i32) -> Row<Avx2> {
        Row { one: Avx2::new(rotated(row.one.into(), places)), two: Avx2::new(rotated(row.two.into(), places)), ..row }
    }

    /// The middle of four leaves under Life. It never leaves the registers, and is several times as fast as a kernel.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn step_life(quarters: [__m256i; 4], generations: usize) -> __m256i {
        let mut lines = of_leaves(quarters);
        for _ in 0..generations {
            let [a, b, c, d] = [row(lines[0]), row(lines[1]), row(lines[2]), row(lines[3])];
            let [first, second] = step_two(rotated_row(d, 7), a, b, c);
            let [third, fourth] = step_two(b, c, d, rotated_row(a, 1));
            lines = [first.into(), second.into(), third.into(), fourth.into()];
        }
        middle(lines)
    }
}
