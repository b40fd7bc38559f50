// The usual second attempt: 32 cells a word, a generation a dispatch, on a torus. The host declares SIDE.

const WORDS = SIDE / 32u;

@group(0) @binding(0) var<storage, read> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;

// A word's western neighbours, its cells and its eastern neighbours.
fn three(x: u32, y: u32) -> vec3<u32> {
    let row = y % SIDE * WORDS;
    let own = source[row + x];
    return vec3(own << 1u | source[row + (x + WORDS - 1u) % WORDS] >> 31u, own, own >> 1u | source[row + (x + 1u) % WORDS] << 31u);
}

// The sum and the carry.
fn add(bits: vec3<u32>) -> vec2<u32> {
    return vec2(bits.x ^ bits.y ^ bits.z, (bits.x & bits.y) | ((bits.x ^ bits.y) & bits.z));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let own = three(id.x, id.y);
    let up = add(three(id.x, id.y + SIDE - 1u));
    let down = add(three(id.x, id.y + 1u));
    let ones = add(vec3(up.x, down.x, own.x ^ own.z));
    let twos = add(vec3(up.y, down.y, own.x & own.z));
    result[id.y * WORDS + id.x] = (ones.x | own.y) & (ones.y ^ twos.x) & ~twos.y;
}
