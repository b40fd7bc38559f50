// Applies any table rule that is given as data. This kernel serves while the rule's own circuit compiles.

alias Word = Group;

@group(0) @binding(5) var<uniform> rule_data: Rule;

fn with_neighbours(cells: Group) -> array<Group, 3> {
    return array(west(cells), cells, east(cells));
}

fn three_cells(line: array<Group, 3>, bit: u32) -> Group {
    let at = Group(bit);
    let one = Group(1u);
    return (line[0] >> at & one) * 4u + (line[1] >> at & one) * 2u + (line[2] >> at & one);
}

fn look_up(index: u32) -> u32 {
    return rule_data.table[index / 128u][index / 32u % 4u] >> (index % 32u) & 1u;
}

fn lives(up: Group, own: Group, down: Group) -> Group {
    if rule_data.counting != 0u {
        let one = up ^ own ^ down;
        let two = choose(up ^ down, own, up);
        return by_counts(rule_data.counts, own, array(west(one), west(two)), array(east(one), east(two)), array(up ^ down, up & down));
    }
    let lines = array(with_neighbours(up), with_neighbours(own), with_neighbours(down));
    var next = Group();
    for (var bit = HALO; bit < HALO + BITS; bit++) {
        let index = three_cells(lines[0], bit) * 64u + three_cells(lines[1], bit) * 8u + three_cells(lines[2], bit);
        next |= Group(look_up(index.x), look_up(index.y), look_up(index.z), look_up(index.w)) << Group(bit);
    }
    return next;
}

fn rule(up: Row, own: Row, down: Row) -> Row {
    let alive = lives(up[0] & ~dying(up), own[0] & ~dying(own), down[0] & ~dying(down));
    return aged(own, alive, rule_data.states);
}
