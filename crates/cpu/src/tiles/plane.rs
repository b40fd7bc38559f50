//! Tiles that step the plane, whose cells are read and edited in a quadtree. A tile is three of its blocks by two.

use std::time::Instant;

use rustc_hash::FxHashSet;
use teralife_core::{
    Blend, Bounds, Coord, Quadtree,
    quadtree::{BLOCK_LEVEL, Block, BlockPlace, EMPTY},
};

use super::{
    Tiles,
    border::Border,
    shape::{TilePlace, TileShape},
    store::Rows,
};
use crate::kernels::{PhaseKernels, Simd};

const SHAPE: TileShape = TileShape::Wide;

pub struct TiledTree {
    tiles: Tiles,
    /// Whether so many tiles have come and gone that the tree is quicker to make again than to mend.
    is_tree_outdated: bool,
    /// Under rules that alternate, the phase from which the last pass began, if its length was even.
    last_phase: Option<usize>,
}

/// The six blocks of the tile at `place`, each with its first row in the tile and the shift of its cells in a word.
fn blocks_of(place: TilePlace) -> impl Iterator<Item = (BlockPlace, usize, usize)> {
    (0..6).map(move |index| {
        let [column, row] = [index % 3, index / 3];
        let block = BlockPlace { across: 3 * place.across + column as i64, down: 2 * place.down + row as i64 };
        (block, 16 * row, SHAPE.halo() + 16 * column)
    })
}

fn tile_of(block: BlockPlace) -> TilePlace {
    TilePlace { across: block.across.div_euclid(3), down: block.down.div_euclid(2) }
}

impl TiledTree {
    /// The generations in a whole pass.
    pub const PASS: u32 = 8;

    pub fn new(tree: &Quadtree) -> Self {
        let planes = tree.nodes.kind().planes() as usize;
        let mut tiles = Tiles::empty(planes, Border::of_plane(SHAPE), SHAPE, 0);
        tree.visit(tree.root().1.bounds(), BLOCK_LEVEL, &mut |id, square| {
            let place = BlockPlace::of(square.corner);
            let first_row = 16 * place.down.rem_euclid(2) as usize;
            let shift = SHAPE.halo() + 16 * place.across.rem_euclid(3) as usize;
            let tile = tiles.store.find_or_create(tile_of(place));
            for (rows, cells) in tiles.store.planes_mut(tile).iter_mut().zip(tree.nodes.block(id).0) {
                rows.0[first_row..].iter_mut().zip(cells).for_each(|(row, cells)| *row |= u64::from(cells) << shift);
            }
        });
        tiles.awake.make_room(&tiles.store);
        tiles.wake_near_live_cells();
        Self { tiles, is_tree_outdated: false, last_phase: None }
    }

    /// About the most memory that so many tiles take, with what a pass makes of them.
    pub fn bytes_for(tiles: u64, planes: u32) -> u64 {
        tiles.saturating_mul(2 * u64::from(planes) * size_of::<Rows>() as u64 + 80)
    }

    pub fn bytes(&self) -> u64 {
        Self::bytes_for(self.tiles.store.id_limit() as u64, self.tiles.store.planes as u32)
    }

    /// The number of cells in the tiles that the last pass stepped.
    pub fn stepped_cells(&self) -> u64 {
        self.tiles.due.len() as u64 * SHAPE.cells()
    }

    /// The number of cells that have a bit on any of the first so many `planes`.
    pub fn population(&self, planes: usize, simd: Simd) -> u64 {
        let store = &self.tiles.store;
        let mut population = 0;
        simd.vectorised(
            #[inline(always)]
            || {
                for tile in store.cells.chunks(store.planes) {
                    let mut rows = tile[0].0;
                    for plane in &tile[1..planes] {
                        rows.iter_mut().zip(plane.0).for_each(|(any, word)| *any |= word);
                    }
                    population += rows.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
                }
            },
        );
        population
    }

    /// The number of tiles.
    pub fn count(&self) -> u64 {
        self.tiles.store.count() as u64
    }

    /// Takes up an edit that the tree has had within `bounds`. The tree was up to date before it.
    pub fn read(&mut self, tree: &Quadtree, bounds: Bounds) {
        let mut planes = vec![Rows::default(); self.tiles.store.planes];
        // Tiles are counted from the row at which the tree's blocks start.
        for place in SHAPE.places_under(bounds.shifted(Coord::new(0, -1))) {
            let cells = tree.read(SHAPE.bounds(place).shifted(Coord::new(0, 1)));
            for (plane, rows) in (0..).zip(&mut planes) {
                (0..).zip(&mut rows.0).for_each(|(row, word)| *word = cells.row(row, plane)[0] << SHAPE.halo());
            }
            self.tiles.put(place, &planes);
        }
    }

    /// Brings the tree up to date.
    pub fn write(&mut self, tree: &mut Quadtree) {
        let Tiles { store, changed, removed, .. } = &mut self.tiles;
        let mut places: FxHashSet<_> = removed.drain(..).chain(changed.ids().map(|id| store.place(id))).collect();
        changed.clear();
        let is_new = std::mem::take(&mut self.is_tree_outdated);
        if is_new {
            tree.set_root(EMPTY, BLOCK_LEVEL + 1);
            places = store.ids().map(|id| store.place(id)).collect();
        }
        let mut blocks = Vec::with_capacity(6 * places.len());
        let mut block = Block::default();
        for place in places {
            let planes = store.planes_of(store.find(place));
            for (place, first_row, shift) in blocks_of(place) {
                for (cells, rows) in block.0.iter_mut().zip(planes) {
                    cells.iter_mut().zip(&rows.0[first_row..]).for_each(|(cells, row)| *cells = (row >> shift) as u16);
                }
                blocks.extend(Some((place, tree.nodes.add_block(&block))).filter(|&(_, id)| id != EMPTY || !is_new));
            }
        }
        tree.put_blocks(blocks, Blend::Replace);
    }

    /// Works on a pass of at most `limit` generations until it is done or the deadline comes, and gives the generations
    /// that it has finished. If `is_shared`, this must be called on a thread of the pool that is to share the work.
    pub fn step(
        &mut self,
        kernels: &PhaseKernels,
        phase: usize,
        limit: u64,
        is_shared: bool,
        deadline: Instant,
    ) -> u64 {
        let unfinished = self.tiles.in_flight.map(|(length, _)| length).filter(|&length| u64::from(length) <= limit);
        let length = unfinished.unwrap_or(crate::dense::doubling_length(limit, Self::PASS));
        // A tile that one rule has left alone may be changed by the other.
        if kernels.alternate() && unfinished.is_none() && self.last_phase != Some(phase) {
            self.tiles.wake_near_live_cells();
        }
        let in_turn = [phase, 1 - phase].map(|phase| kernels.of_range_one(phase));
        if !self.tiles.step(in_turn, length, is_shared, deadline) {
            return 0;
        }
        self.last_phase = Some(phase).filter(|_| length.is_multiple_of(2));
        if self.tiles.removed.len() > self.tiles.store.count() + 1024 {
            self.tiles.removed.clear();
            self.is_tree_outdated = true;
        }
        // With no tile awake, the cells repeat after every pass.
        let length = u64::from(length);
        if self.tiles.due.is_empty() { limit / length * length } else { length }
    }
}
