// Steps many small boards, each under its own Life-like rule: the twin of crates/cpu/src/batch.rs. Each invocation
// steps one board. Boards are interleaved word by word, so that neighbouring invocations load together.

alias Word = u32;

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

fn stride() -> u32 { return (job.width + 31u) / 32u; }

fn at(copy: u32, column: u32, row: u32) -> u32 {
    return ((copy * job.height + row) * stride() + column) * job.boards + board;
}

// A word's western neighbours, its cells and its eastern neighbours.
fn three(copy: u32, column: u32, row: u32) -> vec3<u32> {
    let wraps = job.wrap != 0u;
    let y = select(select(row, 0u, row == job.height), job.height - 1u, row == ~0u);
    let is_first = column == 0u;
    let is_last = column + 1u == stride();
    let last_bit = (job.width - 1u) % 32u;
    let own = cells[at(copy, column, y)];
    let before = cells[at(copy, select(column - 1u, stride() - 1u, is_first), y)] >> select(31u, last_bit, is_first);
    let after = (cells[at(copy, select(column + 1u, 0u, is_last), y)] & 1u) << select(31u, last_bit, is_last);
    let words = vec3(own << 1u | select(before, 0u, is_first && !wraps), own, own >> 1u | select(after, 0u, is_last && !wraps));
    return select(vec3(0u), words, wraps || row < job.height);
}

fn sum(words: vec3<u32>) -> array<Word, 2> {
    return array<Word, 2>(words.x ^ words.y ^ words.z, choose(words.x ^ words.y, words.z, words.x));
}

// Steps the board once. From the judged generation on, returns how many of the new cells differ from the judged ones.
fn step_board(generation: u32, counts: vec2<u32>) -> u32 {
    var differences = 0u;
    for (var column = 0u; column < stride(); column++) {
        let mask = ~0u >> select(0u, 31u - (job.width - 1u) % 32u, column + 1u == stride());
        var above = three(generation % 2u, column, ~0u);
        var own = three(generation % 2u, column, 0u);
        for (var row = 0u; row < job.height; row++) {
            let below = three(generation % 2u, column, row + 1u);
            let next = by_counts(counts, own.y, sum(above), sum(below), array<Word, 2>(own.x ^ own.z, own.x & own.z)) & mask;
            cells[at(1u - generation % 2u, column, row)] = next;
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
