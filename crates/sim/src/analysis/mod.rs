//! Questions about what a board does.

pub mod activity;
pub mod apgcode;
pub mod census;
mod growth;
pub mod identify;
mod lookahead;
pub mod motion;
pub mod names;
pub mod plane;
pub mod search;
pub mod stability;
pub mod survey;

/// Starts a pool of threads, by default one for each core.
fn thread_pool(threads: Option<usize>) -> teralife_core::Result<rayon::ThreadPool> {
    let count = threads.unwrap_or(0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    pool.map_err(|cause| teralife_core::Error::Threads { count, cause: cause.to_string() })
}
