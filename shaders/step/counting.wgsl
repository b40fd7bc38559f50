// Applies a Life-like rule that is given as data. The including shader defines `Word` as one word of cells or four.

fn choose(condition: Word, set_bits: Word, clear_bits: Word) -> Word {
    return clear_bits ^ (condition & (set_bits ^ clear_bits));
}

// Each cell's next state if it has `count` neighbours. Bit n of `counts.x` is birth with n, of `counts.y` survival.
fn outcome(counts: vec2<u32>, centre: Word, count: u32) -> Word {
    return choose(centre, Word(0u - (counts.y >> count & 1u)), Word(0u - (counts.x >> count & 1u)));
}

fn outcome_of_two(counts: vec2<u32>, centre: Word, one: Word, count: u32) -> Word {
    return choose(one, outcome(counts, centre, count + 1u), outcome(counts, centre, count));
}

// The next states of `centre`. The neighbour count is a + b + c, each a number of two bits with the lowest first.
fn by_counts(counts: vec2<u32>, centre: Word, a: array<Word, 2>, b: array<Word, 2>, c: array<Word, 2>) -> Word {
    let one = a[0] ^ b[0] ^ c[0];
    let carry = choose(a[0] ^ b[0], c[0], a[0]);
    let twos = a[1] ^ b[1] ^ c[1];
    let fours = choose(a[1] ^ b[1], c[1], a[1]);
    let two = carry ^ twos;
    let low = choose(two, outcome_of_two(counts, centre, one, 2u), outcome_of_two(counts, centre, one, 0u));
    let high = choose(two, outcome_of_two(counts, centre, one, 6u), outcome_of_two(counts, centre, one, 4u));
    return choose(fours & carry & twos, outcome(counts, centre, 8u), choose(fours ^ (carry & twos), high, low));
}
