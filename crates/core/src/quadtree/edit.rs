//! Changes the cells of a quadtree.

use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, Block, BlockPlace, EMPTY, Leaves, NodeId, Nodes, Quadtree, Square};
use crate::{Bitmap, Blend, Bounds, Coord};

/// Takes a rectangle's cells from one node and all others from another.
struct Cutter<'a> {
    nodes: &'a mut Nodes,
    bounds: Bounds,
    /// A side of the rectangle may cross the same nodes any number of times, so each cut is remembered.
    known: FxHashMap<(NodeId, NodeId, [u64; 4]), NodeId>,
}

impl Cutter<'_> {
    fn cut(&mut self, inside: NodeId, outside: NodeId, square: Square) -> NodeId {
        let whole = square.bounds();
        let part = match self.bounds.intersect(whole) {
            Some(part) if part == whole => return inside,
            Some(part) if inside != outside => part,
            _ => return outside,
        };
        let key = (inside, outside, square.place_of(part));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let cut = if square.level == BLOCK_LEVEL {
            let block = self.nodes.block(outside).mixed(&self.nodes.block(inside), square.mask_of(part));
            self.nodes.add_block(&block)
        } else {
            let [insides, outsides] = [inside, outside].map(|id| self.nodes.children(id));
            let quarters = [0, 1, 2, 3].map(|index| self.cut(insides[index], outsides[index], square.quarter(index)));
            self.nodes.join(quarters)
        };
        self.known.insert(key, cut);
        cut
    }
}

impl Nodes {
    /// Replaces blocks within a node. `blocks` is sorted in the course of that.
    fn with_blocks(&mut self, id: NodeId, square: Square, blocks: &mut [(BlockPlace, NodeId)], blend: Blend) -> NodeId {
        if blocks.is_empty() {
            return id;
        }
        if square.level == BLOCK_LEVEL {
            let put = |old, &(_, new): &_| if blend == Blend::Over { self.block_over(new, old) } else { new };
            return blocks.iter().fold(id, put);
        }
        let middle = BlockPlace::of(square.quarter(3).corner);
        let halves = split(blocks, |place| place.down < middle.down);
        let is_western = |place: BlockPlace| place.across < middle.across;
        let quarters = halves.into_iter().flat_map(|half| split(half, is_western));
        let mut children = self.children(id);
        for (index, blocks) in quarters.enumerate() {
            children[index] = self.with_blocks(children[index], square.quarter(index), blocks, blend);
        }
        self.join(children)
    }

    fn block_over(&mut self, top: NodeId, bottom: NodeId) -> NodeId {
        if top == EMPTY || bottom == EMPTY {
            return top | bottom;
        }
        let top = self.block(top);
        self.add_block(&self.block(bottom).mixed(&top, top.occupied()))
    }

    fn over(&mut self, pair: [NodeId; 2], level: u32, known: &mut FxHashMap<[NodeId; 2], NodeId>) -> NodeId {
        if level == BLOCK_LEVEL || pair.contains(&EMPTY) {
            return self.block_over(pair[0], pair[1]);
        }
        if let Some(&known) = known.get(&pair) {
            return known;
        }
        let [tops, bottoms] = pair.map(|id| self.children(id));
        let quarters = [0, 1, 2, 3].map(|index| self.over([tops[index], bottoms[index]], level - 1, known));
        *known.entry(pair).or_insert(self.join(quarters))
    }

    fn differences(&self, pair: [NodeId; 2], level: u32, known: &mut FxHashMap<[NodeId; 2], u128>) -> u128 {
        if pair[0] == pair[1] {
            return 0;
        }
        if level == BLOCK_LEVEL {
            let [mut block, other] = pair.map(|id| self.block(id));
            block.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(row, other)| *row ^= other);
            return block.occupied().iter().map(|row| u128::from(row.count_ones())).sum();
        }
        if let Some(&known) = known.get(&pair) {
            return known;
        }
        let [own, others] = pair.map(|id| self.children(id));
        let count = (0..4).map(|index| self.differences([own[index], others[index]], level - 1, known)).sum();
        *known.entry(pair).or_insert(count)
    }

    /// Copies a node of `source`, and passes each of its different blocks through `change`.
    fn copy(
        &mut self,
        source: &Self,
        (id, level): (NodeId, u32),
        change: &impl Fn(Block) -> Block,
        known: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        if id == EMPTY {
            return EMPTY;
        }
        if let Some(&known) = known.get(&id) {
            return known;
        }
        let copy = if level == BLOCK_LEVEL {
            self.add_block(&change(source.block(id)))
        } else {
            let quarters = source.children(id).map(|child| self.copy(source, (child, level - 1), change, known));
            self.join(quarters)
        };
        known.insert(id, copy);
        copy
    }
}

/// Moves the blocks that `is_first` to the front, and gives them and the rest.
fn split(
    blocks: &mut [(BlockPlace, NodeId)],
    is_first: impl Fn(BlockPlace) -> bool,
) -> [&mut [(BlockPlace, NodeId)]; 2] {
    let mut count = 0;
    for index in 0..blocks.len() {
        let goes_first = is_first(blocks[index].0);
        blocks.swap(count, index);
        count += usize::from(goes_first);
    }
    blocks.split_at_mut(count).into()
}

impl Quadtree {
    /// Puts nodes of the level of a block in their places, each of which is given once.
    pub fn put_blocks(&mut self, mut blocks: Vec<(BlockPlace, NodeId)>, blend: Blend) {
        let bounds = blocks.iter().map(|(place, _)| Bounds::at(place.corner(), 1, 1)).reduce(Bounds::union);
        let level = bounds.map_or(self.level, |bounds| self.level_holding(bounds));
        let root = self.root_at(level);
        let root = self.nodes.with_blocks(root, Square::centred(level), &mut blocks, blend);
        self.set_root(root, level);
    }

    pub fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) {
        let bounds = Bounds::of_area(cells.area()).shifted(at);
        if blend == Blend::Replace {
            self.fill(bounds, 0);
        }
        let first = BlockPlace::of(at);
        let last = BlockPlace::of(Coord::new(bounds.end().x - 1, bounds.end().y - 1));
        let mut blocks = Vec::new();
        for down in first.down..=last.down {
            for place in (first.across..=last.across).map(|across| BlockPlace { across, down }) {
                let block = Block::of_bitmap(cells, place.corner().x - at.x, place.corner().y - at.y);
                blocks.extend(Some((place, self.nodes.add_block(&block))).filter(|&(_, id)| id != EMPTY));
            }
        }
        self.put_blocks(blocks, Blend::Over);
    }

    fn cut(&mut self, bounds: Bounds, inside: NodeId, outside: NodeId, level: u32) -> NodeId {
        let mut cutter = Cutter { nodes: &mut self.nodes, bounds, known: FxHashMap::default() };
        cutter.cut(inside, outside, Square::centred(level))
    }

    /// Kills every cell outside `bounds`.
    pub fn crop(&mut self, bounds: Bounds) {
        let part = self.cut(bounds, self.root, EMPTY, self.level);
        self.set_root(part, self.level);
    }

    /// Gives every cell within `bounds` this state, however large the rectangle is.
    pub fn fill(&mut self, bounds: Bounds, state: u8) {
        let level = if state == 0 { self.level } else { self.level_holding(bounds) };
        let mut block = Block::default();
        (0..16).for_each(|row| block.set(u16::MAX, row, state));
        let full = self.nodes.add_block(&block);
        let full = (BLOCK_LEVEL..level).fold(full, |quarter, _| self.nodes.join([quarter; 4]));
        let root = self.root_at(level);
        let root = self.cut(bounds, full, root, level);
        self.set_root(root, level);
    }

    /// Puts the cells of `other` that are not dead on top of these, with each block as `change` makes it.
    pub fn add(&mut self, other: &Self, change: impl Fn(Block) -> Block) {
        let top = self.nodes.copy(&other.nodes, (other.root, other.level), &change, &mut FxHashMap::default());
        let level = self.level.max(other.level);
        let top = (other.level..level).fold(top, |node, _| self.nodes.padded(node));
        let bottom = self.root_at(level);
        let root = self.nodes.over([top, bottom], level, &mut FxHashMap::default());
        self.set_root(root, level);
    }

    /// A tree with these `leaves` that has the present cells and nothing else, with each block as `change` makes it.
    pub fn converted(&self, leaves: Leaves, change: impl Fn(Block) -> Block) -> Self {
        let mut copy = Self::new(leaves);
        copy.add(self, change);
        copy
    }

    /// The number of cells that have another state in `other`.
    pub fn differences(&mut self, other: &Self) -> u128 {
        let mut copy =
            self.nodes.copy(&other.nodes, (other.root, other.level), &|block| block, &mut FxHashMap::default());
        let level = self.level.max(other.level);
        (other.level..level).for_each(|_| copy = self.nodes.padded(copy));
        let own = self.root_at(level);
        self.nodes.differences([own, copy], level, &mut FxHashMap::default())
    }

    pub fn copied(&self) -> Self {
        self.converted(self.nodes.kind, |block| block)
    }
}
