//! Remembers the count and the hash of each block of a board in main memory, so that only blocks that have
//! changed are counted again.

use std::cell::OnceCell;

use teralife_core::{Area, Bitmap, Size, Stats};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const BLOCK_WIDTH: u32 = 4096;
const BLOCK_HEIGHT: u32 = 64;

#[derive(Clone, Default)]
struct Tally {
    stats: OnceCell<Stats>,
    hash: OnceCell<u64>,
}

pub struct Tallies {
    board: Area,
    /// A tally for each block, in reading order.
    blocks: Vec<Tally>,
}

impl Tallies {
    pub fn new(size: Size) -> Self {
        let count = size.width().div_ceil(BLOCK_WIDTH) as usize * size.height().div_ceil(BLOCK_HEIGHT) as usize;
        Self { board: size.area(), blocks: vec![Tally::default(); count] }
    }

    /// The index and the area of each block that `area` touches.
    fn touched_by(&self, area: Area) -> impl Iterator<Item = (usize, Area)> + use<> {
        let board = self.board;
        let across = board.width.div_ceil(BLOCK_WIDTH) as usize;
        let rows = area.top / BLOCK_HEIGHT..area.bottom().div_ceil(BLOCK_HEIGHT);
        let columns = area.left / BLOCK_WIDTH..area.right().div_ceil(BLOCK_WIDTH);
        let places = rows.flat_map(move |row| columns.clone().map(move |column| (column, row)));
        places.filter_map(move |(column, row)| {
            let block = Area::new(column * BLOCK_WIDTH, row * BLOCK_HEIGHT, BLOCK_WIDTH, BLOCK_HEIGHT);
            Some((row as usize * across + column as usize, block.intersect(board)?))
        })
    }

    /// Forgets the count and the hash of each block that `area` touches, because the area's cells have changed.
    pub fn forget(&mut self, area: Area) {
        for (index, _) in self.touched_by(area) {
            self.blocks[index] = Tally::default();
        }
    }

    fn stats_of_block(&self, cells: &Bitmap, index: usize, block: Area) -> Stats {
        *self.blocks[index].stats.get_or_init(|| cells.stats_of(block))
    }

    pub fn stats(&self, cells: &Bitmap, area: Area) -> Stats {
        let count = |(index, block): (usize, Area)| match block.intersect(area)? {
            part if part == block => Some(self.stats_of_block(cells, index, block)),
            part => Some(cells.stats_of(part)),
        };
        self.touched_by(area).filter_map(count).fold(Stats::default(), Stats::plus)
    }

    /// Rectangles that together hold all the cells of `area` that are not dead.
    pub fn occupied_parts(&self, cells: &Bitmap, area: Area) -> impl Iterator<Item = Area> {
        let live = move |(index, block)| self.stats_of_block(cells, index, block).area?.intersect(area);
        self.touched_by(area).filter_map(live)
    }

    /// A hash of the whole board, or 0 if every cell is dead.
    pub fn hash(&self, cells: &Bitmap) -> u64 {
        let hash_of = |index: usize, block: Area| {
            let words = cells.words_of(block);
            let is_empty = words.iter().all(|&word| word == 0);
            if is_empty { 0 } else { xxh3_64_with_seed(bytemuck::cast_slice(&words), index as u64) }
        };
        let known = |(index, block): (usize, Area)| *self.blocks[index].hash.get_or_init(|| hash_of(index, block));
        self.touched_by(self.board).map(known).fold(0, |all, hash| all ^ hash)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use teralife_core::Cell;

    #[test]
    fn only_blocks_that_are_said_to_have_changed_are_counted_again() {
        let size = Size::new(9000, 200).unwrap();
        let mut cells = Bitmap::new(9000, 200, 1);
        let mut tallies = Tallies::new(size);
        assert_eq!((tallies.stats(&cells, size.area()).population, tallies.hash(&cells)), (0, 0));

        let told = Cell::new(8999, 199);
        let untold = Cell::new(5, 5);
        cells.set(told, 1);
        cells.set(untold, 1);
        tallies.forget(Area::of_cell(told));
        assert_eq!(tallies.stats(&cells, size.area()), Stats { population: 1, area: Some(Area::of_cell(told)) });
        assert_ne!(tallies.hash(&cells), 0);
    }
}
