//! The options that say how a pattern file is read.

use std::path::{Path, PathBuf};

use super::watch::watch;
use crate::{error::Result, pattern::Pattern};

#[derive(clap::Args, Clone)]
pub struct FileArgs {
    /// A folder of .rule files, which is searched after the pattern's own; it may be repeated
    #[arg(long, value_name = "FOLDER", help_heading = "Board")]
    pub rule_path: Vec<PathBuf>,
}

pub fn read_pattern(path: &Path) -> Result<Pattern> {
    watch("reading", |progress| Pattern::open(path, progress))
}
