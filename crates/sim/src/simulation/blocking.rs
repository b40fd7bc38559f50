//! Calls that return when the work is done, for front ends that have nothing else to do.

use std::time::Duration;

use teralife_core::{
    engine::{SLICE, Spec},
    grid::{Area, Bitmap, Blend, Cell, Generation, Stats},
    progress::Progress,
};
use teralife_formats::pattern::Contents;

use super::{Config, Edit, Held, InitialState, Patch, Simulation, Task};
use crate::Result;

/// When a run is to pause again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// After so many generations, or at the run's end if that is sooner.
    After(u64),
    Stop,
}

impl Simulation {
    /// With its cells.
    pub fn load(config: impl Into<Config>, initial: InitialState, progress: &Progress) -> Result<Self> {
        let mut simulation = Self::new(config, initial)?;
        simulation.catch_up(progress)?;
        Ok(simulation)
    }

    pub fn finish(&mut self, task: Task, progress: &Progress) -> Result<()> {
        self.submit(task);
        self.wait(progress, |_| Ok(progress.check()?))
    }

    pub fn edit(&mut self, edit: Edit, progress: &Progress) -> Result<()> {
        self.finish(Task::Edit(edit), progress)
    }

    /// Brings the cells to the present generation, if they are behind.
    pub fn catch_up(&mut self, progress: &Progress) -> Result<()> {
        self.cancel();
        self.wait(progress, |_| Ok(()))
    }

    /// The one loop that every blocking call goes round.
    fn wait(&mut self, progress: &Progress, before_slice: impl Fn(&Self) -> Result<()>) -> Result<()> {
        loop {
            before_slice(self).inspect_err(|_| self.cancel())?;
            if self.poll(SLICE, progress)?.is_ready() {
                return Ok(());
            }
        }
    }

    pub fn run_until(&mut self, last: Generation, progress: &Progress) -> Result<()> {
        self.run_with_pauses(last, progress, |_| Ok(Next::After(u64::MAX)))
    }

    /// Runs up to `last`. `visit` is given the board at the start, whenever it has asked to be, and at the end.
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

    /// Does work that looks at the present cells, and does it again whenever a device fails under it.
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

    /// As [`Edit::Put`], but the cells are only packed if the journal needs them.
    pub fn write(&mut self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()> {
        if self.needs_journal() || self.is_behind() {
            return self.edit(Edit::put(at, cells, blend)?, &Progress::new());
        }
        self.room = 0;
        Ok(self.engine.write(at, cells, blend)?)
    }

    pub fn read(&mut self, area: Area) -> Result<Bitmap> {
        self.inspect(&Progress::new(), |simulation| Ok(simulation.cells().read(area)?))
    }

    /// Lends the board, or a `clipping` of it, to a writer.
    pub fn with_contents<T>(
        &mut self,
        clipping: Option<Area>,
        progress: &Progress,
        mut write: impl FnMut(&Contents) -> teralife_formats::Result<T>,
    ) -> Result<T> {
        self.inspect(progress, |simulation| simulation.lend_contents(clipping, &mut write))
    }

    /// Of the whole board.
    pub fn stats(&mut self) -> Result<Stats> {
        self.inspect(&Progress::new(), |simulation| Ok(simulation.cells().stats(simulation.spec().area())?))
    }

    pub fn digest(&mut self, progress: &Progress) -> Result<String> {
        self.inspect(progress, |simulation| Ok(simulation.cells().digest(progress)?))
    }

    /// The cells that a board of this spec has no place or no state for. Trails are not counted.
    pub fn cells_cut_off_by(&mut self, new: Spec, progress: &Progress) -> Result<u64> {
        self.inspect(progress, |simulation| {
            let cells = simulation.cells();
            let old = cells.spec();
            let lacks_states = new.rule.states() < old.rule.states() || old.rule.loses_trails_under(&new.rule);
            if !lacks_states && new.extent.bounds().contains(old.extent.bounds()) {
                return Ok(0);
            }
            let shared =
                old.extent.overlap(new.extent).map(|(area, _)| cells.stats(area)).transpose()?.unwrap_or_default();
            let mut cut_off = cells.stats(cells.area())?.population - shared.population;
            if let Some(live) = shared.area.filter(|_| lacks_states) {
                for strip in live.strips() {
                    progress.report_rows(strip, live)?;
                    cut_off += old.rule.cells_lost_under(&new.rule, &cells.read(strip)?);
                }
            }
            Ok(cut_off)
        })
    }

    /// Gets the fastest code ready for a run of so many generations, so that stepping can be timed.
    pub fn prepare(&mut self, generations: u64) -> Result<()> {
        self.surviving(|simulation| Ok(simulation.engine.prepare(generations)?))
    }

    /// Moves the cells to the kind of engine that the factory now chooses.
    pub fn change_engine(&mut self, progress: &Progress) -> Result<()> {
        self.with_present_cells(progress, |simulation| {
            let old = &simulation.engine;
            let mut new = simulation.config.factory.build(old.spec())?;
            if new.info().kind != old.info().kind {
                for strip in old.stats(old.area())?.area.iter().flat_map(|live| live.strips()) {
                    progress.report_rows(strip, old.area())?;
                    new.write(strip.corner(), &old.read(strip)?, Blend::Replace)?;
                }
                simulation.engine = new;
            }
            Ok(())
        })
    }

    /// Takes a checkpoint now, if the budget has room for it.
    pub fn checkpoint(&mut self) -> Result<()> {
        self.with_present_cells(&Progress::new(), |simulation| {
            simulation.history.begin_checkpoint(&*simulation.engine);
            simulation.history.proceed_with_checkpoint(&*simulation.engine, Duration::MAX)
        })
    }

    /// Whether every cell is the same again after `period` generations. The board stays where it is.
    pub fn repeats_after(&mut self, period: u64) -> Result<bool> {
        self.with_present_cells(&Progress::new(), |simulation| {
            let engine = &mut *simulation.engine;
            let before = Patch::read_all(engine, engine.area())?;
            simulation.held = Held::Spoilt;
            engine.step(period)?;
            let mut repeats = true;
            for strip in &before {
                if strip.cells()? != engine.read(strip.area)? {
                    repeats = false;
                    strip.write(engine, Blend::Replace)?;
                }
            }
            simulation.held = Held::At(simulation.history.now);
            Ok(repeats)
        })
    }
}
