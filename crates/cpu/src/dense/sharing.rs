//! Shares a pass among threads. Each strip costs a halo, so a thread takes just one if it can, sized to its speed.

use std::time::Duration;

use super::{quiet::BLOCK_ROWS, stack::Strip};

/// The rows of blocks that no thread has taken yet.
pub struct Queue<'a> {
    pub rest: Strip<'a>,
    pub awake: &'a [bool],
    /// The number of words in a row of blocks.
    pub row_words: usize,
    pub most_rows: usize,
}

impl<'a> Queue<'a> {
    /// Takes the next strip, which has about `blocks` awake blocks, and gives it with its blocks' awake flags.
    pub fn take(&mut self, blocks: usize) -> Option<(Strip<'a>, &'a [bool])> {
        if self.awake.is_empty() {
            return None;
        }
        let across = self.rest.blocks_across;
        let mut rows = 0;
        let mut found = 0;
        for row in self.awake.chunks(across).take(self.most_rows) {
            rows += 1;
            found += count(row);
            if found >= blocks {
                break;
            }
        }
        let words = self.rest.words.len().min(rows * self.row_words);
        let strip = Strip {
            words: self.rest.words.split_off_mut(..words)?,
            changes: self.rest.changes.split_off_mut(..rows * across)?,
            ..self.rest
        };
        self.rest.top += rows as u32 * BLOCK_ROWS;
        Some((strip, self.awake.split_off(..rows * across)?))
    }

    pub fn next_row(&self) -> Option<usize> {
        (!self.awake.is_empty()).then_some((self.rest.top / BLOCK_ROWS) as usize)
    }
}

pub fn count(awake: &[bool]) -> usize {
    awake.iter().filter(|&&awake| awake).count()
}

/// Each thread's recent speed, relative to the others. Cores differ, and some are shared.
#[derive(Default)]
pub struct Speeds(Vec<f64>);

impl Speeds {
    pub fn new(threads: usize) -> Self {
        Self(vec![1.0; threads])
    }

    /// Runs `work` on each thread of the caller's pool, with a share of `blocks`. `work` returns how many blocks it
    /// stepped and the time taken.
    pub fn share_out(&mut self, blocks: usize, work: impl Fn(usize) -> (usize, Duration) + Sync) {
        let shifts = rayon::broadcast(|thread| work(self.share(thread.index(), blocks)));
        self.learn(&shifts);
    }

    fn share(&self, thread: usize, blocks: usize) -> usize {
        (blocks as f64 * self.0[thread] / self.0.iter().sum::<f64>()).ceil() as usize
    }

    fn learn(&mut self, shifts: &[(usize, Duration)]) {
        let rates = shifts.iter().map(|&(blocks, took)| blocks as f64 / took.as_secs_f64().max(1e-6));
        let mean = (rates.clone().sum::<f64>() / shifts.len() as f64).max(1.0);
        for (speed, rate) in self.0.iter_mut().zip(rates) {
            *speed = speed.midpoint((rate / mean).max(0.25));
        }
    }
}
