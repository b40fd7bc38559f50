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

use std::time::Instant;

use base::{BaseCase, Step};
use teralife_core::{
    Quadtree,
    quadtree::{EMPTY, NodeId, Nodes},
};

use crate::kernels::PhaseKernels;

/// The number of futures that are worked out between looks at the clock and the memory, which is well under a frame.
const BETWEEN_CHECKS: usize = 512;
/// The most nodes of a level whose futures are worked out together.
const BATCH: usize = 16;
/// A future counts as reused if at least this many nodes are younger than its node. Neighbours share younger ones.
const REUSE_AGE: u32 = 1 << 16;

#[derive(Default)]
pub struct HashLife {
    base: BaseCase,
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

impl HashLife {
    /// Gives the root that the tree would have after a leap, and its level, unless the leap must stop short.
    pub fn leap(&mut self, tree: &mut Quadtree, kernels: &PhaseKernels, leap: Leap) -> Option<(NodeId, u32)> {
        // The middle half has to hold all that the cells can reach.
        let level = (tree.root().1.level - 1).max(leap.power) + 3;
        let root = tree.root_at(level);
        self.pinned.clear();
        let base_level = tree.nodes.kind().level() + 1;
        let mut work = Work { nodes: &mut tree.nodes, kernels, leap, base_level, unchecked: 0, own: self };
        let mut future = [EMPTY];
        work.futures(&[root], level, &mut future).map(|()| (future[0], level - 1))
    }
}

struct Work<'a> {
    nodes: &'a mut Nodes,
    own: &'a mut HashLife,
    kernels: &'a PhaseKernels,
    leap: Leap,
    /// The level whose children are leaves.
    base_level: u32,
    /// The futures that have been finished since the last look at the clock.
    unchecked: usize,
}

/// The children of the five nodes that overlap the four children of a node: north, west, middle, east and south.
#[inline(always)]
fn overlaps(nodes: &Nodes, [nw, ne, sw, se]: [NodeId; 4]) -> [[NodeId; 4]; 5] {
    let [a, b, c, d] = [nodes.children(nw), nodes.children(ne), nodes.children(sw), nodes.children(se)];
    [
        [a[1], b[0], a[3], b[2]],
        [a[2], a[3], c[0], c[1]],
        [a[3], b[2], c[1], d[0]],
        [b[2], b[3], d[0], d[1]],
        [c[1], d[0], c[3], d[2]],
    ]
}

impl Work<'_> {
    /// Finds the middles of some nodes after the leap, or after as much of it as they decide. `None` means stop.
    fn futures(&mut self, ids: &[NodeId], level: u32, futures: &mut [NodeId]) -> Option<()> {
        let code = 2 + self.leap.power.min(level - 2) as u16 - u16::from(self.leap.is_second_phase);
        let young = self.nodes.next_id().saturating_sub(REUSE_AGE);
        let mut batch = [EMPTY; BATCH];
        let mut rest = ids.iter();
        while rest.len() > 0 {
            let mut count = 0;
            for &id in &mut rest {
                let node = self.nodes.node_mut(id);
                let is_known = (node.future_code == code) | (id == EMPTY);
                node.is_reused |= u16::from(is_known & (id < young));
                // A node counts as known once it is in the batch, so that it is not taken twice.
                node.future_code = code;
                batch[count] = id;
                count += usize::from(!is_known);
                if count == BATCH {
                    break;
                }
            }
            if count > 0 && self.work_out(&batch[..count], level).is_none() {
                batch[..count].iter().for_each(|&id| self.nodes.node_mut(id).future_code = 0);
                self.own.pinned.extend(ids);
                return None;
            }
        }
        futures.iter_mut().zip(ids).for_each(|(future, &id)| *future = self.nodes.node_mut(id).future);
        Some(())
    }

    fn must_stop(&mut self) -> bool {
        if self.unchecked < BETWEEN_CHECKS {
            return false;
        }
        self.unchecked = 0;
        let is_crowded = self.leap.stops_when_crowded && self.nodes.is_nearly_crowded();
        is_crowded || self.nodes.bytes() > self.leap.most_bytes || Instant::now() >= self.leap.deadline
    }

    /// Gives each node of a batch its future.
    fn work_out(&mut self, batch: &[NodeId], level: u32) -> Option<()> {
        if self.must_stop() {
            return None;
        }
        let children = &mut [[EMPTY; 4]; BATCH][..batch.len()];
        children.iter_mut().zip(batch).for_each(|(children, &id)| *children = self.nodes.children(id));
        let futures = &mut [EMPTY; BATCH][..batch.len()];
        if level == self.base_level {
            let generations = 1 << self.leap.power.min(level - 2);
            let step = Step { kernels: self.kernels, generations, is_second_phase: self.leap.is_second_phase };
            self.own.base.step_all(self.nodes, step, children, futures);
        } else {
            self.combine(children, level, futures)?;
        }
        batch.iter().zip(futures).for_each(|(&id, future)| self.nodes.node_mut(id).future = *future);
        self.unchecked += batch.len();
        self.own.futures_found += batch.len() as u64;
        Some(())
    }

    /// Finds the futures of the nodes that have these children.
    #[inline(always)]
    fn combine(&mut self, children: &[[NodeId; 4]], level: u32, futures: &mut [NodeId]) -> Option<()> {
        let count = children.len();
        let mut sets = [[EMPTY; 4]; 5 * BATCH];
        for (sets, &children) in sets.as_chunks_mut().0.iter_mut().zip(children) {
            *sets = overlaps(self.nodes, children);
        }
        let mut joined = [EMPTY; 5 * BATCH];
        self.nodes.join_all::<{ 5 * BATCH }>(&sets[..5 * count], &mut joined);
        let nines = &mut [[EMPTY; 9]; BATCH][..count];
        for ((nine, &[nw, ne, sw, se]), overlaps) in nines.iter_mut().zip(children).zip(joined.as_chunks().0) {
            let [north, west, middle, east, south] = *overlaps;
            *nine = [nw, north, ne, west, middle, east, sw, south, se];
        }
        let halfway = &mut [[EMPTY; 9]; BATCH][..count];
        self.futures(nines.as_flattened(), level - 1, halfway.as_flattened_mut())?;

        let fours = &mut sets[..4 * count];
        for (fours, &[a, b, c, d, e, f, g, h, i]) in fours.as_chunks_mut().0.iter_mut().zip(&*halfway) {
            *fours = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        }
        let quarters = &mut [EMPTY; 4 * BATCH][..4 * count];
        if self.leap.power >= level - 2 {
            self.nodes.join_all::<{ 4 * BATCH }>(fours, &mut joined);
            if self.futures(&joined[..4 * count], level - 1, quarters).is_none() {
                self.own.pinned.extend(nines.as_flattened());
                return None;
            }
        } else if level - 1 == self.base_level {
            quarters.iter_mut().zip(fours).for_each(|(quarter, leaves)| *quarter = base::middle(self.nodes, *leaves));
        } else {
            for (index, id) in fours.as_flattened_mut().iter_mut().enumerate() {
                *id = self.nodes.children(*id)[3 - index % 4];
            }
            self.nodes.join_all::<{ 4 * BATCH }>(fours, quarters);
        }
        self.nodes.join_all::<BATCH>(quarters.as_chunks().0, futures);
        Some(())
    }
}
