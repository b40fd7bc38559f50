//! The kernel for any rule table. It unpacks cells to a byte each, and looks them up 64 at a time.

use std::cell::RefCell;

use teralife_core::{
    Bitmap, bits,
    rule::tree::{Lookup, Place},
};

use super::chunk::{Chunk, PITCH, ROWS};

const ROW_BYTES: usize = 64 * PITCH;

thread_local! {
    static STATES: RefCell<Vec<u8>> = RefCell::new(vec![0; (ROWS + 2) * ROW_BYTES]);
}

/// Unpacks a row of the chunk into `states`, and says which of the row's words have a cell that is not dead.
fn unpack(chunk: &Chunk, planes: usize, row: usize, states: &mut [u8]) -> [bool; PITCH] {
    let mut is_occupied = [false; PITCH];
    states.fill(0);
    for plane in 0..planes {
        let words = chunk.line(row * planes + plane).iter().zip(&mut is_occupied);
        for ((&word, is_occupied), states) in
            words.zip(states.as_chunks_mut::<64>().0).filter(|((word, _), _)| **word != 0)
        {
            *is_occupied = true;
            for (eight, byte) in states.as_chunks_mut::<8>().0.iter_mut().zip(word.to_le_bytes()) {
                *eight = (u64::from_le_bytes(*eight) | bits::spread_to_bytes(byte) << plane).to_le_bytes();
            }
        }
    }
    is_occupied
}

/// The next states of the 64 cells from `first` on.
fn walk<const PLACES: usize>(lookup: &Lookup, states: &[u8], first: usize) -> [u8; 64] {
    let row_at = |(across, down): Place| {
        &states[first.wrapping_add_signed(down as isize * ROW_BYTES as isize + across as isize)..][..64]
    };
    let asked: [&[u8]; PLACES] = std::array::from_fn(|place| row_at(lookup.places()[place]));
    let tree = match lookup {
        Lookup::Tree(tree) => tree,
        Lookup::Masks(masks) => return std::array::from_fn(|cell| masks.next_state(|place| asked[place][cell])),
    };
    let mut next = [0; 64];
    let Some(last) = tree.entries.len().checked_sub(1) else { return next };
    for (cell, next) in next.iter_mut().enumerate() {
        let mut node = tree.root as usize;
        for states in asked {
            // The index is clamped, because a tile's halo can hold states that the rule lacks.
            node = tree.entries[last.min(node + usize::from(states[cell]))] as usize;
        }
        *next = node as u8;
    }
    next
}

pub fn step(lookup: &Lookup, mut chunk: Chunk) {
    let planes = Bitmap::planes_for(lookup.states()) as usize;
    let births_from_nothing = lookup.next_state(|_, _| 0) != 0;
    // With the number of places as a constant, a cell's whole walk down the tree stays in registers.
    let walk = match lookup.places().len() {
        3 => walk::<3>,
        5 => walk::<5>,
        7 => walk::<7>,
        _ => walk::<9>,
    };
    STATES.with_borrow_mut(|states| {
        let words = chunk.line(0).len();
        let mut occupied = [[false; PITCH]; ROWS + 2];
        for row in 0..chunk.rows() + 2 {
            occupied[row] = unpack(&chunk, planes, row, &mut states[row * ROW_BYTES..][..64 * words]);
        }
        for row in 1..=chunk.rows() {
            for word in 1..words - 1 {
                let is_near_cells =
                    occupied[row - 1..=row + 1].iter().any(|row| row[word - 1..=word + 1].contains(&true));
                let next =
                    (is_near_cells || births_from_nothing).then(|| walk(lookup, states, row * ROW_BYTES + 64 * word));
                for plane in 0..planes {
                    chunk.line_mut(row * planes + plane)[word] =
                        next.map_or(0, |next| bits::gather_from_bytes(&next, plane));
                }
            }
        }
    });
}
