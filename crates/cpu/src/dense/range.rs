//! Steps a stack by one generation under a range rule.

use std::num::Wrapping;

use teralife_core::rule::range::{RangeRule, Sums};

use super::{
    range_counts::{Count, Counter, RowTotals},
    stack::{Stack, Strip},
};
use crate::kernels::{Simd, chunk::PITCH};

/// Updates one word's planes to the next generation. A state goes up by one at a birth, at a death and while dying.
#[inline(always)]
fn age(planes: &mut [u64], states: u16, births: u64, survivals: u64) {
    let dying = planes[1..].iter().fold(0, |any, plane| any | plane);
    let mut carry = dying | planes[0] & !survivals | !planes[0] & births;
    let mut is_last = carry;
    for (bit, plane) in planes.iter().enumerate() {
        is_last &= if (states - 1) >> bit & 1 == 1 { *plane } else { u64::MAX };
    }
    for plane in planes {
        let next = (*plane ^ carry) & !is_last;
        carry &= *plane;
        *plane = next;
    }
}

#[inline(always)]
fn step_counting<C: Count>(rule: &RangeRule, simd: Simd, stack: &Stack, strip: &mut Strip) {
    let source = &stack.pass.source;
    let range = i64::from(rule.shape.reach());
    let reach = range + i64::from(Sums::OVERREACH);
    let left = 64 * stack.words.start as i64;
    let spare_words = (range as usize).div_ceil(64);
    let loaded_left = left - 64 * spare_words as i64;
    let loaded_words = stack.words.len() + 2 * spare_words;
    let mut totals = RowTotals::<C>::new(loaded_left, loaded_words, reach as usize);
    let counter = |sums| match Sums::is_slanted(sums) {
        true => Counter::new(sums, loaded_left - reach, 64 * loaded_words + 2 * reach as usize),
        false => Counter::new(sums, left, 64 * stack.words.len()),
    };
    let mut counters: Vec<Counter<C>> = rule.sums().iter().map(counter).collect();
    let weights = rule.counted_states();
    let planes = source.cells.planes() as usize;
    let first_word = stack.halo().0;
    let mut lines = [[0; PITCH]; 8];
    let mut masks = [[0; PITCH]; 3];
    let [births, survivals, of_odd_cells] = masks.each_mut().map(|mask| &mut mask[..stack.words.len()]);

    let top = i64::from(stack.rows.start);
    for row in top - 2 * range..stack.rows.end.into() {
        totals.load(source, row + range, &weights);
        for counter in counters.iter_mut().filter(|counter| row >= top || !counter.sums.slopes.is_empty()) {
            counter.count(&totals, row);
        }
        if row < top {
            continue;
        }
        counters[0].within(simd, &counters[0].sums.birth, left, births);
        counters[0].within(simd, &counters[0].sums.survival, left, survivals);
        // A triangular rule has a second counter, for the cells whose x and y add up to an odd number.
        if let Some(counter) = counters.get(1) {
            let odd_cells = 0xaaaa_aaaa_aaaa_aaaa_u64 >> ((stack.pass.origin.x + stack.pass.origin.y + row) & 1);
            for (ranges, words) in [(&counter.sums.birth, &mut *births), (&counter.sums.survival, &mut *survivals)] {
                counter.within(simd, ranges, left, of_odd_cells);
                words.iter_mut().zip(&*of_odd_cells).for_each(|(word, odd)| *word ^= (*word ^ odd) & odd_cells);
            }
        }
        let outcomes = births.iter().zip(&*survivals);
        if planes == 1 {
            let cells = &source.cells.row(row as u32, 0)[stack.words.clone()];
            for ((next, cells), (births, survivals)) in lines[0][first_word..].iter_mut().zip(cells).zip(outcomes) {
                *next = cells & survivals | !cells & births;
            }
        } else {
            for (index, (word, (&births, &survivals))) in stack.words.clone().zip(outcomes).enumerate() {
                let mut cells = [0; 8];
                (0..planes).for_each(|plane| cells[plane] = source.cells.row(row as u32, plane as u32)[word]);
                age(&mut cells[..planes], rule.states, births, survivals);
                (0..planes).for_each(|plane| lines[plane][first_word + index] = cells[plane]);
            }
        }
        (0..planes).for_each(|plane| stack.store(row as u32, plane as u32, &lines[plane], strip));
    }
}

pub fn step(rule: &RangeRule, simd: Simd, stack: &Stack, strip: &mut Strip) {
    let spread = rule.sums().iter().map(|sums| sums.spread).max();
    simd.vectorised(
        #[inline(always)]
        || match spread.unwrap_or(0) {
            ..0x100 => step_counting::<Wrapping<u8>>(rule, simd, stack, strip),
            0x100..0x10000 => step_counting::<Wrapping<u16>>(rule, simd, stack, strip),
            _ => step_counting::<Wrapping<u32>>(rule, simd, stack, strip),
        },
    );
}
