// Judges one small soup under each of many Life-like rules: the twin of crates/cpu/src/batch/trials.rs. Each
// invocation steps one board. Boards are interleaved word by word, so that neighbouring invocations load together.

struct Batch {
    width: u32,
    height: u32,
    // Words in a row of the soup.
    soup_stride: u32,
    wrap: u32,
    boards: u32,
    // This dispatch steps on from each generation in `first..end`.
    first: u32,
    end: u32,
    // The generation whose population, changes and period are measured, by comparing later generations with it.
    judged: u32,
}

struct Trial {
    counts: vec2<u32>,
    population: u32,
    changed: u32,
    period: u32,
}

@group(0) @binding(0) var<uniform> job: Batch;
@group(0) @binding(1) var<storage, read> soup: array<u32>;
// Three copies of every board: for even generations, for odd generations and for the judged generation.
@group(0) @binding(2) var<storage, read_write> cells: array<u32>;
@group(0) @binding(3) var<storage, read_write> boards: array<Trial>;

var<private> board: u32;
// The copy that is being stepped.
var<private> present: u32;

fn at(copy: u32, column: u32, row: u32) -> u32 {
    return ((copy * job.height + row) * stride() + column) * job.boards + board;
}

fn word_at(column: u32, row: u32) -> u32 { return cells[at(present, column, row)]; }

// Steps the board once. From the judged generation on, returns how many of the new cells differ from the judged ones.
fn step_board(generation: u32, counts: vec2<u32>) -> u32 {
    present = generation % 2u;
    var differences = 0u;
    for (var column = 0u; column < stride(); column++) {
        var above = three(column, ~0u);
        var own = three(column, 0u);
        for (var row = 0u; row < job.height; row++) {
            let below = three(column, row + 1u);
            let next = next_word(counts, column, above, own, below);
            cells[at(1u - present, column, row)] = next;
            if generation >= job.judged { differences += countOneBits(next ^ cells[at(2u, column, row)]); }
            above = own;
            own = below;
        }
    }
    return differences;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    board = item(id, workgroups);
    if board >= job.boards { return; }
    var own = boards[board];
    let words = stride() * job.height;
    for (var word = 0u; word < words && job.first == 0u; word++) {
        cells[word * job.boards + board] = soup[word / stride() * job.soup_stride + word % stride()];
    }
    for (var generation = job.first; generation < job.end && own.period == 0u; generation++) {
        for (var word = 0u; word < words && generation == job.judged; word++) {
            let judged = cells[(generation % 2u * words + word) * job.boards + board];
            cells[(2u * words + word) * job.boards + board] = judged;
            own.population += countOneBits(judged);
        }
        let differences = step_board(generation, own.counts);
        if generation == job.judged { own.changed = differences; }
        if generation >= job.judged && differences == 0u { own.period = generation + 1u - job.judged; }
    }
    boards[board] = own;
}
