//! The CPU engine, which moves a board between the dense stepper and the tiles, to whichever costs less.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use teralife_core::{Area, Bitmap, EngineKind, Result, Rule, Spec};

use crate::{
    dense::Dense,
    host::{Buffers, GridStepper},
    kernels::{Kernel, Simd},
    memory::check_host_memory,
    switching::Ledger,
    threads::Threads,
    tiles::{TileShape, TiledBitmap},
};

/// The cell updates under Life below which waking the pool's threads costs more than it saves.
pub const WORTH_WAKING: u64 = 1 << 26;
/// Roughly the cell updates a second of the kernels that a rule has before its own are generated.
const FIRST_KERNELS_RATE: f64 = 1e10;
/// A run that would take this long on those kernels repays waiting for its own.
const WORTH_WAITING: Duration = Duration::from_millis(600);
/// The most generations that are counted at once while every tile sleeps.
const IDLE_PASS: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipping {
    /// Every cell is computed.
    Nothing,
    /// Large quiet blocks are skipped, and tiles take over when that pays.
    WhatPays,
    /// Tiles step every rule that they can, however busy the board is. This is for checking them.
    AlwaysByTiles(TileShape),
}

#[derive(Clone, Copy)]
pub struct CpuOptions {
    pub simd: Simd,
    /// The number of threads. `None` means one for each core.
    pub threads: Option<usize>,
    /// Whether the threads give way to a window that wants the cores.
    pub in_background: bool,
    pub skipping: Skipping,
    /// Whether a rule's kernels are generated before its first pass, and not once it has run for a while.
    pub generates_at_once: bool,
}

impl Default for CpuOptions {
    fn default() -> Self {
        Self {
            simd: Simd::best(),
            threads: None,
            in_background: false,
            skipping: Skipping::WhatPays,
            generates_at_once: false,
        }
    }
}

impl CpuOptions {
    /// How an engine with these options and so many threads steps, as text for people.
    pub(crate) fn method(&self, threads: usize) -> String {
        format!("{}, {threads} thread{}", self.simd, if threads == 1 { "" } else { "s" })
    }
}

/// One call of `advance`.
struct Run<'a> {
    spec: &'a Spec,
    buffers: &'a mut Buffers,
    /// The generations that may yet be stepped.
    left: u64,
    start: Instant,
    deadline: Instant,
}

pub struct Cpu {
    options: CpuOptions,
    /// The threads that share a large pass while the caller waits.
    threads: Threads,
    rule: Rule,
    kernel: Kernel,
    /// The time spent stepping under this rule.
    worked: Duration,
    dense: Dense,
    /// The tiles, while they are stepping the board.
    tiles: Option<TiledBitmap>,
    ledger: Ledger,
}

impl Cpu {
    pub fn new(options: CpuOptions) -> Result<Self> {
        let mut threads = Threads::new(&options);
        // A number that the user has chosen may be too many, and only now can that be an error.
        if options.threads.is_some() {
            threads.start()?;
        }
        Ok(Self {
            options,
            threads,
            rule: Rule::default(),
            kernel: Kernel::new(options.simd, &Rule::default()),
            worked: Duration::ZERO,
            dense: Dense::default(),
            tiles: None,
            ledger: Ledger::default(),
        })
    }

    fn new_dense(&self, spec: &Spec) -> Dense {
        Dense::new(spec, &self.kernel, self.threads.count(), self.options.skipping != Skipping::Nothing)
    }

    /// Hands the board to tiles, if the rule allows and there is memory for them.
    fn take_up_tiles(&mut self, spec: &Spec, buffers: &mut Buffers) {
        let shape = match self.options.skipping {
            Skipping::AlwaysByTiles(shape) => shape,
            _ => self.ledger.next_shape(),
        };
        self.ledger.note_move_to_tiles();
        let bytes = TiledBitmap::most_bytes(spec, shape);
        // On a board that is much thinner than a tile, tiles would be nearly all padding.
        let is_wasteful = bytes > (1 << 24) + 6 * size_of_val(buffers.current.words()) as u64;
        if self.kernel.of_range_one().is_none() || is_wasteful || check_host_memory(spec.size(), bytes).is_err() {
            return;
        }
        tracing::debug!(?shape, "tiles take over from the dense stepper");
        buffers.clear_spare();
        let mut tiles = TiledBitmap::new(spec, shape);
        self.dense.used_areas().for_each(|area| tiles.note_edit(area));
        self.tiles = Some(tiles);
    }

    fn give_up_tiles(&mut self, spec: &Spec, buffers: &mut Buffers) {
        self.ledger.note_move_from_tiles();
        let Some(mut tiles) = self.tiles.take() else { return };
        tracing::debug!("tiles give way to the dense stepper");
        // The dense stepper is told of the cells that are written, so that it can report them as changed.
        tiles.write(spec.area(), &mut buffers.current, |area| self.dense.note_change(area));
        buffers.clear_spare();
        self.dense.start_again_with(tiles.occupied());
    }

    /// Roughly how many cells of dense stepping the next pass is worth. A tile's cell costs over twice a dense one.
    fn awake_cells(&self) -> u64 {
        match &self.tiles {
            Some(tiles) => 2 * tiles.stepped_cells(),
            None => self.dense.awake_cells(),
        }
    }

    /// Runs passes until the run is over. If it is not yet `is_shared`, it stops as soon as there is enough work to
    /// share, and gives the pool in which to go on.
    fn run(&mut self, run: &mut Run, is_shared: bool) -> Option<Arc<rayon::ThreadPool>> {
        while run.left > 0 {
            if !is_shared && self.threads.count() > 1 {
                let work_a_cell = run.left.min(256) * u64::from(self.kernel.slowness()) + 8;
                if self.awake_cells().saturating_mul(work_a_cell) > WORTH_WAKING
                    && let Some(pool) = self.pool()
                {
                    return Some(pool);
                }
            }
            run.left -= u64::from(self.pass(run, is_shared));
            let now = Instant::now();
            self.kernel.improve(self.rule, self.worked + (now - run.start), false);
            if now >= run.deadline {
                break;
            }
        }
        None
    }

    /// Works on one pass, and gives the number of generations that it finished.
    fn pass(&mut self, run: &mut Run, is_shared: bool) -> u32 {
        let Run { spec, left: limit, deadline, .. } = *run;
        let buffers = &mut *run.buffers;
        let is_better_elsewhere = match self.options.skipping {
            Skipping::Nothing => false,
            Skipping::WhatPays => self.ledger.calls_for_switch(),
            Skipping::AlwaysByTiles(_) => self.tiles.is_none(),
        };
        match self.tiles {
            Some(_) if is_better_elsewhere => self.give_up_tiles(spec, buffers),
            None if is_better_elsewhere => self.take_up_tiles(spec, buffers),
            _ => {}
        }
        let Some((tiles, kernels)) = self.tiles.as_mut().zip(self.kernel.of_range_one()) else {
            let Some(pass) = self.dense.pass(&self.kernel, spec, buffers, limit, is_shared, deadline) else { return 0 };
            if self.options.skipping == Skipping::WhatPays && self.kernel.of_range_one().is_some() {
                self.ledger.note_dense_pass(pass, self.kernel.slowness(), &self.dense, buffers);
            }
            return pass.length;
        };
        let longest = if spec.allows_long_passes() { tiles.shape().halo() as u32 } else { 1 };
        let length = tiles.unfinished_length().filter(|&length| u64::from(length) <= limit);
        let length = length.unwrap_or(crate::dense::doubling_length(limit, longest));
        if !(tiles.read_edits(&buffers.current, deadline) && tiles.step(kernels, length, is_shared, deadline)) {
            return 0;
        }
        self.ledger.note_tiled_pass(length, self.kernel.slowness(), tiles);
        // With no tile awake, the cells repeat after every pass.
        if tiles.stepped_cells() == 0 { limit.min(IDLE_PASS) as u32 / length * length } else { length }
    }
}

impl GridStepper for Cpu {
    const KIND: EngineKind = EngineKind::Cpu;

    fn for_another_board(&self) -> Self {
        let Self { options, rule, worked, .. } = *self;
        let threads = self.threads.clone();
        let kernel = self.kernel.clone();
        Self { options, threads, rule, kernel, worked, dense: Dense::default(), tiles: None, ledger: Ledger::default() }
    }

    fn pool(&mut self) -> Option<Arc<rayon::ThreadPool>> {
        self.threads.pool_if(true)
    }

    fn method(&self) -> String {
        self.options.method(self.threads.count())
    }

    fn advance(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, budget: Duration) -> u64 {
        let start = Instant::now();
        let mut run = Run { spec, buffers, left: limit, start, deadline: start + budget };
        if let Some(pool) = self.run(&mut run, false) {
            pool.install(|| self.run(&mut run, true));
        }
        self.worked += start.elapsed();
        limit - run.left
    }

    fn prepare(&mut self, generations: u64) {
        let seconds = self.awake_cells() as f64 * generations as f64 / FIRST_KERNELS_RATE;
        let expected = Duration::from_secs_f64(seconds.min(60.0));
        self.kernel.improve(self.rule, self.worked + expected, expected >= WORTH_WAITING);
    }

    fn pass_length(&self) -> u32 {
        self.dense.longest_pass()
    }

    fn own_bytes(&self) -> Option<u64> {
        self.tiles.as_ref().map(TiledBitmap::bytes)
    }

    fn start(&mut self, spec: &Spec) {
        if spec.rule != self.rule {
            self.rule = spec.rule;
            self.kernel = Kernel::new(self.options.simd, &spec.rule);
            self.worked = Duration::ZERO;
        }
        if self.options.generates_at_once {
            self.kernel.improve(self.rule, Duration::MAX, true);
        }
        self.dense = self.new_dense(spec);
        self.tiles = None;
        self.ledger = Ledger::default();
    }

    fn wake(&mut self, area: Area) {
        match &mut self.tiles {
            Some(tiles) => {
                tiles.note_edit(area);
                self.ledger.note_edit_of_tiles(area);
            }
            None => self.dense.wake(area),
        }
    }

    fn catch_up(&mut self, area: Area, cells: &mut Bitmap, mut changed: impl FnMut(Area)) {
        self.dense.take_changed(&mut changed);
        if let Some(tiles) = &mut self.tiles {
            tiles.write(area, cells, changed);
        }
    }

    fn awake(&self, spec: &Spec) -> Vec<Area> {
        let Some(tiles) = &self.tiles else { return self.dense.awake_areas().collect() };
        // Callers work through the areas one by one, so they are given whole blocks and not thousands of tiles.
        let mut blocks = self.new_dense(spec);
        tiles.awake().for_each(|area| blocks.wake(area));
        blocks.awake_areas().collect()
    }
}
