//! Chooses the fastest kernel that there is for a rule.

use std::sync::Arc;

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
    },
};

use super::{
    interpreter::Program,
    layered::{History, OneQuestion},
    named,
    paired::PairedLife,
    simd::{Compiled, Simd},
    tree,
};

#[derive(Clone)]
pub enum Kernel {
    /// The kernels of a rule of range 1, which step a chunk at a time.
    InChunks(Kernels),
    Range(&'static RangeRule, Simd),
}

#[derive(Clone)]
pub struct Kernels {
    pub plain: Compiled,
    /// The kernel for lines that `paired.rs` has rearranged. Only Life has one.
    pub paired: Option<Compiled>,
}

impl Kernel {
    pub fn new(simd: Simd, rule: &Rule) -> Self {
        let compiled = named::kernel(simd, &rule.to_string()).filter(|_| rule.file_text().is_none());
        let interpreted = || rule.circuit(Logic::TwoInput, true).map(|circuit| simd.compile(Program::new(&circuit)));
        let plain = match *rule.family() {
            Family::Range(rule) => return Self::Range(rule, simd),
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
                None => Some(Arc::new(|chunk: super::chunk::Chunk| tree::step(&rule.lookup, chunk)) as Compiled),
            },
        };
        let is_paired = *rule == Rule::default() && !simd.has_three_input_logic();
        Self::InChunks(Kernels {
            plain: plain.or_else(interpreted).expect("a rule with no kernel of its own has a circuit"),
            paired: is_paired.then(|| simd.compile(PairedLife)),
        })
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
