//! A grid in main memory. The CPU engine and the reference engine share this code, and differ only in their steppers.

use std::{
    cell::{RefCell, RefMut},
    sync::Arc,
    time::Duration,
};

use teralife_core::{
    Area, Bitmap, Blend, Blocks, Cell, EngineInfo, EngineKind, Error, Measure, Progress, Result, Soup, Spec, Stats,
    Transform, dense::Grid,
};

use crate::{memory::check_host_memory, tallies::Tallies, threads::map_on};

/// The cells that repay waking threads to shade them or to fill them with soup.
const WORTH_SHARING: u64 = 1 << 20;

pub struct Buffers {
    pub current: Bitmap,
    pub spare: Bitmap,
}

impl Buffers {
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.current, &mut self.spare);
    }

    /// Empties the spare buffer. A large one is made anew, and takes no memory until it is written.
    pub fn clear_spare(&mut self) {
        self.spare = Bitmap::new(0, 0, 1);
        self.spare = Bitmap::new(self.current.width(), self.current.height(), self.current.planes());
    }
}

/// The part of a [`HostGrid`] that steps. `advance`, `prepare` and `awake` do what their namesakes in [`Grid`] do.
pub trait GridStepper: Send + 'static {
    const KIND: EngineKind;

    /// A stepper with the same settings, which has yet to be started.
    fn for_another_board(&self) -> Self;

    fn method(&self) -> String;

    /// The stepper's threads, if it has several.
    fn pool(&mut self) -> Option<Arc<rayon::ThreadPool>> {
        None
    }

    fn advance(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, budget: Duration) -> u64;

    fn pass_length(&self) -> u32 {
        1
    }

    fn prepare(&mut self, _generations: u64) {}

    /// The bytes in which the stepper holds cells, if it has a store of its own in place of the spare buffer.
    fn own_bytes(&self) -> Option<u64> {
        None
    }

    /// Prepares to step `spec`. This is called for a new, empty board, and again when the rule or the edges change.
    fn start(&mut self, _spec: &Spec) {}

    /// Tells the stepper that the cells of an area have been edited.
    fn wake(&mut self, _area: Area) {}

    fn awake(&self, spec: &Spec) -> Vec<Area> {
        spec.area().strips().collect()
    }

    /// Brings `cells`, which is the current buffer, up to date within `area`. Gives `changed` areas outside which no
    /// cell of the buffer has been changed by stepping since the last call.
    fn catch_up(&mut self, _area: Area, cells: &mut Bitmap, mut changed: impl FnMut(Area)) {
        changed(cells.area());
    }
}

struct Board<S> {
    buffers: Buffers,
    stepper: S,
    tallies: Tallies,
}

impl<S: GridStepper> Board<S> {
    /// Notes that the cells of `area` have been edited.
    fn touch(&mut self, area: Area) {
        self.stepper.wake(area);
        self.tallies.forget(area);
    }
}

pub struct HostGrid<S> {
    spec: Spec,
    /// Even a read may have to bring the buffer up to date, since a stepper can keep the newest cells to itself.
    board: RefCell<Board<S>>,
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
        Ok(Self { spec, board: RefCell::new(Board { buffers, stepper, tallies: Tallies::new(size) }) })
    }

    /// The board, with its current buffer up to date within `area`.
    fn board(&self, area: Area) -> RefMut<'_, Board<S>> {
        let mut board = self.board.borrow_mut();
        let Board { buffers, stepper, tallies } = &mut *board;
        stepper.catch_up(area, &mut buffers.current, |changed| tallies.forget(changed));
        board
    }
}

impl<S: GridStepper> Grid for HostGrid<S> {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, area: Area) -> Result<Bitmap> {
        Ok(self.board(area).buffers.current.crop(area))
    }

    fn stats(&self, area: Area) -> Result<Stats> {
        let board = self.board(area);
        Ok(board.tallies.stats(&board.buffers.current, area))
    }

    fn fingerprint(&self) -> Result<u64> {
        let board = self.board(self.spec.area());
        Ok(board.tallies.hash(&board.buffers.current))
    }

    fn shade(&self, Blocks { level, area, measure }: Blocks) -> Result<Vec<u8>> {
        let whole = self.spec.area();
        let scaled = |blocks: u32, most: u32| (u64::from(blocks) << level).min(most.into()) as u32;
        let columns = scaled(area.left, whole.width)..scaled(area.right(), whole.width);
        let rows = scaled(area.top, whole.height)..scaled(area.bottom(), whole.height);
        let shown = Area::spanning(columns, rows);
        let mut board = self.board(shown);
        let pool = (shown.cells() > WORTH_SHARING).then(|| board.stepper.pool()).flatten();
        let cells = &board.buffers.current;
        let mut shades = vec![0u8; area.cells() as usize];
        let lines = shades.chunks_mut(area.width as usize).zip(area.rows());
        map_on(pool.as_deref(), lines, |(line, row)| match measure {
            Measure::Density => cells.shade_row(level, area.left, row, line),
            Measure::Signature => cells.signature_row(level, area.left, row, line),
        });
        Ok(shades)
    }

    fn awake(&self) -> Result<Vec<Area>> {
        Ok(self.board.borrow().stepper.awake(&self.spec))
    }

    fn info(&self) -> EngineInfo {
        let Board { buffers, stepper, .. } = &*self.board.borrow();
        let buffer_bytes = size_of_val(buffers.current.words()) as u64;
        EngineInfo {
            kind: S::KIND,
            method: stepper.method(),
            adapter: None,
            memory: buffer_bytes + stepper.own_bytes().unwrap_or(buffer_bytes),
            pass_length: stepper.pass_length(),
            device_time: Duration::ZERO,
        }
    }

    fn set_spec(&mut self, spec: Spec) -> Result<()> {
        if !std::mem::replace(&mut self.spec, spec).steps_like(&spec) {
            let stepper = &mut self.board(spec.area()).stepper;
            stepper.start(&spec);
            stepper.wake(spec.area());
        }
        Ok(())
    }

    fn copied(&self, spec: Spec, progress: &Progress) -> Result<Box<dyn Grid>> {
        let Board { buffers, stepper, tallies } = &*self.board(self.spec.area());
        let mut new = Self::new(spec, stepper.for_another_board())?;
        let Some((shared, to)) = self.spec.extent.overlap(spec.extent) else { return Ok(Box::new(new)) };
        // What is not written stays asleep, and takes no memory.
        for part in tallies.occupied_parts(&buffers.current, shared) {
            progress.report_rows(part, shared)?;
            let mut cells = buffers.current.crop(part);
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
        let pool = (part.cells() > WORTH_SHARING).then(|| self.board.get_mut().stepper.pool()).flatten();
        for batch in part.batches() {
            let made = map_on(pool.as_deref(), batch.strips(), |strip| soup.cells(whole, strip, planes));
            for (strip, cells) in batch.strips().zip(&made) {
                self.write(strip.corner(), cells, Blend::Replace)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()> {
        let area = cells.area().offset(at);
        let mut board = self.board(area);
        board.buffers.current.copy_from(cells, cells.area(), at, blend);
        board.touch(area);
        Ok(())
    }

    fn scatter(&mut self, cells: &[Cell]) -> Result<u64> {
        let mut added = 0;
        for &cell in cells {
            let mut board = self.board(Area::of_cell(cell));
            if board.buffers.current.get(cell) == 0 {
                board.buffers.current.set(cell, 1);
                board.touch(Area::of_cell(cell));
                added += 1;
            }
        }
        Ok(added)
    }

    fn transform(&mut self, area: Area, transform: Transform, to: Cell, progress: &Progress) -> Result<()> {
        {
            // The spare buffer is free between passes, and filling the area wakes the part that this spoils.
            let Buffers { current, spare } = &mut self.board(area).buffers;
            spare.copy_from(current, area, area.corner(), Blend::Replace);
        }
        self.fill_part(area, area, Soup::EMPTY)?;
        for strip in area.strips() {
            progress.report_rows(strip, area)?;
            let cells = self.board.get_mut().buffers.spare.crop(strip).transformed(transform);
            self.write(transform.image(strip, area).offset(to).corner(), &cells, Blend::Replace)?;
        }
        Ok(())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let Board { buffers, stepper, .. } = self.board.get_mut();
        Ok(stepper.advance(&self.spec, buffers, limit, budget))
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        self.board.get_mut().stepper.prepare(generations);
        Ok(())
    }
}
