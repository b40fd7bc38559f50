//! A board in time. [`Simulation`] alone owns an engine, advances it, replays its history and outlives its device.
//!
//! The history says which moment the board is at, and the engine's cells follow. A rewind moves the moment, and a
//! lost device or an edit that is given up spoils the cells. Either way, [`Simulation::poll`] restores the nearest
//! checkpoint or start and replays the journal from there.

mod blocking;
mod checkpoints;
mod edit;
mod first_board;
mod growing;
mod history;
mod initial;
mod journal;
mod patch;
mod plan;
mod recovery;
mod replay;

use std::{
    task::Poll,
    time::{Duration, Instant},
};

use journal::Moment;
use teralife_core::{
    Error as CoreError,
    engine::{Cells, Engine, EngineInfo, Spec},
    grid::{Area, Extent, Generation, GrowthRecord},
    progress::Progress,
};
use teralife_formats::pattern::{Contents, Notes, Pattern};
use teralife_gpu::{device::Gpu, engine::on_device};

use crate::{Error, Result, engines::EngineFactory};

pub use blocking::Next;
pub use edit::Edit;
pub use history::{DEFAULT_BUDGET, History};
pub use initial::InitialState;
pub use journal::{EditMark, JournalEntry};
pub use patch::Patch;
pub use plan::{Notice, Overrides, Plan, fresh_seed, soup_area};
pub use recovery::{Loss, LossReporter};

/// All that a front end chooses, apart from the board.
#[derive(Clone)]
pub struct Config {
    pub factory: EngineFactory,
    /// The bytes for going back in time. Without it, only what a lost device would need is kept.
    pub history_budget: Option<u64>,
    pub report_loss: Option<LossReporter>,
}

impl From<EngineFactory> for Config {
    fn from(factory: EngineFactory) -> Self {
        Self { factory, history_budget: None, report_loss: None }
    }
}

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Task {
    /// So many more generations.
    Run(u64),
    Edit(Edit),
    /// To this generation, or the nearest that the timeline has.
    Seek(Generation),
    Undo,
    Redo,
}

/// What the engine holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    /// It is new.
    Nothing,
    Spoilt,
    At(Moment),
}

pub struct Simulation {
    config: Config,
    engine: Box<dyn Engine>,
    history: History,
    held: Held,
    task: Option<Task>,
    way_back: Option<replay::WayBack>,
    losses: u32,
    /// Generations that a growing board is known to have room for.
    room: u64,
}

impl Simulation {
    /// The cells are not there until it has been polled.
    pub fn new(config: impl Into<Config>, initial: InitialState) -> Result<Self> {
        let mut config = config.into();
        let mut losses = 0;
        let engine = match config.factory.build(initial.spec) {
            Err(Error::Core(CoreError::Device(cause))) => {
                recovery::replacement(&mut config, &mut losses, cause, &initial)?
            }
            built => built?,
        };
        Ok(Self {
            history: History::new(initial, config.history_budget),
            config,
            engine,
            held: Held::Nothing,
            task: None,
            way_back: None,
            losses,
            room: 0,
        })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn report_losses_to(&mut self, reporter: LossReporter) {
        self.config.report_loss = Some(reporter);
    }

    pub fn spec(&self) -> Spec {
        self.engine.spec()
    }

    pub fn engine_info(&self) -> EngineInfo {
        self.engine.info()
    }

    pub fn generation(&self) -> Generation {
        self.history.generation()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Whether the cells have yet to catch up with the generation.
    pub fn is_behind(&self) -> bool {
        self.held != Held::At(self.history.now)
    }

    /// For the work that [`Self::inspect`] is given. Elsewhere they may be behind, or on a device that has failed.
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
        clipping: Option<Area>,
        write: impl FnOnce(&Contents) -> teralife_formats::Result<T>,
    ) -> Result<T> {
        let spec = self.spec();
        let board = clipping.map_or_else(|| self.engine.reported_area(), Ok)?;
        let mut stats = self.engine.stats(board)?;
        stats.area = stats.area.map(|area| Area { left: area.left - board.left, top: area.top - board.top, ..area });
        let origin = self.history.origin();
        let no_notes = Notes::default();
        Ok(write(&Contents {
            extent: Extent::covering(spec.extent.bounds_of(board))?,
            suffix: spec.suffix(),
            growth: spec.growth.map(|growth| GrowthRecord::new(&growth)),
            rule: spec.rule,
            generation: self.generation(),
            seed: origin.seed(),
            notes: if clipping.is_none() { &origin.notes } else { &no_notes },
            stats,
            is_clipping: clipping.is_some(),
            read: &|area| Ok(self.engine.read(area.offset(board.corner()))?),
        })?)
    }

    /// Makes the next run or stroke an entry of its own, which is undone by itself.
    pub fn close_entry(&mut self) {
        self.history.is_open = false;
    }

    /// Forgets the past, given a snapshot of the board as it is.
    pub fn start_from(&mut self, snapshot: Pattern) {
        let edits = self.history.edits();
        self.forget_past(InitialState { edits, ..InitialState::of_snapshot(self.spec(), self.generation(), snapshot) });
    }

    /// The notes are no part of the timeline, so a rewind keeps them.
    pub fn set_notes(&mut self, notes: Notes) {
        self.history.journal.set_notes(self.history.now, notes);
    }

    fn forget_past(&mut self, present: InitialState) {
        self.history = History::new(present, self.config.history_budget);
        self.held = Held::At(self.history.now);
    }

    /// Takes up a task in place of any other. Nothing is done until [`Self::poll`].
    pub fn submit(&mut self, task: Task) {
        self.cancel();
        self.task = Some(task);
    }

    /// Gives up the task. A run keeps its generations, and anything else leaves the board as it was.
    pub fn cancel(&mut self) {
        self.task = None;
        self.go_back();
    }

    /// Works for about `budget`, and is ready when the task is done. A device is left with a slice to go on with.
    /// An edit or the loading of a start is done in one call, which `progress` follows and can end.
    ///
    /// # Errors
    /// The task is then cancelled.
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
        let Some(task) = self.task.take() else { return Ok(()) };
        let rest = match &task {
            &Task::Run(count) => {
                self.advance(count, budget).map(|done| (done < count).then(|| Task::Run(count - done)))
            }
            Task::Edit(edit) => self.apply(edit, progress).map(|()| None),
            &Task::Seek(generation) => self.seek(self.history.moment_of(generation), progress).map(|()| None),
            Task::Undo => self.retrace(self.history.undo_target(), progress).map(|()| None),
            Task::Redo => self.retrace(self.history.redo_target(), progress).map(|()| None),
        };
        // If the device has failed, the next one is given the same task.
        self.task = Some(task);
        self.task = rest?;
        Ok(())
    }

    /// Returns the generations that it finished. Some calls go to a checkpoint instead.
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let left = self.generation().until(Generation(u64::MAX));
        if left == 0 && limit > 0 {
            return Err(Error::LastGeneration);
        }
        if self.history.is_taking_checkpoint() {
            return self.history.proceed_with_checkpoint(&*self.engine, budget).map(|()| 0);
        }
        let start = Instant::now();
        let done = self.step_within_room(self.generation(), limit.min(left), budget)?;
        self.history.record_run(done, start.elapsed(), &*self.engine);
        self.held = Held::At(self.history.now);
        Ok(done)
    }

    /// Cells in main memory cannot be lost, so their edits are only kept for going back.
    fn needs_journal(&self) -> bool {
        self.config.history_budget.is_some() || self.gpu().is_some()
    }

    fn apply(&mut self, edit: &Edit, progress: &Progress) -> Result<()> {
        let can_go_back = self.config.history_budget.is_some();
        let needs_journal = self.needs_journal();
        let inverse = if can_go_back { edit.inverse(&*self.engine)? } else { None };
        if needs_journal && edit.works_in_place(&self.spec()) {
            // A card is done before anyone could cancel.
            let work = if self.gpu().is_some() { 0 } else { edit.cells(&self.spec()).saturating_mul(replay::MOVING) };
            self.keep_way_back(work, progress)?;
            self.held = Held::Spoilt;
        }
        let before = self.spec();
        self.room = 0;
        edit.apply(&mut self.engine, &self.config.factory, progress)?;
        self.way_back = None;

        match edit {
            Edit::Restart(initial) if !can_go_back => self.forget_past(initial.clone()),
            _ if needs_journal => self.history.record_edit(edit.clone(), inverse, before),
            _ => {}
        }
        self.held = Held::At(self.history.now);
        if self.history.is_over_budget() {
            // The edit is done. If no room can be made now, the next edit tries again.
            if let Err(error) = self.shrink_journal() {
                tracing::warn!(%error, "the journal stays over its budget");
            }
        }
        Ok(())
    }

    /// A past that can be gone back to moves to a temporary file. Any other gives way to a snapshot of the present.
    fn shrink_journal(&mut self) -> Result<()> {
        if self.config.history_budget.is_some() {
            return self.history.journal.spill();
        }
        let snapshot = self.lend_contents(None, |contents| Pattern::spooled(contents, &Progress::new()))?;
        self.start_from(snapshot);
        Ok(())
    }
}
