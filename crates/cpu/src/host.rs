//! A grid in main memory. The CPU engine and the reference engine share this code, and differ only in their steppers.

use std::time::Duration;

use rayon::prelude::*;
use teralife_core::{
    Area, Bitmap, Blend, Blocks, Cell, EngineInfo, EngineKind, Error, Measure, Progress, Result, Soup, Spec, Stats,
    Transform, dense::Grid,
};

use crate::{memory::check_host_memory, tallies::Tallies};

pub struct Buffers {
    pub current: Bitmap,
    pub spare: Bitmap,
}

impl Buffers {
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.current, &mut self.spare);
    }
}

/// The part of a [`HostGrid`] that steps. `advance` and `awake` do what their namesakes in [`Grid`] do.
pub trait GridStepper: Clone + Send + 'static {
    const KIND: EngineKind;

    fn method(&self) -> String;

    fn advance(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, budget: Duration) -> u64;

    fn pass_length(&self) -> u32 {
        1
    }

    /// Prepares to step `spec`. This is called for a new, empty board, and again when the rule or the edges change.
    fn start(&mut self, _spec: &Spec) {}

    /// Tells the stepper that the cells of an area have been edited.
    fn wake(&mut self, _area: Area) {}

    fn awake(&self, spec: &Spec) -> Vec<Area> {
        spec.area().strips().collect()
    }

    /// Areas outside which no pass has changed a cell since the last call.
    fn take_changed(&mut self, spec: &Spec) -> Vec<Area> {
        vec![spec.area()]
    }
}

pub struct HostGrid<S> {
    spec: Spec,
    buffers: Buffers,
    stepper: S,
    tallies: Tallies,
}

impl<S: GridStepper> HostGrid<S> {
    pub fn new(spec: Spec, mut stepper: S) -> Result<Self> {
        let width = spec.size().width();
        let height = spec.size().height();
        let planes = spec.rule.planes();
        let size = spec.size();
        let bytes = Bitmap::bytes_for(width, height, planes);
        check_host_memory(size, 2 * bytes)?;
        let buffer = |available| {
            let place = "the memory that this process may take".into();
            Bitmap::try_new(width, height, planes).ok_or(Error::Memory { size, needed: 2 * bytes, available, place })
        };
        let buffers = Buffers { current: buffer(0)?, spare: buffer(bytes)? };
        stepper.start(&spec);
        Ok(Self { spec, buffers, stepper, tallies: Tallies::new(size) })
    }

    /// Notes that the cells of `area` have been edited.
    fn touch(&mut self, area: Area) {
        self.stepper.wake(area);
        self.tallies.forget(area);
    }
}

impl<S: GridStepper> Grid for HostGrid<S> {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, area: Area) -> Result<Bitmap> {
        Ok(self.buffers.current.crop(area))
    }

    fn stats(&self, area: Area) -> Result<Stats> {
        Ok(self.tallies.stats(&self.buffers.current, area))
    }

    fn fingerprint(&self) -> Result<u64> {
        Ok(self.tallies.hash(&self.buffers.current))
    }

    fn shade(&self, Blocks { level, area, measure }: Blocks) -> Result<Vec<u8>> {
        let cells = &self.buffers.current;
        let mut shades = vec![0u8; area.cells() as usize];
        let lines = shades.par_chunks_mut(area.width as usize).zip(area.rows()).with_min_len(16);
        lines.for_each(|(line, row)| match measure {
            Measure::Density => cells.shade_row(level, area.left, row, line),
            Measure::Signature => cells.signature_row(level, area.left, row, line),
        });
        Ok(shades)
    }

    fn awake(&self) -> Result<Vec<Area>> {
        Ok(self.stepper.awake(&self.spec))
    }

    fn info(&self) -> EngineInfo {
        EngineInfo {
            kind: S::KIND,
            method: self.stepper.method(),
            adapter: None,
            memory: 2 * size_of_val(self.buffers.current.words()) as u64,
            pass_length: self.stepper.pass_length(),
            device_time: Duration::ZERO,
        }
    }

    fn set_spec(&mut self, spec: Spec) -> Result<()> {
        if !std::mem::replace(&mut self.spec, spec).steps_like(&spec) {
            self.stepper.start(&spec);
            self.stepper.wake(spec.area());
        }
        Ok(())
    }

    fn copied(&self, spec: Spec, progress: &Progress) -> Result<Box<dyn Grid>> {
        let mut new = Self::new(spec, self.stepper.clone())?;
        let Some((shared, to)) = self.spec.extent.overlap(spec.extent) else { return Ok(Box::new(new)) };
        // What is not written stays asleep, and takes no memory.
        for part in self.tallies.occupied_parts(&self.buffers.current, shared) {
            progress.report_rows(part, shared)?;
            let mut cells = self.buffers.current.crop(part);
            if spec.rule != self.spec.rule {
                cells = self.spec.rule.cells_for(&spec.rule, &cells);
            }
            let corner = Cell::new(to.column + part.left - shared.left, to.row + part.top - shared.top);
            new.write(corner, &cells, Blend::Replace)?;
        }
        Ok(Box::new(new))
    }

    fn fill_part(&mut self, part: Area, whole: Area, soup: Soup) -> Result<()> {
        let planes = self.spec.rule.planes();
        for batch in part.batches() {
            let strips: Vec<_> = batch.strips().collect();
            let made: Vec<_> = strips.par_iter().map(|&strip| soup.cells(whole, strip, planes)).collect();
            for (strip, cells) in strips.iter().zip(&made) {
                self.write(strip.corner(), cells, Blend::Replace)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()> {
        self.buffers.current.copy_from(cells, cells.area(), at, blend);
        self.touch(cells.area().offset(at));
        Ok(())
    }

    fn scatter(&mut self, cells: &[Cell]) -> Result<u64> {
        let mut added = 0;
        for &cell in cells {
            if self.buffers.current.get(cell) == 0 {
                self.buffers.current.set(cell, 1);
                self.touch(Area::of_cell(cell));
                added += 1;
            }
        }
        Ok(added)
    }

    fn transform(&mut self, area: Area, transform: Transform, to: Cell, progress: &Progress) -> Result<()> {
        // The spare buffer is free between passes, and filling the area wakes the part that this spoils.
        self.buffers.spare.copy_from(&self.buffers.current, area, area.corner(), Blend::Replace);
        self.fill_part(area, area, Soup::EMPTY)?;
        for strip in area.strips() {
            progress.report_rows(strip, area)?;
            let cells = self.buffers.spare.crop(strip).transformed(transform);
            self.write(transform.image(strip, area).offset(to).corner(), &cells, Blend::Replace)?;
        }
        Ok(())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let done = self.stepper.advance(&self.spec, &mut self.buffers, limit, budget);
        for area in self.stepper.take_changed(&self.spec) {
            self.tallies.forget(area);
        }
        Ok(done)
    }
}
