//! The selection and the clipboard.

use std::sync::Arc;

use teralife_core::{Bounds, Progress, Soup, Transform};
use teralife_formats::{Encoding, Format};
use teralife_sim::{
    Edit,
    motion::{self, Motion},
};

use super::{Editor, Effect};
use crate::{Error, Result};

/// The most live cells that go on the clipboard, which is some 50 MB of text.
const MOST_COPIED: u64 = 1 << 24;

impl Editor {
    pub(super) fn selected(&self) -> Result<Bounds> {
        self.tools.selection.ok_or(Error::NothingSelected)
    }

    /// The box of the selection's cells that are not dead.
    pub(super) fn selected_live(&mut self) -> Result<Option<Bounds>> {
        let selection = self.selected()?;
        Ok(self.simulation.count(selection)?.bounds)
    }

    pub(super) fn shrink_selection(&mut self) -> Result<()> {
        match self.selected_live()? {
            Some(live) => self.tools.selection = Some(live),
            None => self.notify("the selection has no live cells"),
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, progress: &Progress) -> Result<()> {
        let selection = self.selected()?;
        if self.simulation.count(selection)?.population > MOST_COPIED.into() {
            return Err(Error::TooManyToCopy { most: MOST_COPIED });
        }
        let text = self.simulation.with_contents(Some(selection), progress, |contents| {
            let mut text = Vec::new();
            contents.write(&mut text, Encoding::of(Format::Rle), progress)?;
            Ok(text)
        })?;
        self.effects.push(Effect::Clipboard(String::from_utf8_lossy(&text).into_owned()));
        Ok(())
    }

    pub(super) fn track_selection(&mut self, progress: &Progress) -> Result<()> {
        let selection = self.selected()?;
        match self.simulation.inspect(progress, |board| motion::of(board, selection, progress))? {
            Some(Motion { bounds, velocity }) => {
                self.effects.push(Effect::Track { ship: bounds, generation: self.generation(), velocity });
                self.tools.selection = None;
            }
            None => self.notify("the selection is not one spaceship. Deselect to follow the whole pattern"),
        }
        Ok(())
    }

    pub(super) fn transform(&mut self, transform: Transform, progress: &Progress) -> Result<()> {
        if let Some(floating) = &mut self.tools.floating {
            floating.cells = Arc::new(floating.cells.transformed(transform));
            return Ok(());
        }
        let old = self.selected()?;
        let (width, height) = transform.extent(old.width, old.height);
        let new = Bounds::centred(width, height).shifted(old.middle());
        if !self.spec().reach().contains(new) {
            return Err(Error::SelectionLeavesBoard);
        }
        self.edit(Edit::Transform(old, transform, new.corner()), progress)?;
        self.tools.selection = Some(new);
        Ok(())
    }

    /// Clears the selection. If the selection has no live cells, no edit is recorded.
    pub(super) fn clear_inside(&mut self, progress: &Progress) -> Result<()> {
        self.selected_live()?.map_or(Ok(()), |live| self.edit(Edit::Fill(live, Soup::EMPTY), progress))
    }

    pub(super) fn clear_outside(&mut self, progress: &Progress) -> Result<()> {
        let selection = self.selected()?;
        if self.simulation.count(selection)? != self.simulation.count_all()? {
            self.edit(Edit::ClearOutside(selection), progress)?;
        }
        Ok(())
    }
}
