//! Replaces a rule's first kernels with generated ones, once the rule has run for long enough to repay that.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use teralife_core::{
    Rule,
    rule::table::circuit::{Circuit, Logic},
};

use super::{RangeOneKernels, generated::Sides, named, notation};

/// How long a rule is stepped before its kernels are generated. A named rule's circuit is known, so they cost little.
const NAMED_RULE_WAIT: Duration = Duration::from_millis(2);
const OTHER_RULE_WAIT: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub enum Stage {
    /// Nothing is done until the rule has been stepped for this long.
    Waiting(Duration),
    /// A thread is searching for the rule's circuit, which can take half a second.
    Searching(Arc<OnceLock<Option<Circuit>>>),
    Done,
}

impl Stage {
    pub fn first(can_generate: bool, is_named: bool) -> Self {
        if can_generate { Self::Waiting(if is_named { NAMED_RULE_WAIT } else { OTHER_RULE_WAIT }) } else { Self::Done }
    }
}

impl RangeOneKernels {
    /// Does what is due for a rule that has been stepped for the time `worked`. Unless it `may_block`, it returns within
    /// a few milliseconds, and a later call finishes the job.
    pub(super) fn improve(&mut self, rule: Rule, worked: Duration, may_block: bool) {
        let search = move || rule.circuit(Logic::FewestTwoInput, true);
        if matches!(self.stage, Stage::Waiting(wait) if worked >= wait) {
            if let Some(circuit) = notation(&rule).and_then(|notation| named::circuit(&notation)) {
                return self.generate(&rule, &circuit, &[Sides::Apart]);
            }
            let found = Arc::new(OnceLock::new());
            self.stage = Stage::Searching(found.clone());
            if !may_block {
                // If no thread can be had, the first kernels go on serving.
                let _ = std::thread::Builder::new().spawn(move || _ = found.get_or_init(search));
            }
        }
        if let Stage::Searching(found) = &self.stage
            && let Some(Some(circuit)) = if may_block { Some(found.get_or_init(search)) } else { found.get() }.cloned()
        {
            self.generate(&rule, &circuit, &[Sides::Apart, Sides::Joined]);
        }
    }

    fn generate(&mut self, rule: &Rule, circuit: &Circuit, kinds: &[Sides]) {
        self.stage = Stage::Done;
        if self.simd.is_lookup_faster(rule, circuit) {
            return;
        }
        for &sides in kinds {
            let Some(code) = self.simd.generate(circuit, sides) else { continue };
            let step = move |from: &[u64], to: &mut [u64], rows, words| code.step(from, to, rows, words);
            match sides {
                Sides::Apart => self.for_windows = Some(Arc::new(step)),
                Sides::Joined => self.plain = Arc::new(move |chunk| chunk.step_with(&step)),
            }
        }
    }
}
