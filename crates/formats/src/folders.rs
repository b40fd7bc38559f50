//! Where the program keeps its own files.

use std::path::PathBuf;

fn folder(platform: fn(&directories::ProjectDirs) -> &std::path::Path) -> Option<PathBuf> {
    let chosen = std::env::var_os("TERALIFE_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    chosen.or_else(|| directories::ProjectDirs::from("", "", "teralife").map(|folders| platform(&folders).to_owned()))
}

/// The folder for options and tuning.
pub fn config() -> Option<PathBuf> {
    folder(directories::ProjectDirs::config_dir)
}

/// The folder for autosaves and crash logs.
pub fn data() -> Option<PathBuf> {
    folder(directories::ProjectDirs::data_local_dir)
}

/// The folder for the user's own `.rule` files.
pub fn rules() -> Option<PathBuf> {
    Some(config()?.join("rules"))
}

/// Where Golly, if it is installed, keeps the user's rules and its own.
pub fn gollys_rules() -> Vec<PathBuf> {
    gollys("Rules")
}

pub fn gollys_patterns() -> Option<PathBuf> {
    gollys("Patterns").pop()
}

fn gollys(name: &str) -> Vec<PathBuf> {
    let user = directories::BaseDirs::new().map(|base| {
        if cfg!(any(windows, target_os = "macos")) {
            base.data_dir().join("Golly")
        } else {
            base.home_dir().join(".golly")
        }
    });
    let system = ["/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly", r"C:\Program Files\Golly"];
    let folders = user.into_iter().chain(system.map(PathBuf::from)).map(|folder| folder.join(name));
    folders.filter(|folder| folder.is_dir()).collect()
}
