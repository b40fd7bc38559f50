// One pass over the tiles that are awake.

// The directions in which a change to these columns is within a pass of the next tile, as bits from west to east.
fn spread(columns: u32) -> u32 {
    return u32((columns & 0xf0u) != 0u) | (u32(columns != 0u) << 1u) | (u32((columns & 0x0f000000u) != 0u) << 2u);
}

fn step_listed(tile: u32) {
    let flag = LISTED << (turn % 2u);
    let entry = atomicAnd(&slots[slot].table[tile], ~flag);
    let page = (entry & PAGE_BITS) * PAGE_VECTORS;
    // The list may still have the tiles of the slot's last soup.
    if ((entry & flag) == 0u) | (page == 0u) { return; }
    let stepped = step_tile(tile, turn % 2u);
    store_rows(page + 6u * (1u - turn % 2u), stepped.last);

    // The changes in the top four rows, the bottom four, and the rest.
    var changes = array<u32, 3>();
    var columns = 0u;
    var rows = 0u;
    var hash = tile;
    @unroll for i in 0..ROWS_4 { changes[(i + 12u) / 16u] |= stepped.first[i] ^ stepped.last[i]; }
    @unroll for i in 0..ROWS_4 { columns |= stepped.last[i]; rows += min(stepped.last[i], 1u) * (1u << i); hash = hash * 0x9e3779b1u + stepped.last[i]; }
    columns >>= 4u;
    pages[page + SUMMARY] = vec4(columns, rows, 0u, 0u);
    let changed = changes[0] | changes[1] | changes[2];
    if changed == 0u { return; }

    atomicAdd(&slots[slot].hash, scramble(hash));
    if turn == TURNS - 1u { atomicStore(&slots[slot].is_awake, 1u); }
    if columns != 0u {
        let corner = place_of(tile) * SIDE;
        atomicMin(&slots[slot].swept[0], corner.x + i32(firstTrailingBit(columns)));
        atomicMin(&slots[slot].swept[1], corner.y + i32(firstTrailingBit(rows)));
        atomicMax(&slots[slot].swept[2], corner.x + i32(firstLeadingBit(columns)) + 1);
        atomicMax(&slots[slot].swept[3], corner.y + i32(firstLeadingBit(rows)) + 1);
    }
    for (var near = spread(changes[0]) | (spread(changed) << 3u) | (spread(changes[2]) << 6u); near != 0u; near &= near - 1u) {
        let direction = firstTrailingBit(near);
        wake(tile + direction / 3u * TILES_ACROSS + direction % 3u - TILES_ACROSS - 1u, turn + 1u);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    use_bindings();
    let listed = atomicLoad(&queues.list_lengths[turn % 4u]);
    if item(id, workgroups) == 0u {
        atomicStore(&queues.list_lengths[(turn + 2u) % 4u], 0u);
        queues.tile_steps += listed;
    }
    for (var number = item(id, workgroups); number < listed; number += 64u * workgroups.x * workgroups.y) {
        let listed_tile = queues.words[LISTS_AT + turn % 2u * LIST_ROOM + number];
        slot = listed_tile / TILES;
        step_listed(listed_tile % TILES);
    }
}
