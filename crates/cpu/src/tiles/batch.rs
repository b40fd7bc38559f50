//! Steps tiles through a pass, eight at a time.
//!
//! Each tile is gathered with its halo into a window that is one word wide, and the windows are put side by side. A
//! vector then holds the same row of several tiles, and the kernels step them as they would a board. Whatever crosses
//! from one word to the next spoils only a cell of halo a generation.

use std::{array::from_fn, cell::RefCell};

use super::{
    border::{Border, Kept},
    change::Change,
    shape::{HEIGHT, TileShape},
    store::{ABSENT, Rows, Store, TileId},
};
use crate::kernels::{
    RangeOneKernels,
    chunk::{BATCH, MARGIN, PITCH},
    lanes::prefetch,
};

/// The tiles in a batch: as many as the widest vector has words.
pub const LANES: usize = 8;

/// One plane of one row of a batch, laid out as a line of a chunk is.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([[u64; LANES]; PITCH / LANES]);

impl Line {
    #[inline(always)]
    fn words(&self) -> &[u64; LANES] {
        &self.0[MARGIN / LANES]
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64; LANES] {
        &mut self.0[MARGIN / LANES]
    }
}

thread_local! {
    static SCRATCH: RefCell<Vec<Line>> = const { RefCell::new(Vec::new()) };
}

/// What a pass made of some tiles. The store is left alone until every tile is stepped, since neighbours read it.
#[derive(Default)]
pub struct Outcome {
    pub changed: Vec<(TileId, Change)>,
    /// The new planes of the tiles that changed, in the same order. There may be unused ones after them.
    pub cells: Vec<Rows>,
    /// The tiles that were empty and still are.
    pub empty: Vec<TileId>,
}

/// What decides where a batch's rows lie. Where these are constants, the rows have fixed addresses.
#[derive(Clone, Copy)]
struct Layout {
    planes: usize,
    shape: TileShape,
}

/// What the tiles of a pass share.
pub struct Pass<'a> {
    /// The kernels of the pass's first generation and of its second, which go on in turns.
    pub kernels: [&'a RangeOneKernels; 2],
    pub store: &'a Store,
    pub border: &'a Border,
    pub shape: TileShape,
    pub length: usize,
}

impl Pass<'_> {
    pub fn step(&self, ids: &[TileId], outcome: &mut Outcome) {
        outcome.changed.clear();
        outcome.empty.clear();
        // Room that is never written takes no memory, whereas growing a little at a time would leave holes in the heap.
        outcome.cells.reserve_exact(((ids.len() + 1) * self.store.planes).saturating_sub(outcome.cells.len()));
        let mut scratch = SCRATCH.take();
        // A kernel rounds its rows up, and reads a margin past the last.
        let lines = (self.shape.window_rows() + BATCH) * self.store.planes + 1;
        scratch.resize(scratch.len().max(3 * lines), bytemuck::Zeroable::zeroed());
        self.kernels[0].simd.vectorised(
            #[inline(always)]
            || {
                for (index, batch) in ids.chunks(LANES).enumerate() {
                    let following = ids.get((index + 1) * LANES..).unwrap_or_default();
                    let (first, others) = scratch[..3 * lines].split_at_mut(lines);
                    match (self.store.planes, self.shape) {
                        (1, TileShape::Wide) => {
                            let layout = Layout { planes: 1, shape: TileShape::Wide };
                            self.step_batch(layout, batch, following, first, others, outcome);
                        }
                        (1, TileShape::Square) => {
                            let layout = Layout { planes: 1, shape: TileShape::Square };
                            self.step_batch(layout, batch, following, first, others, outcome);
                        }
                        (planes, shape) => {
                            self.step_batch(Layout { planes, shape }, batch, following, first, others, outcome)
                        }
                    }
                }
            },
        );
        SCRATCH.set(scratch);
    }

    /// `first` keeps the first generation, and the later ones go back and forth between the halves of `others`.
    #[inline(always)]
    fn step_batch(
        &self,
        layout @ Layout { planes, shape }: Layout,
        batch: &[TileId],
        following: &[TileId],
        first: &mut [Line],
        others: &mut [Line],
        outcome: &mut Outcome,
    ) {
        self.gather(layout, from_fn(|lane| batch.get(lane).copied().unwrap_or(ABSENT)), first);
        let places = batch.iter().map(|&id| self.store.place(id)).enumerate();
        let at_sides = places.filter(|&(_, place)| self.border.is_near(place));
        let mut walled = Vec::new();
        for (lane, place) in at_sides.clone() {
            let add = |row: usize, plane: usize, bits: u64| first[row * planes + plane].words_mut()[lane] |= bits;
            self.border.fetch_ghosts(self.store, place, add);
            walled.extend(self.border.within_dead_sides(place).map(|kept| (lane, kept)));
        }

        let (mut newest, mut older) = others.split_at_mut(first.len());
        for generation in 1..=self.length {
            following.get(generation - 1).into_iter().for_each(|&id| self.prefetch(shape, id));
            let slack = self.length - generation;
            let above = (shape.halo() - slack - 1) * planes;
            let from = if generation == 1 { &*first } else { &*newest };
            self.kernels[(generation - 1) % 2].step_windows(
                bytemuck::cast_slice(&from[above..]),
                bytemuck::cast_slice_mut(&mut older[above..]),
                planes,
                HEIGHT + 2 * slack,
                batch.len(),
            );
            walled.iter().for_each(|(lane, kept)| clear_outside(older, layout, *lane, kept));
            std::mem::swap(&mut newest, &mut older);
        }

        for (lane, place) in at_sides {
            let on_board = self.border.on_board(place);
            clear_outside(first, layout, lane, &on_board);
            clear_outside(newest, layout, lane, &on_board);
        }
        self.scatter(layout, batch, first, newest, outcome);
    }

    #[inline(always)]
    fn prefetch(&self, shape: TileShape, id: TileId) {
        let [north_west, north, north_east, west, east, south_west, south, south_east] = *self.store.neighbours(id);
        let ask = |id, row: usize| prefetch(&self.store.planes_of(id)[0].0[row]);
        for id in [west, id, east] {
            (0..HEIGHT).step_by(8).for_each(|row| ask(id, row));
        }
        [north_west, north, north_east].into_iter().for_each(|id| ask(id, HEIGHT - shape.halo()));
        [south_west, south, south_east].into_iter().for_each(|id| ask(id, 0));
    }

    #[inline(always)]
    fn gather(&self, Layout { planes, shape }: Layout, ids: [TileId; LANES], lines: &mut [Line]) {
        for (half, ids) in ids.as_chunks::<4>().0.iter().enumerate() {
            for plane in 0..planes {
                // For each of the four tiles, the nine that its window is made of, in reading order.
                let mut around = [[&self.store.cells[0].0; 9]; 4];
                for (around, &id) in around.iter_mut().zip(ids) {
                    let [a, b, c, d, e, f, g, h] = *self.store.neighbours(id);
                    for (rows, id) in around.iter_mut().zip([a, b, c, d, id, e, f, g, h]) {
                        *rows = &self.store.cells[id as usize * planes + plane].0;
                    }
                }
                let mut to_row = 0;
                for (band, rows) in [(0, HEIGHT - shape.halo()..HEIGHT), (3, 0..HEIGHT), (6, 0..shape.halo())] {
                    for row in rows.step_by(4) {
                        let mut square = [[0; 4]; 4];
                        for (words, around) in square.iter_mut().zip(&around) {
                            for (row, word) in (row..).zip(words) {
                                let [west, own, east] =
                                    [around[band][row], around[band + 1][row], around[band + 2][row]];
                                *word = west >> shape.width() | own | east << shape.width();
                            }
                        }
                        for words in self.kernels[0].simd.transposed(square) {
                            lines[to_row * planes + plane].words_mut().as_chunks_mut().0[half] = words;
                            to_row += 1;
                        }
                    }
                }
            }
        }
    }

    /// Adds to `outcome` the tiles that differ between the lines `old` and `new`, and those that are empty in both.
    #[inline(always)]
    fn scatter(
        &self,
        Layout { planes, shape }: Layout,
        batch: &[TileId],
        old: &[Line],
        new: &[Line],
        outcome: &mut Outcome,
    ) {
        let old = &old[shape.halo() * planes..][..HEIGHT * planes];
        let new = &new[shape.halo() * planes..][..HEIGHT * planes];
        let mut bands = [[0; LANES]; 3];
        let mut occupied = [0; LANES];
        for (band, rows) in bands.iter_mut().zip(Change::bands(shape)) {
            for line in rows.start * planes..rows.end * planes {
                for lane in 0..LANES {
                    band[lane] |= old[line].words()[lane] ^ new[line].words()[lane];
                    occupied[lane] |= old[line].words()[lane];
                }
            }
        }

        // A tile that is unchanged is written too, but to a place that no changed tile takes, which saves a branch.
        let mut count = outcome.changed.len();
        let mut slots = [usize::MAX; LANES];
        outcome.changed.resize(count + LANES, (ABSENT, Change::NONE));
        for (lane, &id) in batch.iter().enumerate() {
            let change = Change::of_bands(shape, [bands[0][lane], bands[1][lane], bands[2][lane]]);
            let has_changed = change != Change::NONE;
            outcome.changed[count] = (id, change);
            slots[lane] = if has_changed { count } else { usize::MAX };
            count += usize::from(has_changed);
            if !has_changed & (occupied[lane] & shape.own_bits() == 0) {
                outcome.empty.push(id);
            }
        }
        outcome.changed.truncate(count);
        let slots = slots.map(|slot| slot.min(count));
        outcome.cells.resize(outcome.cells.len().max((count + 1) * planes), Rows::default());

        for (half, slots) in slots.as_chunks::<4>().0.iter().enumerate() {
            for plane in 0..planes {
                for row in (0..HEIGHT).step_by(4) {
                    let mut square = [[0; 4]; 4];
                    for (row, words) in (row..).zip(&mut square) {
                        *words =
                            new[row * planes + plane].words().as_chunks().0[half].map(|word| word & shape.own_bits());
                    }
                    for (slot, words) in slots.iter().zip(self.kernels[0].simd.transposed(square)) {
                        outcome.cells[slot * planes + plane].0.as_chunks_mut().0[row / 4] = words;
                    }
                }
            }
        }
    }
}

fn clear_outside(lines: &mut [Line], Layout { planes, shape }: Layout, lane: usize, kept: &Kept) {
    let mut keep = |rows: std::ops::Range<usize>, bits: u64| {
        lines[rows.start * planes..rows.end * planes].iter_mut().for_each(|line| line.words_mut()[lane] &= bits);
    };
    keep(0..kept.rows.start, 0);
    keep(kept.rows.end..shape.window_rows(), 0);
    if kept.bits != u64::MAX {
        keep(kept.rows.clone(), kept.bits);
    }
}
