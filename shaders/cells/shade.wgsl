// Makes a byte for each block of cells: the twin of crates/core/src/grid/shade.rs. An invocation makes four bytes. A
// block that spans bands is added up from each band.

struct Args {
    // The area that `shades` covers, in blocks.
    blocks: Area,
    level: u32,
    measure: u32,
}

const SIGNATURE = 1u;

@group(0) @binding(2) var<storage, read_write> shades: array<u32>;

fn states(column: u32, row: u32) -> vec4<u32> {
    var four = vec4(0u);
    for (var plane = 0u; plane < job.band.planes; plane++) {
        let words = cells[line_at(job.band, row, plane) + column / CELLS];
        four |= (words >> Group(column % CELLS / 4u + HALO) & Group(1u)) << Group(plane);
    }
    return select(vec4(0u), four, column + vec4(0u, 1u, 2u, 3u) < vec4(job.band.width));
}

fn densities(column: u32, top: u32) -> vec4<u32> {
    let side = 1u << job.args.level;
    let ends = min(column + side * vec4(1u, 2u, 3u, 4u), vec4(job.band.width));
    var counts = vec4(0u);
    for (var group = column / CELLS; group * CELLS < ends.w; group++) {
        let a = columns_mask(i32(group), column, ends.x);
        let b = columns_mask(i32(group), ends.x, ends.y);
        let c = columns_mask(i32(group), ends.y, ends.z);
        let d = columns_mask(i32(group), ends.z, ends.w);
        for (var row = max(top, job.area.top); row < min(top + side, job.area.top + job.area.height); row++) {
            let alive = occupied(row, group);
            counts += vec4(count(alive & a), count(alive & b), count(alive & c), count(alive & d));
        }
    }
    return (counts * 255u + side * side - 1u) >> vec4(2u * job.args.level);
}

fn signatures(column: u32, top: u32) -> vec4<u32> {
    let side = 1u << job.args.level;
    let ends = min(column + side * vec4(1u, 2u, 3u, 4u), vec4(job.band.width));
    let keys = Group(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    var hashes = vec4(0u);
    for (var group = column / CELLS; group * CELLS < ends.w; group++) {
        let a = columns_mask(i32(group), column, ends.x) & Group(KEPT);
        let b = columns_mask(i32(group), ends.x, ends.y) & Group(KEPT);
        let c = columns_mask(i32(group), ends.y, ends.z) & Group(KEPT);
        let d = columns_mask(i32(group), ends.z, ends.w) & Group(KEPT);
        for (var row = max(top, job.area.top); row < min(top + side, job.area.top + job.area.height); row++) {
            for (var plane = 0u; plane < job.band.planes; plane++) {
                let words = cells[line_at(job.band, row, plane) + group];
                hashes += vec4(dot(words & a, keys), dot(words & b, keys), dot(words & c, keys), dot(words & d, keys));
                hashes = (hashes ^ hashes >> vec4(15u)) * 0x7feb352du;
            }
        }
    }
    return hashes >> vec4(24u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let level = job.args.level;
    let across = job.args.blocks.width / 4u;
    let block = vec2(item(id, workgroups) % across, item(id, workgroups) / across + (job.area.top >> level));
    let corner = vec2(job.args.blocks.left + 4u * block.x, block.y) << vec2(level);
    if corner.x >= job.band.width || corner.y >= job.area.top + job.area.height { return; }

    let at = (block.y - job.args.blocks.top) * across + block.x;
    var four = vec4(shades[at]) >> vec4(0u, 8u, 16u, 24u) & vec4(255u);
    if job.args.measure == SIGNATURE {
        four ^= signatures(corner.x, corner.y);
    } else if level == 0u {
        four += states(corner.x, corner.y);
    } else {
        four += densities(corner.x, corner.y);
    }
    shades[at] = dot(min(four, vec4(255u)), vec4(1u, 1u << 8u, 1u << 16u, 1u << 24u));
}
