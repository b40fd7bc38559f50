//! Copies of the board that shorten a replay. A copy is taken a strip at a time, so that no frame has to wait.

use std::time::{Duration, Instant};

use teralife_core::{Cells, Quadtree, Spec};

use super::{journal::Moment, patch::Patch};
use crate::Result;

const MOST: usize = 64;
/// Between checkpoints, stepping goes on for at least this many times as long as a checkpoint takes.
const THRIFT: f64 = 20.0;
/// A guess at the bytes a second with which a checkpoint is taken.
const GUESSED_RATE: f64 = 2e8;
/// A replay of fewer seconds than this is not worth shortening.
const SHORT: f64 = 0.1;

pub struct Checkpoint {
    pub moment: Moment,
    pub spec: Spec,
    /// The cells are in `strips`, or else in `tree`.
    pub strips: Vec<Patch>,
    pub tree: Option<Quadtree>,
    /// The seconds of stepping since the checkpoint before, which this checkpoint saves a replay.
    saves: f64,
}

impl Checkpoint {
    fn bytes(&self) -> u64 {
        Patch::bytes(&self.strips) + self.tree.as_ref().map_or(0, Quadtree::bytes)
    }
}

#[derive(Default)]
pub struct Checkpoints {
    /// The finished checkpoints, in the order of their moments.
    kept: Vec<Checkpoint>,
    unfinished: Option<Checkpoint>,
    /// The seconds of stepping since the last checkpoint was begun.
    work: f64,
    /// The size of the last quadtree that was copied. An engine's own is mostly what HashLife remembers.
    tree_bytes: u64,
}

impl Checkpoints {
    pub fn bytes(&self) -> u64 {
        self.kept.iter().chain(&self.unfinished).map(Checkpoint::bytes).sum()
    }

    pub fn latest(&self, up_to: Moment) -> Option<&Checkpoint> {
        self.kept.iter().rev().find(|checkpoint| checkpoint.moment <= up_to)
    }

    pub fn at(&self, moment: Moment) -> Option<&Checkpoint> {
        self.latest(moment).filter(|found| found.moment == moment)
    }

    /// Drops the checkpoints after `moment`, from where the journal is being rewritten.
    pub fn forget_after(&mut self, moment: Moment) {
        self.kept.retain(|checkpoint| checkpoint.moment <= moment);
        self.unfinished = None;
    }

    /// Moves any checkpoint from `old` to `new`, when the journal gives the same state another moment.
    pub fn rename(&mut self, old: Moment, new: Moment) {
        self.kept
            .iter_mut()
            .filter(|checkpoint| checkpoint.moment == old)
            .for_each(|checkpoint| checkpoint.moment = new);
    }

    pub fn add_work(&mut self, took: Duration) {
        self.work += took.as_secs_f64();
    }

    pub fn is_busy(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Begins a checkpoint if enough has been stepped to make one worth its cost.
    pub fn consider(&mut self, cells: &dyn Cells, moment: Moment, room: u64) {
        let spec = cells.spec();
        let dense_bytes = || cells.frame().cells() / 8 * u64::from(spec.rule.planes());
        let bytes = if cells.tree_nodes().is_some() { 2 * self.tree_bytes } else { dense_bytes() };
        // A settled soup packs to about a fifth.
        if self.work >= SHORT.max(THRIFT * bytes as f64 / GUESSED_RATE) && bytes / 4 < room {
            self.begin(spec, moment);
        }
    }

    pub fn begin(&mut self, spec: Spec, moment: Moment) {
        let saves = std::mem::take(&mut self.work);
        self.kept.retain(|checkpoint| checkpoint.moment != moment);
        self.unfinished = Some(Checkpoint { moment, spec, strips: Vec::new(), tree: None, saves });
    }

    /// Copies strips for about `budget`. It gives the checkpoint up if the board has moved on or outgrows `room`.
    pub fn proceed(&mut self, cells: &dyn Cells, moment: Moment, room: u64, budget: Duration) -> Result<()> {
        let Some(mut checkpoint) = self.unfinished.take().filter(|checkpoint| checkpoint.moment == moment) else {
            return Ok(());
        };
        let start = Instant::now();
        checkpoint.tree = cells.tree();
        if checkpoint.tree.is_some() {
            self.tree_bytes = checkpoint.bytes();
            let Some(left) = room.checked_sub(self.tree_bytes) else { return Ok(()) };
            self.shrink_to(left);
        }
        let parts = if checkpoint.tree.is_some() { Vec::new() } else { cells.occupied()? };
        for &strip in parts.iter().skip(checkpoint.strips.len()) {
            checkpoint.strips.push(Patch::read(cells, strip)?);
            let Some(left) = room.checked_sub(Patch::bytes(&checkpoint.strips)) else { return Ok(()) };
            self.shrink_to(left);
            if start.elapsed() > budget && checkpoint.strips.len() < parts.len() {
                self.unfinished = Some(checkpoint);
                return Ok(());
            }
        }
        self.kept.insert(self.kept.partition_point(|earlier| earlier.moment < moment), checkpoint);
        Ok(())
    }

    /// Drops the checkpoints that save the least time, until the rest fit in `room` bytes and are fewer than `MOST`.
    pub fn shrink_to(&mut self, room: u64) {
        while !self.kept.is_empty() && (self.kept.len() >= MOST || self.bytes() > room) {
            let gap =
                |index: usize| self.kept[index].saves + self.kept.get(index + 1).map_or(f64::MAX, |next| next.saves);
            let least = (0..self.kept.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
            let dropped = self.kept.remove(least);
            self.kept.get_mut(least).into_iter().for_each(|next| next.saves += dropped.saves);
        }
    }
}
