//! Covers a circuit's gates with functions of three inputs.

use super::{Circuit, Node, Wire};

/// A function of three wires. The first input is the lowest bit of the index into `table`.
#[derive(Clone, Copy, Debug)]
pub struct ThreeInputGate {
    pub inputs: [Wire; 3],
    pub table: u8,
}

/// For each wire of a circuit, the three-input gate that computes it, if the wire is a gate that is still needed.
#[derive(Clone, Debug)]
pub struct Fused(pub Vec<Option<ThreeInputGate>>);

impl Fused {
    pub fn functions(&self) -> usize {
        self.0.iter().flatten().count()
    }
}

pub fn fuse(circuit: &Circuit) -> Fused {
    let nodes = &circuit.nodes;
    let mut readers = vec![0.0; nodes.len()];
    nodes.iter().flat_map(|node| node.operands()).for_each(|wire| readers[wire] += 1.0);

    // A cut is a set of at most three wires that determine a gate. A shared wire's cost is split among its readers.
    let mut cuts: Vec<Vec<Vec<Wire>>> = Vec::new();
    let mut best: Vec<(Vec<Wire>, f64)> = Vec::new();
    for (wire, node) in nodes.iter().enumerate() {
        let mut own = Vec::new();
        if node.is_gate() {
            own = node.operands().fold(vec![Vec::new()], |so_far, operand| joined(&so_far, &cuts[operand]));
        }
        let cost = |cut: &Vec<Wire>| 1.0 + cut.iter().map(|&leaf| best[leaf].1 / readers[leaf]).sum::<f64>();
        let cheapest = own.iter().map(|cut| (cut.clone(), cost(cut))).min_by(|a, b| a.1.total_cmp(&b.1));
        best.push(cheapest.unwrap_or_default());
        own.push(vec![wire]);
        cuts.push(own);
    }

    let mut lookups = vec![None; nodes.len()];
    let mut wanted = circuit.outputs.clone();
    while let Some(wire) = wanted.pop() {
        let cut = &best[wire].0;
        if !nodes[wire].is_gate() {
            wanted.extend(nodes[wire].operands());
        } else if lookups[wire].is_none() {
            let inputs = [0, 1, 2].map(|input| cut[input.min(cut.len() - 1)]);
            lookups[wire] = Some(ThreeInputGate { inputs, table: table(nodes, wire, cut) });
            wanted.extend(cut);
        }
    }
    Fused(lookups)
}

/// Every union of one of `firsts` and one of `seconds` that has at most three wires.
fn joined(firsts: &[Vec<Wire>], seconds: &[Vec<Wire>]) -> Vec<Vec<Wire>> {
    let mut unions = Vec::new();
    for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
        let mut union = [&first[..], second].concat();
        union.sort_unstable();
        union.dedup();
        if union.len() <= 3 && !unions.contains(&union) {
            unions.push(union);
        }
    }
    unions
}

fn table(nodes: &[Node], wire: Wire, cut: &[Wire]) -> u8 {
    match (cut.iter().position(|&leaf| leaf == wire), nodes[wire]) {
        (Some(input), _) => [0xaa, 0xcc, 0xf0][input],
        (None, Node::Not(a)) => !table(nodes, a, cut),
        (None, Node::Gate(op, a, b)) => op.apply(table(nodes, a, cut), table(nodes, b, cut)),
        (None, _) => unreachable!("every path from a gate to an input crosses its cut"),
    }
}
