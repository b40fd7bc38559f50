//! The options that say how a pattern file is read.

use std::path::{Path, PathBuf};

use teralife_formats::Pattern;
use teralife_sim::Result;

use super::watch::watch;

#[derive(clap::Args, Clone)]
pub struct FileArgs {
    /// A folder of .rule files, which is searched after the pattern's own; it may be repeated
    #[arg(long, value_name = "FOLDER", help_heading = "Board")]
    pub rule_path: Vec<PathBuf>,
}

pub fn read_pattern(path: &Path) -> Result<Pattern> {
    Ok(watch("reading", |progress| Pattern::open(path, progress))?)
}
