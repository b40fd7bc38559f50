//! Moving and copying the selected cells.

use std::sync::Arc;

use teralife_core::{
    grid::{Area, Bitmap, Blend, Bounds, Coord},
    progress::Progress,
};
use teralife_sim::simulation::{Edit, Patch};

use super::{Editor, PasteMode, floating::MOST_LIFTED};
use crate::{Error, Result};

/// The selected cells, apart from the board.
#[derive(Clone)]
pub struct Lifted {
    pub bounds: Bounds,
    pub cells: Arc<Bitmap>,
    /// What they were last put down on, which they leave behind. So a nudge does not sweep up what it passes.
    ground: Arc<Bitmap>,
    /// What this is true of.
    revision: u64,
    selection: Bounds,
}

impl Editor {
    /// The selection's cells, if they have been lifted and nothing has happened since.
    pub fn lifted(&self) -> Option<&Lifted> {
        self.lifted
            .as_ref()
            .filter(|lifted| lifted.revision == self.revision && Some(lifted.selection) == self.selection)
    }

    /// It leaves the board as it is, and gives nothing if the selection is empty.
    pub(super) fn lift(&mut self, progress: &Progress) -> Result<Option<Lifted>> {
        if self.lifted().is_none() {
            let Some(area) = self.selected_live(progress)? else { return Ok(None) };
            if area.cells() > MOST_LIFTED {
                return Err(Error::PasteTooLarge { most: MOST_LIFTED });
            }
            let cells = self.simulation.read(area)?;
            self.lifted = Some(Lifted {
                bounds: self.spec().extent.bounds_of(area),
                ground: Arc::new(Bitmap::new(area.width, area.height, cells.planes())),
                cells: Arc::new(cells),
                revision: self.revision,
                selection: self.selected()?,
            });
        }
        Ok(self.lifted().cloned())
    }

    pub(super) fn move_selection(&mut self, by: Coord, copies: bool, progress: &Progress) -> Result<()> {
        let selection = self.selected()?.shifted(by);
        let reach = self.spec().reach();
        let Some(mut lifted) = self.lift(progress)? else {
            self.selection = selection.intersect(reach);
            return Ok(());
        };
        let landing = lifted.bounds.shifted(by);
        if !reach.contains(landing) {
            self.notify("the cells would leave the board");
            return Ok(());
        }
        if copies {
            lifted.ground = Arc::new(PasteMode::Or.combine((*lifted.ground).clone(), &lifted.cells));
        }
        self.put_down(lifted, landing, selection, progress)
    }

    /// Takes the cells off their old place and adds them at `landing`, in one edit.
    pub(super) fn put_down(
        &mut self,
        lifted: Lifted,
        landing: Bounds,
        selection: Bounds,
        progress: &Progress,
    ) -> Result<()> {
        self.simulation.make_room(lifted.bounds.union(landing), progress)?;
        let extent = self.spec().extent;
        let old = extent.clip(lifted.bounds).ok_or(Error::NothingSelected)?;
        let mut patches = vec![Patch::new(old.corner(), &lifted.ground)?];
        let mut carried = None;
        if let Some(new) = extent.clip(landing) {
            let within =
                |part: Area, whole: Area| Area { left: part.left - whole.left, top: part.top - whole.top, ..part };
            let mut ground = self.simulation.read(new)?;
            if let Some(shared) = new.intersect(old) {
                ground.copy_from(&lifted.ground, within(shared, old), within(shared, new).corner(), Blend::Replace);
            }
            let bounds = extent.bounds_of(new);
            let cells = lifted.cells.crop(Area {
                left: (bounds.x - landing.x) as u32,
                top: (bounds.y - landing.y) as u32,
                ..new
            });
            patches.push(Patch::new(new.corner(), &PasteMode::Or.combine(ground.clone(), &cells))?);
            carried = Some((bounds, Arc::new(cells), Arc::new(ground)));
        }
        self.edit(Edit::Put(patches, Blend::Replace), progress)?;
        self.selection = selection.intersect(self.spec().reach());
        let revision = self.revision;
        self.lifted = carried.zip(self.selection).map(|((bounds, cells, ground), selection)| Lifted {
            bounds,
            cells,
            ground,
            revision,
            selection,
        });
        Ok(())
    }
}
