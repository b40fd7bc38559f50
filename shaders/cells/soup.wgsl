// Seeded random cells: the twin of crates/core/src/grid/soup.rs. Stored seeds depend on what this kernel computes.

struct Args {
    whole: Area,
    keys: vec2<u32>,
    // The density times 2^32, as a 64-bit number with the low word first.
    threshold: vec2<u32>,
    symmetry: u32,
    // The number of times that each cell is doubled to 2x2.
    doublings: u32,
}

fn soup_word(index: u32, row: u32) -> u32 {
    if job.args.threshold.y != 0u { return ~0u; }
    var rest = job.args.threshold.x;
    var across = scramble(index ^ job.args.keys.x);
    let down = scramble(row ^ job.args.keys.y);
    var alive = 0u;
    var undecided = ~0u;
    while rest != 0u && undecided != 0u {
        let random = scramble(scramble(across + down) ^ down);
        alive |= undecided & random & (0u - (rest >> 31u));
        undecided &= ~random;
        rest <<= 1u;
        across += 0x9e3779b9u;
    }
    return alive;
}

fn earlier(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return select(b, a, a.y < b.y || (a.y == b.y && a.x < b.x));
}

// The cell whose state `cell` repeats under the soup's symmetry.
fn original(doubled: vec2<u32>) -> vec2<u32> {
    let cell = doubled >> vec2(job.args.doublings);
    let far = (vec2(job.args.whole.width, job.args.whole.height) >> vec2(job.args.doublings)) - 1u - cell;
    let near = min(cell, far);
    switch job.args.symmetry {
        case 1u: { return vec2(near.x, cell.y); }
        case 2u: { return vec2(cell.x, near.y); }
        case 3u: { return near; }
        case 4u: { return earlier(cell, far); }
        case 5u: { return earlier(earlier(cell, far), earlier(vec2(far.y, cell.x), vec2(cell.y, far.x))); }
        case 6u: { return vec2(max(near.x, near.y), min(near.x, near.y)); }
        case 7u: { return earlier(cell, cell.yx); }
        case 8u: { return earlier(earlier(cell, far), earlier(cell.yx, far.yx)); }
        default: { return cell; }
    }
}

fn source(column: u32, row: u32, plane: u32) -> u32 {
    if plane != 0u { return 0u; }
    let y = job.area.top - job.args.whole.top + row;
    if (job.args.symmetry | job.args.doublings) == 0u {
        return soup_word(column / 32u, y) >> (column % 32u) | (soup_word(column / 32u + 1u, y) << 1u) << (31u - column % 32u);
    }
    var plain = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        let cell = original(vec2(column + bit, y));
        plain |= (soup_word(cell.x / 32u, cell.y) >> (cell.x % 32u) & 1u) << bit;
    }
    return plain;
}

fn keeps_cells_under_dead() -> bool { return false; }
