//! Patterns as lists of cells.

use std::io::Write;

use teralife_core::{Bitmap, Coord, Progress};
use teralife_formats::Pattern;

/// A live cell: x, y and state.
pub type Live = (i64, i64, u8);

pub(crate) fn live(cells: &Bitmap, x: i64, y: i64) -> Vec<Live> {
    let runs = (0..cells.height()).flat_map(|row| cells.runs(row).map(move |run| (row, run)));
    runs.flat_map(|(row, run)| {
        (run.column..run.column + run.length).map(move |column| (x + i64::from(column), y + i64::from(row), run.state))
    })
    .collect()
}

/// In reading order.
pub fn cells_in(pattern: &Pattern) -> Vec<Live> {
    let tree = pattern.tree(&"/2/256".parse().unwrap(), &Progress::new()).unwrap();
    let mut cells = Vec::new();
    let list = |at: Coord, length: u64, state| {
        cells.extend((at.x..at.x + length as i64).map(|x| (x, at.y, state)));
        Ok::<_, ()>(())
    };
    tree.for_runs(list).unwrap();
    cells
}

/// The cells counted from the corner of their box.
pub fn normalised(cells: &[Live]) -> Vec<Live> {
    let (left, top) = cells.iter().fold((i64::MAX, i64::MAX), |(left, top), cell| (left.min(cell.0), top.min(cell.1)));
    cells.iter().map(|&(x, y, state)| (x - left, y - top, state)).collect()
}

pub fn read(bytes: impl Into<Vec<u8>>) -> Pattern {
    Pattern::from_bytes("test", bytes).unwrap()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}
