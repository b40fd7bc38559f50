//! Circuits for rules that count their neighbours, in few functions of three inputs.
//!
//! A shader has only gates of two inputs, which the driver merges back into functions of three. The driver does so
//! reliably where no gate serves two functions, so these circuits spend extra gates to share none.

use super::{
    Builder, Circuit, Op, Wire,
    chains::{self, Goal, Signal},
};
use crate::rule::Counts;

pub fn synthesise(counts: Counts) -> Circuit {
    let mut builder = Builder::default();
    let [before, centre, after] = builder.inputs();
    let (line_one, line_two) = add(&mut builder, [before, after, centre]);
    let [west_one, east_one] = builder.beside(line_one);
    let [west_two, east_two] = builder.beside(line_two);
    let ones = [west_one, east_one, line_one];
    let twos = [west_two, east_two, line_two];
    let next = if counts == Counts::LIFE {
        life(&mut builder, centre, ones, twos)
    } else {
        any(&mut builder, counts, centre, ones, twos)
    };
    builder.finish(&[next])
}

fn add(builder: &mut Builder, bits: [Wire; 3]) -> (Wire, Wire) {
    (parity(builder, bits), majority(builder, bits))
}

fn parity(builder: &mut Builder, [a, b, c]: [Wire; 3]) -> Wire {
    let two_of_them = builder.gate(Op::Xor, a, b);
    builder.gate(Op::Xor, two_of_them, c)
}

fn majority(builder: &mut Builder, [a, b, c]: [Wire; 3]) -> Wire {
    let both = builder.gate(Op::And, a, c);
    let either = builder.gate(Op::Or, a, c);
    let with_third = builder.gate(Op::And, either, b);
    builder.gate(Op::Or, both, with_third)
}

fn not_all_equal(builder: &mut Builder, [a, b, c]: [Wire; 3]) -> Wire {
    let first_differs = builder.gate(Op::Xor, a, c);
    let second_differs = builder.gate(Op::Xor, b, c);
    builder.gate(Op::Or, first_differs, second_differs)
}

/// Two pairs of signals that each tell how many of `bits` are set, given the cases of that number's binary digits.
fn encodings(builder: &mut Builder, bits: [Wire; 3], low: u32, high: u32) -> [[Signal; 2]; 2] {
    let most = Signal { wire: majority(builder, bits), cases: high };
    let odd = Signal { wire: parity(builder, bits), cases: low };
    let mixed = Signal { wire: not_all_equal(builder, bits), cases: low ^ high };
    [[odd, most], [mixed, most]]
}

/// Life in six functions, after the two that sum a line. Simulated annealing found them; they have no simple meaning.
fn life(builder: &mut Builder, centre: Wire, ones: [Wire; 3], twos: [Wire; 3]) -> Wire {
    let odd = parity(builder, ones);

    let odd_twos = parity(builder, twos);
    let both_sides = builder.gate(Op::And, twos[0], twos[1]);
    let one_two = builder.gate(Op::AndNot, odd_twos, both_sides);

    let mixed = not_all_equal(builder, [ones[0], ones[1], odd]);
    let heavy = majority(builder, [twos[0], twos[1], odd]);

    let unequal = builder.gate(Op::Xor, one_two, mixed);
    let too_heavy = builder.gate(Op::AndNot, heavy, one_two);
    let dies = builder.gate(Op::Or, unequal, too_heavy);

    let may_live = builder.gate(Op::Or, odd, centre);
    builder.gate(Op::AndNot, may_live, dies)
}

/// Adds up all nine cells, and searches for the rule as a function of the centre and the four bits of that sum.
fn any(builder: &mut Builder, counts: Counts, centre: Wire, ones: [Wire; 3], twos: [Wire; 3]) -> Wire {
    let mut goal = Goal { on: 0, off: 0 };
    for case in 0..32u32 {
        let [centre, one, carry, two, four] = [0, 1, 2, 3, 4].map(|bit| case >> bit & 1);
        match (one + 2 * (carry + two) + 4 * four).checked_sub(centre) {
            Some(count @ 0..=8) if counts.gives(centre == 1, count) => goal.on |= 1 << case,
            Some(0..=8) => goal.off |= 1 << case,
            _ => {}
        }
    }
    let centre = Signal { wire: centre, cases: 0xaaaa_aaaa };
    let ones = encodings(builder, ones, 0xcccc_cccc, 0xf0f0_f0f0);
    let twos = encodings(builder, twos, 0xff00_ff00, 0xffff_0000);
    let choices = ones.map(|[a, b]| twos.map(|[c, d]| [centre, a, b, c, d]));
    chains::build(builder, goal, choices.as_flattened())
}
