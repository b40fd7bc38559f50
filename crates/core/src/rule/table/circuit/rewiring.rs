//! Shrinks a circuit by a random walk. Each move computes one gate from other signals, in a way that is the same wherever
//! the gate's value matters. Now and then that leaves other gates with no reader, and they go.

use std::collections::VecDeque;

use fastrand::Rng;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Circuit, Node, Op, Wire,
    decision::{self, HOPELESS, extend_tables},
};
use crate::rule::table::Table;

/// The new gates that a move may build on, so that the walk is not confined to the signals that there are.
const TRIAL_GATES: usize = 12;

/// The number of greedy circuits that are given a short walk, after which the smallest is given a long one.
const FINALISTS: usize = 4;
/// The moves in those walks for each gate, and in a last one that also lowers the number of three-input functions. All of
/// them together take about five milliseconds a gate.
const SHORT_WALK: usize = 90;
const LONG_WALK: usize = 300;
const LAST_WALK: usize = 150;
/// How many circuits are remembered, so that a run of many boards under one rule searches once.
const REMEMBERED: usize = 16;

pub fn synthesise(table: Table) -> Circuit {
    static RECENT: Mutex<VecDeque<(Table, Circuit)>> = Mutex::new(VecDeque::new());
    let known = RECENT.lock().iter().find(|(known, _)| *known == table).map(|(_, circuit)| circuit.clone());
    known.unwrap_or_else(|| {
        let circuit = search(table);
        let mut recent = RECENT.lock();
        recent.push_front((table, circuit.clone()));
        recent.truncate(REMEMBERED);
        circuit
    })
}

fn search(table: Table) -> Circuit {
    let mut candidates = decision::candidates(table);
    if candidates[0].gates() > HOPELESS {
        return candidates.swap_remove(0);
    }
    let random = &mut Rng::with_seed(0);
    let finalists = candidates.into_iter().take(FINALISTS).map(|circuit| shrink(circuit, SHORT_WALK, |_| 0, random));
    let winner = finalists.min_by_key(Circuit::gates).expect("there are candidates");
    let smallest = shrink(winner, LONG_WALK, |_| 0, random);
    shrink(smallest, LAST_WALK, |circuit| circuit.fused().functions(), random)
}

/// The circuit of the fewest gates that a walk finds, and then of the least `tie_break`. The circuit has one output.
fn shrink(mut circuit: Circuit, moves_a_gate: usize, tie_break: fn(&Circuit) -> usize, random: &mut Rng) -> Circuit {
    let mut tables = Vec::new();
    let mut cost = (circuit.gates(), tie_break(&circuit));
    for _ in 0..moves_a_gate * circuit.gates() {
        extend_tables(&circuit.nodes, &mut tables);
        let Some(moved) = rewired(&circuit, &tables, random).filter(|moved| moved.gates() <= cost.0) else { continue };
        let moved_cost = (moved.gates(), tie_break(&moved));
        if moved_cost <= cost {
            (circuit, cost) = (moved, moved_cost);
            tables.clear();
        }
    }
    circuit
}

/// Whether each wire feeds a `Beside` node. Such a wire serves three cells, so it cannot be changed to suit one.
fn is_shared(nodes: &[Node]) -> Vec<bool> {
    let mut shared = vec![false; nodes.len()];
    for (wire, node) in nodes.iter().enumerate().rev() {
        if shared[wire] || !node.is_gate() {
            node.operands().for_each(|operand| shared[operand] = true);
        }
    }
    shared
}

fn rewired(circuit: &Circuit, tables: &[[Table; 3]], random: &mut Rng) -> Option<Circuit> {
    let gate = random.usize(..circuit.nodes.len());
    if !circuit.nodes[gate].is_gate() || is_shared(&circuit.nodes)[gate] {
        return None;
    }
    // The gate matters wherever inverting it changes the output. What depends on it cannot feed it.
    let mut inverted: Vec<Option<Table>> = vec![None; tables.len()];
    inverted[gate] = Some(!tables[gate][1]);
    for (wire, node) in circuit.nodes.iter().enumerate().skip(gate + 1) {
        let value = |operand: Wire| inverted[operand].unwrap_or(tables[operand][1]);
        inverted[wire] = match *node {
            _ if node.operands().all(|operand| inverted[operand].is_none()) => None,
            Node::Gate(op, a, b) => Some(op.apply(value(a), value(b))),
            Node::Not(a) => Some(!value(a)),
            _ => None,
        };
    }
    let output = circuit.outputs[0];
    let matters = inverted[output]? ^ tables[output][1];
    let on = tables[gate][1] & matters;

    let mut nodes = circuit.nodes.clone();
    let free = (0..nodes.len()).filter(|&wire| inverted[wire].is_none());
    let mut signals: Vec<_> = free.map(|wire| (wire, tables[wire][1] & matters)).collect();
    if let Some(&(same, _)) = signals.iter().find(|&&(_, table)| are_equal(table, on)) {
        nodes.iter_mut().for_each(|node| *node = node.rewired(|wire| if wire == gate { same } else { wire }));
        return Some(sorted(&nodes, if output == gate { same } else { output }));
    }
    let near: Vec<_> = nodes[gate].operands().flat_map(|wire| nodes[wire].operands().chain([wire])).collect();
    let existing = signals.len();
    for _ in 0..TRIAL_GATES {
        let a = random.choice(&near).copied()?;
        let b = if random.bool() { random.choice(&near).copied()? } else { signals[random.usize(..existing)].0 };
        let op = random.choice(Op::ALL)?;
        signals.push((nodes.len(), op.apply(tables[a][1], tables[b][1]) & matters));
        nodes.push(Node::Gate(op, a, b));
    }
    nodes[gate] = other_gate(&signals, on, nodes[gate], random)?;
    Some(sorted(&nodes, output))
}

/// A gate other than `old` that gives `on` from two of the signals.
fn other_gate(signals: &[(Wire, Table)], on: Table, old: Node, random: &mut Rng) -> Option<Node> {
    let mut covering = Vec::new();
    let mut inside = Vec::new();
    let mut outside = Vec::new();
    // The hash of an exclusive or is the exclusive or of the hashes, so one lookup finds a signal's partner.
    let hash = |table: Table| table.0.iter().fold(0u64, |hash, word| hash.rotate_left(7) ^ word);
    let mut by_hash = FxHashMap::with_capacity_and_hasher(signals.len(), FxBuildHasher);
    let mut found = Vec::new();
    let mut try_gate = |op: Op, &(a, first): &(Wire, Table), &(b, second): &(Wire, Table)| {
        if are_equal(op.apply(first, second), on) && old != Node::Gate(op, a, b) && old != Node::Gate(op, b, a) {
            found.push(Node::Gate(op, a, b));
        }
    };
    for signal @ &(_, table) in signals {
        by_hash.get(&hash(table ^ on)).into_iter().for_each(|&partner| try_gate(Op::Xor, partner, signal));
        by_hash.insert(hash(table), signal);
        let both = table & on;
        if are_equal(both, on) {
            covering.iter().for_each(|&other| try_gate(Op::And, other, signal));
            covering.push(signal);
        } else if are_equal(both, Table::default()) {
            outside.push(signal);
        } else if are_equal(both, table) {
            inside.iter().for_each(|&other| try_gate(Op::Or, other, signal));
            inside.push(signal);
        }
    }
    for first in covering {
        outside.iter().for_each(|second| try_gate(Op::AndNot, first, second));
    }
    random.choice(found)
}

/// This is several times as fast as `==`, which calls the C library.
#[inline]
fn are_equal(a: Table, b: Table) -> bool {
    (a ^ b).0.iter().fold(0, |any, word| any | word) == 0
}

/// The circuit of the nodes that `output` needs, with each after its operands.
fn sorted(nodes: &[Node], output: Wire) -> Circuit {
    fn add(wire: Wire, nodes: &[Node], moved: &mut [Option<Wire>], sorted: &mut Vec<Node>) -> Wire {
        moved[wire].unwrap_or_else(|| {
            nodes[wire].operands().for_each(|operand| _ = add(operand, nodes, moved, sorted));
            sorted.push(nodes[wire].rewired(|operand| moved[operand].unwrap_or(operand)));
            *moved[wire].insert(sorted.len() - 1)
        })
    }
    let mut kept = Vec::with_capacity(nodes.len());
    let output = add(output, nodes, &mut vec![None; nodes.len()], &mut kept);
    Circuit { nodes: kept, outputs: vec![output] }
}
