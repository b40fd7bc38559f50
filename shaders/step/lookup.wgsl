// Applies a rule table, with a byte for each cell's state. `asked` is generated, and gives the cells that the table
// asks about. `next_states` is in tree.wgsl or masks.wgsl.

@group(0) @binding(5) var<storage, read> entries: array<u32>;

fn west_of(cells: Row) -> Row {
    var neighbours: Row;
    @unroll for plane in 0..PLANES { neighbours[plane] = west(cells[plane]); }
    return neighbours;
}

fn east_of(cells: Row) -> Row {
    var neighbours: Row;
    @unroll for plane in 0..PLANES { neighbours[plane] = east(cells[plane]); }
    return neighbours;
}

const LOWEST_OF_EACH_BYTE = Group(0x01010101u);

// The states of every eighth cell of each word, from `bit` on, a byte each.
fn states_of(cells: Row, bit: u32) -> Group {
    var states = Group();
    @unroll for plane in 0..PLANES { states |= (cells[plane] >> Group(bit) & LOWEST_OF_EACH_BYTE) << Group(plane); }
    return states;
}

// Four entries, each at an index in `starts` plus the lowest byte of the matching word of `offsets`.
fn entries_at(starts: Group, offsets: Group) -> Group {
    let at = starts + (offsets & Group(255u));
    return Group(entries[at.x], entries[at.y], entries[at.z], entries[at.w]);
}

fn rule(up: Row, own: Row, down: Row) -> Row {
    let cells = asked(up, own, down);
    var next: Row;
    for (var bit = 0u; bit < 8u; bit++) {
        var states: array<Group, PLACES>;
        @unroll for place in 0..PLACES { states[place] = states_of(cells[place], bit); }
        var answers = Group();
        for (var shift = 0u; shift < 32u; shift += 8u) {
            answers |= (next_states(states, shift) & Group(255u)) << Group(shift);
        }
        @unroll for plane in 0..PLANES { next[plane] |= (answers >> Group(plane) & LOWEST_OF_EACH_BYTE) << Group(bit); }
    }
    return next;
}
