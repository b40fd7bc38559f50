// Takes cells from state to state, for a rule whose dying cells count up to its last state and then are dead.

fn dying(cells: Row) -> Group {
    var higher = Group();
    @unroll for plane in 0..PLANES { higher |= select(Group(), cells[plane], plane > 0u); }
    return higher;
}

// The cells whose bit in `plane` is set, if `number` has that bit set, or else all cells.
fn covers(number: u32, plane: u32, cells: Group) -> Group {
    return select(Group(~0u), cells, (number >> plane & 1u) == 1u);
}

// Adds `carry` to one plane of the states, and takes the `last` state back to 0.
fn count_up(cells: Group, carry: ptr<function, Group>, last: Group) -> Group {
    let sum = (cells ^ *carry) & ~last;
    *carry &= cells;
    return sum;
}

// The next states of `own`. Of the cells that are not dying, those in `alive` are born or survive.
fn aged(own: Row, alive: Group, states: u32) -> Row {
    // A state goes up by one at a birth, at a death and while dying.
    var carry = (alive ^ own[0]) | dying(own);
    var last = carry;
    var next: Row;
    @unroll for plane in 0..PLANES { last &= covers(states - 1u, plane, own[plane]); }
    @unroll for plane in 0..PLANES { next[plane] = count_up(own[plane], &carry, last); }
    return next;
}
