//! The system's file dialog, run beside the window.

use std::{
    path::{Path, PathBuf},
    pin::Pin,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use teralife_formats::Format;
use winit::window::Window;

use crate::action::Purpose;

/// A system with no dialog answers as if it had been cancelled, but sooner than a person could.
const TOO_SOON: Duration = Duration::from_millis(600);
pub const READ: [&str; 14] =
    ["rle", "rule", "cells", "lif", "life", "mc", "mcl", "l", "gz", "tlife", "png", "bmp", "txt", "zip"];

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

pub struct Chooser {
    pub purpose: Purpose,
    thread: JoinHandle<Answer>,
}

impl Purpose {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::Browse)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Browse => "Browse a folder",
            Self::Save(_) => "Save the board",
            Self::Screenshot => "Save a screenshot",
            Self::Record => "Record a film",
        }
    }

    /// Gives the file extensions for this purpose, with the usual one first.
    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Open | Self::Browse => READ.into(),
            Self::Save(wanted) => {
                let mut formats = Format::WRITTEN;
                formats.sort_by_key(|&(format, ..)| format != wanted);
                formats.iter().map(|&(_, extension, _)| extension).chain(["gz"]).collect()
            }
            Self::Screenshot => vec!["png"],
            Self::Record => vec!["gif", "mp4"],
        }
    }

    /// Gives a path to offer, from the board's file or else the last file used.
    pub fn suggestion(self, file: Option<&Path>, recent: Option<&Path>) -> PathBuf {
        let folder = file.or(recent).and_then(Path::parent).unwrap_or(Path::new(""));
        let stem = file.and_then(Path::file_prefix).unwrap_or("board".as_ref());
        if self.writes() { folder.join(stem).with_extension(self.extensions()[0]) } else { folder.join("") }
    }
}

impl Chooser {
    pub fn open(purpose: Purpose, suggestion: &Path, parent: Option<&Window>) -> Self {
        let mut dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
        if let Some(parent) = parent {
            dialog = dialog.set_parent(parent);
        }
        // macOS merges all filters into one, so there only a dialog without filters lets every file through.
        if purpose != Purpose::Browse && !cfg!(target_os = "macos") {
            let extensions = purpose.extensions();
            dialog = dialog.add_filter(extensions.join(", "), &extensions).add_filter("All files", &["*"]);
        }
        // macOS wants the dialog opened on this thread.
        let choice: Pin<Box<dyn Future<Output = _> + Send>> = if purpose == Purpose::Open {
            Box::pin(dialog.set_directory(suggestion).pick_file())
        } else if purpose == Purpose::Browse {
            Box::pin(dialog.set_directory(suggestion).pick_folder())
        } else {
            let folder = suggestion.parent().unwrap_or(suggestion);
            let name = suggestion.file_name().unwrap_or_default();
            Box::pin(dialog.set_directory(folder).set_file_name(name.to_string_lossy()).save_file())
        };
        let start = Instant::now();
        let thread = std::thread::spawn(move || match pollster::block_on(choice) {
            Some(file) => Answer::Chosen(file.path().to_owned()),
            None if start.elapsed() < TOO_SOON => Answer::NoDialog,
            None => Answer::Cancelled,
        });
        Self { purpose, thread }
    }

    pub fn is_answered(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn answer(self) -> Answer {
        self.thread.join().unwrap_or(Answer::NoDialog)
    }
}
