//! Moves the board along its timeline, and makes the engine's cells follow.

use std::time::Duration;

use teralife_core::{Blend, Engine, Error as CoreError, Progress};

use super::{Edit, Held, JournalEntry, Patch, Simulation, journal::Moment};
use crate::Result;

/// Making or moving a cell takes about as long as this many updates of the cell.
pub const MOVING: u64 = 64;
/// This many cell updates take a core about a tenth of a second.
const NOTICEABLE: u64 = 1 << 33;

/// Where the board was before a task that may yet be cancelled.
pub struct WayBack {
    moment: Moment,
    standing: usize,
    /// A copy of the cells, where replaying them would take long and there is memory for one.
    pub copy: Option<Box<dyn Engine>>,
}

impl Simulation {
    /// About how many cell updates it takes to bring the cells from `held` to `target`.
    fn work_to_reach(&self, held: Held, target: Moment) -> u64 {
        let (from, restoring) = match self.place_on_the_way(held, target) {
            Some(moment) => (moment, 0),
            None => (self.timeline.nearest(target), MOVING),
        };
        let generations = self.timeline.journal.generation(from).until(self.timeline.journal.generation(target));
        self.engine.stored_cells().saturating_mul(generations.saturating_add(restoring))
    }

    /// Gives the moment that the cells are at, if going on from that moment is the shortest way to `target`.
    fn place_on_the_way(&self, held: Held, target: Moment) -> Option<Moment> {
        let Held::At(moment) = held else { return None };
        (self.timeline.nearest(target)..=target).contains(&moment).then_some(moment)
    }

    /// Notes where the board is, so that a task of `work` cell updates can be cancelled. A long task gets a copy too.
    pub(super) fn keep_way_back(&mut self, work: u64, progress: &Progress) -> Result<()> {
        let moment = self.timeline.now;
        let has_budget = self.config.timeline_budget.is_some_and(|budget| budget > 0);
        let is_worth_a_copy = has_budget && work > NOTICEABLE && self.work_to_reach(Held::Spoilt, moment) > NOTICEABLE;
        let copy = match is_worth_a_copy.then(|| self.engine.snapshot(progress)).transpose() {
            Err(CoreError::Memory { .. }) => None,
            copy => copy?,
        };
        self.way_back = Some(WayBack { moment, standing: self.timeline.journal.standing, copy });
        Ok(())
    }

    pub(super) fn go_back(&mut self) {
        let Some(WayBack { moment, standing, copy }) = self.way_back.take() else { return };
        self.timeline.now = moment;
        self.timeline.journal.standing = standing;
        if let Some(copy) = copy.filter(|_| self.is_behind()) {
            self.engine = copy;
            self.held = Held::At(moment);
        }
    }

    pub(super) fn seek(&mut self, target: Moment, progress: &Progress) -> Result<()> {
        self.close_entry();
        let inverse = self.timeline.inverse_that_reaches(target).cloned();
        let work = if inverse.is_some() { 0 } else { self.work_to_reach(self.held, target) };
        self.keep_way_back(work, progress)?;
        if let Some(inverse) = inverse {
            self.redo_edit(&inverse, target, progress)?;
        }
        self.timeline.now = target;
        Ok(())
    }

    /// Carries out an undo or a redo. After an undo, the timeline ends at `target`.
    pub(super) fn retrace(&mut self, target: Option<Moment>, progress: &Progress) -> Result<()> {
        let Some(target) = target else { return Ok(()) };
        let kept = if target < self.timeline.now { 0 } else { self.timeline.journal.standing };
        self.seek(target, progress)?;
        self.timeline.journal.standing = kept.max(target.entries);
        Ok(())
    }

    /// Takes the cells one entry, or about `budget`, nearer to the present.
    pub(super) fn replay(&mut self, budget: Duration, progress: &Progress) -> Result<()> {
        let target = self.timeline.now;
        let Some(at) = self.place_on_the_way(self.held, target) else { return self.restore(target, progress) };
        let journal = &self.timeline.journal;
        let first = journal.generation(self.timeline.nearest(target));
        progress.report(first.until(journal.generation(at)), first.until(journal.generation(target)))?;

        let next = Moment::after(at.entries + 1);
        match journal.entry(at.entries) {
            JournalEntry::Edit { edit, .. } => self.redo_edit(&edit.clone(), next, progress)?,
            &JournalEntry::Run(length) => {
                let end = if next <= target { length } else { target.generations };
                let now = journal.generation(at);
                let generations = at.generations + self.step_engine(now, end - at.generations, budget)?;
                self.held = Held::At(if generations == length { next } else { Moment { generations, ..at } });
            }
        }
        Ok(())
    }

    /// Applies an edit that is in the journal already, and that takes the cells to `reached`.
    fn redo_edit(&mut self, edit: &Edit, reached: Moment, progress: &Progress) -> Result<()> {
        self.held = Held::Spoilt;
        self.engine.set_generation(self.timeline.journal.generation(reached));
        edit.apply(&mut self.engine, &self.config.factory, progress)?;
        self.held = Held::At(reached);
        Ok(())
    }

    /// Puts the cells at the latest moment up to `target` that takes no stepping.
    fn restore(&mut self, target: Moment, progress: &Progress) -> Result<()> {
        let moment = self.timeline.nearest(target);
        let initial = self.timeline.initial_state_at(moment);
        if self.held == Held::Nothing && initial.spec == self.spec() {
            self.held = Held::Spoilt;
            initial.load(&mut *self.engine, progress)?;
        } else if !self.timeline.strips_at(moment).is_empty() && initial.spec.has_layout_of(&self.spec()) {
            // A restart would shrink a board that has grown, only for the checkpoint to grow it again.
            self.held = Held::Spoilt;
            initial.reload(&mut *self.engine, progress)?;
        } else {
            self.redo_edit(&Edit::Restart(initial), moment, progress)?;
            self.held = Held::Spoilt;
        }
        let strips = self.timeline.strips_at(moment);
        Patch::bounds_of(strips).map_or(Ok(()), |bounds| self.engine.reserve(bounds, progress))?;
        Patch::write_all(strips, &mut *self.engine, Blend::Replace, progress)?;
        self.timeline.tree_at(moment).map_or(Ok(()), |tree| self.engine.write_tree(tree.copied(), progress))?;
        self.held = Held::At(moment);
        Ok(())
    }
}
