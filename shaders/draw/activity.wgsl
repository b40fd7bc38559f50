// Judges each block's activity by its signature: a new signature heats the block, and a recent one marks an oscillator.
// An invocation takes four blocks.

struct Look {
    words: u32,
    // How far this look moves the heat, in 256ths. The weight is 0 after an edit, which says nothing of activity.
    weight: u32,
    is_first: u32,
    // Whether an odd number of generations has passed since the last look. If not, a blinker looks still.
    is_odd: u32,
}

// The activity of a block that only oscillates. Burning takes it up to 255.
const OSCILLATING = 6u;

@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var<storage, read> signatures: array<u32>;
// Each block's memory, from the lowest byte up: the last six distinct signatures, latest first; the heat; and 1 if the
// block oscillates. Six signatures are enough for periods 2 and 3 in one block.
@group(0) @binding(2) var<storage, read_write> memories: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read_write> activity: array<u32>;

fn bytes(word: u32) -> vec4<u32> {
    return vec4(word) >> vec4(0u, 8u, 16u, 24u) & vec4(255u);
}

fn word_of(four: vec4<u32>) -> u32 {
    return dot(four, vec4(1u, 1u << 8u, 1u << 16u, 1u << 24u));
}

fn remembered(memory: vec2<u32>, signature: u32) -> vec2<u32> {
    let recent = bytes(memory.x);
    let rest = bytes(memory.y);
    let has_changed = recent.x != signature;
    if look.is_first != 0u || (has_changed && look.weight == 0u) {
        return vec2(word_of(vec4(signature)), word_of(vec4(signature, signature, 0u, 0u)));
    }
    // The signature moves to the front, and the signatures that were ahead of its old place move back by one.
    let found = recent == vec4(signature);
    let stays = vec4(found.x, any(found.xy), any(found.xyz), any(found));
    let fifth_stays = stays.w || rest.x == signature;
    let is_new = !fifth_stays && rest.y != signature;
    let first = select(recent.xyz, recent.yzw, stays.xyz);
    let last = select(vec2(recent.w, rest.x), rest.xy, vec2(stays.w, fifth_stays));

    let heat = (rest.z * (256u - look.weight) + select(0u, 255u * look.weight, is_new)) / 256u;
    let oscillates = select(rest.w, u32(has_changed && !is_new), has_changed || look.is_odd != 0u);
    return vec2(word_of(vec4(signature, first)), word_of(vec4(last, heat, oscillates)));
}

fn judged(block: u32, signature: u32) -> u32 {
    let memory = remembered(memories[block], signature);
    memories[block] = memory;
    return max(memory.y >> 16u & 255u, (memory.y >> 24u) * OSCILLATING);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let word = item(id, workgroups);
    if word >= look.words { return; }
    let four = bytes(signatures[word]);
    let block = 4u * word;
    activity[word] = word_of(
        vec4(judged(block, four.x), judged(block + 1u, four.y), judged(block + 2u, four.z), judged(block + 3u, four.w)),
    );
}
