//! The engine of the infinite plane. Its cells are in a quadtree, which HashLife steps directly. Tiles take a copy, and
//! bring the tree up to date only when something looks at it.

mod budget;
mod leaps;
mod race;
mod ranges;
mod stepping;
mod upkeep;

use std::{
    cell::{Ref, RefCell},
    time::{Duration, Instant},
};

use budget::Budget;
use leaps::Leaps;
use race::Race;
use ranges::RangeTiles;
use teralife_core::{
    Bitmap, Blend, Blocks, Bounds, Cell, Cells, Coord, Engine, EngineInfo, EngineKind, Error, Extent, Generation,
    LiveCells, PlaceHash, Progress, Quadtree, Result, Soup, Spec, Transform,
    quadtree::{Block, Leaves, Square},
};
use upkeep::Upkeep;

use crate::{
    CpuOptions,
    hashlife::{self, HashLife},
    kernels::PhaseKernels,
    threads::Threads,
    tiles::TiledTree,
};

pub use race::Stepper;

/// The most occupied blocks that work which visits each of them takes on: as many as fill a board of 2^17 cells a side.
const MOST_VISITED: u64 = 1 << 26;
/// Occupied cells are listed in squares of this level.
const PART_LEVEL: u32 = 8;
/// After an edit of more cells than this, the tiles are made again and not mended.
const LARGE_EDIT: u64 = 1 << 22;

#[derive(Clone, Copy, Default)]
pub struct PlaneOptions {
    pub cpu: CpuOptions,
    /// The stepper for rules of range 1. `None` means whichever proves faster.
    pub stepper: Option<Stepper>,
    /// The most bytes for the cells. `None` means as many as the free memory allows.
    pub memory: Option<u64>,
}

struct Held {
    tree: Quadtree,
    tiles: Option<TiledTree>,
    /// Whether the tiles have cells that the tree lacks.
    is_behind: bool,
    /// The time that catching up has taken, which counts against the tiles.
    time_writing: Duration,
}

impl Held {
    fn catch_up(&mut self) {
        if let Some(tiles) = self.tiles.as_mut().filter(|_| std::mem::take(&mut self.is_behind)) {
            let start = Instant::now();
            tiles.write(&mut self.tree);
            self.time_writing += start.elapsed();
        }
    }
}

pub struct Plane {
    spec: Spec,
    options: PlaneOptions,
    /// Even a read may have to bring the tree up to date.
    cells: RefCell<Held>,
    kernels: PhaseKernels,
    /// The time spent stepping under this rule.
    worked: Duration,
    /// The threads that share the tiles or a leap.
    threads: Threads,
    hashlife: HashLife,
    leaps: Leaps,
    upkeep: Option<Upkeep>,
    ranges: RangeTiles,
    race: Race,
    budget: Budget,
    /// A lower bound on the generations that can be stepped within the limit and the coordinates.
    safe_generations: u64,
    is_odd: bool,
}

impl Plane {
    /// An empty plane. The spec must be [a plane's](Spec::is_plane).
    pub fn new(spec: Spec, options: PlaneOptions) -> Self {
        Self::holding(Quadtree::new(Leaves::for_rule(&spec.rule)), spec, options)
    }

    fn holding(tree: Quadtree, spec: Spec, options: PlaneOptions) -> Self {
        let race = Race::new(options.cpu.in_background);
        let mut kernels = PhaseKernels::new(options.cpu.simd, spec.phases());
        if options.cpu.generates_at_once {
            kernels.improve(Duration::MAX, true);
        }
        Self {
            spec,
            options,
            cells: Held { tree, tiles: None, is_behind: false, time_writing: Duration::ZERO }.into(),
            kernels,
            worked: Duration::ZERO,
            threads: Threads::new(&options.cpu),
            hashlife: HashLife::default(),
            leaps: Leaps::starting_at(race.first_power()),
            upkeep: None,
            ranges: RangeTiles::default(),
            race,
            budget: Budget::new(options.memory),
            safe_generations: 0,
            is_odd: false,
        }
    }

    /// The number of cells that tiles computed in each generation of their last pass, or 0 if HashLife is the faster.
    pub fn stepped_cells(&self) -> u64 {
        if self.options.stepper.is_none() && self.kernels.are_of_range_one() && !self.race.do_tiles_lead() {
            return 0;
        }
        self.cells.borrow().tiles.as_ref().map_or(self.ranges.stepped_cells, TiledTree::stepped_cells)
    }

    fn present(&self) -> Ref<'_, Quadtree> {
        // If the cells are borrowed already, they are up to date.
        self.cells.try_borrow_mut().iter_mut().for_each(|cells| cells.catch_up());
        Ref::map(self.cells.borrow(), |cells| &cells.tree)
    }

    /// Changes the tree's cells within `bounds`.
    fn edit<T>(&mut self, bounds: Bounds, change: impl FnOnce(&mut Quadtree) -> T) -> Result<T> {
        let cells = self.cells.get_mut();
        cells.catch_up();
        self.hashlife.pinned.clear();
        self.leaps.forget();
        self.upkeep = None;
        self.ranges = RangeTiles::default();
        self.safe_generations = 0;
        self.budget.make_room(&mut cells.tree, &mut Vec::new())?;
        let outcome = change(&mut cells.tree);
        cells.tiles.take_if(|_| bounds.widened(32).cells() > LARGE_EDIT);
        cells.tiles.iter_mut().for_each(|tiles| tiles.read(&cells.tree, bounds));
        Ok(outcome)
    }
}

/// The squares of a tree that have cells, in reading order.
fn occupied_parts(tree: &Quadtree) -> Result<Vec<Bounds>> {
    if tree.occupied_blocks() > MOST_VISITED {
        return Err(Error::TooVast);
    }
    let mut parts = Vec::new();
    tree.visit(tree.root().1.bounds(), PART_LEVEL, &mut |_, square| parts.push(square.bounds()));
    parts.sort_unstable_by_key(|part| (part.y, part.x));
    Ok(parts)
}

impl Cells for Plane {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, bounds: Bounds) -> Result<Bitmap> {
        Ok(self.present().read(bounds))
    }

    fn count(&self, bounds: Bounds) -> Result<LiveCells> {
        Ok(self.present().count(bounds))
    }

    fn count_all(&self) -> Result<LiveCells> {
        Ok(self.present().count_all())
    }

    fn occupied(&self) -> Result<Vec<Bounds>> {
        occupied_parts(&self.present())
    }

    fn awake(&self) -> Result<Vec<Bounds>> {
        let reach = 2 * u64::from(self.spec.rule.range());
        Ok(self.occupied()?.into_iter().map(|part| part.widened(reach)).collect())
    }

    /// The cells' box, with each side moved out to a multiple of about a quarter of its length.
    fn frame(&self) -> Bounds {
        let cells = self.present().count_all().bounds.unwrap_or(Bounds::centred(1, 1));
        Square::round_out(cells, (cells.width.max(cells.height) / 4).max(256).next_power_of_two().ilog2())
    }

    fn shade(&self, corner: Coord, blocks: Blocks) -> Result<Vec<u8>> {
        Ok(self.present().shade(corner, blocks))
    }

    fn fingerprint(&self) -> Result<u64> {
        Ok(self.present().hash().value())
    }

    fn place_hash(&self, _: &Progress) -> Result<PlaceHash> {
        Ok(self.present().hash())
    }

    fn tree_nodes(&self) -> Option<u64> {
        Some(self.cells.borrow().tree.nodes.count())
    }

    fn tree(&self) -> Option<Quadtree> {
        Some(self.present().copied())
    }
}

impl Engine for Plane {
    fn info(&self) -> EngineInfo {
        let cells = self.cells.borrow();
        let is_hashlife = self.stepper() == Stepper::HashLife;
        let threads = self.threads.used();
        let threads = if is_hashlife { threads.min(hashlife::MOST_THREADS) } else { threads };
        EngineInfo {
            kind: if is_hashlife { EngineKind::HashLife } else { EngineKind::Cpu },
            method: self.options.cpu.method(threads),
            adapter: None,
            memory: cells.tree.bytes() + cells.tiles.as_ref().map_or(0, TiledTree::bytes),
            pass_length: if self.kernels.are_of_range_one() { TiledTree::PASS } else { 1 },
            device_time: Duration::ZERO,
        }
    }

    fn set_spec(&mut self, spec: Spec, _: &Progress) -> Result<()> {
        if spec.rule != self.spec.rule {
            let old = self.spec.rule;
            let convert = |block: Block| block.with_states(|state| old.state_for(&spec.rule, state));
            let tree = self.present().converted(Leaves::for_rule(&spec.rule), convert);
            *self =
                Self { is_odd: self.is_odd, threads: self.threads.clone(), ..Self::holding(tree, spec, self.options) };
        }
        self.spec = spec;
        self.safe_generations = 0;
        Ok(())
    }

    fn snapshot(&self, _: &Progress) -> Result<Box<dyn Engine>> {
        Ok(Box::new(self.copy()))
    }

    fn reserve(&mut self, bounds: Bounds, _: &Progress) -> Result<()> {
        self.spec.check_edit(bounds, || Ok(self.count_all()?.bounds))
    }

    fn fill_part(&mut self, part: Bounds, whole: Bounds, soup: Soup) -> Result<()> {
        if soup.density == 0.0 {
            return self.edit(part, |tree| tree.fill(part, 0));
        }
        let patch = Extent::covering(whole)?.size.area();
        // A block of a soup is unlike any other, and takes about twice its cells' bytes.
        self.budget.check(0, patch.cells() / 4 * u64::from(self.spec.rule.planes()))?;
        let planes = self.spec.rule.planes();
        part.strips().try_for_each(|strip| {
            self.write(strip.corner(), &soup.cells(patch, strip.within(whole), planes), Blend::Replace)
        })
    }

    fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) -> Result<()> {
        self.edit(Bounds::of_area(cells.area()).shifted(at), |tree| tree.write(at, cells, blend))
    }

    fn write_tree(&mut self, cells: Quadtree, _: &Progress) -> Result<()> {
        self.edit(self.spec.reach(), |tree| match tree.is_empty() && tree.nodes.kind() == cells.nodes.kind() {
            true => *tree = cells,
            false => tree.add(&cells, |block| block),
        })
    }

    fn scatter(&mut self, cells: &[Coord]) -> Result<u64> {
        let mut alive = Bitmap::new(1, 1, self.spec.rule.planes());
        alive.set(Cell::default(), 1);
        let mut added = 0;
        for &cell in cells {
            if self.read(Bounds::at(cell, 1, 1))?.get(Cell::default()) == 0 {
                self.write(cell, &alive, Blend::Over)?;
                added += 1;
            }
        }
        Ok(added)
    }

    fn transform(&mut self, bounds: Bounds, transform: Transform, to: Coord, progress: &Progress) -> Result<()> {
        let mut lifted = self.present().copied();
        lifted.crop(bounds);
        let parts = occupied_parts(&lifted)?;
        let landing = transform.landing(bounds, to);
        [bounds, landing].into_iter().try_for_each(|cleared| self.fill(cleared, Soup::EMPTY))?;
        for (done, part) in (0..).zip(parts.iter().filter_map(|part| part.intersect(bounds))) {
            progress.report(done, parts.len() as u64)?;
            let corner = transform.image_within(part, bounds).shifted(to).corner();
            self.write(corner, &lifted.read(part).transformed(transform), Blend::Over)?;
        }
        Ok(())
    }

    fn set_generation(&mut self, generation: Generation) {
        if std::mem::replace(&mut self.is_odd, generation.is_odd()) != self.is_odd && self.kernels.alternate() {
            // Work on an unfinished step was done under the other rule.
            let cells = self.cells.get_mut();
            cells.catch_up();
            cells.tiles = None;
            self.leaps.forget();
            self.ranges = RangeTiles::default();
        }
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let deadline = Instant::now() + budget;
        let mut done = 0;
        while done < limit {
            let stepped = (|| {
                if self.safe_generations == 0 {
                    self.safe_generations = self.spec.safe_generations(self.count_all()?.bounds)?;
                }
                self.step_some((limit - done).min(self.safe_generations), deadline)
            })();
            match stepped {
                // The generations that were finished have to be counted, and the next call meets the error again.
                Err(_) if done > 0 => break,
                Err(error) => return Err(error),
                Ok(stepped) => {
                    done += stepped;
                    self.safe_generations -= stepped;
                }
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(done)
    }
}

impl Plane {
    /// Another plane with the same cells.
    pub fn copy(&self) -> Self {
        self.copy_with(self.options)
    }

    pub fn copy_with(&self, options: PlaneOptions) -> Self {
        Self { is_odd: self.is_odd, ..Self::holding(self.present().copied(), self.spec, options) }
    }

    /// The population, quickly enough to be asked for in every generation. Tiles leave a History rule's trails out of it.
    pub fn quick_population(&self) -> u128 {
        let rule = self.spec.rule;
        let planes = if rule.leaves_trails() { 1 } else { rule.planes() as usize };
        let tiled = self.cells.borrow().tiles.as_ref().map(|tiles| tiles.population(planes, self.kernels.simd));
        tiled.map_or_else(|| self.present().count_all().population, u128::from)
    }

    /// Roughly how many times slower than Life the rule is to step, where most cells are dead.
    pub fn slowness(&self) -> u64 {
        self.kernels.of_phase(0).slowness().min(20).into()
    }

    /// The number of tiles that hold the cells, if any do.
    pub fn tiles(&self) -> u64 {
        self.cells.borrow().tiles.as_ref().map_or(0, TiledTree::count)
    }
}
