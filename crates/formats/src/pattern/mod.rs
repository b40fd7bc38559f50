//! Pattern files. Each format is one file here, and all of them stream.
//!
//! A pattern is read twice: once to learn where its cells are, which needs no board, and once to put the cells on a
//! board. A board is written from strips that the writer asks for.

pub mod apgcode;
mod archive;
mod cells;
mod code;
mod format;
mod header;
pub mod library;
mod life;
mod losses;
mod macrocell;
mod mcell;
mod notes;
mod own_notes;
mod picture;
mod rle;
mod sink;
mod snapshot;
mod source;
mod text;
mod tree_sink;
mod writing;

use std::path::{Path, PathBuf};

use sink::{Placer, Scan, Sink};
use source::Source;
use teralife_core::{
    Bitmap, Bounds, Cell, Coord, Progress, Quadtree, Rule, RuleError, quadtree::Leaves, rule::tree::name_in,
};
use tree_sink::TreeSink;

use crate::{Error, Result, rule_search::RuleSearch};

pub use code::{is_code, soup_hash};
pub use format::{Encoding, Format};
pub use header::Header;
pub use notes::Notes;
pub use rle::is_header as is_rle_header;
pub use writing::{Contents, rle_of};

/// A pattern that has been read once and found whole.
pub struct Pattern {
    /// A random number that tells this pattern from every other, in this process or an earlier one.
    pub id: u64,
    pub format: Format,
    pub header: Header,
    pub population: u128,
    /// The bounding box of the cells that are not dead, in world coordinates.
    pub bounds: Option<Bounds>,
    pub highest_state: u8,
    /// The folder of the pattern's file, where a file for its rule may be.
    folder: Option<PathBuf>,
    origin: Coord,
    source: Source,
}

impl Pattern {
    /// Opens a pattern file and reads it once. The path `-` is standard input, and a path may lead into a zip file.
    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        let (file, member) = archive::split(path);
        let folder = Some(crate::safe_file::folder_of(file).into());
        Self::of_source(Source::open(file)?, member, folder, progress).map_err(|error| error.in_file("read", path))
    }

    /// Reads a pattern from memory. Messages call the pattern `name`.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::of_source(Source::from_bytes(name, bytes.into()), None, None, &Progress::new())
    }

    fn of_source(
        mut source: Source,
        member: Option<&Path>,
        folder: Option<PathBuf>,
        progress: &Progress,
    ) -> Result<Self> {
        let Some(unpacked) = source.unpacked(member)? else {
            return Self { folder, ..Self::scan(source, progress)? }.with_own_table(progress);
        };
        let mut pattern = Self { folder, ..Self::scan(unpacked.pattern, progress)? };
        let wanted = pattern.header.rule.as_deref().and_then(|rule| rule.split(':').next()).unwrap_or_default();
        let table = unpacked.rules.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        pattern.header.rule_file = pattern.header.rule_file.or(table.map(|(_, text)| text));
        pattern.header.unkept.insert(losses::Unkept::RestOfArchive);
        pattern.with_own_table(progress)
    }

    /// Reads an RLE again if its own rule table gives more than two states to a two-state name such as HighLife. The
    /// letters then mean other states, which is known only once the whole text has been read.
    fn with_own_table(mut self, progress: &Progress) -> Result<Self> {
        let seems_plain = self.format == Format::Rle && self.known_rule().is_some_and(|rule| rule.states() == 2);
        let text = self.header.rule.as_deref().filter(|_| seems_plain);
        let table = text.and_then(|text| self.rule_named(text, &[]).ok()?.ok()).filter(|rule| rule.states() > 2);
        if table.is_none() {
            return Ok(self);
        }
        self.source.rule = table;
        Ok(Self { folder: self.folder, header: self.header, ..Self::scan(self.source, progress)? })
    }

    /// A pattern made by writing `contents` as a snapshot that only this process holds.
    pub fn spooled(contents: &Contents, progress: &Progress) -> Result<Self> {
        let source = Source::written(|stream| contents.write(stream, Encoding::of(Format::Snapshot), progress))?;
        Self::scan(source, progress)
    }

    fn scan(source: Source, progress: &Progress) -> Result<Self> {
        let mut scan = Scan::default();
        let (format, mut header) = source.read(&mut scan, progress)?;
        let bounds = scan.bounds();
        let origin = header.origin_for(bounds);
        own_notes::take(&mut header);
        let bounds = bounds.map(|bounds| bounds.shifted(origin));
        if bounds.is_some_and(|bounds| !Bounds::PLANE.contains(bounds)) {
            return Err(Error::Pattern { place: source.name().into(), cause: "it has cells beyond ±2^61".into() });
        }
        Ok(Self {
            id: fastrand::u64(..),
            folder: None,
            format,
            header,
            population: scan.population,
            bounds,
            highest_state: scan.highest_state,
            origin,
            source,
        })
    }

    /// The pattern's rule, or `None` if the rule needs a file or cannot be run.
    pub fn known_rule(&self) -> Option<Rule> {
        self.header.rule.as_deref().map_or(Some(Rule::default()), Rule::known_without_files)
    }

    /// Where to look for the rule that `text` names: in the pattern's own text and folder, and then in `folders`.
    ///
    /// # Errors
    /// If the pattern holds a table of that name, and the table is faulty.
    pub fn rule_search(&self, text: &str, folders: &[PathBuf]) -> Result<RuleSearch> {
        let name_of = |text: &str| text.split(':').next().unwrap_or_default().trim().to_owned();
        let wanted = name_of(text);
        let own = self.header.rule_file.as_deref().and_then(|file| {
            // A snapshot's table goes by the name of the snapshot's rule, whatever the table calls itself.
            if self.format == Format::Snapshot {
                let name = name_of(self.header.rule.as_deref()?);
                return name.eq_ignore_ascii_case(&wanted).then(|| Rule::of_file_text(Some(&name), file, "its rule"));
            }
            let mut tables = file.match_indices("@RULE").map(|(start, _)| &file[start..]);
            let table = tables.find(|table| name_in(table).is_some_and(|name| name.eq_ignore_ascii_case(&wanted)))?;
            Some(Rule::of_file_text(None, table, "its @RULE"))
        });
        let own = own.transpose().map_err(|cause| Error::Pattern { place: self.name().into(), cause })?;
        Ok(RuleSearch { own, beside: self.folder.clone(), folders: folders.into() })
    }

    /// The rule that `text` names for this pattern. Any suffix in `text` is ignored.
    pub fn rule_named(&self, text: &str, folders: &[PathBuf]) -> Result<Result<Rule, RuleError>> {
        Ok(self.rule_search(text, folders)?.split_suffix(text).0)
    }

    /// Notes in the header if some of the pattern's cells lie outside `board`, since a save would then lose them.
    pub fn note_board(&mut self, board: Bounds) {
        if self.bounds.is_some_and(|bounds| !board.contains(bounds)) {
            self.header.unkept.insert(losses::Unkept::CellsOffBoard);
        }
    }

    /// Whether a board of `states` states drops the pattern's trails, taking odd states as alive and the rest as dead.
    pub fn loses_trails_in(&self, states: u16) -> bool {
        u16::from(self.highest_state) >= states && self.known_rule().is_some_and(|rule| rule.leaves_trails())
    }

    /// The file's name, for messages.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    /// Writes the bytes that the pattern was read from.
    pub fn copy_to(&self, out: &mut dyn std::io::Write) -> Result<()> {
        self.source.copy_to(out)
    }

    /// This pattern, made safe from later changes to its file.
    pub fn private(self) -> Result<Self> {
        Ok(Self { source: self.source.private()?, ..self })
    }

    /// Reads a snapshot's cells and checks their checksum, which opening a snapshot does not do.
    pub fn verify(&self, progress: &Progress) -> Result<()> {
        let nowhere = Bounds::at(Coord::default(), 0, 0);
        if self.format == Format::Snapshot { self.place(nowhere, 2, progress, |_, _| Ok(())) } else { Ok(()) }
    }

    /// Hands `put` the cells within `window` whose states are below `states` and not dead, in blocks that may overlap,
    /// each with its place in the window.
    pub fn place(
        &self,
        window: Bounds,
        states: u16,
        progress: &Progress,
        put: impl FnMut(Cell, &Bitmap) -> Result<()>,
    ) -> Result<()> {
        let mut placer = Placer::new(window.shifted(Coord::new(-self.origin.x, -self.origin.y)), states, put);
        if self.loses_trails_in(states) {
            placer.mask = 1;
        }
        self.source.read(&mut placer, progress)?;
        placer.flush()
    }

    /// All the cells as a quadtree for a board under `rule`. Their states are kept as [`Self::place`] keeps them.
    pub fn tree(&self, rule: &Rule, progress: &Progress) -> Result<Quadtree> {
        let leaves = Leaves::for_rule(rule);
        let has_all_states = u16::from(self.highest_state) < rule.states();
        let mut sink = TreeSink::new(if has_all_states { leaves } else { Leaves::Sliced { planes: 8 } }, self.origin);
        self.source.read(&mut sink, progress)?;
        let tree = sink.into_tree();
        let mask = if self.loses_trails_in(rule.states()) { 1 } else { u8::MAX };
        let kept = |state: u8| if u16::from(state & mask) < rule.states() { state & mask } else { 0 };
        Ok(if has_all_states { tree } else { tree.converted(leaves, |block| block.with_states(kept)) })
    }

    /// The cells within `window` as one block.
    pub fn bitmap(&self, window: Bounds, states: u16) -> Result<Bitmap> {
        let mut bitmap = Bitmap::new(window.width as u32, window.height as u32, Bitmap::planes_for(states));
        self.place(window, states, &Progress::new(), |at, cells| {
            bitmap.copy_from(cells, cells.area(), at, teralife_core::Blend::Over);
            Ok(())
        })?;
        Ok(bitmap)
    }
}
