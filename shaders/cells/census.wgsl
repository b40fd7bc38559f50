// Counts an area's cells, finds their box and hashes them. An invocation takes ROWS rows of one group.

struct Args {
    slot: u32,
}

// The box is kept as maxima, so that a cleared buffer is the start.
struct Tally {
    population: atomic<u32>,
    not_left: atomic<u32>,
    not_top: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
    hash: array<atomic<u32>, 2>,
}

const ROWS = 64u;

@group(0) @binding(2) var<storage, read_write> tallies: array<Tally>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let across = groups_across(job.area);
    let first = job.area.top + item(id, workgroups) / across * ROWS;
    let group = item(id, workgroups) % across + job.area.left / CELLS;
    let mask = columns_mask(i32(group), job.area.left, job.area.left + job.area.width);

    var population = 0u;
    var columns = Group();
    var rows = vec2(~0u, 0u);
    var hash = vec2(group, ~first);
    for (var row = first; row < min(first + ROWS, job.area.top + job.area.height); row++) {
        var alive = Group();
        for (var plane = 0u; plane < job.band.planes; plane++) {
            let words = cells[line_at(job.band, row, plane) + group] & mask;
            alive |= words;
            hash.x = scramble(scramble(hash.x ^ words.x) ^ words.y) + hash.y;
            hash.y = scramble(scramble(hash.y ^ words.z) ^ words.w) + hash.x;
        }
        population += count(alive);
        columns |= alive;
        if any(alive != Group()) { rows = vec2(min(rows.x, row), row + 1u); }
    }
    if population == 0u { return; }

    let starts = group * CELLS + Group(0u, 1u, 2u, 3u) - 4u * HALO;
    let not_left = select(~(starts + 4u * firstTrailingBit(columns)), Group(), columns == Group());
    let right = select(starts + 4u * firstLeadingBit(columns) + 1u, Group(), columns == Group());
    let slot = job.args.slot;
    atomicAdd(&tallies[slot].population, population);
    atomicMax(&tallies[slot].not_left, max(max(not_left.x, not_left.y), max(not_left.z, not_left.w)));
    atomicMax(&tallies[slot].not_top, ~rows.x);
    atomicMax(&tallies[slot].right, max(max(right.x, right.y), max(right.z, right.w)));
    atomicMax(&tallies[slot].bottom, rows.y);
    atomicAdd(&tallies[slot].hash[0], hash.x);
    atomicAdd(&tallies[slot].hash[1], hash.y);
}
