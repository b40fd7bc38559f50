//! Circuits for any table: split on the most telling signal until what is left is one gate away
//! from signals that already exist.

use std::collections::HashMap;

use super::{Builder, Circuit, Node, Op, Wire, counting::Sum};
use crate::rule::table::{Neighbourhood, Table};

/// The search is greedy, so it is run with different tie-breaks and the smallest circuit is kept.
const TRIES: u64 = 24;
/// A table whose first circuit has more gates than this gets few tries, as it has no structure for more to find.
pub const HOPELESS: usize = 160;

pub fn synthesise(table: Table) -> Circuit {
    candidates(table).swap_remove(0)
}

/// Circuits for a table, the smallest first.
pub fn candidates(table: Table) -> Vec<Circuit> {
    let attempt = |seed: u64| {
        let mut search = Search::new(table, seed);
        let output = search.cover(table, !table);
        search.builder.finish(&[output])
    };
    let first = attempt(0);
    let tries = if first.gates() > HOPELESS { 4 } else { TRIES };
    let mut circuits: Vec<_> = [first].into_iter().chain((1..tries).map(attempt)).collect();
    circuits.sort_by_key(Circuit::gates);
    circuits
}

/// Extends `tables` to all of `nodes`: each wire's truth table at the previous cell, the cell itself and the next.
pub fn extend_tables(nodes: &[Node], tables: &mut Vec<[Table; 3]>) {
    static CELLS: std::sync::LazyLock<[Table; 9]> =
        std::sync::LazyLock::new(|| std::array::from_fn(|cell| Table::of_cell(8 - cell as u32)));
    for node in &nodes[tables.len()..] {
        tables.push(std::array::from_fn(|at| match *node {
            Node::Zero => Table::default(),
            Node::Input { line, .. } => CELLS[line * 3 + at],
            Node::Beside { wire, place } => tables[wire][place],
            Node::Not(a) => !tables[a][at],
            Node::Gate(op, a, b) => op.apply(tables[a][at], tables[b][at]),
        }));
    }
}

struct Search {
    builder: Builder,
    tables: Vec<[Table; 3]>,
    random: fastrand::Rng,
    /// The largest share by which chance may raise a split's score.
    noise: f64,
}

impl Search {
    /// Starts a search from the nine cells and from sums that may help. Unused sums are dropped at the end.
    fn new(table: Table, seed: u64) -> Self {
        let mut builder = Builder::default();
        let [before, centre, after] = builder.inputs();
        let [[nw, ne], [west, east], [sw, se]] = [before, centre, after].map(|wire| builder.beside(wire));
        let reads = |bit: usize| (0..512).any(|cells| table.get(cells) != table.get(cells ^ 1 << bit));
        let read = (0..9).filter(|&bit| reads(bit)).fold(0, |mask, bit| mask | 1 << bit) & Neighbourhood::Moore.mask();
        if read == Neighbourhood::Moore.mask() && seed % 4 != 3 {
            let sum = Sum::new(&mut builder);
            let (_, both_twos) = builder.half_adder(sum.twos[0], sum.twos[1]);
            builder.half_adder(sum.four, both_twos);
        } else {
            let neighbours = [(7, before), (1, after), (5, west), (3, east), (8, nw), (0, se), (6, ne), (2, sw)];
            let mut bits: Vec<_> =
                neighbours.iter().filter(|(bit, _)| read >> bit & 1 == 1).map(|&(_, wire)| wire).collect();
            while bits.len() > 1 {
                bits = carries(&mut builder, bits);
            }
        }
        if seed % 2 == 1 {
            for (a, b) in [(before, after), (west, east), (nw, se), (ne, sw)] {
                builder.half_adder(a, b);
            }
        }
        let mut search = Self {
            builder,
            tables: Vec::new(),
            random: fastrand::Rng::with_seed(seed),
            noise: (seed / 4) as f64 * 0.08,
        };
        search.add(Node::Zero);
        search
    }

    fn add(&mut self, node: Node) -> Wire {
        let wire = self.builder.add(node);
        extend_tables(&self.builder.nodes, &mut self.tables);
        wire
    }

    fn signals(&self) -> impl Iterator<Item = (Wire, Table)> + Clone {
        self.tables.iter().map(|tables| tables[1]).enumerate()
    }

    /// Finds or adds a wire that is 1 for the neighbourhoods in `on` and 0 for the neighbourhoods in `off`.
    fn cover(&mut self, on: Table, off: Table) -> Wire {
        if let Some((wire, _)) = self.signals().find(|&(_, table)| table & (on | off) == on) {
            return wire;
        }
        if let Some(node) = self.one_gate(on, off) {
            return self.add(node);
        }
        let (split, high) = self.best_split(on, off);
        let low = !high;
        let node = if (on & low).is_empty() {
            Node::Gate(Op::And, self.cover(on, off & high), split)
        } else if (on & high).is_empty() {
            Node::Gate(Op::AndNot, self.cover(on, off & low), split)
        } else if (off & high).is_empty() {
            Node::Gate(Op::Or, self.cover(on & low, off), split)
        } else {
            // Get the low side right, then flip what that leaves wrong on the high side.
            let base = self.cover(on & low, off & low);
            let wrong = (self.tables[base][1] ^ on) & (on | off);
            if wrong.is_empty() {
                return base;
            }
            let flip = self.cover(wrong, (on | off) & high & !wrong);
            Node::Gate(Op::Xor, base, self.add(Node::Gate(Op::And, flip, split)))
        };
        self.add(node)
    }

    fn one_gate(&self, on: Table, off: Table) -> Option<Node> {
        let care = on | off;
        let cared = self.signals().map(|(wire, table)| (wire, table & care));
        let by_table: HashMap<Table, Wire> = cared.clone().map(|(wire, table)| (table, wire)).collect();
        let those = |test: &dyn Fn(Table) -> bool| cared.clone().filter(|&(_, table)| test(table)).collect::<Vec<_>>();
        let covering = those(&|table| table & on == on);
        let inside = those(&|table| (table & off).is_empty());
        let outside = those(&|table| (table & on).is_empty());
        let pair = |op: Op, firsts: &[(Wire, Table)], seconds: &[(Wire, Table)]| {
            firsts.iter().find_map(|&(a, first)| {
                seconds.iter().find(|&&(_, second)| op.apply(first, second) == on).map(|&(b, _)| Node::Gate(op, a, b))
            })
        };
        pair(Op::And, &covering, &covering)
            .or_else(|| pair(Op::AndNot, &covering, &outside))
            .or_else(|| pair(Op::Or, &inside, &inside))
            .or_else(|| {
                cared.clone().find_map(|(a, table)| Some(Node::Gate(Op::Xor, a, *by_table.get(&(table ^ on))?)))
            })
            .or_else(|| by_table.get(&off).map(|&wire| Node::Not(wire)))
    }

    /// The signal that leaves the least entropy on its two sides.
    fn best_split(&mut self, on: Table, off: Table) -> (Wire, Table) {
        let entropy = |side: Table| {
            let weighted = |count: u32| f64::from(count) * f64::from(count.max(1)).log2();
            let ones = (on & side).count();
            let zeros = (off & side).count();
            weighted(ones + zeros) - weighted(ones) - weighted(zeros)
        };
        let mut random = self.random.fork();
        let splits =
            self.signals().filter(|&(_, table)| [table, !table].iter().all(|&side| !(side & (on | off)).is_empty()));
        splits
            .map(|split| (split, (entropy(split.1) + entropy(!split.1)) * (1.0 + self.noise * random.f64())))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("two neighbourhoods differ in some cell")
            .0
    }
}

/// Adds up `bits`, which all have one weight, and returns the carries, which have twice that weight.
fn carries(builder: &mut Builder, bits: Vec<Wire>) -> Vec<Wire> {
    let mut sum = bits[0];
    let add = |others: &[Wire]| {
        let carry;
        (sum, carry) = match *others {
            [a, b] => builder.full_adder(sum, a, b),
            _ => builder.half_adder(sum, others[0]),
        };
        carry
    };
    bits[1..].chunks(2).map(add).collect()
}
