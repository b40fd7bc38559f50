// Fills a band's ghosts beyond sides that are joined with a twist or a shift, a cell at a time and as deep as a pass
// reaches. seams.wgsl has cleared them. A ghost may copy a cell of any band, so this runs once per source band.

// An `Isometry` of crates/core/src/grid/topology.rs, which maps a place beyond a side to the place it stands for.
struct Crossing {
    across: vec2<i32>,
    down: vec2<i32>,
    offset: vec2<i32>,
    is_joined: u32,
    padding: u32,
}

struct Joins {
    own: Band,
    source: Band,
    // The crossings of the top, bottom, left and right sides.
    crossings: array<Crossing, 4>,
}

@group(0) @binding(0) var<uniform> job: Joins;
// `own` and `source` may be the same buffer. Bits on the board are never changed.
@group(0) @binding(1) var<storage, read_write> own: array<Group>;
@group(0) @binding(2) var<storage, read_write> source: array<Group>;

// The board's cell that the place `start` stands for. Beyond a dead side, the result is a cell that is in no band.
fn cell_at(start: vec2<i32>) -> vec2<u32> {
    let size = vec2(job.own.width, job.own.height);
    var place = start;
    while any(vec2<u32>(place) >= size) {
        let side = select(2u + u32(place.x >= 0), u32(place.y >= 0), u32(place.y) >= size.y);
        let crossing = job.crossings[side];
        if crossing.is_joined == 0u { return vec2(0u, size.y); }
        place = crossing.across * place.x + crossing.down * place.y + crossing.offset;
    }
    return vec2<u32>(place);
}

fn is_set(cell: vec2<u32>, plane: u32) -> bool {
    if cell.y - job.source.top >= job.source.rows { return false; }
    let words = source[line_at(job.source, cell.y, plane) + cell.x / CELLS];
    return any((words & cell_mask(cell.x % CELLS)) != Group());
}

fn fill_group(row: u32, plane: u32, group: i32) {
    let band = job.own;
    let depth = i32(band.ghost_rows);
    let first = group * i32(CELLS);
    var column = max(first, -depth);
    if row < band.height && group >= 0 { column = max(column, i32(band.width)); }
    var found = Group();
    for (; column < min(first + i32(CELLS), i32(band.width) + depth); column++) {
        if is_set(cell_at(vec2(column, i32(row))), plane) { found |= cell_mask(u32(column - first)); }
    }
    if any(found != Group()) { own[line_at(band, row, plane) + u32(group)] |= found; }
}

// One invocation for each group of the ghost rows, then three for the ends of each of the band's own lines.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let band = job.own;
    let ghosts = 2u * band.ghost_rows * band.planes * band.pitch;
    let work = item(id, workgroups);
    if work < ghosts {
        let line = work / band.pitch;
        fill_group(ghost_row(band, line / band.planes), line % band.planes, i32(work % band.pitch) - 1);
        return;
    }
    let line = (work - ghosts) / 3u;
    let end = i32((work - ghosts) % 3u);
    if line < band.rows * band.planes {
        fill_group(band.top + line / band.planes, line % band.planes, select(i32(band.pitch) - 4 + end, -1, end == 0));
    }
}
