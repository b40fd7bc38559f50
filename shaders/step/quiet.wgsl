// Skips tiles that, with their neighbours, came out of the last pass as they went in. Both buffers
// already hold their cells.

// A word for each tile: 1 if it is unchanged. Clearing the buffer wakes them all.
@group(0) @binding(3) var<storage, read> was_quiet: array<u32>;
@group(0) @binding(4) var<storage, read_write> is_quiet: array<u32>;

fn awake(tile: Tile) -> bool {
    if job.skip_quiet == 0u { return true; }
    let tiles = vec2(job.band.pitch - 2u, (job.band.height + job.tile_rows - 1u) / job.tile_rows);
    let own = vec2(u32(tile.group), tile.row);
    // The last tile may be thinner than a pass reaches, so on a torus its neighbours also see past it.
    let wrap = vec2(job.band.wrap != 0u);
    let back = select(min(own, vec2(1u)), 1u + vec2<u32>(own == vec2(0u)), wrap);
    let ahead = select(min(tiles - 1u - own, vec2(1u)), 1u + vec2<u32>(own + 2u == tiles), wrap);
    let start = (own + 2u * tiles - back) % tiles;
    var y = start.y;
    for (var down = 0u; down <= back.y + ahead.y; down++) {
        var x = start.x;
        for (var across = 0u; across <= back.x + ahead.x; across++) {
            if was_quiet[y * tiles.x + x] == 0u { return true; }
            x = select(x + 1u, 0u, x + 1u == tiles.x);
        }
        y = select(y + 1u, 0u, y + 1u == tiles.y);
    }
    return false;
}

// Compares the `rows` that were stepped. A busy tile differs in its first, so this costs it next to nothing.
fn note_quiet(tile: Tile, rows: u32) {
    if job.skip_quiet == 0u { return; }
    let mask = columns_mask(tile.group, 0u, job.band.width);
    var at = line_at(job.band, tile.row * job.tile_rows, 0u) + u32(tile.group);
    var left = rows * PLANES;
    while left > 0u && all(((source[at] ^ result[at]) & mask) == Group()) {
        at += job.band.pitch;
        left--;
    }
    is_quiet[tile.row * (job.band.pitch - 2u) + u32(tile.group)] = u32(left == 0u);
}
