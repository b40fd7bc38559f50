//! A stream of text that knows its line and column.

use std::io::{self, Cursor, Read};

use teralife_core::{
    Rule,
    text::{bytes, printable},
};

use teralife_core::Coord;

use super::{
    Format,
    notes::{MAX_CHARACTERS, MAX_COMMENTS},
};
use crate::{Error, Result};

pub use crate::decoding::decode;

/// The bytes read into the buffer at a time, which is also how far ahead a format can be recognised.
const CHUNK: u64 = 1 << 20;
/// The bytes that a compressed file may unpack to, beyond its cells and the comments that are kept.
pub const SLACK: u64 = 1 << 24;
const MAX_LINE: usize = 1 << 26;
/// How much of a line [`Text::peek_line`] gives.
pub const PEEK: usize = 4096;
/// DOS ended a text with this byte, and some programs put padding after the byte.
const DOS_END: u8 = 0x1a;

/// Where `part`, which is a slice of `line`, starts.
pub fn offset_in(line: &str, part: &str) -> usize {
    (part.as_ptr() as usize).saturating_sub(line.as_ptr() as usize)
}

/// Parses a coordinate. Gives `None` for one further than `Coord::MAX` from 0.
pub fn coordinate(word: &str) -> Option<i64> {
    word.trim().parse().ok().filter(|number| (-Coord::MAX..=Coord::MAX).contains(number))
}

/// The letters after a line's `#`, in lower case, and the rest of the line.
pub fn tag(line: &str) -> Option<(String, &str)> {
    let line = line.trim_start().strip_prefix('#')?;
    let (letters, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    Some((letters.to_ascii_lowercase(), rest.strip_prefix(' ').unwrap_or(rest)))
}

pub struct Text<'a> {
    name: &'a str,
    stream: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    next: usize,
    /// The number of bytes in the stream before the buffer's start.
    passed: u64,
    /// The offset past which a compressed stream is refused. A stream that is not compressed has no limit.
    limit: Option<u64>,
    line: u64,
    line_start: u64,
    /// Whether [`Self::line`] has read a line's end that is not yet counted, so that errors are about that line.
    line_ended: bool,
    comment_lines: usize,
    /// The file's format, if the format is binary.
    binary: Option<Format>,
    /// The rule that the text is meant for, if that is known from elsewhere.
    pub rule: Option<Rule>,
}

impl<'a> Text<'a> {
    pub fn new(name: &'a str, stream: Box<dyn Read + 'a>, compressed: bool, binary: Option<Format>) -> Result<Self> {
        let limit = compressed.then_some(SLACK);
        let mut text = Self {
            name,
            stream,
            buffer: Vec::new(),
            next: 0,
            passed: 0,
            limit,
            line: 1,
            line_start: 0,
            line_ended: false,
            comment_lines: 0,
            rule: None,
            binary,
        };
        text.refill().map(|()| text)
    }

    fn offset(&self) -> u64 {
        self.passed + self.next as u64
    }

    /// Lets a compressed stream unpack to `bytes` more bytes of cells from the current offset, plus the slack.
    pub fn allow(&mut self, bytes: u64) {
        self.limit = self.limit.map(|_| self.offset().saturating_add(bytes).saturating_add(SLACK));
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.passed += self.next as u64;
        self.buffer.drain(..std::mem::take(&mut self.next));
        if let Some(limit) = self.limit.filter(|&limit| self.passed > limit) {
            return Err(self.error(format!("it unpacks to over {}, far more than its cells can need", bytes(limit))));
        }
        let count = self.stream.by_ref().take(CHUNK).read_to_end(&mut self.buffer)?;
        if (1..CHUNK).contains(&(count as u64)) && self.binary.is_none() {
            self.drop_dos_end();
        }
        Ok(())
    }

    fn drop_dos_end(&mut self) {
        let is_padding = |byte: &&u8| [DOS_END, 0].contains(byte) || byte.is_ascii_whitespace();
        let end = self.buffer.len() - self.buffer.iter().rev().take_while(is_padding).count();
        if let Some(mark) = self.buffer[end..].iter().position(|&byte| byte == DOS_END) {
            self.buffer.truncate(end + mark);
        }
    }

    /// Raises a compressed stream's limit by a comment line, so that comments that are kept never get a file refused.
    fn allow_comment(&mut self, line: &[u8]) {
        if matches!(line.trim_ascii_start().first(), Some(b'#' | b'!')) && self.comment_lines < MAX_COMMENTS {
            self.comment_lines += 1;
            self.limit = self.limit.map(|limit| limit.saturating_add(line.len().min(4 * MAX_CHARACTERS) as u64));
        }
    }

    /// The buffered bytes that have not been read yet. The stream may hold more.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.next..]
    }

    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        if self.next == self.buffer.len() {
            self.refill()?;
        }
        Ok(self.buffer.get(self.next).copied())
    }

    /// The next byte. After `\r` or `\n`, call [`Self::end_line`].
    #[inline]
    pub fn byte(&mut self) -> Result<Option<u8>> {
        Ok(self.peek()?.inspect(|_| self.next += 1))
    }

    pub fn end_line(&mut self, byte: u8) -> Result<()> {
        if byte == b'\r' && self.peek()? == Some(b'\n') {
            self.next += 1;
        }
        self.line += 1;
        self.line_start = self.offset();
        Ok(())
    }

    /// Moves on from the line that [`Self::line`] gave last.
    pub fn start_line(&mut self) {
        if std::mem::take(&mut self.line_ended) {
            self.line += 1;
            self.line_start = self.offset();
        }
    }

    /// The start of the next line, which stays unread.
    pub fn peek_line(&mut self) -> Result<Option<String>> {
        self.start_line();
        if self.ahead().len() < PEEK {
            self.refill()?;
        }
        let start = self.ahead().iter().take(PEEK).take_while(|byte| !b"\r\n".contains(byte)).count();
        Ok((!self.ahead().is_empty()).then(|| decode(&self.ahead()[..start])))
    }

    /// Skips the part of a peeked `line` that comes before its slice `rest`.
    pub fn skip_to(&mut self, line: &str, rest: &str) {
        let start = &line[..offset_in(line, rest)];
        let is_transcoded = !self.ahead().starts_with(start.as_bytes());
        self.next += if is_transcoded { start.chars().count() } else { start.len() };
    }

    pub fn line(&mut self) -> Result<Option<String>> {
        self.start_line();
        if self.peek()?.is_none() {
            return Ok(None);
        }
        let mut line = Vec::new();
        while let Some(byte) = self.byte()? {
            match byte {
                b'\r' if self.peek()? == Some(b'\n') => {}
                b'\r' | b'\n' => break,
                _ if line.len() == MAX_LINE => return Err(self.error("expected a line of at most 64 MiB")),
                _ => line.push(byte),
            }
        }
        self.line_ended = true;
        self.allow_comment(&line);
        Ok(Some(decode(&line)))
    }

    /// Reads a compressed stream to its end, so that its checksum is verified.
    pub fn finish(&mut self) -> Result<()> {
        self.allow(0);
        while self.limit.is_some() && self.peek()?.is_some() {
            self.next = self.buffer.len();
        }
        Ok(())
    }

    /// An error at the byte that was read last.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.error_at((self.offset() - self.line_start).max(1), cause)
    }

    fn error_at(&self, column: u64, cause: impl Into<String>) -> Error {
        Error::Pattern { place: format!("{}:{}:{column}", self.name, self.line), cause: cause.into() }
    }

    /// An error at `rest`, which is a part of `line`, the line that was read or peeked at last.
    pub fn expected(&self, what: &str, line: &str, rest: &str) -> Error {
        let start = offset_in(line, rest);
        let found = rest.split_whitespace().next().map(|word| printable(&word.chars().take(20).collect::<String>()));
        let found = found.map_or("the end of the line".into(), |word| format!("'{word}'"));
        let column = line.get(..start).map_or(0, |before| before.chars().count()) as u64 + 1;
        self.error_at(column, format!("expected {what}, found {found}"))
    }

    /// Gives the file's name and the raw bytes, for a binary format.
    pub fn into_bytes(self) -> (&'a str, impl io::BufRead + 'a) {
        (self.name, io::BufReader::new(Cursor::new(self.buffer).chain(self.stream)))
    }
}
