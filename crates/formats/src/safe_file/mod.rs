//! The one place that opens outputs. A file is either replaced whole, or grows by rows under a lock.

mod lock;
mod paths;
mod replace;
mod resumable;
mod rows;

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use crate::{Error, Result};

pub use lock::Claim;
pub use paths::{folder_of, is_same, is_stream};
pub use replace::{SafeFile, exit_leaving_no_parts};
pub use resumable::{Bookmark, EarlierRow, ResumableRows, forget_job, is_unfinished};
pub use rows::{Found, RowFile};

/// Finds out, without touching the file, whether [`write()`] is likely to succeed.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) {
        return Ok(());
    }
    SafeFile::create(path).map(drop).map_err(|cause| Error::Io(cause).in_file("write", path))
}

/// Replaces the file with what `contents` writes. The path `-` is standard output.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let buffered = |stream: &mut dyn Write| {
        let mut stream = BufWriter::with_capacity(1 << 18, stream);
        contents(&mut stream).and_then(|()| Ok(stream.flush()?))
    };
    if path == Path::new("-") {
        return buffered(&mut io::stdout().lock());
    }
    let written = if is_stream(path) {
        fs::File::create(path).map_err(Error::Io).and_then(|mut stream| buffered(&mut stream))
    } else {
        SafeFile::create(path).map_err(Error::Io).and_then(|file| {
            buffered(&mut file.file())?;
            Ok(file.commit()?)
        })
    };
    written.map_err(|error| error.in_file("write", path))
}

/// Writes one of the program's own files, making its folder if need be.
pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(|cause| Error::Io(cause).in_file("write", path))?;
    write(path, |stream| Ok(serde_json::to_writer_pretty(stream, value).map_err(io::Error::from)?))
}
