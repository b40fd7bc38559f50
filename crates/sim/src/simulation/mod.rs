//! A board in time. [`Simulation`] alone owns an engine, advances it, replays its timeline and outlives its device.
//!
//! The timeline says which moment the board is at, and the engine's cells follow. A rewind moves the moment, and a
//! failed device or an edit that is given up spoils the cells. Either way, [`Simulation::poll`] restores the nearest
//! checkpoint or start and replays the journal from there.

mod blocking;
mod checkpoints;
mod edit;
mod editing;
mod initial;
mod journal;
mod new_board;
mod patch;
mod plan;
mod recovery;
mod replay;
mod reshaping;
mod timeline;

use std::{
    task::Poll,
    time::{Duration, Instant},
};

use journal::Moment;
use teralife_core::{Bounds, Cells, Engine, EngineInfo, Error as CoreError, Generation, Progress, Spec};
use teralife_formats::{Contents, Notes, Pattern};
use teralife_gpu::{device::Gpu, engine::on_device};

use crate::{EngineFactory, Error, Result};

pub use blocking::Next;
pub use edit::Edit;
pub use initial::InitialState;
pub use journal::{EditMark, JournalEntry};
pub use patch::{Packed, Patch};
pub use plan::{Notice, Overrides, Plan, fresh_seed, soup_patch};
pub use recovery::{DeviceFailure, FailureReporter};
pub use timeline::{DEFAULT_BUDGET, Timeline};

/// All that a front end chooses, apart from the board.
#[derive(Clone)]
pub struct Config {
    pub factory: EngineFactory,
    /// The bytes for going back in time. With `None`, only what recovery from a failed device needs is kept.
    pub timeline_budget: Option<u64>,
    pub report_failure: Option<FailureReporter>,
}

impl From<EngineFactory> for Config {
    fn from(factory: EngineFactory) -> Self {
        Self { factory, timeline_budget: None, report_failure: None }
    }
}

#[derive(Clone, Copy)]
pub enum Task {
    /// Runs so many more generations.
    Run(u64),
    /// Goes to this generation, or to the nearest that the timeline has.
    Seek(Generation),
    Undo,
    Redo,
}

/// All that can be known of a simulation without its cells, for another thread to show.
#[derive(Clone)]
pub struct Summary {
    pub spec: Spec,
    pub frame: Bounds,
    /// Whether the cells are in a quadtree, and so are not all stepped.
    pub is_sparse: bool,
    pub generation: Generation,
    /// The first and the last generation that can be rewound to.
    pub span: (Generation, Generation),
    pub can_undo: bool,
    pub can_redo: bool,
    pub edits: EditMark,
    /// The state that the present board grew from.
    pub origin: InitialState,
    pub timeline_bytes: u64,
    pub engine: EngineInfo,
}

/// Which cells the engine holds: none, spoilt ones, or the cells of a moment.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    /// The engine is new and empty.
    Nothing,
    Spoilt,
    At(Moment),
}

pub struct Simulation {
    config: Config,
    engine: Box<dyn Engine>,
    timeline: Timeline,
    held: Held,
    task: Option<Task>,
    way_back: Option<replay::WayBack>,
    failures: u32,
}

impl Simulation {
    /// Makes a simulation whose cells are not loaded until it has been polled.
    pub fn new(config: impl Into<Config>, initial: InitialState) -> Result<Self> {
        let mut config = config.into();
        let mut failures = 0;
        let engine = match config.factory.build(initial.spec) {
            Err(Error::Core(CoreError::Device(cause))) => {
                recovery::replacement(&mut config, &mut failures, cause, &initial)?
            }
            built => built?,
        };
        Ok(Self {
            timeline: Timeline::new(initial, config.timeline_budget),
            config,
            engine,
            held: Held::Nothing,
            task: None,
            way_back: None,
            failures,
        })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn report_failures_to(&mut self, reporter: FailureReporter) {
        self.config.report_failure = Some(reporter);
    }

    pub fn spec(&self) -> Spec {
        self.engine.spec()
    }

    pub fn engine_info(&self) -> EngineInfo {
        self.engine.info()
    }

    pub fn generation(&self) -> Generation {
        self.timeline.generation()
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn summary(&self) -> Summary {
        let timeline = &self.timeline;
        Summary {
            spec: self.spec(),
            frame: self.engine.frame(),
            is_sparse: self.engine.tree_nodes().is_some(),
            generation: self.generation(),
            span: timeline.span(),
            can_undo: timeline.can_undo(),
            can_redo: timeline.can_redo(),
            edits: timeline.edits(),
            origin: timeline.origin().clone(),
            timeline_bytes: timeline.bytes(),
            engine: self.engine_info(),
        }
    }

    /// Whether the cells have yet to catch up with the generation.
    pub fn is_behind(&self) -> bool {
        self.held != Held::At(self.timeline.now)
    }

    /// Gives the cells, for work inside [`Self::inspect`]. Elsewhere they may be behind, or on a failed device.
    pub fn cells(&self) -> &dyn Cells {
        &*self.engine
    }

    /// The device that holds the cells, if one does.
    fn gpu(&self) -> Option<&Gpu> {
        on_device(self.cells()).map(|cells| cells.gpu())
    }

    /// The device that the cells can be drawn on.
    pub fn device(&self) -> Result<Gpu> {
        self.gpu().cloned().map_or_else(|| self.config.factory.devices.get(), Ok)
    }

    fn lend_contents<T>(
        &self,
        clipping: Option<Bounds>,
        write: impl FnOnce(&Contents) -> teralife_formats::Result<T>,
    ) -> Result<T> {
        let spec = self.spec();
        let board = clipping.map_or_else(|| self.engine.reported_bounds(), Ok)?;
        let live = self.engine.count(board)?;
        let mut tree = self.engine.tree();
        tree.iter_mut().zip(clipping).for_each(|(tree, clipping)| tree.crop(clipping));
        let origin = self.timeline.origin();
        let no_notes = Notes::default();
        Ok(write(&Contents {
            board,
            suffix: spec.suffix(),
            has_background_outside: spec.rim() > 0,
            rule: spec.rule,
            generation: self.generation(),
            seed: origin.seed(),
            notes: if clipping.is_none() { &origin.notes } else { &no_notes },
            live,
            is_clipping: clipping.is_some(),
            read: &|bounds| Ok(self.engine.read(bounds)?),
            tree: tree.as_ref(),
        })?)
    }

    /// Makes the next run or stroke an entry of its own, which is undone by itself.
    pub fn close_entry(&mut self) {
        self.timeline.is_open = false;
    }

    /// Forgets the past, given a snapshot of the board as it is.
    pub fn start_from(&mut self, snapshot: Pattern) {
        let edits = self.timeline.edits();
        self.forget_past(InitialState { edits, ..InitialState::of_snapshot(self.spec(), self.generation(), snapshot) });
    }

    /// Replaces the notes. Notes are no part of the timeline, so a rewind keeps them.
    pub fn set_notes(&mut self, notes: Notes) {
        self.timeline.journal.set_notes(self.timeline.now, notes);
    }

    fn forget_past(&mut self, present: InitialState) {
        self.timeline = Timeline::new(present, self.config.timeline_budget);
        self.held = Held::At(self.timeline.now);
    }

    /// Takes up a task in place of any other. No work is done until [`Self::poll`].
    pub fn submit(&mut self, task: Task) {
        self.cancel();
        self.task = Some(task);
    }

    /// Gives up the task. A run keeps its generations, and anything else leaves the board as it was.
    pub fn cancel(&mut self) {
        self.task = None;
        self.go_back();
    }

    /// Works for about `budget`, and is ready when the task is done. A device may still be stepping when this returns.
    /// A starting state is loaded in a single call, which `progress` follows and can cancel.
    ///
    /// # Errors
    /// Any error also cancels the task.
    pub fn poll(&mut self, budget: Duration, progress: &Progress) -> Result<Poll<()>> {
        if let Err(error) = self.surviving(|simulation| simulation.work(budget, progress)) {
            self.cancel();
            return Err(error);
        }
        if self.task.is_some() || self.is_behind() {
            return Ok(Poll::Pending);
        }
        self.way_back = None;
        Ok(Poll::Ready(()))
    }

    fn work(&mut self, budget: Duration, progress: &Progress) -> Result<()> {
        if self.is_behind() {
            return self.replay(budget, progress);
        }
        // If the device fails, the task is kept for the next device.
        let Some(task) = self.task else { return Ok(()) };
        self.task = match task {
            Task::Run(count) => self.advance(count, budget).map(|done| (done < count).then(|| Task::Run(count - done))),
            Task::Seek(generation) => self.seek(self.timeline.moment_of(generation), progress).map(|()| None),
            Task::Undo => self.retrace(self.timeline.undo_target(), progress).map(|()| None),
            Task::Redo => self.retrace(self.timeline.redo_target(), progress).map(|()| None),
        }?;
        Ok(())
    }

    /// Steps, or else works on an unfinished checkpoint. Returns the generations that were finished.
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let left = self.generation().until(Generation(u64::MAX));
        if left == 0 && limit > 0 {
            return Err(Error::LastGeneration);
        }
        if self.timeline.is_taking_checkpoint() {
            return self.timeline.proceed_with_checkpoint(&*self.engine, budget).map(|()| 0);
        }
        let start = Instant::now();
        let done = self.step_engine(self.generation(), limit.min(left), budget)?;
        self.timeline.record_run(done, start.elapsed(), &*self.engine);
        self.held = Held::At(self.timeline.now);
        Ok(done)
    }

    /// Calls `Engine::advance`, and adds the generation `now` to any error about a lack of room.
    fn step_engine(&mut self, now: Generation, limit: u64, budget: Duration) -> Result<u64> {
        self.engine.set_generation(now);
        self.engine.advance(limit, budget).map_err(|error| Error::from(error).at(now))
    }
}
