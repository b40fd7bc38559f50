//! The code that steps a few rows of cells by one generation, and the choice of the fastest for a rule. The dense
//! stepper and the tiles both use these kernels.

pub mod chunk;
mod counting;
#[cfg(target_arch = "x86_64")]
mod generated;
#[cfg(target_arch = "x86_64")]
mod improving;
mod interpreter;
pub mod lanes;
mod layered;
#[cfg(target_arch = "x86_64")]
mod lookup;
mod named;
pub mod paired;
mod phases;
mod simd;
mod tree;

use std::{sync::Arc, time::Duration};

use teralife_core::{
    Rule,
    rule::{
        Family, Neighbourhood,
        marked::Marks,
        range::RangeRule,
        table::{
            TableRule,
            circuit::{Circuit, Logic},
        },
        tree::Lookup,
    },
};

use chunk::{BATCH, Chunk, PITCH, ROWS};
use interpreter::Program;
use layered::{History, OneQuestion};
use paired::PairedLife;

pub use phases::PhaseKernels;
pub use simd::{Compiled, Simd};

/// Roughly how many times slower than Life a tree is, and so is each block of a table that is held as masks.
const TREE_SLOWNESS: u32 = 200;

/// Steps an even number of rows of some words, as `RangeOneKernels::step_windows` does.
type WindowKernel = Arc<dyn Fn(&[u64], &mut [u64], usize, usize) + Send + Sync>;

#[derive(Clone)]
pub enum Kernel {
    /// The kernels of a rule of range 1, which step a chunk at a time.
    InChunks(RangeOneKernels),
    Range(&'static RangeRule, Simd),
}

#[derive(Clone)]
pub struct RangeOneKernels {
    pub simd: Simd,
    /// Roughly how many times slower than Life the rule is to step.
    pub slowness: u32,
    pub plain: Compiled,
    /// The kernel for lines that `paired.rs` has rearranged. Only Life has one.
    pub paired: Option<Compiled>,
    for_windows: Option<WindowKernel>,
    #[cfg(target_arch = "x86_64")]
    stage: improving::Stage,
}

impl RangeOneKernels {
    /// Steps an even number of `rows` in which each of the `words` words is a tile's window. The slices are as a
    /// [`Chunk`]'s, with room for the rows rounded up to a batch.
    #[inline]
    pub fn step_windows(&self, from: &[u64], to: &mut [u64], planes: usize, rows: usize, words: usize) {
        if let Some(kernel) = &self.for_windows {
            return kernel(from, to, rows, words);
        }
        for first in (0..rows).step_by(ROWS) {
            let at = first * planes * PITCH;
            let rows = ROWS.min(rows - first).next_multiple_of(BATCH);
            (self.plain)(Chunk::new(&from[at..], &mut to[at..], planes, rows, words));
        }
    }
}

/// The text by which a named rule's kernel is found. A rule from a file has none, as it may have taken any name.
fn notation(rule: &Rule) -> Option<String> {
    rule.file_text().is_none().then(|| rule.to_string())
}

impl Kernel {
    pub fn new(simd: Simd, rule: &Rule) -> Self {
        let compiled = notation(rule).and_then(|notation| named::kernel(simd, &notation));
        #[cfg(target_arch = "x86_64")]
        let stage = improving::Stage::first(rule.has_circuit() && simd.can_generate());
        let interpreted = || rule.circuit(Logic::TwoInput, true).map(|circuit| simd.compile(Program::new(&circuit)));
        let plain = match *rule.family() {
            Family::Range(rule) => return Self::Range(rule, simd),
            Family::Alternating([even, _]) => return Self::new(simd, even),
            _ if compiled.is_some() => compiled,
            Family::Table(table) | Family::Wolfram(table, _) => Some(for_table(simd, &table)),
            Family::Marked(rule)
                if (rule.marks, rule.plain.neighbourhood) == (Marks::History, Neighbourhood::Moore) =>
            {
                Some(simd.compile(History(for_table(simd, &rule.plain))))
            }
            Family::Marked(_) => None,
            Family::Tree(rule) => match rule.counting.as_ref().map(|counting| counting.one_question()) {
                Some(Some((question, counted, next))) => {
                    Some(simd.compile(OneQuestion { question: for_table(simd, question), counted, next }))
                }
                Some(None) => None,
                None => Some(Arc::new(move |chunk: Chunk| tree::step(rule, simd, chunk)) as Compiled),
            },
        };
        let is_paired = *rule == Rule::default() && !simd.has_three_input_logic();
        let slowness = match rule.lookup() {
            _ if rule.has_circuit() => 1,
            Some(Lookup::Masks(masks)) => TREE_SLOWNESS * masks.blocks().max(1) as u32,
            _ => TREE_SLOWNESS,
        };
        Self::InChunks(RangeOneKernels {
            simd,
            slowness,
            plain: plain.or_else(interpreted).expect("a rule with no kernel of its own has a circuit"),
            paired: is_paired.then(|| simd.compile(PairedLife)),
            for_windows: None,
            #[cfg(target_arch = "x86_64")]
            stage,
        })
    }

    pub fn of_range_one(&self) -> Option<&RangeOneKernels> {
        if let Self::InChunks(kernels) = self { Some(kernels) } else { None }
    }

    /// Roughly how many times slower than Life the rule is to step.
    pub fn slowness(&self) -> u32 {
        match self {
            Self::InChunks(kernels) => kernels.slowness,
            Self::Range(rule, _) => 16 + 2 * rule.sums()[0].spans.len() as u32,
        }
    }

    /// Moves on to faster kernels for `rule`, if it has been stepped for long enough or is about to be.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only x86-64 has generated kernels"))]
    pub fn improve(&mut self, rule: Rule, worked: Duration, may_block: bool) {
        #[cfg(target_arch = "x86_64")]
        if let Self::InChunks(kernels) = self {
            kernels.improve(rule, worked, may_block);
        }
    }
}

fn for_table(simd: Simd, rule: &TableRule) -> Compiled {
    native(simd, rule).unwrap_or_else(|| simd.compile(Program::new(&Circuit::new(&rule.transposed()))))
}

/// A kernel for `rule` that is faster than the interpreter, if there is one.
fn native(simd: Simd, rule: &TableRule) -> Option<Compiled> {
    let counts = rule.moore_counts().filter(|_| rule.states == 2);
    let found = named::kernel(simd, &rule.to_string()).or_else(|| counts.map(|counts| simd.compile(counts)));
    #[cfg(target_arch = "x86_64")]
    let found = found.or_else(|| simd.lookup(rule));
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use teralife_core::rule::{Counts, Neighbourhood};

    #[test]
    fn no_life_like_rule_takes_the_interpreter_on_any_instruction_set() {
        for simd in Simd::available() {
            for counts in (0..1 << 18).step_by(7).map(Counts::from_bits) {
                let rule = TableRule::totalistic(counts, Neighbourhood::Moore, 2);
                assert!(native(simd, &rule).is_some(), "{rule} with {simd}");
            }
        }
    }
}
