// Finds a small shape that stands alone in a soup, and looks it up among those that the host knows.

const LARGEST_SHAPE = 16;

fn row_of(tile: u32, buffer: u32, row: i32) -> u32 {
    return pages[page_of(tile) + 6u * buffer + u32(row) / 4u][row % 4] >> 4u;
}

// So many cells from `start` rightwards, up to a tile's width.
fn cells_from(start: vec2<i32>, count: i32, buffer: u32) -> u32 {
    let tile = tile_at(start / SIDE);
    let within = start % SIDE;
    let cells = (row_of(tile, buffer, within.y) >> u32(within.x)) | (row_of(tile + 1u, buffer, within.y) << u32(SIDE - within.x));
    return cells & ((1u << u32(count)) - 1u);
}

// The least box round the live cells of `area`, which must have some.
fn live_box(area: Box, buffer: u32) -> Box {
    var columns = 0u;
    var rows = 0u;
    for (var y = area.y; y < area.w; y++) {
        let cells = cells_from(vec2(area.x, y), area.z - area.x, buffer);
        columns |= cells;
        rows |= min(cells, 1u) << u32(y - area.y);
    }
    let masks = vec2(columns, rows);
    return area.xyxy + Box(vec4(firstTrailingBit(masks), firstLeadingBit(masks) + 1u));
}

// The least box round a live cell that has no other within the rule's reach of it. It is empty if that is too large.
fn island(seed: vec2<i32>, buffer: u32) -> Box {
    var area = Box(seed, seed + 1);
    loop {
        let wider = live_box(area + Box(-1, -1, 1, 1) * i32(REACH), buffer);
        if any(wider.zw - wider.xy > vec2(LARGEST_SHAPE)) { return Box(); }
        if all(wider == area) { break; }
        area = wider;
    }
    return area;
}

// The place in `given.known` of the shape that fills `area` in the first buffer, or `NONE`.
fn look_up(area: Box) -> u32 {
    var rows = array<u32, 8>();
    for (var row = 0; row < area.w - area.y; row++) {
        rows[row / 2] |= cells_from(area.xy + vec2(0, row), area.z - area.x, 0u) << u32(16 * (row % 2));
    }
    var hash = 0u;
    @unroll for i in 0..EIGHT { hash = (hash ^ rows[i] ^ (hash >> 15u)) * 0x9e3779b1u; }
    var place = (hash >> 16u) % KNOWN;
    // The table always has empty places.
    while given.known[place].kind != 0u {
        var differences = 0u;
        @unroll for i in 0..EIGHT { differences |= rows[i] ^ given.known[place].rows[i]; }
        if differences == 0u { return place; }
        place = (place + 1u) % KNOWN;
    }
    return NONE;
}
