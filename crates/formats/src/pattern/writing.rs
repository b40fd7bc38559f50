//! The [`Contents`] that every format's writer is given, and the choice of writer.

use std::{io::Write, path::Path};

use teralife_core::{Area, Bitmap, Bounds, Extent, Generation, Progress, Rule, Stats, Suffix};

use super::{Encoding, Format, GrowthRecord, Notes, cells, life, macrocell, own_notes, picture, rle, snapshot};
use crate::{Error, Result, safe_file};

/// A board, or a part of one, to be written.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    /// The rectangle from whose corner the areas of `stats` and `read` are counted.
    pub extent: Extent,
    pub suffix: Suffix,
    pub growth: Option<GrowthRecord>,
    pub rule: Rule,
    pub generation: Generation,
    pub seed: Option<u64>,
    pub notes: &'a Notes,
    /// The population and the bounding box of the cells to write.
    pub stats: Stats,
    /// Whether this is a clipping for the clipboard, which says nothing of the board that it came from.
    pub is_clipping: bool,
    pub read: &'a dyn Fn(Area) -> Result<Bitmap>,
}

impl Contents<'_> {
    /// Saves to `path`, replacing any file there whole or not at all. The path `-` is standard output.
    pub fn save(&self, path: &Path, encoding: Encoding, progress: &Progress) -> Result<()> {
        safe_file::write(path, |stream| self.write(stream, encoding, progress))
    }

    pub fn write(&self, out: &mut dyn Write, encoding: Encoding, progress: &Progress) -> Result<()> {
        encoding.check(&self.rule, self.extent.size)?;
        let keeps_place = !self.is_clipping && !matches!(encoding.format, Format::Cells | Format::Png);
        let growth = self.growth.filter(|_| keeps_place);
        let seed = self.seed.filter(|_| !self.is_clipping && encoding.format != Format::Snapshot);
        let notes = &own_notes::added_to(self.notes, growth, seed).map_err(std::io::Error::from)?;
        let contents = Contents { notes, ..*self };
        if encoding.gzip {
            let mut packed = std::io::BufWriter::new(flate2::write::GzEncoder::new(out, flate2::Compression::new(3)));
            contents.write_plain(&mut packed, encoding.format, progress)?;
            return Ok(packed.into_inner().map_err(|error| error.into_error())?.try_finish()?);
        }
        contents.write_plain(out, encoding.format, progress)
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

    pub(super) fn bounds(&self) -> Option<Bounds> {
        self.stats.area.map(|area| self.extent.bounds_of(area))
    }

    pub(super) fn rule_with_suffix(&self) -> String {
        if self.is_clipping { self.rule.to_string() } else { format!("{}{}", self.rule, self.suffix) }
    }

    /// The cells of `area`, a strip at a time.
    pub(super) fn strips(
        &self,
        area: Option<Area>,
        progress: &Progress,
    ) -> impl Iterator<Item = Result<(Area, Bitmap)>> {
        area.into_iter().flat_map(move |area| {
            area.strips().map(move |strip| {
                progress.report_rows(strip, area)?;
                Ok((strip, (self.read)(strip)?))
            })
        })
    }

    /// Calls `visit` for each row of the cells' box, with the row's number in the box, a bitmap, and its row there.
    pub(super) fn for_rows(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(u32, &Bitmap, u32) -> Result<()>,
    ) -> Result<()> {
        let top = self.stats.area.map_or(0, |area| area.top);
        self.strips(self.stats.area, progress).try_for_each(|strip| {
            let (strip, cells) = strip?;
            (0..strip.height).try_for_each(|row| visit(strip.top - top + row, &cells, row))
        })
    }
}

/// A small block of cells as RLE text for the clipboard.
pub fn rle_of(cells: &Bitmap, rule: Rule, comments: &[String]) -> String {
    let Ok(extent) = Extent::covering(Bounds::of_area(cells.area())) else { return String::new() };
    let contents = Contents {
        extent,
        suffix: Suffix::new(extent.size, teralife_core::Edges::Grow),
        growth: None,
        rule,
        generation: Generation(0),
        seed: None,
        notes: &Notes { comments: comments.into(), ..Notes::default() },
        stats: cells.stats(),
        is_clipping: true,
        read: &|area| Ok(cells.crop(area)),
    };
    let mut text = Vec::new();
    // Nothing can fail in writing to memory.
    let _ = rle::write(&contents, &mut text, &Progress::new());
    String::from_utf8_lossy(&text).into_owned()
}
