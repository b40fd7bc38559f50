//! The library's front door: a thin client of `Simulation`, in the types that are promised to last.

mod cells;
mod image;
mod running;

use std::{
    cell::RefCell,
    path::{self, Path, PathBuf},
    sync::Arc,
};

use teralife_core::{engine::Spec, grid::Extent, progress::Progress};
use teralife_formats::{
    pattern::{Encoding, Pattern},
    safe_file,
};
use teralife_sim::{
    engines::EngineFactory,
    simulation::{Edit, InitialState, Plan, Simulation},
};

use crate::{Bounds, Edges, EngineKind, Result, Rule, Size};

pub use self::image::Image;

/// A grid of cells under a rule, held by an engine.
///
/// Coordinates are Golly's: y points down, and the top-left cell is (-width / 2, -height / 2).
///
/// If its GPU fails, the board is rebuilt on a new device, and after a second failure on the CPU. Any method that
/// returns a [`Result`] may do that, and fails if the board cannot be rebuilt.
pub struct Board {
    /// Even reading may have to rebuild it.
    simulation: RefCell<Simulation>,
    /// The file that it was opened from, and what that holds.
    source: RefCell<Option<(PathBuf, Arc<Pattern>)>>,
    notices: Vec<String>,
    /// The generation at which the last run stopped for want of room, until the board is changed.
    out_of_room_at: Option<u64>,
}

impl Board {
    /// A board of dead cells at generation 0.
    ///
    /// # Errors
    /// If it does not fit in memory, a sphere is not square, or a GPU is asked for and there is none.
    pub fn new(size: Size, rule: Rule, edges: Edges, engine: EngineKind) -> Result<Self> {
        Self::load(InitialState::empty(Spec::bounded(Extent::centred(size), edges.into(), rule.0)?), engine)
    }

    /// The board in a pattern file, with the size, rule and edges that `teralife run` would give it. Unless
    /// the file names bounds, the board grows.
    ///
    /// # Errors
    /// As [`Self::new`], and if the file is unreadable, no pattern, cut short, or for a rule that is in doubt or not
    /// supported.
    pub fn open(path: impl AsRef<Path>, engine: EngineKind) -> Result<Self> {
        let pattern = Pattern::open(path.as_ref(), &Progress::new())?;
        // Rebuilding reads it again, and by then the file may be another.
        let is_on_gpu = EngineFactory::of(engine).resolved() == EngineKind::Gpu;
        let plan = Plan::of_pattern(if is_on_gpu { pattern.private()? } else { pattern })?;
        let source = Some(path::absolute(path)?).zip(plan.initial.pattern.clone());
        Ok(Self { source: source.into(), ..Self::of_plan(plan, engine)? })
    }

    /// Like [`Self::open`], for a pattern's text in any format.
    ///
    /// ```
    /// let glider = teralife::Board::from_text("bo$2bo$3o!", teralife::EngineKind::Cpu)?;
    /// assert_eq!(glider.population()?, 5);
    /// # Ok::<(), teralife::Error>(())
    /// ```
    pub fn from_text(text: &str, engine: EngineKind) -> Result<Self> {
        Self::of_plan(Plan::of_pattern(Pattern::from_bytes("the text", text)?)?, engine)
    }

    fn of_plan(Plan { initial, notices }: Plan, engine: EngineKind) -> Result<Self> {
        Ok(Self { notices: notices.iter().map(ToString::to_string).collect(), ..Self::load(initial, engine)? })
    }

    fn load(initial: InitialState, engine: EngineKind) -> Result<Self> {
        let simulation = Simulation::load(EngineFactory::of(engine), initial, &Progress::new())?;
        Ok(Self { simulation: simulation.into(), source: None.into(), notices: Vec::new(), out_of_room_at: None })
    }

    /// What a user may not expect about how the board's file or text was read, a sentence each.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Writes the board in the format of the path's extension.
    ///
    /// # Errors
    /// If the format is unknown or cannot hold the states, or writing fails. Also if the path is that of the file that
    /// the board was opened from, and something that the file holds would be lost. An old file is then left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if let Some((source_path, source)) = &*self.source.borrow() {
            Encoding::for_path(path, None)?.check_replacing(path, &self.spec().rule, source, source_path)?;
        }
        self.force_save(path)
    }

    /// Like [`Self::save`], whatever the file that is replaced holds.
    pub fn force_save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let encoding = Encoding::for_path(path, None)?;
        let progress = Progress::new();
        let mut simulation = self.simulation.borrow_mut();
        let is_replaced = self.source.borrow().as_ref().is_some_and(|(source, _)| safe_file::is_same(source, path));
        simulation.with_contents(None, &progress, |contents| contents.save(path, encoding, &progress))?;
        if is_replaced && let Some((_, source)) = &mut *self.source.borrow_mut() {
            *source = Arc::new(Pattern::open(path, &progress)?);
        }
        Ok(())
    }

    /// Changes the rule. Going from History or Super to a rule with no trails keeps the cells that are alive.
    ///
    /// # Errors
    /// If there are cells in a state that the rule lacks, other than trails. The board is then as it was.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let spec = self.spec_under(rule)?;
        match self.simulation.get_mut().cells_cut_off_by(spec, &Progress::new())? {
            0 => self.edit(Edit::SetSpec(spec)),
            cells => Err(teralife_sim::Error::WouldCutOff { cells }.into()),
        }
    }

    /// Like [`Self::set_rule`], but cells in a state that the rule lacks die.
    pub fn force_rule(&mut self, rule: Rule) -> Result<()> {
        let spec = self.spec_under(rule)?;
        self.edit(Edit::SetSpec(spec))
    }

    fn spec_under(&mut self, rule: Rule) -> Result<Spec> {
        let boundary = self.spec().boundary();
        Ok(self.simulation.get_mut().spec_with(boundary, rule.0)?)
    }

    /// Limits a growing board, which by default grows to 32768 cells a side. It has no effect on a fixed one.
    pub fn set_max_size(&mut self, limit: Size) -> Result<()> {
        let spec = self.simulation.get_mut().spec_with_limit(limit);
        self.edit(Edit::SetSpec(spec))
    }

    /// The generation at which the last run stopped with [`Error::OutOfRoom`], if it did and nothing has changed since.
    pub fn touched_edge_at(&self) -> Option<u64> {
        self.out_of_room_at
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.out_of_room_at = None;
        Ok(self.simulation.get_mut().edit(edit, &Progress::new())?)
    }

    fn spec(&self) -> Spec {
        self.simulation.borrow().spec()
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> Result<u64> {
        Ok(self.simulation.borrow_mut().stats()?.population)
    }

    /// The smallest rectangle that holds them, if there are any.
    pub fn bounding_box(&self) -> Result<Option<Bounds>> {
        let stats = self.simulation.borrow_mut().stats()?;
        Ok(stats.area.map(|area| self.spec().extent.bounds_of(area)))
    }

    /// A hash of the size and the cells, equal on every engine. `teralife run` prints the same.
    pub fn digest(&self) -> Result<String> {
        Ok(self.simulation.borrow_mut().digest(&Progress::new())?)
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> u64 {
        self.simulation.borrow().generation().0
    }

    /// The width and height. A growing board's are those of the least rectangle round its first size and its cells.
    pub fn size(&self) -> Size {
        let bounds = self.spec().growth.and_then(|_| self.simulation.borrow_mut().reported_bounds().ok());
        bounds.and_then(|bounds| Size::new(bounds.width, bounds.height).ok()).unwrap_or(self.spec().size())
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        Rule(self.spec().rule)
    }

    /// The engine that steps it, which is never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.simulation.borrow().engine_info().kind
    }
}
