//! The viewer's log, which is kept only after a crash.
//!
//! The log is written as things happen, since a driver's crash leaves no time to write it. Each viewer locks its own
//! log, so an unlocked log was left by a viewer that did not end in order.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use teralife_core::text::printable;
use teralife_formats::folders;
use teralife_gpu::device;

const KEPT: &str = "crash.log";

/// The path of this viewer's log. It is a static so that a panic hook and a signal's handler can reach it.
static PATH: Mutex<Option<PathBuf>> = Mutex::new(None);

pub struct CrashLog {
    file: Option<File>,
    _lock: Option<File>,
    /// The log of an earlier viewer that crashed without a word.
    pub earlier_crash: Option<PathBuf>,
}

/// Gives the path of a log's lock. It is a separate file, since on Windows a lock keeps even its holder from writing.
fn lock_of(log: &Path) -> PathBuf {
    log.with_extension("lock")
}

fn keep_leftover(folder: &Path) -> Option<PathBuf> {
    let is_log = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "running");
    let is_free = |log: &PathBuf| File::open(lock_of(log)).ok().is_none_or(|lock| lock.try_lock().is_ok());
    let mut kept = None;
    for log in fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).filter(is_log).filter(is_free) {
        let _ = fs::remove_file(lock_of(&log));
        kept = fs::rename(&log, folder.join(KEPT)).ok().map(|()| folder.join(KEPT)).or(kept);
    }
    kept
}

/// Creates the log and its lock.
fn create(folder: &Path) -> Option<(File, File)> {
    fs::create_dir_all(folder).ok()?;
    let (lock, name) = tempfile::Builder::new().prefix("log-").suffix(".lock").tempfile_in(folder).ok()?.keep().ok()?;
    lock.lock().ok()?;
    let file = File::create(PATH.lock().insert(name.with_extension("running"))).ok()?;
    Some((file, lock))
}

impl CrashLog {
    /// Starts the log, and keeps any that a crash has left. With no folder for logs, the viewer runs without one.
    pub fn begin() -> Self {
        let folder = folders::data();
        let earlier_crash = folder.as_deref().and_then(keep_leftover);
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            if !device::panic_is_expected() {
                tracing::error!("{panic}");
                let text = Self::keep()
                    .map(|kept| format!("teralife: the log is in {}\n", printable(&kept.to_string_lossy())));
                let _ = std::io::Write::write_all(&mut std::io::stderr(), text.unwrap_or_default().as_bytes());
            }
        }));
        let (file, _lock) = folder.as_deref().and_then(create).unzip();
        Self { file, _lock, earlier_crash }
    }

    pub fn file(&self) -> Option<File> {
        self.file.as_ref()?.try_clone().ok()
    }

    /// Copies the log as it stands to `crash.log`, which outlasts the viewer, and returns that file's path.
    pub fn keep() -> Option<PathBuf> {
        let own = PATH.lock().clone()?;
        let kept = own.with_file_name(KEPT);
        fs::copy(own, &kept).ok().map(|_| kept)
    }

    pub fn discard() {
        if let Some(log) = PATH.lock().take() {
            let _ = fs::remove_file(&log);
            let _ = fs::remove_file(lock_of(&log));
        }
    }
}

impl Drop for CrashLog {
    /// A panic leaves the log for the next viewer to report, since this one may have had no terminal to report it to.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            Self::discard();
        }
    }
}
