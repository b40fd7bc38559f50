// The only subgroup operations that are used. The driver chooses the size of a subgroup and the order of its lanes.

fn from_west(word: u32) -> u32 { return subgroupShuffleUp(word, 1u); }
fn from_east(word: u32) -> u32 { return subgroupShuffleDown(word, 1u); }

@compute @workgroup_size(64)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    step_in_lane(unfolded(workgroup) * subgroups + subgroup, lane, 64u / subgroups);
}
