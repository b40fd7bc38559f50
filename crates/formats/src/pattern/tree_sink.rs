//! The sink that gathers a pattern's cells into a quadtree, at a cost that follows the cells and not their box.

use rustc_hash::FxHashMap;
use teralife_core::{
    Bitmap, Blend, Bounds, Coord, Quadtree,
    quadtree::{Block, BlockPlace, Leaves},
};

use super::Sink;
use crate::Result;

/// The most blocks that are held before they go into the tree: 4 MiB.
const HELD: usize = 1 << 14;
/// A run that is longer than this is put in as a rectangle, which costs the same at any length.
const LONG_RUN: u64 = 1 << 12;

pub struct TreeSink {
    tree: Quadtree,
    /// The world coordinates of the reader's (0, 0).
    origin: Coord,
    blocks: Vec<(BlockPlace, Block)>,
    by_place: FxHashMap<BlockPlace, usize>,
    stretch: Stretch,
}

/// Cells of one state in one row of a block. A soup has several runs in each, which then share the search for the block.
#[derive(Default)]
struct Stretch {
    /// The first cell of the block's row.
    start: Coord,
    state: u8,
    columns: u16,
}

impl TreeSink {
    pub fn new(leaves: Leaves, origin: Coord) -> Self {
        Self {
            tree: Quadtree::new(leaves),
            origin,
            blocks: Vec::new(),
            by_place: FxHashMap::default(),
            stretch: Stretch::default(),
        }
    }

    fn put_stretch(&mut self) {
        let Stretch { start, state, columns } = std::mem::take(&mut self.stretch);
        if columns != 0 {
            let place = BlockPlace::of(start);
            let index = *self.by_place.entry(place).or_insert_with(|| {
                self.blocks.push((place, Block::default()));
                self.blocks.len() - 1
            });
            self.blocks[index].1.set(columns, (start.y - place.corner().y) as usize, state);
        }
    }

    fn flush(&mut self) {
        self.put_stretch();
        self.by_place.clear();
        let blocks = self.blocks.drain(..).map(|(place, block)| (place, self.tree.nodes.add_block(&block))).collect();
        self.tree.put_blocks(blocks, Blend::Over);
    }

    pub fn into_tree(mut self) -> Quadtree {
        self.flush();
        self.tree
    }
}

impl Sink for TreeSink {
    #[inline]
    fn run(&mut self, at: Coord, length: u64, state: u8) -> Result<()> {
        let run = Bounds::at(at, length, 1).shifted(self.origin);
        if length > LONG_RUN || self.blocks.len() >= HELD {
            self.flush();
        }
        if length > LONG_RUN {
            self.tree.fill(run, state);
            return Ok(());
        }
        let mut x = run.x;
        while x < run.end().x {
            let start = Coord::new(x & !15, run.y);
            if (self.stretch.start, self.stretch.state) != (start, state) {
                self.put_stretch();
                self.stretch = Stretch { start, state, columns: 0 };
            }
            let end = run.end().x.min(start.x + 16);
            self.stretch.columns |= ((1u32 << (end - start.x)) - (1 << (x - start.x))) as u16;
            x = end;
        }
        Ok(())
    }

    fn block(&mut self, at: Coord, cells: &Bitmap) -> Result<()> {
        self.tree.write(Bounds::at(at, 1, 1).shifted(self.origin).corner(), cells, Blend::Over);
        Ok(())
    }

    fn whole_tree(&mut self) -> Option<&mut Quadtree> {
        Some(&mut self.tree)
    }
}
