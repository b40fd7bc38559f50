//! Takes fields through a pass. The windows of all of them are laid end to end on one tape, which is folded into as many
//! lanes as the widest vector has words, so that the kernels step full vectors however few fires each field has.

use std::time::Duration;

use teralife_core::{Area, Cell, Rule};

use super::{Field, PASS, changes, field::BYTES};
use crate::kernels::{
    PhaseKernels, Simd,
    chunk::{BATCH, MARGIN, PITCH},
};

const LANES: usize = 8;
const HALO: usize = PASS as usize;
/// The bits of a window that a pass gets right.
const KEPT: u64 = u64::MAX << (2 * PASS) >> PASS;
const KEPT_WIDTH: u32 = 64 - 2 * PASS;

/// One plane of one row of the lanes, laid out as a line of a chunk is.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u64; PITCH]);

struct Window {
    field: usize,
    /// The window's first byte in each line, and the rows that may change. It has a halo above and below them.
    byte: usize,
    top: usize,
    rows: usize,
}

/// Rows of a window that lie together in a lane, with a halo of their own.
struct Piece {
    lane: usize,
    /// The lane's row at which the piece's halo starts.
    start: usize,
    rows: usize,
}

pub struct FieldStepper {
    kernels: PhaseKernels,
    windows: Vec<Window>,
    pieces: Vec<Piece>,
    /// Two sets of lanes, between which the generations go back and forth.
    lanes: Vec<Line>,
    spare_lanes: Vec<Line>,
    differences: Vec<u64>,
}

#[inline(always)]
fn word_at(line: &mut [u8; BYTES], byte: usize) -> &mut [u8; 8] {
    &mut line[byte..].as_chunks_mut().0[0]
}

impl FieldStepper {
    /// A stepper for a rule on the plane, if the rule has range 1.
    pub fn new(rule: Rule, simd: Simd) -> Option<Self> {
        let kernels = Some(PhaseKernels::new(simd, rule.phases_on_plane())).filter(PhaseKernels::are_of_range_one)?;
        Some(Self {
            kernels,
            windows: Vec::new(),
            pieces: Vec::new(),
            lanes: Vec::new(),
            spare_lanes: Vec::new(),
            differences: Vec::new(),
        })
    }

    /// Moves on to faster kernels, once the rule has been stepped for the time `worked`.
    pub fn improve(&mut self, worked: Duration) {
        self.kernels.improve(worked, false);
    }

    /// Steps each field by a pass, from an even generation. Each must [have room](Field::has_room).
    pub fn step(&mut self, fields: &mut [Field]) {
        let Some(planes) = fields.first().map(|field| field.planes) else { return };
        self.kernels.simd.vectorised(
            #[inline(always)]
            || if planes == 1 { self.pass(fields, 1) } else { self.pass(fields, planes) },
        );
    }

    #[inline(always)]
    fn pass(&mut self, fields: &mut [Field], planes: usize) {
        let tape = self.list_windows(fields);
        if tape == 0 {
            return;
        }
        // A lane may end in a gap that is too short for a piece, or else cuts a window, which then needs two more halos.
        let height = (tape.div_ceil(LANES) + 2 * HALO).next_multiple_of(2);
        for lanes in [&mut self.lanes, &mut self.spare_lanes] {
            let lines = (height + BATCH) * planes + 2;
            lanes.resize(lanes.len().max(lines), bytemuck::Zeroable::zeroed());
        }
        self.gather(fields, planes, height);
        let mut from: &mut [u64] = bytemuck::cast_slice_mut(&mut self.lanes);
        // Lines are an even number of cache lines long, so this puts the spare lanes into the other half of the cache.
        let mut to = &mut bytemuck::cast_slice_mut(&mut self.spare_lanes)[LANES..];
        for generation in 0..HALO {
            let above = generation * planes * PITCH;
            let rows = height - 2 * generation - 2;
            self.kernels.of_range_one(generation % 2).step_windows(
                &from[above..],
                &mut to[above..],
                planes,
                rows,
                LANES,
            );
            std::mem::swap(&mut from, &mut to);
        }
        self.scatter(fields, planes);
    }

    /// Turns the fields' changes into windows, and gives their rows with their halos.
    #[inline(always)]
    fn list_windows(&mut self, fields: &mut [Field]) -> usize {
        self.windows.clear();
        let mut tape = 0;
        for (number, field) in fields.iter_mut().enumerate() {
            for change in field.changes.drain(..) {
                let mut left = changes::window_left(change.left);
                loop {
                    let rows = change.height as usize + 2 * HALO;
                    self.windows.push(Window {
                        field: number,
                        byte: left as usize / 8,
                        top: change.top as usize - HALO,
                        rows,
                    });
                    tape += rows + 2 * HALO;
                    left += KEPT_WIDTH;
                    // Only an edit can be too wide for one window.
                    if left >= change.right() {
                        break;
                    }
                }
            }
        }
        tape
    }

    #[inline(always)]
    fn gather(&mut self, fields: &mut [Field], planes: usize, height: usize) {
        self.pieces.clear();
        let [mut lane, mut start] = [0, 0];
        for window in &self.windows {
            let lines: &mut [[u8; BYTES]] = bytemuck::cast_slice_mut(&mut fields[window.field].lines);
            let byte = window.byte.min(BYTES - 8);
            let mut done = 0;
            while done < window.rows {
                if start + 2 * HALO >= height {
                    [lane, start] = [lane + 1, 0];
                }
                let rows = (window.rows - done).min(height - start - 2 * HALO);
                let count = (rows + 2 * HALO) * planes;
                let from = &mut lines[(window.top + done - HALO) * planes..][..count];
                assert!(lane < LANES);
                for (to, from) in self.lanes[start * planes..][..count].iter_mut().zip(from) {
                    to.0[MARGIN + lane] = u64::from_le_bytes(*word_at(from, byte));
                }
                self.pieces.push(Piece { lane, start, rows });
                start += rows + 2 * HALO;
                done += rows;
            }
        }
    }

    /// Writes the windows back. Where two overlap, the second finds nothing left to change, so the boxes come apart.
    #[inline(always)]
    fn scatter(&mut self, fields: &mut [Field], planes: usize) {
        let mut pieces = self.pieces.iter();
        for window in &self.windows {
            let field = &mut fields[window.field];
            let lines: &mut [[u8; BYTES]] = bytemuck::cast_slice_mut(&mut field.lines);
            let byte = window.byte.min(BYTES - 8);
            let length = window.rows + changes::PADDING;
            self.differences.resize(self.differences.len().max(length), 0);
            let differences = &mut self.differences[..length];
            *differences[window.rows..].first_chunk_mut().expect("there is room") = [0; changes::PADDING];
            let mut done = 0;
            while done < window.rows
                && let Some(&Piece { lane, start, rows }) = pieces.next()
            {
                let from = self.lanes[(start + HALO) * planes..][..rows * planes].chunks_exact(planes);
                let to = lines[(window.top + done) * planes..][..rows * planes].chunks_exact_mut(planes);
                for ((from, to), differences) in from.zip(to).zip(&mut differences[done..done + rows]) {
                    *differences = from.iter().zip(to).fold(0, |any, (from, to)| {
                        let word = word_at(to, byte);
                        let old = u64::from_le_bytes(*word);
                        let difference = (old ^ from.0[MARGIN + lane % LANES]) & KEPT;
                        *word = (old ^ difference).to_le_bytes();
                        any | difference
                    });
                }
                done += rows;
            }
            changes::add_all(&mut field.changes, differences, Cell::new(8 * window.byte as u32, window.top as u32));
        }
        for field in fields {
            field.reach = field.changes.iter().copied().chain(field.reach).reduce(Area::union);
        }
    }
}
