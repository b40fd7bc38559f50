//! Counts the lanes that an NVIDIA card launches while a soup turns to ash, as a share of a dense run's.
//!
//! The card's own kernels, tiles and lists run on whatever adapter there is, and the device adds up its lists. Slices
//! are as long as on the fastest card, which is the worst case: the host learns late that lists have begun to pay.

mod common;

use common::{at_most, spec};
use teralife_core::{Edges, SLICE, Soup, dense::Grid};
use teralife_gpu::{
    device::{Gpu, Maker},
    engine::{GpuGrid, GpuOptions, KernelConfig},
};

const GENERATIONS: u64 = 30_000;
/// A card's workgroup of 64 lanes is two subgroups, and the first and last lane of each only lend their cells.
const SLOTS_IN_WORKGROUP: u64 = 60;

/// The slots that a run of the soup steps, and its passes.
fn slots_and_passes(gpu: &Gpu, edges: Edges, skip_quiet: bool, generations: u64) -> (u64, u64) {
    let spec = spec("4096", "Life", edges);
    let config = KernelConfig::for_maker(Maker::Nvidia);
    let options = GpuOptions { skip_quiet, longest_slices: true, ..GpuOptions::new(config) };
    let mut grid = GpuGrid::new(gpu, spec, options).unwrap();
    grid.fill_part(spec.area(), spec.area(), Soup::new(0.5, 1)).unwrap();
    let mut left = generations;
    while left > 0 {
        left -= grid.advance(left, SLICE).unwrap();
    }
    (grid.stepped_slots(), generations.div_ceil(grid.info().pass_length.into()))
}

fn main() {
    let gpu = Gpu::open(None).unwrap();
    for edges in [Edges::Dead, Edges::Wrap] {
        // Every dense pass is the same, so a few give the count for all.
        let (dense_slots, dense_passes) = slots_and_passes(&gpu, edges, false, 16);
        let (slots, passes) = slots_and_passes(&gpu, edges, true, GENERATIONS);
        let dense = passes * (dense_slots / dense_passes).div_ceil(SLOTS_IN_WORKGROUP);
        // At worst, every pass ends with a workgroup that is all but empty.
        let skipping = slots / SLOTS_IN_WORKGROUP + passes;
        println!("{edges} edges: {} lanes, against {} for every cell", 64 * skipping, 64 * dense);
        at_most("their share, in per cent", 100.0 * skipping as f64 / dense as f64, 33.3);
    }
}
