//! Engines that store every cell of a rectangle. [`DenseEngine`] turns world coordinates into the columns and rows of
//! a [`Grid`], and moves a growing board to a larger grid before anything reaches a side.

mod grid;
mod growth;

use std::time::Duration;

use super::{Cells, Engine, EngineInfo, LiveCells, Spec};
use crate::{
    Area, Bitmap, Blend, Blocks, Bounds, Coord, Error, Extent, Generation, Progress, Result, Rule, Soup, Transform,
};

pub use grid::Grid;

/// A long run grows the frame when fewer cells of room than this are left. That is two of the longest passes.
const LEAST_ROOM: u64 = 128;

pub struct DenseEngine {
    spec: Spec,
    grid: Box<dyn Grid>,
    /// A lower bound on the generations that can be stepped before a growing board needs more room than it has.
    safe_generations: u64,
    /// What [`Spec::phases`] gives, and whether the second is due.
    phases: [Rule; 2],
    is_odd: bool,
}

fn is_too_large(error: &Error) -> bool {
    matches!(error, Error::Memory { .. } | Error::TooWide { .. } | Error::Size(_))
}

impl DenseEngine {
    /// An empty board. `new_grid` is given the spec of the first grid, and makes that grid.
    pub fn new<G: Grid>(spec: Spec, new_grid: impl FnOnce(Spec) -> Result<G>) -> Result<Self> {
        spec.check()?;
        let phases = spec.phases();
        let grid = Box::new(new_grid(spec.part(Extent::covering(spec.bounds().widened(spec.rim()))?, phases[0]))?);
        Ok(Self { spec, grid, safe_generations: 0, phases, is_odd: false })
    }

    pub fn grid(&self) -> &dyn Grid {
        &*self.grid
    }

    fn extent(&self) -> Extent {
        self.grid.spec().extent
    }

    fn lay_out(&mut self, spec: Spec, frame: Bounds, progress: &Progress) -> Result<()> {
        let phases = spec.phases();
        let for_grid = spec.part(Extent::covering(frame)?, phases[usize::from(self.is_odd)]);
        if for_grid.has_layout_of(&self.grid.spec()) {
            self.grid.set_spec(for_grid)?;
        } else {
            self.grid = self.grid.copied(for_grid, progress)?;
        }
        self.spec = spec;
        self.phases = phases;
        self.safe_generations = 0;
        Ok(())
    }

    /// Makes room for an edit within `bounds`, and gives `bounds` as an area of the grid.
    fn area_to_edit(&mut self, bounds: Bounds) -> Result<Area> {
        if !self.frame().contains(bounds) {
            self.reserve(bounds, &Progress::new())?;
        }
        self.safe_generations = 0;
        Ok(bounds.within(self.frame()))
    }

    /// Recounts `safe_generations`. If the frame has room for fewer than `wanted`, it first tries to grow the frame.
    fn find_room(&mut self, wanted: u64) -> Result<()> {
        let spec = self.spec;
        let live = self.count_all()?.bounds;
        let allowed = spec.safe_generations(live)?;
        // A range rule spreads `range` cells a generation, so its board needs a wider margin.
        let range = u64::from(spec.rule.range());
        let Some(cells) = live.map(|live| live.widened(range - 1)) else {
            self.safe_generations = allowed;
            return Ok(());
        };
        let safe_in = |frame| growth::room(&spec, frame, cells).div_ceil(range);
        let frame = self.frame();
        if safe_in(frame) < wanted {
            match self.lay_out(spec, growth::roomier_frame(&spec, frame, cells), &Progress::new()) {
                Err(error) if is_too_large(&error) && safe_in(frame) > 0 => {}
                Err(error) if is_too_large(&error) => return Err(Error::CannotGrow(Box::new(error))),
                grown => grown?,
            }
        }
        self.safe_generations = safe_in(self.frame()).min(allowed);
        Ok(())
    }

    /// Fills the ring of the frame that is beyond the board. It is alive only during a step.
    fn fill_rim(&mut self, is_alive: bool) -> Result<()> {
        let whole = self.extent().size.area();
        let rim = self.spec.rim() as u32;
        let [across, down] = [Area { height: rim, ..whole }, Area { width: rim, ..whole }];
        let sides =
            [across, Area { top: whole.height - rim, ..across }, down, Area { left: whole.width - rim, ..down }];
        sides.into_iter().try_for_each(|side| self.grid.fill_part(side, side, Soup::new(u8::from(is_alive).into(), 0)))
    }

    /// Steps the grid by the rule that is due, and by one generation only if rules take turns.
    fn advance_grid(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let alternates = self.phases[0] != self.phases[1];
        if alternates {
            self.grid.set_spec(Spec { rule: self.phases[usize::from(self.is_odd)], ..self.grid.spec() })?;
        }
        let done = match self.spec.rim() {
            0 => self.grid.advance(if alternates { limit.min(1) } else { limit }, budget)?,
            _ if limit == 0 => 0,
            _ => {
                self.fill_rim(self.spec.rule.has_live_background(Generation(self.is_odd.into())))?;
                while self.grid.advance(1, budget)? == 0 {}
                self.fill_rim(false).map(|()| 1)?
            }
        };
        self.is_odd ^= done % 2 == 1;
        Ok(done)
    }
}

impl Cells for DenseEngine {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, bounds: Bounds) -> Result<Bitmap> {
        let frame = self.extent();
        if let Some(area) = frame.area_of(bounds) {
            return self.grid.read(area);
        }
        let mut cells = Bitmap::new(bounds.width as u32, bounds.height as u32, self.spec.rule.planes());
        if let Some(area) = frame.clip(bounds) {
            let stored = self.grid.read(area)?;
            cells.copy_from(&stored, stored.area(), frame.bounds_of(area).within(bounds).corner(), Blend::Replace);
        }
        Ok(cells)
    }

    fn count(&self, bounds: Bounds) -> Result<LiveCells> {
        let stats = self.extent().clip(bounds).map(|area| self.grid.stats(area)).transpose()?;
        Ok(LiveCells::of(stats.unwrap_or_default(), self.frame()))
    }

    fn occupied(&self) -> Result<Vec<Bounds>> {
        Ok(self.count_all()?.bounds.into_iter().flat_map(Bounds::strips).collect())
    }

    fn awake(&self) -> Result<Vec<Bounds>> {
        Ok(self.grid.awake()?.into_iter().map(|area| self.frame().part(area)).collect())
    }

    fn frame(&self) -> Bounds {
        self.extent().bounds()
    }

    fn shade(&self, _corner: Coord, blocks: Blocks) -> Result<Vec<u8>> {
        self.grid.shade(blocks)
    }

    fn fingerprint(&self) -> Result<u64> {
        // The grid's own hash would change whenever the frame moved.
        if self.spec.grows() { Ok(self.place_hash(&Progress::new())?.value()) } else { self.grid.fingerprint() }
    }
}

impl Engine for DenseEngine {
    fn info(&self) -> EngineInfo {
        self.grid.info()
    }

    fn set_spec(&mut self, spec: Spec, progress: &Progress) -> Result<()> {
        spec.check()?;
        let frame = if !spec.grows() {
            spec.bounds().widened(spec.rim())
        } else if spec.reach() == self.spec.reach() {
            self.frame()
        } else {
            spec.reported(self.count(spec.reach())?.bounds.or(Some(spec.bounds())))
        };
        self.lay_out(spec, frame, progress)?;
        // A board that has shrunk has left cells in its rim.
        if spec.rim() > 0 { self.fill_rim(false) } else { Ok(()) }
    }

    fn snapshot(&self, progress: &Progress) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self { grid: self.grid.copied(self.grid.spec(), progress)?, ..*self }))
    }

    fn reserve(&mut self, bounds: Bounds, progress: &Progress) -> Result<()> {
        let spec = self.spec;
        spec.check_edit(bounds, || Ok(self.count_all()?.bounds))?;
        if self.frame().contains(bounds) {
            return Ok(());
        }
        let cells = self.count_all()?.bounds.map_or(bounds, |live| live.union(bounds));
        match self.lay_out(spec, growth::roomier_frame(&spec, self.frame(), cells), progress) {
            // If the roomier frame is too large to allocate, a frame with no margin may still fit.
            Err(error) if is_too_large(&error) => self.lay_out(spec, spec.reported(Some(cells)), progress),
            grown => grown,
        }
    }

    fn expect(&mut self, cells: LiveCells) -> Result<()> {
        cells.bounds.map_or(Ok(()), |bounds| self.reserve(bounds, &Progress::new()))
    }

    fn fill_part(&mut self, part: Bounds, whole: Bounds, soup: Soup) -> Result<()> {
        if soup.density == 0.0 {
            // An empty soup only clears cells, so the frame need not grow.
            return self.extent().clip(part).map_or(Ok(()), |area| self.grid.fill_part(area, area, soup));
        }
        let area = self.area_to_edit(whole)?;
        self.grid.fill_part(part.within(self.frame()), area, soup)
    }

    fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) -> Result<()> {
        let area = self.area_to_edit(Bounds::of_area(cells.area()).shifted(at))?;
        self.grid.write(area.corner(), cells, blend)
    }

    fn scatter(&mut self, cells: &[Coord]) -> Result<u64> {
        let Some(bounds) = cells.iter().map(|&cell| Bounds::at(cell, 1, 1)).reduce(Bounds::union) else { return Ok(0) };
        self.area_to_edit(bounds)?;
        let frame = self.extent();
        self.grid.scatter(&cells.iter().filter_map(|&cell| frame.cell(cell)).collect::<Vec<_>>())
    }

    fn transform(&mut self, bounds: Bounds, transform: Transform, to: Coord, progress: &Progress) -> Result<()> {
        let landing = transform.landing(bounds, to);
        self.area_to_edit(bounds.union(landing))?;
        let frame = self.frame();
        self.grid.transform(bounds.within(frame), transform, landing.within(frame).corner(), progress)
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.is_odd();
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        if !self.spec.grows() {
            return self.advance_grid(limit, budget);
        }
        let wanted = limit.min(LEAST_ROOM.div_ceil(self.spec.rule.range().into()));
        if self.safe_generations < wanted {
            self.find_room(wanted)?;
        }
        let safe = self.safe_generations;
        // Step whole passes, or else a power of two, since a pass of odd length would wake sleeping oscillators.
        let pass = u64::from(self.grid.info().pass_length);
        let whole_passes = if safe < pass { 1 << safe.max(1).ilog2() } else { safe / pass * pass };
        let done = self.advance_grid(if limit <= safe { limit } else { whole_passes }, budget)?;
        self.safe_generations -= done;
        Ok(done)
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        self.grid.prepare(generations)
    }
}
