//! Steps many boards at once on the CPU, a board in each SIMD lane. `shaders/batch.wgsl` does so on a GPU.

use std::array::from_fn;

use rayon::prelude::*;
use teralife_core::{
    Result,
    batch::{Batch, LONGEST_PERIOD, Verdict},
    bits,
    rule::Counts,
};
use wide::u64x4 as Word;

const LANES: usize = 4;

fn choose(condition: Word, set: Word, clear: Word) -> Word {
    clear ^ (condition & (set ^ clear))
}

/// Adds three bits in each place, and gives the sum and the carry.
fn add([a, b, c]: [Word; 3]) -> (Word, Word) {
    (a ^ b ^ c, choose(a ^ b, c, a))
}

struct Boards<'a> {
    batch: &'a Batch<'a>,
    wraps: bool,
    /// For each count of neighbours: whether it gives birth, and whether it gives survival.
    outcomes: [[Word; 2]; 9],
}

impl Boards<'_> {
    /// A word's western neighbours, its cells and its eastern neighbours.
    #[inline]
    fn three(&self, cells: &[Word], column: usize, row: i64) -> [Word; 3] {
        let soup = self.batch.soup;
        let wraps = self.wraps;
        let zero = Word::splat(0);
        let height = i64::from(soup.height());
        let last = soup.stride() - 1;
        let last_bit = (soup.width() - 1) % 64;
        let row = match row {
            _ if (0..height).contains(&row) => row,
            _ if wraps => row.rem_euclid(height),
            _ => return [zero; 3],
        };
        let words = &cells[row as usize * soup.stride()..][..=last];
        let [left_end, right_end] =
            if wraps { [words[last] >> last_bit, (words[0] & Word::splat(1)) << last_bit] } else { [zero; 2] };
        let before = if column == 0 { left_end } else { words[column - 1] >> 63 };
        let after = if column == last { right_end } else { words[column + 1] << 63 };
        [words[column] << 1 | before, words[column], words[column] >> 1 | after]
    }

    fn step(&self, cells: &[Word], next: &mut [Word]) {
        let soup = self.batch.soup;
        for column in 0..soup.stride() {
            let mask = Word::splat(bits::low(soup.width() - 64 * column as u32));
            let mut above = add(self.three(cells, column, -1));
            let mut own = self.three(cells, column, 0);
            for (row, next) in (0..).zip(next[column..].iter_mut().step_by(soup.stride())) {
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

fn judge_lanes(batch: &Batch, rules: &[Counts]) -> Result<Vec<Verdict>> {
    let lanes = |bit: &dyn Fn(Counts) -> u16| {
        Word::new(from_fn(|lane| 0u64.wrapping_sub((bit(rules[lane % rules.len()]) & 1).into())))
    };
    let boards = Boards {
        batch,
        wraps: batch.wraps(),
        outcomes: from_fn(|count| [lanes(&|rule| rule.birth >> count), lanes(&|rule| rule.survival >> count)]),
    };
    let mut cells: Vec<_> = batch.soup.words().iter().map(|&word| Word::splat(word)).collect();
    let mut spare = cells.clone();
    let mut step = |cells: &mut Vec<Word>| {
        boards.step(cells, &mut spare);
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
pub fn judge(batch: &Batch) -> Result<Vec<Verdict>> {
    Ok(batch.rules.par_chunks(LANES).map(|rules| judge_lanes(batch, rules)).collect::<Result<Vec<_>>>()?.concat())
}
