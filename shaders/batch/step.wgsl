// Steps many boards by one generation, each under its own table rule. The boards lie one after another, row by row and
// plane by plane. An invocation steps a few rows of one column of words. The host declares PLANES and ROWS.

alias Group = u32;
alias Row = array<Group, PLANES>;

struct Boards {
    width: u32,
    height: u32,
    // Words from a line to the next.
    pitch: u32,
    wrap: u32,
    boards: u32,
}

@group(0) @binding(0) var<uniform> job: Boards;
// A rule for each board, or one for all.
@group(0) @binding(1) var<storage, read> rules: array<Rule>;
@group(0) @binding(2) var<storage, read> cells: array<u32>;
@group(0) @binding(3) var<storage, read_write> next_cells: array<u32>;

var<private> board: u32;

fn at(column: u32, row: u32, plane: u32) -> u32 {
    return ((board * job.height + row) * PLANES + plane) * job.pitch + column;
}

fn states_at(column: u32, row: u32) -> Row {
    var states: Row;
    @unroll for plane in 0..PLANES { states[plane] = cells[at(column, row, plane)]; }
    return states;
}

fn word_at(column: u32, row: u32) -> u32 {
    let states = states_at(column, row);
    return states[0] & ~dying(states);
}

// One bit of three rows' words, at their places in the east column of a table's index.
fn column_of(words: vec3<u32>, bit: u32) -> u32 {
    return dot(words >> vec3(bit) & vec3(1u), vec3(64u, 8u, 1u));
}

// Like `next_word`, for a rule that does not just count. The neighbourhood slides east a cell at a time.
fn looked_up(rule: u32, above: vec3<u32>, own: vec3<u32>, below: vec3<u32>) -> u32 {
    var index = 2u * column_of(vec3(above.x, own.x, below.x), 0u) + column_of(vec3(above.y, own.y, below.y), 0u);
    var next = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        index = (index << 1u & 0x1b6u) | column_of(vec3(above.z, own.z, below.z), bit);
        next |= (rules[rule].table[index / 128u][index / 32u % 4u] >> (index % 32u) & 1u) << bit;
    }
    return next;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let strips = (job.height + ROWS - 1u) / ROWS;
    let column = item(id, workgroups) % stride();
    let strip = item(id, workgroups) / stride();
    board = strip / strips;
    if board >= job.boards { return; }
    let rule = min(board, arrayLength(&rules) - 1u);
    let top = strip % strips * ROWS;
    var above = three(column, top - 1u);
    var own = three(column, top);
    for (var row = top; row < min(top + ROWS, job.height); row++) {
        let below = three(column, row + 1u);
        var alive: u32;
        if rules[rule].counting != 0u {
            alive = next_word(rules[rule].counts, column, above, own, below);
        } else {
            alive = looked_up(rule, above, own, below) & on_board(column);
        }
        let next = aged(states_at(column, row), alive, rules[rule].states);
        @unroll for plane in 0..PLANES { next_cells[at(column, row, plane)] = next[plane]; }
        above = own;
        own = below;
    }
}
