//! `.tlife`, the project's own format. docs/formats.md describes it; files of every version must open for ever.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use teralife_core::{
    Area, Bitmap, Bounds, Coord, Extent, Generation, Progress, Rule, Size, Suffix, Topology, text::printable,
};
use xxhash_rust::xxh3::xxh3_64;

use super::{Contents, Header, Notes, Scan, Sink, text::Text};
use crate::{Error, Result};

pub const MAGIC: &[u8; 8] = b"\x89TLIFE\r\n";
/// The version of the format that is written.
const VERSION: u32 = 2;
const MAX_DESCRIPTION: u32 = 1 << 28;

#[derive(Serialize, Deserialize)]
struct Description {
    width: u64,
    height: u64,
    wrap: bool,
    /// From version 2 on, `suffix` replaces `wrap`, and `origin` places a board that was always centred before.
    suffix: Option<String>,
    origin: Option<[i64; 2]>,
    rule: String,
    /// The text of the rule's `.rule` file, if it has one. From version 2 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
    generation: u64,
    planes: u32,
    population: u64,
    /// The left column, top row, width and height of the stored cells.
    area: Option<[u32; 4]>,
    seed: Option<u64>,
    #[serde(flatten)]
    notes: Notes,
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
    if (version == 1) != description.origin.is_none() {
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
        rule: Some(format!("{}{suffix}", description.rule)),
        generation: Generation(description.generation),
        seed: description.seed,
        origin: Some(origin),
        ..Header::default()
    };
    let highest_state = rule.map_or(1, |rule| (rule.states() - 1) as u8);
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
    let Extent { origin, size } = contents.extent;
    let description = Description {
        rule_file: contents.rule.file_text().map(String::from),
        suffix: Some(contents.suffix.to_string()),
        origin: Some([origin.x, origin.y]),
        width: size.width().into(),
        height: size.height().into(),
        wrap: contents.suffix.topology == Topology::TORUS,
        rule: contents.rule.to_string(),
        generation: contents.generation.0,
        planes: contents.rule.planes(),
        population: contents.stats.population,
        area: contents.stats.area.map(|area| [area.left, area.top, area.width, area.height]),
        seed: contents.seed,
        notes: contents.notes.cleaned(),
    };
    let json = serde_json::to_vec(&description).map_err(io::Error::from)?;
    let version = VERSION.to_le_bytes();
    let length = (json.len() as u32).to_le_bytes();
    out.write_all(&[MAGIC, &version[..], &length, &json, &xxh3_64(&json).to_le_bytes()].concat())?;
    let mut packed = zstd::Encoder::new(out, 1)?;
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for strip in contents.strips(contents.stats.area, progress) {
        let (_, cells) = strip?;
        hash.update(bytemuck::cast_slice(cells.words()));
        packed.write_all(bytemuck::cast_slice(cells.words()))?;
    }
    Ok(packed.finish()?.write_all(&hash.digest().to_le_bytes())?)
}
