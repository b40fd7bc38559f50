//! Reads a quadtree's cells out, at a cost that follows what is occupied.

use super::{BLOCK_LEVEL, Block, EMPTY, NodeId, Quadtree, Square};
use crate::{Bitmap, Blocks, Bounds, Coord, Measure, grid::density_shade};

impl Quadtree {
    /// Calls `visit` for each node of `level` that is not empty and overlaps `bounds`. Above the root's level less one,
    /// the root's children stand in for such nodes.
    pub fn visit(&self, bounds: Bounds, level: u32, visit: &mut impl FnMut(NodeId, Square)) {
        let (root, square) = self.root();
        self.visit_children(root, square, bounds, level, visit);
    }

    fn visit_children(
        &self,
        id: NodeId,
        of: Square,
        bounds: Bounds,
        level: u32,
        visit: &mut impl FnMut(NodeId, Square),
    ) {
        for (index, child) in self.nodes.children(id).into_iter().enumerate() {
            let square = of.quarter(index);
            if child == EMPTY || square.bounds().intersect(bounds).is_none() {
                continue;
            }
            if square.level <= level {
                visit(child, square);
            } else {
                self.visit_children(child, square, bounds, level, visit);
            }
        }
    }

    /// Copies out the cells within `bounds`, which has to be small enough for a bitmap.
    pub fn read(&self, bounds: Bounds) -> Bitmap {
        let mut cells = Bitmap::new(bounds.width as u32, bounds.height as u32, self.nodes.kind.planes());
        self.visit(bounds, BLOCK_LEVEL, &mut |id, Square { corner, .. }| {
            let block = self.nodes.block(id);
            let column = corner.x - bounds.x;
            let top = corner.y - bounds.y;
            for row in top.max(0)..(top + 16).min(bounds.height as i64) {
                for plane in 0..cells.planes() {
                    let bits = u128::from(block.0[plane as usize][(row - top) as usize]) << column.rem_euclid(64);
                    let words = cells.row_mut(row as u32, plane);
                    for (index, bits) in (column.div_euclid(64)..).zip([bits as u64, (bits >> 64) as u64]) {
                        words.get_mut(index as usize).into_iter().for_each(|word| *word |= bits);
                    }
                }
            }
        });
        cells.trim();
        cells
    }

    /// Calls `visit` with each run of cells that are not dead, in reading order: its start, its length and its state.
    pub fn for_runs<E>(&self, mut visit: impl FnMut(Coord, u64, u8) -> Result<(), E>) -> Result<(), E> {
        let (root, square) = self.root();
        // Each band is a row of nodes, by their left sides. The topmost band is the last.
        let mut bands = vec![(square.corner.y, square.level, vec![(square.corner.x, root)])];
        while let Some((top, level, band)) = bands.pop() {
            if level == BLOCK_LEVEL {
                let blocks: Vec<_> = band.into_iter().map(|(left, id)| (left, self.nodes.block(id))).collect();
                runs_in_band(top, &blocks, &mut visit)?;
                continue;
            }
            let half = 1 << (level - 1);
            for down in [1, 0] {
                let halves = |&(left, id): &(i64, NodeId)| {
                    let children = self.nodes.children(id);
                    [(left, children[2 * down]), (left + half, children[2 * down + 1])]
                };
                let lower: Vec<_> = band.iter().flat_map(halves).filter(|&(_, id)| id != EMPTY).collect();
                bands.extend((!lower.is_empty()).then_some((top + half * down as i64, level - 1, lower)));
            }
        }
        Ok(())
    }

    /// A byte for each of the `blocks`, which are counted from `corner`. That must be the corner of a node that is at
    /// least as large as one of those blocks.
    pub fn shade(&self, corner: Coord, blocks: Blocks) -> Vec<u8> {
        let Blocks { level, area, measure } = blocks;
        let bounds = blocks.bounds(corner);
        let mut shades = vec![0; area.cells() as usize];
        let mut put = |cell: Coord, shade: u8| {
            if bounds.has(cell) {
                let [column, row] = [cell.x.abs_diff(bounds.x) >> level, cell.y.abs_diff(bounds.y) >> level];
                shades[(row * u64::from(area.width) + column) as usize] = shade;
            }
        };
        let memo = &mut *self.memo.borrow_mut();
        self.visit(bounds, level.max(BLOCK_LEVEL), &mut |id, square| match measure {
            Measure::Signature => put(square.corner, self.hash_of(id, square.level, memo).value() as u8),
            Measure::Density if level >= BLOCK_LEVEL => {
                put(square.corner, density_shade(self.measure(id, square.level, memo).population, level));
            }
            Measure::Density => shade_block(&self.nodes.block(id), square.corner, level, &mut put),
        });
        shades
    }
}

/// Gives `put` the shade of each square of `level` within a block, unless it is empty.
fn shade_block(block: &Block, corner: Coord, level: u32, put: &mut impl FnMut(Coord, u8)) {
    let side = 1 << level;
    let field = (1u16 << side) - 1;
    for (top, rows) in (0..).step_by(side).zip(block.occupied().chunks(side)) {
        let mut left = rows.iter().fold(0, |any, row| any | row);
        while left != 0 {
            let column = left.trailing_zeros() as usize / side * side;
            let count = || rows.iter().map(|row| (row >> column & field).count_ones()).sum::<u32>();
            let shade = if level == 0 { block.state(column, top) } else { density_shade(count().into(), level) };
            put(Coord::new(corner.x + column as i64, corner.y + top as i64), shade);
            left &= !(field << column);
        }
    }
}

fn runs_in_band<E>(
    top: i64,
    blocks: &[(i64, Block)],
    visit: &mut impl FnMut(Coord, u64, u8) -> Result<(), E>,
) -> Result<(), E> {
    let occupied: Vec<_> = blocks.iter().map(|(_, block)| block.occupied()).collect();
    for (row, y) in (0..16).zip(top..) {
        // The start, the length and the state of the run that has yet to end.
        let mut open: Option<(i64, u64, u8)> = None;
        for ((left, block), occupied) in blocks.iter().zip(&occupied) {
            let mut columns = occupied[row];
            while columns != 0 {
                let x = left + i64::from(columns.trailing_zeros());
                let state = block.state(columns.trailing_zeros() as usize, row);
                columns &= columns - 1;
                match &mut open {
                    Some((start, length, same)) if *same == state && *start + *length as i64 == x => *length += 1,
                    _ => {
                        let ended = open.replace((x, 1, state));
                        ended.map_or(Ok(()), |(start, length, state)| visit(Coord::new(start, y), length, state))?;
                    }
                }
            }
        }
        open.map_or(Ok(()), |(start, length, state)| visit(Coord::new(start, y), length, state))?;
    }
    Ok(())
}
