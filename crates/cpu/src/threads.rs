//! The threads that share an engine's work. They are started when there first is enough of it.

use std::{cell::OnceCell, sync::Arc};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use teralife_core::{Error, Result};

use crate::{CpuOptions, memory::room_for_threads, priority::yield_to_window};

/// Clones share the threads that have been started.
#[derive(Clone)]
pub struct Threads {
    /// The number of threads, once it has been chosen.
    count: OnceCell<usize>,
    in_background: bool,
    /// The pool, and the id of the process that started it.
    pool: Option<(Arc<ThreadPool>, u32)>,
}

impl Threads {
    pub fn new(options: &CpuOptions) -> Self {
        Self {
            count: options.threads.map_or_else(OnceCell::new, OnceCell::from),
            in_background: options.in_background,
            pool: None,
        }
    }

    /// How many threads there are or will be.
    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| room_for_threads(std::thread::available_parallelism().map_or(1, usize::from)))
    }

    /// How many threads have had a part in the work.
    pub fn used(&self) -> usize {
        self.pool.as_ref().map_or(1, |(pool, _)| pool.current_num_threads())
    }

    /// The pool, if the work `is_worth_sharing`. If its threads cannot be started, the caller's does all from then on.
    pub fn pool_if(&mut self, is_worth_sharing: bool) -> Option<Arc<ThreadPool>> {
        is_worth_sharing.then(|| self.start())?.unwrap_or_else(|error| {
            tracing::warn!(%error, "one thread does the work");
            self.count = 1.into();
            None
        })
    }

    /// The pool, if there is to be more than one thread.
    pub fn start(&mut self) -> Result<Option<Arc<ThreadPool>>> {
        if self.count() == 1 {
            return Ok(None);
        }
        // A forked process has none of its parent's threads, and cannot even stop them.
        let process = std::process::id();
        std::mem::forget(self.pool.take_if(|(_, starter)| *starter != process));
        if self.pool.is_none() {
            let count = self.count();
            let mut builder = ThreadPoolBuilder::new().num_threads(count);
            if self.in_background {
                builder = builder.start_handler(|_| yield_to_window());
            }
            let pool = builder.build().map_err(|cause| Error::Threads { count, cause: cause.to_string() })?;
            self.pool = Some((pool.into(), process));
        }
        Ok(self.pool.as_ref().map(|(pool, _)| pool.clone()))
    }
}

/// Does `work` for each item: on the pool's threads, or with no pool on the caller's. The results keep the items' order.
pub fn map_on<T: Send, R: Send>(
    pool: Option<&ThreadPool>,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    let Some(pool) = pool else { return items.map(work).collect() };
    let items: Vec<_> = items.collect();
    pool.install(|| items.into_par_iter().map(work).collect())
}
