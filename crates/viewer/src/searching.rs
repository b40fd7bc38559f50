//! A soup search on threads that give way to the window.

use std::{
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use teralife_core::{EngineKind, Progress};
use teralife_sim::{
    EngineFactory, Error as SimError, names,
    search::{Ending, Numbers, Search, Soups},
};

use crate::Result;

/// The time between two lists of the finds.
pub const BETWEEN_LISTS: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub struct ListedFind {
    pub apgcode: String,
    pub count: u64,
    /// The first soup that holds one.
    pub soup: u64,
}

#[derive(Default)]
pub struct Findings {
    pub soups: u64,
    pub soups_a_second: f64,
    /// The rarest come first.
    pub finds: Vec<ListedFind>,
    /// Why the search has ended by itself, if it has.
    pub failure: Option<SimError>,
}

pub struct BackgroundSearch {
    pub soups: Soups,
    findings: Arc<Mutex<Arc<Findings>>>,
    progress: Progress,
    /// The thread gives the search back once it has ended.
    thread: Option<JoinHandle<Search>>,
}

fn findings_of(search: &Search, soups_a_second: f64, failure: Option<SimError>) -> Arc<Findings> {
    let listed = |(code, find): (&String, &teralife_sim::search::Find)| {
        Some(ListedFind { apgcode: code.clone(), count: find.count, soup: *find.soups.first()? })
    };
    let mut finds: Vec<_> = search.haul.finds.iter().filter_map(listed).collect();
    // Of kinds that are as rare as each other, what moves or grows is the more striking, and so is what took longer to find.
    finds.sort_by_key(|find| {
        let is_known = names::commonness_rank(&find.apgcode).is_some();
        (find.count, is_known, find.apgcode.starts_with("xs"), std::cmp::Reverse(find.soup))
    });
    Findings { soups: search.done, soups_a_second, finds, failure }.into()
}

impl BackgroundSearch {
    pub fn start(soups: Soups) -> Result<Self> {
        let search = Search::new(soups.clone(), Numbers::of_shard(u64::MAX, (1, 1)));
        let mut started = Self { soups, findings: Arc::default(), progress: Progress::new(), thread: None };
        started.run(search).map(|()| started)
    }

    fn run(&mut self, mut search: Search) -> Result<()> {
        self.progress = Progress::new();
        let progress = self.progress.clone();
        let findings = self.findings.clone();
        self.thread = Some(std::thread::Builder::new().name("search".into()).spawn(move || {
            // The card is left to the board.
            let factory = EngineFactory { in_background: true, ..EngineFactory::of(EngineKind::Cpu) };
            let first = search.done;
            let start = Instant::now();
            let mut listed_at = start;
            let ending = search.run(&factory, &progress, |search, _| {
                if listed_at.elapsed() > BETWEEN_LISTS {
                    let listed =
                        findings_of(search, (search.done - first) as f64 / start.elapsed().as_secs_f64(), None);
                    *findings.lock() = listed;
                    listed_at = Instant::now();
                }
                Ok(())
            });
            let hopeless =
                |ending| (ending == Ending::Hopeless).then_some(SimError::SoupsDoNotSettle(search.soups.rule));
            *findings.lock() = findings_of(&search, 0.0, ending.map_or_else(Some, hopeless));
            search
        })?);
        Ok(())
    }

    pub fn findings(&self) -> Arc<Findings> {
        self.findings.lock().clone()
    }

    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    pub fn pause(&self) {
        self.progress.cancel();
    }

    /// Goes on with a search that is not running, however its soups behave.
    pub fn go_on(&mut self) -> Result<()> {
        let keeps_going = self.findings().failure.is_some();
        let search = self.thread.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok());
        search.map_or(Ok(()), |search| self.run(Search { keeps_going: keeps_going || search.keeps_going, ..search }))
    }
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.pause();
    }
}
