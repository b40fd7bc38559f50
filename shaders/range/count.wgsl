// Counts neighbours by the spans and running sums of crates/core/src/rule/range/sums.rs. An invocation takes 32 columns
// down a tile, with their counts in registers. `add_spans`, `outcomes_of_row` and SLOPES are generated.
//
// A slanted sum passes from each invocation to the next. So a workgroup takes the cells in its first and last APRON
// words for dead, which makes all sums zero at its ends. Its counts are right from 2 * APRON words in.

@group(0) @binding(1) var<storage, read> unpacked: array<Unpacked>;
// For each word of cells, the cells whose counts give a birth (x) and the cells whose counts give survival (y).
@group(0) @binding(2) var<storage, read_write> outcomes: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read> work: array<u32>;

struct Span {
    down: i32,
    layer: u32,
    left: i32,
    right: i32,
    weight: i32,
}

// The columns' counts. Until they are added up, each after the first is the difference from the column before.
var<private> counts: array<i32, COLUMNS>;
var<private> running: array<array<i32, COLUMNS>, max(SUMS, 1u)>;
// The invocation's place in unpacked words and rows. Cells outside `seen_words` or above `first_row` count as dead.
var<private> word: i32;
var<private> seen_words: vec2<i32>;
var<private> row: i32;
var<private> first_row: i32;

// Each invocation's end of each slanted sum. Even and odd rows take turns, so that one barrier a row is enough.
var<workgroup> ends: array<array<array<i32, LANES>, max(SUMS, 1u)>, 2>;

fn cells_at(line: i32, at: i32) -> u32 {
    // `&&` would be a branch, and the time that SwiftShader takes to compile multiplies with each span that has one.
    let is_seen = (at >= seen_words.x) & (at < seen_words.y);
    return select(0u, unpacked[line + clamp(at, seen_words.x, seen_words.y - 1)].cells, is_seen);
}

// The 32 cells of `line` that start `across` cells from the invocation's first cell.
fn window(line: i32, across: i32) -> u32 {
    let at = word + (across >> 5u);
    let shift = u32(across & 31);
    return cells_at(line, at) >> shift | cells_at(line, at + 1) << (31u - shift) << 1u;
}

// For the cell `across` cells from the invocation's first: its word, and the set cells before it in its block.
fn position(line: i32, across: i32) -> vec2<u32> {
    let place = clamp(32 * word + across, 32 * seen_words.x, 32 * seen_words.y);
    let at = min(place >> 5u, seen_words.y - 1);
    let found = unpacked[line + at];
    return vec2(u32(at), found.before + countOneBits(found.cells & low_bits(u32(place - 32 * at))));
}

fn bit(cells: u32, index: u32) -> i32 {
    return i32(cells >> index & 1u);
}

fn add_span(span: Span) {
    let span_row = row + span.down;
    let weight = select(0, span.weight, span_row >= first_row);
    let line = (max(span_row, 0) * i32(job.layers) + i32(span.layer)) * i32(job.pitch);
    let start = position(line, span.left);
    let end = position(line, span.right);
    let block_end = unpacked[line + i32(start.x | (BLOCK - 1u))];
    let rest_of_block = select(0u, block_end.before + countOneBits(block_end.cells), start.x / BLOCK != end.x / BLOCK);
    counts[0] += weight * i32(end.y + rest_of_block - start.y);
    let leaving = window(line, span.left) << 1u;
    let entering = window(line, span.right) << 1u;
    @unroll for column in 0..COLUMNS { counts[column] += weight * (bit(entering, column) - bit(leaving, column)); }
}

// The column at which a slanted sum leaves the invocation. The sum that comes in from a neighbour is put there too.
fn end_of(sum: u32) -> u32 {
    return select(0u, COLUMNS - 1u, SLOPES[sum] > 0);
}

fn take_end(sum: u32, lane: u32) {
    if SLOPES[sum] != 0 { running[sum][end_of(sum)] = ends[row & 1][sum][(lane - u32(SLOPES[sum])) % LANES]; }
}

fn add_running_sum(sum: u32) {
    @unroll for column in 0..COLUMNS { counts[column] += running[sum][(column - u32(SLOPES[sum])) % COLUMNS]; }
    running[sum] = counts;
}

// A bit for each column whose count is from `least` to `least + width`.
fn within(least: i32, width: u32) -> u32 {
    var found = 0u;
    @unroll for column in 0..COLUMNS { found |= select(0u, 1u << column, u32(counts[column] - least) <= width); }
    return found;
}

// Stores a row's outcomes, for all cells if `job.choice` is 0. On a triangular grid a second dispatch overwrites the
// odd cells, with `job.choice` 1 if the board's first cell is even and 2 if that cell is odd.
fn store(found: vec2<u32>) {
    let slab_row = u32(row) - job.reach;
    let at = slab_row * words_across() + u32(word) - job.margin;
    if job.choice == 0u {
        outcomes[at] = found;
    } else {
        let odd = vec2(0x55555555u << ((job.top + slab_row + job.choice) & 1u));
        outcomes[at] = (outcomes[at] & ~odd) | (found & odd);
    }
}

// The part of the slab's rows `top..bottom` from the first that is to be stepped to the last. It may be empty.
fn rows_to_step(top: u32, bottom: u32) -> vec2<u32> {
    var found = vec2(~0u, 0u);
    for (var strip = (job.top + top) / STRIP_ROWS; strip * STRIP_ROWS < job.top + bottom; strip++) {
        let with_strip = vec2(min(found.x, strip * STRIP_ROWS), (strip + 1u) * STRIP_ROWS);
        found = select(found, with_strip, (work[strip] & STEPPED) != 0u);
    }
    return clamp(found, vec2(job.top + top), vec2(job.top + bottom)) - job.top;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let first_word = i32(job.margin + workgroup.x * (LANES - 4u * APRON)) - i32(2u * APRON);
    word = first_word + i32(lane);
    seen_words = vec2(0, i32(words_across() + 2u * job.margin));
    if APRON > 0u {
        seen_words = vec2(max(first_word + i32(APRON), 0), min(first_word + i32(LANES - APRON), seen_words.y));
    }
    let owns = lane - 2u * APRON < LANES - 4u * APRON && u32(word) - job.margin < words_across();
    if APRON == 0u && !owns { return; }

    let rows = rows_to_step(workgroup.y * job.tile_rows, min((workgroup.y + 1u) * job.tile_rows, job.rows));
    if rows.x >= rows.y { return; }
    let top = i32(rows.x + job.reach);
    let bottom = i32(rows.y + job.reach);
    first_row = top - i32(job.reach);
    for (var next_row = top - select(0, 2 * i32(job.reach), SUMS > 0u); next_row < bottom; next_row++) {
        row = next_row;
        counts = array<i32, COLUMNS>();
        add_spans();
        @unroll for column in 0..COLUMNS { if column > 0u { counts[column] += counts[(column + COLUMNS - 1u) % COLUMNS]; } }
        if APRON > 0u {
            @unroll for sum in 0..SUMS { ends[row & 1][sum][lane] = running[sum][end_of(sum)]; }
            workgroupBarrier();
            @unroll for sum in 0..SUMS { take_end(sum, lane); }
        }
        @unroll for sum in 0..SUMS { add_running_sum(sum); }
        if owns && row >= top { store(outcomes_of_row()); }
    }
}
