// An invocation makes a group's next states. `job.choice` is the rule's number of states.

@group(0) @binding(1) var<storage, read> source: array<Group>;
@group(0) @binding(2) var<storage, read_write> result: array<Group>;
@group(0) @binding(3) var<storage, read> outcomes: array<vec2<u32>>;
@group(0) @binding(4) var<storage, read> work: array<u32>;
@group(0) @binding(5) var<storage, read_write> stillness: Stillness;

fn outcomes_at(slab_row: u32, column: u32) -> vec2<u32> {
    let last = words_across() - 1u;
    let words = slab_row * words_across() + min(vec2(column / 32u) + vec2(0u, 1u), vec2(last));
    return outcomes[words.x] >> vec2(column % 32u) | outcomes[words.y] << vec2(31u - column % 32u) << vec2(1u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let groups = job.band.pitch - 2u;
    let group = item(id, workgroups) % groups;
    let slab_row = item(id, workgroups) / groups;
    if slab_row >= job.rows { return; }
    let strip = (job.top + slab_row) / STRIP_ROWS;
    if (work[strip] & STEPPED) == 0u { return; }
    if group == 0u { atomicAdd(&stillness.stepped_rows, 1u); }

    var births = Group();
    var survivals = Group();
    for (var quarter = 0u; quarter < 4u; quarter++) {
        let found = outcomes_at(slab_row, group * CELLS + 32u * quarter);
        births |= from_plain(found.x) << Group(8u * quarter);
        survivals |= from_plain(found.y) << Group(8u * quarter);
    }

    // A state goes up by one at a birth, at a death and while dying.
    let first = line_at(job.band, job.top + slab_row, 0u) + group;
    var carry = (source[first] & ~survivals) | (~source[first] & births);
    var is_last = Group(~0u);
    for (var plane = 0u; plane < job.band.planes; plane++) {
        let cells = source[first + plane * job.band.pitch];
        if plane > 0u { carry |= cells; }
        if ((job.choice - 1u) >> plane & 1u) == 1u { is_last &= cells; }
    }
    let columns = columns_mask(i32(group), 0u, job.band.width) & Group(KEPT);
    // Reading first spares a busy strip a store from each of its groups.
    let still = &stillness.strips[strip][1u - job.side];
    if any((carry & columns) != Group()) && atomicLoad(still) != 0u { atomicStore(still, 0u); }
    let kept = columns & ~(is_last & carry);
    for (var plane = 0u; plane < job.band.planes; plane++) {
        let cells = source[first + plane * job.band.pitch];
        result[first + plane * job.band.pitch] = (cells ^ carry) & kept;
        carry &= cells;
    }
}
