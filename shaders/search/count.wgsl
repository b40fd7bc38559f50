// Counts the common shapes in a tile of a soup that has ended, and gives the host a record of its other cells.
//
// A shape that lies across tiles is found by each of them, and counted by the one that has its first cell.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    use_bindings();
    let tile = take_job(item(id, workgroups));
    if tile == NONE { return; }
    let state = slots[slot].state;
    if (state == AGAIN) | (atomicLoad(&slots[slot].population) >= LARGE_ASH) { return; }
    let may_count = (state == ASLEEP) & (atomicLoad(&slots[slot].is_crowded) == 0u);
    let corner = place_of(tile) * SIDE;
    var left: array<u32, SIDE>;
    for (var row = 0; row < SIDE; row++) { left[row] = row_of(tile, 0u, row); }

    var has_any = false;
    for (var row = 0; row < SIDE; row++) {
        for (var untried = select(0u, left[row], may_count); untried != 0u; untried &= (untried - 1u) & left[row]) {
            let seed = corner + vec2(i32(firstTrailingBit(untried)), row);
            let around = island(seed, 1u);
            if around.z == 0 { continue; }
            let area = live_box(around, 0u);
            let kind = look_up(area);
            if (kind == NONE) | (given.known[kind % KNOWN].kind != COMMON_ASH) { continue; }
            let first_cell = area.xy + vec2(i32(firstTrailingBit(given.known[kind].rows[0])), 0);
            if all(first_cell == seed) { atomicAdd(&queues.counts[kind], 1u); }
            let own = vec4<u32>(clamp(area - corner.xyxy, Box(0), Box(SIDE)));
            for (var cleared = own.y; cleared < own.w; cleared++) { left[cleared] &= ~((1u << own.z) - (1u << own.x)); }
        }
        has_any |= left[row] != 0u;
    }
    if !has_any { return; }
    let start = start_record(tile);
    for (var row = 0; row < SIDE; row++) { queues.words[start + u32(row)] = left[row]; }
}
