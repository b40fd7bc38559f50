//! Runs passes: the step kernel over each band, then the seams between them.

use std::time::{Duration, Instant};

use super::{GpuEngine, Tool, slices::Slice, uniforms};
use crate::{
    error::Result,
    gpu::Dispatch,
    grid::{Area, Edges},
};

impl GpuEngine {
    fn tile_rows(&self) -> u32 {
        self.options.tile_rows(self.spec.size)
    }

    fn neighbours(&self, band: usize) -> [&super::bands::Band; 3] {
        let count = self.bands.len();
        [band, band + count - 1, band + 1].map(|index| &self.bands[index % count])
    }

    pub(super) fn describe_seams(&mut self) {
        self.bands.iter_mut().for_each(|band| band.geometry.wrap = (self.spec.edges == Edges::Wrap).into());
        for (index, band) in self.bands.iter().enumerate() {
            self.gpu.write(&band.seams, 0, &self.neighbours(index).map(|band| band.geometry));
        }
    }

    /// What refreshes the ghosts in one buffer of each pair. With dead edges, the ends of lines stay empty
    /// unless they are `stale`.
    pub(super) fn seams(&self, side: usize, stale: bool) -> Vec<Dispatch> {
        let (mut dispatches, wraps) = (Vec::new(), self.spec.edges == Edges::Wrap);
        for index in 0..self.bands.len() {
            let [own, above, below] = self.neighbours(index);
            let uniforms::Band { rows, ghost_rows, planes, pitch, .. } = own.geometry;
            let buffers = [&own.seams, &own.buffers[side], &above.buffers[side], &below.buffers[side]];
            let (lines, joins) = (u64::from(rows) * u64::from(planes), wraps && pitch > 3);
            let in_ghost_rows = u64::from(2 * ghost_rows * pitch) * u64::from(planes);
            let invocations = in_ghost_rows + if (wraps || stale) && !joins { lines } else { 0 };
            dispatches.push(self.gpu.dispatch(self.kernels.tool(Tool::Seams), &buffers, invocations));
            dispatches.extend(joins.then(|| self.gpu.dispatch(self.kernels.tool(Tool::Ends), &buffers[..2], lines)));
        }
        dispatches
    }

    /// Wakes the rows of tiles that `area` touches.
    pub(super) fn wake(&mut self, area: Area) {
        let row_bytes = 4 * u64::from(self.options.shape.groups(self.spec.size));
        let (first, end) = (area.top / self.tile_rows(), area.bottom().div_ceil(self.tile_rows()));
        let (offset, size) = (u64::from(first) * row_bytes, u64::from(end - first) * row_bytes);
        self.gpu.submit(|encoder| encoder.clear_buffer(&self.quiet[self.current], offset, Some(size)));
        self.slicer.expect_work();
    }

    pub(super) fn awake_tiles(&self) -> Result<Vec<Area>> {
        let (board, shape) = (self.spec.size.area(), self.options.shape);
        if !self.options.skip_quiet {
            return Ok(board.strips().collect());
        }
        let mut flags = vec![0u32; self.quiet[self.current].size() as usize / 4];
        self.gpu.read(&self.quiet[self.current], &mut flags)?;
        let mut areas = Vec::new();
        for (strip, flags) in board.strips_of(self.tile_rows()).zip(flags.chunks(shape.groups(self.spec.size) as usize))
        {
            let mut left = 0;
            for run in flags.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(16)) {
                let width = run.len() as u32 * shape.cells();
                areas.extend(Area { left, width, ..strip }.intersect(board).filter(|_| run[0] == 0));
                left += width;
            }
        }
        Ok(areas)
    }

    pub(super) fn take_up_kernels(&mut self, wait: bool) {
        if !self.options.general_only {
            self.kernels.specialise(wait);
        }
    }

    /// The dispatches that step the slice's rows out of the buffers of one side.
    fn pass(&self, slice: &Slice, from: usize, completes: bool) -> Vec<Dispatch> {
        let (kernel, tile_rows) = (self.kernels.of_length(slice.length), self.tile_rows());
        let mut dispatches = Vec::new();
        for band in &self.bands {
            let (geometry, skip_quiet) = (band.geometry, self.options.skip_quiet.into());
            let first = slice.rows.start.max(geometry.top / tile_rows);
            let end = slice.rows.end.min(geometry.area().bottom().div_ceil(tile_rows));
            if first >= end {
                continue;
            }
            self.gpu.write(&band.pass, 0, &[uniforms::Pass { band: geometry, tile_rows, first, end, skip_quiet }]);
            let mut invocations = u64::from(end - first) * u64::from(geometry.pitch);
            if kernel.shape.subgroups {
                // The driver picks the size; the smallest lends the most lanes.
                let lanes = u64::from(self.gpu.info.subgroup_min_size.min(64));
                invocations = invocations.div_ceil(lanes - 2) * lanes;
            }
            let (cells, quiet) = (&band.buffers, &self.quiet);
            let buffers = [&band.pass, &cells[from], &cells[1 - from], &quiet[from], &quiet[1 - from]];
            let buffers: Vec<_> = buffers.into_iter().chain(&kernel.law).collect();
            dispatches.push(self.gpu.dispatch(&kernel.pipeline, &buffers, invocations));
        }
        if completes && self.has_live_ghosts() {
            dispatches.extend(self.seams(1 - from, false));
        }
        dispatches
    }

    fn has_live_ghosts(&self) -> bool {
        self.spec.edges == Edges::Wrap || self.bands.len() > 1
    }

    pub(super) fn run_slice(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let longest = self.kernels.longest().generations;
        let length = self.slicer.length(limit, longest);
        if !length.is_multiple_of(self.quiet_for) {
            self.wake(self.spec.size.area());
            self.quiet_for = 1;
        }
        let most_passes = if length == longest { limit / u64::from(length) } else { limit % u64::from(longest) };
        let slice = self.slicer.plan(length, most_passes, budget);
        let completes = slice.rows.end * self.tile_rows() >= self.spec.size.height();
        let sides = [self.current, 1 - self.current].into_iter().take(slice.passes as usize);
        let passes: Vec<_> = sides.map(|from| self.pass(&slice, from, completes)).collect();
        let stale = std::mem::take(&mut self.stale_ghosts);
        let refresh = if stale { self.seams(self.current, true) } else { Vec::new() };

        let start = Instant::now();
        self.gpu.run(refresh.iter().chain(passes.iter().cycle().take(slice.passes as usize).flatten()));
        self.gpu.wait()?;
        let done = self.slicer.finished(&slice, start.elapsed());
        if done > 0 {
            (self.current, self.quiet_for) = ((self.current + done as usize) % 2, length);
        }
        Ok(u64::from(done * length))
    }
}
