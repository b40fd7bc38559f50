// What all of a soup search's kernels share. The host is crates/gpu/src/search, which also gives the constants.
//
// Each soup has a slot with a table of tiles. A tile has a page of cells from the first time that a change comes near it. A
// page is two buffers of a word a row, for the even passes and the odd, and a summary:
//
//     bit 0   4                  28  32
//         | 0 |    24 cells      | 0 |     the halo goes where the zeros are
//
// One list has the tiles that are awake, of all soups, so the lanes stay full however long any soup lasts.

const SIDE = 24;
const PASS = 4;
const OWN = 0x0ffffff0u;
const TILES = TILES_ACROSS * TILES_ACROSS;
const PAGE_VECTORS = 13u;
const SUMMARY = 12u;
const NONE = ~0u;

// A table's entry has a page's number, and a flag for each parity of pass, set while the tile is on that pass's list. Page 0
// is always empty.
const PAGE_BITS = 0x3fffffffu;
const LISTED = 0x40000000u;

// What a slot is doing. A soup that has ended is asleep, seems periodic, or has to be run again by the host.
const FREE = 0u;
const RUNNING = 1u;
const ASLEEP = 2u;
const PERIODIC = 3u;
const AGAIN = 4u;

// A box is its left, top, right and bottom, with the last two just beyond it.
alias Box = vec4<i32>;

// A box that glides evenly and always holds a ship, as it would be at generation 0.
struct Course {
    bounds: vec4<f32>,
    velocity: vec2<f32>,
}

struct Slot {
    ships: array<Course, MOST_SHIPS>,
    // The place of each ship in `given.known`.
    ship_kinds: array<u32, MOST_SHIPS>,
    ship_count: u32,
    state: u32,
    // The soup's place in the run, and its generation.
    soup: u32,
    age: u32,
    // A hash of one round's changes, and the age at which it was kept.
    kept_hash: u32,
    kept_at: u32,
    hash: atomic<u32>,
    is_awake: atomic<u32>,
    has_failed: atomic<u32>,
    // These two are known once the soup has ended.
    population: atomic<u32>,
    is_crowded: atomic<u32>,
    // A box round the cells at the end of each pass since the last ship left, and one round the tiles that have been woken.
    swept: array<atomic<i32>, 4>,
    used: array<atomic<i32>, 4>,
    table: array<atomic<u32>, TILES>,
}

struct Queues {
    record_count: atomic<u32>,
    tile_steps: u32,
    finished: atomic<u32>,
    next_soup: atomic<u32>,
    free_pages: atomic<i32>,
    job_count: atomic<u32>,
    // A pass reads one of these lengths, adds to the next, and clears the one after that.
    list_lengths: array<atomic<u32>, 4>,
    // How many there have been of each of `given.known`.
    counts: array<atomic<u32>, KNOWN>,
    // The records for the host, the stack of free pages, the tiles of the soups that have ended, and the two lists.
    words: array<u32>,
}

const FREE_AT = RECORDS * RECORD_WORDS;
const JOBS_AT = FREE_AT + PAGES;
const LISTS_AT = JOBS_AT + JOBS;
// A list may still have the tiles of soups that have ended.
const LIST_ROOM = 2u * PAGES;

// The kinds of known shape. The host wants to hear of each soup that has a ship that is not common.
const COMMON_ASH = 1u;
const RARE_SHIP = 2u;
const COMMON_SHIP = 3u;

struct Known {
    // Two rows a word, counted from the corner of the shape's box.
    rows: array<u32, 8>,
    // A ship's gliding box, counted from that corner, and its cells a generation.
    bounds: vec4<f32>,
    velocity: vec2<f32>,
    kind: u32,
    population: u32,
}

struct Given {
    soups: u32,
    // The difference between the numbers of one soup and the next.
    stride: u32,
    gives_up: u32,
    root_length: u32,
    // The first soup's number, a decimal digit a word with the lowest first.
    digits: array<u32, 20>,
    root: array<u32, LONGEST_ROOT>,
    // SHA-256's first state, and then its constants.
    sha: array<u32, 72>,
    known: array<Known, KNOWN>,
    // For each cell of a soup, in the order of its words: its x, its y times 2^12, and its bit of the hash times 2^24.
    cells: array<u32>,
}

@group(0) @binding(0) var<uniform> turn: u32;
@group(0) @binding(1) var<storage, read> given: Given;
@group(0) @binding(2) var<storage, read_write> queues: Queues;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read_write> pages: array<vec4<u32>>;

var<private> slot: u32;

// Every kernel calls this, so that all have the same bindings.
fn use_bindings() {
    _ = turn;
    _ = given.soups;
    _ = queues.tile_steps;
    _ = slots[0].state;
    _ = pages[0];
}

fn tile_at(place: vec2<i32>) -> u32 { return u32(place.y) * TILES_ACROSS + u32(place.x); }

fn place_of(tile: u32) -> vec2<i32> { return vec2(i32(tile % TILES_ACROSS), i32(tile / TILES_ACROSS)); }

// The index of the first vector of a tile's page.
fn page_of(tile: u32) -> u32 { return (atomicLoad(&slots[slot].table[tile]) & PAGE_BITS) * PAGE_VECTORS; }

fn swept() -> Box {
    let sides = &slots[slot].swept;
    return Box(atomicLoad(&(*sides)[0]), atomicLoad(&(*sides)[1]), atomicLoad(&(*sides)[2]), atomicLoad(&(*sides)[3]));
}

fn set_swept(area: Box) {
    for (var side = 0; side < 4; side++) { atomicStore(&slots[slot].swept[side], area[side]); }
}

// Puts a tile on the list of the pass of this turn, and gives it a page if it has none.
fn wake(tile: u32, next_turn: u32) {
    let flag = LISTED << (next_turn % 2u);
    let entry = atomicOr(&slots[slot].table[tile], flag);
    if (entry & flag) != 0u { return; }
    if (entry & PAGE_BITS) == 0u {
        let place = place_of(tile);
        atomicMin(&slots[slot].used[0], place.x);
        atomicMin(&slots[slot].used[1], place.y);
        atomicMax(&slots[slot].used[2], place.x + 1);
        atomicMax(&slots[slot].used[3], place.y + 1);
        // The outermost tiles never have a page, so every tile that is stepped has all its neighbours.
        var free = 0;
        if all(place > vec2(0)) & all(place < vec2(i32(TILES_ACROSS) - 1)) {
            free = atomicSub(&queues.free_pages, 1);
            if free <= 0 { atomicAdd(&queues.free_pages, 1); }
        }
        if free <= 0 {
            atomicStore(&slots[slot].has_failed, 1u);
            return;
        }
        // A neighbour that is being stepped sees the empty page or this one, which is empty too.
        atomicOr(&slots[slot].table[tile], queues.words[FREE_AT + u32(free) - 1u]);
    }
    let place_in_list = atomicAdd(&queues.list_lengths[next_turn % 4u], 1u);
    queues.words[LISTS_AT + next_turn % 2u * LIST_ROOM + place_in_list] = slot * TILES + tile;
}

// The tile of a soup that has ended which this invocation is to work on, or `NONE`. Sets `slot`.
fn take_job(number: u32) -> u32 {
    if number >= min(atomicLoad(&queues.job_count), JOBS) { return NONE; }
    let job = queues.words[JOBS_AT + number];
    slot = job / TILES;
    return select(job % TILES, NONE, job == NONE);
}

// Starts a record for the host, of a tile or of the whole soup, and gives the place of the rest of its words.
fn start_record(subject: u32) -> u32 {
    let start = atomicAdd(&queues.record_count, 1u) * RECORD_WORDS;
    queues.words[start] = slots[slot].soup;
    queues.words[start + 1u] = subject;
    return start + 2u;
}
