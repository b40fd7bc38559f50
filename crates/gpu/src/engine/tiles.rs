//! How a board is cut into tiles. `shaders/step/tiles.wgsl` explains slots and the flags, whose values must match.

use std::ops::Range;

use teralife_core::{Area, Size};

use crate::device::DispatchSize;

pub const STILL: u32 = 1;
pub const REPEATS: u32 = 2;
pub const MIRRORED: u32 = 4;
pub const COUNTED: u32 = 8;

/// The most tiles that one workgroup lists. Its other two invocations take the slots beside those tiles.
pub const TILES_IN_PART: u32 = 62;
/// The bytes before a list's slots: the size of its dispatch, its length, and the length of the slice's earlier lists.
pub const LIST_HEAD: u64 = 20;
const FOLD: u32 = 32768;

#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    /// A tile's size, in cells.
    pub width: u32,
    pub height: u32,
    /// The board's size, in tiles.
    pub across: u32,
    pub down: u32,
}

impl Tiling {
    pub fn new(size: Size, width: u32, height: u32) -> Self {
        Self { width, height, across: size.width().div_ceil(width), down: size.height().div_ceil(height) }
    }

    pub fn count(self) -> u64 {
        u64::from(self.across) * u64::from(self.down)
    }

    /// The rows of tiles that an area touches.
    pub fn rows_of(self, area: Area) -> Range<u32> {
        area.top / self.height..area.bottom().div_ceil(self.height)
    }

    pub fn parts_in_row(self) -> u32 {
        self.across.div_ceil(TILES_IN_PART)
    }

    /// The most slots that a row of tiles has: in a list if `is_listed`, or else in the band itself.
    pub fn slots_in_row(self, is_listed: bool) -> u32 {
        self.across + 2 * if is_listed { self.parts_in_row() } else { 1 }
    }

    /// The most slots that a pass can have.
    pub fn slots(self) -> u64 {
        u64::from(self.slots_in_row(true)) * u64::from(self.down)
    }
}

/// The size of a dispatch of `workgroups`, folded into rows as `unfolded` in `shaders/step/tiles.wgsl` expects.
pub fn folded(workgroups: u32) -> DispatchSize {
    DispatchSize::Workgroups { across: workgroups.min(FOLD), down: workgroups.div_ceil(FOLD) }
}
