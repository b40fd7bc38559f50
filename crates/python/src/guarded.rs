//! A board that any thread, and any forked process, may try to use.

use std::{
    sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use pyo3::prelude::*;
use teralife::{Board, Edges, EngineKind, Error, Result};

use crate::calls::{Progress, call, exception};

/// A board counts as small only if its last change took less than this, since some rules are very slow.
const QUICK_CHANGE: Duration = Duration::from_millis(2);
/// A generation is never put at fewer cells than this, since a range rule also steps a wide margin.
pub const LEAST_CELLS: u64 = 1 << 14;

pub struct GuardedBoard {
    /// The board is missing only while this is dropped.
    board: Option<Mutex<Board>>,
    /// The ids of the process that made the board, and of the last one that used it.
    maker: u32,
    user: AtomicU32,
    is_on_device: AtomicBool,
    /// The cells that a generation takes on the CPU, or `u64::MAX` if they are many or not known.
    cells: AtomicU64,
}

impl GuardedBoard {
    pub fn new(board: Board, started: Instant) -> Self {
        let maker = std::process::id();
        let mut guarded = Self { board: None, maker, user: maker.into(), is_on_device: false.into(), cells: 0.into() };
        guarded.note_change(&board, started);
        guarded.board = Some(board.into());
        guarded
    }

    fn note_change(&self, board: &Board, started: Instant) {
        let engine = board.engine();
        self.is_on_device.store(engine == EngineKind::Gpu, Relaxed);
        // The size of a large pattern on the plane is itself slow to find.
        let is_quick = matches!(engine, EngineKind::Cpu | EngineKind::HashLife) && started.elapsed() < QUICK_CHANGE;
        let margin = if board.edges() == Edges::Grow { 64 } else { 0 };
        let cells = |size: teralife::Size| u64::from(size.width() + margin) * u64::from(size.height() + margin);
        self.cells.store(if is_quick { cells(board.size()).max(LEAST_CELLS) } else { u64::MAX }, Relaxed);
    }

    /// About the cell updates that so many generations take, or `None` while another call has the board.
    pub fn cost(&self, generations: u64) -> Option<u64> {
        self.board
            .as_ref()
            .filter(|board| !board.is_locked())
            .map(|_| self.cells.load(Relaxed).saturating_mul(generations))
    }

    /// The board, unless a fork has left it unusable in this process.
    fn usable(&self, py: Python) -> PyResult<&Mutex<Board>> {
        let board = self.board.as_ref().ok_or_else(|| exception(py, "Error", "the board is gone"))?;
        let process = std::process::id();
        if self.user.load(Relaxed) != process {
            if board.is_locked() {
                return Err(exception(
                    py,
                    "ForkError",
                    "another thread was using this board when the process was forked",
                ));
            }
            if self.is_on_device.load(Relaxed) {
                let cause = "this board is on a GPU of the process that this one was forked from; send it pickled, to a process that was spawned";
                return Err(exception(py, "ForkError", cause));
            }
            self.user.store(process, Relaxed);
        }
        Ok(board)
    }

    /// Looks at the board, once the calls of other threads are done with it.
    pub fn look<T: Send>(
        &self,
        py: Python,
        progress: Option<&Progress>,
        work: impl FnOnce(&mut Board) -> Result<T> + Send,
    ) -> PyResult<T> {
        let board = self.usable(py)?;
        call(py, progress, |progress| {
            let mut board = board.lock();
            if progress.is_cancelled() {
                return Err(Error::Cancelled);
            }
            board.set_progress(progress);
            work(&mut board)
        })
    }

    /// Like [`Self::look`], for work that may change the board.
    pub fn change<T: Send>(
        &self,
        py: Python,
        progress: Option<&Progress>,
        work: impl FnOnce(&mut Board) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.look(py, progress, |board| {
            let started = Instant::now();
            let outcome = work(board);
            self.note_change(board, started);
            outcome
        })
    }
}

/// A forked process must not stop the threads or free the device of its parent.
impl Drop for GuardedBoard {
    fn drop(&mut self) {
        std::mem::forget(self.board.take_if(|_| self.maker != std::process::id()));
    }
}
