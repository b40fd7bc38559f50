//! Sums cells into square blocks, a byte each, for drawing. `shaders/cells/shade.wgsl` does so on a GPU.

use super::{Area, Bitmap, Bounds, Coord, bits};

/// What a block's byte says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// At level 0, the cell's state. At higher levels, the share of cells that are not dead, in 255ths and rounded up.
    Density,
    /// A hash of the block's cells, for level 4 and up. It is comparable only for one block on one engine.
    Signature,
}

/// A rectangle of blocks of `2^level` cells a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    pub level: u32,
    /// The rectangle, counted in blocks. Its left and width are multiples of 4, so that rows are whole words.
    pub area: Area,
    pub measure: Measure,
}

impl Blocks {
    /// The highest level, at which the plane is 16 blocks across.
    pub const TOP_LEVEL: u32 = 58;

    /// The blocks that hold `cells`, counted from the corner of `frame`. The frame holds the cells, and is less than
    /// 2^31 blocks across.
    pub fn covering(cells: Bounds, frame: Bounds, level: u32) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            let span = cells.spans()[axis];
            let offset = |place: i64| place.abs_diff(frame.spans()[axis].start);
            (offset(span.start) >> level) as u32..offset(span.end).div_ceil(1 << level) as u32
        });
        let columns = columns.start / 4 * 4..columns.end.next_multiple_of(4);
        Self { level, area: Area::spanning(columns, rows), measure: Measure::Density }
    }

    /// The cells that the blocks cover, if they are counted from `corner`.
    pub fn bounds(self, corner: Coord) -> Bounds {
        let Area { left, top, width, height } = self.area;
        let scaled = |blocks: u32| u64::from(blocks).saturating_mul(1 << self.level);
        let corner =
            Coord::new(corner.x.saturating_add_unsigned(scaled(left)), corner.y.saturating_add_unsigned(scaled(top)));
        Bounds::at(corner, scaled(width), scaled(height))
    }

    /// The cells of `frame` that the blocks cover.
    pub fn cells(self, frame: Bounds) -> Option<Bounds> {
        self.bounds(frame.corner()).intersect(frame)
    }
}

/// The [`Measure::Density`] of a block above level 0 that has `count` cells that are not dead.
#[inline]
pub fn density_shade(count: u128, level: u32) -> u8 {
    (count * 255).div_ceil(1 << (2 * level)) as u8
}

impl Bitmap {
    /// Fills `shades` with a row of blocks, from block `left` on.
    pub fn shade_row(&self, level: u32, left: u32, row: u32, shades: &mut [u8]) {
        let side = 1u32 << level;
        let first = i64::from(left) << level;
        let rows = row << level..self.height().min((row + 1) << level);
        if level == 0 {
            return self.states_row(first, row, shades);
        }
        let shade = |count: u64| ((count * 255 + (1 << (2 * level)) - 1) >> (2 * level)) as u8;
        let per_word = (64 >> level).max(1);
        for (column, shades) in (first..).step_by(side.max(64) as usize).zip(shades.chunks_mut(per_word)) {
            if level > 4 {
                for (start, byte) in (column..).step_by(side as usize).zip(shades) {
                    let columns = (start..start + i64::from(side)).step_by(64);
                    let words = columns.flat_map(|column| rows.clone().map(move |row| self.occupied(row, column)));
                    *byte = shade(words.map(|word| u64::from((word & bits::low(side)).count_ones())).sum());
                }
                continue;
            }
            // Even and odd blocks are summed apart, which gives each count twice its block's width in bits.
            let mut even = 0;
            let mut odd = 0;
            let fields = FIELDS[level as usize];
            for row in rows.clone() {
                let halve = |word: u64, step: u32| {
                    (word & FIELDS[step as usize]) + (word >> (1 << step) & FIELDS[step as usize])
                };
                let counts = (0..level).fold(self.occupied(row, column), halve);
                even += counts & fields;
                odd += counts >> side & fields;
            }
            for (block, byte) in (0..).zip(shades) {
                let counts = if block % 2 == 0 { even } else { odd };
                *byte = shade(counts >> (block / 2 * 2 * side) & bits::low(2 * side));
            }
        }
    }

    /// Fills `signatures` with the [`Measure::Signature`] of each block in a row of blocks, from block `left` on.
    pub fn signature_row(&self, level: u32, left: u32, row: u32, signatures: &mut [u8]) {
        // Each 16 columns are hashed as one lane, so that the compiler can hash many lanes at once.
        let lanes_in_block = 1 << (level - 4);
        let mut lanes = vec![0u16; signatures.len() * lanes_in_block];
        for row in row << level..self.height().min((row + 1) << level) {
            for plane in 0..self.planes() {
                let cells: &[u16] = bytemuck::cast_slice(self.row(row, plane));
                for (hash, &cells) in lanes.iter_mut().zip(cells.get(left as usize * lanes_in_block..).unwrap_or(&[])) {
                    *hash = (*hash ^ cells).wrapping_mul(0x9e37).rotate_left(7);
                }
            }
        }
        for (signature, lanes) in signatures.iter_mut().zip(lanes.chunks(lanes_in_block)) {
            let mix = |hash: u32, &lane: &u16| (hash ^ u32::from(lane)).wrapping_mul(0x9e37_79b1).rotate_left(8);
            *signature = lanes.iter().fold(0, mix) as u8;
        }
    }

    /// Fills `states` with the state of each cell in `row`, from column `first` on.
    pub fn states_row(&self, first: i64, row: u32, states: &mut [u8]) {
        for (column, states) in (first..).step_by(64).zip(states.chunks_mut(64)) {
            let mut eights = [0u64; 8];
            for plane in 0..self.planes() {
                let bytes = bits::window(self.row(row, plane), column).to_le_bytes();
                eights.iter_mut().zip(bytes).for_each(|(eight, byte)| *eight |= bits::spread_to_bytes(byte) << plane);
            }
            // A copy of a fixed length needs no call.
            match states.as_mut_array::<64>() {
                Some(whole) => *whole = bytemuck::cast(eights),
                None => states.copy_from_slice(&bytemuck::bytes_of(&eights)[..states.len()]),
            }
        }
    }
}

/// Alternating runs of 1, 2, 4, 8 and 16 set and clear bits.
const FIELDS: [u64; 5] = [u64::MAX / 3, u64::MAX / 5, u64::MAX / 17, u64::MAX / 257, u64::MAX / 65537];
