//! Keeps room round the cells of a growing board. `grid::growth` says how much.
//!
//! Growth is not in the journal, since a replay grows as the run did. Edits count columns and rows from the corner of
//! what was allocated, so each is recorded with the spec that it was made on.

use std::time::Duration;

use teralife_core::{
    Error as CoreError,
    engine::Spec,
    grid::{Area, Boundary, Bounds, Extent, Generation, Growth, Size, Topology},
    progress::Progress,
    rule::Rule,
};

use super::Simulation;
use crate::{Error, Result};

/// A longer run is given more room once it has less than this, which is two of any engine's passes.
const LEAST_ROOM: u64 = 128;

impl Simulation {
    /// Changes what is allocated, or the growth, in a way that keeps all the cells.
    pub(super) fn lay_out(&mut self, spec: Spec, progress: &Progress) -> Result<()> {
        self.room = 0;
        if spec.extent == self.spec().extent {
            return Ok(self.engine.set_spec(spec)?);
        }
        self.engine = self.engine.copied(spec, progress)?;
        tracing::info!(board = %spec.extent.bounds(), "the board has grown");
        Ok(())
    }

    /// Gives a growing board an allocation that it had at this generation before.
    pub fn reallocate(&mut self, spec: Spec, progress: &Progress) -> Result<()> {
        self.with_present_cells(progress, |simulation| simulation.lay_out(spec, progress))
    }

    /// `Engine::advance`, from generation `now`.
    ///
    /// # Errors
    /// If the next generation might not fit the board, and that cannot grow.
    pub(super) fn step_within_room(&mut self, now: Generation, limit: u64, budget: Duration) -> Result<u64> {
        let Some(growth) = self.spec().growth else { return Ok(self.engine.advance(limit, budget)?) };
        let wanted = limit.min(LEAST_ROOM.div_ceil(self.spec().rule.range().into()));
        if self.room < wanted {
            self.find_room(growth, now, wanted)?;
        }
        if self.room == 0 && limit > 0 {
            return Err(Error::MetLimit { generation: now, limit: growth.limit });
        }
        // Passes of odd lengths would wake what is asleep.
        let pass = u64::from(self.engine.info().pass_length);
        let whole_passes = if self.room < pass { 1 << self.room.max(1).ilog2() } else { self.room / pass * pass };
        let done = self.engine.advance(if limit <= self.room { limit } else { whole_passes }, budget)?;
        self.room -= done;
        Ok(done)
    }

    fn find_room(&mut self, growth: Growth, now: Generation, wanted: u64) -> Result<()> {
        let Some(live) = self.engine.live_bounds()? else {
            self.room = u64::MAX;
            return Ok(());
        };
        let spec = self.spec();
        // Growth reckons with a cell a generation, so a longer range starts with a lead.
        let range = u64::from(spec.rule.range());
        let cells = live.widened(range - 1);
        let room = growth.room(spec.extent, cells).div_ceil(range);
        if room < wanted {
            let extent =
                growth.roomier(spec.extent, cells).or_else(|| growth.roomier(spec.extent, live)).unwrap_or(spec.extent);
            match self.lay_out(Spec { extent, ..spec }, &Progress::new()) {
                Err(Error::Core(CoreError::Memory { .. } | CoreError::TooWide { .. })) if room > 0 => {}
                Err(Error::Core(cause @ (CoreError::Memory { .. } | CoreError::TooWide { .. }))) => {
                    return Err(Error::CannotGrow { generation: now, cause });
                }
                grown => grown?,
            }
        }
        self.room = growth.room(self.spec().extent, cells).div_ceil(range);
        Ok(())
    }

    /// Grows the board, if it can grow, so that it holds the part of `bounds` that is within its reach. Returns
    /// that part.
    ///
    /// # Errors
    /// If that and the present cells together are over the limit.
    pub fn make_room(&mut self, bounds: Bounds, progress: &Progress) -> Result<Option<Area>> {
        self.with_present_cells(progress, |simulation| {
            let spec = simulation.spec();
            let wanted = spec.reach().intersect(bounds).filter(|&wanted| !spec.extent.bounds().contains(wanted));
            if let Some((growth, wanted)) = spec.growth.zip(wanted) {
                let cells = simulation.engine.live_bounds()?.map_or(wanted, |live| live.union(wanted));
                let extent = growth.roomier(spec.extent, cells);
                let extent = extent.ok_or(Error::GrowthLimit { bounds, limit: growth.limit })?;
                simulation.lay_out(Spec { extent, ..spec }, progress)?;
            }
            Ok(simulation.spec().extent.clip(bounds))
        })
    }

    /// The board as users are told of it.
    pub fn reported_bounds(&mut self) -> Result<Bounds> {
        self.inspect(&Progress::new(), |simulation| {
            Ok(simulation.spec().extent.bounds_of(simulation.engine.reported_area()?))
        })
    }

    /// The spec that keeps all the present cells within other edges, or under another rule.
    pub fn spec_with(&mut self, boundary: Boundary, rule: Rule) -> Result<Spec> {
        let spec = self.spec();
        if boundary == spec.boundary() && !(spec.growth.is_some() && rule.births_from_nothing()) {
            return Ok(Spec { rule, ..spec });
        }
        // Golly has a bounded axis round 0.
        let spans = self.reported_bounds()?.spans();
        let mut sides =
            spans.map(|span| (2 * span.start.unsigned_abs()).max((2 * span.end.unsigned_abs()).saturating_sub(1)));
        if rule.is_triangular() {
            // An even corner keeps each triangle the way up that it is.
            sides = sides.map(|side| side.next_multiple_of(4));
        }
        if boundary.topology == Topology::SPHERE {
            sides = [sides[0].max(sides[1]); 2];
        }
        let centred = Bounds::centred(sides[0], sides[1]).spans();
        let grows = |axis: usize| boundary.grows[axis] && !rule.births_from_nothing();
        let bounds = Bounds::of_spans([0, 1].map(|axis| if grows(axis) { spans[axis] } else { centred[axis] }));
        Ok(Spec::bounded(Extent::covering(bounds)?, boundary, rule)?)
    }

    /// The spec with another limit to its growth.
    pub fn spec_with_limit(&self, limit: Size) -> Spec {
        let spec = self.spec();
        let sides = [limit.width().into(), limit.height().into()];
        Spec { growth: spec.growth.map(|growth| growth.with_limit(sides, spec.extent)), ..spec }
    }
}
