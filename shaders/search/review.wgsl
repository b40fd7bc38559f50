// After each round of passes, looks at every soup: takes its ships out, and lists its tiles if it has ended.

const ROUND = TURNS * u32(PASS);
// A hash is kept for a quarter of the soup's age, and for at least this many generations.
const SHORTEST_WAIT = 4u * ROUND;

fn next_state() -> u32 {
    slots[slot].age += ROUND;
    let age = slots[slot].age;
    let hash = atomicExchange(&slots[slot].hash, 0u);
    let is_awake = atomicExchange(&slots[slot].is_awake, 0u) != 0u;
    let area = swept();
    var has_failed = (atomicLoad(&slots[slot].has_failed) | given.gives_up) != 0u;
    for (var ship = 0u; (ship < slots[slot].ship_count) & (area.z > 0); ship++) {
        has_failed |= may_meet(slots[slot].ships[ship], at_rest(area), age - ROUND, f32(PASS));
    }
    if has_failed | (age >= LONGEST_LIFE) {
        atomicStore(&slots[slot].has_failed, 1u);
        return AGAIN;
    }
    if !is_awake { return ASLEEP; }
    if take_out_ships() {
        slots[slot].kept_at = 0u;
    } else if (slots[slot].kept_at > 0u) & (hash == slots[slot].kept_hash) {
        return PERIODIC;
    } else if (slots[slot].kept_at == 0u) | (age - slots[slot].kept_at >= max(SHORTEST_WAIT, age / 4u)) {
        slots[slot].kept_at = age;
        slots[slot].kept_hash = hash;
    }
    return RUNNING;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    use_bindings();
    slot = item(id, workgroups);
    if slot >= SLOTS { return; }
    if slots[slot].state != RUNNING { return; }
    let state = next_state();
    if state == RUNNING { return; }

    let first = vec2(atomicLoad(&slots[slot].used[0]), atomicLoad(&slots[slot].used[1]));
    let size = vec2(atomicLoad(&slots[slot].used[2]), atomicLoad(&slots[slot].used[3])) - first;
    var count = 0u;
    for (var at = 0; at < size.x * size.y; at++) {
        count += u32(atomicLoad(&slots[slot].table[tile_at(first + vec2(at % size.x, at / size.x))]) != 0u);
    }
    // If there is no room for its tiles, the soup waits for the next round.
    var job = atomicAdd(&queues.job_count, count);
    let has_room = job + count <= JOBS;
    for (var at = 0; (at < size.x * size.y) & (job < JOBS); at++) {
        let tile = tile_at(first + vec2(at % size.x, at / size.x));
        if atomicLoad(&slots[slot].table[tile]) != 0u {
            queues.words[JOBS_AT + job] = select(NONE, slot * TILES + tile, has_room);
            job++;
        }
    }
    if !has_room { return; }
    slots[slot].state = state;
    for (var ship = 0u; ship < slots[slot].ship_count; ship++) {
        atomicAdd(&slots[slot].population, given.known[slots[slot].ship_kinds[ship]].population);
    }
}
