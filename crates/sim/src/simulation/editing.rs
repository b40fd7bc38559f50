//! Applies edits to the present cells, and records them.

use teralife_core::{Bitmap, Blend, Bounds, Coord, EngineKind, Progress};
use teralife_formats::Pattern;

use super::{Edit, Held, Simulation, replay};
use crate::Result;

impl Simulation {
    /// An edit that fails or is cancelled leaves the board as it was, though its cells may have to catch up.
    pub fn edit(&mut self, edit: Edit, progress: &Progress) -> Result<()> {
        self.edit_with_inverse(&edit, None, progress)
    }

    /// Reads the cells of a small rectangle once, for `change` to alter and for an undo to put back.
    pub fn alter(&mut self, bounds: Bounds, change: impl FnOnce(&mut Bitmap), progress: &Progress) -> Result<()> {
        let mut cells = self.read(bounds)?;
        let inverse = Edit::put(bounds.corner(), &cells, Blend::Replace)?;
        change(&mut cells);
        self.edit_with_inverse(&Edit::put(bounds.corner(), &cells, Blend::Replace)?, Some(inverse), progress)
    }

    /// Writes cells as [`Edit::Put`] does, but packs them only if the journal needs them.
    pub fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) -> Result<()> {
        if self.needs_journal() || self.is_behind() {
            return self.edit(Edit::put(at, cells, blend)?, &Progress::new());
        }
        self.engine.reserve(Bounds::of_area(cells.area()).shifted(at), &Progress::new())?;
        Ok(self.engine.write(at, cells, blend)?)
    }

    fn edit_with_inverse(&mut self, edit: &Edit, inverse: Option<Edit>, progress: &Progress) -> Result<()> {
        self.cancel();
        progress.check()?;
        let applied = self.with_present_cells(progress, |simulation| simulation.apply(edit, inverse.clone(), progress));
        applied.map_err(|error| error.at(self.generation())).inspect_err(|_| self.cancel())
    }

    /// Whether edits are recorded. Cells in main memory cannot be lost, so their edits are kept only for going back.
    fn needs_journal(&self) -> bool {
        let may_move_to_card = self.engine.holder().is_some() && self.config.factory.kind == EngineKind::Auto;
        self.config.timeline_budget.is_some() || self.gpu().is_some() || may_move_to_card
    }

    fn apply(&mut self, edit: &Edit, inverse: Option<Edit>, progress: &Progress) -> Result<()> {
        let can_go_back = self.config.timeline_budget.is_some();
        let needs_journal = self.needs_journal();
        // A stroke that erases can wander further than a board may grow, so each patch gets its room in its turn.
        let first_room =
            if let Edit::Put(patches, _) = edit { patches.first().map(|patch| patch.bounds) } else { edit.bounds() };
        first_room.map_or(Ok(()), |bounds| self.engine.reserve(bounds, progress))?;
        let inverse = if can_go_back && inverse.is_none() { edit.inverse(self.cells())? } else { inverse };
        if needs_journal && edit.works_in_place(self.cells()) {
            // A card finishes an edit before anyone could cancel it.
            let work = if self.gpu().is_some() { 0 } else { edit.cells(self.cells()).saturating_mul(replay::MOVING) };
            self.keep_way_back(work, progress)?;
            self.held = Held::Spoilt;
        }
        self.engine.set_generation(self.generation());
        edit.apply(&mut self.engine, &self.config.factory, progress)?;
        self.way_back = None;

        match edit {
            Edit::Restart(initial) if !can_go_back => self.forget_past(initial.clone()),
            _ if needs_journal => self.timeline.record_edit(edit.clone(), inverse),
            _ => {}
        }
        self.held = Held::At(self.timeline.now);
        if self.timeline.is_over_budget() {
            // The edit is done. If no room can be made now, the next edit tries again.
            if let Err(error) = self.shrink_journal() {
                tracing::warn!(%error, "the journal stays over its budget");
            }
        }
        Ok(())
    }

    /// Frees the journal's memory. A past that can be rewound moves to a temporary file; any other becomes a snapshot.
    fn shrink_journal(&mut self) -> Result<()> {
        if self.config.timeline_budget.is_some() {
            return self.timeline.journal.spill();
        }
        let snapshot = self.lend_contents(None, |contents| Pattern::spooled(contents, &Progress::new()))?;
        self.start_from(snapshot);
        Ok(())
    }
}
