//! Kernels for the named rules, whose circuits `build.rs` writes out as code.

use teralife_core::rule::table::circuit::Op;

use super::{
    lanes::Lanes,
    simd::{Compiled, Simd, VectorKernel},
    window::{BATCH, Window},
};

/// A circuit in two halves, so that what it computes from one row serves three.
trait Gates<const WIRES: usize, const PLANES: usize>: Send + Sync + 'static {
    /// From each plane's western neighbours, cells and eastern neighbours.
    fn row<V: Lanes>(cells: [[V; 3]; PLANES]) -> [V; WIRES];

    /// From the wires of the row above, the row itself and the row below.
    fn next<V: Lanes>(rows: [&[V; WIRES]; 3]) -> [V; PLANES];
}

struct Built<G, const WIRES: usize, const PLANES: usize>(G);

impl<G: Gates<WIRES, PLANES>, const WIRES: usize, const PLANES: usize> Built<G, WIRES, PLANES> {
    /// # Safety
    /// As for [`Window::load`].
    #[inline(always)]
    unsafe fn row<V: Lanes>(window: &Window, row: usize, column: usize) -> [V; WIRES] {
        let mut cells = [[V::splat(0); 3]; PLANES];
        for (plane, cells) in cells.iter_mut().enumerate() {
            // SAFETY: the caller's.
            *cells = unsafe { window.load(row * PLANES + plane, column) };
        }
        G::row(cells)
    }
}

impl<G: Gates<WIRES, PLANES>, const WIRES: usize, const PLANES: usize> VectorKernel for Built<G, WIRES, PLANES> {
    #[inline(always)]
    fn step<V: Lanes>(&self, mut window: Window) {
        for column in window.columns::<V>(PLANES) {
            // SAFETY: the column is the window's, and rows run from 0 to `rows() + 1`.
            unsafe {
                let mut above = Self::row::<V>(&window, 0, column);
                let mut own = Self::row(&window, 1, column);
                for batch in 0..window.rows() / BATCH {
                    for offset in 0..BATCH {
                        let row = 1 + batch * BATCH + offset;
                        let below = Self::row(&window, row + 1, column);
                        for (plane, &cells) in G::next([&above, &own, &below]).iter().enumerate() {
                            window.store(row * PLANES + plane, column, cells);
                        }
                        above = own;
                        own = below;
                    }
                }
            }
        }
    }
}

include!(concat!(env!("OUT_DIR"), "/named.rs"));
