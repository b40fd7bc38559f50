//! Assembles a circuit, sharing equal nodes and dropping unused ones.

use super::{Circuit, Node, Op, Wire};

#[derive(Clone, Default)]
pub struct Builder {
    pub nodes: Vec<Node>,
}

impl Builder {
    pub fn add(&mut self, node: Node) -> Wire {
        let node = match node {
            Node::Gate(op, a, b) if op != Op::AndNot && a > b => Node::Gate(op, b, a),
            _ => node,
        };
        self.nodes.iter().position(|&known| known == node).unwrap_or_else(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn gate(&mut self, op: Op, a: Wire, b: Wire) -> Wire {
        self.add(Node::Gate(op, a, b))
    }

    /// Adds the inputs of a two-state rule: the cell in the line before, the cell itself and the one in the line after.
    pub fn inputs(&mut self) -> [Wire; 3] {
        [0, 1, 2].map(|line| self.add(Node::Input { plane: 0, line }))
    }

    /// The values that `wire` has at the previous and the next cell of the line.
    pub fn beside(&mut self, wire: Wire) -> [Wire; 2] {
        [0, 2].map(|place| self.add(Node::Beside { wire, place }))
    }

    /// Adds the circuit `two_state`, with the wires `lines` as its three inputs, and returns its output.
    pub fn embed(&mut self, two_state: &Circuit, lines: [Wire; 3]) -> Wire {
        let mut moved: Vec<Wire> = Vec::new();
        for node in &two_state.nodes {
            moved.push(match *node {
                Node::Input { line, .. } => lines[line],
                _ => self.add(node.rewired(|wire| moved[wire])),
            });
        }
        moved[two_state.outputs[0]]
    }

    /// The sum and the carry of two bits.
    pub fn half_adder(&mut self, a: Wire, b: Wire) -> (Wire, Wire) {
        (self.gate(Op::Xor, a, b), self.gate(Op::And, a, b))
    }

    /// The sum and the carry of three bits.
    pub fn full_adder(&mut self, a: Wire, b: Wire, c: Wire) -> (Wire, Wire) {
        let (partial, first_carry) = self.half_adder(a, b);
        let (sum, second_carry) = self.half_adder(partial, c);
        (sum, self.gate(Op::Or, first_carry, second_carry))
    }

    /// The circuit of just the nodes that `outputs` need.
    pub fn finish(&self, outputs: &[Wire]) -> Circuit {
        let mut needed = vec![false; self.nodes.len()];
        outputs.iter().for_each(|&wire| needed[wire] = true);
        for wire in (0..self.nodes.len()).rev() {
            if needed[wire] {
                self.nodes[wire].operands().for_each(|operand| needed[operand] = true);
            }
        }
        let mut nodes = Vec::new();
        let mut moved = Vec::new();
        for (node, needed) in self.nodes.iter().zip(needed) {
            moved.push(nodes.len());
            if needed {
                nodes.push(node.rewired(|wire| moved[wire]));
            }
        }
        Circuit { nodes, outputs: outputs.iter().map(|&wire| moved[wire]).collect() }
    }
}
