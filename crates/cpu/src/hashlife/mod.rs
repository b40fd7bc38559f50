//! HashLife: Gosper's way to leap a quadtree ahead by a power of two, by remembering what becomes of each node.
//!
//! A node of level `n` decides its middle half for `2^(n - 2)` generations. That future is put together from the futures
//! of nine overlapping nodes of the level below, and then of four more. A shorter leap skips the second round.
//!
//! Nearly every step looks a node up, and misses the cache. Nodes therefore go through each step in batches, so that
//! their waits for memory overlap.
//!
//! A leap can stop at any batch. Whatever it had found stays in the nodes, so starting it again soon gets back there.

mod base;
mod strips;
mod table;
mod work;

use std::time::Instant;

use teralife_core::{
    Quadtree,
    quadtree::{NodeId, SharedNodes},
};
use work::Work;

use crate::kernels::PhaseKernels;

/// The most nodes of a level whose futures are worked out together.
const BATCH: usize = 16;
/// The most threads that work on a leap.
pub const MOST_THREADS: usize = 8;

#[derive(Default)]
pub struct HashLife {
    /// The nodes that the leap was working on when it stopped. A collection has to keep them.
    pub pinned: Vec<NodeId>,
    /// The number of futures that all leaps so far have worked out.
    pub futures_found: u64,
}

/// How far to leap, and when to stop short.
#[derive(Clone, Copy)]
pub struct Leap {
    /// The leap is of `2^power` generations.
    pub power: u32,
    /// Whether the second of two alternating rules is due. The power must then be 0.
    pub is_second_phase: bool,
    pub deadline: Instant,
    pub most_bytes: u64,
    /// Whether to stop before a large index has to be rebuilt, which cannot be interrupted.
    pub stops_when_crowded: bool,
}

impl Leap {
    /// Whether the time or the memory is used up, once the nodes take so many bytes.
    fn is_over(&self, bytes: u64) -> bool {
        bytes > self.most_bytes || Instant::now() >= self.deadline
    }
}

impl HashLife {
    /// Gives the root that the tree would have after a leap, and its level, unless the leap must stop short. It is worked
    /// out by the threads of `pool`, or else by the caller.
    pub fn leap(
        &mut self,
        tree: &mut Quadtree,
        kernels: &PhaseKernels,
        leap: Leap,
        pool: Option<&rayon::ThreadPool>,
    ) -> Option<(NodeId, u32)> {
        // The middle half has to hold all that the cells can reach.
        let level = (tree.root().1.level - 1).max(leap.power) + 3;
        let root = tree.root_at(level);
        let work = |nodes: &SharedNodes, thread| Work::new(nodes.clone(), kernels, leap, thread).leap(root, level);
        // Each turn goes on until the nodes need more room.
        loop {
            let outcomes =
                tree.nodes.share(pool.map_or(1, rayon::ThreadPool::current_num_threads), |nodes| match pool {
                    Some(pool) => pool.broadcast(|thread| {
                        (thread.index() < MOST_THREADS).then(|| work(&nodes, Some(thread.index())))
                    }),
                    None => vec![Some(work(&nodes, None))],
                });
            let outcomes = outcomes.iter().flatten();
            self.futures_found += outcomes.clone().map(|outcome| outcome.futures_found).sum::<u64>();
            self.pinned.clear();
            if let Some(future) = outcomes.clone().find_map(|outcome| outcome.future) {
                return Some((future, level - 1));
            }
            self.pinned.extend(outcomes.flat_map(|outcome| &outcome.pinned));
            if leap.is_over(tree.nodes.bytes()) || leap.stops_when_crowded && tree.nodes.is_nearly_crowded() {
                return None;
            }
        }
    }
}
