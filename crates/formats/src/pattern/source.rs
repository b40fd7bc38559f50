//! Where a pattern's bytes are kept between readings, and the unwrapping of gzip and UTF-16.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek, Write},
    path::Path,
};

use parking_lot::Mutex;
use teralife_core::{Progress, Rule};

use super::{Format, Header, Sink, archive, text::Text};
use crate::{Error, Result};

/// A stream longer than this is kept in a temporary file.
const IN_MEMORY: usize = 1 << 20;

trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

pub struct Source {
    name: String,
    length: u64,
    stream: Mutex<Box<dyn Stream>>,
    /// Whether the stream is the user's file, which other programs can change.
    shared: bool,
    /// The rule that the pattern is meant for, if that is known from elsewhere.
    pub rule: Option<Rule>,
}

/// Reports how much of a stream has been read.
struct Watched<'a> {
    stream: &'a mut dyn Stream,
    done: u64,
    length: u64,
    progress: &'a Progress,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report(self.done, self.length).map_err(io::Error::other)?;
        self.stream.read(buffer).inspect(|&count| self.done += count as u64)
    }
}

/// The first bytes of a stream, and the stream with them put back.
fn peek<'a>(mut stream: Box<dyn Read + 'a>) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut head = Vec::new();
    stream.by_ref().take(16).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

impl Source {
    fn new(name: &str, length: u64, stream: impl Stream + 'static) -> Self {
        Self { name: name.into(), length, stream: Mutex::new(Box::new(stream)), shared: false, rule: None }
    }

    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self::new(name, bytes.len() as u64, Cursor::new(bytes))
    }

    pub fn written(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        let mut spool = tempfile::spooled_tempfile(IN_MEMORY);
        write(&mut spool)?;
        Ok(Self::new("a private copy", spool.stream_position()?, spool))
    }

    fn copied(name: String, stream: &mut dyn Read) -> Result<Self> {
        // A stream that starts with zeros is cut off, since it may be an endless device that would fill the disk.
        let (head, mut stream) = peek(Box::new(stream))?;
        if head == [0; 16] {
            return Ok(Self::from_bytes(&name, head));
        }
        Ok(Self { name, ..Self::written(|spool| Ok(io::copy(&mut stream, spool).map(drop)?))? })
    }

    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::copied("standard input".into(), &mut io::stdin().lock());
        }
        let open = || {
            let name = path.to_string_lossy().into_owned();
            let mut file = File::open(path)?;
            match file.metadata()? {
                metadata if metadata.is_file() => Ok(Self { shared: true, ..Self::new(&name, metadata.len(), file) }),
                _ => Self::copied(name, &mut file),
            }
        };
        open().map_err(|error| error.in_file("read", path))
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// What the bytes hold, if they are a zip archive. They have to be one if a `member` is wanted.
    pub fn unpacked(&mut self, member: Option<&Path>) -> Result<Option<archive::Unpacked>> {
        let stream = self.stream.get_mut();
        stream.rewind()?;
        let is_archive = peek(Box::new(&mut *stream))?.0.starts_with(archive::MAGIC);
        (is_archive || member.is_some()).then(|| archive::unpack(&self.name, member, stream)).transpose()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn copy_to(&self, out: &mut dyn Write) -> Result<()> {
        let mut stream = self.stream.lock();
        Ok(stream.rewind().and_then(|()| io::copy(&mut *stream, out)).map(drop)?)
    }

    pub fn private(self) -> Result<Self> {
        if !self.shared {
            return Ok(self);
        }
        let mut stream = self.stream.into_inner();
        stream.rewind()?;
        Ok(Self { rule: self.rule, ..Self::copied(self.name, &mut stream)? })
    }

    pub fn read(&self, sink: &mut impl Sink, progress: &Progress) -> Result<(Format, Header)> {
        let mut stream = self.stream.lock();
        let watched = Watched { stream: &mut **stream, done: 0, length: self.length, progress };
        match self.unwrap_and_read(watched, sink) {
            Err(_) if progress.is_cancelled() => Err(teralife_core::Error::Cancelled.into()),
            Err(Error::Io(cause)) => {
                Err(Error::Pattern { place: self.name.clone(), cause: format!("it is damaged or unreadable: {cause}") })
            }
            other => other,
        }
    }

    fn unwrap_and_read(&self, watched: Watched, sink: &mut impl Sink) -> Result<(Format, Header)> {
        watched.stream.rewind()?;
        let (mut head, mut stream) = peek(Box::new(watched))?;
        let compressed = head.starts_with(&[0x1f, 0x8b]);
        if compressed {
            (head, stream) = peek(Box::new(flate2::read::MultiGzDecoder::new(stream)))?;
        }
        let binary = Format::of_binary(&head);
        if binary.is_none() {
            let missing_mark: &[u8] = match head[..] {
                [1..=127, 0, 1..=127, 0, ..] => &[0xff, 0xfe],
                [0, 1..=127, 0, 1..=127, ..] => &[0xfe, 0xff],
                _ => &[],
            };
            let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
            stream = Box::new(decoder.utf8_passthru(true).strip_bom(true).build(missing_mark.chain(stream)));
        }
        let mut text = Text::new(&self.name, stream, compressed, binary)?;
        text.rule = self.rule;
        let format = binary.map_or_else(|| Format::of_text(text.ahead()), Ok).map_err(|cause| text.error(cause))?;
        Ok((format, super::format::read(format, text, sink)?))
    }
}
