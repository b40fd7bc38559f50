//! The kernel for any rule, on processors that can look up 64 bytes at once.
//!
//! It takes one cell of each byte at a time. The three cells above and the three below choose a byte of the
//! table, and the three in the row a bit of that.

use std::{arch::x86_64::*, array::from_fn};

use super::{lanes::Lanes, window::Window};
use crate::rule::{Rule, circuit::Op};

pub struct Lookup {
    table: [u8; 64],
    planes: usize,
    last_state: u16,
}

/// In each byte, the three cells around its `cell`-th, from bit `at` up. The other bits mean nothing.
#[inline]
#[target_feature(enable = "avx512f")]
fn three([west, _, east]: [__m512i; 3], cell: i64, at: i64) -> __m512i {
    let (cells, shift) = if cell < 6 { (west, cell - at) } else { (east, cell - 2 - at) };
    let count = _mm512_set1_epi64(shift.abs());
    if shift < 0 { _mm512_sllv_epi64(cells, count) } else { _mm512_srlv_epi64(cells, count) }
}

/// Which of a row's cells are in state 1, with their neighbours as [`Window::load`] gives them.
///
/// # Safety
/// As for [`Window::load`], here and in the next function.
#[inline]
#[target_feature(enable = "avx512f,avx512vbmi2")]
unsafe fn alive(window: &Window, planes: usize, row: usize, column: usize) -> [__m512i; 3] {
    // SAFETY: the caller's.
    let load = |plane| unsafe { window.load::<__m512i>(row * planes + plane, column) };
    (1..planes).map(load).fold(load(0), |alive, higher| from_fn(|side| alive[side].gate(Op::AndNot, higher[side])))
}

impl Lookup {
    pub fn new(rule: &Rule) -> Self {
        // West is a table's highest bit of three, and a word's lowest.
        let turned = |three: usize| usize::from((three as u8).reverse_bits() >> 5);
        let lives = |byte: usize, own| rule.table().get(turned(byte & 7) << 6 | turned(own) << 3 | turned(byte >> 3));
        let table = from_fn(|byte| (0..8).fold(0, |bits, own| bits | u8::from(lives(byte, own)) << own));
        Self { table, planes: rule.planes() as usize, last_state: rule.states() - 1 }
    }

    /// Stores the next states. A state goes up by one at a birth, at a death and while dying.
    #[inline]
    #[target_feature(enable = "avx512f,avx512vbmi2")]
    unsafe fn age(&self, window: &mut Window, row: usize, column: usize, lives: __m512i) {
        // SAFETY: the caller's.
        let load = |window: &Window, plane| unsafe { window.load::<__m512i>(row * self.planes + plane, column)[1] };
        let mut carry =
            (1..self.planes).fold(lives.xor(load(window, 0)), |any, plane| any.gate(Op::Or, load(window, plane)));
        let in_last = (0..self.planes).filter(|plane| self.last_state >> plane & 1 == 1);
        let last = in_last.fold(carry, |all, plane| all.and(load(window, plane)));
        for plane in 0..self.planes {
            let cells = load(window, plane);
            // SAFETY: the caller's.
            unsafe { window.store(row * self.planes + plane, column, cells.xor(carry).gate(Op::AndNot, last)) };
            carry = carry.and(cells);
        }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2")]
    pub fn step<const TWO_STATES: bool>(&self, mut window: Window) {
        let (bits, low_three) = (_mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64), _mm512_set1_epi8(7));
        let planes = if TWO_STATES { 1 } else { self.planes };
        // SAFETY: the table is a vector long, the column is the window's, and rows run from 0 to `rows() + 1`.
        unsafe {
            let table = _mm512_loadu_si512(self.table.as_ptr().cast());
            for column in window.columns::<__m512i>(planes) {
                let (first, mut own) = (alive(&window, planes, 0, column), alive(&window, planes, 1, column));
                let mut above: [_; 8] = from_fn(|cell| three(first, cell as i64, 0));
                for row in 1..=window.rows() {
                    let (below, mut lives) = (alive(&window, planes, row + 1, column), _mm512_setzero_si512());
                    for (cell, above) in (0..).zip(&mut above) {
                        let byte = _mm512_ternarylogic_epi64::<0xca>(low_three, *above, three(below, cell, 3));
                        *above = three(own, cell, 0);
                        let (outcomes, bit) =
                            (_mm512_permutexvar_epi8(byte, table), _mm512_permutexvar_epi8(*above, bits));
                        lives = _mm512_mask_add_epi8(
                            lives,
                            _mm512_test_epi8_mask(outcomes, bit),
                            lives,
                            _mm512_set1_epi8(1 << cell),
                        );
                    }
                    if TWO_STATES {
                        window.store(row, column, lives)
                    } else {
                        self.age(&mut window, row, column, lives)
                    }
                    own = below;
                }
            }
        }
    }
}
