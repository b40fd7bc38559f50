//! Kernels that are generated as x86-64 machine code while the program runs, so that any rule's circuit is as fast as a
//! named rule's. The circuit is unrolled down a column (`steps`), given registers (`registers`) and assembled (`x86`).

mod registers;
mod steps;
#[cfg(test)]
mod tests;
mod x86;

use std::{error::Error, mem::MaybeUninit};

use memmap2::{Mmap, MmapMut};
use teralife_core::rule::table::circuit::Circuit;

use super::chunk::{MARGIN, PITCH, ROWS};

pub use steps::Sides;

/// The most vectors that a kernel may have spilled at once.
const SPILL_SLOTS: usize = 256;
/// A circuit of up to this many gates is unrolled for a long column. More would not fit the instruction cache.
const FEW_GATES: usize = 48;
/// The most rows that a generation of a wide tile's pass steps: all of its window but the first and the last.
const LONG_COLUMN: usize = 46;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vectors {
    Avx2,
    Avx512,
}

impl Vectors {
    fn words(self) -> usize {
        if self == Self::Avx2 { 4 } else { 8 }
    }

    fn program(self, circuit: &Circuit, sides: Sides, rows: usize) -> registers::Program {
        let registers = if self == Self::Avx2 { 16 } else { 32 };
        registers::allocate(&steps::unroll(circuit, self == Self::Avx512, sides, rows), registers)
    }
}

#[repr(align(64))]
struct Spills(#[expect(dead_code, reason = "the machine code reads it")] [[u64; 8]; SPILL_SLOTS]);

type Entry = unsafe extern "sysv64" fn(from: *const u64, to: *mut u64, rows: usize, spills: *mut Spills);

pub struct Generated {
    code: Mmap,
    vectors: Vectors,
    planes: usize,
    /// The most rows that one call of the code steps.
    rows: usize,
}

impl Generated {
    /// Compiles a circuit whose lines are columns. This fails where the system forbids making memory executable.
    ///
    /// # Safety
    /// The processor has the `vectors`.
    pub unsafe fn new(circuit: &Circuit, vectors: Vectors, sides: Sides) -> Result<Self, Box<dyn Error>> {
        let rows = if sides == Sides::Apart && circuit.gates() <= FEW_GATES { LONG_COLUMN } else { ROWS };
        let program = vectors.program(circuit, sides, rows);
        if program.spill_slots > SPILL_SLOTS {
            return Err("the circuit is too large".into());
        }
        let bytes = x86::assemble(&program, vectors)?;
        let mut code = MmapMut::map_anon(bytes.len())?;
        code.copy_from_slice(&bytes);
        Ok(Self { code: code.make_exec()?, vectors, planes: circuit.outputs.len(), rows })
    }

    /// Steps an even number of `rows` of `words` words. The lines are laid out as a `Chunk`'s are.
    pub fn step(&self, from: &[u64], to: &mut [u64], rows: usize, words: usize) {
        let row_words = self.planes * PITCH;
        let reach = (rows + 2) * row_words + MARGIN;
        assert!(rows.is_multiple_of(2) && words <= PITCH - MARGIN && from.len().min(to.len()) >= reach);
        let mut spills = MaybeUninit::uninit();
        // SAFETY: `x86::assemble` made a function of this type at `ENTRY`, with instructions that the processor has. It
        // reads `rows + 2` rows of one column of vectors and a word on each side, and writes `rows` rows of the column,
        // all of which the assertion puts within the slices. It writes each spill slot before reading it.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.code.as_ptr().add(x86::ENTRY));
            let mut column = MARGIN;
            while column < MARGIN + words {
                let mut first = 0;
                while first < rows {
                    let at = first * row_words + column;
                    entry(
                        from.as_ptr().add(at),
                        to.as_mut_ptr().add(at),
                        self.rows.min(rows - first),
                        spills.as_mut_ptr(),
                    );
                    first += self.rows;
                }
                column += self.vectors.words();
            }
        }
    }
}
