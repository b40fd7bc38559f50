//! Shares a search among the cores and a card, and adds their results up in the order of the soups.

use std::{
    collections::BTreeMap,
    sync::{
        atomic::Ordering::Relaxed,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::Duration,
};

use parking_lot::Mutex;
use teralife_core::{EngineKind, Error as CoreError, Progress};

use super::{
    CardWork, Haul, MOST_SAMPLES, Numbers, Soups, card,
    known::KnownShapes,
    queue::Queue,
    searcher::Troubles,
    threads::{Message, Shared},
};
use crate::{EngineFactory, Error, Result};

/// The longest time between two pieces of news.
const TICK: Duration = Duration::from_millis(50);
/// `auto` does not open a card for fewer soups.
const WORTH_A_CARD: u64 = 100_000;
/// A rule is reported once this many soups, and most of those that have been tried, have not settled.
const ENOUGH_TROUBLE: u64 = 6;
/// It then ends the search, unless that has at most this many soups to go.
const FEW_SOUPS: u64 = 1000;

/// A search, as far as it has come.
pub struct Search {
    pub soups: Soups,
    pub numbers: Numbers,
    /// The number of soups that are done, from the first on, and what they have left.
    pub done: u64,
    pub haul: Haul,
    pub card_work: CardWork,
    /// Whether to go on under a rule in which most soups do not settle.
    pub keeps_going: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    Cancelled,
    /// Most soups explode, grow for ever or go on changing.
    Hopeless,
}

pub enum News {
    /// Some time has passed, or more soups are done. The codes are those of the kinds that are new to the haul.
    Progress(Vec<String>),
    /// Most soups do not settle, and the search goes on all the same.
    MostDoNotSettle,
    /// The GPU engine was asked for, and cannot run these soups.
    NotForCard,
    /// The CPU goes on alone.
    CardFailed(Error),
}

struct Part {
    end: u64,
    haul: Haul,
    open_tasks: usize,
}

impl Search {
    pub fn new(soups: Soups, numbers: Numbers) -> Self {
        Self { soups, numbers, done: 0, haul: Haul::default(), card_work: CardWork::default(), keeps_going: false }
    }

    fn add_work(&mut self, work: CardWork) {
        let sum = &mut self.card_work;
        sum.soups += work.soups;
        sum.tile_steps += work.tile_steps;
        sum.soups_again += work.soups_again;
        sum.cpu_time += work.cpu_time;
    }

    /// Adds the whole parts that follow on from the soups that are done, and gives the codes that are new.
    fn add_parts(&mut self, parts: &mut BTreeMap<u64, Part>, shared: &Shared) -> Vec<String> {
        let mut new = Vec::new();
        while let Some(next) = parts.first_entry().filter(|next| *next.key() == self.done && next.get().open_tasks == 0)
        {
            let Part { end, haul, .. } = next.remove();
            for (code, find) in haul.finds {
                let samples = self.haul.finds.get(&code).map(|old| old.soups.len());
                new.extend(samples.is_none().then(|| code.clone()));
                self.haul.add_find(code.clone(), find);
                if self.haul.finds[&code].soups.len() == MOST_SAMPLES && samples != Some(MOST_SAMPLES) {
                    shared.common.lock().insert(code);
                }
            }
            self.done = end;
        }
        new
    }

    /// Takes in the threads' messages until all have ended, or the search has to.
    fn gather(
        &mut self,
        shared: &Shared,
        messages: &Receiver<Message>,
        mut threads: usize,
        progress: &Progress,
        tell: &mut impl FnMut(&Self, News) -> Result<()>,
    ) -> Result<Ending> {
        let mut parts = BTreeMap::new();
        let mut has_reported = false;
        while threads > 0 {
            match messages.recv_timeout(TICK) {
                Ok(Message::Part { places, haul, open_tasks, work }) => {
                    parts.insert(places.start, Part { end: places.end, haul, open_tasks });
                    self.add_work(work);
                }
                Ok(Message::Leftovers { run, haul, work }) => {
                    parts.entry(run).and_modify(|part| {
                        part.haul.add(haul);
                        part.open_tasks -= 1;
                    });
                    self.add_work(work);
                }
                Ok(Message::CardFailed(error)) => tell(self, News::CardFailed(error))?,
                Ok(Message::Failed(error)) => return Err(error),
                Ok(Message::ThreadEnded) | Err(RecvTimeoutError::Disconnected) => threads -= 1,
                Err(RecvTimeoutError::Timeout) => {}
            }
            let new = self.add_parts(&mut parts, shared);
            tell(self, News::Progress(new))?;
            if progress.report(self.done, self.numbers.count).is_err() && self.done < self.numbers.count {
                return Ok(Ending::Cancelled);
            }
            let [tried, troubled] =
                [&shared.troubles.tried, &shared.troubles.troubled].map(|count| count.load(Relaxed));
            if troubled >= ENOUGH_TROUBLE && 2 * troubled > tried && self.card_work.soups == 0 && !has_reported {
                if !self.keeps_going && self.numbers.count - self.done > FEW_SOUPS {
                    return Ok(Ending::Hopeless);
                }
                has_reported = true;
                tell(self, News::MostDoNotSettle)?;
            }
        }
        Ok(Ending::Done)
    }

    /// Goes on with the search until it ends. Whatever happens, it keeps all the soups that are done.
    pub fn run(
        &mut self,
        factory: &EngineFactory,
        progress: &Progress,
        mut tell: impl FnMut(&Self, News) -> Result<()>,
    ) -> Result<Ending> {
        let is_card_asked = factory.kind == EngineKind::Gpu;
        let is_card_wanted =
            is_card_asked || factory.kind == EngineKind::Auto && self.numbers.count - self.done >= WORTH_A_CARD;
        let has_card = is_card_wanted && card::suits_card(&self.soups, self.numbers)?;
        if is_card_asked && has_card {
            factory.devices.get()?;
        } else if is_card_asked {
            tell(self, News::NotForCard)?;
        }
        let cores = factory.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let common =
            self.haul.finds.iter().filter(|(_, find)| find.soups.len() == MOST_SAMPLES).map(|(code, _)| code.clone());
        let (sender, messages) = mpsc::channel();
        let shared = &Shared {
            soups: &self.soups.clone(),
            numbers: self.numbers,
            factory,
            queue: Queue::new(self.done..self.numbers.count, has_card, is_card_asked),
            known: KnownShapes::default(),
            common: Mutex::new(common.collect()),
            messages: sender,
            cores,
            leftover_cost: Mutex::default(),
            troubles: Troubles::default(),
            stop: Progress::new(),
        };
        let tell_of = |outcome: Result<()>, message: fn(Error) -> Message| {
            outcome.err().into_iter().for_each(|error| _ = shared.messages.send(message(error)));
        };
        let is_long = self.numbers.count - self.done > FEW_SOUPS;
        let on_card = || {
            tell_of(card::search(shared), Message::CardFailed);
            shared.queue.go_without_card();
        };
        std::thread::scope(|scope| {
            let threads = cores + usize::from(has_card);
            let started = (0..threads).try_for_each(|number| {
                let work = move || {
                    if number == cores {
                        on_card()
                    } else {
                        tell_of(shared.work_on_cpu(number == 0 && is_long), Message::Failed)
                    }
                };
                std::thread::Builder::new().spawn_scoped(scope, move || shared.on_thread(work)).map(drop)
            });
            let started = started.map_err(|cause| CoreError::Threads { count: threads, cause: cause.to_string() });
            let ending = started
                .map_err(Error::from)
                .and_then(|()| self.gather(shared, &messages, threads, progress, &mut tell));
            shared.stop.cancel();
            shared.queue.go_without_card();
            ending
        })
    }
}
