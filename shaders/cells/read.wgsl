// Reads an area's cells for the host, laid out as in crates/core/src/grid/bitmap.rs.

struct Args {
    // Words in a line of the download.
    stride: u32,
}

@group(0) @binding(2) var<storage, read_write> download: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let word = item(id, workgroups);
    let line = word / job.args.stride;
    let column = job.area.left + 32u * (word % job.args.stride);
    if line >= job.area.height * job.band.planes || column >= job.band.width { return; }
    let at = line_at(job.band, job.area.top, line) + column / CELLS;
    download[word] = to_plain(shifted(cells[at], cells[at + 1u], column % CELLS));
}
