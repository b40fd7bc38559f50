//! Steps a range rule that has no circuit, a slab of rows at a time. `shaders/range/slab.wgsl` says how.

use teralife_core::{Area, Error, Result, Spec, rule::Family};

use super::{
    GpuGrid, GpuOptions, Utility,
    bands::Band,
    range_kernel::{RangeKernel, margin},
    slices::Slice,
    uniforms::Slab,
};
use crate::device::{Dispatch, DispatchSize, Gpu, Pipeline};

/// The words in a block and the rows in a strip, which must match their namesakes in `shaders/range/slab.wgsl`.
const BLOCK: u32 = 32;
const STRIP_ROWS: u32 = 32;
/// The bytes of a `Stillness` before its strips, and those of each strip.
const STILLNESS_HEAD: u64 = 4;
const STRIP_BYTES: u64 = 8;
const MOST_UNPACKED_BYTES: u64 = 1 << 28;
/// The most workgroups along one side of a dispatch.
const MOST_WORKGROUPS: u32 = 65_535;

struct Counter {
    kernel: RangeKernel,
    list: Option<wgpu::Buffer>,
}

impl Counter {
    fn pipeline(&self, gpu: &Gpu) -> Pipeline {
        gpu.lasting_pipeline("range counts", &self.kernel.wgsl)
    }
}

pub struct RangeStepper {
    /// A counter for each of the rule's `Sums`. A triangular rule has two.
    counters: Vec<Counter>,
    /// The template of every slab. Its `rows` is the most that a slab has, and its `band` and `top` are unset.
    slab: Slab,
    counted_states: wgpu::Buffer,
    unpacked: wgpu::Buffer,
    outcomes: wgpu::Buffer,
    /// What the present pass has to do with each strip.
    work: wgpu::Buffer,
    /// A `Stillness`. Every strip starts awake, so that the first generation tells what a row costs.
    stillness: wgpu::Buffer,
}

impl RangeStepper {
    /// The stepper for a range rule, or `None` for a rule of another family.
    pub fn new(gpu: &Gpu, spec: &Spec, options: &GpuOptions) -> Result<Option<Self>> {
        let Family::Range(rule) = spec.rule.family() else { return Ok(None) };
        let size = spec.size();
        let mut states: Vec<u32> = rule.counted_states().into_iter().map(|(state, _)| state.into()).collect();
        states.resize(states.len().max(1), 1);
        let words = size.width().div_ceil(32);
        let reach = rule.shape.reach();
        let pitch = (words + 2 * margin(rule)).next_multiple_of(BLOCK);
        let row_bytes = 8 * u64::from(pitch) * states.len() as u64;
        let fitting_rows = (gpu.binding_limit().min(MOST_UNPACKED_BYTES) / row_bytes) as u32;
        let rows = fitting_rows.saturating_sub(2 * reach).min(size.height()).min(MOST_WORKGROUPS);
        if rows == 0 || words > 64 * MOST_WORKGROUPS / 2 {
            return Err(Error::TooWide { size, adapter: gpu.info.name.clone() });
        }
        let rows = if options.tiles_in_band.is_some() { rows.min(29) } else { rows };

        let strips = u64::from(size.height().div_ceil(STRIP_ROWS));
        let counter = |sums| {
            let kernel = RangeKernel::new(rule, sums)?;
            Ok(Counter { list: kernel.list.as_ref().map(|list| gpu.storage_of("spans", list)), kernel })
        };
        let buffer = |label, needed| gpu.try_storage(label, needed).ok_or_else(|| gpu.out_of_memory(size, needed, 0));
        Ok(Some(Self {
            counters: rule.sums().iter().map(counter).collect::<Result<_>>()?,
            slab: Slab {
                rows,
                reach,
                margin: margin(rule),
                pitch,
                layers: states.len() as u32,
                ..bytemuck::Zeroable::zeroed()
            },
            counted_states: gpu.storage_of("counted states", &states),
            unpacked: buffer("unpacked cells", u64::from(rows + 2 * reach) * row_bytes)?,
            outcomes: buffer("births and survivals", 8 * u64::from(rows) * u64::from(words))?,
            work: gpu.storage("work in strips", 4 * strips),
            stillness: gpu.storage("stillness of strips", STILLNESS_HEAD + STRIP_BYTES * strips),
        }))
    }

    pub fn compile(&self, gpu: &Gpu) -> Result<()> {
        gpu.shielded(|| self.counters.iter().for_each(|counter| drop(counter.pipeline(gpu))))
    }

    /// Wakes the strips that `area` touches.
    pub fn wake(&self, gpu: &Gpu, area: Area) {
        let [first, end] = [area.top / STRIP_ROWS, area.bottom().div_ceil(STRIP_ROWS)].map(u64::from);
        let offset = STILLNESS_HEAD + STRIP_BYTES * first;
        gpu.submit(|encoder| encoder.clear_buffer(&self.stillness, offset, Some(STRIP_BYTES * (end - first))));
    }

    /// The number of rows that have been stepped since it was cleared.
    pub fn stepped_rows(&self) -> wgpu::BufferSlice<'_> {
        self.stillness.slice(..STILLNESS_HEAD)
    }

    fn choose_strips(&self, engine: &GpuGrid, from: usize) -> Dispatch {
        let band = engine.bands[0].geometry;
        let choice = engine.options.skip_quiet.into();
        let job = engine.gpu.uniform(&[Slab { band, choice, side: from as u32, ..self.slab }]);
        let buffers = [&job, &self.work, &self.stillness];
        engine.gpu.dispatch(engine.kernels.utility(Utility::RangeStrips), &buffers, self.work.size() / 4)
    }

    fn step_slab(&self, engine: &GpuGrid, band: &Band, area: Area, from: usize) -> Vec<Dispatch> {
        let gpu = &engine.gpu;
        let slab = Slab { band: band.geometry, top: area.top, rows: area.height, side: from as u32, ..self.slab };
        let mut dispatches = Vec::new();

        let blocks = u64::from(slab.rows + 2 * slab.reach) * u64::from(slab.layers * slab.pitch / BLOCK);
        for source in &engine.bands {
            let job = gpu.uniform(&[Slab { band: source.geometry, ..slab }]);
            let buffers = [&job, &source.buffers[from], &self.unpacked, &self.counted_states, &self.work];
            dispatches.push(gpu.dispatch(engine.kernels.utility(Utility::RangeUnpack), &buffers, blocks));
        }

        let origin = engine.spec.corner_among_triangles();
        let words = area.width.div_ceil(32);
        for (counter @ Counter { kernel, list }, choice) in
            self.counters.iter().zip([0, 1 + ((origin.x + origin.y) & 1) as u32])
        {
            let tile_rows = kernel.tile_rows(words, slab.rows, engine.options.config.invocations);
            let job = gpu.uniform(&[Slab { tile_rows, choice, ..slab }]);
            let buffers: Vec<_> = [&job, &self.unpacked, &self.outcomes, &self.work].into_iter().chain(list).collect();
            let size =
                DispatchSize::Workgroups { across: words.div_ceil(kernel.words), down: slab.rows.div_ceil(tile_rows) };
            dispatches.push(gpu.dispatch_over(&counter.pipeline(gpu), &buffers, size));
        }

        let job = gpu.uniform(&[Slab { choice: engine.spec.rule.states().into(), ..slab }]);
        let buffers = [&job, &band.buffers[from], &band.buffers[1 - from], &self.outcomes, &self.work, &self.stillness];
        let groups = u64::from(engine.tiling.across) * u64::from(slab.rows);
        dispatches.push(gpu.dispatch(engine.kernels.utility(Utility::RangeFinish), &buffers, groups));
        dispatches
    }

    /// The dispatches of one pass over the slice's rows, reading buffer `from` of each band.
    pub fn pass(&self, engine: &GpuGrid, slice: &Slice, from: usize) -> Vec<Dispatch> {
        let rows = slice.rows.start * engine.tiling.height..slice.rows.end * engine.tiling.height;
        let stepped = Area::spanning(engine.spec.area().columns(), rows);
        let mut dispatches = Vec::from_iter(engine.fill_gutters(slice, from));
        dispatches.extend((slice.rows.start == 0).then(|| self.choose_strips(engine, from)));
        for (band, part) in engine.in_bands(stepped) {
            for slab in part.strips_of(self.slab.rows) {
                dispatches.extend(self.step_slab(engine, band, slab, from));
            }
        }
        dispatches
    }
}
