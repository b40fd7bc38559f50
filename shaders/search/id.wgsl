// The SHA-256 of a soup's id, which is the root followed by the soup's number.

fn rotated(word: u32, by: u32) -> u32 { return (word >> by) | (word << (32u - by)); }

// Adds a block of the message to a state.
fn compressed(state: array<u32, 8>, block: array<u32, 16>) -> array<u32, 8> {
    var words = block;
    var own = state;
    for (var round = 0u; round < 64u; round++) {
        let word = words[round % 16u];
        let choice = (own[4] & own[5]) ^ (~own[4] & own[6]);
        let sum = own[7] + (rotated(own[4], 6u) ^ rotated(own[4], 11u) ^ rotated(own[4], 25u)) + choice + given.sha[8u + round] + word;
        let majority = (own[0] & own[1]) ^ (own[2] & (own[0] ^ own[1]));
        let first = sum + (rotated(own[0], 2u) ^ rotated(own[0], 13u) ^ rotated(own[0], 22u)) + majority;
        own = array(first, own[0], own[1], own[2], own[3] + sum, own[4], own[5], own[6]);
        let older = words[(round + 1u) % 16u];
        let newer = words[(round + 14u) % 16u];
        words[round % 16u] += words[(round + 9u) % 16u] + (rotated(older, 7u) ^ rotated(older, 18u) ^ (older >> 3u))
            + (rotated(newer, 17u) ^ rotated(newer, 19u) ^ (newer >> 10u));
    }
    @unroll for i in 0..EIGHT { own[i] += state[i]; }
    return own;
}

// The hash of the soup that has this place in the run.
fn hash_of(soup: u32) -> array<u32, 8> {
    var digits = given.digits;
    var digit_count = 1u;
    var carried = soup * given.stride;
    for (var place = 0u; place < 20u; place++) {
        carried += digits[place];
        digits[place] = carried % 10u;
        carried /= 10u;
        digit_count = select(digit_count, place + 1u, digits[place] != 0u);
    }
    let id_length = given.root_length + digit_count;
    let blocks = (id_length + 8u) / 64u + 1u;
    var state: array<u32, 8>;
    @unroll for i in 0..EIGHT { state[i] = given.sha[i]; }
    for (var number = 0u; number < blocks; number++) {
        var block = array<u32, 16>();
        for (var at = 64u * number; at < min(id_length + 1u, 64u * number + 64u); at++) {
            let digit = 0x30u + digits[min(id_length - 1u - at, 19u)];
            let byte = select(select(0x80u, digit, at < id_length), given.root[at % LONGEST_ROOT], at < given.root_length);
            block[at / 4u % 16u] |= byte << (24u - 8u * (at % 4u));
        }
        block[15] |= select(0u, 8u * id_length, number + 1u == blocks);
        state = compressed(state, block);
    }
    return state;
}
