// Writes an area's cells from the host, laid out as in crates/core/src/grid/bitmap.rs.

struct Args {
    // Words in a line of the upload.
    stride: u32,
    over: u32,
}

@group(0) @binding(2) var<storage, read> upload: array<u32>;

fn source(column: u32, row: u32, plane: u32) -> u32 {
    let start = (row * job.band.planes + plane) * job.args.stride;
    let second = upload[start + min(column / 32u + 1u, job.args.stride - 1u)];
    return upload[start + column / 32u] >> (column % 32u) | (second << 1u) << (31u - column % 32u);
}

fn keeps_cells_under_dead() -> bool { return job.args.over != 0u; }
