//! The kernel for any rule table. It unpacks cells to a byte each, and looks them up 64 at a time.

use std::cell::RefCell;

use teralife_core::{
    Bitmap, bits,
    rule::tree::{Lookup, Masks, Place, TreeRule},
};

use super::{
    Simd,
    chunk::{Chunk, PITCH, ROWS},
};

const ROW_BYTES: usize = 64 * PITCH;

thread_local! {
    static STATES: RefCell<Vec<u8>> = RefCell::new(vec![0; (ROWS + 2) * ROW_BYTES]);
}

/// Unpacks a row of the chunk into `states`, and gives a bit for each of the row's words that has a cell not dead.
#[inline(always)]
fn unpack(chunk: &Chunk, planes: usize, last_state: u8, row: usize, states: &mut [u8]) -> u128 {
    let mut occupied = 0;
    for (index, states) in states.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut eights = [0; 8];
        for plane in 0..planes {
            let word = chunk.line(row * planes + plane)[index];
            if word != 0 {
                occupied |= 1 << index;
                for (eight, byte) in eights.iter_mut().zip(word.to_le_bytes()) {
                    *eight |= bits::spread_to_bytes(byte) << plane;
                }
            }
        }
        // A halo can hold states that the rule lacks.
        for (state, unpacked) in states.iter_mut().zip(bytemuck::cast::<[u64; 8], [u8; 64]>(eights)) {
            *state = unpacked.min(last_state);
        }
    }
    occupied
}

/// The states at `place` from each of the 64 cells from `first` on.
#[inline(always)]
fn states_at(states: &[u8], first: usize, (across, down): Place) -> &[u8] {
    &states[first.wrapping_add_signed(down as isize * ROW_BYTES as isize + across as isize)..][..64]
}

/// The next states of the 64 cells from `first` on. The cells take each stride together, so their lookups overlap.
#[inline(always)]
fn walk(rule: &TreeRule, states: &[u8], first: usize) -> [u8; 64] {
    let base = rule.lookup.states();
    let mut nodes = [0; 64];
    for stride in rule.strides() {
        let mut digits = [0u16; 64];
        for &place in stride.places {
            for (digits, &state) in digits.iter_mut().zip(states_at(states, first, place)) {
                *digits = digits.wrapping_mul(base).wrapping_add(state.into());
            }
        }
        for (node, digits) in nodes.iter_mut().zip(digits) {
            *node = u32::wrapping_add(*node, digits.into());
        }
        for node in &mut nodes {
            *node = stride.entries[*node as usize];
        }
    }
    let mut next = [0; 64];
    next.iter_mut().zip(nodes).for_each(|(next, node)| *next = node as u8);
    next
}

fn match_masks(masks: &Masks, states: &[u8], first: usize) -> [u8; 64] {
    std::array::from_fn(|cell| masks.next_state(|place| states_at(states, first, masks.places[place])[cell]))
}

#[inline(always)]
fn step_unpacked(rule: &TreeRule, simd: Simd, chunk: &mut Chunk, states: &mut [u8]) {
    let planes = Bitmap::planes_for(rule.lookup.states()) as usize;
    let last_state = (rule.lookup.states() - 1) as u8;
    let births_from_nothing = rule.lookup.next_state(|_, _| 0) != 0;
    let words = chunk.line(0).len();
    let mut occupied = [0; ROWS + 2];
    for row in 0..chunk.rows() + 2 {
        occupied[row] = unpack(chunk, planes, last_state, row, &mut states[row * ROW_BYTES..][..64 * words]);
    }
    for row in 1..=chunk.rows() {
        let near = occupied[row - 1] | occupied[row] | occupied[row + 1];
        for word in 1..words - 1 {
            let first = row * ROW_BYTES + 64 * word;
            let next = match &rule.lookup {
                _ if near >> (word - 1) & 0b111 == 0 && !births_from_nothing => [0; 64],
                Lookup::Tree(_) => walk(rule, states, first),
                Lookup::Masks(masks) => match_masks(masks, states, first),
            };
            for plane in 0..planes {
                let mut is_set = [0; 64];
                is_set.iter_mut().zip(next).for_each(|(is_set, state)| *is_set = -i8::from(state & 1 << plane != 0));
                chunk.line_mut(row * planes + plane)[word] = simd.signs(is_set);
            }
        }
    }
}

pub fn step(rule: &TreeRule, simd: Simd, mut chunk: Chunk) {
    STATES.with_borrow_mut(|states| {
        simd.vectorised(
            #[inline(always)]
            || step_unpacked(rule, simd, &mut chunk, states),
        );
    });
}
