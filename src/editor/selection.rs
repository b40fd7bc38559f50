//! The selection, the clipboard and the floating paste.

use std::sync::Arc;

use super::{Edit, Editor, Effect, patch::Patch};
use crate::{
    error::{Error, Result},
    grid::{Area, Bitmap, Blend, Bounds, Coord, Turn},
    pattern::{Encoding, Format, Pattern},
    progress::Progress,
    rule::split_suffix,
    text::grouped,
};

/// The most live cells that go on the clipboard, which is some 50 MB of text.
const MOST_COPIED: u64 = 1 << 24;
/// The most cells in the box of a paste.
const MOST_PASTED: u64 = 1 << 30;

/// Where a floating paste lies when its middle is at `middle`.
pub fn floating_bounds(cells: &Bitmap, middle: Coord) -> Bounds {
    Bounds::centred(cells.width().into(), cells.height().into()).shifted(middle)
}

impl Editor {
    pub(super) fn selected(&self) -> Result<Area> {
        self.selection.ok_or_else(|| Error::Refused("nothing is selected; press F4 and drag, or select all".into()))
    }

    pub(super) fn copy(&mut self, progress: &Progress) -> Result<()> {
        let mut text = Vec::new();
        self.history.with_contents(Some(self.selected()?), |contents| {
            if contents.census.population > MOST_COPIED {
                let limit = grouped(MOST_COPIED);
                return Err(Error::Refused(format!(
                    "the clipboard takes at most {limit} live cells; save the board instead"
                )));
            }
            contents.write(&mut text, Encoding::of(Format::Rle), progress)
        })?;
        self.effects.push(Effect::Clipboard(String::from_utf8_lossy(&text).into_owned()));
        Ok(())
    }

    pub(super) fn float(&mut self, pattern: &Pattern) -> Result<()> {
        let bounds = pattern.bounds.ok_or_else(|| Error::Refused("there are no live cells to paste".into()))?;
        let size = self.spec().size;
        if bounds.width > size.width().into() || bounds.height > size.height().into() {
            let (width, height) = (bounds.width, bounds.height);
            return Err(Error::Refused(format!(
                "a {width}x{height} pattern does not fit this {size} board; resize it first"
            )));
        }
        if bounds.width * bounds.height > MOST_PASTED {
            return Err(Error::Refused(format!(
                "a paste covers at most {} cells; open it as a file",
                grouped(MOST_PASTED)
            )));
        }
        let (ours, theirs) = (self.spec().rule, pattern.header.rule.as_deref());
        if let Some(text) = theirs.filter(|text| split_suffix(text).0 != Ok(ours)) {
            self.notify(format!(
                "the pattern is for the rule {}, and this board runs {ours}",
                crate::text::printable(text)
            ));
        }
        pattern.header.warnings.iter().for_each(|warning| self.notify(warning.clone()));
        // All its states are kept, since the rule may change before it is placed.
        self.floating = Some(Arc::new(pattern.bitmap(bounds, u16::from(pattern.highest_state) + 1)?));
        Ok(())
    }

    pub(super) fn place(&mut self, middle: Coord) -> Result<()> {
        let (Some(cells), spec) = (self.floating.clone(), self.spec()) else { return Ok(()) };
        let (Some(_), bounds) = (spec.size.cell(middle), floating_bounds(&cells, middle)) else { return Ok(()) };
        let Some(area) = spec.size.clip(bounds) else { return Ok(()) };
        let corner = spec.size.coord(area.corner());
        let part = cells.crop(Area { left: (corner.x - bounds.x) as u32, top: (corner.y - bounds.y) as u32, ..area });
        self.edit(Edit::Put(vec![Patch::new(area.corner(), &part.fitted_to(spec.rule.states()))?], Blend::Over))?;
        if area.cells() < cells.area().cells() {
            self.notify("the paste was cut off at the board's edge");
        }
        self.floating = None;
        Ok(())
    }

    pub(super) fn turn(&mut self, turn: Turn) -> Result<()> {
        if let Some(cells) = &mut self.floating {
            *cells = Arc::new(cells.turned(turn));
            return Ok(());
        }
        let (area, size) = (self.selected()?, self.spec().size);
        let (old, (width, height)) = (size.bounds_of(area), turn.extent(area.width.into(), area.height.into()));
        let new = Bounds::centred(width, height).shifted(old.middle());
        let landing = size.clip(new).filter(|_| size.bounds().contains(new));
        let landing = landing.ok_or_else(|| Error::Refused("turned, the selection would leave the board".into()))?;
        self.edit(Edit::Turn(area, turn, landing.corner()))?;
        self.selection = Some(landing);
        Ok(())
    }
}
