// Remembers how lately each cell in view changed. For four cells, x holds their states and y their heat.

struct Trails {
    // The view's left, top, width and height, now and at the last dispatch, with columns counted in words.
    now: vec4<u32>,
    before: vec4<u32>,
    // The share of the heat that is left since the last dispatch, in 256ths.
    cooling: u32,
}

@group(0) @binding(0) var<uniform> job: Trails;
@group(0) @binding(1) var<storage, read> states: array<u32>;
@group(0) @binding(2) var<storage, read> before: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read_write> now: array<vec2<u32>>;

fn bytes(word: u32) -> vec4<u32> {
    return vec4(word) >> vec4(0u, 8u, 16u, 24u) & vec4(255u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let word = item(id, workgroups);
    if word >= job.now.z * job.now.w { return; }
    let was_at = job.now.xy + vec2(word % job.now.z, word / job.now.z) - job.before.xy;
    var was = vec2(states[word], 0u);
    if all(was_at < job.before.zw) { was = before[was_at.y * job.before.z + was_at.x]; }
    let heat = select(bytes(was.y) * job.cooling / 256u, vec4(255u), bytes(was.x) != bytes(states[word]));
    now[word] = vec2(states[word], dot(heat, vec4(1u, 1u << 8u, 1u << 16u, 1u << 24u)));
}
