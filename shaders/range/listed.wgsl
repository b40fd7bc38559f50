// Reads spans and ranges of counts from a buffer, for a rule that has too many of them to write out as code.

// The spans, and then the ranges: each from `left` to `right`, with `layer` 0 for births and 1 for survivals.
@group(0) @binding(4) var<storage, read> list: array<Span>;

fn add_spans() {
    for (var index = 0u; index < SPANS; index++) { add_span(list[index]); }
}

fn outcomes_of_row() -> vec2<u32> {
    var found = vec2(0u);
    for (var index = SPANS; index < arrayLength(&list); index++) {
        let counts = list[index];
        found |= select(vec2(0u), vec2(within(counts.left, u32(counts.right - counts.left))), vec2(counts.layer) == vec2(0u, 1u));
    }
    return found;
}
