//! What `shaders/draw/grid.wgsl` is told about a picture.

use bytemuck::{Pod, Zeroable};
use teralife_core::Coord;

use super::{Camera, Colour, Pixel, Point, Style, shades::Shades};

/// The most blocks by which the shader is told that the shades are away from the view.
const FURTHEST_SHADES: f64 = 1e9;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct View {
    colours: [[f32; 4]; 11],
    state_colours: [u32; 256],
    board: [f32; 4],
    origin: [i32; 2],
    fraction: [f32; 2],
    step: [f32; 2],
    blocks: [u32; 2],
    offset: u32,
    level: u32,
    states: u32,
    shear: f32,
    line_width: f32,
    round: u32,
    tens: [f32; 2],
    activity_origin: [f32; 2],
    activity_blocks: [u32; 2],
    activity_offset: u32,
    activity_scale: f32,
    remoteness: f32,
    boldness: f32,
}

impl View {
    /// The uniform for a picture whose top-left is at `corner` in its target.
    pub fn new(camera: &Camera, corner: Pixel, style: &Style, shades: &Shades, activity: Option<&Shades>) -> Self {
        let spec = shades.spec;
        let area = shades.blocks.area;
        let side = shades.block_side();
        let top_left = camera.point(Pixel { x: -corner.x, y: -corner.y });
        let mut first = Point::from(shades.blocks.bounds(shades.frame.corner()).corner());
        if first.way_to(top_left).iter().any(|cells| cells.abs() > FURTHEST_SHADES * side) {
            // The shades are out of sight either way, and from here the view's place among the blocks fits the shader.
            first = Point::from(Coord::new(top_left.x.floor(), top_left.y.floor())).plus([FURTHEST_SHADES * side; 2]);
        }
        let reach = Point::corners_of(spec.reach());
        let in_blocks = |point: Point| first.way_to(point).map(|cells| cells / side);
        let start = in_blocks(top_left);
        let origin = start.map(f64::floor);
        let from_origin = |block: [f64; 2]| [0, 1].map(|axis| (block[axis] - origin[axis]) as f32);
        let origin_cell = first.plus(origin.map(|blocks| blocks * side));
        let activity_side = activity.map_or(f64::INFINITY, Shades::block_side);
        let from_activity = Point::from(activity.unwrap_or(shades).frame.corner()).way_to(origin_cell);

        let palette = &style.palette;
        let colour = |colour: Colour| [colour[0], colour[1], colour[2], 255].map(|level| f32::from(level) / 255.0);
        let mut state_colours = [0; 256];
        for (state, packed) in (0..spec.rule.states()).zip(&mut state_colours) {
            let [red, green, blue] = palette.of_state(state as u8, &spec.rule);
            *packed = u32::from_le_bytes([red, green, blue, 255]);
        }
        let mut lines = colour(palette.lines);
        // Grid lines fade in as cells grow from 5 to 10 line widths across.
        lines[3] = f32::from(style.grid_lines)
            * ((camera.scale as f32 / style.line_width.max(1.0) - 5.0) / 5.0).clamp(0.0, 1.0);
        let [dead, alive, dying, faded, born, outside] =
            [palette.dead, palette.alive, palette.dying, palette.faded, palette.born, palette.outside].map(colour);
        let [ash, ember, flame, blaze] = palette.of_activity().map(colour);
        Self {
            colours: [dead, alive, dying, faded, born, lines, outside, ash, ember, flame, blaze],
            state_colours,
            board: bytemuck::cast([reach[0], reach[2]].map(|point| from_origin(in_blocks(point)))),
            origin: origin.map(|block| block as i32),
            fraction: from_origin(start),
            step: [camera.scale, camera.row_scale()].map(|scale| (1.0 / scale / side) as f32),
            blocks: [area.width, area.height],
            offset: shades.offset,
            level: shades.blocks.level,
            states: spec.rule.states().into(),
            shear: camera.shear() as f32,
            line_width: style.line_width,
            round: style.round_cells.into(),
            tens: [origin_cell.x, origin_cell.y].map(|position| position.modulo(10) as f32),
            activity_origin: from_activity.map(|cells| (cells / activity_side) as f32),
            activity_blocks: activity
                .map_or([0; 2], |activity| [activity.blocks.area.width, activity.blocks.area.height]),
            activity_offset: activity.map_or(0, |activity| activity.offset),
            activity_scale: (side / activity_side) as f32,
            remoteness: style.remoteness(camera),
            boldness: style.bold_lines.into(),
        }
    }
}

#[test]
fn rust_and_wgsl_lay_the_view_out_alike() {
    let module = naga::front::wgsl::parse_str(teralife_shaders::DRAW_GRID).unwrap();
    macro_rules! offsets {
        ($($field:ident)*) => { [$((stringify!($field), std::mem::offset_of!(View, $field))),*] };
    }
    let offsets = offsets!(state_colours board origin fraction step blocks offset level states shear line_width round
        tens activity_origin activity_blocks activity_offset activity_scale remoteness boldness);
    assert_eq!(crate::device::testing::offsets(&module, "View")[11..], offsets);
}
