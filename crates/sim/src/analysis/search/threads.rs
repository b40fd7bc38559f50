//! What the threads of a search share, and what a core does.

use std::{
    ops::Range,
    sync::mpsc::Sender,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use teralife_core::Progress;

use super::{
    CardWork, Haul, Numbers, Soups,
    card::{LeftoverCost, Leftovers},
    known::KnownShapes,
    queue::{Queue, Task},
    searcher::{LIMIT, Searcher, Troubles},
};
use crate::{EngineFactory, Error, Result};

/// A core's task has as many soups as take about this long, up to a limit.
const TASK_TIME: Duration = Duration::from_millis(50);
const LARGEST_TASK: u64 = 1 << 16;
/// So many soups are first tried in the fields alone, which shows a hopeless rule before any soup goes the slow way.
const PROBED_SOUPS: u64 = 32;

pub enum Message {
    /// What the soups at some places have left, but for so many tasks of a card's leftovers.
    Part {
        places: Range<u64>,
        haul: Haul,
        open_tasks: usize,
        work: CardWork,
    },
    /// One of those tasks, for the part that starts at `run`.
    Leftovers {
        run: u64,
        haul: Haul,
        work: CardWork,
    },
    CardFailed(Error),
    Failed(Error),
    ThreadEnded,
}

/// What the threads of a search share.
pub struct Shared<'a> {
    pub soups: &'a Soups,
    pub numbers: Numbers,
    pub factory: &'a EngineFactory,
    pub queue: Queue,
    pub known: KnownShapes,
    /// The codes that have all their samples.
    pub common: Mutex<FxHashSet<String>>,
    pub messages: Sender<Message>,
    pub cores: usize,
    pub leftover_cost: Mutex<LeftoverCost>,
    pub troubles: Troubles,
    /// This stops the threads.
    pub stop: Progress,
}

impl Shared<'_> {
    pub fn searcher(&self) -> Result<Searcher<'_>> {
        Searcher::new(self.soups, self.factory.kind, &self.troubles, &self.stop)
    }

    /// A failure here ends the search, since the run that the leftovers belong to can never be whole.
    pub fn count_leftovers(&self, leftovers: Leftovers, searcher: &mut Searcher) {
        let Leftovers { run, share, .. } = leftovers;
        let message = match leftovers.count(searcher) {
            Ok((haul, work)) => {
                let cost = &mut *self.leftover_cost.lock();
                *cost = LeftoverCost { soups: cost.soups + share, time: cost.time + work.cpu_time };
                Message::Leftovers { run, haul, work }
            }
            Err(error) => Message::Failed(error),
        };
        self.known.learn_from(searcher);
        let _ = self.messages.send(message);
    }

    pub fn work_on_cpu(&self, must_probe: bool) -> Result<()> {
        if must_probe {
            let mut numbers = (0..PROBED_SOUPS.min(self.numbers.count)).map(|place| self.numbers.at(place));
            self.searcher()?.grow(&mut numbers, LIMIT, &mut Haul::default())?;
        }
        let mut searcher = self.searcher()?;
        let mut size = 1;
        while let Some(task) = self.queue.take(size) {
            let places = match task {
                Task::Soups(places) => places,
                Task::Leftovers(leftovers) => {
                    self.count_leftovers(leftovers, &mut searcher);
                    continue;
                }
            };
            let start = Instant::now();
            let mut haul = Haul::default();
            searcher.counter.met = None;
            searcher.search(places.clone().map(|place| self.numbers.at(place)), &mut haul)?;
            let fitting = size as f64 * TASK_TIME.div_duration_f64(start.elapsed());
            size = (fitting as u64).clamp(1, LARGEST_TASK.min(4 * size));
            let _ = self.messages.send(Message::Part { places, haul, open_tasks: 0, work: CardWork::default() });
        }
        Ok(())
    }

    /// Does a thread's work, and says when it has ended, even by a panic.
    pub fn on_thread(&self, work: impl FnOnce()) {
        if self.factory.in_background {
            teralife_cpu::priority::yield_to_window();
        }
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        if outcome.is_err() {
            self.stop.cancel();
        }
        let _ = self.messages.send(Message::ThreadEnded);
        outcome.unwrap_or_else(|panic| {
            self.queue.go_without_card();
            std::panic::resume_unwind(panic)
        });
    }
}
