//! The selection and the clipboard.

use std::sync::Arc;

use teralife_core::{
    grid::{Area, Bounds, Soup, Transform},
    progress::Progress,
};
use teralife_formats::pattern::{Encoding, Format};
use teralife_sim::{
    analysis::motion::{self, Motion},
    simulation::Edit,
};

use super::{Editor, Effect};
use crate::{Error, Result};

/// The most live cells that go on the clipboard, which is some 50 MB of text.
const MOST_COPIED: u64 = 1 << 24;

impl Editor {
    pub(super) fn selected(&self) -> Result<Bounds> {
        self.selection.ok_or(Error::NothingSelected)
    }

    /// The part of the selection that can hold cells. The rest is beyond what a growing board has allocated.
    pub(super) fn selected_cells(&self) -> Result<Option<Area>> {
        Ok(self.spec().extent.clip(self.selected()?))
    }

    /// The box of the selection's cells that are not dead.
    pub(super) fn selected_live(&mut self, progress: &Progress) -> Result<Option<Area>> {
        let Some(area) = self.selected_cells()? else { return Ok(None) };
        Ok(self.simulation.inspect(progress, |board| Ok(board.cells().stats(area)?.area))?)
    }

    pub(super) fn shrink_selection(&mut self, progress: &Progress) -> Result<()> {
        match self.selected_live(progress)? {
            Some(area) => self.selection = Some(self.spec().extent.bounds_of(area)),
            None => self.notify("the selection has no live cells"),
        }
        Ok(())
    }

    /// The whole selection, which a growing board grows round.
    pub(super) fn selected_room(&mut self, progress: &Progress) -> Result<Area> {
        self.simulation.make_room(self.selected()?, progress)?.ok_or(Error::NothingSelected)
    }

    pub(super) fn copy(&mut self, progress: &Progress) -> Result<()> {
        let area = self.selected_cells()?.map_or_else(|| self.selected_room(progress), Ok)?;
        if self.population_in(area, progress)? > MOST_COPIED {
            return Err(Error::TooManyToCopy { most: MOST_COPIED });
        }
        let text = self.simulation.with_contents(Some(area), progress, |contents| {
            let mut text = Vec::new();
            contents.write(&mut text, Encoding::of(Format::Rle), progress)?;
            Ok(text)
        })?;
        self.effects.push(Effect::Clipboard(String::from_utf8_lossy(&text).into_owned()));
        Ok(())
    }

    pub(super) fn track_selection(&mut self, progress: &Progress) -> Result<()> {
        let area = self.selected_cells()?.ok_or(Error::NothingSelected)?;
        match self.simulation.inspect(progress, |board| motion::of(board.cells(), area, progress))? {
            Some(Motion { bounds, velocity }) => {
                self.effects.push(Effect::Track { ship: bounds, generation: self.generation(), velocity });
                self.selection = None;
            }
            None => self.notify("the selection is not one spaceship. Deselect to follow the whole pattern"),
        }
        Ok(())
    }

    pub(super) fn transform(&mut self, transform: Transform, progress: &Progress) -> Result<()> {
        if let Some(floating) = &mut self.floating {
            floating.cells = Arc::new(floating.cells.transformed(transform));
            return Ok(());
        }
        let old = self.selected()?;
        let (width, height) = transform.extent(old.width, old.height);
        let new = Bounds::centred(width, height).shifted(old.middle());
        if !self.spec().reach().contains(new) {
            return Err(Error::SelectionLeavesBoard);
        }
        self.simulation.make_room(old.union(new), progress)?;
        let extent = self.spec().extent;
        let (area, landing) = extent.area_of(old).zip(extent.area_of(new)).ok_or(Error::SelectionLeavesBoard)?;
        self.edit(Edit::Transform(area, transform, landing.corner()), progress)?;
        self.selection = Some(new);
        Ok(())
    }
}

/// Clearing where there is nothing is no edit.
impl Editor {
    fn population_in(&mut self, area: Area, progress: &Progress) -> Result<u64> {
        Ok(self.simulation.inspect(progress, |board| Ok(board.cells().stats(area)?))?.population)
    }

    pub(super) fn clear_inside(&mut self, area: Area, progress: &Progress) -> Result<()> {
        if self.population_in(area, progress)? > 0 {
            self.edit(Edit::Fill(area, Soup::EMPTY), progress)?;
        }
        Ok(())
    }

    pub(super) fn clear_outside(&mut self, area: Area, progress: &Progress) -> Result<()> {
        if self.population_in(area, progress)? < self.simulation.stats()?.population {
            self.edit(Edit::ClearOutside(area), progress)?;
        }
        Ok(())
    }
}
