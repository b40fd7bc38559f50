//! The kernels of a board's even and odd generations.

use std::time::Duration;

use teralife_core::Rule;

use super::{Kernel, RangeOneKernels, Simd};

#[derive(Clone)]
pub struct PhaseKernels {
    pub simd: Simd,
    pub rules: [Rule; 2],
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only x86-64 has code for Life alone"))]
    pub is_life: bool,
    /// One kernel for each rule, or just one if the rules are the same.
    kernels: Vec<Kernel>,
}

impl PhaseKernels {
    pub fn new(simd: Simd, rules: [Rule; 2]) -> Self {
        let different = if rules[0] == rules[1] { &rules[..1] } else { &rules };
        let kernels = different.iter().map(|rule| Kernel::new(simd, rule)).collect();
        Self { simd, rules, is_life: rules == [Rule::default(); 2], kernels }
    }

    pub fn alternate(&self) -> bool {
        self.kernels.len() == 2
    }

    #[inline]
    pub fn of_phase(&self, phase: usize) -> &Kernel {
        &self.kernels[phase.min(self.kernels.len() - 1)]
    }

    pub fn are_of_range_one(&self) -> bool {
        self.kernels[0].of_range_one().is_some()
    }

    /// # Panics
    /// Unless the kernels [are of range 1](Self::are_of_range_one).
    #[inline]
    pub fn of_range_one(&self, phase: usize) -> &RangeOneKernels {
        self.of_phase(phase).of_range_one().expect("range rules have a stepper of their own")
    }

    /// Calls [`Kernel::improve`] on each.
    pub fn improve(&mut self, worked: Duration, may_block: bool) {
        self.kernels.iter_mut().zip(self.rules).for_each(|(kernel, rule)| kernel.improve(rule, worked, may_block));
    }
}
