//! Writes a file so that it is either wholly new or wholly as it was.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;

use super::{
    lock::LockedFile,
    paths::{destination, folder_of, is_stream},
};

/// The temporary files that are neither committed nor removed yet.
static PARTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Ends the process at once, from any thread. Files that were being replaced stay as they were.
pub fn exit_leaving_no_parts(code: i32) -> ! {
    // The lock is held until the exit, so that no other thread creates a new temporary file.
    let parts = PARTS.lock();
    for part in parts.iter() {
        let _ = fs::remove_file(part);
    }
    // The usual exit runs a graphics driver's destructors, which crashes any thread that is still in the driver.
    #[cfg(unix)]
    signal_hook::low_level::exit(code);
    #[cfg(not(unix))]
    std::process::exit(code);
}

/// The path of a temporary file. Dropping the `Part` removes any file that is still at the path.
struct Part(PathBuf);

impl Part {
    fn create(folder: &Path) -> io::Result<(fs::File, Self)> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".teralife-").suffix(".part");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut parts = PARTS.lock();
        // Only the error's kind is kept, as its message names a temporary file that the user has never heard of.
        let (file, path) = builder.tempfile_in(folder).map_err(|error| error.kind())?.keep()?;
        parts.push(path.clone());
        Ok((file, Self(path)))
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
        PARTS.lock().retain(|part| *part != self.0);
    }
}

/// A temporary file beside its destination, which it replaces when committed.
pub struct SafeFile {
    file: fs::File,
    part: Part,
    destination: PathBuf,
}

impl SafeFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        if is_stream(path) {
            return Err(io::Error::other("it is a pipe or a device, and this needs a plain file"));
        }
        // If the path is a link, the file behind the link is replaced and the link stays.
        let destination = destination(path)?;
        let old = fs::metadata(&destination).ok();
        if old.is_some() {
            // Taking the lock refuses a file that is read-only, or that a job is still adding rows to.
            LockedFile::open(&destination)?;
        }
        let (file, part) = Part::create(folder_of(&destination))?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        Ok(Self { file, part, destination })
    }

    pub fn path(&self) -> &Path {
        &self.part.0
    }

    pub fn file(&self) -> &fs::File {
        &self.file
    }

    /// Replaces the destination by moving it aside first. A board keeps its own file open, and under Wine and on
    /// Windows's simpler file systems an open file can be moved and removed but not replaced.
    fn swap_in(&self) -> io::Result<()> {
        let aside = self.path().with_extension("old");
        fs::rename(&self.destination, &aside)?;
        match fs::rename(self.path(), &self.destination) {
            Ok(()) => fs::remove_file(aside),
            failed => fs::rename(aside, &self.destination).and(failed),
        }
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        match fs::rename(self.path(), &self.destination) {
            Err(cause) if cfg!(windows) && cause.kind() == io::ErrorKind::PermissionDenied => self.swap_in()?,
            renamed => renamed?,
        }
        // Not every system can sync a folder, and the file is whole either way.
        let _ = fs::File::open(folder_of(&self.destination)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}
