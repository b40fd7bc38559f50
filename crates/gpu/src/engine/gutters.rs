//! Fills the gutters between the boards of a mosaic.

use teralife_core::{Cell, mosaic::Mosaic};

use super::{GpuGrid, Utility, slices::Slice, uniforms};
use crate::device::{Dispatch, Gpu};

/// The buffers that `shaders/step/gutters.wgsl` takes beside the cells.
pub struct Gutters {
    job: wgpu::Buffer,
    sources: wgpu::Buffer,
}

impl Gutters {
    pub fn new(gpu: &Gpu, mosaic: &Mosaic, bands: &[uniforms::Band]) -> Self {
        assert_eq!(bands.len(), 1, "a mosaic is small enough for one band");
        let board = [mosaic.board.width(), mosaic.board.height()];
        let job = gpu.uniform(&[uniforms::Gutters { band: bands[0], board, slot: mosaic.slot, gutter: mosaic.gutter }]);
        let packed = |source: Option<Cell>| source.map_or(u32::MAX, |cell| cell.column | cell.row << 16);
        Self { job, sources: gpu.storage_of("gutters' sources", &mosaic.sources().map(packed).collect::<Vec<_>>()) }
    }
}

impl GpuGrid {
    /// The dispatch that fills the gutters in buffer `from`, if the grid is a mosaic and the slice starts a pass.
    pub(super) fn fill_gutters(&self, slice: &Slice, from: usize) -> Option<Dispatch> {
        let Gutters { job, sources } = self.gutters.as_ref().filter(|_| slice.rows.start == 0)?;
        let band = &self.bands[0];
        let groups = band.geometry.lines() * u64::from(self.tiling.across);
        Some(self.gpu.dispatch(self.kernels.utility(Utility::Gutters), &[job, &band.buffers[from], sources], groups))
    }
}
