//! One thread's work on a leap.
//!
//! Every thread starts from the root. It claims the nodes that it takes up and passes over those that others have claimed.
//! If one of those is still unfinished when it is needed, the thread takes it up too, and so joins in further down.

use std::hint::select_unpredictable;

use teralife_core::quadtree::{EMPTY, Future, NodeId, SharedNodes};

use super::{
    BATCH, Leap,
    base::{self, BaseCase, Step},
};
use crate::kernels::PhaseKernels;

/// The number of futures that are worked out between looks at the clock and the memory, which is well under a frame.
const BETWEEN_CHECKS: u64 = 512;
/// A future counts as reused if at least this many nodes are younger than its node. Neighbours share younger ones.
const REUSE_AGE: u32 = 1 << 16;
/// From this many levels above the base, threads claim one node at a time, so that there are some left for the others.
const SHARED_HEIGHT: u32 = 7;
/// The future of a node that a thread is working on. A claim only saves work, so no harm is done if two threads make it.
const CLAIMED: Future = Future { id: EMPTY, code: u16::MAX, is_reused: 0 };

/// What has come of a thread's work.
pub struct Outcome {
    /// The future of the root, unless the thread has stopped short.
    pub future: Option<NodeId>,
    pub pinned: Vec<NodeId>,
    pub futures_found: u64,
}

pub struct Work<'a, 'b> {
    nodes: SharedNodes<'a>,
    kernels: &'b PhaseKernels,
    leap: Leap,
    /// The thread's number, if it has company.
    thread: Option<usize>,
    base: BaseCase,
    /// The level whose children are leaves.
    base_level: u32,
    /// The nodes below this id are old enough to count as reused.
    young: NodeId,
    /// The value of `futures_found` at which the clock is next looked at.
    next_check: u64,
    futures_found: u64,
    pinned: Vec<NodeId>,
}

/// The children of the five nodes that overlap the four children of a node: north, west, middle, east and south.
#[inline(always)]
fn overlaps(nodes: &SharedNodes, [nw, ne, sw, se]: [NodeId; 4]) -> [[NodeId; 4]; 5] {
    let [a, b, c, d] = [nodes.children(nw), nodes.children(ne), nodes.children(sw), nodes.children(se)];
    [
        [a[1], b[0], a[3], b[2]],
        [a[2], a[3], c[0], c[1]],
        [a[3], b[2], c[1], d[0]],
        [b[2], b[3], d[0], d[1]],
        [c[1], d[0], c[3], d[2]],
    ]
}

impl<'a, 'b> Work<'a, 'b> {
    pub fn new(nodes: SharedNodes<'a>, kernels: &'b PhaseKernels, leap: Leap, thread: Option<usize>) -> Self {
        Self {
            base: BaseCase::default(),
            base_level: nodes.kind().level() + 1,
            young: nodes.next_id().saturating_sub(REUSE_AGE),
            next_check: BETWEEN_CHECKS,
            futures_found: 0,
            pinned: Vec::new(),
            nodes,
            kernels,
            leap,
            thread,
        }
    }

    pub fn leap(mut self, root: NodeId, level: u32) -> Outcome {
        let mut future = [EMPTY];
        let future = self.futures(&[root], level, &mut future).map(|()| future[0]);
        Outcome { future, pinned: self.pinned, futures_found: self.futures_found }
    }

    /// The code of the futures that this leap needs of nodes of a level.
    fn code(&self, level: u32) -> u16 {
        2 + self.leap.power.min(level - 2) as u16 - u16::from(self.leap.is_second_phase)
    }

    /// Finds the middles of some nodes after the leap, or after as much of it as they decide. `None` means stop.
    fn futures(&mut self, ids: &[NodeId], level: u32, futures: &mut [NodeId]) -> Option<()> {
        let code = self.code(level);
        let known = self.nodes.futures();
        let young = self.young;
        // Most nodes are only read. A write would take them from the other cores' caches.
        let mut places = [0u8; 256];
        let mut count = 0u8;
        for ((place, &id), found) in (0..).zip(ids).zip(&mut *futures) {
            let future = known.get(id);
            *found = future.id;
            places[usize::from(count)] = place;
            count += u8::from(((future.code != code) | (future.is_reused == 0) & (id < young)) & (id != EMPTY));
        }
        let places = &mut places[..count.into()];
        let outcome = self.work_out_unclaimed(ids, places, level).and_then(|()| {
            for place in places.iter().map(|&place| usize::from(place)) {
                futures[place] = self.finished_future(ids[place], level)?;
            }
            Some(())
        });
        if outcome.is_none() {
            ids.iter()
                .filter(|&&id| known.get(id).code == CLAIMED.code)
                .for_each(|&id| known.set(id, Future::default()));
            self.pinned.extend(ids);
        }
        outcome
    }

    /// Works out the futures that are neither known nor claimed of the nodes at some `places` among `ids`.
    #[inline(always)]
    fn work_out_unclaimed(&mut self, ids: &[NodeId], places: &mut [u8], level: u32) -> Option<()> {
        let code = self.code(level);
        let known = self.nodes.futures();
        let thread = self.thread.filter(|_| level >= self.base_level + SHARED_HEIGHT);
        let batch_length = if thread.is_some() { 1 } else { BATCH };
        // Neighbouring nodes have much work in common, so half the threads start from the other end.
        if thread.is_some_and(|thread| thread % 2 == 1) {
            places.reverse();
        }
        let mut batch = [EMPTY; BATCH];
        let mut count = 0;
        for id in places.iter().map(|&place| ids[usize::from(place)]) {
            let future = known.get(id);
            let is_known = future.code == code;
            let reused = Future { is_reused: future.is_reused | u16::from(id < self.young), ..future };
            known.set(id, select_unpredictable(is_known, reused, CLAIMED));
            batch[count] = id;
            count += usize::from(!is_known & (future.code != CLAIMED.code));
            if count == batch_length {
                self.work_out(&batch[..std::mem::take(&mut count)], level)?;
            }
        }
        if count > 0 { self.work_out(&batch[..count], level) } else { Some(()) }
    }

    /// A node's future. If another thread has yet to finish it, this one helps.
    #[inline(always)]
    fn finished_future(&mut self, id: NodeId, level: u32) -> Option<NodeId> {
        loop {
            let future = self.nodes.futures().get(id);
            if future.code == self.code(level) {
                return Some(future.id);
            }
            self.work_out(&[id], level)?;
        }
    }

    fn must_stop(&mut self) -> bool {
        if self.futures_found < self.next_check {
            return false;
        }
        self.next_check = self.futures_found + BETWEEN_CHECKS;
        self.young = self.nodes.next_id().saturating_sub(REUSE_AGE);
        self.leap.is_over(self.nodes.bytes())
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
            self.base.step_all(&mut self.nodes, step, children, futures)?;
        } else {
            self.combine(children, level, futures)?;
        }
        let code = self.code(level);
        let known = self.nodes.futures();
        for (&id, &future) in batch.iter().zip(&*futures) {
            known.set(id, Future { id: future, code, is_reused: 0 });
        }
        self.futures_found += batch.len() as u64;
        Some(())
    }

    /// Finds the futures of the nodes that have these children.
    #[inline(always)]
    fn combine(&mut self, children: &[[NodeId; 4]], level: u32, futures: &mut [NodeId]) -> Option<()> {
        let count = children.len();
        let mut sets = [[EMPTY; 4]; 5 * BATCH];
        for (sets, &children) in sets.as_chunks_mut().0.iter_mut().zip(children) {
            *sets = overlaps(&self.nodes, children);
        }
        let mut joined = [EMPTY; 5 * BATCH];
        self.nodes.join_all::<{ 5 * BATCH }>(&sets[..5 * count], &mut joined)?;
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
            self.nodes.join_all::<{ 4 * BATCH }>(fours, &mut joined)?;
            if self.futures(&joined[..4 * count], level - 1, quarters).is_none() {
                self.pinned.extend(nines.as_flattened());
                return None;
            }
        } else if level - 1 == self.base_level {
            for (quarter, leaves) in quarters.iter_mut().zip(fours) {
                *quarter = base::middle(&mut self.nodes, *leaves)?;
            }
        } else {
            for (index, id) in fours.as_flattened_mut().iter_mut().enumerate() {
                *id = self.nodes.children(*id)[3 - index % 4];
            }
            self.nodes.join_all::<{ 4 * BATCH }>(fours, quarters)?;
        }
        self.nodes.join_all::<BATCH>(quarters.as_chunks().0, futures)
    }
}
