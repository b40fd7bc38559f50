// Colours a pixel from the blocks under it. A block is a byte, as in crates/core/src/grid/shade.rs.

struct View {
    dead: vec4<f32>,
    alive: vec4<f32>,
    // The colours of the first and the last of the dying states.
    dying: vec4<f32>,
    faded: vec4<f32>,
    born: vec4<f32>,
    lines: vec4<f32>,
    outside: vec4<f32>,
    // The colours of activity: `ash` for what is at rest, and then three from cooling to burning.
    ash: vec4<f32>,
    ember: vec4<f32>,
    flame: vec4<f32>,
    blaze: vec4<f32>,
    // Each state's colour, packed in four bytes.
    state_colours: array<vec4<u32>, 64>,
    // The board's left, top, right and bottom, in blocks from `origin`.
    board: vec4<f32>,
    // The block at the target's pixel (0, 0) is `origin + fraction`: f32 alone loses cells past 2^24.
    origin: vec2<i32>,
    fraction: vec2<f32>,
    // Blocks in a pixel, across and down.
    step: vec2<f32>,
    // The number of blocks across and down, and the word of `shades` at which the blocks start.
    blocks: vec2<u32>,
    offset: u32,
    level: u32,
    states: u32,
    // The blocks that the view moves across for each block down: a half for hexagons.
    shear: f32,
    // The width of the grid's lines, in pixels.
    line_width: f32,
    round: u32,
    // The coordinates of the block at `origin`, modulo ten.
    tens: vec2<f32>,
    // Where `origin` lies among the activity blocks, their number across and down, and the word at which they start.
    activity_origin: vec2<f32>,
    activity_blocks: vec2<u32>,
    activity_offset: u32,
    // The width of a block in activity blocks, or 0 if the activity is not known.
    activity_scale: f32,
    // The blend between colourings: from 0 for plain cells to 1 for the far view's colours.
    remoteness: f32,
    // How much bolder every tenth line is.
    boldness: f32,
}

// The exposure that exposure.wgsl meters. Both files must declare the same struct.
struct Exposure {
    low: f32,
    high: f32,
    loneliness: f32,
}

// Each kind of view gets a pipeline of its own, since a software adapter pays for branches that it does not take.
// FAR: a block holds several cells. CLOSE: a cell is at least four pixels wide.
override FAR = true;
override CLOSE = false;
override HEXAGONS = false;
override TRAILS = false;
// Whether the states have colours of their own, and are not ages.
override COLOURED = false;
// Whether the view is metered, and coloured by activity where the activity is known.
override METERED = false;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> shades: array<u32>;
@group(0) @binding(2) var<storage, read> trails: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read> activity: array<u32>;
@group(0) @binding(4) var<storage, read> exposure: Exposure;

// A block's index. Coordinates before the first block count down from 2^32.
fn index_of(at: vec2<u32>) -> u32 { return at.y * view.blocks.x + at.x; }
fn block_at(place: vec2<f32>) -> vec2<u32> { return vec2<u32>(view.origin + vec2<i32>(place)); }

// The first three of the bytes from `index` on, given the words that hold them.
fn three_bytes(index: u32, first: u32, second: u32) -> vec3<f32> {
    let shift = index % 4u * 8u;
    return vec3<f32>(vec3(first >> shift | second << (24u - shift) << 8u) >> vec3(0u, 8u, 16u) & vec3(255u));
}

fn state_colour(state: f32) -> vec3<f32> {
    return unpack4x8unorm(view.state_colours[u32(state) / 4u][u32(state) % 4u]).rgb;
}

// The colour of up to three cells, each with its weight.
fn blended(states: vec3<f32>, heat: vec3<f32>, weights: vec3<f32>) -> vec3<f32> {
    if COLOURED { return mat3x3(state_colour(states.x), state_colour(states.y), state_colour(states.z)) * weights; }
    let dead = select(vec3(0.0), weights, states == vec3(0.0));
    let alive = select(vec3(0.0), weights, states == vec3(1.0));
    let dying = weights - dead - alive;
    let faded = dot(dying, states - 2.0) / max(f32(view.states) - 3.0, 1.0);
    let sums = vec3(dot(dead, vec3(1.0)), dot(alive, vec3(1.0)), dot(dying, vec3(1.0)));
    let plain = sums.x * view.dead.rgb + sums.y * view.alive.rgb + (sums.z - faded) * view.dying.rgb + faded * view.faded.rgb;
    if !TRAILS { return plain; }
    return plain + dot(dead, heat) * (view.faded.rgb - view.dead.rgb) + dot(alive, heat * heat) * (view.born.rgb - view.alive.rgb);
}

fn colour_at(cell: vec2<f32>) -> vec3<f32> {
    let block = block_at(cell);
    // A growing board is drawn beyond what it has allocated.
    if any(block >= view.blocks) { return view.dead.rgb; }
    let index = index_of(block);
    var heat = vec3(0.0);
    if TRAILS { heat = three_bytes(index, trails[index / 4u].y, 0u) / 255.0; }
    return blended(three_bytes(index, shades[view.offset + index / 4u], 0u), heat, vec3(1.0, 0.0, 0.0));
}

// The weighted sum of three blocks in a row: their colour, or if FAR their density and their occupied share.
fn three_blocks(first: vec2<u32>, weights: vec3<f32>) -> vec3<f32> {
    let there = (vec3(first.x) + vec3(0u, 1u, 2u) < vec3(view.blocks.x)) & vec3(first.y < view.blocks.y);
    let index = index_of(first);
    let words = vec2(index, index + 2u) / 4u;
    let bytes = select(vec3(0.0), three_bytes(index, shades[view.offset + words.x], shades[view.offset + words.y]), there);
    if FAR { return vec3(dot(weights, bytes) / 255.0, dot(weights, min(bytes, vec3(1.0))), 0.0); }
    var heat = vec3(0.0);
    if TRAILS { heat = three_bytes(index, trails[words.x].y, trails[words.y].y) / 255.0; }
    return blended(bytes, heat, weights);
}

// The shares of the interval from `low` to `low + width` that fall in each of three blocks.
fn shares(low: f32, width: f32) -> vec3<f32> {
    let ends = min(vec2(1.0, 2.0) - fract(low), vec2(width)) / width;
    return vec3(ends.x, ends.y - ends.x, 1.0 - ends.y);
}

// The activity at the fraction `along` of the way from the activity block `first` to the next block in its row.
fn activity_in_row(first: vec2<u32>, along: f32) -> f32 {
    let there = (vec2(first.x) + vec2(0u, 1u) < vec2(view.activity_blocks.x)) & vec2(first.y < view.activity_blocks.y);
    let index = vec2(first.y * view.activity_blocks.x + first.x) + vec2(0u, 1u);
    let at = select(vec2(0u), view.activity_offset + index / 4u, there);
    let two = vec2<f32>(vec2(activity[at.x], activity[at.y]) >> (index % 4u * 8u) & select(vec2(0u), vec2(255u), there));
    return mix(two.x, two.y, along) / 255.0;
}

// The square root of the activity, so that a small fire shows among much ash. An oscillator has about 0.15.
fn heat_at(centre: vec2<f32>) -> f32 {
    let place = view.activity_origin + centre * view.activity_scale - 0.5;
    let first = vec2<u32>(vec2<i32>(floor(place)));
    let along = fract(place);
    return sqrt(mix(activity_in_row(first, along.x), activity_in_row(first + vec2(0u, 1u), along.x), along.y));
}

fn fire(heat: f32) -> vec3<f32> {
    let lower = mix(view.ember.rgb, view.flame.rgb, saturate((heat - 0.25) / 0.4));
    return mix(lower, view.blaze.rgb, saturate((heat - 0.65) / 0.35));
}

// The metered colour of a pixel with this `density`, where the share `occupied` of its blocks is not empty.
fn metered(centre: vec2<f32>, density: f32, occupied: f32) -> vec3<f32> {
    let stretched = saturate((density - exposure.low) / (exposure.high - exposure.low));
    let crowded = mix(0.12 * occupied, 1.0, stretched);
    let lone = saturate(occupied * (1.5 + min(f32(view.level), 5.0)));
    if view.activity_scale == 0.0 { return mix(view.dead.rgb, view.alive.rgb, mix(crowded, lone, exposure.loneliness)); }

    let heat = heat_at(centre);
    let burning = smoothstep(0.16, 0.42, heat);
    let grain = mix(sqrt(crowded), 0.4 + 0.3 * crowded, saturate(f32(view.level) / 3.0 - 0.6) * occupied);
    let ash = mix(view.dead.rgb, view.ash.rgb, grain * (0.42 + 0.26 * saturate(heat / 0.15)));
    let glow = mix(0.16, 1.0, saturate(1.5 * occupied));
    let among_others = mix(ash, fire(heat * (0.62 + 0.45 * crowded)), burning * glow);
    let alone = mix(view.dead.rgb, mix(view.alive.rgb, fire(0.8), burning), lone);
    return mix(among_others, alone, exposure.loneliness);
}

// A pixel's colour, weighing each block by the share it covers. The level is such that a pixel touches at most 3x3.
fn averaged(centre: vec2<f32>) -> vec3<f32> {
    var extent = min(view.step, vec2(2.0));
    // Far away, a lone pattern is spread over a few pixels.
    if METERED { extent = mix(extent, vec2(2.0), exposure.loneliness * saturate(f32(view.level) / 2.0 - 1.0)); }
    let low = centre - extent / 2.0;
    let first = block_at(floor(low));
    let across = shares(low.x, extent.x);
    let down = shares(low.y, extent.y);
    let sum = three_blocks(first, across * down.x) + three_blocks(first + vec2(0u, 1u), across * down.y)
        + three_blocks(first + vec2(0u, 2u), across * down.z);
    if !FAR {
        if !METERED { return sum; }
        let cover = saturate(distance(sum, view.dead.rgb) / max(distance(view.alive.rgb, view.dead.rgb), 1e-3));
        return mix(sum, metered(centre, cover, cover), view.remoteness);
    }
    // The further out, the more a few cells count, so that a lone glider stays visible.
    let far = min(f32(view.level) / 6.0, 1.0);
    let least = 0.36 * far * min(sum.y * (1.0 + 3.0 * far), 1.0);
    let plain = mix(view.dead.rgb, view.alive.rgb, mix(least, 1.0, pow(max(sum.x, 1e-9), 1.0 - 0.3 * far)));
    if !METERED { return plain; }
    return mix(plain, metered(centre, sum.x, sum.y), view.remoteness);
}

// How much of a pixel, `pixels` away from a line's middle, the line covers.
fn on_line(pixels: f32, width: f32) -> f32 {
    return clamp(width / 2.0 + 0.5 - pixels, 0.0, min(width, 1.0));
}

// A cell's colour with its shape cut out, given the pixel's distances from the cell's middle and from its border.
fn shaped(colour: vec3<f32>, from_middle: f32, from_border: f32) -> vec3<f32> {
    let inside = select(1.0, clamp(0.46 / view.step.x - from_middle + 0.5, 0.0, 1.0), view.round != 0u);
    return mix(mix(view.dead.rgb, colour, inside), view.lines.rgb, view.lines.a * on_line(from_border, view.line_width));
}

// The cell in `row` whose middle is nearest to `at` (xy), and the offset from that middle in cell widths (zw).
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
        let from_tenth = (0.5 - abs(fract((at + view.tens) / 10.0) - 0.5)) * 10.0 / view.step;
        let bold = view.lines.a * view.boldness * on_line(min(from_tenth.x, from_tenth.y), view.line_width);
        colour = mix(colour, mix(view.lines.rgb, 1.0 - view.dead.rgb, 0.22), bold);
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
