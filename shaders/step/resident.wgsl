// Steps a board that fits one workgroup, in place, for any number of generations in one dispatch.
// An invocation keeps a row in its registers, and sees the rows beside it through workgroup memory.

struct ResidentPass {
    band: Band,
    generations: u32,
}

@group(0) @binding(0) var<uniform> job: ResidentPass;
@group(0) @binding(1) var<storage, read_write> cells: array<Group>;

// Every row with its halos. A group's rows lie together, so that neighbouring invocations use different banks.
var<workgroup> shown: array<array<Row, ROWS>, GROUPS>;
// The invocation's row, between two empty groups.
var<private> kept: array<Row, GROUPS + 2u>;
var<private> row: u32;

fn on_board(group: u32) -> Group {
    return columns_mask(i32(group), 0u, job.band.width) & Group(KEPT);
}

fn load(group: u32) {
    let at = line_at(job.band, min(row, job.band.height - 1u), 0u) + group;
    @unroll for plane in 0..PLANES { kept[group + 1u][plane] = cells[at + plane * job.band.pitch] & on_board(group); }
}

fn store(group: u32) {
    let at = line_at(job.band, row, 0u) + group;
    @unroll for plane in 0..PLANES { cells[at + plane * job.band.pitch] = kept[group + 1u][plane]; }
}

// A group with its halo filled in. On a torus, the cell beyond each end of the row is copied from the far side.
fn surrounded(group: u32, plane: u32) -> Group {
    var words = with_halo(kept[group][plane], kept[group + 1u][plane], kept[group + 2u][plane]);
    if MASKED { return words; }
    let width = job.band.width;
    let first_is_set = any((kept[1][plane] & cell_mask(0u)) != Group());
    let last_is_set = any((kept[GROUPS][plane] & cell_mask((width - 1u) % CELLS)) != Group());
    if group == 0u { words.w |= u32(last_is_set) << (HALO - 1u); }
    if group + 1u == GROUPS { words |= select(Group(), columns_mask(i32(group), width, width + 1u), first_is_set); }
    return words;
}

fn show(group: u32) {
    @unroll for plane in 0..PLANES { shown[group][row][plane] = surrounded(group, plane); }
}

// A group of the row `other`. A row beyond the board is dead, or on a torus is the row at the far side.
fn seen(group: u32, other: u32) -> Row {
    let last = job.band.height - 1u;
    var words = shown[group][select(select(other, 0u, other > last), last, other == ~0u)];
    if MASKED && other > last { words = Row(); }
    return words;
}

fn step_group(group: u32) {
    let next = rule(seen(group, row - 1u), shown[group][row], seen(group, row + 1u));
    @unroll for plane in 0..PLANES { kept[group + 1u][plane] = next[plane] & on_board(group); }
}

@compute @workgroup_size(ROWS)
fn main(@builtin(local_invocation_index) index: u32) {
    row = index;
    @unroll for group in 0..GROUPS { load(group); }
    for (var generation = 0u; generation < job.generations; generation++) {
        @unroll for group in 0..GROUPS { show(group); }
        workgroupBarrier();
        @unroll for group in 0..GROUPS { step_group(group); }
        workgroupBarrier();
    }
    if row < job.band.height {
        @unroll for group in 0..GROUPS { store(group); }
    }
}
