//! The nodes of a quadtree, as HashLife's threads read them and add to them all at once.
//!
//! No thread ever waits for another. A new node is written first, and only then offered to its slot in the index; if
//! another thread's gets there first, the search starts again. Nothing can move or grow meanwhile, so a thread that finds
//! no room gives up, and the nodes are shared anew.

use std::{
    ops::Range,
    sync::atomic::{
        AtomicU32, AtomicU64,
        Ordering::{Acquire, Relaxed, Release},
    },
};

use bytemuck::cast;

use super::{
    EMPTY, Future, Leaves, NodeId, Nodes,
    index::{Slots, TOGETHER},
    nodes::{LEAF, hash_of_children, hash_of_leaf, is_empty},
};

/// A thread takes between so many numbers at a time, and more in a larger tree, which keeps the threads out of each other's
/// cache lines. What it has not used in the end stays empty until the next collection.
const NUMBERS_AT_ONCE: [usize; 2] = [64, 2048];

/// The numbers of nodes, or of leaves, that no thread has taken. Threads write it often, so it has a cache line to itself.
#[repr(align(128))]
struct Untaken {
    start: AtomicU32,
    end: u32,
    at_once: u32,
    /// Whether a single thread has the nodes.
    is_unshared: bool,
}

/// The numbers that one thread may give to new nodes, or to new leaves.
struct Numbers<'a> {
    own: Range<u32>,
    untaken: &'a Untaken,
}

impl Numbers<'_> {
    /// The number of the next new item, if there is room for one.
    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.own.is_empty() {
            let taken = |start| Some(start + self.untaken.at_once).filter(|&end| end <= self.untaken.end);
            let start = self.untaken.start.fetch_update(Acquire, Relaxed, taken).ok()?;
            self.own = start..start + self.untaken.at_once;
        }
        Some(self.own.start)
    }

    /// The number of the item that `is_wanted`. If the index has none, a new one is made by `write`.
    #[inline(always)]
    fn find_or_add(
        &mut self,
        index: Slots,
        hash: u64,
        is_wanted: impl Fn(u32) -> bool,
        write: impl Fn(u32),
    ) -> Option<u32> {
        loop {
            let slot = match index.find(hash, &is_wanted) {
                Ok(number) => return Some(number),
                Err(slot) => slot,
            };
            let number = self.next()?;
            write(number);
            if self.untaken.is_unshared {
                index.fill(slot, hash, number);
            } else if !index.try_fill(slot, hash, number) {
                continue;
            }
            self.own.start += 1;
            return Some(number);
        }
    }

    /// Gives the unused numbers back, which works if no later ones have been taken.
    fn give_back(&self) {
        _ = self.untaken.start.compare_exchange(self.own.end, self.own.start, Release, Relaxed);
    }
}

/// One thread's way to the nodes. A clone serves another thread. Whatever adds a node gives `None` if there is no room.
pub struct SharedNodes<'a> {
    items: Items<'a>,
    new_nodes: Numbers<'a>,
    new_leaves: Numbers<'a>,
}

#[derive(Clone, Copy)]
struct Items<'a> {
    kind: Leaves,
    /// The words of each [`Node`](super::nodes::Node).
    nodes: &'a [[AtomicU64; 3]],
    leaves: &'a [[AtomicU64; 4]],
    node_index: Slots<'a>,
    leaf_index: Slots<'a>,
    index_bytes: usize,
}

impl Nodes {
    /// Makes room for more nodes and leaves if there is none, and lends them all to `work`, which has so many threads.
    pub fn share<T>(&mut self, threads: usize, work: impl FnOnce(SharedNodes) -> T) -> T {
        let length = self.kind.length();
        let at_once = |count: usize| (count / 256).clamp(NUMBERS_AT_ONCE[0], NUMBERS_AT_ONCE[1]);
        self.make_room_for(at_once(self.nodes.len()), at_once(self.leaf_count()));
        let untaken = |start: usize, end: usize| Untaken {
            start: (start as u32).into(),
            end: end as u32,
            at_once: at_once(start) as u32,
            is_unshared: threads == 1,
        };
        let nodes = untaken(self.nodes.len(), self.nodes.capacity().min(self.node_index.room()));
        let leaves = untaken(self.leaf_count(), (self.leaves.capacity() / length).min(self.leaf_index.room()));
        let items = Items {
            kind: self.kind,
            index_bytes: self.node_index.bytes() + self.leaf_index.bytes(),
            nodes: self.nodes.shared(),
            leaves: self.leaves.shared(),
            node_index: self.node_index.slots(),
            leaf_index: self.leaf_index.slots(),
        };
        let outcome = work(SharedNodes::new(items, &nodes, &leaves));
        self.nodes.set_len(nodes.start.into_inner() as usize);
        self.leaves.set_len(leaves.start.into_inner() as usize * length);
        outcome
    }
}

impl Items<'_> {
    #[inline(always)]
    fn children(&self, id: NodeId) -> [NodeId; 4] {
        let [north, south, _] = &self.nodes[id as usize];
        cast([north.load(Relaxed), south.load(Relaxed)])
    }

    #[inline(always)]
    fn write_node(&self, id: NodeId, children: [NodeId; 4]) {
        let [north, south] = cast(children);
        self.nodes[id as usize].iter().zip([north, south, 0]).for_each(|(word, value)| word.store(value, Relaxed));
    }

    #[inline(always)]
    fn leaf_words(&self, place: usize) -> [u64; 4] {
        let [a, b, c, d] = &self.leaves[place];
        [a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)]
    }

    #[inline(always)]
    fn write_leaf(&self, number: u32, leaf: &[[u64; 4]]) {
        let words = self.leaves[number as usize * leaf.len()..].as_flattened();
        words.iter().zip(leaf.as_flattened()).for_each(|(word, &value)| word.store(value, Relaxed));
    }
}

/// The future of each node.
#[derive(Clone, Copy)]
pub struct Futures<'a>(&'a [[AtomicU64; 3]]);

impl Futures<'_> {
    #[inline(always)]
    pub fn get(self, id: NodeId) -> Future {
        cast(self.0[id as usize][2].load(Acquire))
    }

    #[inline(always)]
    pub fn set(self, id: NodeId, future: Future) {
        self.0[id as usize][2].store(cast(future), Release);
    }
}

impl<'a> SharedNodes<'a> {
    fn new(items: Items<'a>, nodes: &'a Untaken, leaves: &'a Untaken) -> Self {
        let [new_nodes, new_leaves] = [nodes, leaves].map(|untaken| Numbers { own: 0..0, untaken });
        Self { items, new_nodes, new_leaves }
    }

    pub fn kind(&self) -> Leaves {
        self.items.kind
    }

    /// As [`Nodes::bytes`].
    pub fn bytes(&self) -> u64 {
        let leaves = self.new_leaves.untaken.start.load(Relaxed) as usize * self.kind().length();
        let nodes = self.next_id() as usize;
        (nodes * size_of::<[u64; 3]>() + leaves * size_of::<[u64; 4]>() + self.items.index_bytes) as u64
    }

    /// An id above those of all nodes. Ids rise with time, and a collection keeps their order.
    pub fn next_id(&self) -> NodeId {
        self.new_nodes.untaken.start.load(Relaxed)
    }

    #[inline(always)]
    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.items.children(id)
    }

    #[inline(always)]
    pub fn futures(&self) -> Futures<'a> {
        Futures(self.items.nodes)
    }

    /// Joins up to `N` sets of children. No branch depends on memory until all has been fetched, so the waits overlap.
    #[inline(never)]
    pub fn join_all<const N: usize>(&mut self, sets: &[[NodeId; 4]], ids: &mut [NodeId]) -> Option<()> {
        let items = self.items;
        let ids = &mut ids[..sets.len()];
        let hashes = &mut [0; N][..sets.len()];
        hashes.iter_mut().zip(sets).for_each(|(hash, &set)| *hash = hash_of_children(set));
        items.node_index.guess_all(hashes, ids);
        let mut wrong = [0u8; TOGETHER];
        let mut count = 0;
        for (index, (&id, &set)) in ids.iter().zip(sets).enumerate() {
            wrong[count % TOGETHER] = index as u8;
            count += usize::from(cast::<_, u128>(items.children(id)) != cast(set));
        }
        for index in wrong[..count].iter().map(|&index| usize::from(index)) {
            let set = sets[index];
            let is_wanted = |id| items.children(id) == set;
            ids[index] = match set == [EMPTY; 4] {
                true => EMPTY,
                false => self
                    .new_nodes
                    .find_or_add(items.node_index, hashes[index], is_wanted, |id| items.write_node(id, set))?,
            };
        }
        Some(())
    }

    /// One part of a leaf's memory, which is laid out as [`Leaves`] says.
    #[inline(always)]
    pub fn leaf_part(&self, id: NodeId, part: usize) -> [u64; 4] {
        self.items.leaf_words((id & !LEAF) as usize * self.kind().length() + part)
    }

    /// The memory of a leaf of one plane.
    #[inline(always)]
    pub fn single_leaf(&self, id: NodeId) -> [u64; 4] {
        self.items.leaf_words((id & !LEAF) as usize)
    }

    /// The leaf that has this memory.
    #[inline(always)]
    pub fn add_leaf(&mut self, leaf: &[[u64; 4]]) -> Option<NodeId> {
        if is_empty(leaf) {
            return Some(EMPTY);
        }
        let items = &self.items;
        let is_wanted = |number: u32| {
            (number as usize * leaf.len()..).zip(leaf).all(|(place, &words)| items.leaf_words(place) == words)
        };
        let write = |number| items.write_leaf(number, leaf);
        Some(LEAF | self.new_leaves.find_or_add(items.leaf_index, hash_of_leaf(leaf), is_wanted, write)?)
    }

    /// Like [`Self::add_leaf`] for up to 32 leaves of one plane, so that their waits for memory overlap.
    #[inline(always)]
    pub fn add_single_leaves(&mut self, leaves: &[[u64; 4]], ids: &mut [NodeId]) -> Option<()> {
        let hashes = &mut [0; 32][..leaves.len()];
        hashes.iter_mut().zip(leaves).for_each(|(hash, leaf)| *hash = hash_of_leaf(&[*leaf]));
        self.items.leaf_index.guess_all(hashes, ids);
        let mut wrong = 0u32;
        for (index, (&id, leaf)) in ids.iter().zip(leaves).enumerate() {
            let held = self.single_leaf(id);
            wrong |= u32::from((0..4).fold(0, |any, word| any | held[word] ^ leaf[word]) != 0) << index;
        }
        for (index, (id, leaf)) in ids.iter_mut().zip(leaves).enumerate() {
            *id = if wrong >> index & 1 == 1 {
                self.add_leaf(&[*leaf])?
            } else {
                *id | if *id == EMPTY { 0 } else { LEAF }
            };
        }
        Some(())
    }
}

impl Clone for SharedNodes<'_> {
    fn clone(&self) -> Self {
        Self::new(self.items, self.new_nodes.untaken, self.new_leaves.untaken)
    }
}

/// The unused numbers may hold what a collection left or a race lost, and must not pass for nodes.
impl Drop for SharedNodes<'_> {
    fn drop(&mut self) {
        let empty_leaf = &[[0; 4]; 8][..self.kind().length()];
        self.new_nodes.own.clone().for_each(|id| self.items.write_node(id, [EMPTY; 4]));
        self.new_leaves.own.clone().for_each(|number| self.items.write_leaf(number, empty_leaf));
        self.new_nodes.give_back();
        self.new_leaves.give_back();
    }
}
