//! The [`Contents`] that every format's writer is given, and the choice of writer.

use std::{io::Write, path::Path};

use teralife_core::{Bitmap, Bounds, Coord, Generation, LiveCells, Progress, Quadtree, Rule, Suffix};

use super::{Encoding, Format, Notes, cells, header::Background, life, macrocell, own_notes, picture, rle, snapshot};
use crate::{Error, Result, safe_file};

/// A quadtree is not written in a format that would take more than this many bytes, and this many times the tree's.
const ABSURD: u128 = 1 << 30;
const ABSURD_RATIO: u128 = 64;
/// A box of up to this many cells is written in any format.
const ANY_FORMAT: u128 = 1 << 31;

/// A board, or a part of one, to be written.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    /// The whole of a fixed board. Along an axis that grows, it is only as long as the cells' box.
    pub board: Bounds,
    pub suffix: Suffix,
    /// Whether the cells beyond dead sides have the state of a B0 rule's background.
    pub has_background_outside: bool,
    pub rule: Rule,
    pub generation: Generation,
    pub seed: Option<u64>,
    pub notes: &'a Notes,
    /// The population and the bounding box of the cells to write.
    pub live: LiveCells,
    /// Whether this is a clipping for the clipboard, which says nothing of the board that it came from.
    pub is_clipping: bool,
    pub read: &'a dyn Fn(Bounds) -> Result<Bitmap>,
    /// The cells to write, if they are held in a quadtree. Their box may then be far too large to read.
    pub tree: Option<&'a Quadtree>,
}

impl Contents<'_> {
    /// Saves to `path`, replacing any file there whole or not at all. The path `-` is standard output.
    pub fn save(&self, path: &Path, encoding: Encoding, progress: &Progress) -> Result<()> {
        safe_file::write(path, |stream| self.write(stream, encoding, progress))
    }

    pub fn write(&self, out: &mut dyn Write, encoding: Encoding, progress: &Progress) -> Result<()> {
        self.check_size(encoding.format)?;
        encoding.check(&self.rule, self.board.width)?;
        let is_tube = (self.suffix.width == 0) != (self.suffix.height == 0);
        let is_endless =
            is_tube && self.rule.is_range_rule() && !self.is_clipping && encoding.format.holds_whole_board();
        let seed = self.seed.filter(|_| !self.is_clipping && encoding.format != Format::Snapshot);
        let background =
            Background { cells: self.is_inverted_in(encoding.format), outside: self.has_background_outside };
        let noted =
            if encoding.format.holds_whole_board() && !self.is_clipping { background } else { Background::IGNORED };
        let notes = &own_notes::added_to(self.notes, is_endless, noted, seed);
        let mut contents = Contents { notes, ..*self };
        let inverted = |bounds| (self.read)(bounds).map(Bitmap::inverted);
        if background.cells {
            contents.read = &inverted;
            let count =
                |live: LiveCells, strip| Ok::<_, Error>(live.plus(LiveCells::of(inverted(strip)?.stats(), strip)));
            contents.live = self.board.strips().try_fold(LiveCells::default(), count)?;
        }
        if encoding.gzip {
            let mut packed = std::io::BufWriter::new(flate2::write::GzEncoder::new(out, flate2::Compression::new(3)));
            contents.write_plain(&mut packed, encoding.format, progress)?;
            return Ok(packed.into_inner().map_err(|error| error.into_error())?.try_finish()?);
        }
        contents.write_plain(out, encoding.format, progress)
    }

    /// Whether the format has, as Golly does, the dead cells of a bounded board whose background is alive.
    fn is_inverted_in(&self, format: Format) -> bool {
        let generation = match format {
            Format::Rle | Format::Macrocell => self.generation,
            Format::Life106 => Generation(0),
            _ => return false,
        };
        self.suffix.width > 0
            && self.suffix.height > 0
            && !self.is_clipping
            && self.rule.has_live_background(generation)
    }

    /// Refuses a format that would spell out what the quadtree only repeats or leaves empty.
    fn check_size(&self, format: Format) -> Result<()> {
        let Some((bounds, tree)) = self.live.bounds.zip(self.tree) else { return Ok(()) };
        let area = u128::from(bounds.width.max(64)) * u128::from(bounds.height);
        let bytes = match format {
            Format::Rle | Format::Life106 => 4 * self.live.population,
            Format::Cells => area,
            Format::Png => area / 8,
            _ => 0,
        };
        let is_absurd = area > ANY_FORMAT && bytes > ABSURD.max(ABSURD_RATIO * u128::from(tree.bytes()))
            || format == Format::Rle && bounds.width.max(bounds.height) > Coord::MAX as u64;
        if is_absurd { Err(Error::AbsurdlyLarge { format, bounds }) } else { Ok(()) }
    }

    fn write_plain(&self, out: &mut dyn Write, format: Format, progress: &Progress) -> Result<()> {
        match format {
            Format::Rle => rle::write(self, out, progress),
            Format::Cells => cells::write(self, out, progress),
            Format::Life106 => life::write(self, out, progress),
            Format::Macrocell => macrocell::write(self, out, progress),
            Format::Png => picture::write(self, out, progress),
            Format::Snapshot => snapshot::write(self, out, progress),
            other @ (Format::Life105 | Format::Mcell | Format::Bmp | Format::Code) => Err(Error::FormatOnlyRead(other)),
        }
    }

    pub(super) fn rule_with_suffix(&self) -> String {
        if self.is_clipping { self.rule.to_string() } else { format!("{}{}", self.rule, self.suffix) }
    }

    /// The cells of `bounds`, a strip at a time.
    pub(super) fn strips(&self, bounds: Bounds, progress: &Progress) -> impl Iterator<Item = Result<(Bounds, Bitmap)>> {
        bounds.strips().map(move |strip| {
            progress.report_strip(strip, bounds)?;
            Ok((strip, (self.read)(strip)?))
        })
    }

    /// Calls `visit` for each row of the cells' box, with the row's number in the box, a bitmap, and its row there.
    pub(super) fn for_rows(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(u32, &Bitmap, u32) -> Result<()>,
    ) -> Result<()> {
        let Some(bounds) = self.live.bounds else { return Ok(()) };
        self.strips(bounds, progress).try_for_each(|strip| {
            let (strip, cells) = strip?;
            (0..cells.height()).try_for_each(|row| visit((strip.y - bounds.y) as u32 + row, &cells, row))
        })
    }

    /// Calls `visit` with each run of cells that are not dead, in reading order: its start, its length and its state.
    pub fn for_runs(&self, progress: &Progress, mut visit: impl FnMut(Coord, u64, u8) -> Result<()>) -> Result<()> {
        let Some(bounds) = self.live.bounds else { return Ok(()) };
        if let Some(tree) = self.tree {
            return tree.for_runs(|at, length, state| {
                progress.report(at.y.abs_diff(bounds.y), bounds.height)?;
                visit(at, length, state)
            });
        }
        self.for_rows(progress, |y, cells, row| {
            let start = |column: u32| Coord::new(bounds.x + i64::from(column), bounds.y + i64::from(y));
            cells.runs(row).try_for_each(|run| visit(start(run.column), run.length.into(), run.state))
        })
    }
}

/// A small block of cells as RLE text for the clipboard.
pub fn rle_of(cells: &Bitmap, rule: Rule, comments: &[String]) -> String {
    let board = Bounds::of_area(cells.area());
    let contents = Contents {
        board,
        suffix: Suffix { topology: teralife_core::Topology::PLANE, width: 0, height: 0 },
        has_background_outside: false,
        rule,
        generation: Generation(0),
        seed: None,
        notes: &Notes { comments: comments.into(), ..Notes::default() },
        live: LiveCells::of(cells.stats(), board),
        is_clipping: true,
        read: &|bounds| Ok(cells.crop(bounds.within(board))),
        tree: None,
    };
    let mut text = Vec::new();
    // Nothing can fail in writing to memory.
    let _ = rle::write(&contents, &mut text, &Progress::new());
    String::from_utf8_lossy(&text).into_owned()
}
