//! The options that last from one run to the next.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use teralife_core::text::printable;
use teralife_gpu::render::Style;

use crate::editor::{Until, storable_path};

const MOST_RECENT: usize = 10;

/// The viewer's options. A field that a file lacks takes its default, so that fields can be added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub style: Style,
    pub minimap: bool,
    pub timeline: bool,
    pub plot: bool,
    pub log_plot: bool,
    pub until: Until,
    pub follow_window: bool,
    /// The points a cell on a board that follows the window's size.
    pub follow_scale: u8,
    /// The recently used files, the latest first.
    pub recent: Vec<PathBuf>,
    /// The last folder that was chosen for the Patterns page.
    pub pattern_folder: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            style: Style::default(),
            minimap: true,
            timeline: true,
            plot: false,
            log_plot: false,
            until: Until::Stopped,
            follow_window: false,
            follow_scale: 4,
            recent: Vec::new(),
            pattern_folder: None,
        }
    }
}

impl Settings {
    /// # Errors
    /// A message for the user if the file is damaged. The file is then set aside, so that nothing overwrites it.
    pub fn load(path: &Path) -> Result<Self, String> {
        let parsed = match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            text => text.and_then(|text| Ok(serde_json::from_slice::<Self>(&text)?)),
        };
        let mut settings = parsed.map_err(|cause| {
            let _ = fs::rename(path, path.with_extension("damaged"));
            printable(&format!("the options in {} are damaged ({cause}), so the defaults are used", path.display()))
        })?;
        settings.style.line_width = settings.style.line_width.clamp(0.5, 8.0);
        settings.follow_scale = settings.follow_scale.clamp(1, 32);
        Ok(settings)
    }

    pub fn remember(&mut self, path: &Path) {
        if let Some(path) = storable_path(path) {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}
