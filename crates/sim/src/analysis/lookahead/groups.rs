//! Groups of bodies that have met or have come from each other. An object is never more than one group.

use rustc_hash::FxHashMap;
use teralife_core::{Bounds, Coord};

/// A group's cells at one step, with which its later steps are compared.
pub struct Snapshot {
    pub taken_at: u64,
    pub bounds: Bounds,
    pub cells: FxHashMap<Coord, u8>,
    /// A box round all that the group has covered since.
    pub swept: Bounds,
}

#[derive(Default)]
pub struct Group {
    pub origins: Vec<usize>,
    /// Some of these may have been woken since.
    pub sleepers: Vec<usize>,
    pub snapshot: Option<Box<Snapshot>>,
    pub next_snapshot: u64,
    /// The step at which the group last gained origins.
    pub merged_at: u64,
    /// The number of the grower that the group's origins have been found to be.
    pub grower: Option<usize>,
}

#[derive(Default)]
pub struct Groups {
    /// A group that has been merged has the number of the group that took it in, and any other has its own.
    parents: Vec<usize>,
    pub all: Vec<Group>,
}

impl Groups {
    pub fn add(&mut self) -> usize {
        self.parents.push(self.all.len());
        self.all.push(Group::default());
        self.all.len() - 1
    }

    /// The group that `group` is now a part of.
    pub fn root(&mut self, mut group: usize) -> usize {
        while self.parents[group] != group {
            self.parents[group] = self.parents[self.parents[group]];
            group = self.parents[group];
        }
        group
    }

    pub fn get(&mut self, group: usize) -> &mut Group {
        let root = self.root(group);
        &mut self.all[root]
    }

    pub fn merge(&mut self, a: usize, b: usize, now: u64) -> usize {
        let mut pair = [self.root(a), self.root(b)];
        pair.sort_by_key(|&group| self.all[group].origins.len());
        let [small, large] = pair;
        if small != large {
            self.parents[small] = large;
            let taken = std::mem::take(&mut self.all[small]);
            let group = &mut self.all[large];
            if !taken.origins.is_empty() {
                group.merged_at = now;
                group.grower = None;
            }
            group.origins.extend(taken.origins);
            group.sleepers.extend(taken.sleepers);
            // A fire keeps merging, and so is spared the snapshots.
            group.snapshot = None;
            group.next_snapshot = now + now / 16;
        }
        large
    }
}
