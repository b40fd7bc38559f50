//! Moving and copying the selected cells.

use std::sync::Arc;

use teralife_core::{Bitmap, Blend, Bounds, Coord, Progress};
use teralife_sim::{Edit, Patch};

use super::{Editor, PasteMode, Tools, floating::MOST_LIFTED};
use crate::{Error, Result};

/// A copy of the selected cells, kept while they are moved.
#[derive(Clone)]
pub struct Lifted {
    pub bounds: Bounds,
    pub cells: Arc<Bitmap>,
    /// The board's cells under the lifted ones, which a move puts back. Thus a nudge does not sweep up what it passes.
    ground: Arc<Bitmap>,
    /// The revision of the board, and the selection, for which this copy is valid.
    revision: u64,
    selection: Bounds,
}

impl Tools {
    /// Gives the lifted cells, if they were lifted at this revision of the board and from the present selection.
    pub fn lifted_at(&self, revision: u64) -> Option<&Lifted> {
        self.lifted.as_ref().filter(|lifted| lifted.revision == revision && Some(lifted.selection) == self.selection)
    }
}

impl Editor {
    fn lifted(&self) -> Option<&Lifted> {
        self.tools.lifted_at(self.document.revision)
    }

    /// Copies the selected cells, and leaves the board as it is. Gives `None` if the selection has no live cells.
    pub(super) fn lift(&mut self) -> Result<Option<Lifted>> {
        if self.lifted().is_none() {
            let Some(bounds) = self.selected_live()? else { return Ok(None) };
            if bounds.cells() > MOST_LIFTED {
                return Err(Error::PasteTooLarge { most: MOST_LIFTED });
            }
            let cells = self.simulation.read(bounds)?;
            self.tools.lifted = Some(Lifted {
                bounds,
                ground: Arc::new(Bitmap::new(cells.width(), cells.height(), cells.planes())),
                cells: Arc::new(cells),
                revision: self.document.revision,
                selection: self.selected()?,
            });
        }
        Ok(self.lifted().cloned())
    }

    pub(super) fn move_selection(&mut self, by: Coord, copies: bool, progress: &Progress) -> Result<()> {
        let selection = self.selected()?.shifted(by);
        let reach = self.spec().reach();
        let Some(mut lifted) = self.lift()? else {
            self.tools.selection = selection.intersect(reach);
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
        let old = lifted.bounds;
        let mut patches = vec![Patch::new(old.corner(), &lifted.ground)?];
        let mut carried = None;
        if let Some(new) = landing.intersect(self.spec().reach()) {
            let mut ground = self.simulation.read(new)?;
            if let Some(shared) = new.intersect(old) {
                ground.copy_from(&lifted.ground, shared.within(old), shared.within(new).corner(), Blend::Replace);
            }
            let cells = lifted.cells.crop(new.within(landing));
            patches.push(Patch::new(new.corner(), &PasteMode::Or.combine(ground.clone(), &cells))?);
            carried = Some((new, Arc::new(cells), Arc::new(ground)));
        }
        self.edit(Edit::Put(patches, Blend::Replace), progress)?;
        self.tools.selection = selection.intersect(self.spec().reach());
        let revision = self.document.revision;
        self.tools.lifted = carried.zip(self.tools.selection).map(|((bounds, cells, ground), selection)| Lifted {
            bounds,
            cells,
            ground,
            revision,
            selection,
        });
        Ok(())
    }
}
