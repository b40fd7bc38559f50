//! Vectors of words.

use teralife_core::rule::table::circuit::Op;

/// A vector of 64-bit words. Its methods are only ever inlined into a function that `Simd::compile` has
/// found the processor able to run.
pub trait Lanes: Copy {
    const WORDS: usize = size_of::<Self>() / 8;

    fn splat(word: u64) -> Self;

    fn gate(self, op: Op, other: Self) -> Self;

    /// Each cell's western neighbour, given the words before these.
    fn west(self, before: Self) -> Self;

    /// Each cell's eastern neighbour, given the words after these.
    fn east(self, after: Self) -> Self;

    /// The same two, for the bits two places away.
    fn two_west(self, before: Self) -> Self;

    fn two_east(self, after: Self) -> Self;

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.gate(Op::Xor, other)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.gate(Op::And, other)
    }

    /// This value, which is also the function `TABLE` of three others: one instruction where there is such.
    #[inline(always)]
    fn or_fused<const TABLE: i32>(self, _a: Self, _b: Self, _c: Self) -> Self {
        self
    }
}

impl Lanes for wide::u64x2 {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::splat(word)
    }

    #[inline(always)]
    fn gate(self, op: Op, other: Self) -> Self {
        op.apply(self, other)
    }

    #[inline(always)]
    fn west(self, before: Self) -> Self {
        self << 1 | before >> 63
    }

    #[inline(always)]
    fn east(self, after: Self) -> Self {
        self >> 1 | after << 63
    }

    #[inline(always)]
    fn two_west(self, before: Self) -> Self {
        self << 2 | before >> 62
    }

    #[inline(always)]
    fn two_east(self, after: Self) -> Self {
        self >> 2 | after << 62
    }
}

/// Asks for the cache line of `word` ahead of its use.
#[inline]
pub fn prefetch(word: &u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::from_ref(word).cast());
    }
    let _ = word;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Lanes, Op};

    // SAFETY, for each intrinsic below: these two types are used only by the three functions that `Simd::compile` calls.
    macro_rules! lanes {
        ($type:ty: $splat:ident $and:ident $or:ident $xor:ident $not_and:ident $up:ident $down:ident $($more:item)?) => {
            impl Lanes for $type {
                #[inline(always)]
                fn splat(word: u64) -> Self {
                    unsafe { $splat(word as i64) }
                }

                #[inline(always)]
                fn gate(self, op: Op, other: Self) -> Self {
                    unsafe {
                        match op {
                            Op::And => $and(self, other),
                            Op::Or => $or(self, other),
                            Op::Xor => $xor(self, other),
                            Op::AndNot => $not_and(other, self),
                        }
                    }
                }

                #[inline(always)]
                fn west(self, before: Self) -> Self {
                    unsafe { $or($up::<1>(self), $down::<63>(before)) }
                }

                #[inline(always)]
                fn east(self, after: Self) -> Self {
                    unsafe { $or($down::<1>(self), $up::<63>(after)) }
                }

                #[inline(always)]
                fn two_west(self, before: Self) -> Self {
                    unsafe { $or($up::<2>(self), $down::<62>(before)) }
                }

                #[inline(always)]
                fn two_east(self, after: Self) -> Self {
                    unsafe { $or($down::<2>(self), $up::<62>(after)) }
                }

                $($more)?
            }
        };
    }

    lanes!(__m256i: _mm256_set1_epi64x _mm256_and_si256 _mm256_or_si256 _mm256_xor_si256 _mm256_andnot_si256
        _mm256_slli_epi64 _mm256_srli_epi64);

    lanes!(__m512i: _mm512_set1_epi64 _mm512_and_si512 _mm512_or_si512 _mm512_xor_si512 _mm512_andnot_si512
        _mm512_slli_epi64 _mm512_srli_epi64
        #[inline(always)]
        fn or_fused<const TABLE: i32>(self, a: Self, b: Self, c: Self) -> Self {
            unsafe { _mm512_ternarylogic_epi64::<TABLE>(c, b, a) }
        }
    );
}
