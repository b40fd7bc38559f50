// Joins the ends of a torus's lines, an invocation a line: what seams.wgsl does for them, with few loads, where
// a line has two groups or more. Only the ghost cells nearest the board are made, as no pass reaches further.

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<storage, read_write> cells: array<Group>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let line = item(id, workgroups);
    if line >= band.rows * band.planes { return; }
    let at = line_at(band, band.top, 0u) + line * band.pitch;
    let last = band.pitch - 3u;
    let tail = band.width - last * CELLS;
    let start = cells[at];
    let end = cells[at + last] & before(i32(tail));
    cells[at - 1u] = shifted(cells[at + last - 1u], end, tail);
    cells[at + last] = end | shifted(Group(), start, CELLS - tail);
    cells[at + last + 1u] = shifted(start, Group(), CELLS - tail);
}
