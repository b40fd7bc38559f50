// What the kernels in this folder share: each works on an area that lies in one band.

struct Job {
    band: Band,
    area: Area,
    // The arguments that each kernel declares for itself.
    args: Args,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read_write> cells: array<Group>;

// The cells of a group that are not dead.
fn occupied(row: u32, group: u32) -> Group {
    var any_plane = Group();
    for (var plane = 0u; plane < job.band.planes; plane++) {
        any_plane |= cells[line_at(job.band, row, plane) + group];
    }
    return any_plane;
}
