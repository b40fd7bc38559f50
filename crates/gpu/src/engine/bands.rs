//! Cuts a board into bands of rows, each a pair of buffers that a kernel can bind whole.

use teralife_core::{Error, Result, Spec};
use teralife_cpu::memory::check_host_memory;

use super::{
    GpuOptions,
    tiles::{LIST_HEAD, Tiling},
    uniforms,
};
use crate::device::Gpu;

pub struct Band {
    pub geometry: uniforms::Band,
    pub buffers: [wgpu::Buffer; 2],
    /// For each buffer, the list of slots that a pass which reads that buffer has to step.
    pub lists: [wgpu::Buffer; 2],
    /// A [`uniforms::Tally`] for each tile.
    pub tallies: wgpu::Buffer,
    /// The geometry of this band, of the band above and of the band below.
    pub seams: wgpu::Buffer,
}

/// Plans the bands of a board. Each band starts at a tile's top and has at least two rows of tiles, so its ghost rows
/// all come from the bands beside it.
pub fn plan(
    gpu: &Gpu,
    spec: &Spec,
    options: &GpuOptions,
    ghost_rows: u32,
    tiling: Tiling,
) -> Result<Vec<uniforms::Band>> {
    let size = spec.size();
    let whole = uniforms::Band {
        width: size.width(),
        height: size.height(),
        joins: uniforms::joins(spec.topology),
        planes: spec.rule.planes(),
        top: 0,
        rows: size.height(),
        ghost_rows,
        pitch: tiling.across + 2,
    };
    if gpu.shares_host_memory() {
        check_host_memory(size, 2 * whole.bytes())?;
    }
    let limit = gpu.binding_limit().min(1 << 30);
    let row_bytes = whole.bytes() / u64::from(whole.rows + 2 * ghost_rows);
    let fitting_rows = (limit / row_bytes).saturating_sub(2 * u64::from(ghost_rows)) as u32;
    let tiles_in_band = if whole.bytes() <= limit { tiling.down.max(3) } else { fitting_rows / tiling.height };
    if tiles_in_band < 3 {
        return Err(Error::TooWide { size, adapter: gpu.info.name.clone() });
    }
    let count = tiling.down.div_ceil(options.tiles_in_band.unwrap_or(tiles_in_band).max(3));
    let top = |band: u32| (u64::from(tiling.down) * u64::from(band) / u64::from(count)) as u32 * tiling.height;
    let band = |band| uniforms::Band { top: top(band), rows: top(band + 1).min(whole.rows) - top(band), ..whole };
    Ok((0..count).map(band).collect())
}

pub fn allocate(gpu: &Gpu, spec: &Spec, plan: &[uniforms::Band], tiling: Tiling) -> Result<Vec<Band>> {
    let sizes: Vec<_> = plan.iter().flat_map(|band| [band.bytes(); 2]).collect();
    gpu.check_room(spec.size(), &sizes)?;
    let needed = sizes.iter().sum();
    let mut taken = 0;
    let mut buffer = |label, bytes| {
        let buffer = gpu.try_storage(label, bytes).ok_or_else(|| gpu.out_of_memory(spec.size(), needed, taken));
        taken += bytes;
        buffer
    };
    let band = |&geometry: &uniforms::Band| {
        let tile_rows = tiling.rows_of(geometry.area()).len() as u64;
        let list_bytes = LIST_HEAD + 4 * tile_rows * u64::from(tiling.slots_in_row(true));
        Ok(Band {
            geometry,
            buffers: [buffer("cells", geometry.bytes())?, buffer("cells", geometry.bytes())?],
            lists: [(); 2].map(|()| gpu.indirect_storage("awake slots", list_bytes)),
            tallies: buffer("tallies", tile_rows * u64::from(tiling.across) * size_of::<uniforms::Tally>() as u64)?,
            seams: gpu.uniform(&[geometry; 3]),
        })
    };
    plan.iter().map(band).collect()
}
