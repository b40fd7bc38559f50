//! Generates `count_row` for `shaders/step/range.wgsl`, which counts a range rule's neighbours on the planes.
//!
//! A cell's count is that of the cell above, plus the cells that enter the neighbourhood as it moves down, less those
//! that leave. Those cells lie in spans of rows. A cell that leaves is added inverted, which a constant makes up for.
//!
//! The four words of a group hold four cells side by side, so a span's middle is the same for all four and is added up
//! once. A long middle is added up by doubling, so that its cost grows with the logarithm of its length.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use teralife_core::{
    Rule,
    rule::{
        Family,
        range::{CountRanges, RangeRule},
    },
};

use super::{
    KernelConfig,
    adders::{Addends, Adders, Bit, Number},
};

/// The most that a row of a group may cost, in wires. It keeps compiling quick, and is about the least that the general
/// kernels cost.
const MOST_COST: usize = 2400;
/// The wires that take a card as long as loading a group from its cache does.
const COST_OF_LOAD: usize = 8;

pub struct RangeCircuit {
    /// The function `count_row`.
    pub wgsl: String,
    pub reach: u32,
    /// The number of bits in a count.
    pub count_bits: u32,
    /// What is stored for a count of zero. It keeps the stored counts positive under negative weights.
    pub zero: u32,
}

/// The cells of one state in the row that is `back` rows above the neighbourhood's lowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    back: i32,
    state: u8,
}

impl Line {
    fn name(self) -> String {
        format!("line{}_{}", self.back, self.state)
    }
}

/// Whether doubling adds up a span's middle more cheaply than adding each cell does.
fn is_long(span: &Range<i32>) -> bool {
    span.len() >= 19
}

/// The lines that have a span of the same columns, each with the span's weight.
type Stack = Vec<(Line, i64)>;

/// The spans by which a neighbourhood differs from the one above. Long spans of the same columns are stacked, to be
/// doubled as one. Short spans come line by line, so that no line has to stay in registers.
fn changing_spans(rule: &RangeRule) -> Vec<(Range<i32>, Stack)> {
    let reach = rule.shape.reach() as i32;
    let weight = |across, back| rule.shape.regular_weight(across, reach - back, false);
    let mut spans = BTreeMap::<_, Stack>::new();
    for back in 0..=2 * reach + 1 {
        let changes: Vec<_> = (-reach..=reach).map(|across| weight(across, back) - weight(across, back - 1)).collect();
        let mut left = -reach;
        for run in changes.chunk_by(|a, b| a == b) {
            let right = left + run.len() as i32;
            for (state, worth) in rule.counted_states().into_iter().filter(|_| run[0] != 0) {
                let line = Line { back, state };
                let place = ((!is_long(&(left..right))).then_some(line), left, right);
                spans.entry(place).or_default().push((line, i64::from(run[0] * worth)));
            }
            left = right;
        }
    }
    spans.into_iter().map(|((_, left, right), stack)| (left..right, stack)).collect()
}

/// The lowest count that there can be, and the highest.
fn extreme_counts(rule: &RangeRule) -> (i64, i64) {
    let reach = rule.shape.reach() as i32;
    let worths: Vec<_> = rule.counted_states().into_iter().map(|(_, worth)| worth).collect();
    let places = (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |across| (across, down)));
    places.fold((0, 0), |(least, most), (across, down)| {
        let weight = rule.shape.regular_weight(across, down, false);
        let shares = worths.iter().map(|worth| i64::from(weight * worth));
        (least + shares.clone().fold(0, i64::min), most + shares.fold(0, i64::max))
    })
}

struct Counter {
    adders: Adders,
    /// The number of bits in a word that hold cells.
    bits: i32,
    count_bits: usize,
    loaded: BTreeSet<Line>,
}

impl Counter {
    /// The cells of `line` that are `across` cells to the right of those in the first word of the invocation's group.
    fn cells(&mut self, line: Line, across: i32) -> Bit {
        if self.loaded.insert(line) {
            self.adders.statements +=
                &format!("    let {} = load_line({}u, {}u);\n", line.name(), line.back, line.state);
        }
        let part = |group: i32| {
            let word = format!("{}[{group}][{}]", line.name(), across.rem_euclid(4));
            match across.div_euclid(4) - (group - 1) * self.bits {
                0 => Some(word),
                right @ 1..32 => Some(format!("{word} >> {right}u")),
                left @ -31..0 => Some(format!("{word} << {}u", -left)),
                _ => None,
            }
        };
        let parts: Vec<_> = (0..3).filter_map(part).collect();
        if parts.is_empty() { Bit::Constant(false) } else { self.adders.wire(parts.join(" | ")) }
    }

    fn push_cells(&mut self, addends: &mut Addends, stack: &Stack, columns: Range<i32>) {
        for across in columns {
            for &(line, weight) in stack {
                let cells = self.cells(line, across);
                addends.push(if weight < 0 { !cells } else { cells }, weight.unsigned_abs());
            }
        }
    }

    /// The 32 numbers from `place` on, in a row of numbers that is given 32 at a time.
    fn window(&mut self, numbers: &[Number], place: usize) -> Number {
        let beyond = vec![Bit::Constant(false); self.count_bits];
        let [low, high] = [0, 1].map(|next| numbers.get(place / 32 + next).unwrap_or(&beyond));
        self.adders.shifted(low, high, place % 32)
    }

    /// Does what [`Self::push_cells`] does, for many columns. The next bit of a word is four cells on, so a sum of four
    /// cells and itself shifted by a bit make a sum of eight, and so on.
    fn push_by_doubling(&mut self, addends: &mut Addends, stack: &Stack, columns: Range<i32>) {
        let fours = columns.len() / 4;
        let mut sums = Vec::new();
        for first in (columns.start..).step_by(128).take((31 + fours).div_ceil(32)) {
            let mut four = Addends::new(self.count_bits);
            self.push_cells(&mut four, stack, first..first + 4);
            sums.push(self.adders.sum(four));
        }
        let mut done = 0;
        for length in (0..=fours.ilog2()).map(|power| 1 << power) {
            if fours & length != 0 {
                addends.push_number(&self.window(&sums, done));
                done += length;
            }
            if done < fours {
                sums = (0..sums.len()).map(|word| self.doubled(&sums, 32 * word, length)).collect();
            }
        }
        self.push_cells(addends, stack, columns.start + 4 * fours as i32..columns.end);
    }

    fn doubled(&mut self, sums: &[Number], place: usize, length: usize) -> Number {
        let mut halves = Addends::new(self.count_bits);
        [place, place + length].into_iter().for_each(|place| halves.push_number(&self.window(sums, place)));
        self.adders.sum(halves)
    }

    /// The new counts of each word of the group.
    fn counts(&mut self, spans: &[(Range<i32>, Stack)]) -> [Number; 4] {
        let mut shared = Addends::new(self.count_bits);
        let mut own = [(); 4].map(|()| shared.clone());
        let mut constant = 0;
        for &(Range { start: left, end: right }, ref stack) in spans {
            constant += i64::from(right - left) * stack.iter().map(|&(_, weight)| weight.min(0)).sum::<i64>();
            let middle = left + 3..right;
            if is_long(&(left..right)) {
                self.push_by_doubling(&mut shared, stack, middle.clone());
            } else {
                self.push_cells(&mut shared, stack, middle.clone());
            }
            for (word, addends) in (0..).zip(&mut own) {
                for across in (left + word..right + word).filter(|across| !middle.contains(across)) {
                    self.push_cells(addends, stack, across..across + 1);
                }
            }
            // Adding as the spans come keeps few bits in registers.
            own.iter_mut().chain([&mut shared]).for_each(|addends| self.adders.reduce(addends, 2));
        }
        shared.push(Bit::Constant(true), constant as u64);
        let shared = self.adders.sum(shared);
        std::array::from_fn(|word| {
            let above: Number =
                (0..self.count_bits).map(|bit| self.adders.wire(format!("counts[{bit}][{word}]"))).collect();
            let mut addends = own[word].clone();
            addends.push_number(&shared);
            addends.push_number(&above);
            self.adders.sum(addends)
        })
    }

    /// Whether a count is in any of `ranges`, where `zero` stands for a count of zero.
    fn is_in(&mut self, count: &[Bit], ranges: &CountRanges, zero: i64) -> Bit {
        ranges.iter().fold(Bit::Constant(false), |found, range| {
            let enough = self.adders.at_least(count, zero + i64::from(*range.start()));
            let too_many = self.adders.at_least(count, zero + i64::from(*range.end()) + 1);
            let within = self.adders.and(enough, !too_many);
            self.adders.or(found, within)
        })
    }
}

fn group([x, y, z, w]: [Bit; 4]) -> String {
    format!("Group({x}, {y}, {z}, {w})")
}

impl RangeCircuit {
    /// The circuit of a range rule. There is none for a rule of another family, for triangles, for a range that reaches
    /// past the next group, or if the circuit would be too large.
    pub fn of(rule: Rule, config: KernelConfig) -> Option<Self> {
        let planes = rule.planes() as usize;
        let Family::Range(rule) = *rule.family() else { return None };
        let reach = rule.shape.reach();
        if reach > config.cells() {
            return None;
        }
        let [sums] = rule.sums() else { return None };
        let spans = changing_spans(rule);
        // A span takes two wires for each word at the least, so a hopeless circuit need not be built.
        if 8 * spans.iter().map(|(_, stack)| stack.len()).sum::<usize>() > MOST_COST {
            return None;
        }

        let (least, most) = extreme_counts(rule);
        let count_bits = (most - least).max(1).ilog2() + 1;
        let adders = Adders::new(config.logic);
        let bits = config.cells() as i32 / 4;
        let mut counter = Counter { adders, bits, count_bits: count_bits as usize, loaded: BTreeSet::new() };
        let counts = counter.counts(&spans);
        let [births, survivals] = [&sums.birth, &sums.survival]
            .map(|ranges| group(counts.each_ref().map(|count| counter.is_in(count, ranges, -least))));
        if counter.adders.wires() + COST_OF_LOAD * 3 * planes * counter.loaded.len() > MOST_COST {
            return None;
        }

        let mut wgsl = format!("\nfn count_row() -> Outcomes {{\n{}", counter.adders.statements);
        for bit in 0..count_bits as usize {
            wgsl += &format!("    counts[{bit}] = {};\n", group(counts.each_ref().map(|count| count[bit])));
        }
        wgsl += &format!("    return Outcomes({births}, {survivals});\n}}\n");
        Some(Self { wgsl, reach, count_bits, zero: -least as u32 })
    }
}
