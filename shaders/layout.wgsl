// Where a cell is in a band's buffer. The host declares HALO.
//
// A group is four words. Neighbouring cells lie in neighbouring words, at the same bit, so three of
// four cells find their neighbour with no shift. HALO bits at both ends of each word, if any, are stored
// as zeros; the step kernel fills them from the groups beside it. With HALO = 1:
//
//   bit      31    30   ..   2    1     0
//   word x  halo  116   ..   4    0   halo
//   word y  halo  117   ..   5    1   halo
//   word z  halo  118   ..   6    2   halo
//   word w  halo  119   ..   7    3   halo
//
// A line is one plane of one row: a ghost group, the board's groups, a ghost group. A band is its rows
// between ghost rows. Ghosts, and the last group's cells past the width, hold what lies beyond.

alias Group = vec4<u32>;

const BITS = 32u - 2u * HALO;
const CELLS = 4u * BITS;
const KEPT = (~0u >> (2u * HALO)) << HALO;

struct Band {
    width: u32,
    height: u32,
    // Bit flags: 1 if left and right are joined, 2 if top and bottom are, and 4 if a join is twisted or shifted.
    joins: u32,
    planes: u32,
    top: u32,
    rows: u32,
    ghost_rows: u32,
    // Groups in a line, with its ghosts.
    pitch: u32,
}

struct Area {
    left: u32,
    top: u32,
    width: u32,
    height: u32,
}

// Whether the left and right sides are joined (x), and whether the top and bottom are (y).
fn is_joined(band: Band) -> vec2<bool> {
    return (vec2(band.joins) & vec2(1u, 2u)) != vec2(0u);
}

// Whether the cells beyond the sides (x), and beyond the top and bottom (y), are the opposite side's, in order.
fn wraps(band: Band) -> vec2<bool> {
    return (vec2(band.joins) & vec2(5u, 6u)) == vec2(1u, 2u);
}

// The row of a band's ghost row number `index`, counting the ghost rows above the band and then those below.
fn ghost_row(band: Band, index: u32) -> u32 {
    return band.top + index + select(band.rows, 0u, index < band.ghost_rows) - band.ghost_rows;
}

// The index of a line's first group on the board. Rows above the board count down from 2^32.
fn line_at(band: Band, row: u32, plane: u32) -> u32 {
    return ((row + band.ghost_rows - band.top) * band.planes + plane) * band.pitch + 1u;
}

// In each word, the bits of the cells before `cell`, which counts from the group's first and may be in a halo.
fn before(cell: i32) -> Group {
    let bits = (clamp(cell + i32(4u * HALO), 0, 128) + vec4(3, 2, 1, 0)) >> vec4(2u);
    return select((Group(1u) << Group(bits)) - 1u, Group(~0u), bits == vec4(32));
}

// The bits of a group, halo included, whose cells are in the columns `left..right`.
fn columns_mask(group: i32, left: u32, right: u32) -> Group {
    let first = group * i32(CELLS);
    return before(i32(right) - first) & ~before(i32(left) - first);
}

// The number of groups that an area's columns touch.
fn groups_across(area: Area) -> u32 {
    return (area.left + area.width - 1u) / CELLS - area.left / CELLS + 1u;
}

// The group of cells that starts `offset` cells into `first` and goes on in `second`.
fn shifted(first: Group, second: Group, offset: u32) -> Group {
    var a = first;
    var b = second;
    if (offset & 1u) != 0u { a = a.yzwx; b = b.yzwx; }
    if (offset & 2u) != 0u { a = a.zwxy; b = b.zwxy; }
    let bits = (offset + Group(0u, 1u, 2u, 3u)) >> Group(2u);
    // WGSL takes a shift by a word's whole width as a shift by 0, so that case is selected apart.
    let from_first = select(a >> bits, Group(), bits == Group(32u));
    let from_second = select(b << (BITS - bits), Group(), bits == Group(0u));
    return (from_first | from_second) & Group(KEPT);
}

// A group's first 32 cells in plain order, first cell lowest.
fn to_plain(group: Group) -> u32 {
    var v = group >> Group(HALO) & Group(0xffu);
    v = (v | v << Group(12u)) & Group(0x000f000fu);
    v = (v | v << Group(6u)) & Group(0x03030303u);
    v = (v | v << Group(3u)) & Group(0x11111111u);
    return v.x | v.y << 1u | v.z << 2u | v.w << 3u;
}

// A group whose first 32 cells are `cells`, which are in plain order.
fn from_plain(cells: u32) -> Group {
    var v = Group(cells) >> Group(0u, 1u, 2u, 3u) & Group(0x11111111u);
    v = (v | v >> Group(3u)) & Group(0x03030303u);
    v = (v | v >> Group(6u)) & Group(0x000f000fu);
    return ((v | v >> Group(12u)) & Group(0xffu)) << Group(HALO);
}

fn count(group: Group) -> u32 {
    return dot(countOneBits(group), Group(1u));
}

// A group with only the bit of `cell` set, where `cell` counts from the group's first cell.
fn cell_mask(cell: u32) -> Group {
    return select(Group(), Group(1u << (cell / 4u + HALO)), Group(cell % 4u) == Group(0u, 1u, 2u, 3u));
}
