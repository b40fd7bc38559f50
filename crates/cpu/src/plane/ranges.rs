//! Steps the plane under a range rule, in square tiles that are read straight from the quadtree. A tile is stepped only
//! if a cell within the rule's range of it has just changed.

use std::time::Instant;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use teralife_core::{
    Bitmap, Blend, Bounds, Coord, Extent, Quadtree, Result, Spec,
    quadtree::{BLOCK_LEVEL, Block, BlockPlace, NodeId},
};

use crate::{dense::Dense, host::Buffers, kernels::PhaseKernels};

/// The tiles that each thread is given between two looks at the clock.
const TILES_A_THREAD: usize = 4;

#[derive(Default)]
pub struct RangeTiles {
    /// The tiles, by column and row, that the generation under way has yet to step. `None` means all near live cells.
    due: Option<Vec<[i64; 2]>>,
    /// What that generation has made of the other tiles so far: the blocks that differ, and the tiles that they wake.
    places: Vec<BlockPlace>,
    pub blocks: Vec<NodeId>,
    woken: FxHashSet<[i64; 2]>,
    /// The number of cells that the generation under way has computed, and the number that the last did.
    cells_so_far: u64,
    pub stepped_cells: u64,
}

/// A tile's side, as a level of the tree. It is enough to keep the share of the halo down.
fn tile_level(range: u64) -> u32 {
    (4 * range).next_power_of_two().ilog2().max(8)
}

fn tiles_under(bounds: Bounds, level: u32) -> impl Iterator<Item = [i64; 2]> {
    let columns = bounds.x >> level..=(bounds.end().x - 1) >> level;
    ((bounds.y - 1) >> level..=(bounds.end().y - 2) >> level)
        .flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

/// Whole blocks, with a halo round them.
struct Window {
    bounds: Bounds,
    blocks: [BlockPlace; 2],
    cells: Bitmap,
}

impl Window {
    /// The window for the blocks of a tile that are within `range` of a live cell, if there are any.
    fn of_tile(tree: &Quadtree, [column, row]: [i64; 2], range: u64) -> Option<Self> {
        let level = tile_level(range);
        let tile = Bounds::at(Coord::new(column << level, (row << level) + 1), 1 << level, 1 << level);
        let part = tree.count(tile.widened(range)).bounds?.widened(range).intersect(tile)?;
        let first = BlockPlace::of(part.corner());
        let last = BlockPlace::of(Coord::new(part.end().x - 1, part.end().y - 1));
        let end = BlockPlace { across: last.across + 1, down: last.down + 1 };
        let bounds = Bounds::between(first.corner(), end.corner()).widened(range);
        Some(Self { bounds, blocks: [first, last], cells: tree.read(bounds) })
    }

    /// Steps the window as a small board, and gives the blocks that change.
    fn step(self, spec: &Spec, kernels: &PhaseKernels, phase: usize) -> Result<Vec<(BlockPlace, Block)>> {
        let Self { bounds, blocks: [first, last], cells } = self;
        let small = spec.part(Extent::covering(bounds)?, kernels.rules[phase]);
        let mut buffers = Buffers { spare: cells.clone(), current: cells };
        let kernel = kernels.of_phase(phase);
        let mut dense = Dense::new(&small, kernel, 1, false);
        while dense.pass(kernel, &small, &mut buffers, 1, false, Instant::now()).is_none() {}
        let row = |down| (first.across..=last.across).map(move |across| BlockPlace { across, down });
        let changed = (first.down..=last.down).flat_map(row).filter_map(|place| {
            let corner = place.corner().minus(bounds.corner());
            let [new, old] =
                [&buffers.current, &buffers.spare].map(|cells| Block::of_bitmap(cells, corner.x, corner.y));
            (new != old).then_some((place, new))
        });
        Ok(changed.collect())
    }
}

impl RangeTiles {
    /// Works on a generation until it is done or the deadline comes, and says whether it is done. If `is_shared`, this must be
    /// called on a thread of the pool that is to share the work.
    pub fn step(
        &mut self,
        tree: &mut Quadtree,
        spec: &Spec,
        kernels: &PhaseKernels,
        phase: usize,
        is_shared: bool,
        deadline: Instant,
    ) -> Result<bool> {
        let range = u64::from(spec.rule.range());
        let level = tile_level(range);
        let mut due = self.due.take().unwrap_or_else(|| {
            let mut near = FxHashSet::default();
            let mut add = |_, square: teralife_core::quadtree::Square| {
                near.extend(tiles_under(square.bounds().widened(range), level))
            };
            tree.visit(tree.root().1.bounds(), level - 2, &mut add);
            near.into_iter().collect()
        });
        let batch = if is_shared { TILES_A_THREAD * rayon::current_num_threads() } else { 1 };
        while !due.is_empty() {
            // The tree is read and written by one thread.
            let tiles = due.drain(due.len().saturating_sub(batch)..);
            let windows: Vec<_> = tiles.filter_map(|tile| Window::of_tile(tree, tile, range)).collect();
            self.cells_so_far += windows.iter().map(|window| window.bounds.cells()).sum::<u64>();
            let step = |window: Window| window.step(spec, kernels, phase);
            let changes: Result<Vec<_>> = match is_shared {
                true => windows.into_par_iter().with_max_len(1).map(step).collect(),
                false => windows.into_iter().map(step).collect(),
            };
            for (place, block) in changes?.iter().flatten() {
                self.places.push(*place);
                self.blocks.push(tree.nodes.add_block(block));
                let reached = Bounds::at(place.corner(), 1 << BLOCK_LEVEL, 1 << BLOCK_LEVEL).widened(range);
                self.woken.extend(tiles_under(reached, level));
            }
            if !due.is_empty() && Instant::now() >= deadline {
                self.due = Some(due);
                return Ok(false);
            }
        }
        tree.put_blocks(self.places.drain(..).zip(self.blocks.drain(..)).collect(), Blend::Replace);
        self.stepped_cells = std::mem::take(&mut self.cells_so_far);
        // A tile that one rule has left alone may be changed by the other.
        self.due = Some(self.woken.drain().collect()).filter(|_| !kernels.alternate());
        Ok(true)
    }

    /// Whether no cell will ever change.
    pub fn is_still(&self) -> bool {
        self.due.as_ref().is_some_and(Vec::is_empty)
    }
}
