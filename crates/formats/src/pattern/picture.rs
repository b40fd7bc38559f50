//! PNG and BMP, a pixel a cell. Dark pixels are alive; light and transparent ones are dead.

use std::io::{self, BufRead, Cursor, Read, Seek, Write};

use teralife_core::{Bounds, Coord, Progress, text::bytes};

use super::{Contents, Format, Header, Sink, losses::Unkept, notes::Kind, text::Text};
use crate::{Error, Result};

/// The most bytes held at once: a row and the notes, or a whole picture, packed or unpacked, if not read by rows.
const MAX_BYTES: u64 = 1 << 29;
/// The widest picture that is written. A row is read back at a byte a pixel, which leaves room for the longest notes.
pub const MAX_WIDTH: u32 = 1 << 28;
/// The PNG keyword for each kind of note, in the order of [`Kind`].
const KEYWORDS: [(&str, Kind); 3] = [("Title", Kind::Name), ("Author", Kind::Author), ("Comment", Kind::Comment)];

/// A stream that only pretends to seek. The PNG decoder asks for `Seek`, but never seeks.
struct Forward<R>(R);

impl<R: Read> Read for Forward<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for Forward<R> {
    fn seek(&mut self, _: io::SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn over_limit(name: &str, what: &str) -> Error {
    Error::Pattern { place: name.into(), cause: format!("{what} is over the limit of {}", bytes(MAX_BYTES)) }
}

fn read_row(y: u32, pixels: &[u8], channels: usize, header: &mut Header, sink: &mut impl Sink) -> Result<()> {
    let is_black_or_white = |pixel: &[u8]| {
        let colour = &pixel[..if channels > 2 { 3 } else { 1 }];
        [0, 255].iter().any(|extreme| colour.iter().all(|level| level == extreme))
    };
    if !header.unkept.contains(&Unkept::Colours) && !pixels.chunks_exact(channels).all(is_black_or_white) {
        header.unkept.insert(Unkept::Colours);
    }
    let is_live = |pixel: &[u8]| {
        let (colour, alpha) = pixel.split_at(if channels > 2 { 3 } else { 1 });
        let light: usize = colour.iter().map(|&level| usize::from(level)).sum();
        light < 128 * colour.len() && alpha.iter().all(|&alpha| alpha >= 128)
    };
    let mut live = (0..).zip(pixels.chunks_exact(channels)).filter(|(_, pixel)| is_live(pixel));
    live.try_for_each(|(x, _)| sink.run(Coord::new(x, y.into()), 1, 1))
}

pub fn read(format: Format, text: Text, sink: &mut impl Sink) -> Result<Header> {
    // Byte 28 of a PNG says whether the picture is interlaced.
    let by_rows = format == Format::Png && text.ahead().get(28) == Some(&0);
    let (name, stream) = text.into_bytes();
    if by_rows { read_rows(name, stream, sink) } else { read_whole(name, stream, sink) }
}

fn read_rows(name: &str, stream: impl BufRead, sink: &mut impl Sink) -> Result<Header> {
    let failure = |error| match error {
        png::DecodingError::LimitsExceeded => over_limit(name, "a row of the picture, with its notes,"),
        other => io::Error::other(other).into(),
    };
    let limits = png::Limits { bytes: MAX_BYTES as usize };
    let mut decoder = png::Decoder::new_with_limits(io::BufReader::new(Forward(stream)), limits);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(failure)?;
    let info = reader.info();
    let channels = reader.output_color_type().0.samples();
    let mut header = Header { declared: (info.width.into(), info.height.into()), ..Header::default() };
    for chunk in info.utf8_text.iter().filter(|chunk| !chunk.compressed) {
        if let (Some(&(_, kind)), Ok(text)) =
            (KEYWORDS.iter().find(|(word, _)| *word == chunk.keyword), chunk.get_text())
        {
            header.note(kind, &text);
        }
    }
    let mut y = 0;
    while let Some(row) = reader.next_row().map_err(failure)? {
        read_row(y, row.data(), channels, &mut header, sink)?;
        y += 1;
    }
    Ok(header)
}

fn read_whole(name: &str, stream: impl Read, sink: &mut impl Sink) -> Result<Header> {
    let mut bytes = Vec::new();
    let too_large = || over_limit(name, "this picture is read whole, unlike a PNG that is not interlaced, and it");
    if stream.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_BYTES);
    reader.limits(limits);
    let image = reader.decode().map_err(|error| match error {
        image::ImageError::Limits(_) => too_large(),
        other => io::Error::other(other).into(),
    });
    let image = image?.into_luma_alpha8();
    let mut header = Header { declared: (image.width().into(), image.height().into()), ..Header::default() };
    for (y, row) in (0..).zip(image.chunks(2 * image.width().max(1) as usize)) {
        read_row(y, row, 2, &mut header, sink)?;
    }
    Ok(header)
}

/// Writes the whole of a fixed board as a PNG, and not just the live cells' box, so that the cells keep their places.
pub fn write(contents: &Contents, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let bounds = Bounds { width: contents.board.width.max(1), height: contents.board.height.max(1), ..contents.board };
    let board = bounds.within(bounds);
    let mut encoder = png::Encoder::new(out, board.width, board.height);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_compression(png::Compression::Fast);
    for (kind, text) in contents.notes.cleaned().lines() {
        let (keyword, _) = KEYWORDS[kind as usize];
        encoder.add_itxt_chunk(keyword.into(), text.clone()).map_err(io::Error::from)?;
    }
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(io::Error::from)?;
    for strip in contents.strips(bounds, progress) {
        let (_, cells) = strip?;
        for row in 0..cells.height() {
            let bytes = &bytemuck::cast_slice::<_, u8>(cells.row(row, 0))[..board.width.div_ceil(8) as usize];
            rows.write_all(&bytes.iter().map(|byte| !byte.reverse_bits()).collect::<Vec<_>>())?;
        }
    }
    rows.finish().map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}
