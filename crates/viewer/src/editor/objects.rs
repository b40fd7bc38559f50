//! Asking what one object is, and what all of them are.

use std::sync::Arc;

use teralife_core::{Bounds, Coord, Generation, Progress, Rule, text::grouped};
use teralife_sim::{
    census::{Census, CensusTaker, Ending, SETTLE_LIMIT, object_near},
    identify::{Conditions, IDENTIFY_LIMIT, Identification, identify, identify_within},
};

use super::{Editor, Effect};
use crate::{Error, Result};

/// How far from an object the pointer may be, in cells.
const NEAR: u32 = 6;

#[derive(Debug, PartialEq)]
pub struct Identified {
    pub identification: Identification,
    pub bounds: Bounds,
    /// The revision of the cells that were identified.
    pub revision: u64,
}

/// A census, and the board that it was taken of.
#[derive(Debug, PartialEq)]
pub struct BoardCensus {
    pub census: Census,
    pub generation: Generation,
    pub rule: Rule,
    pub is_of_selection: bool,
    /// A description from which the board's soup can be made again, if the board is an unedited soup.
    pub source: Option<String>,
}

impl Editor {
    /// Identifies the selected cells, or else the object near the pointer, or else all the cells.
    fn identified(&mut self, pointer: Option<Coord>, progress: &Progress) -> Result<Identified> {
        let generation = self.generation();
        let revision = self.document.revision;
        if let Some(pointer) = pointer.filter(|_| self.tools.selection.is_none()) {
            let near =
                self.simulation.inspect(progress, |board| object_near(board.cells(), pointer, NEAR, progress))?;
            if let Some(shape) = near {
                let conditions = Conditions::of(&self.spec(), generation);
                let identification = identify(&shape.cells, shape.corner, conditions, IDENTIFY_LIMIT, progress)?;
                return Ok(Identified { identification, bounds: shape.bounds(), revision });
            }
        }
        let spec = self.spec();
        let bounds = self.simulation.count(self.tools.selection.unwrap_or(spec.reach()))?.bounds;
        let frame = self.simulation.cells().frame();
        let is_whole_soup = self.simulation.timeline().origin().soup.is_some_and(|(_, patch)| patch == frame);
        let bounds =
            bounds.filter(|_| self.tools.selection.is_some() || !is_whole_soup).ok_or(Error::NothingToIdentify)?;
        let identification = self
            .simulation
            .inspect(progress, |board| identify_within(board.cells(), bounds, generation, IDENTIFY_LIMIT, progress))?;
        Ok(Identified { identification, bounds, revision })
    }

    /// Identifies the chosen cells, and stops the run so that the object stays where it was found.
    pub(super) fn identify(&mut self, pointer: Option<Coord>, progress: &Progress) -> Result<()> {
        let identified = self.identified(pointer, progress)?;
        self.pace.stop();
        self.effects.push(Effect::Identified(Arc::new(identified)));
        Ok(())
    }

    pub(super) fn copy_apgcode(&mut self, pointer: Option<Coord>, progress: &Progress) -> Result<()> {
        let found = self.identified(pointer, progress)?.identification;
        match found.apgcode.clone().filter(|code| code.starts_with('x')) {
            Some(code) => {
                self.notify(format!("copied {code:.60}"));
                self.effects.push(Effect::Clipboard(code));
            }
            None => self.notify(format!("that has no apgcode: {found}")),
        }
        Ok(())
    }

    /// Counts the objects, and stops the run so that they stay where they were found.
    pub(super) fn take_census(&mut self, progress: &Progress) -> Result<()> {
        self.pace.stop();
        let selection = self.tools.selection;
        let census = self.simulation.inspect(progress, |board| Census::take(board.cells(), selection, progress))?;
        self.report_census(census, selection.is_some());
        Ok(())
    }

    pub(super) fn settle_and_count(&mut self, progress: &Progress) -> Result<()> {
        self.pace.stop();
        let first = self.generation();
        let settled = CensusTaker::new(None)?.settle(&mut self.simulation, SETTLE_LIMIT, progress);
        // A run that is cancelled keeps its generations.
        self.changed();
        self.note_move_from(first);
        let settled = settled?;
        if settled.ending != Ending::Settled {
            self.notify(format!("the board has not settled by generation {}", grouped(self.generation().0)));
        }
        self.report_census(settled.census, false);
        Ok(())
    }

    fn report_census(&mut self, census: Census, is_of_selection: bool) {
        let census = BoardCensus {
            census,
            generation: self.generation(),
            rule: self.spec().rule,
            is_of_selection,
            source: self.simulation.timeline().soup_description(),
        };
        self.effects.push(Effect::Census(Arc::new(census)));
    }
}
