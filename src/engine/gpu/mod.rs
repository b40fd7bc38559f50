//! The GPU engine. `shaders/layout.wgsl` explains how cells are stored and `shaders/step/step.wgsl` how
//! they are stepped. The host keeps no copy of them.

mod bands;
mod cells;
mod kernels;
mod shape;
mod slices;
mod step;
#[cfg(test)]
mod tests;
pub mod tuning;
mod uniforms;
pub mod wgsl;

use std::{ops::Range, time::Duration};

pub use shape::Shape;
use wgsl::Tool;

use super::{Engine, EngineKind, ShadeTarget, Spec, overlap};
use crate::{
    error::Result,
    gpu::Gpu,
    grid::{Area, Bitmap, Blend, Cell, Census, Edges, Size, Soup, Turn},
    rule::Rule,
};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub shape: Shape,
    pub skip_quiet: bool,
    /// Step with the general kernel while the rule's own compiles, rather than wait.
    pub compile_in_background: bool,
    /// For checks: never compile the rule's own kernel.
    pub general_only: bool,
    /// For checks: the shortest tiles, and bands of this many rows of them, so that small boards have seams.
    pub tiles_in_band: Option<u32>,
}

impl Options {
    pub fn new(shape: Shape) -> Self {
        Self { shape, skip_quiet: true, compile_in_background: false, general_only: false, tiles_in_band: None }
    }

    fn tile_rows(&self, size: Size) -> u32 {
        if self.tiles_in_band.is_some() { self.shape.generations } else { self.shape.tile_rows(size) }
    }
}

pub struct GpuEngine {
    gpu: Gpu,
    spec: Spec,
    options: Options,
    bands: Vec<bands::Band>,
    /// Which buffer of each pair, of cells and of flags, holds the present generation.
    current: usize,
    kernels: kernels::Kernels,
    /// A word for each tile, as in `shaders/step/quiet.wgsl`.
    quiet: [wgpu::Buffer; 2],
    /// The length of the pass that set the flags.
    quiet_for: u32,
    /// Whether an edit has left the ghosts behind.
    stale_ghosts: bool,
    slicer: slices::Slicer,
}

impl GpuEngine {
    pub fn new(gpu: &Gpu, spec: Spec, options: Options) -> Result<Self> {
        let bands = bands::allocate(gpu, &spec, &bands::plan(gpu, &spec, &options)?)?;
        let tiles_down = spec.size.height().div_ceil(options.tile_rows(spec.size));
        let tiles = tiles_down as usize * options.shape.groups(spec.size) as usize;
        // An empty board is quiet, unless its rule gives birth from nothing.
        let flags = vec![u32::from(!spec.rule.has_b0()); tiles];
        let mut engine = Self {
            gpu: gpu.clone(),
            spec,
            options,
            bands,
            current: 0,
            kernels: kernels::Kernels::new(gpu, options.shape, spec),
            quiet: [gpu.storage_of(&flags), gpu.storage_of(&flags)],
            quiet_for: 1,
            stale_ghosts: false,
            slicer: slices::Slicer::new(tiles_down, spec.size.cells()),
        };
        engine.describe_seams();
        gpu.wait().map(|()| engine)
    }

    /// Notes a change to the cells of `area`.
    fn touched(&mut self, area: Area) {
        self.stale_ghosts = true;
        self.slicer.abandon();
        self.wake(area);
    }
}

impl Engine for GpuEngine {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn method(&self) -> String {
        self.kernels.longest().to_string()
    }

    fn memory(&self) -> u64 {
        self.bands.iter().map(|band| 2 * band.geometry.bytes()).sum()
    }

    fn set_law(&mut self, rule: Rule, edges: Edges) -> Result<()> {
        let edges_change = edges != self.spec.edges;
        self.spec = Spec { rule, edges, ..self.spec };
        self.kernels.set_law(self.spec);
        self.touched(self.spec.size.area());
        if edges_change {
            self.describe_seams();
            // Passes over a plane leave ghosts alone, so the spare buffers' must be cleared too.
            self.gpu.run(&self.seams(1 - self.current, true));
        }
        self.gpu.wait()
    }

    fn rebuilt(&mut self, spec: Spec) -> Result<Box<dyn Engine>> {
        let mut new = Self::new(&self.gpu, spec, self.options)?;
        let (shared, to) = overlap(self.spec.size, spec.size);
        new.copy(self, self.current, shared, None, to)?;
        new.touched(spec.size.area());
        Ok(Box::new(new))
    }

    fn fill(&mut self, area: Area, soup: Soup) -> Result<()> {
        self.touched(area);
        self.put_soup(area, soup)
    }

    fn write(&mut self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()> {
        self.touched(cells.area().offset(at));
        self.upload(at, cells, blend)
    }

    fn scatter(&mut self, cells: &[Cell]) -> Result<u64> {
        let Some(area) = cells.iter().copied().map(Area::of_cell).reduce(Area::union) else { return Ok(0) };
        self.touched(area);
        self.put_cells(cells)
    }

    fn turn(&mut self, area: Area, turn: Turn, to: Cell) -> Result<()> {
        self.touched(area.union(turn.image(area, area).offset(to)));
        self.copy_to_spare(area);
        self.put_soup(area, Soup::EMPTY)?;
        self.copy(self, 1 - self.current, area, Some(turn), to)
    }

    fn read(&self, area: Area) -> Result<Bitmap> {
        self.download(area)
    }

    fn census(&self, area: Area) -> Result<Census> {
        Ok(self.tally(area)?.0)
    }

    fn fingerprint(&self) -> Result<u64> {
        Ok(self.tally(self.spec.size.area())?.1)
    }

    fn shade(&self, target: ShadeTarget, rows: Range<u32>) -> Result<()> {
        self.put_shades(target, rows)
    }

    fn awake(&self) -> Result<Vec<Area>> {
        self.awake_tiles()
    }

    fn prepare(&mut self) -> Result<()> {
        self.take_up_kernels(true);
        // A buffer is only cleared, and its pages mapped, when it is first used.
        self.gpu.run(&[self.seams(0, false), self.seams(1, false)].concat());
        self.gpu.wait()
    }

    fn pass_length(&self) -> u32 {
        self.kernels.longest().generations
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        if limit == 0 {
            return Ok(0);
        }
        self.take_up_kernels(!self.options.compile_in_background);
        self.run_slice(limit, budget)
    }
}
