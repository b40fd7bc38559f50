//! Writes a file so that it is either wholly new or wholly as it was.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// A temporary file beside its destination, which it replaces when committed.
pub struct SafeFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl SafeFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Through a link, it is the file that is replaced and not the link.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if is_stream(&destination) {
            return Err(io::Error::other("it is a pipe or a device, and this needs a plain file"));
        }
        let old = fs::metadata(&destination).ok();
        if old.is_some() {
            fs::OpenOptions::new().append(true).open(&destination)?;
        }
        let folder = folder_of(&destination);
        // Asked first, because the error of a temporary file names a file that the user has never heard of.
        fs::metadata(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary =
            builder.prefix(".teralife-").suffix(".part").tempfile_in(folder).map_err(|error| error.kind())?;
        old.map_or(Ok(()), |old| temporary.as_file().set_permissions(old.permissions()))?;
        Ok(Self { temporary, destination })
    }

    pub fn path(&self) -> &Path {
        self.temporary.path()
    }

    pub fn file(&self) -> &fs::File {
        self.temporary.as_file()
    }

    pub fn commit(self) -> io::Result<()> {
        self.file().sync_all()?;
        // Unlike tempfile's own, the standard rename can replace a file that is open, on Windows too.
        let (_, temporary) = self.temporary.keep()?;
        fs::rename(&temporary, &self.destination).inspect_err(|_| drop(fs::remove_file(&temporary)))?;
        // Not every system can sync a folder, and the file is whole either way.
        let _ = fs::File::open(folder_of(&self.destination)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A device or a pipe, which can be written to but must not be replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Whether two paths name one file, which need not be there yet. Standard input and output are no file.
pub fn is_same(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| {
        let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
        fs::canonicalize(path).ok().or_else(in_folder).filter(|_| path != Path::new("-"))
    };
    real(a).is_some_and(|a| Some(a) == real(b))
}

/// Finds out, without touching the file, whether [`write`] is likely to succeed.
pub fn check_writable(path: &Path) -> Result<()> {
    if path == Path::new("-") || is_stream(path) {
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
