//! Steps a window of 16x16 states under a rule table. Most cells of a machine are empty or at rest, so a cell is looked
//! up only if a neighbour has just changed.

use teralife_core::rule::tree::{Lookup, Place, Stride, TreeRule};

use crate::kernels::Simd;

const SIDE: usize = 16;
const CELLS: usize = SIDE * SIDE;

/// A bit for each cell, with four rows in a word.
type Mask = [u64; 4];

/// The cells that are at least `margin` from the window's sides.
const fn inner(margin: usize) -> Mask {
    let mut mask = [0; 4];
    let mut row = margin;
    while row < SIDE - margin {
        mask[row / 4] |= ((1 << (SIDE - 2 * margin)) - 1) << margin << (SIDE * (row % 4));
        row += 1;
    }
    mask
}

/// The cells that matter to the middle, by the generations that are left after the one that is being stepped.
const NEEDED: [Mask; 4] = [inner(4), inner(3), inner(2), inner(1)];

#[inline(always)]
fn differences(simd: Simd, old: &[u8; CELLS], new: &[u8; CELLS]) -> Mask {
    let mut differs = [0; CELLS];
    (0..CELLS).for_each(|cell| differs[cell] = -i8::from(old[cell] != new[cell]));
    let mut mask = [0; 4];
    mask.iter_mut().zip(differs.as_chunks().0).for_each(|(word, &bytes)| *word = simd.signs(bytes));
    mask
}

/// The `needed` cells that have a `changed` one in their neighbourhood.
#[inline(always)]
fn near(changed: Mask, has_corners: bool, needed: Mask) -> Mask {
    let mut wide = changed;
    wide.iter_mut().for_each(|word| *word |= *word << 1 | *word >> 1);
    let [a, b, c, d] = if has_corners { wide } else { changed };
    let rows = [0, a, b, c, d, 0];
    for word in 0..4 {
        let above = rows[word + 1] << SIDE | rows[word] >> (64 - SIDE);
        let below = rows[word + 1] >> SIDE | rows[word + 2] << (64 - SIDE);
        wide[word] = (above | wide[word] | below) & needed[word];
    }
    wide
}

/// Gives the cells of `mask` their `next` states.
#[inline(always)]
fn update(states: &mut [u8; CELLS], mask: Mask, next: impl Fn(usize) -> u8) {
    for (word, mut left) in mask.into_iter().enumerate() {
        while left != 0 {
            let cell = 64 * word + left.trailing_zeros() as usize;
            states[cell % CELLS] = next(cell % CELLS);
            left &= left - 1;
        }
    }
}

/// For each stride of a rule, what each cell's neighbours add to the index of its lookup.
pub type Digits = Vec<[u16; CELLS]>;

/// Steps the window by at most 4 generations. Only the 8x8 in its middle come out right.
#[inline(always)]
pub fn step(rule: &TreeRule, simd: Simd, states: &mut [u8; CELLS], generations: usize, digits: &mut Digits) {
    let strides = rule.strides();
    digits.resize(strides.len(), [0; CELLS]);
    let is_corner = |&(across, down): &Place| across != 0 && down != 0;
    let has_corners = strides.is_empty() || strides.iter().any(|stride| stride.places.iter().any(is_corner));
    let base = rule.lookup.states();
    // The states of the generation before, with a margin for the neighbours of the first and the last row.
    let mut padded = [0; CELLS + 4 * SIDE];
    for needed in NEEDED[..generations].iter().rev() {
        // No rule of the plane changes empty space, so the first generation is compared with that.
        let before: &mut [u8; CELLS] = &mut padded[2 * SIDE..].as_chunks_mut().0[0];
        let due = near(differences(simd, before, states), has_corners, *needed);
        if due == [0; 4] {
            return;
        }
        *before = *states;
        let shifted = |(across, down): Place| -> &[u8; CELLS] {
            &padded[(2 * SIDE).wrapping_add_signed(down as isize * SIDE as isize + across as isize)..].as_chunks().0[0]
        };
        for (stride, digits) in strides.iter().zip(&mut *digits) {
            for (index, &place) in stride.places.iter().enumerate() {
                let weight = if index == 0 { 0 } else { base };
                for (digits, &state) in digits.iter_mut().zip(shifted(place)) {
                    *digits = digits.wrapping_mul(weight).wrapping_add(state.into());
                }
            }
        }
        let look_up = |node: u32, stride: &Stride, digits: u16| stride.entries[node as usize + usize::from(digits)];
        match (&rule.lookup, strides, &digits[..]) {
            (Lookup::Masks(masks), ..) => {
                update(states, due, |cell| masks.next_state(|place| shifted(masks.places[place])[cell]))
            }
            // Most tables have one stride or two, which are quicker without a loop.
            (_, [only], [digits]) => update(states, due, |cell| look_up(0, only, digits[cell]) as u8),
            (_, [first, second], [high, low]) => {
                update(states, due, |cell| look_up(look_up(0, first, high[cell]), second, low[cell]) as u8)
            }
            (.., digits) => update(states, due, |cell| {
                strides.iter().zip(digits).fold(0, |node, (stride, digits)| look_up(node, stride, digits[cell])) as u8
            }),
        }
    }
}
