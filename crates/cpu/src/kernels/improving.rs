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

/// How long a rule is stepped before kernels are generated from a circuit that is at hand, and before one is searched for.
const FIRST_WAIT: Duration = Duration::from_millis(2);
const SEARCH_WAIT: Duration = Duration::from_millis(100);
/// On a single core a search takes its time from the stepping, so a short one serves until this much has been stepped.
const LONG_SEARCH_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub enum Stage {
    New,
    /// Nothing is done until the rule has been stepped for this long.
    Waiting(Duration),
    /// A thread is searching for the rule's circuit, which can take half a second.
    Searching(Logic, Arc<OnceLock<Option<Circuit>>>),
    Done,
}

impl Stage {
    pub fn first(can_generate: bool) -> Self {
        if can_generate { Self::New } else { Self::Done }
    }
}

impl RangeOneKernels {
    /// Does what is due for a rule that has been stepped for the time `worked`. Unless it `may_block`, it returns within
    /// a few milliseconds, and a later call finishes the job.
    pub(super) fn improve(&mut self, rule: Rule, worked: Duration, may_block: bool) {
        if matches!(self.stage, Stage::New) && worked >= FIRST_WAIT {
            if let Some(circuit) = notation(&rule).and_then(|notation| named::circuit(&notation)) {
                return self.generate(&rule, &circuit, &[Sides::Apart]);
            }
            let just_counts = rule.table().is_some_and(|table| table.moore_counts().is_some());
            if let Some(circuit) = just_counts.then(|| rule.circuit(Logic::TwoInput, true)).flatten() {
                self.generate(&rule, &circuit, &[Sides::Apart]);
            }
            self.stage = Stage::Waiting(SEARCH_WAIT);
        }
        if matches!(self.stage, Stage::Waiting(wait) if worked >= wait) {
            let has_spare_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
            let is_long = may_block || has_spare_core || worked >= LONG_SEARCH_WAIT;
            let logic = if is_long { Logic::FewestTwoInput } else { Logic::TwoInput };
            let found = Arc::new(OnceLock::new());
            self.stage = Stage::Searching(logic, found.clone());
            if !may_block {
                // If no thread can be had, the first kernels go on serving.
                let _ = std::thread::Builder::new().spawn(move || _ = found.get_or_init(|| rule.circuit(logic, true)));
            }
        }
        if let &Stage::Searching(logic, ref found) = &self.stage
            && let Some(Some(circuit)) =
                if may_block { Some(found.get_or_init(|| rule.circuit(logic, true))) } else { found.get() }.cloned()
        {
            self.generate(&rule, &circuit, &[Sides::Apart, Sides::Joined]);
            if logic == Logic::TwoInput {
                self.stage = Stage::Waiting(LONG_SEARCH_WAIT);
            }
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
