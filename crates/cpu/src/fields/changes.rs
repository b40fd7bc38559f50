//! Draws boxes round what a window has changed, so that the next pass needs few and short windows.

use teralife_core::{Area, Cell};

use super::PASS;

/// Differences are looked at in bands of this many rows. A band with none parts two boxes.
const BAND: usize = 8;
/// The zeros that have to follow a window's differences, so that its last band is whole and has an empty one after it.
pub const PADDING: usize = 2 * BAND - 1;
/// The rows that a window has besides those of its box.
const EXTRA_ROWS: u32 = 4 * PASS;

/// The first column of the window for a box that starts at `left`. Windows start at whole bytes.
#[inline(always)]
pub fn window_left(left: u32) -> u32 {
    (left - 2 * PASS) / 8 * 8
}

/// The column at which a box that starts at `left` has to end, to be stepped in one window.
#[inline(always)]
fn furthest_right(left: u32) -> u32 {
    window_left(left) + 64 - 2 * PASS
}

/// Adds a box, or joins it to an earlier one if a window over both is shorter than their two.
#[inline(always)]
fn add(boxes: &mut Vec<Area>, new: Area) {
    for old in &mut *boxes {
        let both = old.union(new);
        if (both.right() <= furthest_right(both.left)) & (both.height < old.height + new.height + EXTRA_ROWS) {
            *old = both;
            return;
        }
    }
    boxes.push(new);
}

/// Adds a box round the bits of `columns` in some `rows`, the first of which starts at `corner`.
#[inline(always)]
fn add_bits(boxes: &mut Vec<Area>, rows: &[u64], corner: Cell, columns: u64) {
    let first = rows.iter().position(|row| row & columns != 0).unwrap_or(0) as u32;
    let last = rows.iter().rposition(|row| row & columns != 0).unwrap_or(0) as u32;
    let columns = corner.column + columns.trailing_zeros()..corner.column + 64 - columns.leading_zeros();
    add(boxes, Area::spanning(columns, corner.row + first..corner.row + last + 1));
}

/// Adds boxes round the set bits of `rows`, the first of which starts at `corner`. Each fits one window.
#[inline(always)]
pub fn add_all(boxes: &mut Vec<Area>, rows: &[u64], corner: Cell) {
    let mut start = 0;
    let mut columns = 0;
    let bands = rows.as_chunks::<BAND>().0.iter().map(|band| band.iter().fold(0, |any, row| any | row));
    for (band, any) in bands.enumerate() {
        if any == 0 && columns != 0 {
            let run = &rows[start..band * BAND];
            let corner = Cell::new(corner.column, corner.row + start as u32);
            let room = furthest_right(corner.column + u64::trailing_zeros(columns)) - corner.column;
            let beyond = columns & u64::MAX.unbounded_shl(room);
            add_bits(boxes, run, corner, columns ^ beyond);
            if beyond != 0 {
                add_bits(boxes, run, corner, beyond);
            }
        }
        columns = if any == 0 { 0 } else { columns | any };
        start = if any == 0 { (band + 1) * BAND } else { start };
    }
}
