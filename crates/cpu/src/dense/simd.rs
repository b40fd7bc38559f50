//! The choice among instruction sets at run time.

use std::{fmt, sync::Arc};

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

    /// Runs `work` with AVX2 enabled if this set includes it, so that the compiler can vectorise the loops of `work`.
    #[inline(always)]
    pub(super) fn vectorised(self, work: impl FnOnce()) {
        match self.0 {
            Set::Baseline => work(),
            // SAFETY: `available` detected AVX2, which AVX-512 includes.
            #[cfg(target_arch = "x86_64")]
            _ => unsafe { x86::within_avx2(work) },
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
    use std::arch::x86_64::{_mm256_setzero_si256, _mm512_setzero_si512};

    use super::{Chunk, VectorKernel};
    use crate::dense::lanes::x86::{Avx2, Avx512};

    pub fn has_vbmi2() -> bool {
        is_x86_feature_detected!("avx512f")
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

    #[target_feature(enable = "avx2")]
    pub fn within_avx2(work: impl FnOnce()) {
        work();
    }

    #[target_feature(enable = "avx2")]
    pub fn with_avx2(kernel: &impl VectorKernel, chunk: Chunk) {
        kernel.step(Avx2::new(_mm256_setzero_si256()), chunk);
    }
}
