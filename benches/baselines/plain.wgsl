// The usual first attempt: a word a cell, nine loads, on a torus. The host declares SIDE.

@group(0) @binding(0) var<storage, read> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;

fn cell(x: u32, y: u32) -> u32 {
    return source[y % SIDE * SIDE + x % SIDE];
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let x = id.x + SIDE;
    let y = id.y + SIDE;
    let neighbours = cell(x - 1u, y - 1u) + cell(x, y - 1u) + cell(x + 1u, y - 1u)
        + cell(x - 1u, y) + cell(x + 1u, y)
        + cell(x - 1u, y + 1u) + cell(x, y + 1u) + cell(x + 1u, y + 1u);
    result[id.y * SIDE + id.x] = u32((neighbours | cell(x, y)) == 3u);
}
