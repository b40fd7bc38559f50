//! Engines that store every cell of a rectangle. [`DenseEngine`] turns world coordinates into the columns and rows of
//! a [`Grid`], and moves a growing board to a larger grid before anything reaches a side.

mod grid;
mod growth;

use std::time::Duration;

use super::{Cells, Engine, EngineInfo, LiveCells, Spec};
use crate::{Area, Bitmap, Blend, Blocks, Bounds, Coord, Error, Extent, Progress, Result, Soup, Transform};

pub use grid::Grid;

/// A long run grows the frame when fewer cells of room than this are left. That is two of the longest passes.
const LEAST_ROOM: u64 = 128;

pub struct DenseEngine {
    spec: Spec,
    grid: Box<dyn Grid>,
    /// A lower bound on the generations that can be stepped before a live cell could leave a growing board's grid.
    safe_generations: u64,
}

/// The spec for a grid that stores the rectangle `frame` of the board `spec`.
fn grid_spec(spec: Spec, frame: Extent) -> Spec {
    Spec { extent: frame, topology: spec.topology.cut_off(), ..spec }
}

fn is_too_large(error: &Error) -> bool {
    matches!(error, Error::Memory { .. } | Error::TooWide { .. })
}

impl DenseEngine {
    /// An empty board. `new_grid` is given the spec of the first grid, and makes that grid.
    pub fn new<G: Grid>(spec: Spec, new_grid: impl FnOnce(Spec) -> Result<G>) -> Result<Self> {
        spec.check()?;
        Ok(Self { spec, grid: Box::new(new_grid(grid_spec(spec, spec.extent))?), safe_generations: 0 })
    }

    pub fn grid(&self) -> &dyn Grid {
        &*self.grid
    }

    fn lay_out(&mut self, spec: Spec, frame: Extent, progress: &Progress) -> Result<()> {
        let for_grid = grid_spec(spec, frame);
        if for_grid.has_layout_of(&self.grid.spec()) {
            self.grid.set_spec(for_grid)?;
        } else {
            self.grid = self.grid.copied(for_grid, progress)?;
        }
        self.spec = spec;
        self.safe_generations = 0;
        Ok(())
    }

    /// Makes room for an edit within `bounds`, and gives `bounds` as an area of the grid.
    fn area_to_edit(&mut self, bounds: Bounds) -> Result<Area> {
        self.reserve(bounds, &Progress::new())?;
        self.safe_generations = 0;
        Ok(bounds.within(self.frame().bounds()))
    }

    /// Recounts `safe_generations`. If fewer than `wanted` would be safe, it first tries to grow the frame.
    fn find_room(&mut self, wanted: u64) -> Result<()> {
        let Some(live) = self.count_all()?.bounds else {
            self.safe_generations = u64::MAX;
            return Ok(());
        };
        let spec = self.spec;
        // A range rule spreads `range` cells a generation, so its board needs a wider margin.
        let range = u64::from(spec.rule.range());
        let cells = live.widened(range - 1);
        let safe_in = |frame| growth::room(&spec, frame, cells).div_ceil(range);
        let frame = self.frame();
        if safe_in(frame) < wanted {
            let roomier = [cells, live].into_iter().find_map(|cells| growth::roomier_frame(&spec, frame, cells));
            match self.lay_out(spec, roomier.unwrap_or(frame), &Progress::new()) {
                Err(error) if is_too_large(&error) && safe_in(frame) > 0 => {}
                Err(error) if is_too_large(&error) => return Err(Error::CannotGrow(Box::new(error))),
                grown => grown?,
            }
        }
        self.safe_generations = safe_in(self.frame());
        Ok(())
    }
}

impl Cells for DenseEngine {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, bounds: Bounds) -> Result<Bitmap> {
        let frame = self.frame();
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
        let frame = self.frame();
        let stats = frame.clip(bounds).map(|area| self.grid.stats(area)).transpose()?.unwrap_or_default();
        Ok(LiveCells { population: stats.population, bounds: stats.area.map(|area| frame.bounds_of(area)) })
    }

    fn occupied(&self) -> Result<Vec<Bounds>> {
        Ok(self.count_all()?.bounds.into_iter().flat_map(Bounds::strips).collect())
    }

    fn awake(&self) -> Result<Vec<Bounds>> {
        let frame = self.frame();
        Ok(self.grid.awake()?.into_iter().map(|area| frame.bounds_of(area)).collect())
    }

    fn frame(&self) -> Extent {
        self.grid.spec().extent
    }

    fn shade(&self, blocks: Blocks) -> Result<Vec<u8>> {
        self.grid.shade(blocks)
    }

    fn fingerprint(&self) -> Result<u64> {
        self.grid.fingerprint()
    }
}

impl Engine for DenseEngine {
    fn info(&self) -> EngineInfo {
        self.grid.info()
    }

    fn set_spec(&mut self, spec: Spec, progress: &Progress) -> Result<()> {
        spec.check()?;
        let frame = match spec.limit {
            None => spec.extent,
            Some(_) if spec == Spec { rule: spec.rule, ..self.spec } => self.frame(),
            Some(limit) => {
                let bounds = spec.reported(self.count(spec.reach())?.bounds);
                let fits = bounds.width <= limit.width().into() && bounds.height <= limit.height().into();
                Extent::covering(Some(bounds).filter(|_| fits).ok_or(Error::GrowthLimit { bounds, limit })?)?
            }
        };
        self.lay_out(spec, frame, progress)
    }

    fn snapshot(&self, progress: &Progress) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self { grid: self.grid.copied(self.grid.spec(), progress)?, ..*self }))
    }

    fn reserve(&mut self, bounds: Bounds, progress: &Progress) -> Result<()> {
        if self.frame().bounds().contains(bounds) {
            return Ok(());
        }
        let spec = self.spec;
        let cells = self.count_all()?.bounds.map_or(bounds, |live| live.union(bounds));
        let roomier = growth::roomier_frame(&spec, self.frame(), cells).filter(|frame| frame.bounds().contains(bounds));
        let roomier = roomier.ok_or(Error::GrowthLimit { bounds, limit: spec.limit.unwrap_or(spec.size()) })?;
        match self.lay_out(spec, roomier, progress) {
            // If the roomier frame is too large to allocate, a frame with no margin may still fit.
            Err(error) if is_too_large(&error) => {
                self.lay_out(spec, Extent::covering(spec.reported(Some(cells)))?, progress)
            }
            grown => grown,
        }
    }

    fn fill_part(&mut self, part: Bounds, whole: Bounds, soup: Soup) -> Result<()> {
        if soup.density == 0.0 {
            // An empty soup only clears cells, so the frame need not grow.
            return self.frame().clip(part).map_or(Ok(()), |area| self.grid.fill_part(area, area, soup));
        }
        let area = self.area_to_edit(whole)?;
        self.grid.fill_part(part.within(self.frame().bounds()), area, soup)
    }

    fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) -> Result<()> {
        let area = self.area_to_edit(Bounds::of_area(cells.area()).shifted(at))?;
        self.grid.write(area.corner(), cells, blend)
    }

    fn scatter(&mut self, cells: &[Coord]) -> Result<u64> {
        let Some(bounds) = cells.iter().map(|&cell| Bounds::at(cell, 1, 1)).reduce(Bounds::union) else { return Ok(0) };
        self.area_to_edit(bounds)?;
        let frame = self.frame();
        self.grid.scatter(&cells.iter().filter_map(|&cell| frame.cell(cell)).collect::<Vec<_>>())
    }

    fn transform(&mut self, bounds: Bounds, transform: Transform, to: Coord, progress: &Progress) -> Result<()> {
        let landing = transform.landing(bounds, to);
        self.area_to_edit(bounds.union(landing))?;
        let frame = self.frame().bounds();
        self.grid.transform(bounds.within(frame), transform, landing.within(frame).corner(), progress)
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let Some(size_limit) = self.spec.limit else { return self.grid.advance(limit, budget) };
        let wanted = limit.min(LEAST_ROOM.div_ceil(self.spec.rule.range().into()));
        if self.safe_generations < wanted {
            self.find_room(wanted)?;
        }
        let safe = self.safe_generations;
        if safe == 0 && limit > 0 {
            return Err(Error::MetLimit { limit: size_limit });
        }
        // Step whole passes, or else a power of two, since a pass of odd length would wake sleeping oscillators.
        let pass = u64::from(self.grid.info().pass_length);
        let whole_passes = if safe < pass { 1 << safe.max(1).ilog2() } else { safe / pass * pass };
        let done = self.grid.advance(if limit <= safe { limit } else { whole_passes }, budget)?;
        self.safe_generations -= done;
        Ok(done)
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        self.grid.prepare(generations)
    }
}
