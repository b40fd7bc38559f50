// Brings each listed cell to life if it is dead, and counts the cells that were added.

struct Scatter {
    added: atomic<u32>,
    cells: array<vec2<u32>>,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<storage, read_write> words: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> scatter: Scatter;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    if item(id, workgroups) >= arrayLength(&scatter.cells) { return; }
    let cell = scatter.cells[item(id, workgroups)];
    if cell.y - band.top >= band.rows { return; }

    let at = 4u * (line_at(band, cell.y, 0u) + cell.x / CELLS) + cell.x % 4u;
    let bit = 1u << (cell.x % CELLS / 4u + HALO);
    var dying = 0u;
    for (var plane = 1u; plane < band.planes; plane++) { dying |= atomicLoad(&words[at + 4u * plane * band.pitch]); }
    if (dying & bit) == 0u {
        if (atomicOr(&words[at], bit) & bit) == 0u { atomicAdd(&scatter.added, 1u); }
    }
}
