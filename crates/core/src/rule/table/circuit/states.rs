//! Generations: a two-state circuit inside a counter of dying states.

use super::{Builder, Circuit, Node, Op, Wire};
use crate::Bitmap;

pub fn with_dying_states(two_state: &Circuit, states: u16) -> Circuit {
    let mut builder = Builder::default();
    let planes = Bitmap::planes_for(states);
    let bits =
        [0, 1, 2].map(|line| (0..planes).map(|plane| builder.add(Node::Input { plane, line })).collect::<Vec<_>>());
    let dying = [0, 1, 2].map(|line| all(&mut builder, Op::Or, bits[line][1..].iter().copied()));
    // With three states, only the live one has its lowest bit set.
    let alive = [0, 1, 2]
        .map(|line| if states == 3 { bits[line][0] } else { builder.gate(Op::AndNot, bits[line][0], dying[line]) });

    let lives = builder.embed(two_state, alive);

    // A state goes up by one at a birth, at a death and while dying; the last goes back to 0.
    let state = &bits[1];
    let changes = builder.gate(Op::Xor, lives, state[0]);
    let mut carry = builder.gate(Op::Or, changes, dying[1]);
    let last =
        all(&mut builder, Op::And, (0..state.len()).filter(|bit| (states - 1) >> bit & 1 == 1).map(|bit| state[bit]));
    let mut outputs = Vec::new();
    for (plane, &bit) in state.iter().enumerate() {
        let sum;
        (sum, carry) = builder.half_adder(bit, carry);
        outputs.push(if states >> plane & 1 == 1 { builder.gate(Op::AndNot, sum, last) } else { sum });
    }
    builder.finish(&outputs)
}

fn all(builder: &mut Builder, op: Op, wires: impl Iterator<Item = Wire>) -> Wire {
    wires.reduce(|a, b| builder.gate(op, a, b)).expect("a Generations rule has two planes or more")
}
