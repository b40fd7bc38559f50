//! Everything that can be chosen about a new board, as the commands' shared options choose it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use teralife_core::{CatagolueSymmetry, Rule, Suffix};
use teralife_formats::{Pattern, is_code, library, rule_search::RuleSearch, safe_file};
use teralife_gpu::engine::Compiling;
use teralife_sim::{Config, Conflict, Devices, EngineFactory, InitialState, Overrides, Plan, Result};

use crate::{Board, Edges, EngineKind, Progress, Size, Symmetry, notice::Notice};

/// The side of a soup that is given no size.
pub const SOUP_SIDE: u64 = 4096;

#[derive(Default)]
pub enum Source {
    #[default]
    Soup,
    Empty,
    File(PathBuf),
    Bytes(Vec<u8>),
    Named(String),
    Hashsoup(String),
}

pub type Listener = Arc<dyn Fn(Notice) + Send + Sync>;

/// Describes a board, as the options that all commands share do. A choice made here wins over the pattern's own.
///
/// ```
/// use teralife::{Edges, Setup};
///
/// let soup = Setup::soup().size("256".parse()?).edges(Edges::Wrap).rule("HighLife").density(0.3).seed(7).build()?;
/// assert_eq!(soup.rule().to_string(), "B36/S23");
/// assert_eq!(Setup::named("acorn").build()?.population()?, 7);
/// # Ok::<(), teralife::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Setup {
    pub(crate) source: Source,
    /// The source's pattern, once it has been read.
    pub(crate) pattern: Option<Pattern>,
    /// The rule in the overrides is filled in from `rule` once the pattern has been read.
    pub(crate) overrides: Overrides,
    pub(crate) rule: Option<String>,
    pub(crate) engine: EngineKind,
    pub(crate) threads: Option<usize>,
    pub(crate) adapter: Option<String>,
    /// How long to wait for a kernel to compile before stepping with a simpler one. By default there is no limit, since
    /// a program that ends while a thread is in the driver may crash.
    pub(crate) compiling_patience: Option<Duration>,
    pub(crate) progress: Progress,
    pub(crate) listener: Option<Listener>,
}

impl Setup {
    /// Describes a random soup: by default 4096 cells square, half alive, with dead edges and a fresh seed.
    pub fn soup() -> Self {
        Self::default()
    }

    /// Describes a board of dead cells, which is otherwise as a soup's.
    pub fn empty() -> Self {
        Self { source: Source::Empty, ..Self::default() }
    }

    /// Describes the pattern in a file of any format. Unless the file or this setup gives a size, the board grows.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { source: Source::File(path.as_ref().into()), ..Self::default() }
    }

    /// Describes the pattern in a text of any format.
    pub fn text(text: &str) -> Self {
        Self::bytes(text)
    }

    /// Describes the pattern in the bytes of a file, such as [`Board::to_bytes`] gives.
    pub fn bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self { source: Source::Bytes(bytes.into()), ..Self::default() }
    }

    /// Describes a built-in pattern, such as `glider`, or an apgcode, such as `xq4_153`.
    pub fn named(name: &str) -> Self {
        Self { source: Source::Named(name.into()), ..Self::default() }
    }

    /// Describes the soup that Catagolue makes from this id. It is 16x16 unless it is given one of Catagolue's symmetries.
    pub fn hashsoup(id: &str) -> Self {
        Self { source: Source::Hashsoup(id.into()), ..Self::default() }
    }

    /// Sets the board's size.
    pub fn size(mut self, size: Size) -> Self {
        self.overrides.size = Some(size);
        self
    }

    /// Limits the box of a growing board's cells. A run stops at the last generation that is sure to fit.
    pub fn max_size(mut self, limit: Size) -> Self {
        self.overrides.max_size = Some(limit);
        self
    }

    /// Sets the rule, in any notation or by name, with or without one of Golly's suffixes, such as `B3/S23:T100,50`.
    pub fn rule(mut self, text: &str) -> Self {
        self.rule = Some(text.into());
        self
    }

    /// Adds a folder in which to look for `.rule` files.
    pub fn rule_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.overrides.rule_folders.push(folder.as_ref().into());
        self
    }

    /// Sets what lies beyond the board's sides.
    pub fn edges(mut self, edges: Edges) -> Self {
        self.overrides.edges = Some(edges);
        self
    }

    /// Sets the share of the soup's cells that are alive. A pattern then gets a soup under it.
    pub fn density(mut self, density: f64) -> Self {
        self.overrides.density = Some(density);
        self
    }

    /// Sets the soup's seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.overrides.seed = Some(seed);
        self
    }

    /// Makes the soup a patch in the middle of the board.
    pub fn soup_size(mut self, size: Size) -> Self {
        self.overrides.soup_size = Some(size);
        self
    }

    /// Makes the soup symmetric.
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.overrides.symmetry = symmetry;
        self
    }

    /// Drops the cells that do not fit the board, which are otherwise an error.
    pub fn crop(mut self) -> Self {
        self.overrides.crop = true;
        self
    }

    /// Chooses the engine that steps the board.
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.engine = engine;
        self
    }

    /// Sets the number of threads that work on the CPU. By default there is one for each core.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Some(count.max(1));
        self
    }

    /// Steps on the graphics adapter whose name contains `name`.
    pub fn adapter(mut self, name: &str) -> Self {
        self.adapter = Some(name.into());
        self
    }

    /// Lets `progress` follow and cancel the loading, and the later work of the board or the job.
    pub fn progress(mut self, progress: &Progress) -> Self {
        self.progress = progress.clone();
        self
    }

    /// Calls `listen` with a sentence for each thing that a user may want to know, such as a job that is resumed.
    pub fn on_notice(mut self, listen: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(move |notice| listen(&notice.to_string())));
        self
    }

    /// Makes the board.
    ///
    /// # Errors
    /// As [`Board::open`], and if the pattern does not fit the size.
    pub fn build(self) -> crate::Result<Board> {
        Board::of(self)
    }
}

impl Setup {
    pub(crate) fn tell(&self, notice: Notice) {
        if let Some(listen) = &self.listener {
            listen(notice);
        }
    }

    pub(crate) fn factory(&self) -> EngineFactory {
        // Naming an adapter asks for the GPU engine.
        let kind =
            if self.engine == EngineKind::Auto && self.adapter.is_some() { EngineKind::Gpu } else { self.engine };
        let devices = Devices::shared(self.adapter.clone());
        let compiling = self.compiling_patience.map_or(Compiling::Blocking, Compiling::InBackground);
        EngineFactory { threads: self.threads, devices, compiling, ..EngineFactory::of(kind) }
    }

    /// Configures a simulation that keeps no past, and tells the listener when a device fails.
    pub(crate) fn config(&self, factory: EngineFactory) -> Config {
        let tell = |listen: Listener| Arc::new(move |failure: &_| listen(Notice::DeviceFailed(failure))) as _;
        Config { report_failure: self.listener.clone().map(tell), ..factory.into() }
    }

    fn parsed_rule(&self) -> Result<Option<(Rule, Option<Suffix>)>> {
        let Some(text) = &self.rule else { return Ok(None) };
        let folders = &self.overrides.rule_folders;
        let search = self.pattern.as_ref().map(|pattern| pattern.rule_search(text, folders)).transpose()?;
        let (rule, suffix) = search.unwrap_or_else(|| RuleSearch::in_folders(folders)).split_suffix(text);
        Ok(Some((rule?, suffix?)))
    }

    /// The symmetry of a soup that is made from an id. Any other than Catagolue's has to be that of a seeded soup under it.
    pub(crate) fn hashsoup_symmetry(&self) -> Result<CatagolueSymmetry> {
        match self.overrides.symmetry {
            Symmetry::Catagolue(symmetry) => Ok(symmetry),
            other if other == Symmetry::None || self.overrides.density.is_some() => Ok(CatagolueSymmetry::default()),
            _ => Err(Conflict::IdNeedsCatagoluesSymmetry.into()),
        }
    }

    /// Reads the pattern, unless it has been read, and then the rule, which may be the pattern's own table.
    pub(crate) fn read(&mut self) -> Result<()> {
        if self.pattern.is_none() {
            self.pattern = match &self.source {
                Source::Soup | Source::Empty => None,
                Source::File(path) => Some(Pattern::open(path, &self.progress)?),
                Source::Bytes(bytes) => Some(Pattern::from_bytes("the text", &bytes[..])?),
                Source::Named(code) if is_code(code) => Some(match self.parsed_rule()? {
                    Some((rule, _)) => Pattern::from_text_under(code, code, rule)?,
                    None => Pattern::from_bytes(code, code.as_str())?,
                }),
                Source::Named(name) => Some(library::find(name)?),
                Source::Hashsoup(id) => Some(Pattern::hashsoup(id, self.hashsoup_symmetry()?)?),
            };
        }
        self.overrides.rule = self.parsed_rule()?;
        Ok(())
    }

    /// Plans the board, and gives its notices to the listener. A soup has `default_size` unless a size was chosen.
    pub(crate) fn plan(&mut self, default_size: Size) -> Result<Plan> {
        self.read()?;
        let mut plan = Plan::new(self.pattern.take(), &self.overrides, default_size)?;
        plan.initial.soup.take_if(|_| matches!(self.source, Source::Empty) && self.overrides.density.is_none());
        let spec = plan.initial.spec;
        if self.factory().kind == EngineKind::HashLife && (!spec.is_plane() || spec.rule.is_range_rule()) {
            plan.notices.push(teralife_sim::Notice::NoHashLife);
        }
        plan.notices.iter().for_each(|notice| self.tell(Notice::Board(notice)));
        Ok(plan)
    }

    /// Gives the initial state of [`Self::plan`], where a soup is by default `side` cells square.
    pub(crate) fn initial(&mut self, side: u64) -> Result<InitialState> {
        Ok(self.plan(Size::new(side, side)?)?.initial)
    }

    /// Refuses an output that cannot be written, or that is the pattern's file or one of the `other_inputs`.
    pub(crate) fn check_output(&self, output: &Path, other_inputs: &[PathBuf]) -> Result<()> {
        let file = if let Source::File(path) = &self.source { Some(path) } else { None };
        if other_inputs.iter().chain(file).any(|input| safe_file::is_same(input, output)) {
            return Err(Conflict::OutputIsInput.into());
        }
        Ok(safe_file::check_writable(output)?)
    }
}

pub fn check_shard((part, parts): (usize, usize)) -> Result<()> {
    if (1..=parts).contains(&part) { Ok(()) } else { Err(Conflict::NoSuchShard(part, parts).into()) }
}
