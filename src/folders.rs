//! Where the program keeps its own files.

use std::path::PathBuf;

fn folder(platform: fn(&directories::ProjectDirs) -> &std::path::Path) -> Option<PathBuf> {
    let chosen = std::env::var_os("TERALIFE_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    chosen.or_else(|| directories::ProjectDirs::from("", "", "teralife").map(|folders| platform(&folders).to_owned()))
}

/// For options and tuning.
pub fn config() -> Option<PathBuf> {
    folder(directories::ProjectDirs::config_dir)
}

/// For autosaves.
#[cfg(feature = "viewer")]
pub fn data() -> Option<PathBuf> {
    folder(directories::ProjectDirs::data_local_dir)
}
