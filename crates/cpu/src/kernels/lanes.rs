//! Vectors of words.

use teralife_core::rule::table::circuit::Op;

/// A vector of 64-bit words. A value proves that the processor has the vector's instructions, since one can only be
/// made where they are known to be present, or from another value. The methods are therefore safe.
pub trait Lanes: Copy {
    const WORDS: usize = size_of::<Self>() / 8;

    /// A vector of this kind with `word` in every lane.
    fn splat(self, word: u64) -> Self;

    fn gate(self, op: Op, other: Self) -> Self;

    /// Each cell's western neighbour. Each lane of `before` holds the word before the matching lane of `self`.
    fn west(self, before: Self) -> Self;

    /// Each cell's eastern neighbour. Each lane of `after` holds the word after the matching lane of `self`.
    fn east(self, after: Self) -> Self;

    /// `two_west` and `two_east` are like [`Self::west`] and [`Self::east`], for the bits two places away.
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

    /// Gives `self`, which must equal the function `TABLE` of the arguments. AVX-512 recomputes it in one instruction.
    #[inline(always)]
    fn or_fused<const TABLE: i32>(self, _a: Self, _b: Self, _c: Self) -> Self {
        self
    }
}

impl Lanes for wide::u64x2 {
    #[inline(always)]
    fn splat(self, word: u64) -> Self {
        Self::new([word; 2])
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
pub mod x86 {
    use std::arch::x86_64::*;

    use super::{Lanes, Op};

    // SAFETY, for each intrinsic below: `self` exists, and `new` can only be called where the feature is enabled.
    macro_rules! lanes {
        ($type:ident($raw:ty) $feature:literal: $splat:ident $and:ident $or:ident $xor:ident $not_and:ident $up:ident $down:ident $($more:item)?) => {
            #[derive(Clone, Copy)]
            #[repr(transparent)]
            pub struct $type($raw);

            impl $type {
                #[inline]
                #[target_feature(enable = $feature)]
                pub fn new(words: $raw) -> Self {
                    Self(words)
                }
            }

            impl From<$type> for $raw {
                #[inline(always)]
                fn from(vector: $type) -> Self {
                    vector.0
                }
            }

            impl Lanes for $type {
                #[inline(always)]
                fn splat(self, word: u64) -> Self {
                    Self(unsafe { $splat(word as i64) })
                }

                #[inline(always)]
                fn gate(self, op: Op, other: Self) -> Self {
                    Self(unsafe {
                        match op {
                            Op::And => $and(self.0, other.0),
                            Op::Or => $or(self.0, other.0),
                            Op::Xor => $xor(self.0, other.0),
                            Op::AndNot => $not_and(other.0, self.0),
                        }
                    })
                }

                #[inline(always)]
                fn west(self, before: Self) -> Self {
                    Self(unsafe { $or($up::<1>(self.0), $down::<63>(before.0)) })
                }

                #[inline(always)]
                fn east(self, after: Self) -> Self {
                    Self(unsafe { $or($down::<1>(self.0), $up::<63>(after.0)) })
                }

                #[inline(always)]
                fn two_west(self, before: Self) -> Self {
                    Self(unsafe { $or($up::<2>(self.0), $down::<62>(before.0)) })
                }

                #[inline(always)]
                fn two_east(self, after: Self) -> Self {
                    Self(unsafe { $or($down::<2>(self.0), $up::<62>(after.0)) })
                }

                $($more)?
            }
        };
    }

    lanes!(Avx2(__m256i) "avx2": _mm256_set1_epi64x _mm256_and_si256 _mm256_or_si256 _mm256_xor_si256 _mm256_andnot_si256
        _mm256_slli_epi64 _mm256_srli_epi64);

    lanes!(Avx512(__m512i) "avx512f": _mm512_set1_epi64 _mm512_and_si512 _mm512_or_si512 _mm512_xor_si512 _mm512_andnot_si512
        _mm512_slli_epi64 _mm512_srli_epi64
        #[inline(always)]
        fn or_fused<const TABLE: i32>(self, a: Self, b: Self, c: Self) -> Self {
            Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(c.0, b.0, a.0) })
        }
    );
}
