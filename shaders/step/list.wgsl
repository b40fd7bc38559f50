// Lists the slots that a band's next pass has to step, so that sleeping tiles take no lanes.
//
// A tile is calm if it and its neighbours repeat within the pass's length, so that the pass would not change it. A calm
// tile sleeps once both buffers hold its cells. An invocation lists the runs of awake tiles in a part of a row.

struct Listing {
    band: Band,
    tile_rows: u32,
    // The flag that makes a tile calm: STILL before a pass of odd length, and REPEATS before an even one.
    calming: u32,
    // The number of slots that only lend their cells at each end of a run: 0 or 1.
    lenders: u32,
    tiles_in_part: u32,
    slots_in_workgroup: u32,
}

struct List {
    // The size of the indirect dispatch that steps the listed slots.
    workgroups: array<atomic<u32>, 3>,
    length: atomic<u32>,
    slots: array<u32>,
}

@group(0) @binding(0) var<uniform> job: Listing;
@group(0) @binding(1) var<storage, read_write> flags: array<atomic<u32>>;
// `list` starts empty. This kernel empties `next_list` for the following pass.
@group(0) @binding(2) var<storage, read_write> list: List;
@group(0) @binding(3) var<storage, read_write> next_list: array<u32, 4>;

// A tile's place along one axis, the places on each side, and one more: the last tile may be thinner than a
// pass reaches, so on a torus its neighbours also see past it.
fn in_reach(own: u32, count: u32, does_wrap: bool) -> vec4<u32> {
    let last = count - 1u;
    if !does_wrap { return vec4(own, max(own, 1u) - 1u, min(own + 1u, last), own); }
    let past_last = select(select(own, 0u, own + 1u == last), max(last, 1u) - 1u, own == 0u);
    return vec4(own, (own + last) % count, (own + 1u) % count, past_last);
}

// Whether a tile is at a twisted or shifted side. Such a tile's neighbours may be anywhere, so it is never calm.
fn is_at_twisted_side(tile: vec2<u32>, tiles: vec2<u32>) -> bool {
    return any(is_joined(job.band) & !wraps(job.band) & ((tile == vec2(0u)) | (tile + 2u >= tiles)));
}

// The flags that the tiles of `column` have in all of `rows`. Each row is given by the index of its first tile.
fn shared_flags(rows: vec4<u32>, column: u32) -> u32 {
    var shared_by_all = atomicLoad(&flags[rows.x + column]) & atomicLoad(&flags[rows.y + column]);
    shared_by_all &= atomicLoad(&flags[rows.z + column]);
    if rows.w != rows.x { shared_by_all &= atomicLoad(&flags[rows.w + column]); }
    return shared_by_all;
}

// Says whether a tile sleeps, and notes whether the pass will leave it the same in both buffers.
fn sleeps(tile: u32, calm: bool) -> bool {
    let own = atomicLoad(&flags[tile]);
    let mirrored = (own & MIRRORED) != 0u;
    if calm != mirrored { atomicStore(&flags[tile], own ^ MIRRORED); }
    return calm && mirrored;
}

fn add_run(first_slot: u32, tiles: u32) {
    let length = tiles + 2u * job.lenders;
    let at = atomicAdd(&list.length, length);
    for (var index = 0u; index < length; index++) {
        let lends = index - job.lenders >= tiles;
        list.slots[at + index] = (first_slot + index - job.lenders) | select(0u, LENDS, lends);
    }
    let workgroups = (at + length + job.slots_in_workgroup - 1u) / job.slots_in_workgroup;
    atomicMax(&list.workgroups[0], min(workgroups, FOLD));
    atomicMax(&list.workgroups[1], (workgroups + FOLD - 1u) / FOLD);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let work = item(id, workgroups);
    if work == 0u {
        next_list = array<u32, 4>();
        atomicStore(&list.workgroups[2], 1u);
    }
    let groups = job.band.pitch - 2u;
    let parts = (groups + job.tiles_in_part - 1u) / job.tiles_in_part;
    let tile_row = work / parts;
    if tile_row * job.tile_rows >= job.band.rows { return; }
    let tiles_down = (job.band.height + job.tile_rows - 1u) / job.tile_rows;
    let row = job.band.top / job.tile_rows + tile_row;
    let wrapping = wraps(job.band);
    let rows = in_reach(row, tiles_down, wrapping.y) * groups;
    let first = work % parts * job.tiles_in_part;
    let end = min(first + job.tiles_in_part, groups);
    let first_slot = tile_row * job.band.pitch + 1u;

    var left = shared_flags(rows, in_reach(first, groups, wrapping.x).y);
    var own = shared_flags(rows, first);
    // The run so far is the columns from `run.x` up to `run.y`.
    var run = vec2(first);
    for (var column = first; column < end; column++) {
        let columns = in_reach(column, groups, wrapping.x);
        let right = shared_flags(rows, columns.z);
        var around = left & own & right;
        if columns.w != column { around &= shared_flags(rows, columns.w); }
        if is_at_twisted_side(vec2(column, row), vec2(groups, tiles_down)) { around = 0u; }
        left = own;
        own = right;
        if sleeps(rows.x + column, (around & job.calming) != 0u) { continue; }

        // A short gap joins the run: stepping the gap is harmless, and takes no more lanes than lenders would.
        if run.x == run.y {
            run.x = column;
        } else if column - run.y > 2u * job.lenders {
            add_run(first_slot + run.x, run.y - run.x);
            run.x = column;
        }
        run.y = column + 1u;
    }
    if run.x != run.y { add_run(first_slot + run.x, run.y - run.x); }
}
