// One pass: GENERATIONS generations from `source` to `result`.
//
// An invocation walks down a tile one group wide. Each row that it loads falls through all the
// generations, each of which remembers just its last two rows, so one finished row comes out for each
// that goes in. Errors creep in from the sides by a cell a generation and stay within the halo.
//
// The host declares the constants in capitals and `rule`, and writes out the loops marked `unrolled`.

alias Row = array<Group, PLANES>;

struct Pass {
    band: Band,
    tile_rows: u32,
    // The rows of tiles to step, counted from the top of the board.
    first: u32,
    end: u32,
    skip_quiet: u32,
}

@group(0) @binding(0) var<uniform> job: Pass;
@group(0) @binding(1) var<storage, read> source: array<Group>;
@group(0) @binding(2) var<storage, read_write> result: array<Group>;

struct Tile {
    // The ghosts are -1 and the number of groups.
    group: i32,
    row: u32,
}

struct Walk {
    // The row that goes in next, and the index of its first plane.
    row: u32,
    at: u32,
    top: u32,
    // The rows to store: none for an invocation that only lends its cells.
    rows: u32,
    // The cells that may live: with dead edges, those on the board.
    columns: Group,
    height: u32,
}

var<private> walk: Walk;
var<private> above: array<Row, GENERATIONS>;
var<private> middle: array<Row, GENERATIONS>;

// Each cell's neighbour, in the cell's own place.
fn west(cells: Group) -> Group { return Group(cells.w << 1u, cells.xyz); }
fn east(cells: Group) -> Group { return Group(cells.yzw, cells.x >> 1u); }

fn with_halo(left: Group, own: Group, right: Group) -> Group {
    return left >> Group(BITS) | own | right << Group(BITS);
}

// Takes a row of one generation and gives the row above it in the next.
fn fall(generation: u32, entering: Row, row: u32) -> Row {
    let below = refreshed(generation, entering);
    var next = rule(above[generation], middle[generation], below);
    above[generation] = middle[generation];
    middle[generation] = below;
    if MASKED && generation + 1u < GENERATIONS {
        let mask = select(Group(), walk.columns, row - generation - 1u < walk.height);
        for (var plane = 0u; plane < PLANES; plane++) { next[plane] &= mask; } // unrolled
    }
    return next;
}

fn take_row(offset: u32) {
    let pitch = job.band.pitch;
    let at = walk.at + offset * PLANES * pitch;
    var cells: Row;
    for (var plane = 0u; plane < PLANES; plane++) { cells[plane] = load(at + plane * pitch); } // unrolled
    for (var g = 0u; g < GENERATIONS; g++) { cells = fall(g, cells, walk.row + offset); } // unrolled
    if walk.row + offset - GENERATIONS - walk.top < walk.rows {
        let to = at - GENERATIONS * PLANES * pitch;
        let kept = walk.columns & Group(KEPT);
        for (var plane = 0u; plane < PLANES; plane++) { result[to + plane * pitch] = cells[plane] & kept; } // unrolled
    }
}

fn tile_at(slot: u32) -> Tile {
    return Tile(i32(slot % job.band.pitch) - 1, job.first + slot / job.band.pitch);
}

fn exists(tile: Tile) -> bool {
    return u32(tile.group) < job.band.pitch - 2u && tile.row < job.end;
}

fn rows_of(tile: Tile) -> u32 {
    return min(job.tile_rows, job.band.height - tile.row * job.tile_rows);
}

// Feeds `length` rows through the generations, from above the tile, and stores `rows` of them.
fn walk_down(tile: Tile, rows: u32, length: u32) {
    let dead = MASKED && job.band.wrap == 0u;
    walk.top = tile.row * job.tile_rows;
    walk.rows = rows;
    walk.row = walk.top - GENERATIONS;
    walk.at = line_at(job.band, walk.row, 0u) + u32(tile.group);
    walk.columns = select(Group(~0u), columns_mask(tile.group, 0u, job.band.width), dead);
    walk.height = select(~0u, job.band.height, dead);
    for (var done = 0u; done < length; done += UNROLL) {
        for (var offset = 0u; offset < UNROLL; offset++) { take_row(offset); } // unrolled
        walk.row += UNROLL;
        walk.at += UNROLL * PLANES * job.band.pitch;
    }
}
