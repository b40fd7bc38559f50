//! The choices that make a step kernel fast on one device and slow on another. No choice changes the resulting cells.

use std::fmt;

use teralife_core::{
    Size,
    rule::table::circuit::{Circuit, Logic},
};

use crate::device::{Gpu, Maker};

/// How an invocation gets the cells to the left and right of its own. `step_files` gives the shader for each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    /// The cells come from the neighbouring lanes of the subgroup, in every generation. Words have no halo.
    Shuffled,
    /// The cells are in a halo that is loaded with the invocation's own cells and lasts the whole pass.
    Loaded,
    /// An invocation holds a whole row of a board that fits one workgroup.
    Resident,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelConfig {
    pub sides: Sides,
    /// The spare bits at each end of a word. Each bit lets a pass run four generations without the groups beside it.
    pub halo: u32,
    /// The number of generations in a whole pass.
    pub generations: u32,
    /// How many groups of cells an invocation's registers can hold, on top of the kernel's other variables.
    pub capacity: u32,
    /// The number of rows that one turn of the main loop steps.
    pub unroll: u32,
    pub logic: Logic,
    /// Roughly the fewest invocations that keep the device busy.
    pub invocations: u32,
}

impl KernelConfig {
    /// Shuffles are cheap, any three-input function is one instruction, and 255 registers hold 16 generations.
    const NVIDIA: Self = Self {
        sides: Sides::Shuffled,
        halo: 0,
        generations: 16,
        capacity: 36,
        unroll: 2,
        logic: Logic::ThreeInput,
        invocations: 1 << 14,
    };
    /// A shuffle across a wave of 64 takes several instructions, so halos are cheaper. There are 256 registers.
    const AMD: Self = Self { capacity: 36, invocations: 1 << 14, ..Self::PORTABLE };
    /// Subgroups of 32 with cheap shuffles, and 128 registers. Eight generations balance an M1's lanes and memory.
    const APPLE: Self =
        Self { generations: 8, capacity: 19, logic: Logic::TwoInput, invocations: 1 << 13, ..Self::NVIDIA };
    /// Needs no subgroups. It suits Intel too, whose subgroups are 8 wide here, so a quarter of lanes would only lend.
    pub const PORTABLE: Self = Self { sides: Sides::Loaded, halo: 2, unroll: 4, ..Self::APPLE };
    /// The plainest configuration, for a driver that gets the others wrong.
    pub const PLAIN: Self = Self { halo: 1, generations: 4, unroll: 1, ..Self::PORTABLE };
    /// On a software adapter loads are slow and spills are cheap, so passes are long.
    const SOFTWARE: Self = Self { generations: 16, capacity: u32::MAX, invocations: 1 << 8, ..Self::APPLE };
    const SOFTWARE_PORTABLE: Self =
        Self { sides: Sides::Loaded, halo: 3, generations: 12, unroll: 1, ..Self::SOFTWARE };

    /// Every configuration that can be chosen, apart from the results of [`Self::resident`].
    pub const ALL: [Self; 11] = [
        Self::NVIDIA,
        Self { invocations: 1 << 16, ..Self::NVIDIA },
        Self { generations: 12, ..Self::NVIDIA },
        Self::APPLE,
        Self { generations: 12, capacity: 36, invocations: 1 << 14, ..Self::APPLE },
        Self::AMD,
        Self { invocations: 1 << 16, ..Self::AMD },
        Self::PORTABLE,
        Self::PLAIN,
        Self::SOFTWARE,
        Self::SOFTWARE_PORTABLE,
    ];

    /// The configuration that a maker's cards get before any tuning.
    pub fn for_maker(maker: Maker) -> Self {
        match maker {
            Maker::Nvidia => Self::NVIDIA,
            Maker::Amd => Self::AMD,
            Maker::Apple => Self::APPLE,
            Maker::Intel | Maker::Other => Self::PORTABLE,
        }
    }

    pub fn default_for(gpu: &Gpu) -> Self {
        let (best, without_subgroups) = if gpu.is_software() {
            (Self::SOFTWARE, Self::SOFTWARE_PORTABLE)
        } else {
            (Self::for_maker(gpu.maker()), Self::PORTABLE)
        };
        if best.runs_on(gpu) { best } else { without_subgroups }
    }

    /// The configurations worth trying on `gpu`. A card gets none made for software, as its registers would spill.
    pub fn candidates(gpu: &Gpu) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|config| config.runs_on(gpu) && (gpu.is_software() || !config.is_for_software()))
    }

    fn is_for_software(self) -> bool {
        self.capacity == u32::MAX
    }

    fn runs_on(self, gpu: &Gpu) -> bool {
        !self.uses_subgroups() || gpu.has_subgroups()
    }

    pub fn uses_subgroups(self) -> bool {
        self.sides == Sides::Shuffled
    }

    /// The configuration that steps a whole board in one workgroup, if the board fits a workgroup on every device.
    pub fn resident(self, size: Size, planes: u32) -> Option<Self> {
        let config = Self { sides: Sides::Resident, halo: 1, generations: 1, unroll: 1, ..self };
        let groups_in_row = u64::from(config.groups(size)) * u64::from(planes);
        let bytes = 16 * groups_in_row * u64::from(Self::resident_rows(size));
        // A software adapter's barriers are so slow that tiles win from a smaller size of board.
        let most_bytes = if self.is_for_software() { 6 << 10 } else { 16 << 10 };
        (size.height() <= 256 && groups_in_row <= 8 && bytes <= most_bytes).then_some(config)
    }

    /// The number of invocations in the workgroup of a resident kernel: one for each row, rounded up.
    pub fn resident_rows(size: Size) -> u32 {
        size.height().next_multiple_of(32)
    }

    /// The number of cells in a group of four words.
    pub fn cells(self) -> u32 {
        4 * (32 - 2 * self.halo)
    }

    pub fn groups(self, size: Size) -> u32 {
        size.width().div_ceil(self.cells())
    }

    /// The invocations that fill a small card. With fewer, a pass gets no faster on any card.
    pub fn least_filling(self) -> u32 {
        if self.is_for_software() { self.invocations } else { self.invocations / 4 }
    }

    /// The rows that each invocation would have if the board just filled the device.
    fn rows_each(self, size: Size) -> u64 {
        u64::from(self.groups(size)) * u64::from(size.height()) / u64::from(self.invocations)
    }

    /// This configuration, with shorter passes if the board is too small to fill a card with tall tiles.
    pub fn for_board(self, size: Size) -> Self {
        let longest = match self.rows_each(size) {
            _ if self.is_for_software() => self.generations,
            rows if rows < self.generations.into() => 8,
            // Short tiles spend much of a long pass on warming up. On an H100, 12 generations beat 16 at 16384x16384.
            ..=128 => 12,
            _ => self.generations,
        };
        Self { generations: self.generations.min(longest), ..self }
    }

    /// A tile's height, for passes of this configuration's length.
    pub fn tile_rows(self, size: Size) -> u32 {
        self.tile_rows_for(size, self.generations)
    }

    /// A tile's height, for a pass that reaches `reach` cells. Tall tiles waste fewer rows on warming up, and short
    /// ones leave less of a card idle as a pass ends. The square root balances the two losses. A software adapter's few
    /// cores are never idle for long.
    pub fn tile_rows_for(self, size: Size, reach: u32) -> u32 {
        let rows_each = self.rows_each(size);
        // Tiles of under four rows would mostly be overheads.
        let least = u64::from(reach.max(4));
        let rows = if self.is_for_software() {
            rows_each.max(8 * least).min(256)
        } else {
            (4 * least * rows_each).isqrt().min(rows_each).clamp(least, 512)
        };
        // Round down to whole turns of the main loop.
        (rows as u32 / 4 * 4).max(reach)
    }

    /// This configuration with a pass short enough that the circuit's planes fit the registers, and with code small
    /// enough to compile promptly.
    pub fn for_circuit(self, circuit: &Circuit, ages: bool) -> Self {
        let planes = circuit.outputs.len() as u32;
        let cost = match self.logic {
            Logic::TwoInput | Logic::FewestTwoInput => circuit.gates(),
            Logic::ThreeInput => 2 * circuit.fused().functions(),
        };
        // Each generation keeps two rows, one of them as a single plane if the rule ages. Three more are in transit.
        let held = (self.capacity.saturating_sub(3 * planes) / (planes + if ages { 1 } else { planes })).max(2);
        let generations = self.generations.min(held).min(640 / cost.max(1) as u32);
        // An even length lets blinkers count as quiet.
        let generations = if generations > 1 { generations & !1 } else { 1 };
        let unroll = match cost {
            _ if planes > 4 => 1,
            // Unrolled to two rows, Star Wars spills registers on NVIDIA, where memory limits its speed anyway.
            25.. if ages && planes > 1 && self.logic == Logic::ThreeInput => 1,
            0..=40 => self.unroll,
            41..=160 => self.unroll.min(2),
            _ => 1,
        };
        Self { generations, unroll, ..self }
    }

    /// This layout with one generation a pass. Memory limits such a pass, so a card loads several rows at a time.
    pub fn single(self, planes: u32) -> Self {
        let unroll = if self.unroll == 1 { 1 } else { (4 / planes).max(1) };
        let sides = if self.sides == Sides::Resident { Sides::Loaded } else { self.sides };
        Self { sides, generations: 1, unroll, ..self }
    }

    /// This layout for a range rule's own kernel, which loads the groups beside its own and steps a row a turn.
    pub fn for_range(self) -> Self {
        Self { sides: Sides::Loaded, generations: 1, unroll: 1, ..self }
    }

    /// How many rows are loaded ahead of use. In a long pass one is enough, as stepping a row outlasts a load.
    pub fn rows_ahead(self) -> u32 {
        if self.generations == 1 { self.unroll } else { 1 }
    }

    /// The useful cell updates that an invocation makes in a turn of the main loop, averaged over a board with tiles of
    /// `tile_rows` rows, in a pass that reaches `reach` cells. Subgroups are taken to be 32 wide.
    pub fn updates_per_iteration(self, size: Size, tile_rows: u32, reach: u32) -> f64 {
        let turns = size.height().div_ceil(tile_rows) * (tile_rows + 2 * reach).div_ceil(self.unroll);
        let slots = self.groups(size) + 2;
        let lanes = if self.uses_subgroups() { 30.0 / 32.0 } else { 1.0 };
        size.cells() as f64 * f64::from(self.generations) / (f64::from(turns) * f64::from(slots)) * lanes
    }

    /// The fields that a kernel's code depends on, for a rule of one plane.
    pub fn code(self) -> (Sides, u32, u32, u32, Logic) {
        (self.sides, self.halo, self.generations, self.unroll, self.logic)
    }
}

/// `tuning.json` stores a configuration under this text.
impl fmt::Display for KernelConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generations, unroll, invocations, .. } = self;
        let kind = match self.sides {
            Sides::Shuffled => "subgroup",
            Sides::Loaded => "portable",
            Sides::Resident => return f.pad("one workgroup"),
        };
        let logic = if self.logic == Logic::ThreeInput { ", three-input" } else { "" };
        f.pad(&format!("{kind} {}x{generations}, unroll {unroll}, fill {invocations}{logic}", self.cells()))
    }
}
