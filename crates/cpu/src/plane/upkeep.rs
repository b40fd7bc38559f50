//! Makes room in HashLife's tree on another thread. A large tree takes many frames to collect or to index anew, and
//! cannot be read meanwhile, so a copy of just its cells stands in for it.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Instant,
};

use teralife_core::{Quadtree, Result, quadtree::NodeId};

use super::{Plane, budget::Budget};

pub struct Upkept {
    tree: Quadtree,
    pinned: Vec<NodeId>,
    budget: Budget,
    has_lost_futures: Result<bool>,
}

/// Work on a tree that is under way. It has to be dropped if the cells change.
pub type Upkeep = Receiver<Upkept>;

impl Plane {
    /// Makes room for a leap, and says whether the futures of the pinned nodes were lost. `None` means that the deadline
    /// has come first.
    pub(super) fn make_room_to_leap(&mut self, deadline: Instant) -> Result<Option<bool>> {
        let tree = &mut self.cells.get_mut().tree;
        if !self.options.cpu.in_background {
            return self.budget.make_room(tree, &mut self.hashlife.pinned).map(Some);
        }
        if self.upkeep.is_none() && (tree.bytes() > self.budget.next_look || tree.nodes.is_nearly_crowded()) {
            let mut tree = std::mem::replace(tree, tree.copied());
            let mut pinned = std::mem::take(&mut self.hashlife.pinned);
            let mut budget = self.budget;
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || {
                let has_lost_futures = budget.make_room(&mut tree, &mut pinned);
                tree.nodes.relieve_crowding();
                _ = sender.send(Upkept { tree, pinned, budget, has_lost_futures });
            });
            self.upkeep = Some(receiver);
        }
        let Some(upkeep) = self.upkeep.take() else { return Ok(Some(false)) };
        match upkeep.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(upkept) => {
                *tree = upkept.tree;
                self.hashlife.pinned = upkept.pinned;
                self.budget = upkept.budget;
                upkept.has_lost_futures.map(Some)
            }
            Err(RecvTimeoutError::Timeout) => {
                self.upkeep = Some(upkeep);
                Ok(None)
            }
            Err(RecvTimeoutError::Disconnected) => Ok(Some(true)),
        }
    }
}
