// Steps many small boards by a generation, each under its own Life-like rule. The boards lie one after another, row by row.
// An invocation steps a few rows of one column of words.

const ROWS = 8u;

struct Boards {
    width: u32,
    height: u32,
    // Words from a row to the next.
    pitch: u32,
    wrap: u32,
    boards: u32,
}

@group(0) @binding(0) var<uniform> job: Boards;
// A rule for each board, or one for all.
@group(0) @binding(1) var<storage, read> rules: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read> cells: array<u32>;
@group(0) @binding(3) var<storage, read_write> next_cells: array<u32>;

var<private> board: u32;

fn at(column: u32, row: u32) -> u32 {
    return (board * job.height + row) * job.pitch + column;
}

fn word_at(column: u32, row: u32) -> u32 { return cells[at(column, row)]; }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let strips = (job.height + ROWS - 1u) / ROWS;
    let column = item(id, workgroups) % stride();
    let strip = item(id, workgroups) / stride();
    board = strip / strips;
    if board >= job.boards { return; }
    let counts = rules[min(board, arrayLength(&rules) - 1u)];
    let top = strip % strips * ROWS;
    var above = three(column, top - 1u);
    var own = three(column, top);
    for (var row = top; row < min(top + ROWS, job.height); row++) {
        let below = three(column, row + 1u);
        next_cells[at(column, row)] = next_word(counts, column, above, own, below);
        above = own;
        own = below;
    }
}
