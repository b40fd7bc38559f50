//! Steps a block of cells by running a circuit along its words. There is nothing to set up for each block, which
//! matters when there are millions of small blocks.

use std::cell::RefCell;

use teralife_core::{
    Bitmap,
    rule::table::circuit::{Circuit, Node, Op},
};

/// The number of words that go through the circuit together, few enough for all the wires to stay in cache.
const CHUNK: usize = 128;

thread_local! {
    /// Buffers for the cells, one plane after another, and for the circuit's wires.
    static SCRATCH: RefCell<[Vec<u64>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

#[inline]
fn gate(out: &mut [u64], a: &[u64], b: &[u64], apply: impl Fn(u64, u64) -> u64) {
    out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (&a, &b))| *out = apply(a, b));
}

pub fn step_by(circuit: &Circuit, cells: &Bitmap) -> Bitmap {
    let planes = cells.planes() as usize;
    let stride = cells.stride();
    let length = stride * cells.height() as usize;
    // The padding is a dead row above and below, and a dead word beyond each of these rows.
    let padded = length + 2 * stride + 2;
    let mut next = Bitmap::new(cells.width(), cells.height(), cells.planes());
    SCRATCH.with_borrow_mut(|[flat, wires]| {
        flat.clear();
        flat.resize(planes * padded, 0);
        if planes == 1 {
            flat[stride + 1..][..length].copy_from_slice(cells.words());
        } else {
            for (line, words) in cells.words().chunks(stride).enumerate() {
                flat[line % planes * padded + (line / planes + 1) * stride + 1..][..stride].copy_from_slice(words);
            }
        }
        wires.resize(wires.len().max(circuit.nodes.len() * (CHUNK + 2)), 0);
        for start in (0..length).step_by(CHUNK) {
            let count = CHUNK.min(length - start);
            run(circuit, wires, count + 2, |plane, line| &flat[plane * padded + line * stride + start..]);
            for (plane, &wire) in circuit.outputs.iter().enumerate() {
                let words = &wires[wire * (count + 2) + 1..][..count];
                if planes == 1 {
                    next.words_mut()[start..][..count].copy_from_slice(words);
                } else {
                    for (index, &word) in (start..).zip(words) {
                        next.words_mut()[(index / stride * planes + plane) * stride + index % stride] = word;
                    }
                }
            }
        }
    });
    next.trim();
    next
}

/// Computes `count` words of each wire. The first and the last word serve only as neighbours of the others.
fn run<'a>(circuit: &Circuit, wires: &mut [u64], count: usize, input: impl Fn(usize, usize) -> &'a [u64]) {
    for (number, node) in circuit.nodes.iter().enumerate() {
        let (earlier, rest) = wires.split_at_mut(number * count);
        let out = &mut rest[..count];
        let wire = |wire: usize| &earlier[wire * count..][..count];
        match *node {
            Node::Zero => out.fill(0),
            Node::Input { plane, line } => out.copy_from_slice(&input(plane as usize, line)[..count]),
            Node::Beside { wire: from, place: 0 } => {
                gate(&mut out[1..], &wire(from)[1..], wire(from), |own, before| own << 1 | before >> 63);
            }
            Node::Beside { wire: from, .. } => {
                gate(out, wire(from), &wire(from)[1..], |own, after| own >> 1 | after << 63);
            }
            Node::Not(a) => gate(out, wire(a), wire(a), |a, _| !a),
            Node::Gate(Op::And, a, b) => gate(out, wire(a), wire(b), |a, b| a & b),
            Node::Gate(Op::Or, a, b) => gate(out, wire(a), wire(b), |a, b| a | b),
            Node::Gate(Op::Xor, a, b) => gate(out, wire(a), wire(b), |a, b| a ^ b),
            Node::Gate(Op::AndNot, a, b) => gate(out, wire(a), wire(b), |a, b| a & !b),
        }
    }
}
