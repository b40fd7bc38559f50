// Counts an area's cells, finds their box and hashes them. An invocation takes one tile's part of the area, and
// a workgroup gives one tally. A whole tile's tally is stored, and serves until the tile is stepped or edited.

struct Args {
    tile_rows: u32,
    // Where this dispatch's tallies start, and how many there are.
    first_sum: u32,
    sums: u32,
    // Whether passes keep the flags up to date.
    has_flags: u32,
}

// The box is kept as maxima, with its left and top inverted, so that a tally of zeros means no cells.
struct Tally {
    population: u32,
    not_left: u32,
    not_top: u32,
    right: u32,
    bottom: u32,
    hash: array<u32, 2>,
}

@group(0) @binding(2) var<storage, read_write> sums: array<Tally>;
// The stored tally of each tile of the band.
@group(0) @binding(3) var<storage, read_write> stored: array<Tally>;
@group(0) @binding(4) var<storage, read_write> flags: array<u32>;

// The workgroup's total, as the seven words of a Tally.
var<workgroup> sum: array<atomic<u32>, 7>;

fn largest(four: Group) -> u32 {
    return max(max(four.x, four.y), max(four.z, four.w));
}

fn tally_of(group: u32, mask: Group, top: u32, bottom: u32) -> Tally {
    var population = 0u;
    var columns = Group();
    var rows = vec2(~0u, 0u);
    var hash = vec2(group, ~top);
    for (var row = top; row < bottom; row++) {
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
    if population == 0u { return Tally(); }

    let starts = group * CELLS + Group(0u, 1u, 2u, 3u) - 4u * HALO;
    let not_left = select(~(starts + 4u * firstTrailingBit(columns)), Group(), columns == Group());
    let right = select(starts + 4u * firstLeadingBit(columns) + 1u, Group(), columns == Group());
    return Tally(population, largest(not_left), ~rows.x, largest(right), rows.y, array(hash.x, hash.y));
}

fn tally_in_tile(group: u32, tile_row: u32) -> Tally {
    let tile_top = tile_row * job.args.tile_rows;
    let tile_bottom = min(tile_top + job.args.tile_rows, job.band.height);
    let top = max(tile_top, job.area.top);
    let bottom = min(tile_bottom, job.area.top + job.area.height);
    if top >= bottom { return Tally(); }

    let mask = columns_mask(i32(group), job.area.left, job.area.left + job.area.width) & Group(KEPT);
    let all_columns = all(mask == (columns_mask(i32(group), 0u, job.band.width) & Group(KEPT)));
    let may_store = job.args.has_flags != 0u && all_columns && top == tile_top && bottom == tile_bottom;
    let groups = job.band.pitch - 2u;
    let tile = tile_row * groups + group;
    let tile_in_band = tile - job.band.top / job.args.tile_rows * groups;
    if may_store && (flags[tile] & COUNTED) != 0u { return stored[tile_in_band]; }

    let tally = tally_of(group, mask, top, bottom);
    if may_store {
        stored[tile_in_band] = tally;
        flags[tile] |= COUNTED;
    }
    return tally;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let work = item(id, workgroups);
    let across = groups_across(job.area);
    let tally = tally_in_tile(job.area.left / CELLS + work % across, job.area.top / job.args.tile_rows + work / across);
    if tally.population != 0u {
        atomicAdd(&sum[0], tally.population);
        atomicMax(&sum[1], tally.not_left);
        atomicMax(&sum[2], tally.not_top);
        atomicMax(&sum[3], tally.right);
        atomicMax(&sum[4], tally.bottom);
        atomicAdd(&sum[5], tally.hash[0]);
        atomicAdd(&sum[6], tally.hash[1]);
    }
    workgroupBarrier();
    if work % 64u == 0u && work / 64u < job.args.sums {
        sums[job.args.first_sum + work / 64u] = Tally(
            atomicLoad(&sum[0]),
            atomicLoad(&sum[1]),
            atomicLoad(&sum[2]),
            atomicLoad(&sum[3]),
            atomicLoad(&sum[4]),
            array(atomicLoad(&sum[5]), atomicLoad(&sum[6])),
        );
    }
}
