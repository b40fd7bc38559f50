// Takes the ships that have escaped out of a soup: the twin of crates/sim/src/analysis/search/ships.rs. Here a ship is never
// put back. It is given more room first, and if something may reach it all the same, the host runs the soup again.

const ESCAPE_GAP = 32.0;
const MOST_LIFTED = 8u;
// Gliding boxes are rounded to whole cells, so two of them may be off by this many.
const ROUNDING = 2.0;

// Whether two boxes may be within the rule's reach and a `gap` of each other, at generation `now` or later.
fn may_meet(own: Course, other: Course, now: u32, gap: f32) -> bool {
    let leeway = f32(REACH) - 0.5 + ROUNDING + gap;
    let least = other.bounds.xy - own.bounds.zw - leeway;
    let most = other.bounds.zw - own.bounds.xy + leeway;
    let difference = own.velocity - other.velocity;
    // So slow a drift stands for none: it covers no cell before the end of time that is taken here.
    let speed = select(difference, vec2(1e-15), abs(difference) < vec2(1e-7));
    let starts = min(least / speed, most / speed);
    let ends = max(least / speed, most / speed);
    return max(f32(now), max(starts.x, starts.y)) <= min(1e12, min(ends.x, ends.y));
}

fn at_rest(area: Box) -> Course { return Course(vec4<f32>(area), vec2(0.0)); }

// A live cell that is furthest out on one side of those within `area`, or (-1, -1). The sides go as a box's do.
fn outermost(area: Box, side: i32) -> vec2<i32> {
    let axis = side % 2;
    let first = area.xy / SIDE;
    let last = (area.zw - 1) / SIDE;
    var best = -1;
    var best_place = vec2(0);
    for (var depth = 0; (depth <= last[axis] - first[axis]) & (best < 0); depth++) {
        var place = vec2(select(first[axis] + depth, last[axis] - depth, side >= 2));
        for (var along = first[1 - axis]; along <= last[1 - axis]; along++) {
            place[1 - axis] = along;
            let mask = pages[page_of(tile_at(place)) + SUMMARY][axis];
            // A higher number is further out. An empty mask gives -1.
            let outward = i32(firstLeadingBit(select(reverseBits(mask) >> 8u, mask, side >= 2)));
            best_place = select(best_place, place, outward > best);
            best = max(best, outward);
        }
    }
    if best < 0 { return vec2(-1); }
    let line = select(SIDE - 1 - best, best, side >= 2);
    var cell = vec2(line);
    for (var row = 0; row < SIDE; row++) {
        let cells = row_of(tile_at(best_place), 0u, row);
        cell = select(cell, vec2(line, row), (axis == 0) & (((cells >> u32(line)) & 1u) != 0u));
        cell = select(cell, vec2(i32(firstTrailingBit(cells)), line), (axis == 1) & (row == line));
    }
    return best_place * SIDE + cell;
}

// The least box round the live cells of `area`. It is empty if there are none.
fn tightened(area: Box) -> Box {
    var tight = area;
    for (var side = 0; side < 4; side++) {
        let cell = outermost(tight, side);
        if cell.x < 0 { return Box(); }
        tight[side] = cell[side % 2] + side / 2;
    }
    return tight;
}

// Takes a known shape away from where it lies, or puts it back. A tile that sleeps has the same cells in both buffers.
fn toggle(kind: u32, area: Box) {
    for (var down = area.y / SIDE; down <= (area.w - 1) / SIDE; down++) {
        for (var across = area.x / SIDE; across <= (area.z - 1) / SIDE; across++) {
            let page = page_of(tile_at(vec2(across, down)));
            let offset = area.xy - vec2(across, down) * SIDE;
            var summary = vec4(0u);
            for (var row = 0; (row < SIDE) & (page != 0u); row++) {
                let own_row = u32(row - offset.y);
                let pair = select(0u, given.known[kind].rows[own_row / 2u % 8u], own_row < 16u);
                let cells = (pair >> (16u * (own_row % 2u))) & 0xffffu;
                let placed = ((cells << u32(max(offset.x, 0)) >> u32(max(-offset.x, 0))) << 4u) & OWN;
                let left = pages[page + u32(row) / 4u][row % 4] ^ placed;
                pages[page + u32(row) / 4u][row % 4] = left;
                pages[page + 6u + u32(row) / 4u][row % 4] ^= placed;
                summary |= vec4(left >> 4u, min(left, 1u) << u32(row), 0u, 0u);
            }
            pages[page + SUMMARY] = summary;
        }
    }
}

// Moves to the slot's list the ships on the outside that will meet nothing, and says whether there were any.
fn take_out_ships() -> bool {
    let now = slots[slot].age;
    let escaped = slots[slot].ship_count;
    var boxes = array<Box, MOST_LIFTED>();
    var count = escaped;
    var reach = swept();
    for (var side = 0; (side < 4) & (count < min(escaped + MOST_LIFTED, MOST_SHIPS));) {
        let seed = outermost(reach, side);
        if seed.x < 0 { break; }
        reach[side] = seed[side % 2] + side / 2;
        let area = island(seed, 0u);
        var kind = NONE;
        if area.z > 0 { kind = look_up(area); }
        if (kind == NONE) | (given.known[kind % KNOWN].kind == COMMON_ASH) {
            side++;
            continue;
        }
        let velocity = given.known[kind].velocity;
        slots[slot].ships[count] = Course(given.known[kind].bounds + (vec2<f32>(area.xy) - velocity * f32(now)).xyxy, velocity);
        slots[slot].ship_kinds[count] = kind;
        boxes[count - escaped] = area;
        toggle(kind, area);
        count++;
    }
    if count == escaped { return false; }
    reach = tightened(reach);

    // A ship that has to stay may be in the way of another, so all are then looked at again.
    for (var ship = escaped; ship < count;) {
        let own = slots[slot].ships[ship];
        var stays = (reach.z > 0) & may_meet(own, at_rest(reach), now, ESCAPE_GAP);
        for (var other = 0u; other < count; other++) { stays |= (other != ship) & may_meet(own, slots[slot].ships[other], now, 0.0); }
        if !stays {
            ship++;
            continue;
        }
        let area = boxes[ship - escaped];
        toggle(slots[slot].ship_kinds[ship], area);
        reach = select(area, Box(min(reach.xy, area.xy), max(reach.zw, area.zw)), reach.z > 0);
        count--;
        slots[slot].ships[ship] = slots[slot].ships[count];
        slots[slot].ship_kinds[ship] = slots[slot].ship_kinds[count];
        boxes[ship - escaped] = boxes[count - escaped];
        ship = escaped;
    }
    slots[slot].ship_count = count;
    // A soup with no cells left has a box that nothing meets and that any other replaces.
    if count > escaped { set_swept(select(Box(1 << 20, 1 << 20, 0, 0), reach, reach.z > 0)); }
    return count > escaped;
}
