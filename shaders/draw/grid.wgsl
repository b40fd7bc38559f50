// Colours a pixel from the blocks under it. A block is a byte, as in src/grid/shade.rs.

struct View {
    dead: vec4<f32>,
    alive: vec4<f32>,
    // The first and the last of the dying states.
    dying: vec4<f32>,
    faded: vec4<f32>,
    born: vec4<f32>,
    lines: vec4<f32>,
    outside: vec4<f32>,
    // The board's left, top, right and bottom, in blocks from `origin`.
    board: vec4<f32>,
    // The block at the target's pixel (0, 0) is `origin + fraction`: f32 alone loses cells past 2^24.
    origin: vec2<i32>,
    fraction: vec2<f32>,
    // Blocks in a pixel, across and down.
    step: vec2<f32>,
    // The blocks that there are, and the word that they start at.
    blocks: vec2<u32>,
    offset: u32,
    level: u32,
    states: u32,
    // Blocks across for each block down: a half for hexagons.
    shear: f32,
    // In pixels.
    line_width: f32,
    round: u32,
}

// Each kind of view gets a pipeline of its own, since a software adapter pays for branches that it does not take.
// FAR: a block holds several cells. CLOSE: a cell is at least four pixels wide.
override FAR = true;
override CLOSE = false;
override HEXAGONS = false;
override TRAILS = false;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> shades: array<u32>;
@group(0) @binding(2) var<storage, read> trails: array<vec2<u32>>;

// The word and the shift of a block, or a shift of 32 for one that is not there.
fn locate(block: vec2<f32>) -> vec2<u32> {
    let at = vec2<u32>(view.origin + vec2<i32>(block));
    return select(vec2(0u, 32u), vec2((at.y * view.blocks.x + at.x) / 4u, at.x % 4u * 8u), all(at < view.blocks));
}

fn byte(word: u32, shift: u32) -> f32 {
    return select(f32(word >> shift & 255u), 0.0, shift == 32u);
}

fn cell_colour(state: f32, at: vec2<u32>) -> vec3<f32> {
    let ramp = mix(view.dying.rgb, view.faded.rgb, (state - 2.0) / max(f32(view.states) - 3.0, 1.0));
    let plain = select(select(ramp, view.alive.rgb, state == 1.0), view.dead.rgb, state == 0.0);
    if !TRAILS { return plain; }
    if state > 1.0 { return plain; }
    let heat = byte(trails[at.x].y, at.y) / 255.0;
    return select(mix(plain, view.faded.rgb, heat), mix(plain, view.born.rgb, heat * heat), state == 1.0);
}

fn colour_at(cell: vec2<f32>) -> vec3<f32> {
    let at = locate(cell);
    return cell_colour(byte(shades[view.offset + at.x], at.y), at);
}

// Weighs each block by how much of the pixel it covers.
fn averaged(centre: vec2<f32>) -> vec3<f32> {
    let low = centre - view.step / 2.0;
    let high = centre + view.step / 2.0;
    var colour = vec3(0.0);
    var density = 0.0;
    var occupied = 0.0;
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            let covered = (min(high, vec2(x, y) + 1.0) - max(low, vec2(x, y))) / view.step;
            let at = locate(vec2(x, y));
            let shade = byte(shades[view.offset + at.x], at.y);
            colour += covered.x * covered.y * cell_colour(shade, at);
            density += covered.x * covered.y * shade / 255.0;
            occupied += covered.x * covered.y * min(shade, 1.0);
        }
    }
    if !FAR { return colour; }
    // The further out, the more a few cells count, so that a lone glider stays visible.
    let far = min(f32(view.level) / 6.0, 1.0);
    let least = 0.36 * far * min(occupied * (1.0 + 3.0 * far), 1.0);
    return mix(view.dead.rgb, view.alive.rgb, mix(least, 1.0, pow(density + 1e-9, 1.0 - 0.3 * far)));
}

// How much of a pixel, `pixels` away from a line's middle, the line covers.
fn on_line(pixels: f32, width: f32) -> f32 {
    return clamp(width / 2.0 + 0.5 - pixels, 0.0, min(width, 1.0));
}

// A cell's colour with its shape cut out, given the pixel's distance from its middle and from its border.
fn shaped(colour: vec3<f32>, from_middle: f32, from_border: f32) -> vec3<f32> {
    let inside = select(1.0, clamp(0.46 / view.step.x - from_middle + 0.5, 0.0, 1.0), view.round != 0u);
    return mix(mix(view.dead.rgb, colour, inside), view.lines.rgb, view.lines.a * on_line(from_border, view.line_width));
}

// The cell in a row whose middle is nearest, and the way from there in cell widths.
fn nearest_in_row(at: vec2<f32>, row: f32) -> vec4<f32> {
    let down = at.y - row - 0.5;
    let across = at.x - view.shear * down;
    return vec4(floor(across), row, fract(across) - 0.5, down * view.step.x / view.step.y);
}

fn hexagon(at: vec2<f32>) -> vec4<f32> {
    let above = nearest_in_row(at, floor(at.y - 0.5));
    let below = nearest_in_row(at, floor(at.y + 0.5));
    return select(below, above, length(above.zw) < length(below.zw));
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let moved = pixel.xy * view.step;
    var at = view.fraction + vec2(moved.x + view.shear * moved.y, moved.y);
    var colour: vec3<f32>;
    if HEXAGONS {
        let cell = hexagon(at);
        let reach = max(abs(cell.z), dot(abs(cell.zw), vec2(0.5, 0.866)));
        colour = shaped(colour_at(cell.xy), length(cell.zw) / view.step.x, (0.5 - reach) / view.step.x);
        at = cell.xy + 0.5;
    } else if CLOSE {
        let within = abs(fract(at) - 0.5) / view.step;
        colour = shaped(colour_at(floor(at)), length(within), 0.5 / view.step.x - max(within.x, within.y));
    } else {
        colour = averaged(at);
    }
    let beyond = max(view.board.xy - at, at - view.board.zw) / view.step;
    let pixels_out = max(beyond.x, beyond.y);
    let surround = mix(view.outside.rgb, mix(view.lines.rgb, view.alive.rgb, 0.3), on_line(abs(pixels_out - 1.0), 2.0));
    return vec4(select(colour, surround, pixels_out > 0.0), 1.0);
}

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
