// Says before a pass which strips of rows the pass can skip. An invocation takes a strip. If `job.choice` is 0, no
// strip is skipped.
//
// A strip that has not changed holds the same cells in both buffers. If no strip within the rule's reach has changed
// either, the pass would leave the strip as it is.

@group(0) @binding(1) var<storage, read_write> work: array<u32>;
@group(0) @binding(2) var<storage, read_write> stillness: Stillness;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let strip = item(id, workgroups);
    let strips = (job.band.height + STRIP_ROWS - 1u) / STRIP_ROWS;
    if strip >= strips { return; }

    // The extra strip is for the last one of a torus, which may be thin.
    let near = i32((job.reach + STRIP_ROWS - 1u) / STRIP_ROWS + 1u);
    var needed = select(0u, STEPPED | UNPACKED, job.choice == 0u);
    for (var offset = -2 * near; offset <= 2 * near; offset++) {
        let clamped = u32(clamp(i32(strip) + offset, 0, i32(strips) - 1));
        let wrapped = (strip + u32(offset + 2 * near * i32(strips))) % strips;
        let is_still = atomicLoad(&stillness.strips[select(clamped, wrapped, wraps(job.band).y)][job.side]) != 0u;
        needed |= select(UNPACKED | select(0u, STEPPED, abs(offset) <= near), 0u, is_still);
    }
    work[strip] = needed;
    atomicStore(&stillness.strips[strip][1u - job.side], 1u);
}
