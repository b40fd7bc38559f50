//! The dense stepper: a rule's kernel on whole lines of a bitmap, many generations while they are in cache. It skips
//! only large blocks.

mod block;
mod ghosts;
mod lines;
mod quiet;
mod range;
mod range_counts;
mod sharing;
mod stack;

use std::time::Instant;

use ghosts::Surrounded;
use parking_lot::Mutex;
use quiet::{BLOCK_ROWS, Change, QuietBlocks};
use sharing::{Queue, Speeds};
use stack::{Pass, Stack, Strip};
use teralife_core::{Area, Spec};

use crate::{host::Buffers, kernels::Kernel};

pub use block::BlockStepper;

/// The number of generations in a whole pass.
const PASS: u32 = 64;
/// The pass length for a rule with no circuit. Lookups are slower than memory, so a longer pass only adds halo work.
const TREE_PASS: u32 = 4;
/// The number of cell updates in a pass below which handing work to other threads costs more than it saves.
const WORTH_SHARING: u64 = 1 << 24;
/// The most cell updates under Life in a strip for each millisecond left: about what a core steps.
const UPDATES_A_MILLISECOND: u64 = 72 << 20;

/// The length of the next pass of a run of `limit` generations. The lengths only ever double, up to `longest`, so that
/// what was quiet in one pass can sleep in the next.
pub fn doubling_length(limit: u64, longest: u32) -> u32 {
    longest.min(1 << limit.trailing_zeros().min(31))
}

#[derive(Clone, Copy)]
pub struct FinishedPass {
    pub length: u32,
    /// The number of cells that the pass computed in each generation.
    pub cells: u64,
}

#[derive(Default)]
pub struct Dense {
    speeds: Speeds,
    skip_quiet: bool,
    longest_pass: u32,
    blocks: QuietBlocks,
    changes: Vec<Change>,
    /// The length of the unfinished pass, and the next row of blocks that the pass has to step.
    in_flight: Option<(u32, usize)>,
}

impl Dense {
    /// A stepper for an empty board.
    pub fn new(spec: &Spec, kernel: &Kernel, threads: usize, skip_quiet: bool) -> Self {
        let longest_pass = match kernel {
            Kernel::Range(..) => 1,
            _ if !spec.allows_long_passes() => 1,
            _ if !spec.rule.has_circuit() => TREE_PASS,
            _ => PASS,
        };
        let mut blocks = QuietBlocks::new(spec);
        if !skip_quiet {
            blocks.awake.fill(true);
        }
        let changes = vec![Change::default(); blocks.awake.len()];
        Self { speeds: Speeds::new(threads), skip_quiet, longest_pass, blocks, changes, in_flight: None }
    }

    /// Goes on with a board that something else has stepped. Its spare buffer is empty, and so is all but `occupied`.
    pub fn start_again_with(&mut self, occupied: impl Iterator<Item = Area>) {
        self.in_flight = None;
        self.changes.fill(Change::default());
        self.blocks.awake.fill(false);
        self.blocks.used.fill(false);
        self.blocks.quiet_for = 1;
        occupied.for_each(|area| self.blocks.wake(area));
    }

    pub fn longest_pass(&self) -> u32 {
        self.longest_pass
    }

    pub fn wake(&mut self, area: Area) {
        self.in_flight = None;
        self.blocks.wake(area);
    }

    pub fn awake_areas(&self) -> impl Iterator<Item = Area> {
        self.blocks.areas_where(&self.blocks.awake)
    }

    /// Roughly how many cells are in blocks that are awake.
    pub fn awake_cells(&self) -> u64 {
        sharing::count(&self.blocks.awake) as u64 * self.blocks.area(0).cells()
    }

    /// Areas outside which every cell is dead.
    pub fn used_areas(&self) -> impl Iterator<Item = Area> {
        self.blocks.areas_where(&self.blocks.used)
    }

    /// Adds `area` to what [`Self::take_changed`] will report.
    pub fn note_change(&mut self, area: Area) {
        self.blocks.note_change(area);
    }

    /// Gives `changed` areas outside which no pass has changed a cell since the last call.
    pub fn take_changed(&mut self, changed: impl FnMut(Area)) {
        self.blocks.take_changed(changed);
    }

    /// Works on a pass of at most `limit` generations until it is finished or the deadline comes. If `is_shared`, this
    /// must be called on a thread of the pool that is to share the work.
    pub fn pass(
        &mut self,
        kernel: &Kernel,
        spec: &Spec,
        buffers: &mut Buffers,
        limit: u64,
        is_shared: bool,
        deadline: Instant,
    ) -> Option<FinishedPass> {
        let next_length = match (limit % u64::from(self.longest_pass)) as u32 {
            rest if rest > 0 && !self.skip_quiet => rest,
            _ => doubling_length(limit, self.longest_pass),
        };
        let resumed = self.in_flight.filter(|&(length, _)| u64::from(length) <= limit);
        let (length, first) = resumed.unwrap_or((next_length, 0));
        if first == 0 && self.skip_quiet && !length.is_multiple_of(self.blocks.quiet_for) {
            self.blocks.awake.fill(true);
        }
        let next = self.run(kernel, spec, buffers, (length, first), is_shared, deadline);
        self.in_flight = next.map(|next| (length, next));
        if next.is_some() {
            return None;
        }
        buffers.swap();
        let cells = self.awake_cells();
        if self.skip_quiet {
            self.blocks.settle(&mut self.changes, length);
        } else {
            self.blocks.note_change(spec.area());
        }
        Some(FinishedPass { length, cells })
    }

    /// Steps rows of blocks from `first` until the deadline. Returns the next row, or `None` if the pass is complete.
    fn run(
        &mut self,
        kernel: &Kernel,
        spec: &Spec,
        buffers: &mut Buffers,
        (length, first): (u32, usize),
        is_shared: bool,
        deadline: Instant,
    ) -> Option<usize> {
        let blocks = &self.blocks;
        let across = self.blocks.across;
        let pass = Pass {
            kernel,
            origin: spec.corner_among_triangles(),
            source: Surrounded::new(spec, &buffers.current, length),
            length,
            notes_changes: self.skip_quiet,
        };
        let left = deadline.saturating_duration_since(Instant::now()).as_millis().clamp(12, 100) as u64;
        let work_a_cell = u64::from(length * kernel.slowness() + 8);
        let work_a_row = work_a_cell * u64::from(BLOCK_ROWS) * u64::from(spec.size().width());
        let most_rows = (left * UPDATES_A_MILLISECOND / work_a_row).clamp(1, 64) as usize;
        let row_words = BLOCK_ROWS as usize * buffers.spare.stride() * spec.rule.planes() as usize;
        let rest = Strip {
            top: first as u32 * BLOCK_ROWS,
            words: &mut buffers.spare.words_mut()[first * row_words..],
            changes: &mut self.changes[first * across..],
            blocks_across: across,
        };
        let awake = &blocks.awake[first * across..];
        let queue = Mutex::new(Queue { rest, awake, row_words, most_rows });
        let due = sharing::count(awake);
        // The closure releases the lock before the strip is stepped.
        let take = |share| queue.lock().take(share);
        let work = |share| {
            let start = Instant::now();
            let mut stepped = 0;
            while let Some((strip, awake)) = take(share) {
                step_strip(&pass, blocks, awake, strip);
                stepped += sharing::count(awake);
                if Instant::now() >= deadline {
                    break;
                }
            }
            (stepped, start.elapsed())
        };
        if is_shared && due as u64 * blocks.area(0).cells() * work_a_cell > WORTH_SHARING {
            self.speeds.share_out(due, work);
        } else {
            work(usize::MAX);
        }
        queue.into_inner().next_row()
    }
}

/// Steps the awake blocks of a strip. Each vertical run of awake blocks is stepped as one stack.
fn step_strip(pass: &Pass, blocks: &QuietBlocks, awake: &[bool], mut strip: Strip) {
    let count = awake.len() / blocks.across;
    let top = strip.top;
    for block_column in 0..blocks.across {
        let is_awake = |row: &usize| awake[row * blocks.across + block_column];
        let mut next = 0;
        while let Some(first) = (next..count).find(is_awake) {
            next = (first..count).find(|row| !is_awake(row)).unwrap_or(count);
            let rows = top + first as u32 * BLOCK_ROWS..pass.source.cells.height().min(top + next as u32 * BLOCK_ROWS);
            Stack { pass, rows, words: blocks.words(block_column), block_column }.step(&mut strip);
        }
    }
}
