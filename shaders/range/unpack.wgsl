// An invocation unpacks a block of one line, if the band has its row. The first band takes rows beyond dead sides.

@group(0) @binding(1) var<storage, read> cells: array<Group>;
@group(0) @binding(2) var<storage, read_write> unpacked: array<Unpacked>;
// The state that each layer counts.
@group(0) @binding(3) var<storage, read> counted_states: array<u32>;
@group(0) @binding(4) var<storage, read> work: array<u32>;

// A bit for each of the 32 cells from `column` on that is in `state`.
fn in_state(row: u32, column: u32, state: u32) -> u32 {
    var first = Group(KEPT);
    var second = Group(KEPT);
    for (var plane = 0u; plane < job.band.planes; plane++) {
        let at = line_at(job.band, row, plane) + column / CELLS;
        let flip = Group((state >> plane & 1u) - 1u);
        first &= cells[at] ^ flip;
        second &= cells[at + 1u] ^ flip;
    }
    return to_plain(shifted(first, second, column % CELLS)) & low_bits(job.band.width - column);
}

// (`place` - `back`) modulo `length`, kept positive because the remainder of a negative number is not portable.
fn wrapped(place: u32, back: u32, length: u32) -> u32 {
    return (place + length - back % length) % length;
}

fn word_at(row: u32, word: u32, state: u32) -> u32 {
    let width = job.band.width;
    let column = 32u * (word - job.margin);
    if !wraps(job.band).x {
        if column >= width { return 0u; }
        return in_state(row, column, state);
    }
    // A narrow torus repeats many times in a word.
    var start = wrapped(32u * word, 32u * job.margin, width);
    var found = 0u;
    for (var done = 0u; done < 32u; ) {
        found |= in_state(row, start, state) << done;
        done += width - start;
        start = 0u;
    }
    return found;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let block = item(id, workgroups);
    let line = block / (job.pitch / BLOCK);
    if line >= (job.rows + 2u * job.reach) * job.layers { return; }
    let place = job.top + line / job.layers;
    let row = select(place - job.reach, wrapped(place, job.reach, job.band.height), wraps(job.band).y);
    let is_in_band = row - job.band.top < job.band.rows;
    if !is_in_band && (row < job.band.height || job.band.top != 0u) { return; }
    // A skipped line keeps older cells. They leave a running sum just as they entered it, so no count in use sees them.
    if is_in_band && (work[row / STRIP_ROWS] & UNPACKED) == 0u { return; }

    let state = counted_states[line % job.layers];
    let first = block * BLOCK - line * job.pitch;
    var before = 0u;
    for (var word = first; word < min(first + BLOCK, words_across() + 2u * job.margin); word++) {
        var found = 0u;
        if is_in_band { found = word_at(row, word, state); }
        unpacked[line * job.pitch + word] = Unpacked(found, before);
        before += countOneBits(found);
    }
}
