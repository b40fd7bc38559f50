//! Asking what one object is, and what all of them are.

use std::{sync::Arc, time::Duration};

use teralife_core::{Bounds, Coord, Generation, Progress, Rule, SLICE};
use teralife_sim::{
    Simulation,
    census::{Census, CensusTaker, Ending, SETTLE_LIMIT, Settling, object_near},
    identify::{IDENTIFY_LIMIT, Identification, identify_parts, identify_within},
    plane::{Conditions, Shape},
    search::Soups,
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
    /// The rule under which the objects do on the plane what they do on the board.
    pub rule: Rule,
    pub is_of_selection: bool,
    /// A description from which the board's soup can be made again, if the board is an unedited soup.
    pub source: Option<String>,
}

/// A kind of object that a search has found, and a soup that holds one.
#[derive(Clone, Debug, PartialEq)]
pub struct SoupFind {
    pub soups: Arc<Soups>,
    pub soup: u64,
    pub apgcode: String,
}

/// A run of "Settle, then count".
pub struct SettlingRun {
    settling: Settling,
    taker: CensusTaker,
    first: Generation,
}

impl Editor {
    /// Identifies the selected cells, or else the object near the pointer, or else all the cells.
    fn identified(&mut self, pointer: Option<Coord>, progress: &Progress) -> Result<Identified> {
        let generation = self.generation();
        let revision = self.document.revision;
        if let Some(pointer) = pointer.filter(|_| self.tools.selection.is_none()) {
            let (parts, conditions) = self.simulation.inspect(progress, |board| {
                Ok((
                    object_near(board.cells(), generation, pointer, NEAR, progress)?,
                    Conditions::of(board.cells(), generation)?,
                ))
            })?;
            if let Some(bounds) = parts.iter().map(Shape::bounds).reduce(Bounds::union) {
                let identification = identify_parts(&parts, conditions, IDENTIFY_LIMIT, progress)?;
                return Ok(Identified { identification, bounds, revision });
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
        match found.apgcode.clone().filter(|code| code.starts_with(['x', 'y'])) {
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
        let take = |board: &Simulation| Census::take(board.cells(), board.generation(), selection, progress);
        let census = self.simulation.inspect(progress, take)?;
        self.report_census(census, selection.is_some())
    }

    pub fn begin_settling(&mut self) -> Result<SettlingRun> {
        self.pace.stop();
        self.tools.pen = None;
        self.simulation.close_entry();
        let settling = Settling::new(&self.simulation, SETTLE_LIMIT);
        Ok(SettlingRun { settling, taker: CensusTaker::new(None)?, first: self.generation() })
    }

    /// Works for about `budget`, and says whether the run is over. One that fails or is cancelled keeps its generations.
    pub fn go_on_settling(&mut self, run: &mut SettlingRun, budget: Duration, progress: &Progress) -> Result<bool> {
        let before = self.generation();
        let outcome = run.settling.proceed(&mut self.simulation, &run.taker, budget, progress);
        if self.generation() != before {
            self.changed();
        }
        let Some(settled) = outcome.transpose() else { return Ok(false) };
        self.simulation.close_entry();
        self.note_move_from(run.first);
        let settled = match settled {
            Ok(settled) => settled,
            Err(error) => return self.offering_room(Err(error.into())).map(|()| true),
        };
        if settled.ending != Ending::Settled {
            self.notify(settled.ending.describe("the board", self.generation()));
        }
        self.report_census(settled.census, false).map(|()| true)
    }

    pub(super) fn settle_and_count(&mut self, progress: &Progress) -> Result<()> {
        let mut run = self.begin_settling()?;
        while !self.go_on_settling(&mut run, SLICE, progress)? {}
        Ok(())
    }

    /// Opens a find's soup, settled. A soup that is remarkable as a whole is left running from its start.
    pub(super) fn open_find(
        &mut self,
        SoupFind { soups, soup, apgcode }: &SoupFind,
        progress: &Progress,
    ) -> Result<()> {
        let mut simulation = Simulation::load(self.simulation.config().clone(), soups.initial(*soup)?, progress)?;
        let is_object = ["x", "yl", "ov_"].iter().any(|prefix| apgcode.starts_with(prefix));
        let settled =
            is_object.then(|| CensusTaker::new(None)?.settle(&mut simulation, SETTLE_LIMIT, progress)).transpose()?;
        self.take_up(simulation);
        self.document.source = None;
        let objects = settled.iter().flat_map(|settled| &settled.census.objects);
        match objects.filter(|entry| entry.species.apgcode == *apgcode).find_map(|entry| entry.places.first()) {
            Some(place) => self.effects.push(Effect::Found(place.bounds)),
            None => self.pace.start(),
        }
        Ok(())
    }

    fn report_census(&mut self, census: Census, is_of_selection: bool) -> Result<()> {
        let conditions =
            self.simulation.inspect(&Progress::new(), |board| Conditions::of(board.cells(), board.generation()))?;
        let census = BoardCensus {
            census,
            generation: self.generation(),
            rule: conditions.rule,
            is_of_selection,
            source: self.simulation.timeline().soup_description(),
        };
        self.effects.push(Effect::Census(Arc::new(census)));
        Ok(())
    }
}
