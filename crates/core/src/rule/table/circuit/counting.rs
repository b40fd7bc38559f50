//! Circuits for rules that count their eight neighbours: adders, then the shortest formula of the sum.

use super::{Builder, Circuit, Op, Wire, formula};
use crate::rule::Counts;

/// The neighbour count, as `one + 2 * (twos[0] + twos[1]) + 4 * four`, in 15 gates.
pub struct Sum {
    pub centre: Wire,
    pub one: Wire,
    pub twos: [Wire; 2],
    pub four: Wire,
}

impl Sum {
    pub fn new(builder: &mut Builder) -> Self {
        let [before, centre, after] = builder.inputs();
        let (own_one, own_two) = builder.half_adder(before, after);
        let (line_one, line_two) = builder.full_adder(before, after, centre);
        let [a, b] = builder.beside(line_one);
        let [c, d] = builder.beside(line_two);
        let (one, carry) = builder.full_adder(a, b, own_one);
        let (two, four) = builder.full_adder(c, d, own_two);
        Self { centre, one, twos: [carry, two], four }
    }
}

/// The ways to make the count's third bit from `twos` and `four`. They differ in cost and in what they tell apart.
#[derive(Clone, Copy)]
enum HighBit {
    /// `four` unchanged, which is free but cannot tell every count from every other.
    Four,
    /// `four`, flipped wherever this gate of the two `twos` gives 1.
    Flipped(Op),
}

pub fn synthesise(counts: Counts) -> Circuit {
    let mut adders = Builder::default();
    let sum = Sum::new(&mut adders);
    let with = |high| with_high_bit(adders.clone(), &sum, counts, high);
    let others = [HighBit::Flipped(Op::Or), HighBit::Four].into_iter().filter_map(with);
    let binary = with(HighBit::Flipped(Op::And));
    binary.into_iter().chain(others).min_by_key(Circuit::gates).expect("binary digits tell 0 to 7 apart")
}

/// The rule's circuit as a formula of the centre and three bits of the count, if those four bits determine the rule.
fn with_high_bit(mut builder: Builder, sum: &Sum, counts: Counts, high: HighBit) -> Option<Circuit> {
    let mut table = 0u16;
    let mut known = 0u16;
    let mut wrong_at_eight = [false; 2];
    // Counts of 8 come last: they look like a smaller count, and are corrected afterwards.
    for bits in 0..32 {
        let [centre, one, a, b, four] = [0, 1, 2, 3, 4].map(|bit| bits >> bit & 1);
        let count = one + 2 * (a + b) + 4 * four;
        let high = match high {
            HighBit::Four => four,
            HighBit::Flipped(op) => four ^ op.apply(a, b),
        };
        let entry = 1 << (centre | one << 1 | (a ^ b) << 2 | high << 3);
        let gives = counts.gives(centre == 1, count);
        let conflicts = known & entry != 0 && (table & entry != 0) != gives;
        match count {
            8 => wrong_at_eight[centre as usize] = conflicts,
            9 => {}
            _ if conflicts => return None,
            _ => (table, known) = (table | if gives { entry } else { 0 }, known | entry),
        }
    }
    let [a, b] = sum.twos;
    let (two, both_twos) = builder.half_adder(a, b);
    let high = match high {
        HighBit::Four => sum.four,
        HighBit::Flipped(op) => {
            let flip = builder.gate(op, a, b);
            builder.gate(Op::Xor, sum.four, flip)
        }
    };
    let next = formula::build(&mut builder, table, [sum.centre, sum.one, two, high]);
    let eight = builder.gate(Op::And, sum.four, both_twos);
    let wrong = match wrong_at_eight {
        [false, false] => return Some(builder.finish(&[next])),
        [true, true] => eight,
        [false, true] => builder.gate(Op::And, eight, sum.centre),
        [true, false] => builder.gate(Op::AndNot, eight, sum.centre),
    };
    let corrected = builder.gate(Op::Xor, next, wrong);
    Some(builder.finish(&[corrected]))
}
