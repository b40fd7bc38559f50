//! The formats, and how to tell them by content and by name.

use std::{fmt, path::Path};

use super::{Header, Sink, cells, code, life, macrocell, mcell, picture, rle, snapshot, text};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Cells,
    Life105,
    Life106,
    Macrocell,
    Mcell,
    Png,
    Bmp,
    Snapshot,
    /// An apgcode or a soup's id.
    Code,
}

impl Format {
    /// The formats that can be written, each with its usual extension and a description.
    pub const WRITTEN: [(Self, &str, &str); 6] = [
        (Self::Rle, "rle", "RLE"),
        (Self::Snapshot, "tlife", "Teralife snapshot"),
        (Self::Cells, "cells", "Plain text"),
        (Self::Life106, "lif", "Life 1.06"),
        (Self::Macrocell, "mc", "Macrocell"),
        (Self::Png, "png", "PNG, a pixel a cell"),
    ];

    pub fn holds_many_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Snapshot)
    }

    /// Whether the format keeps the board's generation, size and edges.
    pub fn holds_whole_board(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Snapshot)
    }

    pub(super) fn of_binary(head: &[u8]) -> Option<Self> {
        match head {
            _ if head.starts_with(snapshot::MAGIC) => Some(Self::Snapshot),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Some(Self::Bmp),
            _ => None,
        }
    }

    /// Recognises the format from the start of a text. The error says why the text is not a pattern.
    pub(super) fn of_text(head: &[u8]) -> Result<Self, &'static str> {
        let written = text::decode(head);
        let head = written.to_ascii_lowercase();
        let lines = || head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let first = lines().next().ok_or("it is empty; expected a pattern")?;
        let starts = |prefix| lines().take_while(|line| !rle::is_header(line)).any(|line| line.starts_with(prefix));
        let body = || lines().filter(|line| !line.starts_with(['#', '!']));
        let is_xlife = || lines().any(life::starts_xlife_section);
        let has_runs = || written.split(['\r', '\n']).any(rle::shows_runs);
        Ok(if ["<!", "<?", "<html", "<head", "<body"].iter().any(|tag| first.starts_with(tag)) {
            return Err("it is a web page; expected a pattern (save the file that the page links to)");
        } else if first.starts_with("pk\x03\x04") {
            return Err("it is a zip archive that is packed again; expected a pattern (unpack it first)");
        } else if head.bytes().take(64).any(|byte| byte == 0) {
            return Err("it is not text; expected a pattern, or a PNG or BMP picture");
        } else if code::is_code(&written) {
            Self::Code
        } else if first.starts_with("@rule") {
            return Err("it is a rule's table; expected a pattern (keep it beside a pattern that names it)");
        } else if starts("[m2]") {
            Self::Macrocell
        } else if starts("#mcell") {
            Self::Mcell
        } else if starts("#life 1.06") {
            Self::Life106
        } else if starts("#life 1.05") {
            Self::Life105
        } else if lines().take_while(|line| !rle::is_header(line)).any(is_script) {
            return Err(
                "it is a script, which Teralife does not run; run it in Golly and save the pattern that it makes",
            );
        } else if lines().any(rle::is_header) {
            Self::Rle
        } else if body().next().is_some() && body().take(8).all(life::is_pair) && !body().any(cells::is_row) {
            Self::Life106
        } else if is_xlife() && body().take(1).all(|line| cells::is_spaced_row(line) || life::is_pair(line)) {
            Self::Life105
        } else if first.starts_with('!') {
            Self::Cells
        } else if has_runs() || (body().next().is_none() && first.starts_with('#')) {
            Self::Rle
        } else if body().any(cells::is_row) {
            Self::Cells
        } else {
            return Err("expected a pattern: RLE, plain text, Life 1.05 or 1.06, macrocell, MCell, PNG, BMP or .tlife");
        })
    }
}

/// Whether a lower-case line is code from a Lua or Python script for Golly, whose RLE is only a part of its pattern.
fn is_script(line: &str) -> bool {
    let starts = ["#!/", "import golly", "from golly import", "from glife import", "import lifelib"];
    let calls = ["= golly()", "=golly()", "g.parse(", "g.putcells(", "g.setrule(", "golly.parse("];
    starts.iter().any(|start| line.starts_with(start))
        || (!line.starts_with(['#', '!']) && calls.iter().any(|call| line.contains(call)))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            ["rle", "cells", "life105", "life106", "macrocell", "mcell", "png", "bmp", "tlife", "code"][*self as usize],
        )
    }
}

/// A format to write, and whether to compress it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub format: Format,
    pub gzip: bool,
}

impl Encoding {
    pub fn of(format: Format) -> Self {
        Self { format, gzip: false }
    }

    /// The encoding that a format's name or extension stands for, such as `macrocell` or `rle.gz`.
    pub fn named(name: &str) -> Result<Self> {
        let name = name.to_ascii_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let plain = if plain == "life" { "lif" } else { plain };
        let found =
            Format::WRITTEN.iter().find(|(format, extension, _)| plain == *extension || plain == format.to_string());
        let gzip = name.ends_with(".gz");
        let &(format, ..) = found.ok_or(Error::UnknownFormat { name })?;
        Ok(Self { format, gzip })
    }

    /// The `chosen` format, or else the format of the path's extension, or else RLE. A `.gz` path is compressed.
    pub fn for_path(path: &Path, chosen: Option<Self>) -> Result<Self> {
        let gzip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let plain = if gzip { path.with_extension("") } else { path.to_owned() };
        let by_extension =
            || plain.extension().map_or(Ok(Self::of(Format::Rle)), |name| Self::named(&name.to_string_lossy()));
        chosen.map_or_else(by_extension, Ok).map(|found| Self { gzip: found.gzip || gzip, ..found })
    }
}

pub(super) fn read(format: Format, mut text: text::Text, sink: &mut impl Sink) -> Result<Header> {
    match format {
        Format::Rle => rle::read(&mut text, sink),
        Format::Cells => cells::read(&mut text, sink),
        Format::Life105 | Format::Life106 => life::read(format, &mut text, sink),
        Format::Macrocell => macrocell::read(&mut text, sink),
        Format::Mcell => mcell::read(&mut text, sink),
        Format::Png | Format::Bmp => picture::read(format, text, sink),
        Format::Snapshot => snapshot::read(text, sink),
        Format::Code => code::read(&mut text, sink),
    }
}
