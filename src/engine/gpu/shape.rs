//! The choices that make a step kernel fast on one device and slow on another. None changes a cell.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{gpu::Gpu, grid::Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Spare bits at each end of a word. Each lets a pass go on for four more generations.
    pub halo: u32,
    /// In a pass.
    pub generations: u32,
    /// Rows in a turn of the main loop.
    pub unroll: u32,
    /// Whether halos come from neighbouring lanes rather than from memory.
    pub subgroups: bool,
    /// Tiles are made short enough to give about this many.
    pub invocations: u32,
}

impl Shape {
    /// For any card that has not been tuned.
    pub const HARDWARE: Self = Self { halo: 1, generations: 4, unroll: 4, subgroups: false, invocations: 1 << 17 };
    /// On a software adapter loads are slow and spills are cheap, so passes are long.
    const SOFTWARE: Self = Self { halo: 3, generations: 12, unroll: 1, subgroups: false, invocations: 1 << 8 };
    const SOFTWARE_SUBGROUPS: Self = Self { halo: 1, generations: 16, subgroups: true, ..Self::SOFTWARE };

    /// Every shape that can ship.
    pub const ALL: [Self; 7] = [
        Self::HARDWARE,
        Self { invocations: 1 << 19, ..Self::HARDWARE },
        Self { halo: 2, generations: 8, unroll: 2, ..Self::HARDWARE },
        Self { generations: 8, unroll: 2, subgroups: true, ..Self::HARDWARE },
        Self { generations: 12, unroll: 2, subgroups: true, ..Self::HARDWARE },
        Self::SOFTWARE,
        Self::SOFTWARE_SUBGROUPS,
    ];

    pub fn default_for(gpu: &Gpu) -> Self {
        match (gpu.is_software(), gpu.has_subgroups()) {
            (false, _) => Self::HARDWARE,
            (true, false) => Self::SOFTWARE,
            (true, true) => Self::SOFTWARE_SUBGROUPS,
        }
    }

    pub fn candidates(gpu: &Gpu) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|shape| !shape.subgroups || gpu.has_subgroups())
    }

    /// In a group of four words.
    pub fn cells(self) -> u32 {
        4 * (32 - 2 * self.halo)
    }

    pub fn groups(self, size: Size) -> u32 {
        size.width().div_ceil(self.cells())
    }

    /// Long tiles waste fewer warm-up rows; short ones fill the device.
    pub fn tile_rows(self, size: Size) -> u32 {
        let filling = u64::from(self.groups(size)) * u64::from(size.height()) / u64::from(self.invocations);
        (filling.clamp(8 * u64::from(self.generations), 256) as u32).next_multiple_of(8)
    }

    /// The same layout with a pass short enough for the registers that `planes` need, and code small enough
    /// for a circuit of `gates` to compile promptly.
    pub fn fitted(self, planes: u32, gates: usize) -> Self {
        let spills_are_cheap = [Self::SOFTWARE, Self::SOFTWARE_SUBGROUPS].contains(&self);
        let generations = if spills_are_cheap { self.generations } else { self.generations / planes };
        let generations = generations.min(640 / gates.max(1) as u32).max(1);
        // An even length lets blinkers count as quiet.
        let generations = if generations > 1 { generations & !1 } else { 1 };
        let unroll = if gates > 40 { self.unroll.min(2) } else { self.unroll };
        Self { generations, unroll: if planes > 4 || gates > 160 { 1 } else { unroll }, ..self }
    }

    /// The same layout, a generation a pass.
    pub fn single(self) -> Self {
        Self { generations: 1, unroll: 1, subgroups: false, ..self }
    }

    /// The cell updates that an invocation keeps in a turn of the main loop, on average over a board.
    pub fn updates_per_iteration(self, size: Size) -> f64 {
        let rows = self.tile_rows(size);
        let turns = (rows + 2 * self.generations).div_ceil(self.unroll);
        let columns = f64::from(size.width()) / f64::from(self.groups(size) + 2);
        let lanes = if self.subgroups { 30.0 / 32.0 } else { 1.0 };
        columns * f64::from(rows * self.generations) / f64::from(turns) * lanes
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generations, unroll, invocations, .. } = self;
        let kind = if self.subgroups { "subgroup" } else { "portable" };
        f.pad(&format!("{kind} {}x{generations}, unroll {unroll}, fill {invocations}", self.cells()))
    }
}
