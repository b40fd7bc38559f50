//! How much memory a plane may take, and when its quadtree is collected.

use teralife_core::{
    Error, Quadtree, Result,
    quadtree::{Keeping, NodeId},
};

use crate::memory::usable_memory;

/// Up to this many bytes, the machine is not asked what it has.
const SURELY_FREE: u64 = 2 << 20;
/// A tree is not collected below this size unless memory is short. It grows beyond only if much survives a collection.
const USUAL: u64 = 192 << 20;
/// A tree of this many bytes is still well short of using up its ids.
const LARGEST: u64 = 24 << 30;

#[derive(Clone, Copy)]
pub struct Budget {
    /// The size of the tree at which [`Self::make_room`] has something to do. Free memory comes and goes, so it is
    /// asked for again whenever the tree has grown by half.
    pub next_look: u64,
    /// The size at which the tree is collected, if there is memory for so much.
    next_collection: u64,
    /// The size up to which other memory is known to be there.
    granted: u64,
    /// The most bytes, if they are not to come from the free memory.
    fixed: Option<u64>,
}

impl Budget {
    pub fn new(fixed: Option<u64>) -> Self {
        let first = fixed.unwrap_or(SURELY_FREE).min(SURELY_FREE);
        Self { next_look: first, next_collection: USUAL, granted: first, fixed }
    }

    /// The most bytes for something that now takes `held`. An array that doubles takes three times its size for a moment.
    fn most(&self, held: u64) -> u64 {
        self.fixed.unwrap_or_else(|| (usable_memory().saturating_add(held) / 3).min(LARGEST))
    }

    /// Refuses to let something other than the tree, which now takes `held` bytes, grow to `needed`.
    pub fn check(&mut self, held: u64, needed: u64) -> Result<()> {
        if needed > self.granted {
            let available = self.most(held);
            if needed > available {
                return Err(Error::PlaneMemory { available });
            }
            self.granted = available.min(needed.saturating_add(needed / 4));
        }
        Ok(())
    }

    fn look_again(&mut self, tree: &Quadtree, available: u64) {
        self.next_look = (tree.bytes() / 2 * 3).max(SURELY_FREE).min(self.next_collection).min(available);
    }

    /// Collects the tree if it is due. Says whether the futures of the `pinned` nodes were lost for want of room.
    ///
    /// # Errors
    /// If the cells alone nearly fill the memory.
    pub fn make_room(&mut self, tree: &mut Quadtree, pinned: &mut Vec<NodeId>) -> Result<bool> {
        if tree.bytes() <= self.next_look {
            return Ok(false);
        }
        let available = self.most(tree.bytes());
        if tree.bytes() <= self.next_collection.min(available) {
            self.look_again(tree, available);
            return Ok(false);
        }
        for keeping in [Keeping::WhatWasReused, Keeping::Futures, Keeping::Nothing] {
            let before = tree.bytes();
            tree.collect(pinned, keeping);
            tracing::debug!(?keeping, before, after = tree.bytes(), "the quadtree is collected");
            if tree.bytes() <= available / 4 * 3 {
                self.next_collection = self.next_collection.max(2 * tree.bytes());
                self.look_again(tree, available);
                return Ok(keeping == Keeping::Nothing);
            }
        }
        Err(Error::PlaneMemory { available })
    }
}
