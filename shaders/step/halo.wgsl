// Neighbours come from the halo bits of each word. Errors creep in from the sides by a cell a generation,
// so a halo lasts for 4 * HALO generations.

// `west` and `east` move each cell's neighbour on that side into the cell's own place.
fn west(cells: Group) -> Group { return Group(cells.w << 1u, cells.xyz); }
fn east(cells: Group) -> Group { return Group(cells.yzw, cells.x >> 1u); }

fn with_halo(left: Group, own: Group, right: Group) -> Group {
    return left >> Group(BITS) | own | right << Group(BITS);
}
