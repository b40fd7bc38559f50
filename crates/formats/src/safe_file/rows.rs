//! A CSV file that grows a row at a time, and that only one process may write.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::{lock::LockedFile, paths::is_stream};
use crate::{Error, Result};

/// A line of more bytes than this cannot be a row that Teralife wrote.
const LONGEST_ROW: u64 = 1 << 20;

/// The rows at the start of a file that are to stay.
#[derive(Default)]
pub struct Kept {
    pub rows: u64,
    /// The length of the header and the kept rows.
    bytes: u64,
    /// The text after the kept rows, if that text is a last row with no line end.
    pub unended: Option<String>,
}

impl Kept {
    pub fn has_header(&self) -> bool {
        self.bytes > 0
    }
}

/// A file that is locked, and still as it was found.
pub struct Found {
    path: PathBuf,
    header: &'static [&'static str],
    /// The locked file, or `None` for a stream.
    file: Option<LockedFile>,
}

impl Found {
    /// If the header is right, offers `keeps` each whole row, without its line end, until `keeps` declines one.
    pub fn rows_while(&self, mut keeps: impl FnMut(&str) -> bool) -> Result<Kept> {
        let mut kept = Kept::default();
        let Some(mut file) = self.file.as_ref().map(LockedFile::file) else { return Ok(kept) };
        file.rewind().map_err(|cause| failure(&self.path, cause))?;
        let mut lines = BufReader::new(file);
        let mut line = Vec::new();
        loop {
            line.clear();
            let read = lines.by_ref().take(LONGEST_ROW).read_until(b'\n', &mut line);
            let length = read.map_err(|cause| failure(&self.path, cause))?;
            match str::from_utf8(&line).ok().filter(|line| line.ends_with('\n')).map(str::trim_end) {
                Some(header) if kept.bytes == 0 && header == self.header.join(",") => {}
                Some(row) if kept.bytes > 0 && keeps(row) => kept.rows += 1,
                None => return Ok(Kept { unended: String::from_utf8(line).ok(), ..kept }),
                _ => return Ok(kept),
            }
            kept.bytes += length as u64;
        }
    }

    /// Drops all but the `kept` rows, and gives a file that adds new rows after them.
    pub fn go_on_after(self, kept: &Kept) -> Result<RowFile> {
        let stream = || -> io::Result<Box<dyn Write>> {
            Ok(match self.file.as_ref().map(LockedFile::file) {
                Some(mut file) => {
                    file.set_len(kept.bytes)?;
                    file.seek(SeekFrom::End(0))?;
                    Box::new(file.try_clone()?)
                }
                None if self.path == Path::new("-") => Box::new(io::stdout()),
                None => Box::new(File::create(&self.path)?),
            })
        };
        let stream = stream().map_err(|cause| failure(&self.path, cause))?;
        let mut rows =
            RowFile { writer: csv::Writer::from_writer(stream), file: self.file, path: self.path, stand_in: None };
        if kept.bytes == 0 {
            rows.add(self.header)?;
            rows.flush()?;
        }
        Ok(rows)
    }
}

/// Names the file in an I/O error. An error of standard output stays bare, so that a closed pipe can be recognised.
fn failure(path: &Path, cause: io::Error) -> Error {
    if path == Path::new("-") { cause.into() } else { Error::Io(cause).in_file("write", path) }
}

pub struct RowFile {
    writer: csv::Writer<Box<dyn Write>>,
    file: Option<LockedFile>,
    path: PathBuf,
    /// The offset of the last row, if that row is provisional and the next row is to replace it.
    stand_in: Option<u64>,
}

impl RowFile {
    /// Locks the file, and refuses one that another process has locked. `-`, a pipe and a device get no lock.
    pub fn lock(path: &Path, header: &'static [&'static str]) -> Result<Found> {
        let file =
            (!is_stream(path)).then(|| LockedFile::open(path)).transpose().map_err(|cause| failure(path, cause))?;
        Ok(Found { path: path.into(), header, file })
    }

    pub fn add(&mut self, row: &[impl AsRef<[u8]>]) -> Result<()> {
        let Some((start, mut file)) = self.stand_in.take().zip(self.file.as_ref().map(LockedFile::file)) else {
            return self.append(row);
        };
        file.set_len(start).and_then(|()| file.seek(SeekFrom::End(0))).map_err(|cause| failure(&self.path, cause))?;
        self.append(row).and_then(|()| self.flush())
    }

    /// Adds a provisional row of numbers, which the next row replaces. The row has no line end, so a later process does
    /// not take it for a whole row. A stream cannot take a row back, and so is not given this one.
    pub fn add_until_next(&mut self, row: &[String]) -> Result<()> {
        self.flush()?;
        let Some(mut file) = self.file.as_ref().map(LockedFile::file) else { return Ok(()) };
        let mut write = || {
            let start = self.stand_in.map_or_else(|| file.stream_position(), Ok)?;
            let text = row.join(",");
            file.seek(SeekFrom::Start(start))?;
            file.write_all(text.as_bytes())?;
            file.set_len(start + text.len() as u64).map(|()| start)
        };
        self.stand_in = Some(write().map_err(|cause| failure(&self.path, cause))?);
        Ok(())
    }

    fn append(&mut self, row: &[impl AsRef<[u8]>]) -> Result<()> {
        self.writer.write_record(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(cause) => failure(&self.path, cause),
            _ => failure(&self.path, io::Error::other("a row does not match the header")),
        })
    }

    /// Hands the rows to the operating system, so that they outlive the process.
    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| failure(&self.path, cause))
    }

    /// Forces the rows onto the disk, so that they outlive a power cut.
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.file.iter().try_for_each(|locked| locked.file().sync_data()).map_err(|cause| failure(&self.path, cause))
    }
}
