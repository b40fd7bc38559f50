// Copies cells from another buffer, flipped or rotated, and drops the states that the rule lacks.

struct Args {
    band: Band,
    // The source cell that lands at the area's corner, and the steps in the source for a move right and a move down.
    corner: vec2<i32>,
    across: vec2<i32>,
    down: vec2<i32>,
    states: u32,
    // The planes of the other buffer that are read. With 1, only the odd states are taken, as live cells.
    planes: u32,
}

@group(0) @binding(2) var<storage, read> others: array<Group>;

fn other_cells(column: u32, row: u32, plane: u32) -> u32 {
    if plane >= job.args.planes { return 0u; }
    var cell = job.args.corner + job.args.across * i32(column) + job.args.down * i32(row);
    if job.args.across.x == 1 {
        let at = line_at(job.args.band, u32(cell.y), plane) + u32(cell.x) / CELLS;
        return to_plain(shifted(others[at], others[at + 1u], u32(cell.x) % CELLS));
    }
    var plain = 0u;
    for (var bit = 0u; bit < min(32u, job.area.width - column); bit++) {
        let group = others[line_at(job.args.band, u32(cell.y), plane) + u32(cell.x) / CELLS];
        plain |= count(group & cell_mask(u32(cell.x) % CELLS)) << bit;
        cell += job.args.across;
    }
    return plain;
}

fn source(column: u32, row: u32, plane: u32) -> u32 {
    var fits = ~0u;
    if job.args.states < 1u << job.args.planes {
        // A bit-sliced `state < states`, from the lowest bit up.
        fits = 0u;
        for (var bit = 0u; bit < job.args.planes; bit++) {
            let clear = ~other_cells(column, row, bit);
            fits = select(fits & clear, fits | clear, (job.args.states >> bit & 1u) == 1u);
        }
    }
    return other_cells(column, row, plane) & fits;
}

fn keeps_cells_under_dead() -> bool { return false; }
