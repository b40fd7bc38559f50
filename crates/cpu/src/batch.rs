//! Steps many boards at once on the CPU, a board in each SIMD lane. `shaders/batch/` does so on a GPU.

use std::{
    array::from_fn,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use rayon::prelude::*;
use teralife_core::{
    Bitmap, Result,
    batch::{Boards, LONGEST_PERIOD, Trials, Verdict},
    bits,
    rule::Counts,
};
use wide::u64x4 as Word;

use crate::threads::map_on;

pub const LANES: usize = 4;
/// The words that are stepped between two reports of progress.
const WORDS_A_REPORT: u64 = 1 << 16;

fn choose(condition: Word, set: Word, clear: Word) -> Word {
    clear ^ (condition & (set ^ clear))
}

/// Adds three bits in each place, and gives the sum and the carry.
fn add([a, b, c]: [Word; 3]) -> (Word, Word) {
    (a ^ b ^ c, choose(a ^ b, c, a))
}

/// Steps as many boards as there are lanes.
struct Stepper {
    width: u32,
    height: u32,
    wraps: bool,
    /// For each count of neighbours: whether it gives birth, and whether it gives survival.
    outcomes: [[Word; 2]; 9],
}

impl Stepper {
    /// The `rules` are repeated if there are fewer than lanes.
    fn new([width, height]: [u32; 2], wraps: bool, rules: &[Counts]) -> Self {
        let lanes = |bit: &dyn Fn(Counts) -> u16| {
            Word::new(from_fn(|lane| 0u64.wrapping_sub((bit(rules[lane % rules.len()]) & 1).into())))
        };
        let outcomes = from_fn(|count| [lanes(&|rule| rule.birth >> count), lanes(&|rule| rule.survival >> count)]);
        Self { width, height, wraps, outcomes }
    }

    fn stride(&self) -> usize {
        self.width.div_ceil(64) as usize
    }

    /// A word's western neighbours, its cells and its eastern neighbours.
    #[inline]
    fn three(&self, cells: &[Word], column: usize, row: i64) -> [Word; 3] {
        let wraps = self.wraps;
        let zero = Word::splat(0);
        let height = i64::from(self.height);
        let last = self.stride() - 1;
        let last_bit = (self.width - 1) % 64;
        let row = match row {
            _ if (0..height).contains(&row) => row,
            _ if wraps => row.rem_euclid(height),
            _ => return [zero; 3],
        };
        let words = &cells[row as usize * self.stride()..][..=last];
        let [left_end, right_end] =
            if wraps { [words[last] >> last_bit, (words[0] & Word::splat(1)) << last_bit] } else { [zero; 2] };
        let before = if column == 0 { left_end } else { words[column - 1] >> 63 };
        let after = if column == last { right_end } else { words[column + 1] << 63 };
        [words[column] << 1 | before, words[column], words[column] >> 1 | after]
    }

    fn step(&self, cells: &[Word], next: &mut [Word]) {
        for column in 0..self.stride() {
            let mask = Word::splat(bits::low(self.width - 64 * column as u32));
            let mut above = add(self.three(cells, column, -1));
            let mut own = self.three(cells, column, 0);
            for (row, next) in (0..).zip(next[column..].iter_mut().step_by(self.stride())) {
                let entering = self.three(cells, column, row + 1);
                let below = add(entering);
                let (one, carry) = add([above.0, below.0, own[0] ^ own[2]]);
                let (twos, fours) = add([above.1, below.1, own[0] & own[2]]);
                let outcome = |count: usize| choose(own[1], self.outcomes[count][1], self.outcomes[count][0]);
                let of_two = |count| choose(one, outcome(count + 1), outcome(count));
                let of_four = |count| choose(carry ^ twos, of_two(count + 2), of_two(count));
                *next =
                    choose(fours & carry & twos, outcome(8), choose(fours ^ (carry & twos), of_four(4), of_four(0)))
                        & mask;
                above = add(own);
                own = entering;
            }
        }
    }
}

fn count(words: impl Iterator<Item = Word>) -> [u64; LANES] {
    words.fold([0; LANES], |sums, word| from_fn(|lane| sums[lane] + u64::from(word.to_array()[lane].count_ones())))
}

fn judge_lanes(batch: &Trials, rules: &[Counts]) -> Result<Vec<Verdict>> {
    let stepper = Stepper::new([batch.soup.width(), batch.soup.height()], batch.wraps(), rules);
    let mut cells: Vec<_> = batch.soup.words().iter().map(|&word| Word::splat(word)).collect();
    let mut spare = cells.clone();
    let mut step = |cells: &mut Vec<Word>| {
        stepper.step(cells, &mut spare);
        std::mem::swap(cells, &mut spare);
    };
    (0..batch.generations).try_for_each(|_| batch.progress.check().map(|()| step(&mut cells)))?;
    let judged = cells.clone();
    let mut verdicts = count(judged.iter().copied()).map(|population| Verdict { population, ..Verdict::default() });
    for period in 1..=LONGEST_PERIOD {
        step(&mut cells);
        let differences = cells.iter().zip(&judged).map(|(&word, &old)| word ^ old);
        if period == 1 {
            for (verdict, changed) in verdicts.iter_mut().zip(count(differences.clone())) {
                verdict.changed = changed;
            }
        }
        let any_difference = differences.fold(Word::splat(0), |any, word| any | word);
        for (verdict, differs) in verdicts.iter_mut().zip(any_difference.to_array()) {
            verdict.period = verdict.period.or((differs == 0).then_some(period));
        }
    }
    Ok(verdicts[..rules.len()].to_vec())
}

/// Gives a verdict for each rule of the batch, using the threads of the current rayon pool.
pub fn judge(batch: &Trials) -> Result<Vec<Verdict>> {
    Ok(batch.rules.par_chunks(LANES).map(|rules| judge_lanes(batch, rules)).collect::<Result<Vec<_>>>()?.concat())
}

/// Steps the boards in each of the bitmaps, on the threads of `pool` if there is one.
pub fn step(boards: &Boards, bitmaps: &mut [Bitmap], pool: Option<&rayon::ThreadPool>) -> Result<()> {
    let sides = [boards.size.width(), boards.size.height()];
    let words = Bitmap::bytes_for(sides[0], sides[1], 1) as usize / 8;
    let mut all_boards = 0;
    let groups = bitmaps.iter_mut().flat_map(|bitmap| bitmap.words_mut().chunks_mut(LANES * words)).map(|group| {
        let first = all_boards;
        all_boards += group.len() / words;
        (first..all_boards, group)
    });
    let groups: Vec<_> = groups.collect();
    let all_steps = groups.len() as f64 * boards.generations as f64;
    let steps_done = AtomicU64::new(0);
    let at_once = (WORDS_A_REPORT / words as u64).max(1);
    let step_group = |(numbers, group): (std::ops::Range<usize>, &mut [u64])| {
        let stepper = Stepper::new(
            sides,
            boards.wraps,
            if boards.rules.len() == 1 { boards.rules } else { &boards.rules[numbers] },
        );
        let in_lanes = |word| Word::new(from_fn(|lane| group.get(lane * words + word).copied().unwrap_or(0)));
        let mut cells: Vec<_> = (0..words).map(in_lanes).collect();
        let mut spare = cells.clone();
        let mut left = boards.generations;
        while left > 0 {
            let steps = left.min(at_once);
            (boards.report)(steps_done.fetch_add(steps, Relaxed) as f64 / all_steps)?;
            for _ in 0..steps {
                stepper.step(&cells, &mut spare);
                std::mem::swap(&mut cells, &mut spare);
            }
            left -= steps;
        }
        for (lane, board) in group.chunks_mut(words).enumerate() {
            board.iter_mut().zip(&cells).for_each(|(word, lanes)| *word = lanes.as_array_ref()[lane]);
        }
        Ok(())
    };
    map_on(pool, groups.into_iter(), step_group).into_iter().collect()
}
