//! Decides when a board moves between the dense stepper and the tiles.
//!
//! A move costs as much as dozens of generations, so it is made only once the stepper in use has cost that much more than
//! the other would have. Costs are counted, not timed, and are in dense cell updates under Life.

use teralife_core::{Area, bits};

use crate::{
    dense::{Dense, FinishedPass},
    host::Buffers,
    tiles::{TileShape, TiledBitmap},
};

/// What a move costs for each cell that has to be moved, and the fixed cost of any move.
const MOVE_A_CELL: f64 = 60.0;
const MOVE_AT_LEAST: f64 = (1 << 25) as f64;
/// The dense cost between two looks at how much of the board is changing, and the places in a look.
const BETWEEN_SAMPLES: f64 = (1 << 26) as f64;
const SAMPLES: u32 = 64;
/// An edit of tiles that covers this many cells may be a new soup, so the dense stepper is given the board to judge.
const LARGE_EDIT: u64 = 1 << 20;

/// What a tile's cell costs in a pass: its generations with their halo, and gathering and storing it.
fn tiled_cost(shape: TileShape, length: u32, slowness: u32) -> f64 {
    match shape {
        TileShape::Wide => 1.7 * f64::from(length * slowness) + 7.0,
        TileShape::Square => 3.0 * f64::from(length * slowness) + 12.0,
    }
}

/// What a dense cell costs in a pass: its generations, and loading and storing it.
fn dense_cost(length: u32, slowness: u32) -> f64 {
    f64::from(length * slowness) + if length < 8 { 4.0 } else { 0.0 }
}

#[derive(Default)]
pub struct Ledger {
    /// How much more the stepper in use has lately cost than the other would have.
    loss: f64,
    /// The loss at which to move.
    bearable_loss: f64,
    /// How much less the tiles have cost, since they took over, than the dense stepper would have.
    saving: f64,
    /// How many times in a row the tiles gave way without having repaid the move. A sample cannot see the periods from
    /// 16 to 64 that keep tiles awake, so the other shape is tried next, and once both have failed the wait is longer.
    failures: i32,
    /// Whether the tiles have made a pass since they took over.
    has_tiled_pass: bool,
    unsampled_cost: f64,
    /// The cells in the dense stepper's last pass. It is taken to need as many for as long as the tiles have the board.
    dense_cells: u64,
    edited_cells: u64,
    random: u64,
}

impl Ledger {
    pub fn calls_for_switch(&self) -> bool {
        self.loss > self.bearable_loss || self.edited_cells >= LARGE_EDIT
    }

    pub fn next_shape(&self) -> TileShape {
        if self.failures % 2 == 0 { TileShape::Wide } else { TileShape::Square }
    }

    /// Starts the count again. If the move is then refused, that makes the next try wait.
    pub fn note_move_to_tiles(&mut self) {
        *self = Self { failures: self.failures, dense_cells: self.dense_cells, ..Self::default() };
    }

    pub fn note_move_from_tiles(&mut self) {
        let has_failed = self.saving < self.bearable_loss && self.edited_cells < LARGE_EDIT;
        *self = Self { failures: if has_failed { self.failures + 1 } else { 0 }, ..Self::default() };
    }

    pub fn note_edit_of_tiles(&mut self, area: Area) {
        self.edited_cells += area.cells();
    }

    fn add_loss(&mut self, loss: f64, cells_to_move: u64) {
        self.loss = (self.loss + loss).max(0.0);
        self.bearable_loss = MOVE_AT_LEAST + MOVE_A_CELL * cells_to_move as f64;
    }

    /// The buffers hold the pass's result and its source.
    pub fn note_dense_pass(&mut self, pass: FinishedPass, slowness: u32, dense: &Dense, buffers: &Buffers) {
        self.dense_cells = pass.cells;
        self.unsampled_cost += pass.cells as f64 * dense_cost(pass.length, slowness);
        if self.unsampled_cost < BETWEEN_SAMPLES {
            return;
        }
        let awake: Vec<_> = dense.awake_areas().collect();
        let changing = (0..SAMPLES).filter(|_| self.random_window(&awake).is_some_and(|area| differs(buffers, area)));
        let busy_share = changing.count() as f64 / f64::from(SAMPLES);
        let shape = self.next_shape();
        let length = pass.length.min(shape.halo() as u32);
        let tiled_share = busy_share * tiled_cost(shape, length, slowness) / dense_cost(length, slowness);
        let cost = std::mem::take(&mut self.unsampled_cost);
        self.add_loss(cost * (1.0 - tiled_share), dense.used_areas().map(Area::cells).sum());
        self.bearable_loss *= 4f64.powi(self.failures / 2);
    }

    pub fn note_tiled_pass(&mut self, length: u32, slowness: u32, tiles: &TiledBitmap) {
        // The first pass steps every tile to find the quiet ones, so it is part of the move and says nothing of the rest.
        if !std::mem::replace(&mut self.has_tiled_pass, true) {
            return;
        }
        let tiled = tiles.stepped_cells() as f64 * tiled_cost(tiles.shape(), length, slowness);
        let saving = self.dense_cells as f64 * dense_cost(length, slowness) - tiled;
        self.edited_cells = 0;
        self.saving += saving;
        self.add_loss(-saving, tiles.stored_cells());
    }

    fn random_below(&mut self, limit: u32) -> u32 {
        self.random += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.random.to_le_bytes()) % u64::from(limit)) as u32
    }

    /// A part of one of `areas` as large as a tile with its halo, or as near to that as the area allows.
    fn random_window(&mut self, areas: &[Area]) -> Option<Area> {
        let area = areas.get(self.random_below(areas.len().max(1) as u32) as usize)?;
        let width = area.width.min(u64::BITS);
        let height = area.height.min(self.next_shape().window_rows() as u32);
        let left = area.left + self.random_below(area.width - width + 1);
        let top = area.top + self.random_below(area.height - height + 1);
        Some(Area::new(left, top, width, height))
    }
}

/// Whether the two buffers differ in the rows of `area` and the 64 columns from its left.
fn differs(buffers: &Buffers, area: Area) -> bool {
    let mut lines = area.rows().flat_map(|row| (0..buffers.current.planes()).map(move |plane| (row, plane)));
    lines.any(|(row, plane)| {
        let [new, old] =
            [&buffers.current, &buffers.spare].map(|cells| bits::window(cells.row(row, plane), area.left.into()));
        new != old
    })
}
