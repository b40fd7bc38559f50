//! Which blocks of the board need stepping.

use std::ops::Range;

use teralife_core::{Area, Spec};

use super::PASS;
use crate::kernels::chunk;

pub const BLOCK_ROWS: u32 = 64;
/// The most words across a block: the words in a chunk's line, less a word of halo on each side.
const BLOCK_WORDS: u32 = (chunk::PITCH - chunk::MARGIN - 2) as u32;

/// Where a pass changed a block.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub anywhere: bool,
    /// Whether a change is near enough to the block's left or right side for the next pass to carry it across.
    pub left: bool,
    pub right: bool,
}

#[derive(Clone, Default)]
pub struct QuietBlocks {
    width: u32,
    height: u32,
    /// Whether the board wraps with no twist across, and whether it does so down.
    wraps: [bool; 2],
    is_twisted: bool,
    /// The most cells that a change can travel in a pass.
    reach: u32,
    pub across: usize,
    /// Whether each block is awake, in reading order. Both buffers hold the same cells in a block that sleeps.
    pub awake: Vec<bool>,
    /// The length of the last pass, over which the sleeping blocks did not change.
    pub quiet_for: u32,
    /// Whether a pass has changed each block since [`Self::take_changed`] was last called.
    changed: Vec<bool>,
    has_any_changed: bool,
    /// Whether each block has been awake. Every cell of the others is dead.
    pub used: Vec<bool>,
}

impl QuietBlocks {
    /// The blocks of an empty board, which are all asleep unless the rule gives birth from nothing.
    pub fn new(spec: &Spec) -> Self {
        let width = spec.size().width();
        let height = spec.size().height();
        let across = width.div_ceil(64 * BLOCK_WORDS) as usize;
        let awake = vec![spec.rule.births_from_nothing(); across * height.div_ceil(BLOCK_ROWS) as usize];
        let changed = vec![false; awake.len()];
        let is_twisted = !spec.topology.is_straight();
        let wraps =
            [spec.topology.joins_sides(), spec.topology.joins_top_and_bottom()].map(|joined| joined && !is_twisted);
        Self {
            width,
            height,
            wraps,
            is_twisted,
            reach: PASS.max(spec.rule.range()),
            across,
            used: awake.clone(),
            awake,
            quiet_for: 1,
            changed,
            has_any_changed: false,
        }
    }

    pub fn words(&self, column: usize) -> Range<usize> {
        let edge = |column| (u64::from(self.width.div_ceil(64)) * column as u64 / self.across as u64) as usize;
        edge(column)..edge(column + 1)
    }

    pub fn area(&self, index: usize) -> Area {
        let words = self.words(index % self.across);
        let top = (index / self.across) as u32 * BLOCK_ROWS;
        Area::spanning(
            words.start as u32 * 64..self.width.min(words.end as u32 * 64),
            top..self.height.min(top + BLOCK_ROWS),
        )
    }

    fn column_of(&self, cell: u32) -> usize {
        ((u64::from(cell / 64 + 1) * self.across as u64 - 1) / u64::from(self.width.div_ceil(64))) as usize
    }

    /// Wakes every block that a change in `area` can reach in a pass.
    pub fn wake(&mut self, area: Area) {
        self.wake_around(area, self.reach, self.reach);
        if self.is_at_twisted_side(area) {
            self.wake_sides();
        }
    }

    /// Whether `area` is within a pass of a side of a twisted board, from where a change can reach any side.
    fn is_at_twisted_side(&self, area: Area) -> bool {
        let is_near_start = area.left.min(area.top) < PASS;
        self.is_twisted && (is_near_start || area.right() + PASS > self.width || area.bottom() + PASS > self.height)
    }

    fn wake_sides(&mut self) {
        let Self { width, height, .. } = *self;
        let rows = [0, height - 1].map(|top| Area::new(0, top, width, 1));
        let columns = [0, width - 1].map(|left| Area::new(left, 0, 1, height));
        rows.into_iter().chain(columns).for_each(|side| self.wake_around(side, PASS, PASS));
    }

    fn wake_around(&mut self, area: Area, left: u32, right: u32) {
        for rows in widened(area.rows(), self.reach, self.reach, self.height, self.wraps[1]) {
            for columns in widened(area.columns(), left, right, self.width, self.wraps[0]) {
                let first = self.column_of(columns.start);
                let last = self.column_of(columns.end - 1);
                for row in rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS) {
                    self.awake[row as usize * self.across..][first..=last].fill(true);
                    self.used[row as usize * self.across..][first..=last].fill(true);
                }
            }
        }
    }

    /// Leaves awake only the blocks near the `changes` of a pass of `length` generations, and clears `changes`.
    pub fn settle(&mut self, changes: &mut [Change], length: u32) {
        self.awake.fill(false);
        self.quiet_for = length;
        let mut crosses_twist = false;
        for (index, change) in changes.iter_mut().enumerate().filter(|(_, change)| change.anywhere) {
            let [left, right] =
                [change.left, change.right].map(|is_near| if is_near || self.reach > PASS { self.reach } else { 0 });
            self.wake_around(self.area(index), left, right);
            self.changed[index] = true;
            self.has_any_changed = true;
            crosses_twist |= self.is_at_twisted_side(self.area(index));
            *change = Change::default();
        }
        if crosses_twist {
            self.wake_sides();
        }
    }

    pub fn areas_where<'a>(&'a self, flags: &'a [bool]) -> impl Iterator<Item = Area> {
        flags.iter().enumerate().filter(|&(_, &flag)| flag).map(|(index, _)| self.area(index))
    }

    pub fn note_change(&mut self, area: Area) {
        let columns = self.column_of(area.left)..=self.column_of(area.right() - 1);
        for row in area.top / BLOCK_ROWS..area.bottom().div_ceil(BLOCK_ROWS) {
            self.changed[row as usize * self.across..][columns.clone()].fill(true);
        }
        self.has_any_changed = true;
    }

    pub fn take_changed(&mut self, changed: impl FnMut(Area)) {
        if std::mem::take(&mut self.has_any_changed) {
            self.areas_where(&self.changed).for_each(changed);
            self.changed.fill(false);
        }
    }
}

/// `range` extended by `back` and `ahead`, as ranges within `0..length`. An overhang wraps round, or else is cut off.
fn widened(range: Range<u32>, back: u32, ahead: u32, length: u32, wraps: bool) -> impl Iterator<Item = Range<u32>> {
    let inside = range.start.saturating_sub(back)..length.min(range.end + ahead);
    let before = (length + range.start).saturating_sub(back)..length;
    let after = 0..(range.end + ahead).saturating_sub(length).min(length);
    [inside, before, after].into_iter().take(if wraps { 3 } else { 1 }).filter(|range| !range.is_empty())
}
