//! The shortest formula for every function of four inputs, found by trying all shorter ones.

use std::sync::LazyLock;

use super::{Builder, Node, Op, Wire};

/// The truth tables of the four inputs.
const INPUTS: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];

#[derive(Clone, Copy)]
enum Formula {
    Zero,
    Input(usize),
    Gate(Op, u16, u16),
}

/// The shortest formula for each truth table. No gate turns zeros into a one, so only even tables have an entry.
static SHORTEST: LazyLock<Vec<Option<Formula>>> = LazyLock::new(|| {
    let mut shortest = vec![None; 1 << 16];
    shortest[0] = Some(Formula::Zero);
    for (input, table) in INPUTS.into_iter().enumerate() {
        shortest[usize::from(table)] = Some(Formula::Input(input));
    }
    let mut by_length = vec![INPUTS.to_vec()];
    // Seven gates reach every function.
    for length in 1..=7 {
        let mut found = Vec::new();
        for (firsts, seconds) in by_length.iter().zip(by_length.iter().rev()).take(usize::div_ceil(length, 2)) {
            for &a in firsts {
                for &b in seconds {
                    for (op, a, b) in
                        [(Op::And, a, b), (Op::Or, a, b), (Op::Xor, a, b), (Op::AndNot, a, b), (Op::AndNot, b, a)]
                    {
                        let table = op.apply(a, b);
                        if shortest[usize::from(table)].is_none() {
                            shortest[usize::from(table)] = Some(Formula::Gate(op, a, b));
                            found.push(table);
                        }
                    }
                }
            }
        }
        by_length.push(found);
    }
    shortest
});

/// Adds the function `table` of `inputs`, the first of which is the lowest bit of the table's index.
pub fn build(builder: &mut Builder, table: u16, inputs: [Wire; 4]) -> Wire {
    match SHORTEST[usize::from(table)] {
        Some(Formula::Zero) => builder.add(Node::Zero),
        Some(Formula::Input(input)) => inputs[input],
        Some(Formula::Gate(op, a, b)) => {
            let a = build(builder, a, inputs);
            let b = build(builder, b, inputs);
            builder.gate(op, a, b)
        }
        None => {
            let opposite = build(builder, !table, inputs);
            builder.add(Node::Not(opposite))
        }
    }
}
