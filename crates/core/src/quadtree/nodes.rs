//! The nodes and leaves of a quadtree. Equal ones have the same id.

use super::{
    Block, Leaves,
    index::{Index, TOGETHER, mix},
    pages::Pages,
};
use crate::bits;

/// An id is an index among the nodes or, with its top bit set, among the leaves.
pub type NodeId = u32;

/// A square of dead cells, at any level.
pub const EMPTY: NodeId = 0;
pub(super) const LEAF: NodeId = 1 << 31;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Node {
    /// The quarters, in reading order.
    pub children: [NodeId; 4],
    /// What HashLife has found the node's middle to become.
    pub future: NodeId,
    /// HashLife's code for how far ahead the `future` is, or 0 if none is known.
    pub future_code: u16,
    /// 1 if the `future` has been asked for again since the last collection, and so is worth keeping. It is no `bool`,
    /// since a node has to be plain bytes with no padding.
    pub is_reused: u16,
}

pub struct Nodes {
    pub(super) kind: Leaves,
    pub(super) nodes: Pages<Node>,
    pub(super) leaves: Pages<[u64; 4]>,
    node_index: Index,
    leaf_index: Index,
}

#[inline(always)]
fn hash_of_children([a, b, c, d]: [NodeId; 4]) -> u64 {
    mix(u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32)
}

#[inline(always)]
fn hash_of_leaf(leaf: &[[u64; 4]]) -> u64 {
    leaf.iter().fold(0, |hash, &[a, b, c, d]| mix(mix(a, b) ^ hash, mix(c, d).rotate_left(29)))
}

impl Nodes {
    pub(super) fn new(kind: Leaves) -> Self {
        let leaves = Pages::zeroed(kind.length());
        Self { kind, nodes: Pages::zeroed(1), leaves, node_index: Index::new(), leaf_index: Index::new() }
    }

    pub fn kind(&self) -> Leaves {
        self.kind
    }

    pub(super) fn leaf_count(&self) -> usize {
        self.leaves.len() / self.kind.length()
    }

    /// The number of nodes and leaves.
    pub fn count(&self) -> u64 {
        (self.nodes.len() + self.leaf_count()) as u64
    }

    pub fn bytes(&self) -> u64 {
        let indices = self.node_index.bytes() + self.leaf_index.bytes();
        (self.nodes.size() + self.leaves.size() + indices) as u64
    }

    #[inline(always)]
    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.nodes[id as usize].children
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    /// The id that the next new node gets. Ids rise with time, and a collection keeps their order.
    #[inline(always)]
    pub fn next_id(&self) -> NodeId {
        self.nodes.len() as NodeId
    }

    /// The node that has these children.
    #[inline(always)]
    pub fn join(&mut self, children: [NodeId; 4]) -> NodeId {
        self.join_hashed(children, hash_of_children(children))
    }

    #[inline(always)]
    fn join_hashed(&mut self, children: [NodeId; 4], hash: u64) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        self.node_index.find(hash, |id| self.children(id) == children).unwrap_or_else(|slot| {
            let id = self.next_id();
            self.nodes.push(Node { children, ..Node::default() });
            self.node_index.fill(slot, hash, id);
            if self.node_index.is_crowded_by(self.nodes.len()) {
                self.index_nodes();
            }
            id
        })
    }

    /// Joins up to `N` sets of children. No branch depends on memory until all has been fetched, so the waits overlap.
    #[inline(never)]
    pub fn join_all<const N: usize>(&mut self, sets: &[[NodeId; 4]], ids: &mut [NodeId]) {
        let ids = &mut ids[..sets.len()];
        let hashes = &mut [0; N][..sets.len()];
        hashes.iter_mut().zip(sets).for_each(|(hash, &set)| *hash = hash_of_children(set));
        self.node_index.guess_all(hashes, ids);
        let nodes = self.nodes.all();
        let mut wrong = [0u8; TOGETHER];
        let mut count = 0;
        for (index, (&id, &set)) in ids.iter().zip(sets).enumerate() {
            wrong[count % TOGETHER] = index as u8;
            count += usize::from(nodes[id as usize].children != set);
        }
        for index in wrong[..count].iter().map(|&index| usize::from(index)) {
            ids[index] = self.join_hashed(sets[index], hashes[index]);
        }
    }

    /// Whether some thousands of new nodes or leaves would cause a long pause.
    pub fn is_nearly_crowded(&self) -> bool {
        self.node_index.is_nearly_crowded_by(self.nodes.len())
            || self.leaf_index.is_nearly_crowded_by(self.leaf_count())
    }

    /// Makes that pause now.
    pub fn relieve_crowding(&mut self) {
        if self.node_index.is_nearly_crowded_by(self.nodes.len()) {
            self.index_nodes();
        }
        if self.leaf_index.is_nearly_crowded_by(self.leaf_count()) {
            self.index_leaves();
        }
    }

    #[cold]
    pub(super) fn index_nodes(&mut self) {
        self.node_index.rebuild(self.nodes.len(), |id| hash_of_children(self.nodes[id as usize].children));
    }

    #[cold]
    pub(super) fn index_leaves(&mut self) {
        let length = self.kind.length();
        let hash_of =
            |number: u32| hash_of_leaf(self.leaves.part(number as usize * length..(number as usize + 1) * length));
        self.leaf_index.rebuild(self.leaves.len() / length, hash_of);
    }

    /// A leaf's memory, laid out as [`Leaves`] says.
    #[inline(always)]
    pub fn leaf(&self, id: NodeId) -> &[[u64; 4]] {
        let length = self.kind.length();
        let first = (id & !LEAF) as usize * length;
        self.leaves.part(first..first + length)
    }

    /// The memory of a leaf of one plane.
    #[inline(always)]
    pub fn single_leaf(&self, id: NodeId) -> [u64; 4] {
        self.leaves[(id & !LEAF) as usize]
    }

    /// Like [`Self::add_leaf`] for up to 32 leaves of one plane, so that their waits for memory overlap.
    #[inline(always)]
    pub fn add_single_leaves(&mut self, leaves: &[[u64; 4]], ids: &mut [NodeId]) {
        let hashes = &mut [0; 32][..leaves.len()];
        hashes.iter_mut().zip(leaves).for_each(|(hash, leaf)| *hash = hash_of_leaf(&[*leaf]));
        self.leaf_index.guess_all(hashes, ids);
        let mut wrong = 0u32;
        for (index, (&id, leaf)) in ids.iter().zip(leaves).enumerate() {
            let held = self.single_leaf(id);
            wrong |= u32::from((0..4).fold(0, |any, word| any | held[word] ^ leaf[word]) != 0) << index;
        }
        for (index, (id, leaf)) in ids.iter_mut().zip(leaves).enumerate() {
            *id = if wrong >> index & 1 == 1 {
                self.add_leaf(&[*leaf])
            } else {
                *id | if *id == EMPTY { 0 } else { LEAF }
            };
        }
    }

    /// The leaf that has this memory.
    #[inline(always)]
    pub fn add_leaf(&mut self, leaf: &[[u64; 4]]) -> NodeId {
        if leaf.iter().all(|&words| words == [0; 4]) {
            return EMPTY;
        }
        let hash = hash_of_leaf(leaf);
        let found = self.leaf_index.find(hash, |number| self.leaf(number).iter().eq(leaf));
        LEAF | found.unwrap_or_else(|slot| {
            let number = self.leaf_count();
            leaf.iter().for_each(|&words| self.leaves.push(words));
            self.leaf_index.fill(slot, hash, number as u32);
            if self.leaf_index.is_crowded_by(number + 1) {
                self.index_leaves();
            }
            number as u32
        })
    }

    /// The node of the level above that has `id` in its middle.
    pub fn padded(&mut self, id: NodeId) -> NodeId {
        let [a, b, c, d] = self.children(id);
        let quarters = [[0, 0, 0, a], [0, 0, b, 0], [0, c, 0, 0], [d, 0, 0, 0]].map(|children| self.join(children));
        self.join(quarters)
    }

    /// The cells of a node of the level of a block.
    #[inline]
    pub fn block(&self, id: NodeId) -> Block {
        let mut block = Block::default();
        match self.kind {
            Leaves::Sliced { .. } => {
                block.0.iter_mut().zip(self.leaf(id)).for_each(|(rows, &words)| *rows = bytemuck::cast(words));
            }
            Leaves::Bytes { planes } => {
                for (quarter, leaf) in self.children(id).into_iter().enumerate().filter(|&(_, leaf)| leaf != EMPTY) {
                    let states = bytemuck::from_bytes(bytemuck::cast_slice(self.leaf(leaf)));
                    for plane in 0..planes as usize {
                        let rows = bits::gather_from_bytes(states, plane).to_le_bytes();
                        for (row, cells) in block.0[plane][quarter / 2 * 8..].iter_mut().zip(rows) {
                            *row |= u16::from(cells) << (quarter % 2 * 8);
                        }
                    }
                }
            }
        }
        block
    }

    /// The node that has the cells of `block`. Planes that the tree lacks are ignored.
    #[inline]
    pub fn add_block(&mut self, block: &Block) -> NodeId {
        match self.kind {
            Leaves::Sliced { planes } => self.add_leaf(bytemuck::cast_slice(&block.0[..planes as usize])),
            Leaves::Bytes { planes } => {
                let quarters = [0, 1, 2, 3].map(|quarter| {
                    let row = |row: usize| {
                        let cells = |plane: usize| (block.0[plane][quarter / 2 * 8 + row] >> (quarter % 2 * 8)) as u8;
                        (0..planes as usize).fold(0, |all, plane| all | bits::spread_to_bytes(cells(plane)) << plane)
                    };
                    self.add_leaf(std::array::from_fn::<u64, 8, _>(row).as_chunks().0)
                });
                self.join(quarters)
            }
        }
    }
}
