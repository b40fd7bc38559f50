//! The host's part in skipping quiet tiles: it wakes them, and asks which are awake.

use teralife_core::{Area, Result};

use super::{GpuGrid, tiles::REPEATS};

impl GpuGrid {
    /// Wakes the rows of tiles that `area` touches.
    pub(super) fn wake(&mut self, area: Area) {
        if let Some(range) = &self.range {
            range.wake(&self.gpu, area);
        }
        if !self.skips {
            return;
        }
        let rows = self.tiling.rows_of(area);
        let row_bytes = 4 * u64::from(self.tiling.across);
        let offset = u64::from(rows.start) * row_bytes;
        let size = rows.len() as u64 * row_bytes;
        self.gpu.submit(|encoder| encoder.clear_buffer(&self.flags, offset, Some(size)));
        self.slicer.wake(rows.len() as u32);
    }

    /// Whether the tiles' flags describe the present generation. Partway through a pass, some describe a later one.
    pub(super) fn has_flags(&self) -> bool {
        self.skips && self.slicer.partway().is_none()
    }

    pub(super) fn awake_tiles(&self) -> Result<Vec<Area>> {
        let board = self.spec.area();
        if !self.has_flags() {
            return Ok(board.strips().collect());
        }
        let mut flags = vec![0u32; self.tiling.count() as usize];
        self.gpu.read(&self.flags, &mut flags)?;
        let mut areas = Vec::new();
        for (strip, flags) in board.strips_of(self.tiling.height).zip(flags.chunks(self.tiling.across as usize)) {
            let mut left = 0;
            for run in flags.chunk_by(|a, b| (a ^ b) & REPEATS == 0).flat_map(|run| run.chunks(16)) {
                let width = run.len() as u32 * self.tiling.width;
                areas.extend(Area { left, width, ..strip }.intersect(board).filter(|_| run[0] & REPEATS == 0));
                left += width;
            }
        }
        Ok(areas)
    }
}
