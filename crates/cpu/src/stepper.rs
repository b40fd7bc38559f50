//! The CPU engine, which moves a board between the dense stepper and the tiles, to whichever costs less.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use teralife_core::{Area, Bitmap, EngineKind, Error, Result, Rule, Spec};

use crate::{
    dense::Dense,
    host::{Buffers, GridStepper},
    kernels::{Kernel, Simd},
    memory::check_host_memory,
    priority::yield_to_window,
    switching::Ledger,
    tiles::{self, TiledBitmap},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipping {
    /// Every cell is computed.
    Nothing,
    /// Large quiet blocks are skipped, and tiles take over when that pays.
    WhatPays,
    /// Tiles step every rule that they can, however busy the board is. This is for checking them.
    AlwaysByTiles,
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

pub struct Cpu {
    options: CpuOptions,
    /// The threads that share a large pass while the caller waits, if there is to be more than one.
    pool: Option<Arc<rayon::ThreadPool>>,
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
        let threads = options.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let mut builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
        if options.in_background {
            builder = builder.start_handler(|_| yield_to_window());
        }
        let pool = (threads > 1).then(|| builder.build()).transpose();
        Ok(Self {
            options,
            pool: pool.map_err(|cause| Error::Threads { count: threads, cause: cause.to_string() })?.map(Arc::new),
            rule: Rule::default(),
            kernel: Kernel::new(options.simd, &Rule::default()),
            worked: Duration::ZERO,
            dense: Dense::default(),
            tiles: None,
            ledger: Ledger::default(),
        })
    }

    fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    fn new_dense(&self, spec: &Spec) -> Dense {
        Dense::new(spec, &self.kernel, self.threads(), self.options.skipping != Skipping::Nothing)
    }

    /// Hands the board to tiles, if the rule allows and there is memory for them.
    fn take_up_tiles(&mut self, spec: &Spec, buffers: &mut Buffers) {
        self.ledger.note_move_to_tiles();
        if self.kernel.of_range_one().is_none()
            || check_host_memory(spec.size(), TiledBitmap::most_bytes(spec)).is_err()
        {
            return;
        }
        tracing::debug!("tiles take over from the dense stepper");
        buffers.clear_spare();
        let mut tiles = TiledBitmap::new(spec);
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

    /// The number of cells that the next pass is likely to compute.
    fn awake_cells(&self) -> u64 {
        self.tiles
            .as_ref()
            .map_or_else(|| self.dense.awake_cells(), |tiles| tiles.last_stepped() as u64 * tiles::CELLS * 2)
    }

    /// Works on one pass of at most `limit` generations, and gives its length if it is finished.
    fn pass(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, is_shared: bool, deadline: Instant) -> u32 {
        let is_better_elsewhere = match self.options.skipping {
            Skipping::Nothing => false,
            Skipping::WhatPays => self.ledger.calls_for_switch(),
            Skipping::AlwaysByTiles => self.tiles.is_none(),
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
        let longest = if spec.allows_long_passes() { tiles::PASS } else { 1 };
        let length = tiles.unfinished_length().filter(|&length| u64::from(length) <= limit);
        let length = length.unwrap_or(crate::dense::doubling_length(limit, longest));
        if !(tiles.read_edits(&buffers.current, deadline) && tiles.step(kernels, length, is_shared, deadline)) {
            return 0;
        }
        self.ledger.note_tiled_pass(length, self.kernel.slowness(), tiles);
        length
    }
}

impl GridStepper for Cpu {
    const KIND: EngineKind = EngineKind::Cpu;

    fn for_another_board(&self) -> Self {
        let Self { options, rule, worked, .. } = *self;
        let pool = self.pool.clone();
        let kernel = self.kernel.clone();
        Self { options, pool, rule, kernel, worked, dense: Dense::default(), tiles: None, ledger: Ledger::default() }
    }

    fn method(&self) -> String {
        format!("{}, {} thread{}", self.options.simd, self.threads(), if self.threads() == 1 { "" } else { "s" })
    }

    fn advance(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, budget: Duration) -> u64 {
        /// The cell updates under Life below which waking the other threads costs more than it saves.
        const WORTH_WAKING: u64 = 1 << 25;

        let start = Instant::now();
        let deadline = start + budget;
        let mut done = 0;
        // Passes run on the caller's thread until enough is awake to be worth the pool's while.
        let mut run = |cpu: &mut Self, is_shared: bool| {
            while done < limit {
                let updates = cpu.awake_cells().saturating_mul((limit - done).min(64) + 8);
                if !is_shared && cpu.pool.is_some() && updates * u64::from(cpu.kernel.slowness()) > WORTH_WAKING {
                    return false;
                }
                done += u64::from(cpu.pass(spec, buffers, limit - done, is_shared, deadline));
                let now = Instant::now();
                cpu.kernel.improve_after(&cpu.rule, cpu.worked + (now - start));
                if now >= deadline {
                    break;
                }
            }
            true
        };
        if !run(self, false) {
            self.pool.clone().into_iter().for_each(|pool| _ = pool.install(|| run(self, true)));
        }
        self.worked += start.elapsed();
        done
    }

    fn prepare(&mut self) {
        self.kernel.improve_after(&self.rule, Duration::MAX);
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
            self.prepare();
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
