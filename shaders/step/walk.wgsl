// Takes a tile through a pass: GENERATIONS generations from `source` to `result`.
//
// An invocation walks down its tile. Each row that it loads falls through all the generations, each of which
// remembers just its last two rows, so one finished row comes out for each that goes in.

struct Walk {
    // The row that goes in next, and the index of its first plane.
    row: u32,
    at: u32,
    top: u32,
    // The number of rows to store: none for an invocation that only lends its cells.
    rows: u32,
    // The results of `spared_columns`, and of `rows_on_board` for this turn of the loop.
    columns: Group,
    live_rows: u32,
    // The bits in which a stored row has differed from itself one and two generations before.
    changed_in_one: u32,
    changed_in_two: u32,
}

var<private> walk: Walk;
// Rows that have been loaded and have not gone in yet, so that nothing waits for memory.
var<private> loaded: array<Row, AHEAD>;
var<private> above: array<Row, GENERATIONS>;
var<private> middle: array<Row, GENERATIONS>;
// The row that comes out, as it was one and two generations before.
var<private> one_before: Row;
var<private> two_before: Row;

fn generations() -> u32 {
    return select(GENERATIONS, job.generations, PARTIAL);
}

// Loads the row that is `offset` rows below the row that goes in next.
fn load_row(offset: u32) -> Row {
    let at = walk.at + offset * PLANES * job.band.pitch;
    var cells: Row;
    @unroll for plane in 0..PLANES { cells[plane] = load(at + plane * job.band.pitch); }
    return cells;
}

// A row reduced to its live cells. Neighbours see only live cells, so a row that has been stepped needs one plane.
fn without_dying(cells: Row) -> Row {
    var living: Row;
    living[0] = cells[0];
    @unroll for plane in 0..PLANES { if plane > 0u && STATES > 3u { living[0] &= ~cells[plane]; } }
    return living;
}

// Feeds the row `below` to a stage, and gives the row above `below` one generation later.
fn fall(stage: u32, below: Row, offset: u32) -> Row {
    if stage + 2u == GENERATIONS { two_before = above[stage]; }
    if stage + 1u == GENERATIONS { one_before = middle[stage]; }

    var next = rule(above[stage], middle[stage], below);
    above[stage] = middle[stage];
    if AGES && stage + 2u < GENERATIONS { above[stage] = without_dying(middle[stage]); }
    middle[stage] = below;
    if MASKED && stage + 1u < GENERATIONS {
        @unroll for plane in 0..PLANES { next[plane] = masked(next[plane], UNROLL - 1u - offset + stage); }
    }
    return next;
}

fn differences(a: Group, b: Group) -> u32 {
    return (a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z) | (a.w ^ b.w);
}

fn store(at: u32, plane: u32, finished: Group) {
    let cells = finished & walk.columns & Group(KEPT);
    result[at + plane * job.band.pitch] = cells;
    walk.changed_in_one |= differences(cells, one_before[plane]);
    walk.changed_in_two |= differences(cells, two_before[plane]);
}

fn take_row(offset: u32) {
    var cells = loaded[offset % AHEAD];
    loaded[offset % AHEAD] = load_row(offset + AHEAD);
    // The test is here and not an early return from `fall`: with that, the time that SwiftShader takes to compile a
    // partial pass multiplies with each stage.
    @unroll for stage in 0..GENERATIONS { if stage >= GENERATIONS - generations() { cells = fall(stage, cells, offset); } }
    if walk.row + offset - generations() - walk.top < walk.rows {
        let at = walk.at + (offset - generations()) * PLANES * job.band.pitch;
        @unroll for plane in 0..PLANES { store(at, plane, cells[plane]); }
    }
}

// Steps the slot at `place` among the pass's slots. The slot's cells are stored only if `may_own` is true.
fn step_slot(place: u32, may_own: bool) {
    let tile = tile_at(place);
    let owns = may_own && tile.is_stepped;
    walk.top = tile.top;
    walk.rows = select(0u, min(job.tile_rows, job.band.height - walk.top), owns);
    walk.row = walk.top - generations();
    walk.at = line_at(job.band, walk.row, 0u) + u32(tile.group);
    walk.columns = spared_columns(tile.group);

    @unroll for offset in 0..AHEAD { loaded[offset] = load_row(offset); }
    // Every lane walks the same number of rows, since lanes that exchange cells have to stay together.
    let length = min(job.tile_rows, job.band.rows) + 2u * generations();
    for (var done = 0u; done < length; done += UNROLL) {
        walk.live_rows = rows_on_board(tile.group);
        @unroll for offset in 0..UNROLL { take_row(offset); }
        walk.row += UNROLL;
        walk.at += UNROLL * PLANES * job.band.pitch;
    }
    let is_still = (walk.changed_in_one & KEPT) == 0u;
    let repeats = select((walk.changed_in_two & KEPT) == 0u, is_still, GENERATIONS == 1u);
    if NOTES_CHANGES && owns { note_changes(tile, is_still, repeats); }
}
