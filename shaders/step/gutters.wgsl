// Fills the gutters of a mosaic, which crates/core/src/engine/mosaic.rs describes. An invocation takes one group.

struct Gutters {
    band: Band,
    board: vec2<u32>,
    slot: vec2<u32>,
    gutter: u32,
}

const BEYOND_DEAD_SIDE = ~0u;

@group(0) @binding(0) var<uniform> job: Gutters;
// Bits on a board are read by other invocations meanwhile, and are written back unchanged.
@group(0) @binding(1) var<storage, read_write> cells: array<Group>;
// For each place in a slot, the cell that it stands for: the column in the low 16 bits, and the row in the high.
@group(0) @binding(2) var<storage, read> sources: array<u32>;

fn is_set(cell: vec2<u32>, plane: u32) -> bool {
    return any((cells[line_at(job.band, cell.y, plane) + cell.x / CELLS] & cell_mask(cell.x % CELLS)) != Group());
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let band = job.band;
    let group = item(id, workgroups) % (band.pitch - 2u);
    let line = item(id, workgroups) / (band.pitch - 2u);
    let row = line / band.planes;
    let plane = line % band.planes;
    if row >= band.rows { return; }

    let first = group * CELLS;
    var in_slot = vec2(first, row) % job.slot;
    var kept = Group();
    var found = Group();
    for (var column = first; column < min(first + CELLS, band.width); ) {
        var length = 1u;
        if all(in_slot - job.gutter < job.board) {
            length = job.gutter + job.board.x - in_slot.x;
            kept |= columns_mask(i32(group), column, column + length);
        } else {
            let source = sources[in_slot.y * job.slot.x + in_slot.x];
            let corner = vec2(column, row) - in_slot + job.gutter;
            if source != BEYOND_DEAD_SIDE && is_set(corner + vec2(source & 0xffffu, source >> 16u), plane) {
                found |= cell_mask(column - first);
            }
        }
        column += length;
        in_slot.x = select(in_slot.x + length, 0u, in_slot.x + length == job.slot.x);
    }
    let at = line_at(band, row, plane) + group;
    cells[at] = (cells[at] & kept) | found;
}
