//! Steps the plane under a range rule, in square tiles that are read straight from the quadtree. A tile is stepped only
//! if a cell within the rule's range of it has just changed.

use std::time::Instant;

use rustc_hash::FxHashSet;
use teralife_core::{
    Blend, Bounds, Coord, Extent, Quadtree, Result, Spec,
    quadtree::{BLOCK_LEVEL, Block, BlockPlace, NodeId},
};

use crate::{dense::Dense, host::Buffers, kernels::PhaseKernels};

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

impl RangeTiles {
    /// Works on a generation until it is done or the deadline comes, and says whether it is done.
    pub fn step(
        &mut self,
        tree: &mut Quadtree,
        spec: &Spec,
        kernels: &PhaseKernels,
        phase: usize,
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
        while let Some([column, row]) = due.pop() {
            let tile = Bounds::at(Coord::new(column << level, (row << level) + 1), 1 << level, 1 << level);
            let live = tree.count(tile.widened(range)).bounds;
            if let Some(part) = live.and_then(|live| live.widened(range).intersect(tile)) {
                self.step_part(tree, spec, kernels, phase, part)?;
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

    /// Steps the blocks under `part`, on a small board with a halo round them.
    fn step_part(
        &mut self,
        tree: &mut Quadtree,
        spec: &Spec,
        kernels: &PhaseKernels,
        phase: usize,
        part: Bounds,
    ) -> Result<()> {
        let range = u64::from(spec.rule.range());
        let first = BlockPlace::of(part.corner());
        let last = BlockPlace::of(Coord::new(part.end().x - 1, part.end().y - 1));
        let window =
            Bounds::between(first.corner(), BlockPlace { across: last.across + 1, down: last.down + 1 }.corner())
                .widened(range);
        let small = spec.part(Extent::covering(window)?, kernels.rules[phase]);
        let current = tree.read(window);
        let mut buffers = Buffers { spare: current.clone(), current };
        let kernel = kernels.of_phase(phase);
        let mut dense = Dense::new(&small, kernel, 1, false);
        while dense.pass(kernel, &small, &mut buffers, 1, false, Instant::now()).is_none() {}
        self.cells_so_far += window.cells();

        for down in first.down..=last.down {
            for place in (first.across..=last.across).map(|across| BlockPlace { across, down }) {
                let corner = place.corner();
                let [new, old] = [&buffers.current, &buffers.spare]
                    .map(|cells| Block::of_bitmap(cells, corner.x - window.x, corner.y - window.y));
                if new != old {
                    self.places.push(place);
                    self.blocks.push(tree.nodes.add_block(&new));
                    let reached = Bounds::at(corner, 1 << BLOCK_LEVEL, 1 << BLOCK_LEVEL).widened(range);
                    self.woken.extend(tiles_under(reached, tile_level(range)));
                }
            }
        }
        Ok(())
    }
}
