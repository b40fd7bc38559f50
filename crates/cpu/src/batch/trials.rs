//! Judges one soup under each of many rules.

use rayon::prelude::*;
use teralife_core::{
    Result,
    batch::{LONGEST_PERIOD, Trials, Verdict},
    rule::Counts,
};

use super::SmallBoard;
use crate::Simd;

fn count(words: impl Iterator<Item = u64>) -> u64 {
    words.map(|word| u64::from(word.count_ones())).sum()
}

fn judge_one(batch: &Trials, mut board: SmallBoard, rule: Counts) -> Result<Verdict> {
    board.set_rule(rule);
    (0..batch.generations).try_for_each(|_| batch.progress.check().map(|()| board.step(1)))?;
    let judged = board.words().to_vec();
    let mut verdict = Verdict { population: count(judged.iter().copied()), ..Verdict::default() };
    verdict.period = (1..=LONGEST_PERIOD).find(|&period| {
        board.step(1);
        if period == 1 {
            verdict.changed = count(board.words().iter().zip(&judged).map(|(word, old)| word ^ old));
        }
        board.words() == judged
    });
    Ok(verdict)
}

/// Gives a verdict for each rule of the batch, using the threads of the current rayon pool.
pub fn judge(batch: &Trials) -> Result<Vec<Verdict>> {
    let soup = SmallBoard::of_cells(Simd::best(), batch.soup, batch.wraps());
    batch.rules.par_iter().map(|&rule| judge_one(batch, soup.clone(), rule)).collect()
}
