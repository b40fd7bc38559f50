// Meters a view, as a camera would, from 64x64 samples of its blocks. The dispatch is a single workgroup.

struct Samples {
    // The view's left, top, width and height in blocks. The view may reach beyond the blocks that exist.
    view: vec4<f32>,
    blocks: vec2<u32>,
    offset: u32,
    level: u32,
}

struct Exposure {
    // The densities that are drawn darkest and brightest.
    low: f32,
    high: f32,
    // How empty the view is: from 0 in a soup to 1 where the view is all but empty.
    loneliness: f32,
}

@group(0) @binding(0) var<uniform> samples: Samples;
@group(0) @binding(1) var<storage, read> shades: array<u32>;
@group(0) @binding(2) var<storage, read_write> exposure: Exposure;

// For each row of samples: the number that are not empty, their sum and the sum of their squares.
var<workgroup> rows: array<vec3<f32>, 64>;

fn density_at(place: vec2<f32>) -> f32 {
    if any(place < vec2(0.0)) || any(place >= vec2<f32>(samples.blocks)) { return 0.0; }
    let index = u32(place.y) * samples.blocks.x + u32(place.x);
    let byte = f32(shades[samples.offset + index / 4u] >> (index % 4u * 8u) & 255u);
    return select(byte / 255.0, min(byte, 1.0), samples.level == 0u);
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) row: u32) {
    var sums = vec3(0.0);
    for (var column = 0u; column < 64u; column++) {
        // The samples are jittered, since a regular grid of them could fall between a regular pattern's cells.
        let jitter = fract(f32(64u * row + column) * vec2(0.7548777, 0.5698403));
        let density = density_at(samples.view.xy + samples.view.zw * (vec2(f32(column), f32(row)) + jitter) / 64.0);
        sums += vec3(sign(density), density, density * density);
    }
    rows[row] = sums;
    workgroupBarrier();
    if row != 0u { return; }
    for (var other = 1u; other < 64u; other++) { sums += rows[other]; }

    let mean = sums.y / max(sums.x, 1.0);
    let spread = 2.5 * sqrt(max(sums.z / max(sums.x, 1.0) - mean * mean, 0.0)) + 1.0 / 255.0;
    // Ash fills few small blocks and most large ones, so `crowding` is scaled to be about a half for ash at any level.
    let crowding = sums.x / 4096.0 / min(0.08 * exp2(f32(samples.level)), 1.0);
    let low = select(max(mean - spread, 0.0), 0.0, samples.level < 3u);
    exposure = Exposure(low, min(mean + spread, 1.0), 1.0 - smoothstep(0.04, 0.2, crowding));
}
