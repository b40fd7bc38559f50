//! Counts and hashes a quadtree's cells. What is found of a large node is remembered, so after a change only the new
//! nodes cost anything.

use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, EMPTY, NodeId, Quadtree, Square};
use crate::{Bounds, Coord, LiveCells, PlaceHash};

/// A smaller node is quicker to measure again than to look up.
const LEAST_REMEMBERED: u32 = BLOCK_LEVEL + 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    pub population: u128,
    /// The number of blocks that are not empty, with each counted as often as it occurs. It saturates.
    blocks: u64,
    /// The first column and row of the cells, and those after the last, counted from the node's corner.
    start: [u64; 2],
    end: [u64; 2],
}

impl Measure {
    /// The measure of a block, from a bit for each cell that is not dead.
    fn of_rows(rows: [u16; 16]) -> Self {
        let columns = rows.iter().fold(0, |any, row| any | row);
        let used_rows = rows.iter().rfold(0u16, |used, &row| used << 1 | u16::from(row != 0));
        Self {
            population: bytemuck::cast::<_, [u64; 4]>(rows).map(u64::count_ones).iter().sum::<u32>().into(),
            blocks: (columns != 0).into(),
            start: [columns, used_rows].map(|used| used.trailing_zeros().into()),
            end: [columns, used_rows].map(|used| (16 - used.leading_zeros()).into()),
        }
    }

    fn of_quarters(quarters: [Self; 4], level: u32) -> Self {
        let mut whole = Self { start: [u64::MAX; 2], ..Self::default() };
        for (index, part) in (0u64..).zip(quarters).filter(|(_, part)| part.population > 0) {
            whole.population += part.population;
            whole.blocks = whole.blocks.saturating_add(part.blocks);
            for (axis, half) in [index % 2, index / 2].into_iter().enumerate() {
                whole.start[axis] = whole.start[axis].min(part.start[axis] + (half << level));
                whole.end[axis] = whole.end[axis].max(part.end[axis] + (half << level));
            }
        }
        whole
    }
}

/// The measures of parts of nodes. A side of a rectangle may cross the same node any number of times.
type Parts = FxHashMap<(NodeId, [u64; 4]), Measure>;

#[derive(Default)]
pub(super) struct Memo {
    measures: FxHashMap<NodeId, Measure>,
    hashes: FxHashMap<NodeId, PlaceHash>,
}

impl Memo {
    pub fn bytes(&self) -> u64 {
        let measures = self.measures.capacity() * size_of::<(NodeId, Measure)>();
        (measures + self.hashes.capacity() * size_of::<(NodeId, PlaceHash)>()) as u64
    }
}

impl Quadtree {
    pub(super) fn measure(&self, id: NodeId, level: u32, memo: &mut Memo) -> Measure {
        if id == EMPTY {
            return Measure::default();
        }
        if level == BLOCK_LEVEL {
            return Measure::of_rows(self.nodes.block(id).occupied());
        }
        if let Some(&known) = memo.measures.get(&id).filter(|_| level >= LEAST_REMEMBERED) {
            return known;
        }
        let whole =
            Measure::of_quarters(self.nodes.children(id).map(|id| self.measure(id, level - 1, memo)), level - 1);
        if level >= LEAST_REMEMBERED {
            memo.measures.insert(id, whole);
        }
        whole
    }

    /// Measures the cells of a node that are within `bounds`.
    fn measure_part(&self, id: NodeId, square: Square, bounds: Bounds, memo: &mut Memo, parts: &mut Parts) -> Measure {
        let Some(part) = square.bounds().intersect(bounds).filter(|_| id != EMPTY) else { return Measure::default() };
        if part == square.bounds() {
            return self.measure(id, square.level, memo);
        }
        if square.level == BLOCK_LEVEL {
            let [rows, mask] = [self.nodes.block(id).occupied(), square.mask_of(part)];
            return Measure::of_rows(std::array::from_fn(|row| rows[row] & mask[row]));
        }
        let key = (id, square.place_of(part));
        if let Some(&known) = parts.get(&key) {
            return known;
        }
        let children = self.nodes.children(id);
        let quarters =
            [0, 1, 2, 3].map(|index| self.measure_part(children[index], square.quarter(index), bounds, memo, parts));
        *parts.entry(key).or_insert(Measure::of_quarters(quarters, square.level - 1))
    }

    /// The hash of a node's cells, with its corner taken as (0, 0).
    pub(super) fn hash_of(&self, id: NodeId, level: u32, memo: &mut Memo) -> PlaceHash {
        if id == EMPTY {
            return PlaceHash::default();
        }
        if level == BLOCK_LEVEL {
            return PlaceHash::of_block(&self.nodes.block(id).0[..self.nodes.kind.planes() as usize]);
        }
        if let Some(&known) = memo.hashes.get(&id).filter(|_| level >= LEAST_REMEMBERED) {
            return known;
        }
        let hash =
            PlaceHash::of_quarters(self.nodes.children(id).map(|id| self.hash_of(id, level - 1, memo)), level - 1);
        if level >= LEAST_REMEMBERED {
            memo.hashes.insert(id, hash);
        }
        hash
    }

    pub fn count_all(&self) -> LiveCells {
        self.count(Square::centred(self.level).bounds())
    }

    pub fn count(&self, bounds: Bounds) -> LiveCells {
        let (root, square) = self.root();
        let memo = &mut self.memo.borrow_mut();
        let Measure { population, start, end, .. } =
            self.measure_part(root, square, bounds, memo, &mut Parts::default());
        let Coord { x, y } = square.corner;
        let place =
            |[across, down]: [u64; 2]| Coord::new(x.wrapping_add_unsigned(across), y.wrapping_add_unsigned(down));
        LiveCells { population, bounds: (population > 0).then(|| Bounds::between(place(start), place(end))) }
    }

    /// The number of blocks that are not empty, which is the cost of anything that visits every cell. It saturates.
    pub fn occupied_blocks(&self) -> u64 {
        self.measure(self.root, self.level, &mut self.memo.borrow_mut()).blocks
    }

    pub fn hash(&self) -> PlaceHash {
        self.hash_of(self.root, self.level, &mut self.memo.borrow_mut()).shifted(Square::centred(self.level).corner)
    }
}
