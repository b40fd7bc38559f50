// Sets an area from `source(column, row, plane)`: 32 cells in plain order, counted from the area's corner.
// soup.wgsl, write.wgsl and copy.wgsl each supply `source` and `keeps_cells_under_dead`.

fn source_group(group: u32, row: u32, plane: u32) -> Group {
    let first = i32(group * CELLS) - i32(job.area.left);
    var made = Group();
    for (var cell = 0u; cell < CELLS; cell += 32u) {
        let column = first + i32(cell);
        if column > -32 && column < i32(job.area.width) {
            let plain = source(u32(max(column, 0)), row, plane) << u32(max(-column, 0));
            made |= from_plain(plain) << Group(cell / 4u);
        }
    }
    return made;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let across = groups_across(job.area);
    let row = item(id, workgroups) / across;
    let group = item(id, workgroups) % across + job.area.left / CELLS;
    if row >= job.area.height { return; }

    var mask = columns_mask(i32(group), job.area.left, job.area.left + job.area.width) & Group(KEPT);
    if keeps_cells_under_dead() {
        var alive = Group();
        for (var plane = 0u; plane < job.band.planes; plane++) { alive |= source_group(group, row, plane); }
        mask &= alive;
    }
    for (var plane = 0u; plane < job.band.planes; plane++) {
        let at = line_at(job.band, job.area.top + row, plane) + group;
        cells[at] = (cells[at] & ~mask) | (source_group(group, row, plane) & mask);
    }
}
