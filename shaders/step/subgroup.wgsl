// The halo comes from the neighbouring lanes, afresh whenever it is used up, so a narrow halo serves a
// long pass. A subgroup's first and last lanes only lend their cells.

fn load(at: u32) -> Group {
    return source[min(at, arrayLength(&source) - 1u)];
}

fn exchanged(cells: Group) -> Group {
    let own = cells & Group(KEPT);
    return with_halo(subgroupShuffleUp(own, 1u), own, subgroupShuffleDown(own, 1u));
}

fn refreshed(generation: u32, entering: Row) -> Row {
    var cells = entering;
    if generation % (4u * HALO) == 0u {
        for (var plane = 0u; plane < PLANES; plane++) { cells[plane] = exchanged(cells[plane]); } // unrolled
    }
    return cells;
}

@compute @workgroup_size(64)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) size: u32,
) {
    let lanes = min(size, 64u);
    let tile = tile_at(((workgroup.y * workgroups.x + workgroup.x) * (64u / lanes) + subgroup) * (lanes - 2u) + lane);
    let owner = exists(tile) && lane != 0u && lane + 1u != lanes;
    var rows = 0u;
    if owner { rows = select(0u, rows_of(tile), awake(tile)); }
    walk_down(tile, rows, subgroupMax(select(0u, rows + 2u * GENERATIONS, rows > 0u)));
    if owner { note_quiet(tile, rows); }
}
