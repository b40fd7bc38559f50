//! Runs the kernels of `shaders/cells/`, which make, move and count cells on the device.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use teralife_core::{Area, Bitmap, Blend, Blocks, Bounds, Cell, Progress, Result, Soup, Stats, Transform};

use super::{GpuGrid, Utility, bands::Band, uniforms};
use crate::device::{DeviceBytes, Dispatch};

impl GpuGrid {
    /// Each band that `area` touches, with the part of the area that lies in the band.
    pub(super) fn in_bands(&self, area: Area) -> impl Iterator<Item = (&Band, Area)> + Clone {
        self.bands.iter().filter_map(move |band| Some((band, band.geometry.area().intersect(area)?)))
    }

    /// Cuts an area into parts that each lie in one band, and are small enough to bind and to finish long before a
    /// driver's watchdog fires.
    fn parts(&self, area: Area) -> impl Iterator<Item = (&Band, Area)> {
        let rows = (area.strip_rows() * 8 / self.spec.rule.planes()).max(1);
        self.in_bands(area).flat_map(move |(band, part)| part.strips_of(rows).map(move |strip| (band, strip)))
    }

    fn job(
        &self,
        utility: Utility,
        (band, part): (&Band, Area),
        args: impl Pod,
        data: &[&wgpu::Buffer],
        invocations: u64,
    ) -> Dispatch {
        let job =
            self.gpu.uniform(&[bytes_of(&band.geometry), bytes_of(&uniforms::area(part)), bytes_of(&args)].concat());
        let buffers: Vec<_> = [&job, &band.buffers[self.current]].iter().chain(data).copied().collect();
        self.gpu.dispatch(self.kernels.utility(utility), &buffers, invocations)
    }

    fn groups_across(&self, area: Area) -> u64 {
        let cells = self.tiling.width;
        u64::from(area.right().div_ceil(cells) - area.left / cells)
    }

    /// Runs a kernel that is built on `put.wgsl`. Waiting keeps staging memory from piling up.
    fn put(&self, utility: Utility, part: (&Band, Area), args: impl Pod, data: Option<&wgpu::Buffer>) -> Result<()> {
        let groups = self.groups_across(part.1) * u64::from(part.1.height);
        self.gpu.run([&self.job(utility, part, args, data.as_slice(), groups)]);
        self.gpu.wait()
    }

    pub(super) fn put_soup(&self, area: Area, whole: Area, soup: Soup) -> Result<()> {
        let whole = uniforms::area(whole);
        let threshold = bytemuck::cast(soup.threshold());
        let [symmetry, doublings] = [soup.symmetry.number() as u32, soup.symmetry.doublings()];
        let args = uniforms::SoupArgs { whole, keys: soup.keys(), threshold, symmetry, doublings };
        self.parts(area).try_for_each(|part| self.put(Utility::Soup, part, args, None))
    }

    /// The range of the words of `cells` that hold the rows of `part`, given that `cells` holds `area`.
    fn words_of(cells: &Bitmap, area: Area, part: Area) -> Range<usize> {
        let row_words = cells.stride() * cells.planes() as usize;
        (part.top - area.top) as usize * row_words..(part.bottom() - area.top) as usize * row_words
    }

    pub(super) fn upload(&self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()> {
        let area = cells.area().offset(at);
        let args = uniforms::WriteArgs { stride: 2 * cells.stride() as u32, over: (blend == Blend::Over).into() };
        self.parts(area).try_for_each(|part| {
            let upload = self.gpu.storage_of("upload", &cells.words()[Self::words_of(cells, area, part.1)]);
            self.put(Utility::Write, part, args, Some(&upload))
        })
    }

    pub(super) fn download(&self, area: Area) -> Result<Bitmap> {
        let mut cells = Bitmap::new(area.width, area.height, self.spec.rule.planes());
        for part in self.parts(area) {
            let words = Self::words_of(&cells, area, part.1);
            let download = self.gpu.storage("download", 8 * words.len() as u64);
            let stride = 2 * cells.stride() as u32;
            let read = self.job(Utility::Read, part, stride, &[&download], 2 * words.len() as u64);
            self.gpu.run_and_read(&[read], &download, &mut cells.words_mut()[words])?;
        }
        cells.trim();
        Ok(cells)
    }

    pub(super) fn put_cells(&self, cells: &[Cell]) -> Result<u64> {
        let list: Vec<_> = [[0, 0]].into_iter().chain(cells.iter().map(|cell| [cell.column, cell.row])).collect();
        let list = self.gpu.storage_of("scattered cells", &list);
        let pipeline = self.kernels.utility(Utility::Scatter);
        for band in &self.bands {
            let buffers = [&self.gpu.uniform(&[band.geometry]), &band.buffers[self.current], &list];
            self.gpu.run([&self.gpu.dispatch(pipeline, &buffers, cells.len() as u64)]);
        }
        let mut added = [0u32];
        self.gpu.read(&list, &mut added).map(|()| added[0].into())
    }

    /// Copies the rows of `area` to the spare buffers.
    pub(super) fn copy_to_spare(&self, area: Area) {
        self.gpu.submit(|encoder| {
            for (Band { geometry, buffers, .. }, part) in self.parts(area) {
                let row_bytes = u64::from(geometry.planes * geometry.pitch) * 16;
                let offset = u64::from(part.top - geometry.top + geometry.ghost_rows) * row_bytes;
                let from = &buffers[self.current];
                let to = &buffers[1 - self.current];
                encoder.copy_buffer_to_buffer(from, offset, to, offset, u64::from(part.height) * row_bytes);
            }
        });
    }

    /// Copies `area` from the buffers `side` of `other` into this grid, transformed, with its corner at `to`.
    pub(super) fn copy(
        &self,
        other: &Self,
        side: usize,
        area: Area,
        transform: Option<Transform>,
        to: Cell,
        progress: &Progress,
    ) -> Result<()> {
        let left = area.left as i32;
        let top = area.top as i32;
        let right = area.right() as i32 - 1;
        let bottom = area.bottom() as i32 - 1;
        let (origin, across, down) = match transform {
            None => ([left, top], [1, 0], [0, 1]),
            Some(Transform::FlipLeftRight) => ([right, top], [-1, 0], [0, 1]),
            Some(Transform::FlipTopBottom) => ([left, bottom], [1, 0], [0, -1]),
            Some(Transform::Clockwise) => ([left, bottom], [0, -1], [1, 0]),
            Some(Transform::Anticlockwise) => ([right, top], [0, 1], [-1, 0]),
        };
        for (source, piece) in other.parts(area) {
            progress.report_rows(piece, area)?;
            let plain = Area { left: 0, top: piece.top - area.top, ..piece };
            for part in self.parts(transform.map_or(plain, |transform| transform.image(piece, area)).offset(to)) {
                let columns = (part.1.left - to.column) as i32;
                let rows = (part.1.top - to.row) as i32;
                let corner = [0, 1].map(|axis| origin[axis] + across[axis] * columns + down[axis] * rows);
                let states = self.spec.rule.states().into();
                let loses_trails = other.spec.rule.loses_trails_under(&self.spec.rule);
                let planes = if loses_trails { 1 } else { source.geometry.planes };
                let args = uniforms::CopyArgs { band: source.geometry, corner, across, down, states, planes };
                self.put(Utility::Copy, part, args, Some(&source.buffers[side]))?;
            }
        }
        Ok(())
    }

    /// The count of an area and a hash of its cells.
    pub(super) fn tally(&self, area: Area) -> Result<(Stats, u64)> {
        let parts = self.in_bands(area);
        let tiles_in = |part| self.groups_across(part) * self.tiling.rows_of(part).len() as u64;
        let sums_of = |part| tiles_in(part).div_ceil(64) as u32;
        let mut tallies = vec![uniforms::Tally::zeroed(); parts.clone().map(|(_, part)| sums_of(part) as usize).sum()];
        let buffer = self.gpu.storage("stats", size_of_val(&tallies[..]) as u64);
        let mut dispatches = Vec::new();
        let mut first_sum = 0;
        for (band, part) in parts {
            let tile_rows = self.tiling.height;
            let sums = sums_of(part);
            let args = uniforms::StatsArgs { tile_rows, first_sum, sums, has_flags: self.has_flags().into() };
            let data = [&buffer, &band.tallies, &self.flags];
            dispatches.push(self.job(Utility::Stats, (band, part), args, &data, tiles_in(part)));
            first_sum += sums;
        }
        self.gpu.run_and_read(&dispatches, &buffer, &mut tallies)?;
        Ok(tallies.iter().filter(|tally| tally.population > 0).fold(Default::default(), |(stats, hash), tally| {
            let area = Some(Area::spanning(!tally.not_left..tally.right, !tally.not_top..tally.bottom));
            let part = Stats { population: tally.population.into(), area };
            (part.plus(stats), hash ^ bytemuck::pod_read_unaligned::<u64>(cast_slice(&tally.hash)))
        }))
    }

    pub(super) fn put_shades(&self, blocks: Blocks, rows: Range<u32>, target: &DeviceBytes) -> Result<()> {
        let Blocks { level, area, measure } = blocks;
        let offset = u64::from(rows.start - area.top);
        let size = rows.len() as u64;
        let width = u64::from(area.width);
        self.gpu.submit(|encoder| encoder.clear_buffer(&target.buffer, offset * width, Some(size * width)));
        let whole = Bounds::of_area(self.spec.area());
        let wanted = Blocks { area: Area::spanning(area.columns(), rows), ..blocks }
            .cells(whole)
            .map(|cells| cells.within(whole));
        let args = uniforms::ShadeArgs { blocks: uniforms::area(area), level, measure: measure as u32 };
        let parts = wanted.into_iter().flat_map(|wanted| self.in_bands(wanted));
        let shade = |part: (_, Area)| {
            let block_rows = Blocks::covering(Bounds::of_area(part.1), whole, level).area.height;
            self.job(Utility::Shade, part, args, &[&target.buffer], width / 4 * u64::from(block_rows))
        };
        self.gpu.run(&parts.map(shade).collect::<Vec<_>>());
        self.gpu.health()
    }
}
