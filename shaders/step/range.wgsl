// Takes a tile through one generation of a range rule, with no unpacking.
//
// An invocation walks down its tile with a running count for each cell of a row. The counts are bit-sliced like the
// cells: a group for each bit. They start at zero, 2 * REACH rows above the tile, as if rows out of the tile's reach
// were dead. crates/gpu/src/engine/range_circuit.rs generates `count_row`, which moves the counts down a row.

// One state's cells in the invocation's group, between those in the groups on either side.
alias Line = array<Group, 3>;

// The cells whose counts give a birth, and the cells whose counts give survival.
struct Outcomes {
    births: Group,
    survivals: Group,
}

var<private> counts: array<Group, COUNT_BITS>;
// The rows that have been counted, and the index of the first plane of the lowest row that the next one reaches.
var<private> rows_done: u32;
var<private> lowest: u32;

fn load_row(at: u32) -> Row {
    var cells: Row;
    @unroll for plane in 0..PLANES { cells[plane] = source[at + plane * job.band.pitch]; }
    return cells;
}

// The cells of the group at `at` that are in `state` and in `mask`.
fn in_state(at: u32, state: u32, mask: u32) -> Group {
    let cells = load_row(at);
    var found = Group(mask);
    @unroll for plane in 0..PLANES { found &= cells[plane] ^ Group((state >> plane & 1u) - 1u); }
    return found;
}

// The cells in `state`, in the row that is `back` rows above the lowest. A row out of the tile's reach has none.
fn load_line(back: u32, state: u32) -> Line {
    let at = lowest - min(back, rows_done) * PLANES * job.band.pitch;
    let mask = select(0u, ~0u, back <= rows_done);
    return Line(in_state(at - 1u, state, mask), in_state(at, state, mask), in_state(at + 1u, state, mask));
}

// Stores the row that has just been counted, and gives the bits in which that row has changed.
fn store_row(outcomes: Outcomes, columns: Group) -> u32 {
    let at = lowest - REACH * PLANES * job.band.pitch;
    let own = load_row(at);
    let next = aged(own, (own[0] & outcomes.survivals) | (~own[0] & outcomes.births), STATES);
    var changed = Group();
    @unroll for plane in 0..PLANES { result[at + plane * job.band.pitch] = next[plane] & columns; }
    @unroll for plane in 0..PLANES { changed |= (next[plane] ^ own[plane]) & columns; }
    return changed.x | changed.y | changed.z | changed.w;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let tile = tile_at(job.first + unfolded(workgroup) * 64u + index);
    if !tile.is_stepped { return; }

    let columns = before(i32(job.band.width) - tile.group * i32(CELLS)) & Group(KEPT);
    let rows = min(job.tile_rows, job.band.height - tile.top) + 2u * REACH;
    lowest = line_at(job.band, tile.top - REACH, 0u) + u32(tile.group);
    @unroll for bit in 0..COUNT_BITS { counts[bit] = Group(0u - (ZERO_COUNT >> bit & 1u)); }
    var changed = 0u;
    for (rows_done = 0u; rows_done < rows; rows_done++) {
        let outcomes = count_row();
        if rows_done >= 2u * REACH { changed |= store_row(outcomes, columns); }
        lowest += PLANES * job.band.pitch;
    }
    if NOTES_CHANGES { note_changes(tile, changed == 0u, changed == 0u); }
}
