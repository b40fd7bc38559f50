//! The kernel for any Life-like rule. Birth is a function of the count's three bits, and so is whether survival differs
//! from birth. The kernel jumps to ready-made code for each of the 256 functions, with four rows in registers.

use teralife_core::rule::{Counts, table::circuit::Op};

use super::{
    chunk::{BATCH, Chunk},
    lanes::Lanes,
    simd::VectorKernel,
};

/// Applies the function with the truth table `table` to three input bits, in each row of a batch.
#[inline(always)]
#[allow(unused_variables, clippy::let_and_return, reason = "the arms are generated")]
pub fn jump<V: Lanes>(table: u8, [a, b, c]: [[V; BATCH]; 3]) -> [V; BATCH] {
    let mut results = a;
    macro_rules! each_row {
        ($table:literal, $cells:ident => $gates:block) => {
            for row in 0..BATCH {
                let $cells = [[a[row], b[row], c[row]]];
                results[row] = $gates.or_fused::<$table>(a[row], b[row], c[row]);
            }
        };
    }
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
    results
}

/// The sum and the carry of three bits.
#[inline(always)]
fn add<V: Lanes>(a: V, b: V, c: V) -> (V, V) {
    let half = a.xor(b);
    (half.xor(c).or_fused::<0x96>(a, b, c), a.and(b).gate(Op::Or, half.and(c)).or_fused::<0xe8>(a, b, c))
}

#[inline(always)]
fn flip_where<V: Lanes>(value: V, a: V, b: V) -> V {
    value.xor(a.and(b)).or_fused::<0x78>(a, b, value)
}

/// A row's cells, with two-bit counts: of the two cells beside each cell, and of all three cells.
#[derive(Clone, Copy)]
struct Row<V> {
    cells: V,
    beside: (V, V),
    three: (V, V),
}

impl<V: Lanes> Row<V> {
    #[inline(always)]
    fn new([west, cells, east]: [V; 3]) -> Self {
        Self { cells, beside: (west.xor(east), west.and(east)), three: add(west, east, cells) }
    }
}

impl VectorKernel for Counts {
    #[inline(always)]
    fn step<V: Lanes>(&self, zero: V, mut chunk: Chunk) {
        let birth = self.birth;
        let differs = self.birth ^ self.survival;
        // A count of 8 looks like 0 in three bits, so the result for 8 is flipped if the rule tells the two apart.
        let flips = |counts: u16| 0u64.wrapping_sub(u64::from((counts >> 8 ^ counts) & 1));
        let birth_flips = zero.splat(flips(birth));
        let differs_flips = zero.splat(flips(differs));
        for column in chunk.columns::<V>(1) {
            // SAFETY: the column is the chunk's, and rows run from 0 to `rows() + 1`.
            unsafe {
                let mut above = Row::<V>::new(chunk.load(0, column));
                let mut own = Row::new(chunk.load(1, column));
                for batch in 0..chunk.rows() / BATCH {
                    let mut count = [[own.cells; BATCH]; 3];
                    let mut next = [own.cells; BATCH];
                    for row in 0..BATCH {
                        let below = Row::new(chunk.load(batch * BATCH + row + 2, column));
                        let (one, carry) = add(above.three.0, below.three.0, own.beside.0);
                        let (twos, four) = add(above.three.1, below.three.1, own.beside.1);
                        let high = flip_where(four, carry, twos);
                        let flip = flip_where(birth_flips, own.cells, differs_flips);
                        count[0][row] = one;
                        count[1][row] = carry.xor(twos);
                        count[2][row] = high;
                        next[row] = four.gate(Op::AndNot, high).and(flip).or_fused::<0x20>(four, high, flip);
                        above = own;
                        own = below;
                    }
                    let born = jump(birth as u8, count);
                    for row in 0..BATCH {
                        next[row] = next[row].xor(born[row]);
                    }
                    let changed = jump(differs as u8, count);
                    for row in 0..BATCH {
                        let line = batch * BATCH + row + 1;
                        let [_, cells, _] = chunk.load(line, column);
                        chunk.store(line, column, flip_where(next[row], cells, changed[row]));
                    }
                }
            }
        }
    }
}
