// What every compute shader shares.

// An invocation's number. A dispatch is folded into two dimensions, as it has at most 65,535 workgroups a side.
fn item(invocation: vec3<u32>, workgroups: vec3<u32>) -> u32 {
    return invocation.y * workgroups.x * 64u + invocation.x;
}

// A 32-bit mixer with the constants of Chris Wellons's `lowbias32`.
fn scramble(value: u32) -> u32 {
    var x = (value ^ value >> 16u) * 0x7feb352du;
    x = (x ^ x >> 15u) * 0x846ca68bu;
    return x ^ x >> 16u;
}
