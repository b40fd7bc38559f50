//! The nodes and leaves of a quadtree. Equal ones have the same id.

use super::{
    Block, Leaves,
    index::{Index, mix},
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
    pub future: Future,
}

/// What HashLife has found a node's middle to become.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Future {
    pub id: NodeId,
    /// HashLife's code for how far ahead this is, or 0 if nothing is known.
    pub code: u16,
    /// 1 if it has been asked for again since the last collection, and so is worth keeping. It is no `bool`, since a node
    /// has to be plain bytes with no padding.
    pub is_reused: u16,
}

pub struct Nodes {
    pub(super) kind: Leaves,
    pub(super) nodes: Pages<Node>,
    pub(super) leaves: Pages<[u64; 4]>,
    pub(super) node_index: Index,
    pub(super) leaf_index: Index,
}

#[inline(always)]
pub(super) fn hash_of_children([a, b, c, d]: [NodeId; 4]) -> u64 {
    mix(u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32)
}

#[inline(always)]
pub(super) fn hash_of_leaf(leaf: &[[u64; 4]]) -> u64 {
    leaf.iter().fold(0, |hash, &[a, b, c, d]| mix(mix(a, b) ^ hash, mix(c, d).rotate_left(29)))
}

#[inline(always)]
pub(super) fn is_empty(leaf: &[[u64; 4]]) -> bool {
    leaf.iter().all(|&words| words == [0; 4])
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

    /// The node that has these children.
    #[inline]
    pub fn join(&mut self, children: [NodeId; 4]) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let hash = hash_of_children(children);
        let index = self.node_index.slots();
        let slot = match index.find(hash, |id| self.nodes[id as usize].children == children) {
            Ok(id) => return id,
            Err(slot) => slot,
        };
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node { children, ..Node::default() });
        index.fill(slot, hash, id);
        if self.nodes.len() > self.node_index.room() {
            self.index_nodes();
        }
        id
    }

    /// Makes sure that so many nodes, and so many leaves, can be added with nothing moving.
    pub(super) fn make_room_for(&mut self, nodes: usize, leaves: usize) {
        self.nodes.reserve(nodes);
        self.leaves.reserve(leaves * self.kind.length());
        if self.nodes.len() + nodes > self.node_index.room() {
            self.index_nodes();
        }
        if self.leaf_count() + leaves > self.leaf_index.room() {
            self.index_leaves();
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
        let hash_of = |id: NodeId| {
            Some(self.nodes[id as usize].children).filter(|&children| children != [EMPTY; 4]).map(hash_of_children)
        };
        self.node_index.rebuild(self.nodes.len(), hash_of);
    }

    #[cold]
    pub(super) fn index_leaves(&mut self) {
        let length = self.kind.length();
        let hash_of = |number: u32| {
            Some(self.leaves.run(number as usize, length)).filter(|leaf| !is_empty(leaf)).map(hash_of_leaf)
        };
        self.leaf_index.rebuild(self.leaves.len() / length, hash_of);
    }

    /// A leaf's memory, laid out as [`Leaves`] says.
    #[inline(always)]
    pub fn leaf(&self, id: NodeId) -> &[[u64; 4]] {
        self.leaves.run((id & !LEAF) as usize, self.kind.length())
    }

    /// The leaf that has this memory.
    #[inline]
    pub fn add_leaf(&mut self, leaf: &[[u64; 4]]) -> NodeId {
        if is_empty(leaf) {
            return EMPTY;
        }
        let hash = hash_of_leaf(leaf);
        let new_number = self.leaf_count() as u32;
        let index = self.leaf_index.slots();
        let slot = match index.find(hash, |number| self.leaves.run(number as usize, leaf.len()) == leaf) {
            Ok(number) => return LEAF | number,
            Err(slot) => slot,
        };
        leaf.iter().for_each(|&words| self.leaves.push(words));
        index.fill(slot, hash, new_number);
        if self.leaf_count() > self.leaf_index.room() {
            self.index_leaves();
        }
        LEAF | new_number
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
