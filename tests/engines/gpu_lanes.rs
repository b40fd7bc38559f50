//! The lanes that a card's kernel takes on a board that only just fills the card.

use teralife_core::{Area, Edges, SLICE, Soup, dense::Grid};
use teralife_gpu::{
    device::Maker,
    engine::{GpuGrid, GpuOptions, KernelConfig},
};
use teralife_testing::{gpu, spec};

/// A pass of 8 generations over every tile has 512 rows of tiles, each with 32 tiles and two ghosts.
const SLOTS_IN_PASS: u64 = 512 * 34;

/// The slots that are stepped for a small soup, in `runs` runs of `passes` passes each.
fn stepped_slots(skip_quiet: bool, runs: u64, passes: u64) -> u64 {
    let config = KernelConfig::for_maker(Maker::Nvidia);
    let options = GpuOptions { skip_quiet, longest_slices: true, ..GpuOptions::new(config) };
    let mut grid = GpuGrid::new(&gpu(), spec("4096", "Life", Edges::Wrap), options).unwrap();
    let patch = Area::new(1000, 2000, 60, 60);
    grid.fill_part(patch, patch, Soup::new(0.5, 1)).unwrap();
    for _ in 0..runs {
        assert_eq!(grid.advance(8 * passes, SLICE).unwrap(), 8 * passes, "a run is one slice");
    }
    grid.stepped_slots()
}

#[test]
fn a_dense_pass_steps_every_slot() {
    assert_eq!(stepped_slots(false, 1, 2), 2 * SLOTS_IN_PASS);
}

#[test]
fn a_quiet_board_has_a_list_for_every_pass_and_all_the_lists_are_counted() {
    let in_one_slice = stepped_slots(true, 1, 20);
    assert!((20 * 9..SLOTS_IN_PASS / 2).contains(&in_one_slice), "{in_one_slice}");
    assert_eq!(stepped_slots(true, 20, 1), in_one_slice);
    assert_eq!(stepped_slots(true, 4, 5), in_one_slice);
}
