//! Keeps other processes from writing a file that this one is writing.

use std::{
    fs::{File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use super::paths::destination;
use crate::{Error, Result};

pub struct LockedFile(File);

impl LockedFile {
    /// Opens a file to write, without changing it, and refuses one that is locked already.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another process is writing it")),
            // Other errors are ignored: some network file systems have no locks, and their users still want their rows.
            _ => Ok(Self(file)),
        }
    }

    pub fn file(&self) -> &File {
        &self.0
    }
}

impl Drop for LockedFile {
    /// Closing is not enough. On Unix the lock lasts while any copy of the descriptor is open, and a child process that
    /// another thread is starting has a copy.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Keeps other jobs from an output that is replaced again and again, and so cannot hold a lock itself. The lock is on an
/// empty file beside it, which does no harm if a kill leaves it there.
pub struct Claim {
    path: PathBuf,
    _lock: LockedFile,
}

impl Claim {
    pub fn on(output: &Path) -> Result<Self> {
        let claim = destination(output).and_then(|output| {
            let path = output.with_added_extension("lock");
            Ok(Self { _lock: LockedFile::open(&path)?, path })
        });
        claim.map_err(|cause| Error::Io(cause).in_file("write", output))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // A file with contents is somebody else's, which happens to have the name.
        if self.path.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_ends_with_its_holder_though_a_copy_of_the_descriptor_is_open() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("rows.csv");
        let holder = LockedFile::open(&path)?;
        let _child_s_copy = holder.file().try_clone()?;
        assert!(LockedFile::open(&path).is_err());
        drop(holder);
        LockedFile::open(&path).map(drop)
    }
}
