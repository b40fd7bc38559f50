// Finishes each soup that has ended, and gives its slot the next one.

// The ships of a soup that is asleep are counted if they are common. The host gets a record of all else that it has to know.
fn finish() {
    let population = atomicLoad(&slots[slot].population);
    let has_died_late = (slots[slot].state == ASLEEP) & (population == 0u) & (slots[slot].age >= DIEHARD);
    let state = select(slots[slot].state, AGAIN, has_died_late | (population >= LARGE_ASH));
    var rare = 0u;
    for (var ship = 0u; (ship < slots[slot].ship_count) & (state != AGAIN); ship++) {
        let kind = slots[slot].ship_kinds[ship];
        if (state == ASLEEP) & (given.known[kind].kind == COMMON_SHIP) {
            atomicAdd(&queues.counts[kind], 1u);
        } else {
            slots[slot].ship_kinds[rare] = kind;
            rare++;
        }
    }
    if (state != ASLEEP) | (rare > 0u) {
        let start = start_record(TILES + state);
        let area = vec4<u32>(swept());
        queues.words[start] = (slots[slot].age - slots[slot].kept_at) | (rare << 16u);
        queues.words[start + 1u] = area.x | (area.y << 16u);
        queues.words[start + 2u] = area.z | (area.w << 16u);
        for (var ship = 0u; ship < rare; ship += 2u) {
            queues.words[start + 3u + ship / 2u] = slots[slot].ship_kinds[ship] | (slots[slot].ship_kinds[ship + 1u] << 16u);
        }
    }
    slots[slot].state = FREE;
    atomicAdd(&queues.finished, 1u);
}

fn sow(soup: u32) {
    slots[slot].state = RUNNING;
    slots[slot].soup = soup;
    slots[slot].age = 0u;
    slots[slot].kept_at = 0u;
    slots[slot].ship_count = 0u;
    atomicStore(&slots[slot].has_failed, 0u);
    atomicStore(&slots[slot].population, 0u);
    atomicStore(&slots[slot].is_crowded, 0u);
    let area = Box(vec4(SOUP_LEFT, SOUP_TOP, SOUP_RIGHT, SOUP_BOTTOM));
    set_swept(area);
    let first = (area.xy - PASS) / SIDE;
    let size = (area.zw + PASS - 1) / SIDE + 1 - first;
    for (var side = 0; side < 4; side++) { atomicStore(&slots[slot].used[side], first[side % 2]); }
    for (var at = 0; at < size.x * size.y; at++) { wake(tile_at(first + vec2(at % size.x, at / size.x)), 0u); }
    if atomicLoad(&slots[slot].has_failed) != 0u { return; }

    var hash = hash_of(soup);
    var word = 0u;
    for (var number = 0u; number < SOUP_CELLS; number++) {
        let cell = given.cells[number];
        let bit = cell >> 24u;
        let place = vec2(i32(cell & 0xfffu), i32((cell >> 12u) & 0xfffu));
        word |= ((hash[bit / 32u] >> (31u - bit % 32u)) & 1u) << u32(4 + place.x % SIDE);
        // The list ends with an entry that is in no word.
        let next = given.cells[number + 1u];
        if (i32(next & 0xfffu) / SIDE != place.x / SIDE) | (i32((next >> 12u) & 0xfffu) != place.y) {
            pages[page_of(tile_at(place / SIDE)) + u32(place.y % SIDE) / 4u][place.y % 4] = word;
            word = 0u;
        }
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    use_bindings();
    slot = item(id, workgroups);
    if slot == 0u { atomicStore(&queues.job_count, 0u); }
    if slot >= SLOTS { return; }
    if slots[slot].state > RUNNING { finish(); }
    // The soups that are running need room to grow.
    let has_room = atomicLoad(&queues.free_pages) > i32(PAGES / 8u);
    if (slots[slot].state != FREE) | !has_room | (atomicLoad(&queues.next_soup) >= given.soups) { return; }
    let soup = atomicAdd(&queues.next_soup, 1u);
    if soup < given.soups { sow(soup); }
}
