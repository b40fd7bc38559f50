//! [`Board`], the library's main type: a thin wrapper of `Simulation` that exposes only types promised to last.

mod cells;
mod clipping;
mod image;
mod objects;
mod running;

use std::{
    path::{self, Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use teralife_core::{Extent, Progress, Spec};
use teralife_formats::{Encoding, Pattern, safe_file};
use teralife_sim::{Edit, InitialState, Plan, Simulation};

use crate::{
    Bounds, Edges, EngineKind, Result, Rule, Setup, Size,
    setup::{SOUP_SIDE, Source},
};

pub use self::{
    cells::LiveCell,
    clipping::Clipping,
    image::{Image, View, save_bytes},
};

/// `Auto` keeps a bounded board of up to so many cells on the CPU, where a step is done before a card could answer.
const SMALL_BOARD: u64 = 1 << 18;

/// A grid of cells under a rule, held by an engine.
///
/// Coordinates are Golly's: y points down, and the top-left cell is (-width / 2, -height / 2).
///
/// If its GPU fails, the board is rebuilt on a new device, and after a second failure on the CPU. Any method that
/// returns a [`Result`] may do that, and fails if the board cannot be rebuilt.
pub struct Board {
    /// Even reading may have to rebuild the cells, so threads that share a board take turns.
    simulation: Mutex<Simulation>,
    /// The file that the board was opened from, and the pattern in that file.
    source: Mutex<Option<(PathBuf, Arc<Pattern>)>>,
    notices: Vec<String>,
    progress: Progress,
    threads: Option<usize>,
    /// The generation at which the last run stopped for want of room, until the board is changed.
    out_of_room_at: Option<u64>,
}

impl Board {
    /// Makes a board of dead cells at generation 0.
    ///
    /// # Errors
    /// If the board does not fit in memory, a sphere is not square, or a GPU is asked for and there is none.
    pub fn new(size: Size, rule: Rule, edges: Edges, engine: EngineKind) -> Result<Self> {
        let initial = InitialState::empty(Spec::bounded(Extent::centred(size), edges.into(), rule.0)?);
        Self::load(Plan { initial, notices: Vec::new() }, Setup::default().engine(engine))
    }

    /// Opens a pattern file, with the size, rule and edges that `teralife run` would give it. Unless the file names
    /// bounds, the board grows.
    ///
    /// # Errors
    /// As [`Self::new`], and if the file is unreadable, no pattern, cut short, or for a rule that is in doubt or not
    /// supported.
    pub fn open(path: impl AsRef<Path>, engine: EngineKind) -> Result<Self> {
        Setup::file(path).engine(engine).build()
    }

    /// Like [`Self::open`], for a pattern's text in any format.
    ///
    /// ```
    /// let glider = teralife::Board::from_text("bo$2bo$3o!", teralife::EngineKind::Cpu)?;
    /// assert_eq!(glider.population()?, 5);
    /// # Ok::<(), teralife::Error>(())
    /// ```
    pub fn from_text(text: &str, engine: EngineKind) -> Result<Self> {
        Setup::text(text).engine(engine).build()
    }

    pub(crate) fn of(mut setup: Setup) -> Result<Self> {
        setup.read()?;
        let is_file = matches!(setup.source, Source::File(_));
        if is_file && setup.factory().resolved() == EngineKind::Gpu {
            // A board that is rebuilt reads its pattern again, and by then the file may have changed.
            setup.pattern = setup.pattern.map(Pattern::private).transpose()?;
        }
        Self::load(setup.plan(Size::new(SOUP_SIDE, SOUP_SIDE)?)?, setup)
    }

    fn load(Plan { initial, notices }: Plan, setup: Setup) -> Result<Self> {
        let path = if let Source::File(path) = &setup.source { Some(path::absolute(path)?) } else { None };
        let mut factory = setup.factory();
        if factory.kind == EngineKind::Auto && !initial.spec.grows() && initial.spec.size().cells() <= SMALL_BOARD {
            factory.kind = EngineKind::Cpu;
        }
        Ok(Self {
            source: path.zip(initial.pattern.clone()).into(),
            simulation: Simulation::load(setup.config(factory), initial, &setup.progress)?.into(),
            notices: notices.iter().map(ToString::to_string).collect(),
            progress: setup.progress,
            threads: setup.threads,
            out_of_room_at: None,
        })
    }

    /// Another board with the same cells, rule, edges, generation and choice of engine.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            simulation: self.simulation.lock().copy(&self.progress)?.into(),
            source: self.source.lock().clone().into(),
            notices: self.notices.clone(),
            progress: Progress::new(),
            ..*self
        })
    }

    /// Lets `progress` follow and cancel the board's long calls from now on. A cancelled run ends with
    /// [`Error::Cancelled`](crate::Error::Cancelled) at a whole generation, and can go on once a new progress is set.
    ///
    /// ```
    /// use teralife::{Error, Progress, Setup};
    ///
    /// let mut board = Setup::soup().size("256".parse()?).rule("Seeds").build()?;
    /// let progress = Progress::new();
    /// board.set_progress(&progress);
    /// std::thread::spawn(move || progress.cancel());
    /// assert!(matches!(board.step(u64::MAX), Err(Error::Cancelled)));
    /// # Ok::<(), teralife::Error>(())
    /// ```
    pub fn set_progress(&mut self, progress: &Progress) {
        self.progress = progress.clone();
    }

    /// The seed of the soup that the board started from, if it started from a soup.
    pub fn seed(&self) -> Option<u64> {
        self.simulation.lock().timeline().origin().seed()
    }

    /// What a user may not expect about how the board's file or text was read, a sentence each.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// What a save at `path` would drop of the rule and of the file that the board was opened from, a sentence each.
    ///
    /// # Errors
    /// If the path's extension is that of no format.
    pub fn losses_in_saving(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let source = self.source.lock().as_ref().map(|(_, source)| Arc::clone(source));
        Ok(Encoding::for_path(path.as_ref(), None)?.losses(&self.spec().rule, source.as_deref()))
    }

    /// Writes the board in the format of the path's extension.
    ///
    /// # Errors
    /// If the format is unknown or cannot hold the states, or writing fails. Also if `path` is the file that the board
    /// was opened from, and something in that file would be lost. After an error, an old file is left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let source = self.source.lock().clone();
        if let Some((source_path, source)) = &source {
            Encoding::for_path(path, None)?.check_replacing(path, &self.spec().rule, source, source_path)?;
        }
        self.force_save(path)
    }

    /// Like [`Self::save`], but replaces the board's own file even if something in it would be lost.
    pub fn force_save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let encoding = Encoding::for_path(path, None)?;
        let progress = &self.progress;
        let mut simulation = self.simulation.lock();
        let is_replaced = self.source.lock().as_ref().is_some_and(|(source, _)| safe_file::is_same(source, path));
        simulation.with_contents(None, progress, |contents| contents.save(path, encoding, progress))?;
        if is_replaced && let Some((_, source)) = &mut *self.source.lock() {
            *source = Arc::new(Pattern::open(path, &Progress::new())?);
        }
        Ok(())
    }

    /// The bytes that a file of this `format` would have. A format is named as by an extension, such as `rle` or `tlife`.
    ///
    /// # Errors
    /// If the format is unknown or cannot hold the states.
    pub fn to_bytes(&self, format: &str) -> Result<Vec<u8>> {
        Ok(self.simulation.lock().to_bytes(Encoding::named(format)?, &self.progress)?)
    }

    /// Changes the rule. Going from History or Super to a rule with no trails keeps the cells that are alive.
    ///
    /// # Errors
    /// If there are cells in a state that the rule lacks, other than trails. The board is then as it was.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let spec = self.spec_under(rule)?;
        match self.simulation.get_mut().cells_cut_off_by(spec, &self.progress)? {
            0 => self.edit(Edit::SetSpec(spec)),
            cells => Err(teralife_sim::Error::would_cut_off(cells).into()),
        }
    }

    /// Like [`Self::set_rule`], but cells in a state that the rule lacks die.
    pub fn force_rule(&mut self, rule: Rule) -> Result<()> {
        let spec = self.spec_under(rule)?;
        self.edit(Edit::SetSpec(spec))
    }

    fn spec_under(&mut self, rule: Rule) -> Result<Spec> {
        let topology = self.spec().topology;
        Ok(self.simulation.get_mut().spec_with(topology, rule.0)?)
    }

    /// Limits the box of a growing board's cells, which by default only memory does. It has no effect on a fixed one.
    pub fn set_max_size(&mut self, limit: Size) -> Result<()> {
        let spec = self.simulation.get_mut().spec_with_limit(Some(limit))?;
        self.edit(Edit::SetSpec(spec))
    }

    /// The generation at which the last run stopped for want of room, if it did and the board has not changed since.
    pub fn touched_edge_at(&self) -> Option<u64> {
        self.out_of_room_at
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.out_of_room_at = None;
        // A board on the CPU keeps no past, so an edit that was cancelled part way could not be taken back.
        Ok(self.simulation.get_mut().edit(edit, &Progress::new())?)
    }

    fn spec(&self) -> Spec {
        self.simulation.lock().spec()
    }

    /// The number of cells that are not dead.
    ///
    /// # Errors
    /// Also if there are 2^64 or more, which [`Self::exact_population`] can give.
    pub fn population(&self) -> Result<u64> {
        let population = self.exact_population()?;
        population
            .try_into()
            .map_err(|_| crate::Error::Refused(format!("a population of {population} is past 2^64 - 1")))
    }

    /// The number of cells that are not dead, however many the plane holds.
    pub fn exact_population(&self) -> Result<u128> {
        Ok(self.simulation.lock().count_all()?.population)
    }

    /// The smallest rectangle that holds every cell that is not dead, if there are any.
    pub fn bounding_box(&self) -> Result<Option<Bounds>> {
        Ok(self.simulation.lock().count_all()?.bounds)
    }

    /// A hash of the cells and of any fixed size, equal on every engine. `teralife run` prints the same.
    pub fn digest(&self) -> Result<String> {
        Ok(self.simulation.lock().digest(&Progress::new())?)
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> u64 {
        self.simulation.lock().generation().0
    }

    /// The width and height. Along an axis that grows it is that of the [cells' box](Self::bounding_box), but at least
    /// 1 and at most [`Size::MAX_SIDE`].
    pub fn size(&self) -> Size {
        let bounds = self.simulation.lock().reported_bounds();
        bounds.map_or(self.spec().size(), |bounds| Size::nearest(bounds.width, bounds.height))
    }

    /// The rectangle that the board covers. Along an axis that grows it is that of the [cells' box](Self::bounding_box), and
    /// may be empty.
    pub fn bounds(&self) -> Result<Bounds> {
        Ok(self.simulation.lock().reported_bounds()?)
    }

    /// What lies beyond the sides. A tube and a shifted torus count as [`Edges::Wrap`].
    pub fn edges(&self) -> Edges {
        self.spec().edges()
    }

    /// The limit to the box of a growing board's cells, if it has one.
    pub fn max_size(&self) -> Option<Size> {
        self.spec().limit
    }

    /// Whether every cell of a rectangle is on the board, or where it can grow to.
    pub fn reaches(&self, bounds: Bounds) -> bool {
        self.spec().reach().contains(bounds)
    }

    /// The rule that the board runs.
    pub fn rule(&self) -> Rule {
        Rule(self.spec().rule)
    }

    /// The engine that steps the board now, which is never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.simulation.lock().engine_info().kind
    }
}
