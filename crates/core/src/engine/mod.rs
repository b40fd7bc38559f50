//! The interface of an engine, which holds a board's cells, moves them and steps them. All engines give the same cells.
//!
//! An engine takes and gives world coordinates. Callers need not know what it has allocated, or when that grows.

pub mod batch;
pub mod dense;
pub mod mosaic;
mod spec;

use std::{any::Any, fmt, time::Duration};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{
    Bitmap, Blend, Blocks, Bounds, Coord, Generation, PlaceHash, Progress, Quadtree, Result, Soup, Stats, Transform,
};

pub use spec::Spec;

/// How long to work between checks for user input when there is no window. It is far below any driver's watchdog.
pub const SLICE: Duration = Duration::from_millis(80);

/// The kind of engine that steps a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// A hardware GPU if there is one and it is faster than the CPU, or else the CPU. On the infinite plane, whichever
    /// engine proves fastest as the pattern runs.
    #[default]
    Auto,
    /// Compute shaders, on a software adapter if need be.
    Gpu,
    /// SIMD on all cores.
    Cpu,
    /// A cell at a time: slow, and plainly right.
    Reference,
    /// HashLife, which leaps over whatever repeats. It steps the infinite plane under rules of range 1, and leaves any
    /// other board to the CPU engine.
    HashLife,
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
    pub population: u128,
    pub bounds: Option<Bounds>,
}

impl LiveCells {
    /// The cells that `stats` counts in a bitmap of the rectangle `whole`.
    pub fn of(stats: Stats, whole: Bounds) -> Self {
        Self { population: stats.population.into(), bounds: stats.area.map(|area| whole.part(area)) }
    }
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
    fn frame(&self) -> Bounds;

    /// A byte for each of the `blocks`, row by row. They are counted from `corner`, which is the frame's. If the cells
    /// are in a quadtree, it may also be the corner of any node as large as a block.
    fn shade(&self, corner: Coord, blocks: Blocks) -> Result<Vec<u8>>;

    /// A quick hash of the cells, or 0 if all are dead. A fixed board's are comparable only within one engine.
    fn fingerprint(&self) -> Result<u64>;

    /// The number of nodes in the quadtree that holds the cells, if one does. The frame may then be far too large to
    /// scan, and says nothing of what anything costs.
    fn tree_nodes(&self) -> Option<u64> {
        None
    }

    /// About how many cells are stored, by which callers judge the cost of a copy or a replay.
    fn stored_cells(&self) -> u64 {
        self.tree_nodes().map_or_else(|| self.frame().cells(), |nodes| nodes.saturating_mul(256))
    }

    /// A copy of the quadtree that holds the cells, if one does.
    fn tree(&self) -> Option<Quadtree> {
        None
    }

    /// The engine to which this one has handed the cells for now, if it has.
    fn holder(&self) -> Option<&dyn Cells> {
        None
    }

    fn place_hash(&self, progress: &Progress) -> Result<PlaceHash> {
        let parts = self.occupied()?;
        (0..).zip(&parts).try_fold(PlaceHash::default(), |hash, (done, &part)| {
            progress.report(done, parts.len() as u64)?;
            Ok(hash.plus(PlaceHash::of_bitmap(&self.read(part)?).shifted(part.corner())))
        })
    }

    fn count_all(&self) -> Result<LiveCells> {
        self.count(self.spec().reach())
    }

    /// The rectangle that users are told the board covers: see [`Spec::reported`].
    fn reported_bounds(&self) -> Result<Bounds> {
        let spec = self.spec();
        Ok(spec.reported(if spec.grows() { self.count_all()?.bounds } else { None }))
    }

    /// A hash of the cells' states and places, and of the sides that are fixed. It is the same on every engine and for
    /// any number of planes.
    fn digest(&self, progress: &Progress) -> Result<String> {
        let board = self.spec().reported(None);
        if self.spec().grows() {
            let words = [self.place_hash(progress)?.value(), board.width, board.height];
            return Ok(format!("{:016x}", xxh3_64(words.map(u64::to_le_bytes).as_flattened())));
        }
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

    /// Tells an empty engine of the cells that are about to be written, so that it can choose how to hold them.
    fn expect(&mut self, _cells: LiveCells) -> Result<()> {
        Ok(())
    }

    /// Fills `part` with its share of a soup that covers `whole`. `part` must be as wide as `whole`.
    fn fill_part(&mut self, part: Bounds, whole: Bounds, soup: Soup) -> Result<()>;

    fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) -> Result<()>;

    /// Puts the cells of `tree` that are not dead on top of the board's. The tree has the rule's planes.
    fn write_tree(&mut self, tree: Quadtree, progress: &Progress) -> Result<()> {
        let Some(live) = tree.count(self.spec().reach()).bounds else { return Ok(()) };
        self.reserve(live, progress)?;
        for strip in live.strips() {
            progress.report_strip(strip, live)?;
            if let Some(part) = tree.count(strip).bounds {
                self.write(part.corner(), &tree.read(part), Blend::Over)?;
            }
        }
        Ok(())
    }

    /// Brings each dead cell among `cells` to life, and returns how many there were.
    fn scatter(&mut self, cells: &[Coord]) -> Result<u64>;

    /// Lifts the cells out of `bounds` and puts them down transformed, with their corner at `to`.
    fn transform(&mut self, bounds: Bounds, transform: Transform, to: Coord, progress: &Progress) -> Result<()>;

    /// Tells the engine which generation its cells are at, which matters if the rule alternates. It counts on from there.
    fn set_generation(&mut self, generation: Generation);

    /// Works for about `budget` on at most `limit` generations, and returns how many it finished. The result is 0 while
    /// a long pass is unfinished; the next call goes on with that pass. If the result is below `limit`, a device may
    /// still be at work on the last generations counted, and whatever reads the cells waits for it.
    ///
    /// # Errors
    /// One that [is out of room](crate::Error::is_out_of_room), if the next generation has none.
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
