//! The kernel for any Life-like rule. Birth and survival are each a function of the count's three bits.
//! There are only 256 such functions, so it jumps to the code for them, with four rows in registers.

use super::{
    lanes::{Kernel, Lanes},
    window::{BATCH, Window},
};
use crate::rule::{Counts, circuit::Op};

/// The function `table` of two inputs. It folds to a gate or two when `table` is a constant.
#[inline(always)]
fn of_two<V: Lanes>(table: i32, a: V, b: V) -> V {
    let flip = if table & 1 == 1 { 15 } else { 0 };
    let value = match (table ^ flip) & 15 {
        0 => V::splat(0),
        2 => a.gate(Op::AndNot, b),
        4 => b.gate(Op::AndNot, a),
        6 => a.xor(b),
        8 => a.and(b),
        10 => a,
        12 => b,
        _ => a.gate(Op::Or, b),
    };
    if flip == 0 { value } else { value.xor(V::splat(!0)) }
}

#[inline(always)]
fn lookup<V: Lanes, const TABLE: i32>(a: V, b: V, c: V) -> V {
    of_two(TABLE, a, b).xor(c.and(of_two(TABLE ^ TABLE >> 4, a, b))).or_fused::<TABLE>(a, b, c)
}

#[inline(always)]
fn four_lookups<V: Lanes, const TABLE: i32>([a, b, c]: [[V; BATCH]; 3]) -> [V; BATCH] {
    [
        lookup::<V, TABLE>(a[0], b[0], c[0]),
        lookup::<V, TABLE>(a[1], b[1], c[1]),
        lookup::<V, TABLE>(a[2], b[2], c[2]),
        lookup::<V, TABLE>(a[3], b[3], c[3]),
    ]
}

#[inline(always)]
fn jump<V: Lanes>(table: u8, inputs: [[V; BATCH]; 3]) -> [V; BATCH] {
    include!(concat!(env!("OUT_DIR"), "/tables.rs"))
}

/// The sum and the carry of three bits.
#[inline(always)]
fn add<V: Lanes>(a: V, b: V, c: V) -> (V, V) {
    let half = a.xor(b);
    (half.xor(c).or_fused::<0x96>(a, b, c), a.and(b).gate(Op::Or, half.and(c)).or_fused::<0xe8>(a, b, c))
}

#[inline(always)]
fn choose<V: Lanes>(condition: V, set: V, clear: V) -> V {
    clear.xor(condition.and(set.xor(clear))).or_fused::<0xd8>(condition, set, clear)
}

/// A row's cells, the count of the two beside each, and the count of all three.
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

impl Kernel for Counts {
    #[inline(always)]
    fn step<V: Lanes>(&self, mut window: Window) {
        // In three bits eight looks like none, so the result is flipped where the rule tells them apart.
        let flips = |counts: u16| 0u64.wrapping_sub(u64::from((counts >> 8 ^ counts) & 1));
        let (birth_flips, survival_flips) = (V::splat(flips(self.birth)), V::splat(flips(self.survival)));
        for column in window.columns::<V>(1) {
            // SAFETY: the column is the window's, and rows run from 0 to `rows() + 1`.
            unsafe {
                let (mut above, mut own) = (Row::<V>::new(window.load(0, column)), Row::new(window.load(1, column)));
                for batch in 0..window.rows() / BATCH {
                    let (mut count, [mut cells, mut flipped]) = ([[own.cells; BATCH]; 3], [[own.cells; BATCH]; 2]);
                    for row in 0..BATCH {
                        let below = Row::new(window.load(batch * BATCH + row + 2, column));
                        let (one, carry) = add(above.three.0, below.three.0, own.beside.0);
                        let (twos, four) = add(above.three.1, below.three.1, own.beside.1);
                        let high = four.xor(carry.and(twos)).or_fused::<0x78>(carry, twos, four);
                        let flip = choose(own.cells, survival_flips, birth_flips);
                        (count[0][row], count[1][row], count[2][row]) = (one, carry.xor(twos), high);
                        (cells[row], flipped[row]) = (own.cells, lookup::<V, 0x20>(four, high, flip));
                        (above, own) = (own, below);
                    }
                    let (born, stays) = (jump(self.birth as u8, count), jump(self.survival as u8, count));
                    for row in 0..BATCH {
                        let next = choose(cells[row], stays[row], born[row]).xor(flipped[row]);
                        window.store(batch * BATCH + row + 1, column, next);
                    }
                }
            }
        }
    }
}
