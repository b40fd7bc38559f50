//! `.tlife`, the project's own format. docs/formats.md describes it; files of every version must open for ever.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use teralife_core::{
    Area, Bitmap, Bounds, Coord, Extent, Generation, Progress, Quadtree, Rule, Size, Suffix, Topology, text::printable,
};
use xxhash_rust::xxh3::xxh3_64;

use super::{Contents, Header, Notes, Scan, Sink, header::Background, macrocell, text::Text};
use crate::{Error, Result};

pub const MAGIC: &[u8; 8] = b"\x89TLIFE\r\n";
/// The versions that are written: one for rows of cells, and the latest for a quadtree.
const ROWS_VERSION: u32 = 2;
const VERSION: u32 = 3;
/// A plane is written as rows unless its box has more cells than this for each node of its tree.
const SPARSE: u64 = 4096;
const MAX_DESCRIPTION: u32 = 1 << 28;

#[derive(Serialize, Deserialize)]
struct Description {
    /// Absent from version 3, whose cells are a quadtree on the plane.
    #[serde(flatten)]
    rows: Option<Rows>,
    rule: String,
    /// The text of the rule's `.rule` file, if it has one. From version 2 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
    generation: u64,
    seed: Option<u64>,
    #[serde(flatten)]
    notes: Notes,
}

/// The board of a snapshot whose cells are rows.
#[derive(Serialize, Deserialize)]
struct Rows {
    width: u64,
    height: u64,
    wrap: bool,
    /// From version 2 on, `suffix` replaces `wrap`, and `origin` places a board that was always centred before.
    suffix: Option<String>,
    origin: Option<[i64; 2]>,
    planes: u32,
    population: u64,
    /// The left column, top row, width and height of the stored cells.
    area: Option<[u32; 4]>,
}

fn bytes<const N: usize>(stream: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

pub fn read(text: Text, sink: &mut impl Sink) -> Result<Header> {
    let (name, stream) = text.into_bytes();
    read_stream(name, stream, sink).map_err(|error| match error {
        Error::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => damaged(name, "it is cut short"),
        Error::Io(cause) => damaged(name, &cause.to_string()),
        other => other,
    })
}

fn damaged(name: &str, cause: &str) -> Error {
    Error::Pattern { place: name.into(), cause: format!("the snapshot is damaged: {}", printable(cause)) }
}

fn read_stream(name: &str, mut stream: impl io::BufRead, sink: &mut impl Sink) -> Result<Header> {
    bytes::<8>(&mut stream)?;
    let version = u32::from_le_bytes(bytes(&mut stream)?);
    let length = u32::from_le_bytes(bytes(&mut stream)?);
    if !(1..=VERSION).contains(&version) {
        let cause =
            format!("the snapshot is damaged or from a later Teralife: its version is {version}, not 1 to {VERSION}");
        return Err(Error::Pattern { place: name.into(), cause });
    }
    let mut json = Vec::new();
    stream.by_ref().take(length.min(MAX_DESCRIPTION).into()).read_to_end(&mut json)?;
    if u64::from_le_bytes(bytes(&mut stream)?) != xxh3_64(&json) || json.len() != length as usize {
        return Err(damaged(name, "its description fails its checksum"));
    }
    let description: Description = serde_json::from_slice(&json).map_err(io::Error::other)?;
    let rows_version = description.rows.as_ref().map(|rows| if rows.origin.is_some() { ROWS_VERSION } else { 1 });
    if version != rows_version.unwrap_or(VERSION) {
        return Err(damaged(name, "its description is not of its version"));
    }
    let rule = match &description.rule_file {
        Some(file) => {
            Some(Rule::of_file_text(Some(&description.rule), file, "its rule").map_err(|cause| damaged(name, &cause))?)
        }
        None => Rule::known_without_files(&description.rule),
    };
    let header = Header {
        rule_file: description.rule_file,
        notes: description.notes.cleaned(),
        rule: Some(description.rule),
        generation: Generation(description.generation),
        seed: description.seed,
        background: Background::IGNORED,
        ..Header::default()
    };
    let Some(rows) = description.rows else {
        let mut nodes = Text::new(name, Box::new(zstd::Decoder::with_buffer(stream)?), true, None)?;
        return Ok(Header { origin: macrocell::read(&mut nodes, sink)?.origin, ..header });
    };
    read_rows(name, stream, rows, header, rule.map_or(1, |rule| (rule.states() - 1) as u8), sink)
}

fn read_rows(
    name: &str,
    stream: impl io::BufRead,
    description: Rows,
    header: Header,
    highest_state: u8,
    sink: &mut impl Sink,
) -> Result<Header> {
    let size = Size::new(description.width, description.height).map_err(io::Error::other)?;
    let area = description.area.map(|[left, top, width, height]| Area::new(left, top, width, height));
    let fits = |area| Bounds::of_area(size.area()).contains(Bounds::of_area(area));
    let origin = description.origin.map_or(Extent::centred(size).origin, |[x, y]| Coord::new(x, y));
    let is_too_far = origin.x.unsigned_abs().max(origin.y.unsigned_abs()) >= 1 << 62;
    if is_too_far || !(1..=8).contains(&description.planes) || !area.is_none_or(fits) {
        return Err(damaged(name, "its cells do not fit its board"));
    }
    let topology = if description.wrap { Topology::TORUS } else { Topology::PLANE };
    let suffix = description.suffix.unwrap_or(Suffix::new(size, topology).to_string());
    let header = Header { rule: header.rule.map(|rule| rule + &suffix), origin: Some(origin), ..header };
    let claimed = || {
        let mut scan = Scan::default();
        area.inspect(|&area| scan.add(Bounds::of_area(area), description.population.into(), highest_state));
        scan
    };
    if sink.is_content_with(claimed) {
        return Ok(header);
    }

    let mut stream = zstd::Decoder::with_buffer(stream)?.single_frame();
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for strip in area.into_iter().flat_map(Area::strips) {
        let mut cells = Bitmap::new(strip.width, strip.height, description.planes);
        stream.read_exact(bytemuck::cast_slice_mut(cells.words_mut()))?;
        hash.update(bytemuck::cast_slice(cells.words()));
        cells.trim();
        sink.block(Coord::new(strip.left.into(), strip.top.into()), &cells)?;
    }
    let frame_ends = stream.read(&mut [0])? == 0;
    let mut stream = stream.finish();
    if !frame_ends || u64::from_le_bytes(bytes(&mut stream)?) != hash.digest() || stream.read(&mut [0])? != 0 {
        return Err(damaged(name, "its cells fail their checksum"));
    }
    Ok(header)
}

pub fn write(contents: &Contents, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let board = contents.board;
    let is_sparse = |tree: &&Quadtree| {
        Size::new(board.width, board.height).is_err()
            || board.width.max(64) * board.height > SPARSE * tree.nodes.count()
    };
    let tree = contents.tree.filter(is_sparse);
    let rows = tree.is_none().then(|| Rows {
        suffix: Some(contents.suffix.to_string()),
        origin: Some([board.x, board.y]),
        width: board.width.max(1),
        height: board.height.max(1),
        wrap: contents.suffix.topology == Topology::TORUS,
        planes: contents.rule.planes(),
        population: contents.live.population as u64,
        area: contents
            .live
            .bounds
            .map(|live| live.within(board))
            .map(|area| [area.left, area.top, area.width, area.height]),
    });
    let description = Description {
        rows,
        rule_file: contents.rule.file_text().map(String::from),
        rule: contents.rule.to_string(),
        generation: contents.generation.0,
        seed: contents.seed,
        notes: contents.notes.cleaned(),
    };
    let json = serde_json::to_vec(&description).map_err(io::Error::from)?;
    let version = if tree.is_some() { VERSION } else { ROWS_VERSION }.to_le_bytes();
    let length = (json.len() as u32).to_le_bytes();
    out.write_all(&[MAGIC, &version[..], &length, &json, &xxh3_64(&json).to_le_bytes()].concat())?;
    let mut packed = zstd::Encoder::new(out, 1)?;
    if let Some(tree) = tree {
        packed.include_checksum(true)?;
        let mut lines = io::BufWriter::new(packed);
        writeln!(lines, "[M2]")?;
        macrocell::write_tree(tree, &contents.rule, &mut lines, progress)?;
        return Ok(lines.into_inner().map_err(io::IntoInnerError::into_error)?.finish().map(drop)?);
    }
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for strip in contents.live.bounds.into_iter().flat_map(|bounds| contents.strips(bounds, progress)) {
        let (_, cells) = strip?;
        hash.update(bytemuck::cast_slice(cells.words()));
        packed.write_all(bytemuck::cast_slice(cells.words()))?;
    }
    Ok(packed.finish()?.write_all(&hash.digest().to_le_bytes())?)
}
