//! The interface of an engine, which holds a board's cells, moves them and steps them. All engines give the same cells.
//!
//! An engine takes and gives world coordinates. Callers need not know what it has allocated, or when that grows.

pub mod batch;
pub mod dense;
mod spec;

use std::{any::Any, fmt, time::Duration};

use xxhash_rust::xxh3::Xxh3;

use crate::{Bitmap, Blend, Blocks, Bounds, Coord, Extent, Progress, Result, Soup, Transform};

pub use spec::Spec;

/// How long to work between checks for user input when there is no window. It is far below any driver's watchdog.
pub const SLICE: Duration = Duration::from_millis(80);

/// The kind of engine that steps a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// A hardware GPU if there is one and it is faster than the CPU, or else the CPU.
    #[default]
    Auto,
    /// Compute shaders, on a software adapter if need be.
    Gpu,
    /// SIMD on all cores.
    Cpu,
    /// A cell at a time: slow, and plainly right.
    Reference,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug)]
pub struct EngineInfo {
    pub kind: EngineKind,
    /// How the engine steps, as text for people: a kernel's configuration or an instruction set.
    pub method: String,
    pub adapter: Option<String>,
    /// The number of bytes that hold cells.
    pub memory: u64,
    /// The generations in a whole pass. The engine is fastest when it steps a multiple of this number.
    pub pass_length: u32,
    /// The total time spent on stepping by the device's own clock. It is zero unless the device was told to time it.
    pub device_time: Duration,
}

/// How many cells are not dead, and the smallest rectangle that holds them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LiveCells {
    pub population: u64,
    pub bounds: Option<Bounds>,
}

impl LiveCells {
    pub fn plus(self, other: Self) -> Self {
        let bounds = self.bounds.into_iter().chain(other.bounds).reduce(Bounds::union);
        Self { population: self.population + other.population, bounds }
    }
}

/// Read-only access to a board. Only whole generations are seen, and every cell beyond the board is dead.
pub trait Cells: Any {
    fn spec(&self) -> Spec;

    /// Copies out the cells within `bounds`, which has to be small enough for a bitmap.
    fn read(&self, bounds: Bounds) -> Result<Bitmap>;

    fn count(&self, bounds: Bounds) -> Result<LiveCells>;

    /// Rectangles that do not overlap, each small enough to read, outside which every cell is dead.
    fn occupied(&self) -> Result<Vec<Bounds>>;

    /// Rectangles outside which every cell is still, or at least repeats from one even generation to the next.
    fn awake(&self) -> Result<Vec<Bounds>>;

    /// A rectangle that holds all the cells. It seldom changes, so it gives pictures a steady grid of blocks.
    fn frame(&self) -> Extent;

    /// A byte for each of the `blocks`, row by row. The blocks are counted from the corner of [`Self::frame`].
    fn shade(&self, blocks: Blocks) -> Result<Vec<u8>>;

    /// A quick hash of the cells, or 0 if all are dead. Hashes are comparable only within one engine and one frame.
    fn fingerprint(&self) -> Result<u64>;

    fn count_all(&self) -> Result<LiveCells> {
        self.count(self.spec().reach())
    }

    /// The rectangle that users are told the board covers: see [`Spec::reported`].
    fn reported_bounds(&self) -> Result<Bounds> {
        let spec = self.spec();
        Ok(spec.reported(if spec.grows() { self.count_all()?.bounds } else { None }))
    }

    /// A hash of the size and the cells' states, the same on every engine and for any number of planes.
    fn digest(&self, progress: &Progress) -> Result<String> {
        let board = self.reported_bounds()?;
        let planes = self.spec().rule.planes();
        let mut hashes = vec![(Xxh3::new(), false); planes as usize];
        for strip in board.strips() {
            progress.report_strip(strip, board)?;
            let cells = self.read(strip)?;
            for (plane, (hash, used)) in (0..).zip(&mut hashes) {
                for words in (0..cells.height()).map(|row| cells.row(row, plane)) {
                    hash.update(bytemuck::cast_slice(words));
                    *used = *used || words.iter().any(|&word| word != 0);
                }
            }
        }
        let mut whole = Xxh3::new();
        whole.update(bytemuck::cast_slice(&[board.width as u32, board.height as u32]));
        for (plane, (hash, _)) in (0u64..).zip(&hashes).filter(|(_, (_, used))| *used) {
            whole.update(bytemuck::cast_slice(&[plane, hash.digest()]));
        }
        Ok(format!("{:016x}", whole.digest()))
    }
}

/// A board that can be edited and stepped. A bitmap that is written must have the rule's planes, and an edit must lie
/// within [`Spec::reach`]. Any change abandons an unfinished pass.
pub trait Engine: Cells + Send {
    fn info(&self) -> EngineInfo;

    /// Changes the board to `spec`, and keeps the cells that still fit at their coordinates. A failure leaves the board
    /// as it was, unless the new spec [has the layout](Spec::has_layout_of) of the old.
    fn set_spec(&mut self, spec: Spec, progress: &Progress) -> Result<()>;

    /// Another engine of the same kind, with the same cells.
    fn snapshot(&self, progress: &Progress) -> Result<Box<dyn Engine>>;

    /// Gets ready for edits within `bounds`, so that none of them fails part way for want of room.
    fn reserve(&mut self, bounds: Bounds, progress: &Progress) -> Result<()>;

    /// Fills `part` with its share of a soup that covers `whole`. `part` must be as wide as `whole`.
    fn fill_part(&mut self, part: Bounds, whole: Bounds, soup: Soup) -> Result<()>;

    fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) -> Result<()>;

    /// Brings each dead cell among `cells` to life, and returns how many there were.
    fn scatter(&mut self, cells: &[Coord]) -> Result<u64>;

    /// Lifts the cells out of `bounds` and puts them down transformed, with their corner at `to`.
    fn transform(&mut self, bounds: Bounds, transform: Transform, to: Coord, progress: &Progress) -> Result<()>;

    /// Works for about `budget` on at most `limit` generations, and returns how many it finished. The result is 0 while
    /// a long pass is unfinished; the next call goes on with that pass. If the result is below `limit`, a device may
    /// still be at work on the last generations counted, and whatever reads the cells waits for it.
    ///
    /// # Errors
    /// `MetLimit` or `CannotGrow`, if the next generation has no room.
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64>;

    /// Compiles the fastest code for a run of this many generations, so that a timing of the run leaves compiling out.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }

    fn fill(&mut self, bounds: Bounds, soup: Soup) -> Result<()> {
        self.fill_part(bounds, bounds, soup)
    }

    /// Steps exactly `generations`, with no history and no recovery from failure. Checks and timings use this.
    fn step(&mut self, generations: u64) -> Result<()> {
        let mut done = 0;
        while done < generations {
            done += self.advance(generations - done, SLICE)?;
        }
        Ok(())
    }
}
