// Takes a tile through a pass in registers. The host adds the rule, as `even_rule` and `odd_rule`.

alias Group = u32;
alias Row = array<Group, 1>;
alias Rows = array<u32, SIDE>;

fn west(cells: Group) -> Group { return cells << 1u; }

fn east(cells: Group) -> Group { return cells >> 1u; }

struct Stepped {
    first: Rows,
    last: Rows,
    // The cells that are alive at any step of the pass.
    envelope: Rows,
}

// Four rows of a window, from the same vector of three pages that lie side by side.
fn four_rows(pages_across: vec3<u32>, vector: u32) -> vec4<u32> {
    let west_rows = pages[pages_across.x + vector];
    let east_rows = pages[pages_across.z + vector];
    return (west_rows >> vec4(24u)) | pages[pages_across.y + vector] | (east_rows << vec4(24u));
}

fn pages_round(tile: u32, buffer: u32) -> vec3<u32> {
    return vec3(page_of(tile - 1u), page_of(tile), page_of(tile + 1u)) + 6u * buffer;
}

fn step_tile(tile: u32, buffer: u32) -> Stepped {
    let middle = pages_round(tile, buffer);
    var fours: array<vec4<u32>, 8>;
    fours[0] = four_rows(pages_round(tile - TILES_ACROSS, buffer), 5u);
    @unroll for i in 0..SIX { fours[i + 1u] = four_rows(middle, i); }
    fours[7] = four_rows(pages_round(tile + TILES_ACROSS, buffer), 0u);

    // Each generation has a row fewer at either end.
    var even: array<u32, 32>;
    var odd: array<u32, 32>;
    var stepped: Stepped;
    @unroll for i in 0..ROWS_0 { even[i] = fours[i / 4u][i % 4u]; }
    @unroll for i in 0..ROWS_4 { stepped.first[i] = even[i + 4u] & OWN; }
    @unroll for i in 0..ROWS_1 { odd[i] = even_rule(Row(even[i]), Row(even[i + 1u]), Row(even[i + 2u]))[0]; }
    @unroll for i in 0..ROWS_4 { stepped.envelope[i] = odd[i + 3u] & ODD_STEPS; }
    @unroll for i in 0..ROWS_2 { even[i] = odd_rule(Row(odd[i]), Row(odd[i + 1u]), Row(odd[i + 2u]))[0]; }
    @unroll for i in 0..ROWS_3 { odd[i] = even_rule(Row(even[i]), Row(even[i + 1u]), Row(even[i + 2u]))[0]; }
    @unroll for i in 0..ROWS_4 { stepped.envelope[i] = ((stepped.envelope[i] | even[i + 2u] | (odd[i + 1u] & ODD_STEPS)) & OWN) | stepped.first[i]; }
    @unroll for i in 0..ROWS_4 { stepped.last[i] = odd_rule(Row(odd[i]), Row(odd[i + 1u]), Row(odd[i + 2u]))[0] & OWN; }
    return stepped;
}

fn store_rows(first_vector: u32, rows: Rows) {
    @unroll for i in 0..SIX { pages[first_vector + i] = vec4(rows[4u * i], rows[4u * i + 1u], rows[4u * i + 2u], rows[4u * i + 3u]); }
}
