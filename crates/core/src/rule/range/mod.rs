//! Larger than Life and HROT: rules that count the live cells in a wide neighbourhood.

mod other_notations;
mod parse;
mod shape;
mod sums;

use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
    ops::RangeInclusive,
    sync::{LazyLock, OnceLock},
};

use parking_lot::Mutex;

pub(super) use other_notations::spelled_out;
pub(super) use parse::{is_range_notation, scan};
pub use shape::{Grid, Shape};
pub use sums::{RowSpan, Sums};

/// The counts that give a birth, or a survival.
pub type CountRanges = Vec<RangeInclusive<i32>>;

pub struct RangeRule {
    /// The rule's text, as Golly prints it.
    pub text: String,
    pub shape: Shape,
    pub states: u16,
    /// What a cell in each state adds to a count, for each unit of its place's weight.
    state_weights: Vec<i32>,
    birth: CountRanges,
    survival: CountRanges,
    sums: OnceLock<Vec<Sums>>,
}

impl PartialEq for RangeRule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for RangeRule {}

impl Hash for RangeRule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::ptr::hash(self, hasher);
    }
}

impl RangeRule {
    /// The one lasting copy of this rule. Keeping such copies lets `Rule` be `Copy`.
    fn interned(self) -> &'static Self {
        static ALL: LazyLock<Mutex<HashMap<String, &'static RangeRule>>> = LazyLock::new(Mutex::default);
        let mut all = ALL.lock();
        all.entry(self.text.clone()).or_insert_with(|| Box::leak(Box::new(self)))
    }

    /// The rule's definition: a cell's next state. On a triangular grid, a cell that `is_odd` is upside down.
    pub fn next_state(&self, is_odd: bool, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let reach = self.shape.reach() as i32;
        let mut count = 0;
        for down in -reach..=reach {
            for across in -reach..=reach {
                let weight = self.shape.weight(across, down, is_odd);
                count += weight * self.state_weights[usize::from(state_at(across.into(), down.into()))];
            }
        }
        let has_count = |ranges: &CountRanges| ranges.iter().any(|range| range.contains(&count));
        match state_at(0, 0) {
            0 => has_count(&self.birth).into(),
            1 if has_count(&self.survival) => 1,
            state => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    /// The next state of a plane whose cells all have `state`, which is 0 or 1.
    pub fn next_state_of_uniform(&self, state: u8) -> u8 {
        let weight = self.state_weights[usize::from(state)];
        let count = if weight == 0 { 0 } else { weight * self.shape.total() };
        [&self.birth, &self.survival][usize::from(state)].iter().any(|range| range.contains(&count)).into()
    }

    /// This rule of two states, for cells that are inverted `before` a step, or `after` it, or both.
    pub(super) fn inverted(&self, before: bool, after: bool) -> &'static Self {
        /// No count is as far from 0 as this.
        const BEYOND: i32 = 1 << 30;
        let others = |ranges: &CountRanges| {
            let starts = [-BEYOND].into_iter().chain(ranges.iter().map(|range| range.end() + 1));
            let ends = ranges.iter().map(|range| range.start() - 1).chain([BEYOND]);
            starts.zip(ends).map(|(start, end)| start..=end).collect()
        };
        let mut outcomes =
            [&self.birth, &self.survival].map(|ranges| if after { others(ranges) } else { ranges.clone() });
        let state_weights = self.state_weights.clone();
        if before {
            // The counts of some cells and of their inverses always add up to the same.
            let both = (state_weights[0] + state_weights[1]) * self.shape.total();
            let mirrored = |range: &RangeInclusive<i32>| both - range.end()..=both - range.start();
            outcomes = [1, 0].map(|state| outcomes[state].iter().rev().map(mirrored).collect());
        }
        let [birth, survival] = outcomes;
        let text = format!("{} from background {} to {}", self.text, u8::from(before), u8::from(after));
        Self { text, shape: self.shape.clone(), states: 2, state_weights, birth, survival, sums: OnceLock::new() }
            .interned()
    }

    /// The states that count for more or less than a dead cell does, and by how much.
    pub fn counted_states(&self) -> Vec<(u8, i32)> {
        let weights = self.state_weights.iter().map(|weight| weight - self.state_weights[0]);
        (0..=u8::MAX).zip(weights).filter(|&(_, weight)| weight != 0).collect()
    }

    /// The sums by which engines count neighbours: one set, or on a triangular grid a set each for even and odd cells.
    pub fn sums(&self) -> &[Sums] {
        self.sums.get_or_init(|| {
            let kinds = if self.shape.grid == Grid::Triangular { &[false, true][..] } else { &[false] };
            kinds.iter().map(|&is_odd| Sums::new(self, is_odd)).collect()
        })
    }
}
