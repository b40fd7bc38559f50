//! Calls that return when the work is done, for front ends that have nothing else to do.

use std::time::Duration;

use teralife_core::{
    Bitmap, Blend, Bounds, Cells, Engine, Generation, LiveCells, Progress, Quadtree, SLICE, Soup, quadtree::Leaves,
};
use teralife_formats::{Contents, Encoding, Format, Pattern};

use super::{Config, Held, InitialState, Patch, Simulation, Task};
use crate::{Result, engines::plane_engine::copy_cells};

/// When a run is to pause again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Pause after so many generations, or at the run's end if that is sooner.
    After(u64),
    Stop,
}

/// The cells as a quadtree of their own, whichever way they are held.
pub(crate) fn tree_of(cells: &dyn Cells) -> Result<Quadtree> {
    if let Some(tree) = cells.tree() {
        return Ok(tree);
    }
    let mut tree = Quadtree::new(Leaves::for_rule(&cells.spec().rule));
    for part in cells.occupied()? {
        tree.write(part.corner(), &cells.read(part)?, Blend::Over);
    }
    Ok(tree)
}

impl Simulation {
    /// Makes a simulation and loads its cells.
    pub fn load(config: impl Into<Config>, initial: InitialState, progress: &Progress) -> Result<Self> {
        let mut simulation = Self::new(config, initial)?;
        simulation.catch_up(progress)?;
        Ok(simulation)
    }

    /// Another simulation with the same board and cells, and no past.
    pub fn copy(&mut self, progress: &Progress) -> Result<Self> {
        // The copy keeps what it has started from. In a temporary file, many copies would use up the descriptors.
        let snapshot = Pattern::from_bytes("a copy", self.to_bytes(Encoding::of(Format::Snapshot), progress)?)?;
        Self::load(self.config.clone(), InitialState::of_snapshot(self.spec(), self.generation(), snapshot), progress)
    }

    pub fn finish(&mut self, task: Task, progress: &Progress) -> Result<()> {
        self.submit(task);
        self.wait(progress, |_| Ok(progress.check()?))
    }

    /// Brings the cells to the present generation, if they are behind.
    pub fn catch_up(&mut self, progress: &Progress) -> Result<()> {
        self.cancel();
        self.wait(progress, |_| Ok(()))
    }

    /// Polls until the task is done and the cells have caught up. Every blocking call waits here.
    fn wait(&mut self, progress: &Progress, before_slice: impl Fn(&Self) -> Result<()>) -> Result<()> {
        loop {
            before_slice(self).inspect_err(|_| self.cancel())?;
            if self.poll(SLICE, progress)?.is_ready() {
                return Ok(());
            }
        }
    }

    /// Runs so many generations. A run past generation 2^64 - 1 stops there with an error.
    pub fn run(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let last = self.generation().plus(generations);
        let beyond = generations - self.generation().until(last);
        self.run_until(last, progress)?;
        self.finish(Task::Run(beyond), progress)
    }

    pub fn run_until(&mut self, last: Generation, progress: &Progress) -> Result<()> {
        self.run_with_pauses(last, progress, |_| Ok(Next::After(u64::MAX)))
    }

    /// Runs up to `last`, and calls `visit` at the start, at each pause that `visit` asks for, and at the end.
    pub fn run_with_pauses(
        &mut self,
        last: Generation,
        progress: &Progress,
        mut visit: impl FnMut(&mut Self) -> Result<Next>,
    ) -> Result<()> {
        let first = self.generation();
        while let Next::After(count) = visit(self)?
            && self.generation() < last
        {
            self.submit(Task::Run(count.clamp(1, self.generation().until(last))));
            self.wait(progress, |simulation| {
                Ok(progress.report(first.until(simulation.generation()), first.until(last))?)
            })?;
        }
        Ok(())
    }

    /// Does work that looks at the present cells, and repeats the work whenever a device fails under it.
    pub fn inspect<T>(&mut self, progress: &Progress, mut work: impl FnMut(&Self) -> Result<T>) -> Result<T> {
        self.with_present_cells(progress, |simulation| work(simulation))
    }

    pub(super) fn with_present_cells<T>(
        &mut self,
        progress: &Progress,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.surviving(|simulation| {
            if simulation.is_behind() {
                simulation.catch_up(progress)?;
            }
            work(simulation)
        })
    }

    pub fn read(&mut self, bounds: Bounds) -> Result<Bitmap> {
        self.inspect(&Progress::new(), |simulation| Ok(simulation.cells().read(bounds)?))
    }

    /// Lends the board, or a `clipping` of it, to a writer.
    pub fn with_contents<T>(
        &mut self,
        clipping: Option<Bounds>,
        progress: &Progress,
        mut write: impl FnMut(&Contents) -> teralife_formats::Result<T>,
    ) -> Result<T> {
        self.inspect(progress, |simulation| simulation.lend_contents(clipping, &mut write))
    }

    /// The bytes of the board's file.
    pub fn to_bytes(&mut self, encoding: Encoding, progress: &Progress) -> Result<Vec<u8>> {
        self.with_contents(None, progress, |contents| {
            let mut bytes = Vec::new();
            contents.write(&mut bytes, encoding, progress).map(|()| bytes)
        })
    }

    pub fn count(&mut self, bounds: Bounds) -> Result<LiveCells> {
        self.inspect(&Progress::new(), |simulation| Ok(simulation.cells().count(bounds)?))
    }

    pub fn count_all(&mut self) -> Result<LiveCells> {
        self.count(self.spec().reach())
    }

    /// Gives the board as users are told of it: along an axis that grows, just the box of the cells.
    pub fn reported_bounds(&mut self) -> Result<Bounds> {
        self.inspect(&Progress::new(), |simulation| Ok(simulation.cells().reported_bounds()?))
    }

    pub fn digest(&mut self, progress: &Progress) -> Result<String> {
        self.inspect(progress, |simulation| Ok(simulation.cells().digest(progress)?))
    }

    /// Gets the fastest code ready for a run of so many generations, so that stepping can be timed.
    pub fn prepare(&mut self, generations: u64) -> Result<()> {
        self.surviving(|simulation| Ok(simulation.engine.prepare(generations)?))
    }

    /// Moves the cells to the kind of engine that the factory now chooses.
    pub fn change_engine(&mut self, progress: &Progress) -> Result<()> {
        self.with_present_cells(progress, |simulation| {
            let old = &simulation.engine;
            let factory = &simulation.config.factory;
            // The plane's engine asks the factory for itself.
            if !factory.builds_plane(&old.spec()) && factory.resolved() != old.info().kind {
                let mut new = factory.build(old.spec())?;
                copy_cells(&**old, &mut *new, progress)?;
                simulation.engine = new;
            }
            Ok(())
        })
    }

    pub fn checkpoint(&mut self) -> Result<()> {
        self.with_present_cells(&Progress::new(), |simulation| {
            simulation.timeline.begin_checkpoint(&*simulation.engine);
            simulation.timeline.proceed_with_checkpoint(&*simulation.engine, Duration::MAX)
        })
    }

    /// The cells of the plane as a quadtree of their own.
    pub(crate) fn tree(&mut self) -> Result<Quadtree> {
        self.inspect(&Progress::new(), |simulation| tree_of(simulation.cells()))
    }

    /// A copy of the engine, for looking ahead, if its cells are in a quadtree.
    pub(crate) fn scout(&mut self, progress: &Progress) -> Result<Option<Box<dyn Engine>>> {
        self.with_present_cells(progress, |simulation| {
            simulation.engine.set_generation(simulation.generation());
            Ok(simulation.engine.tree_nodes().map(|_| simulation.engine.snapshot(progress)).transpose()?)
        })
    }

    /// Whether every cell is the same again after `period` generations. The cells and the generation stay as they are.
    pub fn repeats_after(&mut self, period: u64) -> Result<bool> {
        self.with_present_cells(&Progress::new(), |simulation| {
            simulation.engine.set_generation(simulation.generation());
            let engine = &mut *simulation.engine;
            let live = engine.count_all()?;
            let mut tree = engine.tree();
            let patches = if tree.is_some() { Vec::new() } else { Patch::read_occupied(engine)? };
            simulation.held = Held::Spoilt;
            let mut repeats = match engine.step(period) {
                Err(error) if error.is_out_of_room() => false,
                stepped => stepped.and_then(|()| engine.count_all())? == live,
            };
            for patch in &patches {
                repeats = repeats && patch.cells()? == engine.read(patch.bounds)?;
            }
            if let Some(before) = tree.as_mut().filter(|_| repeats) {
                repeats = before.differences(&tree_of(engine)?) == 0;
            }
            if !repeats {
                engine.fill(engine.spec().reach(), Soup::EMPTY)?;
                Patch::write_all(&patches, engine, Blend::Replace, &Progress::new())?;
                tree.map_or(Ok(()), |tree| engine.write_tree(tree, &Progress::new()))?;
            }
            simulation.held = Held::At(simulation.timeline.now);
            Ok(repeats)
        })
    }
}
