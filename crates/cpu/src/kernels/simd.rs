//! The choice among instruction sets at run time.

use std::{fmt, sync::Arc};

#[cfg(target_arch = "x86_64")]
use teralife_core::{Rule, rule::table::circuit::Circuit};

#[cfg(target_arch = "x86_64")]
use super::generated::{Generated, Sides, Vectors};
use super::{chunk::Chunk, lanes::Lanes};

/// Code that steps a chunk by one generation, with vectors of any width.
pub trait VectorKernel: Send + Sync + 'static {
    /// `zero` says which vectors to use, and proves that the processor has them.
    fn step<V: Lanes>(&self, zero: V, chunk: Chunk);
}

pub type Compiled = Arc<dyn Fn(Chunk) + Send + Sync>;

/// An instruction set that this processor has. Only [`Simd::available`] makes one, so a value is proof of support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    /// AVX-512 with funnel shifts and byte permutations.
    #[cfg(target_arch = "x86_64")]
    Avx512Vbmi2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// NEON on Arm, SSE2 on x86-64, and plain words elsewhere.
    Baseline,
}

impl Simd {
    /// The instruction sets that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512Vbmi2, x86::has_vbmi2()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, is_x86_feature_detected!("avx512f")),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, is_x86_feature_detected!("avx2")),
            (Set::Baseline, true),
        ];
        sets.into_iter().filter_map(|(set, present)| present.then_some(Self(set)))
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Set::Baseline))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn has_avx2(self) -> bool {
        self.0 != Set::Baseline
    }

    pub(super) fn has_three_input_logic(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512Vbmi2 | Set::Avx512 => true,
            _ => false,
        }
    }

    /// A kernel that looks each cell up in the rule's table, where that can be done fast.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn lookup(self, rule: &teralife_core::rule::table::TableRule) -> Option<Compiled> {
        use super::lookup::Lookup;
        let step: unsafe fn(&Lookup, Chunk) = match (self.0, rule.states) {
            (Set::Avx512Vbmi2, 2) => Lookup::with_vbmi2::<true>,
            (Set::Avx512Vbmi2, _) => Lookup::with_vbmi2::<false>,
            // A von Neumann rule's circuit is so small that the interpreter is faster than an AVX2 lookup.
            _ if rule.neighbourhood == teralife_core::rule::Neighbourhood::VonNeumann => return None,
            (Set::Avx512 | Set::Avx2, 2) => Lookup::with_avx2::<true>,
            (Set::Avx512 | Set::Avx2, _) => Lookup::with_avx2::<false>,
            (Set::Baseline, _) => return None,
        };
        let kernel = Lookup::new(rule);
        // SAFETY: `available` detected the features that `step` enables. AVX-512 includes AVX2.
        Some(Arc::new(move |chunk| unsafe { step(&kernel, chunk) }))
    }

    /// Whether kernels can be generated for this set while the program runs.
    pub fn can_generate(self) -> bool {
        self.0 != Set::Baseline
    }

    /// Whether [`Self::lookup`] beats machine code for the rule's `circuit`. A lookup costs the same for every rule.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn is_lookup_faster(self, rule: &Rule, circuit: &Circuit) -> bool {
        let most_functions = 50 + 6 * (circuit.outputs.len() - 1);
        self.0 == Set::Avx512Vbmi2 && rule.table().is_some() && circuit.fused().functions() > most_functions
    }

    #[cfg(target_arch = "x86_64")]
    pub(super) fn generate(self, circuit: &Circuit, sides: Sides) -> Option<Generated> {
        let vectors = match self.0 {
            Set::Avx512Vbmi2 | Set::Avx512 => Vectors::Avx512,
            Set::Avx2 => Vectors::Avx2,
            Set::Baseline => return None,
        };
        // SAFETY: `available` detected these vectors.
        let generated = unsafe { Generated::new(circuit, vectors, sides) };
        generated.inspect_err(|error| tracing::info!(%error, "no kernel is generated, so a general one is kept")).ok()
    }

    /// Four rows of four words with rows and columns exchanged. It is quick within [`Self::vectorised`].
    #[inline(always)]
    pub(crate) fn transposed(self, square: [[u64; 4]; 4]) -> [[u64; 4]; 4] {
        match self.0 {
            Set::Baseline => std::array::from_fn(|column| square.map(|row| row[column])),
            // SAFETY: `available` detected AVX2, which AVX-512 includes.
            #[cfg(target_arch = "x86_64")]
            _ => bytemuck::cast(unsafe { x86::transposed(bytemuck::cast(square)) }),
        }
    }

    /// A word with a bit for each byte, set if the byte is negative. It is quick within [`Self::vectorised`].
    #[inline(always)]
    pub(crate) fn signs(self, bytes: [i8; 64]) -> u64 {
        match self.0 {
            Set::Baseline => {
                let sixteens = bytemuck::cast::<_, [wide::i8x16; 4]>(bytes).into_iter();
                sixteens.rfold(0, |word, sixteen| word << 16 | u64::from(sixteen.move_mask() as u16))
            }
            // SAFETY: `available` detected AVX2, which AVX-512 includes.
            #[cfg(target_arch = "x86_64")]
            _ => unsafe { x86::signs(bytemuck::cast(bytes)) },
        }
    }

    /// A byte of 0 or 1 for each bit of the word. It is quick within [`Self::vectorised`].
    #[inline(always)]
    pub(crate) fn spread(self, word: u64) -> [u8; 64] {
        match self.0 {
            Set::Baseline => bytemuck::cast(word.to_le_bytes().map(teralife_core::bits::spread_to_bytes)),
            // SAFETY: `available` detected AVX2, which AVX-512 includes.
            #[cfg(target_arch = "x86_64")]
            _ => bytemuck::cast(unsafe { [x86::spread(word as u32), x86::spread((word >> 32) as u32)] }),
        }
    }

    /// Runs `work` with AVX2 enabled if this set includes it, so that the compiler can vectorise the loops of `work`.
    #[inline(always)]
    pub(crate) fn vectorised(self, work: impl FnOnce()) {
        match self.0 {
            Set::Baseline => work(),
            // SAFETY: `available` detected AVX2, which AVX-512 includes.
            #[cfg(target_arch = "x86_64")]
            _ => unsafe { x86::within_avx2(work) },
        }
    }

    /// Like [`Self::vectorised`], and lets the compiler fuse logic into AVX-512's functions of three inputs.
    #[inline(always)]
    pub(crate) fn with_three_input_logic(self, work: impl FnOnce()) {
        match self.0 {
            // SAFETY: `available` detected the features that `within_avx512` enables.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512Vbmi2 => unsafe { x86::within_avx512(work) },
            _ => self.vectorised(work),
        }
    }

    pub(super) fn compile(self, kernel: impl VectorKernel) -> Compiled {
        match self.0 {
            // SAFETY: `available` detected the features that each of the three functions below enables.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512Vbmi2 => Arc::new(move |chunk| unsafe { x86::with_vbmi2(&kernel, chunk) }),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => Arc::new(move |chunk| unsafe { x86::with_avx512(&kernel, chunk) }),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => Arc::new(move |chunk| unsafe { x86::with_avx2(&kernel, chunk) }),
            Set::Baseline => Arc::new(move |chunk| kernel.step(wide::u64x2::ZERO, chunk)),
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512Vbmi2 => "AVX-512 VBMI2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "AVX2",
            Set::Baseline if cfg!(target_arch = "aarch64") => "NEON",
            Set::Baseline => "portable",
        })
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Chunk, VectorKernel};
    use crate::kernels::lanes::x86::{Avx2, Avx512};

    pub fn has_vbmi2() -> bool {
        is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
    }

    #[target_feature(enable = "avx512f,avx512vbmi2")]
    pub fn with_vbmi2(kernel: &impl VectorKernel, chunk: Chunk) {
        kernel.step(Avx512::new(_mm512_setzero_si512()), chunk);
    }

    #[target_feature(enable = "avx512f")]
    pub fn with_avx512(kernel: &impl VectorKernel, chunk: Chunk) {
        kernel.step(Avx512::new(_mm512_setzero_si512()), chunk);
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn transposed([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
        let even = [_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d)];
        let odd = [_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d)];
        [
            _mm256_permute2x128_si256::<0x20>(even[0], even[1]),
            _mm256_permute2x128_si256::<0x20>(odd[0], odd[1]),
            _mm256_permute2x128_si256::<0x31>(even[0], even[1]),
            _mm256_permute2x128_si256::<0x31>(odd[0], odd[1]),
        ]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn signs([low, high]: [__m256i; 2]) -> u64 {
        u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn spread(bits: u32) -> __m256i {
        const EIGHT: i64 = 0x0101_0101_0101_0101;
        let copies =
            _mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), _mm256_set_epi64x(3 * EIGHT, 2 * EIGHT, EIGHT, 0));
        let own_bits = _mm256_and_si256(copies, _mm256_set1_epi64x(0x8040_2010_0804_0201u64 as i64));
        _mm256_min_epu8(own_bits, _mm256_set1_epi8(1))
    }

    #[target_feature(enable = "avx2")]
    pub fn within_avx2(work: impl FnOnce()) {
        work();
    }

    #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512vbmi")]
    pub fn within_avx512(work: impl FnOnce()) {
        work();
    }

    #[target_feature(enable = "avx2")]
    pub fn with_avx2(kernel: &impl VectorKernel, chunk: Chunk) {
        kernel.step(Avx2::new(_mm256_setzero_si256()), chunk);
    }
}
