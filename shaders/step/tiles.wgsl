// A tile is a group wide and `tile_rows` tall. It has a word of flags, which an edit clears, and a slot: slots
// run along each row of tiles, through the ghost at either end.

// The tile's cells are the same as one generation ago.
const STILL = 1u;
// The tile's cells are the same as two generations ago. A pass of one generation cannot tell, and copies STILL.
const REPEATS = 2u;
// Both buffers hold the tile's current cells.
const MIRRORED = 4u;
// The tile's stored tally is up to date.
const COUNTED = 8u;

// Marks a listed slot that is there only for its neighbour to read.
const LENDS = 0x80000000u;

// A dispatch of slots is at most this many workgroups across, since DirectX does not tell an indirect one its size.
const FOLD = 32768u;

fn unfolded(workgroup: vec3<u32>) -> u32 {
    return workgroup.y * FOLD + workgroup.x;
}
