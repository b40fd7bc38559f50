//! The structs that kernels are given. A test compares each with its namesake in WGSL.

use bytemuck::{Pod, Zeroable};
use teralife_core::{Area, Isometry, Topology, rule::table::TableRule};

macro_rules! uniforms {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Pod, Zeroable)]
            pub struct $name { $(pub $field: $type),* }

            #[cfg(test)]
            impl $name {
                pub const OFFSETS: &[(&str, usize)] = &[$((stringify!($field), std::mem::offset_of!($name, $field))),*];
            }
        )*
    };
}

uniforms! {
    Band { width: u32, height: u32, joins: u32, planes: u32, top: u32, rows: u32, ghost_rows: u32, pitch: u32 }
    Pass { band: Band, tile_rows: u32, first: u32, end: u32, listed: u32, generations: u32 }
    ResidentPass { band: Band, generations: u32 }
    Listing { band: Band, tile_rows: u32, calming: u32, lenders: u32, tiles_in_part: u32, slots_in_workgroup: u32 }
    RuleData { table: [u32; 16], counts: [u32; 2], counting: u32, states: u32 }
    Crossing { across: [i32; 2], down: [i32; 2], offset: [i32; 2], is_joined: u32, padding: u32 }
    Joins { own: Band, source: Band, crossings: [Crossing; 4] }
    Gutters { band: Band, board: [u32; 2], slot: [u32; 2], gutter: u32 }
    Slab {
        band: Band, top: u32, rows: u32, reach: u32, margin: u32, pitch: u32, layers: u32, tile_rows: u32, choice: u32,
        side: u32
    }
    SoupArgs { whole: [u32; 4], keys: [u32; 2], threshold: [u32; 2], symmetry: u32, doublings: u32 }
    WriteArgs { stride: u32, over: u32 }
    CopyArgs { band: Band, corner: [i32; 2], across: [i32; 2], down: [i32; 2], states: u32, planes: u32 }
    ShadeArgs { blocks: [u32; 4], level: u32, measure: u32 }
    StatsArgs { tile_rows: u32, first_sum: u32, sums: u32, has_flags: u32 }
    Tally { population: u32, not_left: u32, not_top: u32, right: u32, bottom: u32, hash: [u32; 2] }
}

pub fn area(area: Area) -> [u32; 4] {
    [area.left, area.top, area.width, area.height]
}

/// The topology as the bit flags of [`Band::joins`], which `shaders/layout.wgsl` explains.
pub fn joins(topology: Topology) -> u32 {
    u32::from(topology.joins_sides())
        | u32::from(topology.joins_top_and_bottom()) << 1
        | u32::from(!topology.is_straight()) << 2
}

impl Crossing {
    pub fn new(isometry: Option<Isometry>) -> Self {
        let Some(Isometry { across, down, offset }) = isometry else { return Self::zeroed() };
        let [across, down, offset] = [across, down, offset].map(|pair| pair.map(|number| number as i32));
        Self { across, down, offset, is_joined: 1, padding: 0 }
    }
}

impl Band {
    /// The number of lines (planes of rows) in the band, leaving out the ghost rows.
    pub fn lines(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.planes)
    }

    /// The number of groups in the ghost rows above and below the band.
    pub fn ghost_groups(&self) -> u64 {
        2 * u64::from(self.ghost_rows) * u64::from(self.planes) * u64::from(self.pitch)
    }

    pub fn area(&self) -> Area {
        Area::new(0, self.top, self.width, self.rows)
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.rows + 2 * self.ghost_rows) * u64::from(self.planes) * u64::from(self.pitch) * 16
    }
}

impl RuleData {
    pub fn new(rule: &TableRule) -> Self {
        let counts = rule.moore_counts();
        Self {
            table: bytemuck::cast(rule.table.0),
            counts: counts.map_or([0; 2], |counts| [counts.birth.into(), counts.survival.into()]),
            counting: counts.is_some().into(),
            states: rule.states.into(),
        }
    }
}
