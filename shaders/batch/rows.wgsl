// Steps a word of one small board. The including shader defines `word_at`, and a `job` with `width`, `height` and `wrap`.

alias Word = u32;

fn stride() -> u32 { return (job.width + 31u) / 32u; }

// A word's western neighbours, its cells and its eastern neighbours.
fn three(column: u32, row: u32) -> vec3<u32> {
    let wraps = job.wrap != 0u;
    let y = select(select(row, 0u, row == job.height), job.height - 1u, row == ~0u);
    let is_first = column == 0u;
    let is_last = column + 1u == stride();
    let last_bit = (job.width - 1u) % 32u;
    let own = word_at(column, y);
    let before = word_at(select(column - 1u, stride() - 1u, is_first), y) >> select(31u, last_bit, is_first);
    let after = (word_at(select(column + 1u, 0u, is_last), y) & 1u) << select(31u, last_bit, is_last);
    let words = vec3(own << 1u | select(before, 0u, is_first && !wraps), own, own >> 1u | select(after, 0u, is_last && !wraps));
    return select(vec3(0u), words, wraps || row < job.height);
}

fn sum(words: vec3<u32>) -> array<Word, 2> {
    return array<Word, 2>(words.x ^ words.y ^ words.z, choose(words.x ^ words.y, words.z, words.x));
}

// The bits of a word in this column whose cells are on the board.
fn on_board(column: u32) -> u32 {
    return ~0u >> select(0u, 31u - (job.width - 1u) % 32u, column + 1u == stride());
}

// The next cells of a word in this column, from what `three` gives for its row and the rows beside it.
fn next_word(counts: vec2<u32>, column: u32, above: vec3<u32>, own: vec3<u32>, below: vec3<u32>) -> u32 {
    return by_counts(counts, own.y, sum(above), sum(below), array<Word, 2>(own.x ^ own.z, own.x & own.z)) & on_board(column);
}
