// A table rule that is given as data.

struct Rule {
    // A bit for each of the 512 neighbourhoods, as in crates/core/src/rule/table/bits.rs.
    table: array<vec4<u32>, 4>,
    counts: vec2<u32>,
    // Whether `counts` says all that `table` does.
    counting: u32,
    states: u32,
}
