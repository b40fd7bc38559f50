// Makes a level of the overview from the one below: four blocks an invocation, each the mean of four.

struct Level {
    offset: u32,
    // The level's width, in words.
    width: u32,
    height: u32,
    level: u32,
}

@group(0) @binding(0) var<uniform> levels: array<Level, 2>;
@group(0) @binding(1) var<storage, read_write> shades: array<u32>;

// The sums of a word's two pairs of bytes, in 16 bits each.
fn pairs(x: u32, y: u32) -> u32 {
    let fine = levels[0];
    if x >= fine.width || y >= fine.height { return 0u; }
    let word = shades[fine.offset + y * fine.width + x];
    return (word & 0x00ff00ffu) + (word >> 8u & 0x00ff00ffu);
}

// The means of two 2x2 squares of finer blocks, a byte each, rounded up so that no cell vanishes.
fn means(x: u32, y: u32) -> u32 {
    let spaced = (pairs(x, 2u * y) + pairs(x, 2u * y + 1u) + 0x00030003u) >> 2u & 0x00ff00ffu;
    return (spaced | spaced >> 8u) & 0xffffu;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let coarse = levels[1];
    let word = item(id, workgroups);
    if word >= coarse.width * coarse.height { return; }
    let x = word % coarse.width;
    let y = word / coarse.width;
    shades[coarse.offset + word] = means(2u * x, y) | means(2u * x + 1u, y) << 16u;
}
