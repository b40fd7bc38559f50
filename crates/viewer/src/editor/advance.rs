//! Steps a part of the board alone, so that its timing can be shifted against the rest. The generation count stays.

use teralife_core::{Bitmap, Blend, Bounds, Coord, Edges, EngineKind, Extent, Generation, Progress, Rule, Spec};
use teralife_sim::{Edit, EngineFactory, InitialState, Simulation};

use super::Editor;
use crate::Result;

/// Steps the cells at `bounds` alone on the plane. Gives their new bounds and cells, or `None` if they die.
pub(super) fn next_generation(
    bounds: Bounds,
    cells: &Bitmap,
    rule: Rule,
    progress: &Progress,
) -> Result<Option<(Bounds, Bitmap)>> {
    let edges = if rule.births_from_nothing() { Edges::Dead } else { Edges::Grow };
    let spec = Spec::bounded(Extent::covering(bounds)?, edges.into(), rule)?;
    let factory = EngineFactory { threads: Some(1), ..EngineFactory::of(EngineKind::Cpu) };
    let mut alone = Simulation::load(factory, InitialState::empty(spec), progress)?;
    alone.write(spec.extent.origin, cells, Blend::Replace)?;
    alone.run_until(Generation(1), progress)?;
    let Some(live) = alone.count_all()?.bounds else { return Ok(None) };
    // Under a rule that gives birth from nothing, the board is a fixed one round (0, 0).
    let shift = if spec.grows() { Coord::default() } else { bounds.middle() };
    Ok(Some((live.shifted(shift), alone.read(live)?)))
}

impl Editor {
    /// The rule that takes the stored cells to the next generation.
    pub(super) fn rule_due(&self) -> Rule {
        self.spec().phases()[usize::from(self.generation().is_odd())]
    }
    /// Steps the selected cells alone by a generation. The selection grows to hold them.
    pub(super) fn advance_selection(&mut self, progress: &Progress) -> Result<()> {
        let Some(mut lifted) = self.lift()? else { return Ok(()) };
        let selection = self.selected()?;
        let next = next_generation(lifted.bounds, &lifted.cells, self.rule_due(), progress)?;
        let (bounds, cells) =
            next.unwrap_or((Bounds::at(lifted.bounds.corner(), 1, 1), Bitmap::new(1, 1, lifted.cells.planes())));
        // Cells beyond the board may be dropped only at a dead side, where they would have died anyway.
        let spec = self.spec();
        if !spec.reach().contains(bounds) && spec.edges() != Edges::Dead {
            self.notify("the cells would leave the board");
            return Ok(());
        }
        lifted.cells = cells.into();
        self.put_down(lifted, bounds, selection.union(bounds), progress)
    }

    pub(super) fn advance_outside(&mut self, progress: &Progress) -> Result<()> {
        let selection = self.selected()?;
        if self.simulation.count_all()?.population > 0 {
            self.edit(Edit::AdvanceOutside(selection), progress)?;
        }
        Ok(())
    }
}
