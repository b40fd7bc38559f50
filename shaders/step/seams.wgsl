// Refreshes a band's ghosts from the board: one invocation for each group of the ghost rows, then one for
// the ends of each of its own lines. The three buffers may be one. Bits on the board are never changed.
// Ghosts beyond a side that does not wrap are cleared.

struct Bands {
    own: Band,
    above: Band,
    below: Band,
}

@group(0) @binding(0) var<uniform> bands: Bands;
@group(0) @binding(1) var<storage, read_write> own: array<Group>;
@group(0) @binding(2) var<storage, read_write> above: array<Group>;
@group(0) @binding(3) var<storage, read_write> below: array<Group>;

// A group of the board, with the cells past the board's sides cleared.
fn on_board(row: u32, plane: u32, group: i32) -> Group {
    if u32(group) >= bands.own.pitch - 2u { return Group(); }
    var words: Group;
    if row - bands.own.top < bands.own.rows {
        words = own[line_at(bands.own, row, plane) + u32(group)];
    } else if row - bands.above.top < bands.above.rows {
        words = above[line_at(bands.above, row, plane) + u32(group)];
    } else {
        words = below[line_at(bands.below, row, plane) + u32(group)];
    }
    return words & columns_mask(group, 0u, bands.own.width);
}

// A group of the row, continued past the board's sides. A narrow torus repeats many times in one group.
fn continued(row: u32, plane: u32, group: i32) -> Group {
    if !wraps(bands.own).x { return on_board(row, plane, group); }
    let width = bands.own.width;
    var words = Group();
    // Columns are counted from one group before the board, to keep them positive.
    for (var start = i32((u32(group + 1) * CELLS + width - CELLS % width) % width + CELLS); start > 0; start -= i32(width)) {
        let first = i32(u32(start) / CELLS) - 1;
        words |= shifted(on_board(row, plane, first), on_board(row, plane, first + 1), u32(start) % CELLS);
    }
    return words;
}

// Fills the ends of a torus's line as `continued` would, with fewer loads. The line must have two groups or more.
fn join_ends(at: u32) {
    let last = bands.own.pitch - 3u;
    let tail = bands.own.width - last * CELLS;
    let start = own[at];
    let end = own[at + last] & before(i32(tail));
    let completed = end | shifted(Group(), start, CELLS - tail);
    own[at - 1u] = shifted(own[at + last - 1u], end, tail);
    own[at + last] = completed;
    own[at + last + 1u] = shifted(start, select(own[at + 1u], completed, last == 1u), CELLS - tail);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let band = bands.own;
    let ghosts = 2u * band.ghost_rows * band.planes * band.pitch;
    let work = item(id, workgroups);
    let in_ghost_row = work < ghosts;
    let line = select(work - ghosts, work / band.pitch, in_ghost_row);
    let plane = line % band.planes;

    var row = band.top + line / band.planes;
    if in_ghost_row {
        row = ghost_row(band, line / band.planes);
    } else if row >= band.top + band.rows {
        return;
    } else if wraps(band).x && band.pitch > 3u {
        join_ends(line_at(band, row, plane));
        return;
    }
    let wrapped = (row + band.ghost_rows + band.height - band.ghost_rows % band.height) % band.height;
    let last = i32(band.pitch) - 3;
    var groups = select(vec3(-1, last, last + 1), vec3(i32(work % band.pitch) - 1), in_ghost_row);
    for (var end = 0u; end < select(3u, 1u, in_ghost_row); end++) {
        var words = Group();
        if wraps(band).y || row < band.height { words = continued(wrapped, plane, groups.x); }
        own[line_at(band, row, plane) + u32(groups.x)] = words;
        groups = groups.yzx;
    }
}
