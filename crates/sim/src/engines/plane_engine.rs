//! The infinite plane as the CPU engine and `auto` step it. A pattern is held in a [`Plane`], but moves to a growing
//! dense board, on a card if there is one, while it burns nearly everywhere.

use std::time::{Duration, Instant};

use teralife_core::{
    Bitmap, Blend, Blocks, Bounds, Cells, Coord, Engine, EngineInfo, EngineKind, Extent, Generation, LiveCells,
    PlaceHash, Progress, Quadtree, Result, Soup, Spec, Transform,
};
use teralife_cpu::Plane;

use super::EngineFactory;

/// A dense board on the CPU is faster once tiles step more than one in so many of the cells in the pattern's box.
const CPU_SHARE: u64 = 2;
/// The same for a card, which is considered only for a pattern of this many stepped cells.
const CARD_SHARE: u64 = 32;
const WORTH_A_CARD: u64 = 1 << 22;
/// About the seconds that it takes to open a card. It is not looked for in a run that has been shorter.
const OPENING_A_CARD: f64 = 0.5;
/// Fewer cells than this are as quick in tiles, whatever their share.
const WORTH_MOVING: u64 = 1 << 18;
/// A new board of more cells than this that fill their box starts dense, since its tree would be slow to make.
const LARGE_SOUP: u64 = 1 << 24;
/// About the seconds that it takes to move a cell of a busy board there and back.
const MOVING_A_CELL: f64 = 2e-9;

enum Holder {
    Sparse(Box<Plane>),
    /// The board, and the number of cells in its frame when it took over.
    Dense(Box<dyn Engine>, u64),
}

pub struct PlaneEngine {
    factory: EngineFactory,
    holder: Holder,
    generation: Generation,
    /// The seconds of stepping so far, and those after which the holder is next reconsidered.
    worked: f64,
    next_look: f64,
    /// Whether the other holder has had no room for the next generation.
    is_last_resort: bool,
}

/// Writes the cells of one board onto an empty one, as far as that has their places and states.
pub fn copy_cells(from: &dyn Cells, to: &mut dyn Engine, progress: &Progress) -> Result<()> {
    let [old, new] = [from.spec(), to.spec()];
    let live = from.count(new.reach())?;
    let Some(whole) = live.bounds else { return Ok(()) };
    to.expect(live)?;
    if let Some(mut tree) = from.tree() {
        tree.crop(whole);
        if old.rule != new.rule {
            let leaves = teralife_core::quadtree::Leaves::for_rule(&new.rule);
            tree = tree.converted(leaves, |block| block.with_states(|state| old.rule.state_for(&new.rule, state)));
        }
        return to.write_tree(tree, progress);
    }
    for part in from.occupied()?.into_iter().filter_map(|part| part.intersect(whole)) {
        progress.report_strip(part, whole)?;
        to.write(part.corner(), &old.rule.cells_for(&new.rule, &from.read(part)?), Blend::Over)?;
    }
    Ok(())
}

impl PlaneEngine {
    pub fn new(factory: EngineFactory, spec: Spec) -> Self {
        let holder = Holder::Sparse(Plane::new(spec, factory.plane_options()).into());
        Self { factory, holder, generation: Generation(0), worked: 0.0, next_look: 0.01, is_last_resort: false }
    }

    fn engine(&self) -> &dyn Engine {
        match &self.holder {
            Holder::Sparse(plane) => &**plane,
            Holder::Dense(board, _) => &**board,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        match &mut self.holder {
            Holder::Sparse(plane) => &mut **plane,
            Holder::Dense(board, _) => &mut **board,
        }
    }

    /// Moves the cells to a dense board that covers `bounds`, unless that cannot be had.
    fn try_dense(&mut self, bounds: Bounds, may_use_card: bool) {
        if matches!(self.holder, Holder::Dense(..)) || self.factory.kind == EngineKind::HashLife {
            return;
        }
        let moved = || -> crate::Result<_> {
            let kind = if may_use_card { self.factory.kind } else { EngineKind::Cpu };
            let factory = EngineFactory { kind, ..self.factory.clone() };
            let mut board = factory.dense_board(Spec { extent: Extent::covering(bounds)?, ..self.spec() })?;
            board.set_spec(self.spec(), &Progress::new())?;
            copy_cells(self.engine(), &mut *board, &Progress::new())?;
            Ok(board)
        };
        match moved() {
            Ok(board) => self.hand_to(Holder::Dense(board, bounds.widened(1024).cells())),
            Err(error) => tracing::debug!(%error, "the pattern stays in tiles"),
        }
        // Only the plane finds what repeats, so it gets the cells back once the move would cost little in comparison.
        self.next_look = 2.0 * self.worked + 40.0 * MOVING_A_CELL * bounds.cells() as f64;
    }

    fn go_sparse(&mut self) -> Result<()> {
        if let Holder::Dense(board, _) = &self.holder {
            let mut plane = Plane::new(self.spec(), self.factory.plane_options());
            copy_cells(&**board, &mut plane, &Progress::new())?;
            self.hand_to(Holder::Sparse(plane.into()));
            self.next_look = 1.1 * self.worked;
        }
        Ok(())
    }

    fn hand_to(&mut self, holder: Holder) {
        self.holder = holder;
        self.set_generation(self.generation);
        tracing::debug!(engine = %self.info().kind, self.worked, "the plane's cells have moved");
    }

    /// Moves the cells from a holder that has no room to the other, for good. Says whether they have moved.
    fn resort_to_other_holder(&mut self) -> Result<bool> {
        if std::mem::replace(&mut self.is_last_resort, true) {
            return Ok(false);
        }
        let was_dense = matches!(self.holder, Holder::Dense(..));
        if was_dense {
            self.go_sparse()?;
        } else if let Some(bounds) = self.count_all()?.bounds {
            self.try_dense(bounds, true);
        }
        self.next_look = f64::INFINITY;
        Ok(was_dense != matches!(self.holder, Holder::Dense(..)))
    }

    fn reconsider(&mut self) -> Result<()> {
        let has_spread = |board: &dyn Engine, first| self.next_look.is_finite() && board.frame().cells() / 3 > first;
        match &self.holder {
            Holder::Dense(board, first) if self.worked >= self.next_look || has_spread(&**board, *first) => {
                if let Err(error) = self.go_sparse() {
                    tracing::debug!(%error, "the pattern stays on a dense board");
                    self.next_look = 4.0 * self.worked;
                    let frame = self.frame().cells();
                    if let Holder::Dense(_, first) = &mut self.holder {
                        *first = frame;
                    }
                }
            }
            Holder::Sparse(plane) if self.worked >= self.next_look && plane.stepped_cells() >= WORTH_MOVING => {
                self.next_look = 1.5 * self.worked;
                let stepped = plane.stepped_cells();
                let Some(bounds) = plane.count_all()?.bounds else { return Ok(()) };
                let pays = |share: u64| stepped.saturating_mul(share) > bounds.widened(64).cells();
                let is_worth_a_card =
                    stepped >= WORTH_A_CARD && (self.worked >= OPENING_A_CARD || self.factory.devices.is_open());
                let suits_card = is_worth_a_card && pays(CARD_SHARE) && self.factory.resolved() == EngineKind::Gpu;
                if suits_card || pays(CPU_SHARE) {
                    self.try_dense(bounds, suits_card);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Leaves a dense board that an edit within `bounds` would make much larger.
    fn make_way_for(&mut self, bounds: Bounds) -> Result<&mut dyn Engine> {
        if matches!(&self.holder, Holder::Dense(board, first) if board.frame().union(bounds).cells() / 3 > *first) {
            self.go_sparse()?;
        }
        Ok(self.engine_mut())
    }
}

impl Cells for PlaneEngine {
    fn spec(&self) -> Spec {
        self.engine().spec()
    }

    fn read(&self, bounds: Bounds) -> Result<Bitmap> {
        self.engine().read(bounds)
    }

    fn count(&self, bounds: Bounds) -> Result<LiveCells> {
        self.engine().count(bounds)
    }

    fn occupied(&self) -> Result<Vec<Bounds>> {
        self.engine().occupied()
    }

    fn awake(&self) -> Result<Vec<Bounds>> {
        self.engine().awake()
    }

    fn frame(&self) -> Bounds {
        self.engine().frame()
    }

    fn shade(&self, corner: Coord, blocks: Blocks) -> Result<Vec<u8>> {
        self.engine().shade(corner, blocks)
    }

    fn fingerprint(&self) -> Result<u64> {
        self.engine().fingerprint()
    }

    fn place_hash(&self, progress: &Progress) -> Result<PlaceHash> {
        self.engine().place_hash(progress)
    }

    fn tree_nodes(&self) -> Option<u64> {
        self.engine().tree_nodes()
    }

    fn tree(&self) -> Option<Quadtree> {
        self.engine().tree()
    }

    fn holder(&self) -> Option<&dyn Cells> {
        Some(self.engine())
    }
}

impl Engine for PlaneEngine {
    fn info(&self) -> EngineInfo {
        self.engine().info()
    }

    fn set_spec(&mut self, spec: Spec, progress: &Progress) -> Result<()> {
        self.engine_mut().set_spec(spec, progress)
    }

    fn snapshot(&self, progress: &Progress) -> Result<Box<dyn Engine>> {
        let holder = match &self.holder {
            Holder::Sparse(plane) => Holder::Sparse(plane.copy().into()),
            Holder::Dense(board, first) => Holder::Dense(board.snapshot(progress)?, *first),
        };
        Ok(Box::new(Self { factory: self.factory.clone(), holder, ..*self }))
    }

    fn reserve(&mut self, bounds: Bounds, progress: &Progress) -> Result<()> {
        self.make_way_for(bounds)?.reserve(bounds, progress)
    }

    fn expect(&mut self, cells: LiveCells) -> Result<()> {
        let fills_its_box = |bounds: &Bounds| cells.population >= u128::from(bounds.cells() / 64);
        if let Some(bounds) = cells.bounds.filter(|bounds| bounds.cells() > LARGE_SOUP).filter(fills_its_box) {
            self.try_dense(bounds, true);
        }
        Ok(())
    }

    fn fill_part(&mut self, part: Bounds, whole: Bounds, soup: Soup) -> Result<()> {
        if soup.density > 0.0 {
            self.make_way_for(whole)?;
        }
        self.engine_mut().fill_part(part, whole, soup)
    }

    fn write(&mut self, at: Coord, cells: &Bitmap, blend: Blend) -> Result<()> {
        self.make_way_for(Bounds::of_area(cells.area()).shifted(at))?.write(at, cells, blend)
    }

    fn write_tree(&mut self, tree: Quadtree, progress: &Progress) -> Result<()> {
        self.go_sparse()?;
        self.engine_mut().write_tree(tree, progress)
    }

    fn scatter(&mut self, cells: &[Coord]) -> Result<u64> {
        self.engine_mut().scatter(cells)
    }

    fn transform(&mut self, bounds: Bounds, transform: Transform, to: Coord, progress: &Progress) -> Result<()> {
        self.make_way_for(bounds.union(transform.landing(bounds, to)))?.transform(bounds, transform, to, progress)
    }

    fn set_generation(&mut self, generation: Generation) {
        self.generation = generation;
        self.engine_mut().set_generation(generation);
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        self.reconsider()?;
        let start = Instant::now();
        // A short first slice lets a burning pattern move before it has cost much.
        let budget = budget.min(Duration::from_secs_f64(self.worked.max(0.01)));
        let done = match self.engine_mut().advance(limit, budget) {
            Err(teralife_core::Error::CannotGrow(_)) if matches!(self.resort_to_other_holder(), Ok(true)) => 0,
            done => done?,
        };
        self.is_last_resort &= done == 0;
        self.generation = self.generation.plus(done);
        self.worked += start.elapsed().as_secs_f64();
        Ok(done)
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        self.engine_mut().prepare(generations)
    }
}
