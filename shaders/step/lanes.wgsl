// The lanes of a subgroup take slots that lie side by side. Words have no halo: in every generation, the bit that a
// shift lacks comes from the next lane. The first and last lanes only lend their cells.

// `west` and `east` move each cell's neighbour on that side into the cell's own place.
fn west(cells: Group) -> Group { return Group(cells.w << 1u | from_west(cells.w) >> 31u, cells.xyz); }
fn east(cells: Group) -> Group { return Group(cells.yzw, cells.x >> 1u | from_east(cells.x) << 31u); }

fn load(at: u32) -> Group {
    return source[min(at, arrayLength(&source) - 1u)];
}

fn step_in_lane(subgroup: u32, lane: u32, lanes: u32) {
    let first = job.first + subgroup * (lanes - 2u);
    if first < end_of_slots() { step_slot(first + lane - 1u, lane != 0u && lane + 1u != lanes); }
}
