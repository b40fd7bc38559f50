// What the kernels that step tiles share: their job, their buffers, and how an invocation finds its tile.

struct Pass {
    band: Band,
    tile_rows: u32,
    // The slots to step are `first..end`: places in the list if `listed`, or else the band's own slot numbers.
    first: u32,
    end: u32,
    listed: u32,
    // The generations of a PARTIAL pass: fewer than GENERATIONS, so that rows skip the first few stages.
    generations: u32,
}

// The list of slots to step, which list.wgsl makes.
struct List {
    workgroups: array<u32, 3>,
    length: u32,
    earlier: u32,
    slots: array<u32>,
}

@group(0) @binding(0) var<uniform> job: Pass;
@group(0) @binding(1) var<storage, read> source: array<Group>;
@group(0) @binding(2) var<storage, read_write> result: array<Group>;
@group(0) @binding(3) var<storage, read> list: List;
@group(0) @binding(4) var<storage, read_write> flags: array<u32>;

struct Tile {
    // The tile's group, which is -1 for the ghost on the left, and its first row.
    group: i32,
    top: u32,
    // False for a slot that is a ghost's, only lends its cells, or is past the end of the pass.
    is_stepped: bool,
}

fn end_of_slots() -> u32 {
    return select(job.end, min(job.end, list.length), job.listed != 0u);
}

// The tile at `place` among the pass's slots.
fn tile_at(place: u32) -> Tile {
    let in_pass = place - job.first < end_of_slots() - job.first;
    var slot = place;
    if job.listed != 0u { slot = list.slots[min(place, arrayLength(&list.slots) - 1u)]; }
    let group = i32((slot & ~LENDS) % job.band.pitch) - 1;
    let top = job.band.top + (slot & ~LENDS) / job.band.pitch * job.tile_rows;
    return Tile(group, top, in_pass && (slot & LENDS) == 0u && u32(group) < job.band.pitch - 2u);
}

fn note_changes(tile: Tile, is_still: bool, repeats: bool) {
    let index = tile.top / job.tile_rows * (job.band.pitch - 2u) + u32(tile.group);
    // Only list.wgsl can tell that a pass will leave a tile as it is, so a pass with no list clears MIRRORED.
    let mirrored = select(0u, flags[index] & MIRRORED, job.listed != 0u);
    flags[index] = mirrored | select(0u, STILL, is_still) | select(0u, REPEATS, repeats);
}
