//! Decides when hand edits are autosaved and where, and finds those that a crash has left.
//!
//! Each viewer has a folder of its own, and holds a lock in it. A folder whose lock is free is a leftover.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use crate::editor::{Editor, draft};

/// How long edits may wait to be autosaved, unless saving them is slow.
const DELAY: Duration = Duration::from_secs(1);

pub struct Claim {
    pub folder: PathBuf,
    lock: File,
}

impl Claim {
    fn on(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    pub fn discard(self) {
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}

#[derive(Default)]
pub struct Autosave {
    root: Option<PathBuf>,
    own: Option<Claim>,
    pub leftover: Option<Claim>,
    /// The last edit that has been autosaved.
    saved_edit: u64,
    due: Option<Instant>,
}

impl Autosave {
    pub fn new(root: Option<PathBuf>) -> Self {
        let folders = root.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let mut drafts: Vec<_> = folders.filter_map(|folder| Some((draft::written_at(&folder)?, folder))).collect();
        drafts.sort();
        let leftover = drafts.into_iter().rev().find_map(|(_, folder)| Claim::on(folder).ok());
        Self { root, leftover, ..Self::default() }
    }

    /// Gives the time until the last edit should be autosaved, or `None` if no autosave is needed.
    pub fn wait(&mut self, editor: &Editor) -> Option<Duration> {
        let unsafe_edit = editor.is_unsaved() && editor.document.last_edit != self.saved_edit && self.root.is_some();
        unsafe_edit.then(|| self.due.get_or_insert(Instant::now() + DELAY).saturating_duration_since(Instant::now()))
    }

    /// Notes `edit` as autosaved, and gives the folder to write the draft in.
    pub fn begin(&mut self, edit: u64) -> io::Result<PathBuf> {
        self.saved_edit = edit;
        self.due = None;
        let claim = |root: &Path| {
            fs::create_dir_all(root)?;
            Claim::on(tempfile::Builder::new().prefix("draft-").tempdir_in(root)?.keep())
        };
        let own = self.own.take().map_or_else(|| claim(self.root.as_deref().ok_or(io::ErrorKind::NotFound)?), Ok)?;
        Ok(self.own.insert(own).folder.clone())
    }

    /// Makes the leftover this viewer's own, now that its edits are on the board.
    pub fn adopt_leftover(&mut self) {
        self.clear();
        self.own = self.leftover.take();
    }

    /// Deletes this viewer's autosave, when the edits are in a file or have been given up.
    pub fn clear(&mut self) {
        self.own.take().into_iter().for_each(Claim::discard);
        self.due = None;
    }
}
