// The halo is loaded from the groups on both sides, and lasts for 4 * HALO generations.

fn load(at: u32) -> Group {
    let index = min(at, arrayLength(&source) - 2u);
    return with_halo(source[index - 1u], source[index], source[index + 1u]);
}

fn refreshed(generation: u32, cells: Row) -> Row {
    return cells;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let tile = tile_at(item(id, workgroups));
    if !exists(tile) { return; }
    let rows = select(0u, rows_of(tile), awake(tile));
    walk_down(tile, rows, select(0u, rows + 2u * GENERATIONS, rows > 0u));
    note_quiet(tile, rows);
}
