//! A board's past and its present moment: the journal, with checkpoints that shorten a replay.

use std::time::Duration;

use teralife_core::{Engine, Generation, Quadtree};

use super::{
    Edit, InitialState, Patch,
    checkpoints::Checkpoints,
    journal::{EditMark, Journal, JournalEntry, Moment},
};
use crate::Result;

/// The default number of bytes for the journal and the checkpoints together.
pub const DEFAULT_BUDGET: u64 = 256 << 20;
/// The journal may always have this many bytes, whatever the budget.
const LEAST_JOURNAL: u64 = 16 << 20;

pub struct Timeline {
    pub(super) journal: Journal,
    checkpoints: Checkpoints,
    pub(super) now: Moment,
    budget: u64,
    /// Whether what is recorded next goes on with the last entry, as a run's slices and a stroke's pieces do.
    pub(super) is_open: bool,
}

impl Timeline {
    pub(super) fn new(start: InitialState, budget: Option<u64>) -> Self {
        Self {
            journal: Journal::new(start),
            checkpoints: Checkpoints::default(),
            now: Moment::default(),
            budget: budget.unwrap_or(0),
            is_open: false,
        }
    }

    pub fn generation(&self) -> Generation {
        self.journal.generation(self.now)
    }

    pub fn bytes(&self) -> u64 {
        self.journal.bytes() + self.checkpoints.bytes()
    }

    /// The state that the present board grew from.
    pub fn origin(&self) -> &InitialState {
        self.journal.origin(self.now).1
    }

    /// Gives what has been done since [`Self::origin`]: whole entries, and the generations of an unfinished run.
    pub fn since_origin(&self) -> (impl Iterator<Item = &JournalEntry>, u64) {
        let indices = self.journal.origin(self.now).0.entries..self.now.entries;
        (indices.map(|index| self.journal.entry(index)), self.now.generations)
    }

    /// Describes the seed and all else that the cells follow from, if the board is a soup that has only been run.
    pub fn soup_description(&self) -> Option<String> {
        let InitialState { spec, soup, pattern, .. } = self.origin();
        let is_edited = self.since_origin().0.any(|entry| matches!(entry, JournalEntry::Edit { .. }));
        let (soup, area) = soup.filter(|_| pattern.is_none() && !is_edited)?;
        Some(format!(
            "seed {}, density {}, {}x{} with symmetry {}, on {}{}",
            soup.seed,
            soup.density,
            area.width,
            area.height,
            soup.symmetry.name(),
            spec.rule,
            spec.suffix()
        ))
    }

    /// Gives the first and the last generation that can be rewound to.
    pub fn span(&self) -> (Generation, Generation) {
        (self.origin().generation, self.journal.generation(self.journal.finish(self.now)))
    }

    /// Gives the mark of the edits at the timeline's end, since a rewind does not give up later edits.
    pub fn edits(&self) -> EditMark {
        self.journal.edits(self.journal.finish(self.now))
    }

    pub fn can_undo(&self) -> bool {
        self.undo_target().is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.redo_target().is_some()
    }

    pub(super) fn undo_target(&self) -> Option<Moment> {
        self.now.entries.checked_sub(usize::from(self.now.generations == 0)).map(Moment::after)
    }

    pub(super) fn redo_target(&self) -> Option<Moment> {
        (self.now < self.journal.end()).then(|| Moment::after(self.now.entries + 1))
    }

    pub(super) fn moment_of(&self, generation: Generation) -> Moment {
        self.journal.moment_of(generation, self.now)
    }

    /// The edit that takes the board straight back to `target`, if one was kept.
    pub(super) fn inverse_that_reaches(&self, target: Moment) -> Option<&Edit> {
        let is_one_back = Moment::after(target.entries + 1) == self.now && target.generations == 0;
        match is_one_back.then(|| self.journal.entry(target.entries))? {
            JournalEntry::Edit { inverse, .. } => inverse.as_deref(),
            JournalEntry::Run(_) => None,
        }
    }

    /// The latest moment up to `target` that can be restored without stepping.
    pub(super) fn nearest(&self, target: Moment) -> Moment {
        let checkpoint = self.checkpoints.latest(target).map_or(Moment::default(), |found| found.moment);
        self.journal.origin(target).0.max(checkpoint)
    }

    /// Gives the board at a moment that [`Self::nearest`] has found. The checkpoint's cells go on top of it.
    pub(super) fn initial_state_at(&self, moment: Moment) -> InitialState {
        match self.checkpoints.at(moment) {
            Some(found) => {
                InitialState { generation: self.journal.generation(moment), ..InitialState::empty(found.spec) }
            }
            None => self.journal.origin(moment).1.clone(),
        }
    }

    pub(super) fn strips_at(&self, moment: Moment) -> &[Patch] {
        self.checkpoints.at(moment).map_or(&[], |found| &found.strips)
    }

    pub(super) fn tree_at(&self, moment: Moment) -> Option<&Quadtree> {
        self.checkpoints.at(moment)?.tree.as_ref()
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.journal.bytes() > self.budget.max(LEAST_JOURNAL)
    }

    fn room(&self) -> u64 {
        self.budget.saturating_sub(self.journal.bytes())
    }

    pub(super) fn record_run(&mut self, generations: u64, took: Duration, engine: &dyn Engine) {
        self.checkpoints.add_work(took);
        if generations > 0 {
            self.record(JournalEntry::Run(generations), self.generation().plus(generations));
            self.checkpoints.consider(engine, self.now, self.room());
        }
    }

    pub(super) fn record_edit(&mut self, edit: Edit, inverse: Option<Edit>) {
        let reaches = if let Edit::Restart(initial) = &edit { initial.generation } else { self.generation() };
        self.record(JournalEntry::Edit { edit: Box::new(edit), inverse: inverse.map(Box::new) }, reaches);
        self.checkpoints.shrink_to(self.room());
    }

    fn record(&mut self, entry: JournalEntry, reaches: Generation) {
        let before = self.now;
        self.checkpoints.forget_after(before);
        self.journal.record(before, entry, reaches);
        let between = Moment::after(self.journal.end().entries - 1);
        self.checkpoints.rename(before, between);
        let run_so_far = between.entries.checked_sub(1).and_then(|last| match self.journal.entry(last) {
            JournalEntry::Run(length) => Some(Moment { entries: last, generations: *length }),
            JournalEntry::Edit { .. } => None,
        });
        if std::mem::replace(&mut self.is_open, true) && self.journal.merge_last() {
            match run_so_far {
                Some(moment) => self.checkpoints.rename(between, moment),
                None => self.checkpoints.forget_after(Moment::after(between.entries - 1)),
            }
        }
        self.now = self.journal.end();
    }

    pub(super) fn begin_checkpoint(&mut self, engine: &dyn Engine) {
        self.checkpoints.begin(engine.spec(), self.now);
    }

    pub(super) fn is_taking_checkpoint(&self) -> bool {
        self.checkpoints.is_busy()
    }

    pub(super) fn proceed_with_checkpoint(&mut self, engine: &dyn Engine, budget: Duration) -> Result<()> {
        self.checkpoints.proceed(engine, self.now, self.room(), budget)
    }
}
