//! The CPU engine: a rule's circuit on vectors of cells, many generations while they are in cache, on all cores.

mod block;
mod chunk;
mod counting;
mod ghosts;
mod interpreter;
mod kernels;
mod lanes;
mod layered;
mod lines;
#[cfg(target_arch = "x86_64")]
mod lookup;
mod named;
mod paired;
mod quiet;
mod range;
mod range_counts;
mod sharing;
mod simd;
mod tile;
mod tree;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use ghosts::Surrounded;
use kernels::Kernel;
use parking_lot::Mutex;
use quiet::{BLOCK_ROWS, Change, QuietBlocks};
use sharing::{Queue, Speeds};
use teralife_core::{Area, EngineKind, Error, Result, Rule, Spec};
use tile::{Pass, Strip, Tile};

use crate::{
    host::{Buffers, GridStepper},
    priority::yield_to_window,
};

pub use block::BlockStepper;
pub use simd::Simd;

/// The number of generations in a whole pass.
const PASS: u32 = 64;
/// The pass length for a rule with no circuit. Lookups are slower than memory, so a longer pass only adds halo work.
const TREE_PASS: u32 = 4;
/// The number of cell updates in a pass below which waking other threads costs more than it saves.
const WORTH_SHARING: u64 = 1 << 24;

/// The most block-tall columns of cells in a strip for each millisecond left: about a third of what a core steps.
const COLUMNS_A_MILLISECOND: u32 = 1 << 14;

#[derive(Clone, Copy, Default)]
pub struct Threads {
    /// The number of threads. `None` means one for each core.
    pub count: Option<usize>,
    pub in_background: bool,
}

#[derive(Clone)]
pub struct Cpu {
    simd: Simd,
    /// The threads that work alongside the calling thread, if there are any.
    pool: Option<Arc<rayon::ThreadPool>>,
    speeds: Speeds,
    skip_quiet: bool,
    kernel: Kernel,
    /// Roughly how many times slower than Life the rule is to step.
    slowness: u32,
    longest_pass: u32,
    blocks: QuietBlocks,
    changes: Vec<Change>,
    /// The length of the unfinished pass, and the next row of blocks that the pass has to step.
    in_flight: Option<(u32, usize)>,
}

impl Cpu {
    pub fn new(simd: Simd, Threads { count, in_background }: Threads, skip_quiet: bool) -> Result<Self> {
        let threads = count.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let mut builder = rayon::ThreadPoolBuilder::new().num_threads(threads - 1);
        if in_background {
            builder = builder.start_handler(|_| yield_to_window());
        }
        let pool = (threads > 1).then(|| builder.build()).transpose();
        let pool = pool.map_err(|cause| Error::Threads { count: threads, cause: cause.to_string() })?.map(Arc::new);
        Ok(Self {
            simd,
            pool,
            speeds: Speeds::new(threads),
            skip_quiet,
            kernel: Kernel::new(simd, &Rule::default()),
            slowness: 1,
            longest_pass: PASS,
            blocks: QuietBlocks::default(),
            changes: Vec::new(),
            in_flight: None,
        })
    }

    fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| 1 + pool.current_num_threads())
    }

    /// The next pass's length. With skipping, a run's lengths only ever double, so quiet blocks stay asleep.
    fn next_length(&self, limit: u64) -> u32 {
        match (limit % u64::from(self.longest_pass)) as u32 {
            0 => self.longest_pass,
            rest if self.skip_quiet => 1 << rest.trailing_zeros(),
            rest => rest,
        }
    }

    /// Steps rows of blocks from `first` until the deadline. Returns the next row, or `None` if the pass is complete.
    fn run(
        &mut self,
        spec: &Spec,
        buffers: &mut Buffers,
        length: u32,
        first: usize,
        deadline: Instant,
    ) -> Option<usize> {
        let blocks = &self.blocks;
        let across = self.blocks.across;
        let pass = Pass {
            kernel: &self.kernel,
            origin: spec.corner_among_triangles(),
            source: Surrounded::new(spec, &buffers.current, length),
            length,
            notes_changes: self.skip_quiet,
        };
        let left = deadline.saturating_duration_since(Instant::now()).as_millis().clamp(12, 100) as u32;
        let most_rows = (left * COLUMNS_A_MILLISECOND / self.slowness / spec.size().width()).clamp(1, 64) as usize;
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
        let work_a_cell = if spec.rule.has_circuit() { length + 8 } else { PASS * self.slowness };
        match &self.pool {
            Some(pool) if due as u64 * blocks.area(0).cells() * u64::from(work_a_cell) > WORTH_SHARING => {
                self.speeds.share_out(pool, due, work);
            }
            _ => _ = work(usize::MAX),
        }
        queue.into_inner().next_row()
    }
}

/// Steps the awake blocks of a strip. Each vertical run of awake blocks is stepped as one tile.
fn step_strip(pass: &Pass, blocks: &QuietBlocks, awake: &[bool], mut strip: Strip) {
    let count = awake.len() / blocks.across;
    let top = strip.top;
    for block_column in 0..blocks.across {
        let is_awake = |row: &usize| awake[row * blocks.across + block_column];
        let mut next = 0;
        while let Some(first) = (next..count).find(is_awake) {
            next = (first..count).find(|row| !is_awake(row)).unwrap_or(count);
            let rows = top + first as u32 * BLOCK_ROWS..pass.source.cells.height().min(top + next as u32 * BLOCK_ROWS);
            Tile { pass, rows, words: blocks.words(block_column), block_column }.step(&mut strip);
        }
    }
}

impl GridStepper for Cpu {
    const KIND: EngineKind = EngineKind::Cpu;

    fn method(&self) -> String {
        format!("{}, {} thread{}", self.simd, self.threads(), if self.threads() == 1 { "" } else { "s" })
    }

    fn advance(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, budget: Duration) -> u64 {
        let deadline = Instant::now() + budget;
        let mut done = 0;
        while done < limit {
            let resumed = self.in_flight.filter(|&(length, _)| u64::from(length) <= limit);
            let (length, first) = resumed.unwrap_or((self.next_length(limit - done), 0));
            if first == 0 && !(self.skip_quiet && length.is_multiple_of(self.blocks.quiet_for)) {
                self.blocks.awake.fill(true);
            }
            self.in_flight = self.run(spec, buffers, length, first, deadline).map(|next| (length, next));
            if self.in_flight.is_none() {
                buffers.swap();
                self.blocks.settle(&mut self.changes, length);
                done += u64::from(length);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        done
    }

    fn pass_length(&self) -> u32 {
        self.longest_pass
    }

    fn start(&mut self, spec: &Spec) {
        self.kernel = Kernel::new(self.simd, &spec.rule);
        (self.longest_pass, self.slowness) = match self.kernel {
            Kernel::Range(rule, _) => (1, 1 + rule.sums()[0].spans.len() as u32 / 8),
            _ if !spec.allows_long_passes() => (1, 1),
            _ if !spec.rule.has_circuit() => (TREE_PASS, 32),
            _ => (PASS, 1),
        };
        self.blocks = QuietBlocks::new(spec);
        self.in_flight = None;
        self.changes = vec![Change::default(); self.blocks.awake.len()];
    }

    fn wake(&mut self, area: Area) {
        self.in_flight = None;
        self.blocks.wake(area);
    }

    fn take_changed(&mut self, spec: &Spec) -> Vec<Area> {
        if self.skip_quiet { self.blocks.take_changed() } else { vec![spec.area()] }
    }

    fn awake(&self, _: &Spec) -> Vec<Area> {
        let blocks = self.blocks.awake.iter().enumerate();
        blocks.filter(|&(_, &awake)| awake || !self.skip_quiet).map(|(index, _)| self.blocks.area(index)).collect()
    }
}
