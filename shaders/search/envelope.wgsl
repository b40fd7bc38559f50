// For each tile of a soup that is asleep, counts the cells, and writes to the second buffer all that are ever alive.

// Shapes are not looked for in a soup that has a tile with more cells than this, since that could take too long.
const MOST_CELLS = 128u;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    use_bindings();
    let tile = take_job(item(id, workgroups));
    if tile == NONE { return; }
    if slots[slot].state != ASLEEP { return; }
    let stepped = step_tile(tile, 0u);
    store_rows(page_of(tile) + 6u, stepped.envelope);
    var population = 0u;
    @unroll for i in 0..ROWS_4 { population += countOneBits(stepped.first[i]); }
    atomicAdd(&slots[slot].population, population);
    if population > MOST_CELLS { atomicStore(&slots[slot].is_crowded, 1u); }
}
