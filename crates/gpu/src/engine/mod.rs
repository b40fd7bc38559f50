//! The GPU engine. `shaders/layout.wgsl` explains how cells are stored and `shaders/step/walk.wgsl` how they are
//! stepped. The host keeps no copy of the cells.

mod adders;
mod bands;
mod cells;
mod config;
mod ghosts;
mod gutters;
mod kernels;
mod passes;
mod quiet;
mod range;
mod range_circuit;
pub mod range_kernel;
mod slices;
mod step;
#[cfg(test)]
mod tests;
mod tiles;
pub(crate) mod uniforms;
pub(crate) mod unroll;
pub mod wgsl;

use std::{any::Any, collections::VecDeque, ops::Range, time::Duration};

use range_circuit::RangeCircuit;
use teralife_core::{
    Area, Bitmap, Blend, Blocks, Bounds, Cell, Cells, EngineInfo, EngineKind, Error, Progress, Result, Soup, Spec,
    Stats, Transform,
    dense::{DenseEngine, Grid},
    mosaic::Mosaic,
    rule::{Family, tree::Lookup},
};
use tiles::Tiling;
use wgsl::Utility;

use crate::device::{DeviceBytes, Gpu};

pub use config::{KernelConfig, Sides};
pub use kernels::{Compiling, RuleKernel};

/// The most passes in a slice. Recording more would leave the device waiting for the host.
const MOST_PASSES: u32 = 256;
/// The most generations in a resident kernel's dispatch. Mesa's software driver ends loops after 65,535 turns.
const MOST_RESIDENT_GENERATIONS: u32 = 16384;

#[derive(Clone, Copy, Debug)]
pub struct GpuOptions {
    pub config: KernelConfig,
    pub skip_quiet: bool,
    /// Whether the device times each slice.
    pub timed: bool,
    pub compiling: Compiling,
    /// Whether a board that fits one workgroup is stepped in one, rather than with `config`.
    pub may_be_resident: bool,
    /// Forces the shortest tiles, and bands of this many rows of tiles, so that checks on small boards meet seams.
    pub tiles_in_band: Option<u32>,
    /// Gives every slice as many passes as the fastest card would, so that a count of lanes does not depend on timing.
    pub longest_slices: bool,
    /// The small boards that the grid holds, if it is a mosaic. See [`Self::for_mosaic`].
    pub mosaic: Option<Mosaic>,
}

impl GpuOptions {
    pub fn new(config: KernelConfig) -> Self {
        // `PLAIN` is the last resort for a faulty driver, so it also avoids the barriers of the resident kernel.
        let may_be_resident = config != KernelConfig::PLAIN;
        Self {
            config,
            skip_quiet: true,
            timed: false,
            compiling: Compiling::Blocking,
            may_be_resident,
            tiles_in_band: None,
            longest_slices: false,
            mosaic: None,
        }
    }

    /// A mosaic's gutters last for one generation, and filling them would wake every tile.
    pub fn for_mosaic(config: KernelConfig, mosaic: Mosaic, planes: u32) -> Self {
        Self { skip_quiet: false, may_be_resident: false, mosaic: Some(mosaic), ..Self::new(config.single(planes)) }
    }

    /// The kernel configuration and the tiling for a board.
    fn fitted(&self, spec: &Spec) -> (KernelConfig, Tiling) {
        let size = spec.size();
        let resident = self
            .config
            .resident(size, spec.rule.planes())
            .filter(|_| self.may_be_resident && spec.topology.is_plain() && spec.rule.has_circuit());
        let (config, tile_rows) = match (resident, self.tiles_in_band) {
            (Some(config), _) => (config, size.height()),
            (None, Some(_)) => (self.config, self.config.generations),
            // A mask lookup loops many times a row and Mesa's software driver allows 65,535 turns, so tiles are short.
            (None, None) if matches!(spec.rule.lookup(), Some(Lookup::Masks(_))) => {
                (self.config, self.config.generations)
            }
            (None, None) => (self.config.for_board(size), self.config.for_board(size).tile_rows(size)),
        };
        (config, Tiling::new(size, config.cells(), tile_rows))
    }

    /// Like [`Self::fitted`], for a range rule's own kernel. No tile is shorter than the rule reaches.
    fn fitted_to_range(&self, spec: &Spec, reach: u32) -> (KernelConfig, Tiling) {
        let config = self.config.for_range();
        let tile_rows = if self.tiles_in_band.is_some() { reach } else { config.tile_rows_for(spec.size(), reach) };
        (config, Tiling::new(spec.size(), config.cells(), tile_rows))
    }
}

pub struct GpuGrid {
    gpu: Gpu,
    spec: Spec,
    options: GpuOptions,
    tiling: Tiling,
    bands: Vec<bands::Band>,
    /// Which buffer of each pair holds the present generation.
    current: usize,
    kernels: kernels::StepPipelines,
    /// The stepper of a range rule with no circuit, which is used in place of the step kernels in `kernels`.
    range: Option<range::RangeStepper>,
    gutters: Option<gutters::Gutters>,
    /// Whether quiet tiles are skipped. `range` has no tiles, and skips strips of rows by itself.
    skips: bool,
    /// A word of flags for each tile, as `shaders/step/tiles.wgsl` defines them.
    flags: wgpu::Buffer,
    /// Whether the cells have changed since the ghosts were last refreshed.
    stale_ghosts: bool,
    /// Whether `prepare` has done its one-off work, which would otherwise slow the first slice.
    is_prepared: bool,
    slicer: slices::Slicer,
    /// The slices that are submitted and not yet collected: at most two, the oldest first.
    queue: VecDeque<step::Queued>,
    device_time: Duration,
    stepped_slots: u64,
}

impl GpuGrid {
    pub fn new(gpu: &Gpu, spec: Spec, options: GpuOptions) -> Result<Self> {
        if matches!(spec.rule.lookup(), Some(Lookup::Masks(masks)) if !masks.has_few_transitions()) {
            return Err(Error::TooIntricate);
        }
        let circuit = RangeCircuit::of(spec.rule, options.config).filter(|_| options.compiling != Compiling::Never);
        let (config, tiling) = match &circuit {
            Some(circuit) => options.fitted_to_range(&spec, circuit.reach),
            None => options.fitted(&spec),
        };
        let speed = circuit.as_ref().map_or(1, |circuit| circuit.reach);
        let plan = bands::plan(gpu, &spec, &options, speed * config.generations, tiling)?;
        let bands = bands::allocate(gpu, &spec, &plan, tiling)?;
        let is_resident = config.sides == Sides::Resident;
        let range = if circuit.is_some() { None } else { range::RangeStepper::new(gpu, &spec, &options)? };
        let compiling = if range.is_some() { Compiling::Never } else { options.compiling };
        let skips = options.skip_quiet && !is_resident && range.is_none();
        let step = wgsl::KernelSpec { config, spec, notes_changes: skips, is_partial: false };
        let limits = slices::Limits {
            tiling,
            skips,
            speed,
            filling_slots: if options.tiles_in_band.is_some() { 0 } else { config.least_filling().into() },
            most_passes: if is_resident { MOST_RESIDENT_GENERATIONS } else { MOST_PASSES },
            ignores_time: options.longest_slices,
        };
        let empty = tiles::STILL | tiles::REPEATS | tiles::MIRRORED | tiles::COUNTED;
        let mut engine = Self {
            gpu: gpu.clone(),
            spec,
            options,
            tiling,
            bands,
            current: 0,
            kernels: kernels::StepPipelines::new(gpu, step, compiling),
            range,
            gutters: options.mosaic.map(|mosaic| gutters::Gutters::new(gpu, &mosaic, &plan)),
            skips,
            flags: gpu.storage_of("tile flags", &vec![empty; tiling.count() as usize]),
            stale_ghosts: false,
            is_prepared: false,
            slicer: slices::Slicer::new(limits),
            queue: VecDeque::new(),
            device_time: Duration::ZERO,
            stepped_slots: 0,
        };
        engine.describe_seams();
        tracing::info!(%config, ?tiling, bands = plan.len(), "laid a board out on the device");
        if spec.rule.births_from_nothing() || !spec.topology.is_straight() {
            engine.wake(spec.area());
        }
        gpu.wait().map(|()| engine)
    }

    fn copy_as(&self, spec: Spec, progress: &Progress) -> Result<Self> {
        let mut new = Self::new(&self.gpu, spec, self.options)?;
        new.kernels.inherit(&self.kernels);
        let live = self.stats(self.spec.area())?.area.map(|area| self.spec.extent.bounds_of(area));
        let Some(kept) = live.and_then(|live| live.intersect(spec.bounds())) else { return Ok(new) };
        let Some((shared, landing)) = self.spec.extent.clip(kept).zip(spec.extent.clip(kept)) else { return Ok(new) };
        let to = landing.corner();
        new.touch(landing)?;
        if new.tiling.width == self.tiling.width {
            new.copy(self, self.current, shared, None, to, progress)?;
        } else {
            // The layouts differ only if one board fits a workgroup, so this copy through the host is small.
            new.upload(to, &self.spec.rule.cells_for(&spec.rule, &self.download(shared)?), Blend::Replace)?;
        }
        Ok(new)
    }

    /// Notes that the cells of `area` are about to change.
    fn touch(&mut self, area: Area) -> Result<()> {
        self.abandon_pass()?;
        self.stale_ghosts = true;
        self.wake(area);
        Ok(())
    }
}

impl Grid for GpuGrid {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, area: Area) -> Result<Bitmap> {
        self.download(area)
    }

    fn stats(&self, area: Area) -> Result<Stats> {
        Ok(self.tally(area)?.0)
    }

    fn fingerprint(&self) -> Result<u64> {
        Ok(self.tally(self.spec.area())?.1)
    }

    fn shade(&self, blocks: Blocks) -> Result<Vec<u8>> {
        let mut shades = vec![0; blocks.area.cells() as usize];
        let target = DeviceBytes::new(&self.gpu, "shades", blocks.area.cells());
        self.put_shades(blocks, blocks.area.rows(), &target)?;
        self.gpu.read(&target.buffer, &mut shades).map(|()| shades)
    }

    fn awake(&self) -> Result<Vec<Area>> {
        self.awake_tiles()
    }

    fn info(&self) -> EngineInfo {
        EngineInfo {
            kind: EngineKind::Gpu,
            method: match self.spec.rule.family() {
                Family::Range(_) if self.range.is_some() => "running sums".into(),
                Family::Range(_) => "bit-sliced running sums".into(),
                _ => self.kernels.longest().to_string(),
            },
            adapter: Some(self.gpu.info.name.clone()),
            memory: self.bands.iter().map(|band| 2 * band.geometry.bytes()).sum(),
            pass_length: self.kernels.longest().generations,
            device_time: self.device_time,
        }
    }

    fn set_spec(&mut self, spec: Spec) -> Result<()> {
        if spec.steps_like(&self.spec) {
            self.spec = spec;
            return Ok(());
        }
        let are_tables = spec.rule.table().is_some() && self.spec.rule.table().is_some();
        if !are_tables || self.options.fitted(&spec).0 != self.options.fitted(&self.spec).0 {
            *self = self.copy_as(spec, &Progress::new())?;
            return Ok(());
        }
        self.touch(spec.area())?;
        let topology_changes = spec.topology != self.spec.topology;
        self.spec = spec;
        self.kernels.set_rule(spec);
        self.slicer.forget_costs();
        if topology_changes {
            self.describe_seams();
            // Passes leave the ghosts beyond dead sides alone, so the spare buffers' ghosts must be cleared too.
            self.gpu.run(&self.refresh_ghosts(1 - self.current, true));
        }
        self.gpu.wait()
    }

    fn copied(&self, spec: Spec, progress: &Progress) -> Result<Box<dyn Grid>> {
        Ok(Box::new(self.copy_as(spec, progress)?))
    }

    fn fill_part(&mut self, part: Area, whole: Area, soup: Soup) -> Result<()> {
        self.touch(part)?;
        self.put_soup(part, whole, soup)
    }

    fn write(&mut self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()> {
        self.touch(cells.area().offset(at))?;
        self.upload(at, cells, blend)
    }

    fn scatter(&mut self, cells: &[Cell]) -> Result<u64> {
        let Some(area) = cells.iter().copied().map(Area::of_cell).reduce(Area::union) else { return Ok(0) };
        self.touch(area)?;
        self.put_cells(cells)
    }

    fn transform(&mut self, area: Area, transform: Transform, to: Cell, progress: &Progress) -> Result<()> {
        self.touch(area.union(transform.image(area, area).offset(to)))?;
        self.copy_to_spare(area);
        self.put_soup(area, area, Soup::EMPTY)?;
        self.copy(self, 1 - self.current, area, Some(transform), to, progress)
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        if limit == 0 {
            return Ok(0);
        }
        self.step_for(limit, budget)
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        self.kernels.prepare(generations)?;
        if std::mem::replace(&mut self.is_prepared, true) {
            return Ok(());
        }
        if self.skips {
            self.kernels.utility(Utility::List);
        }
        self.range.iter().try_for_each(|range| range.compile(&self.gpu))?;
        // Use both buffers now, since a buffer is only cleared, and its pages mapped, when it is first used.
        self.gpu.run(&[self.refresh_ghosts(0, false), self.refresh_ghosts(1, false)].concat());
        self.gpu.wait()
    }
}

/// The extra abilities of an engine whose cells are on a device.
pub trait DeviceCells {
    fn gpu(&self) -> &Gpu;

    /// Shades `rows` of `blocks` into `target` with no copy through the host. `target` starts at the blocks' first row.
    fn shade_on_device(&self, blocks: Blocks, rows: Range<u32>, target: &DeviceBytes) -> Result<()>;

    /// Frees the cells' buffers after the device has failed, so that a new device can have the memory.
    fn release(&self);
}

impl DeviceCells for GpuGrid {
    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn shade_on_device(&self, blocks: Blocks, rows: Range<u32>, target: &DeviceBytes) -> Result<()> {
        self.put_shades(blocks, rows, target)
    }

    fn release(&self) {
        self.gpu.free(self.bands.iter().flat_map(|band| &band.buffers));
    }
}

/// The [`DeviceCells`] behind `cells`, or `None` if the cells are in main memory.
pub fn on_device(cells: &dyn Cells) -> Option<&dyn DeviceCells> {
    let grid: &dyn Any = (cells.holder().unwrap_or(cells) as &dyn Any).downcast_ref::<DenseEngine>()?.grid();
    Some(grid.downcast_ref::<GpuGrid>()?)
}

/// Shades `rows` of `blocks` into `target`, from the cells of any engine. The blocks are counted from the corner of
/// `frame`, and `target` starts at their first row.
pub fn shade_into(
    cells: &dyn Cells,
    frame: Bounds,
    blocks: Blocks,
    rows: Range<u32>,
    target: &DeviceBytes,
) -> Result<()> {
    if let Some(cells) = on_device(cells) {
        return cells.shade_on_device(blocks, rows, target);
    }
    let offset = u64::from(rows.start - blocks.area.top) * u64::from(blocks.area.width);
    target.write(
        offset,
        &cells.shade(frame.corner(), Blocks { area: Area::spanning(blocks.area.columns(), rows), ..blocks })?,
    );
    Ok(())
}
