//! Frees the nodes that nothing needs, and moves the rest together.

use super::{
    EMPTY, Future, NodeId, Nodes, Quadtree,
    nodes::{LEAF, Node},
};

/// What a collection keeps besides the nodes that it is told to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// The futures of all that is kept, and every node whose future has been reused since the last collection.
    WhatWasReused,
    /// The futures of all that is kept.
    Futures,
    Nothing,
}

/// A set of indices, which can say what each becomes once the others are gone.
struct Survivors {
    bits: Vec<u64>,
    /// The number of survivors before each word of `bits`.
    before: Vec<u32>,
}

impl Survivors {
    /// Index 0 is the empty square, which always survives.
    fn new(count: usize) -> Self {
        let mut bits = vec![0; count.div_ceil(64)];
        bits[0] = 1;
        Self { bits, before: Vec::new() }
    }

    fn has(&self, index: u32) -> bool {
        self.bits[index as usize / 64] >> (index % 64) & 1 == 1
    }

    /// Says whether the index is new.
    fn add(&mut self, index: u32) -> bool {
        let is_new = !self.has(index);
        self.bits[index as usize / 64] |= 1 << (index % 64);
        is_new
    }

    fn count_up(&mut self) {
        let running = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        self.before = self.bits.iter().scan(0, running).collect();
    }

    fn new_index(&self, index: u32) -> u32 {
        let word = index as usize / 64;
        self.before[word] + (self.bits[word] & ((1 << (index % 64)) - 1)).count_ones()
    }
}

impl Nodes {
    /// Finds the nodes and the leaves that `roots` lead to.
    fn survivors(&self, roots: impl Iterator<Item = NodeId>, keeps_futures: bool) -> [Survivors; 2] {
        let mut nodes = Survivors::new(self.nodes.len());
        let mut leaves = Survivors::new(self.leaf_count());
        let mut waiting = Vec::new();
        let mut reach = |id: NodeId, waiting: &mut Vec<NodeId>| match id & LEAF {
            0 if nodes.add(id) => waiting.push(id),
            0 => {}
            _ => _ = leaves.add(id & !LEAF),
        };
        for root in roots {
            reach(root, &mut waiting);
            while let Some(id) = waiting.pop() {
                let Node { children, future } = self.nodes[id as usize];
                children.into_iter().for_each(|child| reach(child, &mut waiting));
                reach(if keeps_futures { future.id } else { EMPTY }, &mut waiting);
            }
        }
        [nodes, leaves]
    }

    fn collect(&mut self, roots: &mut [NodeId], keeping: Keeping) {
        let is_kept = |&id: &NodeId| keeping == Keeping::WhatWasReused && self.nodes[id as usize].future.is_reused == 1;
        let reused = (0..self.nodes.len() as NodeId).filter(is_kept);
        let keeps_futures = keeping != Keeping::Nothing;
        let [mut nodes, mut leaves] = self.survivors(roots.iter().copied().chain(reused), keeps_futures);
        nodes.count_up();
        leaves.count_up();
        let moved = |id: NodeId| if id & LEAF == 0 { nodes.new_index(id) } else { leaves.new_index(id & !LEAF) | LEAF };
        roots.iter_mut().for_each(|root| *root = moved(*root));

        let moved_node = |Node { children: [a, b, c, d], future }| Node {
            children: [moved(a), moved(b), moved(c), moved(d)],
            future: if keeps_futures {
                Future { id: moved(future.id), is_reused: 0, ..future }
            } else {
                Future::default()
            },
        };
        self.nodes.retain(|index| nodes.has(index as u32), moved_node);
        let length = self.kind.length();
        self.leaves.retain(|index| leaves.has((index / length) as u32), |words| words);
        self.index_nodes();
        self.index_leaves();
    }
}

impl Quadtree {
    /// Frees what neither the root nor `pinned` leads to. All ids change, and those in `pinned` are brought up to date.
    pub fn collect(&mut self, pinned: &mut Vec<NodeId>, keeping: Keeping) {
        self.memo = Default::default();
        pinned.push(self.root);
        self.nodes.collect(pinned, keeping);
        self.root = pinned.pop().unwrap_or(EMPTY);
    }
}
