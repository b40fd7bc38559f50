// The general kernels for range rules, which serve those that ../step/range.wgsl does not. A slab of rows is stepped in
// three dispatches. unpack.wgsl lays out the counted cells of the slab and of all within its reach; count.wgsl finds
// the births and survivals; finish.wgsl makes the next states from them.

struct Slab {
    band: Band,
    top: u32,
    rows: u32,
    // The rule's range, which is the number of rows that are unpacked above and below the slab.
    reach: u32,
    // `margin` words are unpacked before a row's first word. `pitch` is the words in a line, a multiple of BLOCK.
    margin: u32,
    pitch: u32,
    // The number of lines in an unpacked row: one for each state that counts.
    layers: u32,
    // The rows that an invocation counts.
    tile_rows: u32,
    // An argument whose meaning depends on the kernel: see count.wgsl, finish.wgsl and strips.wgsl.
    choice: u32,
    // Which buffer of each pair the pass reads.
    side: u32,
}

// Quiet regions are skipped in strips of this many whole rows.
const STRIP_ROWS = 32u;
// The flags that strips.wgsl gives a strip: it is to be stepped, or it is within reach of one that is.
const STEPPED = 1u;
const UNPACKED = 2u;

struct Stillness {
    // The rows that the slice has stepped.
    stepped_rows: atomic<u32>,
    // For each strip and each buffer, 1 if the pass that wrote the buffer left the strip as it was. Edits clear both.
    strips: array<array<atomic<u32>, 2>>,
}

// 32 cells in plain order.
struct Unpacked {
    cells: u32,
    // The number of set cells in the earlier words of the same block.
    before: u32,
}

// The number of words in a block. No span is as long as a block.
const BLOCK = 32u;

@group(0) @binding(0) var<uniform> job: Slab;

// The number of words in a row of outcomes, which are the cells that would be born or would survive.
fn words_across() -> u32 {
    return (job.band.width + 31u) / 32u;
}

fn low_bits(bits: u32) -> u32 {
    return select((1u << bits) - 1u, ~0u, bits >= 32u);
}
