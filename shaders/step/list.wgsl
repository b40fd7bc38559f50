// Lists the slots that a band's next pass has to step, so that sleeping tiles take no lanes.
//
// A tile is calm if it and its neighbours repeat within the pass's length, so that the pass would not change it. A calm
// tile sleeps once both buffers hold its cells. A workgroup lists a part of a row, with an invocation for each tile and
// for the slot at either end. On a small board a card's whole pass takes microseconds, so no invocation may loop.

struct Listing {
    band: Band,
    tile_rows: u32,
    // The flag that makes a tile calm: STILL before a pass of odd length, and REPEATS before an even one.
    calming: u32,
    // The number of slots that only lend their cells at each end of a run of awake tiles: 0 or 1.
    lenders: u32,
    tiles_in_part: u32,
    slots_in_workgroup: u32,
}

struct List {
    // The size of the indirect dispatch that steps the listed slots.
    workgroups: array<atomic<u32>, 3>,
    length: atomic<u32>,
    // The total length of the slice's earlier lists.
    earlier: u32,
    slots: array<u32>,
}

@group(0) @binding(0) var<uniform> job: Listing;
@group(0) @binding(1) var<storage, read_write> flags: array<atomic<u32>>;
// `list` starts empty. This kernel empties `next_list` for the following pass.
@group(0) @binding(2) var<storage, read_write> list: List;
@group(0) @binding(3) var<storage, read_write> next_list: array<u32, 5>;

// A bit for each invocation of the workgroup.
alias Lanes = vec2<u32>;

// The columns that have a tile which does not repeat, in this row or one within reach.
var<workgroup> restless: array<atomic<u32>, 2>;
// The tiles that cannot sleep, whatever their neighbours do.
var<workgroup> sleepless: array<atomic<u32>, 2>;
// Where the part's slots start in the list.
var<workgroup> start: u32;

// A row of tiles, the rows above and below, and one more: the last row may be thinner than a pass reaches, so on a
// torus its neighbours also see past it.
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

// The flags that keep tiles beside `column` calm. The column may be a ghost's, and is -1 for the left one.
fn flags_in_column(rows: vec4<u32>, column: u32) -> u32 {
    let last = job.band.pitch - 3u;
    if !wraps(job.band).x { return shared_flags(rows, u32(clamp(i32(column), 0, i32(last)))); }
    let wrapped = (column + last + 1u) % (last + 1u);
    var found = shared_flags(rows, wrapped);
    // The last tile may be thinner than a pass reaches, so its neighbours also see each other.
    if wrapped == last { found &= shared_flags(rows, 0u) & shared_flags(rows, max(last, 1u) - 1u); }
    return found;
}

fn lanes_before(lane: u32) -> Lanes {
    let low_bits = (1u << (lane % 32u)) - 1u;
    return select(Lanes(low_bits, 0u), Lanes(~0u, low_bits), lane >= 32u);
}

fn has(lanes: Lanes, lane: u32) -> bool {
    return (select(lanes.x, lanes.y, lane >= 32u) >> (lane % 32u) & 1u) == 1u;
}

fn with_neighbours(lanes: Lanes) -> Lanes {
    return lanes | lanes << Lanes(1u) | lanes >> Lanes(1u) | Lanes(lanes.y << 31u, lanes.x >> 31u);
}

fn count_of(lanes: Lanes) -> u32 {
    return countOneBits(lanes.x) + countOneBits(lanes.y);
}

// Makes room for `length` slots at the end of the list, and gives the place of the first.
fn lengthen_list(length: u32) -> u32 {
    let at = atomicAdd(&list.length, length);
    let workgroups = (at + length + job.slots_in_workgroup - 1u) / job.slots_in_workgroup;
    atomicMax(&list.workgroups[0], min(workgroups, FOLD));
    atomicMax(&list.workgroups[1], (workgroups + FOLD - 1u) / FOLD);
    return at;
}

@compute @workgroup_size(64)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let part = workgroup.y * workgroups.x + workgroup.x;
    if (part | lane) == 0u {
        list.earlier = next_list[3] + next_list[4];
        next_list = array<u32, 5>();
        atomicStore(&list.workgroups[2], 1u);
    }
    let groups = job.band.pitch - 2u;
    let parts = (groups + job.tiles_in_part - 1u) / job.tiles_in_part;
    let tile_row = part / parts;
    if tile_row * job.tile_rows >= job.band.rows { return; }
    let tiles_down = (job.band.height + job.tile_rows - 1u) / job.tile_rows;
    let row = job.band.top / job.tile_rows + tile_row;
    let rows = in_reach(row, tiles_down, wraps(job.band).y) * groups;
    let first = part % parts * job.tiles_in_part;
    let tiles = min(job.tiles_in_part, groups - first);
    let column = first + lane - 1u;
    let has_tile = lane - 1u < tiles;

    let is_twisted = is_at_twisted_side(vec2(column, row), vec2(groups, tiles_down));
    var own = 0u;
    if lane < tiles + 2u {
        own = atomicLoad(&flags[rows.x + min(column, groups - 1u)]);
        let bit = 1u << (lane % 32u);
        if (flags_in_column(rows, column) & job.calming) == 0u { atomicOr(&restless[lane / 32u], bit); }
        if is_twisted | ((own & MIRRORED) == 0u) { atomicOr(&sleepless[lane / 32u], bit); }
    }
    workgroupBarrier();

    let stirred = with_neighbours(Lanes(atomicLoad(&restless[0]), atomicLoad(&restless[1])));
    let with_tiles = lanes_before(tiles + 1u) & ~lanes_before(1u);
    let awake = (stirred | Lanes(atomicLoad(&sleepless[0]), atomicLoad(&sleepless[1]))) & with_tiles;
    let listed = select(awake, with_neighbours(awake), job.lenders == 1u);
    if (lane == 0u) & (count_of(listed) > 0u) { start = lengthen_list(count_of(listed)); }
    // After this pass, both buffers will hold the cells of a calm tile and of no other.
    let is_calm = !has(stirred, lane) & !is_twisted;
    if has_tile & (is_calm != ((own & MIRRORED) != 0u)) { atomicStore(&flags[rows.x + column], own ^ MIRRORED); }
    workgroupBarrier();

    if has(listed, lane) {
        let slot = tile_row * job.band.pitch + column + 1u;
        list.slots[start + count_of(listed & lanes_before(lane))] = slot | select(LENDS, 0u, has(awake, lane));
    }
}
