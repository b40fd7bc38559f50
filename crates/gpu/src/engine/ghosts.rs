//! Fills the ghosts round each band: from the bands beside it, and from what the topology puts beyond the board.

use teralife_core::Topology;

use super::{GpuGrid, Utility, bands::Band, uniforms};
use crate::device::Dispatch;

impl GpuGrid {
    /// Whether the ghosts copy any cells, and so have to be refreshed after each pass.
    pub(super) fn has_live_ghosts(&self) -> bool {
        self.spec.topology != Topology::PLANE || self.bands.len() > 1
    }

    /// The dispatches that refresh the ghosts in buffer `side` of each band. The ghosts beyond dead left and right
    /// sides normally stay empty, so they are cleared only if `stale`.
    pub(super) fn refresh_ghosts(&self, side: usize, stale: bool) -> Vec<Dispatch> {
        let mut dispatches: Vec<_> = (0..self.bands.len()).map(|index| self.seams(index, side, stale)).collect();
        if !self.spec.topology.is_straight() {
            for band in &self.bands {
                dispatches.extend(self.bands.iter().map(|source| self.joins(band, source, side)));
            }
        }
        dispatches
    }

    /// Writes the board's joins into each band's geometry, and uploads each band's `seams`.
    pub(super) fn describe_seams(&mut self) {
        for band in &mut self.bands {
            band.geometry.joins = uniforms::joins(self.spec.topology);
        }
        for (index, band) in self.bands.iter().enumerate() {
            self.gpu.write(&band.seams, 0, &self.neighbours(index).map(|band| band.geometry));
        }
    }

    fn neighbours(&self, band: usize) -> [&Band; 3] {
        let count = self.bands.len();
        [band, band + count - 1, band + 1].map(|index| &self.bands[index % count])
    }

    fn seams(&self, index: usize, side: usize, stale: bool) -> Dispatch {
        let [own, above, below] = self.neighbours(index);
        let buffers = [&own.seams, &own.buffers[side], &above.buffers[side], &below.buffers[side]];
        let ends = if stale || self.spec.topology.joins_sides() { own.geometry.lines() } else { 0 };
        self.gpu.dispatch(self.kernels.utility(Utility::Seams), &buffers, own.geometry.ghost_groups() + ends)
    }

    fn joins(&self, own: &Band, source: &Band, side: usize) -> Dispatch {
        let crossings = self.spec.surface().crossings.map(uniforms::Crossing::new);
        let job = self.gpu.uniform(&[uniforms::Joins { own: own.geometry, source: source.geometry, crossings }]);
        let buffers = [&job, &own.buffers[side], &source.buffers[side]];
        let invocations = own.geometry.ghost_groups() + 3 * own.geometry.lines();
        self.gpu.dispatch(self.kernels.utility(Utility::Joins), &buffers, invocations)
    }
}
