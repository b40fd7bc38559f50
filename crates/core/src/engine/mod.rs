//! The interface of an engine, which holds a board's cells, moves them and steps them. All engines give the same cells.

pub mod batch;
mod spec;

use std::{any::Any, fmt, time::Duration};

use xxhash_rust::xxh3::Xxh3;

use crate::{
    Result,
    grid::{Area, Bitmap, Blend, Blocks, Bounds, Cell, Soup, Stats, Transform},
    progress::Progress,
};

pub use spec::Spec;

/// How long to work between looks at the user, where no window waits. Far below any driver's watchdog.
pub const SLICE: Duration = Duration::from_millis(80);

/// What steps a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// A hardware GPU if there is one and it is the faster, or else the CPU.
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
    /// How it steps, for people: a kernel's configuration or an instruction set.
    pub method: String,
    pub adapter: Option<String>,
    /// The bytes that hold cells.
    pub memory: u64,
    /// The number of generations whose multiples it steps fastest.
    pub pass_length: u32,
    /// All that the device has spent on stepping by its own clock, if it has one and was told to use it.
    pub device_time: Duration,
}

/// What can be seen of a board. Areas lie on it, and only whole generations are seen.
pub trait Cells: Any {
    fn spec(&self) -> Spec;

    fn read(&self, area: Area) -> Result<Bitmap>;

    fn stats(&self, area: Area) -> Result<Stats>;

    /// A quick hash of the cells, 0 if there are none. Only comparable with the same engine's.
    fn fingerprint(&self) -> Result<u64>;

    /// A byte for each of the blocks, row by row.
    fn shade(&self, blocks: Blocks) -> Result<Vec<u8>>;

    /// Areas outside which nothing changes, or not from one even generation to the next.
    fn awake(&self) -> Result<Vec<Area>>;

    fn area(&self) -> Area {
        self.spec().area()
    }

    /// The box of the cells that are not dead.
    fn live_bounds(&self) -> Result<Option<Bounds>> {
        Ok(self.stats(self.area())?.area.map(|area| self.spec().extent.bounds_of(area)))
    }

    /// The board as users are told of it, which of a growing one is less than is allocated.
    fn reported_area(&self) -> Result<Area> {
        let Some(growth) = self.spec().growth else { return Ok(self.area()) };
        Ok(self.spec().extent.clip(growth.reported(self.live_bounds()?)).unwrap_or(self.area()))
    }

    /// A hash of the size and the cells' states, the same on every engine and for any number of planes.
    fn digest(&self, progress: &Progress) -> Result<String> {
        let board = self.reported_area()?;
        let planes = self.spec().rule.planes();
        let mut hashes = vec![(Xxh3::new(), false); planes as usize];
        for strip in board.strips() {
            progress.report_rows(strip, board)?;
            let cells = self.read(strip)?;
            for (plane, (hash, used)) in (0..).zip(&mut hashes) {
                for words in (0..strip.height).map(|row| cells.row(row, plane)) {
                    hash.update(bytemuck::cast_slice(words));
                    *used = *used || words.iter().any(|&word| word != 0);
                }
            }
        }
        let mut whole = Xxh3::new();
        whole.update(bytemuck::cast_slice(&[board.width, board.height]));
        for (plane, (hash, _)) in (0u64..).zip(&hashes).filter(|(_, (_, used))| *used) {
            whole.update(bytemuck::cast_slice(&[plane, hash.digest()]));
        }
        Ok(format!("{:016x}", whole.digest()))
    }
}

/// Bitmaps have the rule's planes. Any change abandons a pass in flight.
pub trait Engine: Cells + Send {
    fn info(&self) -> EngineInfo;

    /// Takes up a spec that [has the layout](Spec::has_layout_of) of its own.
    fn set_spec(&mut self, spec: Spec) -> Result<()>;

    /// Another board, with those of these cells that fit it at their coordinates.
    fn copied(&self, spec: Spec, progress: &Progress) -> Result<Box<dyn Engine>>;

    /// Makes a part of the soup that fills `whole`.
    fn fill_part(&mut self, part: Area, whole: Area, soup: Soup) -> Result<()>;

    fn write(&mut self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()>;

    /// Brings those of `cells` that are dead to life, and counts them.
    fn scatter(&mut self, cells: &[Cell]) -> Result<u64>;

    /// Lifts the cells out of `area` and puts them down transformed, with their corner at `to`.
    fn transform(&mut self, area: Area, transform: Transform, to: Cell, progress: &Progress) -> Result<()>;

    /// Works for about `budget` on at most `limit` generations, and returns how many it finished.
    /// That is none while a long pass is in flight; the next call goes on with it. Short of `limit`, a device may
    /// still be at work on the last of them, and whatever reads the cells waits for it.
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64>;

    /// Gets the fastest code ready for a run of so many generations, so that stepping can be timed.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }

    fn fill(&mut self, area: Area, soup: Soup) -> Result<()> {
        self.fill_part(area, area, soup)
    }

    /// Steps exactly so many generations, with no history and no recovery: for checks and timings of an engine.
    fn step(&mut self, generations: u64) -> Result<()> {
        let mut done = 0;
        while done < generations {
            done += self.advance(generations - done, SLICE)?;
        }
        Ok(())
    }
}
