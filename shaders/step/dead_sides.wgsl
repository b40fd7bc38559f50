// Keeps the cells beyond dead sides dead through the stages of a pass. There are two ways to do so.
//
// The plain way masks every word by its row and its columns, which adds an eighth to Life's logic.
//
// If MULTIPLIES, a word is multiplied by 1 or 0 instead, which NVIDIA's cards do beside their logic and not in its
// place. That clears whole rows, and the group beyond the left side. The rule gives no births from nothing, so beyond
// the right side only the first column can come alive. That column is in word EDGE_WORD, the only one that is masked.

fn has_dead_columns() -> bool {
    return MASKED && !is_joined(job.band).x;
}

// The cells of a group that no mask clears.
fn spared_columns(group: i32) -> Group {
    let width = job.band.width;
    let at_edge = has_dead_columns() & (u32(group) == width / CELLS);
    var all_but_one = Group(~0u);
    all_but_one[EDGE_WORD] = select(~0u, ~(1u << (width % CELLS / 4u)), at_edge);
    return select(select(Group(~0u), columns_mask(group, 0u, width), has_dead_columns()), all_but_one, MULTIPLIES);
}

// A bit for each row that a stage gives in this turn, clear if beyond a dead side. Bit 0 is the bottom row.
fn rows_on_board(group: i32) -> u32 {
    let end = i32(walk.row + UNROLL - 1u + GENERATIONS - generations());
    let below_top = u32(clamp(end, 0, 31));
    let below_bottom = u32(clamp(end - i32(job.band.height), 0, 31));
    let rows = select((1u << below_top) - (1u << below_bottom), ~0u, is_joined(job.band).y);
    return select(rows, 0u, MULTIPLIES & has_dead_columns() & (group < 0));
}

// Clears the cells beyond dead sides, in the row that has bit `row` of `walk.live_rows`.
fn masked(cells: Group, row: u32) -> Group {
    // A compiler that could see that the factor is 0 or 1 would turn the product back into a mask.
    let factor = (walk.live_rows >> row) - 2u * (walk.live_rows >> (row + 1u));
    let mask = Group(u32(i32(walk.live_rows << (31u - row)) >> 31u));
    // The first form shares its mask among a turn's rows. The second is one instruction with three-input logic.
    let by_mask = select(cells & (walk.columns & mask), cells & walk.columns & mask, THREE_INPUT);
    return select(by_mask, (cells & walk.columns) * factor, MULTIPLIES);
}
