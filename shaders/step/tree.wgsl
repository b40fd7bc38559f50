// Walks down a rule's tree, as in crates/core/src/rule/tree/nodes.rs.

// The next states of the cells whose states are `shift` bits up in `states`.
fn next_states(states: array<Group, PLACES>, shift: u32) -> Group {
    var nodes = Group(ROOT);
    @unroll for place in 0..PLACES { nodes = entries_at(nodes, states[place] >> Group(shift)); }
    return nodes;
}
