//! Kernels for the named rules, whose circuits `build.rs` writes out as code.

use teralife_core::rule::table::circuit::Op;

use super::{
    chunk::{BATCH, Chunk},
    lanes::Lanes,
    simd::{Compiled, Simd, VectorKernel},
};

/// A circuit in two halves, so that the wires that depend on a single row are computed once and serve three rows.
trait Gates<const WIRES: usize, const PLANES: usize>: Send + Sync + 'static {
    /// A row's own wires, computed from each plane's western neighbours, cells and eastern neighbours.
    fn row<V: Lanes>(cells: [[V; 3]; PLANES]) -> [V; WIRES];

    /// The planes of the next state, computed from the wires of the row above, the row itself and the row below.
    fn next<V: Lanes>(rows: [&[V; WIRES]; 3]) -> [V; PLANES];
}

struct Built<G, const WIRES: usize, const PLANES: usize>(G);

impl<G: Gates<WIRES, PLANES>, const WIRES: usize, const PLANES: usize> Built<G, WIRES, PLANES> {
    /// # Safety
    /// As for [`Chunk::load`].
    #[inline(always)]
    unsafe fn row<V: Lanes>(zero: V, chunk: &Chunk, row: usize, column: usize) -> [V; WIRES] {
        let mut cells = [[zero; 3]; PLANES];
        for (plane, cells) in cells.iter_mut().enumerate() {
            // SAFETY: the caller meets the conditions of `Chunk::load`.
            *cells = unsafe { chunk.load(row * PLANES + plane, column) };
        }
        G::row(cells)
    }
}

impl<G: Gates<WIRES, PLANES>, const WIRES: usize, const PLANES: usize> VectorKernel for Built<G, WIRES, PLANES> {
    #[inline(always)]
    fn step<V: Lanes>(&self, zero: V, mut chunk: Chunk) {
        for column in chunk.columns::<V>(PLANES) {
            // SAFETY: the column is the chunk's, and rows run from 0 to `rows() + 1`.
            unsafe {
                let mut above = Self::row(zero, &chunk, 0, column);
                let mut own = Self::row(zero, &chunk, 1, column);
                for batch in 0..chunk.rows() / BATCH {
                    for offset in 0..BATCH {
                        let row = 1 + batch * BATCH + offset;
                        let below = Self::row(zero, &chunk, row + 1, column);
                        for (plane, &cells) in G::next([&above, &own, &below]).iter().enumerate() {
                            chunk.store(row * PLANES + plane, column, cells);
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
