//! HashLife's base case: steps a window of four leaves, and gives the leaf in its middle.

use teralife_core::{
    Rule,
    quadtree::{Leaves, NodeId, SharedNodes},
    rule::Family,
};

use super::{
    strips::{self, Line},
    table,
};
use crate::kernels::{
    PhaseKernels,
    chunk::{MARGIN, PITCH},
};

/// The lines that a kernel is given: the strips' four, with one above and one below.
const LINES: usize = 6;

#[derive(Default)]
pub struct BaseCase {
    /// Two chunks, between which the generations go back and forth.
    scratch: Vec<AlignedWords>,
    digits: table::Digits,
}

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct AlignedWords([u64; 8]);

/// How far windows are stepped, and by what. The generations are at most half a leaf's side.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub kernels: &'a PhaseKernels,
    pub generations: usize,
    pub is_second_phase: bool,
}

/// The states of four leaves of bytes, row by row.
#[inline(always)]
fn states_of(nodes: &SharedNodes, leaves: [NodeId; 4]) -> [u8; 256] {
    let mut rows = [[0; 2]; 16];
    for (quarter, leaf) in leaves.into_iter().enumerate() {
        let words = [nodes.leaf_part(leaf, 0), nodes.leaf_part(leaf, 1)];
        let half = rows[quarter / 2 * 8..].iter_mut().zip(words.as_flattened());
        half.for_each(|(row, &states)| row[quarter % 2] = states);
    }
    bytemuck::cast(rows)
}

#[inline(always)]
fn add_middle_states(nodes: &mut SharedNodes, states: &[u8; 256]) -> Option<NodeId> {
    let mut rows = [0u64; 8];
    (4..).zip(&mut rows).for_each(|(row, word)| *word = bytemuck::pod_read_unaligned(&states[16 * row + 4..][..8]));
    nodes.add_leaf(rows.as_chunks().0)
}

/// The leaf in the middle of four.
pub fn middle(nodes: &mut SharedNodes, leaves: [NodeId; 4]) -> Option<NodeId> {
    let Leaves::Sliced { planes } = nodes.kind() else { return add_middle_states(nodes, &states_of(nodes, leaves)) };
    let mut middle = [[0; 4]; 8];
    for (plane, words) in middle[..planes as usize].iter_mut().enumerate() {
        let [nw, ne, sw, se] = leaves.map(|leaf| nodes.leaf_part(leaf, plane));
        let low_bytes = 0x00ff_00ff_00ff_00ff;
        let joined = |west: u64, east: u64| west >> 8 & low_bytes | (east & low_bytes) << 8;
        *words = [joined(nw[2], ne[2]), joined(nw[3], ne[3]), joined(sw[0], se[0]), joined(sw[1], se[1])];
    }
    nodes.add_leaf(&middle[..planes as usize])
}

fn line_mut(chunk: &mut [u64], line: usize) -> &mut Line {
    bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut chunk[line * PITCH + MARGIN..][..4]))
}

/// Steps a batch of windows under Life, on a processor that has AVX2. That is faster than a kernel.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn step_life(nodes: &mut SharedNodes, step: Step, windows: &[[NodeId; 4]], middles: &mut [NodeId]) -> Option<()> {
    assert!(step.kernels.simd.has_avx2());
    let mut outcome = None;
    step.kernels.simd.with_three_input_logic(
        #[inline(always)]
        || {
            let mut leaves = [[0; 4]; super::BATCH];
            for (leaf, &[a, b, c, d]) in leaves.iter_mut().zip(windows) {
                let quarters = [nodes.single_leaf(a), nodes.single_leaf(b), nodes.single_leaf(c), nodes.single_leaf(d)];
                // SAFETY: the processor has AVX2.
                *leaf = bytemuck::cast(unsafe { strips::x86::step_life(bytemuck::cast(quarters), step.generations) });
            }
            outcome = nodes.add_single_leaves(&leaves[..windows.len()], middles);
        },
    );
    outcome
}

impl BaseCase {
    /// Steps each window of four leaves, and gives the leaf in its middle.
    #[inline(never)]
    pub fn step_all(
        &mut self,
        nodes: &mut SharedNodes,
        step: Step,
        windows: &[[NodeId; 4]],
        middles: &mut [NodeId],
    ) -> Option<()> {
        #[cfg(target_arch = "x86_64")]
        if step.kernels.is_life && step.kernels.simd.has_avx2() {
            return step_life(nodes, step, windows, middles);
        }
        for (middle, &leaves) in middles.iter_mut().zip(windows) {
            *middle = match (nodes.kind(), Rule::family(&step.kernels.rules[0])) {
                (Leaves::Bytes { .. }, Family::Tree(rule)) => {
                    let simd = step.kernels.simd;
                    let mut states = states_of(nodes, leaves);
                    simd.vectorised(
                        #[inline(always)]
                        || table::step(rule, simd, &mut states, step.generations, &mut self.digits),
                    );
                    add_middle_states(nodes, &states)
                }
                _ => self.step_sliced(nodes, step, leaves),
            }?;
        }
        Some(())
    }

    fn step_sliced(&mut self, nodes: &mut SharedNodes, step: Step, [a, b, c, d]: [NodeId; 4]) -> Option<NodeId> {
        let simd = step.kernels.simd;
        let planes = nodes.kind().planes() as usize;
        let mut middle = [[0; 4]; 8];
        let length = LINES * planes * PITCH + MARGIN;
        self.scratch.resize(2 * length / 8, AlignedWords::default());
        let (mut from, mut to) = bytemuck::cast_slice_mut(&mut self.scratch).split_at_mut(length);
        simd.vectorised(
            #[inline(always)]
            || {
                for plane in 0..planes {
                    let part = |leaf| nodes.leaf_part(leaf, plane);
                    let lines = strips::of_leaves(simd, [part(a), part(b), part(c), part(d)]);
                    for (line, rows) in (1..).zip(lines) {
                        *line_mut(from, line * planes + plane) = rows;
                    }
                }
                for generation in 0..step.generations {
                    for plane in 0..planes {
                        *line_mut(from, plane) = strips::rotated(simd, *line_mut(from, 4 * planes + plane), 7);
                        *line_mut(from, 5 * planes + plane) = strips::rotated(simd, *line_mut(from, planes + plane), 1);
                    }
                    let phase = (generation + usize::from(step.is_second_phase)) % 2;
                    step.kernels.of_range_one(phase).step_windows(from, to, planes, 4, 4);
                    std::mem::swap(&mut from, &mut to);
                }
                for (plane, words) in middle[..planes].iter_mut().enumerate() {
                    let mut lines = [Line::default(); 4];
                    for (line, rows) in (1..).zip(&mut lines) {
                        *rows = *line_mut(from, line * planes + plane);
                    }
                    *words = strips::middle(simd, lines);
                }
            },
        );
        nodes.add_leaf(&middle[..planes])
    }
}
