// A step kernel that needs no subgroups: the halo is loaded from the groups on both sides, and lasts the whole pass.

fn load(at: u32) -> Group {
    let index = clamp(at, 1u, arrayLength(&source) - 2u);
    return with_halo(source[index - 1u], source[index], source[index + 1u]);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let place = job.first + unfolded(workgroup) * 64u + index;
    if place < end_of_slots() { step_slot(place, true); }
}
