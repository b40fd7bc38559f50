//! A neighbourhood as a few spans of rows and some running sums, which is how both engines count it.
//!
//! A span's live cells cost the same whatever its length. Moved down a row, a square gains one span and loses one, so
//! a running sum down each column leaves just those two to count. Running sums along both diagonals do as much for a
//! diamond. Each shape gets whichever sums leave it the fewest spans.

use super::{CountRanges, RangeRule};

/// The sets of running sums to try. A sum is given by its slope: the columns that it moves right for each row down.
const CHOICES: [&[i32]; 8] = [&[], &[0], &[0, 0], &[1], &[0, 1], &[1, -1], &[0, 1, -1], &[0, 0, 1, -1]];

/// The cells from column `left` up to `right`, `down` rows below the cell whose neighbours are being counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowSpan {
    pub down: i32,
    pub left: i32,
    pub right: i32,
    pub weight: i32,
}

pub struct Sums {
    pub spans: Vec<RowSpan>,
    /// The slopes of the running sums. The spans' total goes through each sum in turn.
    pub slopes: &'static [i32],
    /// The counts that give a birth and a survival, adjusted to match what the last running sum yields.
    pub birth: CountRanges,
    pub survival: CountRanges,
    /// The most by which two counts can differ.
    pub spread: u32,
}

/// Weights on a square round the middle cell, with room for their differences.
struct Weights {
    reach: i32,
    values: Vec<i32>,
}

impl Weights {
    fn from_fn(reach: i32, weight: impl Fn(i32, i32) -> i32) -> Self {
        let places = (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |across| (across, down)));
        Self { reach, values: places.map(|(across, down)| weight(across, down)).collect() }
    }

    fn at(&self, across: i32, down: i32) -> i32 {
        let is_inside = across.abs().max(down.abs()) <= self.reach;
        if is_inside {
            self.values[((down + self.reach) * (2 * self.reach + 1) + across + self.reach) as usize]
        } else {
            0
        }
    }

    /// The weights that a running sum of this `slope` must be fed, so that the sum yields the weights of `self`.
    fn differenced(&self, slope: i32) -> Self {
        Self::from_fn(self.reach, |across, down| self.at(across, down) - self.at(across + slope, down + 1))
    }

    fn spans(&self) -> Vec<RowSpan> {
        let mut spans = Vec::new();
        for (down, row) in (-self.reach..).zip(self.values.chunks(2 * self.reach as usize + 1)) {
            let mut left = -self.reach;
            for run in row.chunk_by(|a, b| a == b) {
                let right = left + run.len() as i32;
                spans.extend((run[0] != 0).then_some(RowSpan { down, left, right, weight: run[0] }));
                left = right;
            }
        }
        spans
    }
}

impl Sums {
    /// How much further than the rule's range a span can reach.
    pub const OVERREACH: u32 = 4;

    pub(super) fn new(rule: &RangeRule, is_odd: bool) -> Self {
        let shape = &rule.shape;
        let reach = (shape.reach() + Self::OVERREACH) as i32;
        let weights = Weights::from_fn(reach, |across, down| shape.regular_weight(across, down, is_odd));
        let mut best = (weights.spans(), CHOICES[0]);
        // Running sums need extra rows to warm up, so they are used only if they save a quarter of the spans.
        let most_spans = best.0.len() * 3 / 4;
        for slopes in &CHOICES[1..] {
            let first = weights.differenced(slopes[0]);
            let spans = slopes[1..].iter().fold(first, |weights, &slope| weights.differenced(slope)).spans();
            if spans.len() <= most_spans && spans.len() + slopes.len() < best.0.len() + best.1.len() {
                best = (spans, slopes);
            }
        }

        let counted = rule.counted_states();
        let heaviest = counted.iter().map(|(_, weight)| weight.abs()).max().unwrap_or(0);
        let most = heaviest * weights.values.iter().map(|weight| weight.abs()).sum::<i32>();
        let has_negatives = counted.iter().map(|(_, weight)| weight).chain(&weights.values).any(|&weight| weight < 0);
        let least = if has_negatives { -most } else { 0 };
        let of_dead_cells = rule.state_weights[0] * shape.total();
        let of_middle = (weights.at(0, 0) - shape.weight(0, 0, is_odd)) * rule.state_weights[1];
        let moved = |ranges: &CountRanges, by: i32| {
            let moved = ranges.iter().map(|range| (range.start() + by).max(least)..=(range.end() + by).min(most));
            moved.filter(|range| !range.is_empty()).collect()
        };
        Self {
            spans: best.0,
            slopes: best.1,
            birth: moved(&rule.birth, -of_dead_cells),
            survival: moved(&rule.survival, of_middle - of_dead_cells),
            spread: most.abs_diff(least),
        }
    }

    /// Whether any running sum moves from column to column.
    pub fn is_slanted(&self) -> bool {
        self.slopes.iter().any(|&slope| slope != 0)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Rule, rule::Family};

    fn spans(range: u32, letter: char) -> usize {
        let rule: Rule = format!("R{range},C2,S1,B1,N{letter}").parse().unwrap();
        let Family::Range(rule) = rule.family() else { panic!("{rule} is a range rule") };
        rule.sums()[0].spans.len()
    }

    #[test]
    fn straight_sided_shapes_cost_the_same_at_any_range_and_round_ones_a_span_a_row() {
        for letter in "MNH+X".chars() {
            assert_eq!(spans(10, letter), spans(100, letter), "{letter}");
        }
        assert_eq!(spans(100, 'M'), 2);
        assert!("C2L".chars().all(|letter| spans(100, letter) <= 201));
    }
}
