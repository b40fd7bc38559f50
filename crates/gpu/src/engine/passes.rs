//! Makes the dispatches of a slice: for each pass the lists, the step kernel over each band, and the seams.

use std::ops::Range;

use teralife_core::Result;

use super::{
    GpuGrid, Utility,
    bands::Band,
    config::Sides,
    kernels::StepPipeline,
    slices::Slice,
    tiles::{self, LIST_HEAD},
    uniforms,
};
use crate::device::{Dispatch, DispatchSize, Pending, Work};

impl GpuGrid {
    /// The places among a band's slots that a slice steps.
    pub(super) fn places(&self, band: &Band, slice: &Slice, is_listed: bool) -> Range<u32> {
        let rows = self.tiling.rows_of(band.geometry.area());
        let place = |row: u32| (row.clamp(rows.start, rows.end) - rows.start) * self.tiling.slots_in_row(is_listed);
        place(slice.rows.start)..place(slice.rows.end)
    }

    fn list(&self, band: &Band, kernel: &StepPipeline, length: u32, from: usize) -> Dispatch {
        let job = self.gpu.uniform(&[uniforms::Listing {
            band: band.geometry,
            tile_rows: self.tiling.height,
            calming: if length % 2 == 1 { tiles::STILL } else { tiles::REPEATS },
            lenders: kernel.config.uses_subgroups().into(),
            tiles_in_part: tiles::TILES_IN_PART,
            slots_in_workgroup: kernel.slots_in_workgroup,
        }]);
        let parts = self.tiling.rows_of(band.geometry.area()).len() as u64 * u64::from(self.tiling.parts_in_row());
        let buffers = [&job, &self.flags, &band.lists[from], &band.lists[1 - from]];
        self.gpu.dispatch(self.kernels.utility(Utility::List), &buffers, 64 * parts)
    }

    fn step_band(
        &self,
        band: &Band,
        kernel: &StepPipeline,
        slice: &Slice,
        from: usize,
        is_listed: bool,
    ) -> Option<Dispatch> {
        let places = Some(self.places(band, slice, is_listed)).filter(|places| !places.is_empty())?;
        let job = self.gpu.uniform(&[uniforms::Pass {
            band: band.geometry,
            tile_rows: self.tiling.height,
            first: places.start,
            end: places.end,
            listed: is_listed.into(),
            generations: slice.length,
        }]);
        let size = if is_listed && slice.rows == (0..self.tiling.down) {
            DispatchSize::Indirect(band.lists[from].clone())
        } else {
            tiles::folded((places.end - places.start).div_ceil(kernel.slots_in_workgroup))
        };
        let buffers = [&job, &band.buffers[from], &band.buffers[1 - from], &band.lists[from], &self.flags];
        let buffers: Vec<_> = buffers.into_iter().chain(&kernel.rule_data).collect();
        Some(self.gpu.dispatch_over(&kernel.pipeline, &buffers, size))
    }

    /// The dispatches of one pass over the slice's rows, reading buffer `from` of each band.
    fn pass(&self, kernel: &StepPipeline, slice: &Slice, from: usize, is_listed: bool) -> Vec<Dispatch> {
        let mut dispatches = Vec::from_iter(self.fill_gutters(slice, from));
        // Stepping rewrites the flags, so every band's list comes first.
        if is_listed && slice.rows.start == 0 {
            dispatches.extend(self.bands.iter().map(|band| self.list(band, kernel, slice.length, from)));
        }
        dispatches.extend(self.bands.iter().filter_map(|band| self.step_band(band, kernel, slice, from, is_listed)));
        if self.has_live_ghosts() && slice.rows.end == self.tiling.down {
            dispatches.extend(self.refresh_ghosts(1 - from, false));
        }
        dispatches
    }

    /// Submits a slice. If the slice has listed passes, the lengths of each band's last list and of its earlier
    /// ones are read back. A range rule's general kernels give back the number of rows that they stepped.
    pub(super) fn submit(&mut self, slice: &Slice) -> Result<Pending> {
        if let Some(range) = &self.range {
            range.compile(&self.gpu)?;
            let passes = [0, 1].map(|pass| range.pass(self, slice, (self.current + pass) % 2));
            let dispatches = passes.iter().cycle().take(slice.passes as usize).flatten().collect();
            let count = vec![range.stepped_rows()];
            let work = Work { cleared: count.clone(), dispatches, read: count, timed: self.options.timed };
            let pending = self.gpu.start(&work)?;
            self.swap_after(slice);
            return Ok(pending);
        }
        let kernel = self.kernels.of_length(slice.length)?;
        if kernel.config.sides == Sides::Resident {
            return self.submit_resident(&kernel, slice.passes);
        }
        let refresh = if self.stale_ghosts { self.refresh_ghosts(self.current, true) } else { Vec::new() };
        let mut work = Work { dispatches: refresh.iter().collect(), timed: self.options.timed, ..Work::default() };

        // A slice has at most four kinds of pass, by source buffer and by whether listed, so each is built once.
        let kinds: [[std::cell::OnceCell<Vec<Dispatch>>; 2]; 2] = Default::default();
        let side_of = |pass: u32| (self.current + pass as usize) % 2;
        let first_listed = slice.passes - slice.listed;
        for pass in 0..slice.passes {
            let from = side_of(pass);
            let is_listed = pass >= first_listed;
            let kind = &kinds[from][usize::from(is_listed)];
            work.dispatches.extend(kind.get_or_init(|| self.pass(&kernel, slice, from, is_listed)));
        }
        for band in self.bands.iter().filter(|_| slice.listed > 0) {
            if slice.rows.start == 0 {
                work.cleared.extend(band.lists.iter().map(|list| list.slice(..LIST_HEAD)));
            }
            work.read.push(band.lists[side_of(slice.passes - 1)].slice(LIST_HEAD - 8..LIST_HEAD));
        }
        let pending = self.gpu.start(&work)?;

        self.stale_ghosts = false;
        self.swap_after(slice);
        Ok(pending)
    }

    fn swap_after(&mut self, slice: &Slice) {
        if slice.rows.end == self.tiling.down {
            self.current = (self.current + slice.passes as usize) % 2;
        }
    }

    fn submit_resident(&mut self, kernel: &StepPipeline, generations: u32) -> Result<Pending> {
        self.stale_ghosts = true;
        let band = &self.bands[0];
        let job = self.gpu.uniform(&[uniforms::ResidentPass { band: band.geometry, generations }]);
        let dispatch = self.gpu.dispatch(&kernel.pipeline, &[&job, &band.buffers[self.current]], 1);
        self.gpu.start(&Work { dispatches: vec![&dispatch], timed: self.options.timed, ..Work::default() })
    }
}
