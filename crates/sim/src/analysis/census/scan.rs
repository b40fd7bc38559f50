//! Finds the places in a tile that are not the same two steps later.

use teralife_core::{Area, Bitmap, Bounds, bits};

use crate::{
    analysis::lookahead::{Square, Squares},
    plane::{Shape, ShapeStepper, hull},
};

#[derive(Default)]
pub struct Scan {
    /// The squares that have such places, and the number of cells that differ.
    pub seeds: Vec<Square>,
    pub changes: u64,
    /// Boxes round the live cells of the other squares.
    pub quiet: Vec<Bounds>,
}

/// Every plane of the `rows`, laid over each other.
fn overlaid(cells: &Bitmap, rows: std::ops::Range<u32>) -> Vec<u64> {
    let mut any = vec![0; cells.stride()];
    for words in rows.flat_map(|row| (0..cells.planes()).map(move |plane| cells.row(row, plane))) {
        any.iter_mut().zip(words).for_each(|(any, word)| *any |= word);
    }
    any
}

impl Scan {
    /// Scans `part` of a block, which reaches at least two steps' range beyond it.
    pub fn of(block: &Shape, part: Bounds, stepper: &ShapeStepper) -> Self {
        let squares = Squares::for_range(stepper.range());
        let changed = block.mask_with(&stepper.step_block(&stepper.step_block(block)), |a, b| a ^ b);
        let mut scan = Self::default();
        let mut quiet = None;
        let mut band = (None, Vec::new(), Vec::new());
        for square in squares.under(part) {
            let Some(bounds) = squares.bounds(square).intersect(part) else { continue };
            let area: Area = bounds.within(block.bounds());
            if band.0 != Some(square[1]) {
                band = (Some(square[1]), overlaid(&changed, area.rows()), overlaid(&block.cells, area.rows()));
            }
            let has_any = |row: &[u64]| bits::words(area.columns()).any(|(index, mask)| row[index] & mask != 0);
            if has_any(&band.1) {
                scan.seeds.push(square);
                scan.changes += changed.stats_of(area).population;
            } else if has_any(&band.2) {
                quiet = hull(quiet.into_iter().chain([bounds]));
            }
        }
        scan.quiet.extend(quiet.map(|quiet| quiet.widened(stepper.range().into())));
        scan
    }

    pub fn add(&mut self, other: Self) {
        self.seeds.extend(other.seeds);
        self.changes += other.changes;
        self.quiet.extend(other.quiet);
    }
}
