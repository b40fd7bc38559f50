//! Hensel's letters: the names of the ways to arrange n neighbours, up to rotation and reflection.
//! On hexagons the letters are Callahan's: ortho, meta and para.

use std::sync::LazyLock;

use super::Neighbourhood;

/// The neighbours' bits in a table index, clockwise from north.
const RING: [usize; 8] = [7, 6, 3, 0, 1, 2, 5, 8];

/// One arrangement for each letter of one to four neighbours, written clockwise from north.
/// Five to seven neighbours take the letter of the arrangement of their dead ones.
const ARRANGEMENTS: [(char, u8); 31] = [
    ('c', 0b0100_0000),
    ('e', 0b1000_0000),
    ('a', 0b1100_0000),
    ('c', 0b0101_0000),
    ('e', 0b1010_0000),
    ('i', 0b1000_1000),
    ('k', 0b1001_0000),
    ('n', 0b0100_0100),
    ('a', 0b1110_0000),
    ('c', 0b0101_0100),
    ('e', 0b1010_1000),
    ('i', 0b1100_0001),
    ('j', 0b1100_0010),
    ('k', 0b1010_0100),
    ('n', 0b1101_0000),
    ('q', 0b1100_0100),
    ('r', 0b1100_1000),
    ('y', 0b1001_0100),
    ('a', 0b1111_0000),
    ('c', 0b0101_0101),
    ('e', 0b1010_1010),
    ('i', 0b1101_1000),
    ('j', 0b1100_1010),
    ('k', 0b1101_0010),
    ('n', 0b1101_0001),
    ('q', 0b1110_0100),
    ('r', 0b1110_1000),
    ('t', 0b1100_1001),
    ('w', 0b1100_0110),
    ('y', 0b1101_0100),
    ('z', 0b1100_1100),
];

/// The six neighbours of a hexagon, clockwise from north.
const HEXAGON: [usize; 6] = [7, 3, 0, 1, 5, 8];

/// Whether any neighbourhood has this letter.
pub fn is_letter(letter: char) -> bool {
    "aceijknqrtwyzomp".contains(letter)
}

/// The letters that `count` neighbours have, in the order in which they are printed.
pub fn letters(neighbourhood: Neighbourhood, count: u32) -> String {
    match neighbourhood {
        Neighbourhood::Moore => {
            let arranged = count.min(8 - count);
            ARRANGEMENTS.iter().filter(|(_, ring)| ring.count_ones() == arranged).map(|(letter, _)| letter).collect()
        }
        Neighbourhood::Hexagonal if (2..=4).contains(&count) => "omp".into(),
        _ => String::new(),
    }
}

/// The letter of the neighbours in a table index, if their count has letters.
pub fn letter(neighbourhood: Neighbourhood, cells: usize) -> Option<char> {
    match neighbourhood {
        Neighbourhood::Moore => square_letter(cells),
        Neighbourhood::Hexagonal => hexagon_letter(cells),
        Neighbourhood::VonNeumann => None,
    }
}

fn hexagon_letter(cells: usize) -> Option<char> {
    let live = HEXAGON.iter().fold(0, |ring, bit| ring << 1 | cells >> bit & 1);
    // Four neighbours take the letter of their two dead ones.
    let ring = if live.count_ones() == 4 { live ^ 0b111_111 } else { live };
    let least_turn = (0..6).map(|by| (ring << by | ring >> (6 - by)) & 0b111_111).min()?;
    match least_turn {
        0b11 | 0b111 => Some('o'),
        0b101 | 0b1011 | 0b1101 => Some('m'),
        0b1001 | 0b10101 => Some('p'),
        _ => None,
    }
}

fn square_letter(cells: usize) -> Option<char> {
    static BY_RING: LazyLock<[Option<char>; 256]> = LazyLock::new(|| {
        let mut by_ring = [None; 256];
        for (letter, ring) in ARRANGEMENTS {
            let mirrored = ring.reverse_bits().rotate_right(1);
            for image in [0, 2, 4, 6].into_iter().flat_map(|by| [ring.rotate_left(by), mirrored.rotate_left(by)]) {
                by_ring[usize::from(image)] = Some(letter);
                if image.count_ones() < 4 {
                    by_ring[usize::from(!image)] = Some(letter);
                }
            }
        }
        by_ring
    });
    BY_RING[RING.iter().fold(0, |ring, bit| ring << 1 | cells >> bit & 1)]
}
