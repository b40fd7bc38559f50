// Searches for the first transition that fits, as in crates/core/src/rule/tree/masks.rs.

const UNDECIDED = Group(256u);

// The next states of the cells whose states are `shift` bits up in `states`.
fn next_states(states: array<Group, PLACES>, shift: u32) -> Group {
    var found = UNDECIDED;
    for (var block = 0u; (block < MASK_BLOCKS) & any(found == UNDECIDED); block++) {
        let start = block * (PLACES * MASK_STATES + 32u);
        var fitting = Group(~0u);
        @unroll for place in 0..PLACES { fitting &= entries_at(Group(start + place * MASK_STATES), states[place] >> Group(shift)); }
        let outputs = entries_at(Group(start + PLACES * MASK_STATES), countTrailingZeros(fitting) & Group(31u));
        found = select(found, outputs, (found == UNDECIDED) & (fitting != Group()));
    }
    return found;
}
