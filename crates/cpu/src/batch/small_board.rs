//! A board that stays in the first cache. Its words go down each column in turn, so that a vector holds several rows of
//! even the narrowest board. The loops are plain, and the compiler vectorises them.

use std::array::from_fn;

use teralife_core::{Bitmap, bits, rule::Counts};

use crate::Simd;

#[derive(Clone)]
pub struct SmallBoard {
    simd: Simd,
    width: usize,
    height: usize,
    wraps: bool,
    /// For each number of live cells among nine: all ones if a dead middle cell is born, and if a live one does otherwise.
    outcomes: [[u64; 2]; 10],
    cells: Vec<u64>,
    spare: Vec<u64>,
    /// The low and the high bits of the sum of each three cells across, for one column and a row beyond each of its ends.
    sums: [Vec<u64>; 2],
}

#[inline(always)]
fn choose(condition: u64, set: u64, clear: u64) -> u64 {
    clear ^ (condition & (set ^ clear))
}

/// Adds three bits in each place, and gives the sum and the carry.
#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, choose(a ^ b, c, a))
}

/// The column of words beside another.
struct Beside<'a> {
    words: &'a [u64],
    /// The place of the last cell in the western of the two words.
    last_bit: u32,
    /// 1 if the columns touch, and 0 across a dead side.
    touches: u64,
}

#[inline(always)]
fn sum_across(west: Beside, own: &[u64], east: Beside, ones: &mut [u64], twos: &mut [u64]) {
    let (before, after) = (&west.words[..own.len()], &east.words[..own.len()]);
    let (ones, twos) = (&mut ones[..own.len()], &mut twos[..own.len()]);
    for row in 0..own.len() {
        let western = own[row] << 1 | before[row] >> west.last_bit & west.touches;
        let eastern = own[row] >> 1 | (after[row] & east.touches) << east.last_bit;
        (ones[row], twos[row]) = add(western, own[row], eastern);
    }
}

#[inline(always)]
fn sum_down(outcomes: [[u64; 2]; 10], mask: u64, own: &[u64], ones: &[u64], twos: &[u64], next: &mut [u64]) {
    let (ones, twos, next) = (&ones[..own.len() + 2], &twos[..own.len() + 2], &mut next[..own.len()]);
    for row in 0..own.len() {
        let (one, carry) = add(ones[row], ones[row + 1], ones[row + 2]);
        let (two, four) = add(twos[row], twos[row + 1], twos[row + 2]);
        let outcome = |count: usize| outcomes[count][0] ^ (own[row] & outcomes[count][1]);
        let of_two = |count| choose(one, outcome(count + 1), outcome(count));
        let of_four = |count| choose(carry ^ two, of_two(count + 2), of_two(count));
        let of_eight = choose(four ^ (carry & two), of_four(4), of_four(0));
        next[row] = choose(four & carry & two, of_two(8), of_eight) & mask;
    }
}

impl SmallBoard {
    /// An empty board under a rule with no births and no survivals.
    pub fn new(simd: Simd, width: u32, height: u32, wraps: bool) -> Self {
        let (width, height) = (width as usize, height as usize);
        let cells = vec![0; width.div_ceil(64) * height];
        let sums = from_fn(|_| vec![0; height + 2]);
        Self { simd, width, height, wraps, outcomes: [[0; 2]; 10], spare: cells.clone(), cells, sums }
    }

    pub fn of_cells(simd: Simd, cells: &Bitmap, wraps: bool) -> Self {
        let in_column = |column| (0..cells.height()).map(move |row| cells.row(row, 0)[column]);
        let words = (0..cells.stride()).flat_map(in_column).collect();
        Self { cells: words, ..Self::new(simd, cells.width(), cells.height(), wraps) }
    }

    pub fn words(&self) -> &[u64] {
        &self.cells
    }

    pub fn set_rule(&mut self, rule: Counts) {
        // A live cell counts itself.
        let differs = rule.birth ^ rule.survival << 1;
        self.outcomes = from_fn(|count| [rule.birth, differs].map(|bits| u64::from(bits >> count & 1).wrapping_neg()));
    }

    /// Takes the cells from their `states`, row by row. Says whether all of those are 0 or 1, as they have to be.
    pub fn load(&mut self, states: &[u8]) -> bool {
        let Self { simd, width, height, ref mut cells, .. } = *self;
        let mut seen = [0u8; 64];
        simd.vectorised(
            #[inline(always)]
            || {
                let mut all = [0u8; 64];
                for (left, column) in (0..).step_by(64).zip(cells.chunks_exact_mut(height)) {
                    let mask = bits::low((width - left) as u32);
                    for (row, word) in column.iter_mut().enumerate() {
                        // A short row is read with the start of the next, which the mask drops.
                        let rest = &states[row * width + left..];
                        let bytes = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
                        all = from_fn(|index| all[index] | bytes[index]);
                        *word = simd.signs(bytes.map(|state| (state as i8).wrapping_neg())) & mask;
                    }
                }
                seen = all;
            },
        );
        seen.iter().fold(0, |all, bits| all | bits) <= 1
    }

    /// The reverse of [`Self::load`].
    pub fn store(&self, states: &mut [u8]) {
        let Self { simd, width, height, ref cells, .. } = *self;
        simd.vectorised(
            #[inline(always)]
            || {
                // A short row's last word runs over into the next rows, so the last column is written first, from the top.
                for (index, column) in cells.chunks_exact(height).enumerate().rev() {
                    for (row, &word) in column.iter().enumerate() {
                        let rest = &mut states[row * width + 64 * index..];
                        match rest.first_chunk_mut() {
                            Some(whole) => *whole = simd.spread(word),
                            None => store_end(simd, word, rest),
                        }
                    }
                }
            },
        );
    }

    pub fn step(&mut self, generations: u64) {
        self.simd.with_three_input_logic(
            #[inline(always)]
            || {
                for _ in 0..generations {
                    self.step_once();
                }
            },
        );
    }

    #[inline(always)]
    fn step_once(&mut self) {
        let Self {
            width, height, wraps, outcomes, ref cells, ref mut spare, sums: [ref mut ones, ref mut twos], ..
        } = *self;
        let last = width.div_ceil(64) - 1;
        let column = |index: usize| &cells[index * height..][..height];
        let inside = |index| Beside { words: column(index), last_bit: 63, touches: 1 };
        let round = |index| Beside { words: column(index), last_bit: (width as u32 - 1) % 64, touches: wraps.into() };
        for index in 0..=last {
            let west = if index == 0 { round(last) } else { inside(index - 1) };
            let east = if index == last { round(0) } else { inside(index + 1) };
            sum_across(west, column(index), east, &mut ones[1..], &mut twos[1..]);
            if wraps {
                [ones[0], ones[height + 1]] = [ones[height], ones[1]];
                [twos[0], twos[height + 1]] = [twos[height], twos[1]];
            }
            let mask = bits::low((width - 64 * index) as u32);
            sum_down(outcomes, mask, column(index), ones, twos, &mut spare[index * height..]);
        }
        std::mem::swap(&mut self.cells, &mut self.spare);
    }
}

#[cold]
fn padded(states: &[u8]) -> [u8; 64] {
    let mut bytes = [0; 64];
    bytes[..states.len()].copy_from_slice(states);
    bytes
}

/// The compiler would otherwise merge this copy with those of whole words, and call `memcpy` for each.
#[cold]
#[inline(never)]
fn store_end(simd: Simd, word: u64, states: &mut [u8]) {
    states.copy_from_slice(&simd.spread(word)[..states.len()]);
}

#[test]
fn every_instruction_set_gives_the_states_that_the_rule_defines() {
    use teralife_core::{Rule, Size, Topology};
    let mut random = fastrand::Rng::with_seed(1);
    let sizes = [(1, 1), (2, 70), (7, 5), (63, 3), (64, 64), (65, 9), (128, 1), (200, 21)];
    for (simd, (width, height)) in Simd::available().flat_map(|simd| sizes.map(|size| (simd, size))) {
        for topology in [Topology::PLANE, Topology::TORUS].repeat(4) {
            let counts = Counts::from_bits(random.u32(..));
            let rule = Rule::life_like(counts);
            let surface = topology.on(Size::new(width.into(), height.into()).unwrap());
            let density = random.u8(..);
            let mut states: Vec<u8> = (0..width * height).map(|_| u8::from(random.u8(..) < density)).collect();
            let mut board = SmallBoard::new(simd, width, height, topology == Topology::TORUS);
            board.set_rule(counts);
            assert!(board.load(&states));
            board.step(3);
            for _ in 0..3 {
                let at =
                    |x, y| surface.cell_at(x, y).map_or(0, |cell| states[(cell.row * width + cell.column) as usize]);
                let places = (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
                states = places.map(|(x, y): (i64, i64)| rule.next_state(false, |dx, dy| at(x + dx, y + dy))).collect();
            }
            let mut stored = vec![9; states.len()];
            board.store(&mut stored);
            assert_eq!(stored, states, "{rule} on {width}x{height} with {simd}");
            let place = random.usize(..states.len());
            states[place] = random.u8(2..);
            assert!(!board.load(&states));
        }
    }
}
