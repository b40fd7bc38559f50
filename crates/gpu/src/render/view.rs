//! What `shaders/draw/grid.wgsl` is told about a picture.

use bytemuck::{Pod, Zeroable};

use super::{Camera, Colour, Pixel, Point, Style, shades::Shades};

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
        let side = f64::from(1u32 << shades.blocks.level);
        let [first, ..] = Point::corners_of(shades.frame.bounds());
        let reach = Point::corners_of(spec.reach());
        let in_blocks = |point: Point| {
            [(point.x - first.x) / side - f64::from(area.left), (point.y - first.y) / side - f64::from(area.top)]
        };
        let start = in_blocks(camera.point(Pixel { x: -corner.x, y: -corner.y }));
        let origin = start.map(|block| block.floor().clamp(-2e9, 2e9));
        let from_origin = |block: [f64; 2]| [0, 1].map(|axis| (block[axis] - origin[axis]) as f32);
        let origin_cell =
            [first.x + (origin[0] + f64::from(area.left)) * side, first.y + (origin[1] + f64::from(area.top)) * side];
        let activity_side = activity.map_or(f64::INFINITY, |activity| f64::from(1u32 << activity.blocks.level));
        let activity_corner = activity.map_or(shades.frame.origin, |activity| activity.frame.origin);
        let from_activity = [origin_cell[0] - activity_corner.x as f64, origin_cell[1] - activity_corner.y as f64];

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
            tens: origin_cell.map(|coordinate| coordinate.rem_euclid(10.0) as f32),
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
