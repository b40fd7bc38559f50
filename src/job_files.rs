//! Tells the files that hold a long job's results from other outputs, which are simply replaced.

use std::{fs::File, io::Read, path::Path};

use teralife_formats::{Error as FileError, safe_file};
use teralife_sim::Error;

/// Gives the start of a file in lower case, or an empty text if `path` is no plain file.
fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    if let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten().filter(|_| !safe_file::is_stream(path))
    {
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        // Whatever keeps the file from being read is reported when the file is written.
        let _ = decoded.take(4096).read_to_end(&mut start);
    }
    String::from_utf8_lossy(&start).to_lowercase()
}

/// Gives a file's header line in lower case, or an empty text if it has none.
pub fn first_line(path: &Path) -> String {
    start_of(path)
        .lines()
        .find(|line| line.contains(char::is_alphabetic) && !line.starts_with("sep="))
        .unwrap_or_default()
        .into()
}

fn has_columns(path: &Path, names: [&str; 2]) -> bool {
    let header = first_line(path);
    let columns = || header.split([',', ';', '\t']).map(|column| column.trim().trim_matches('"'));
    names.iter().all(|name| columns().any(|column| column == *name))
}

pub fn holds_haul(path: &Path) -> bool {
    start_of(path).split_whitespace().any(|word| word == "@num_soups")
}

/// Whether the file holds a census, a survey or a haul, finished or not.
pub fn holds_long_job(path: &Path) -> bool {
    holds_haul(path)
        || (safe_file::is_unfinished(path) && !first_line(path).is_empty())
        || has_columns(path, ["apgcode", "count"])
        || has_columns(path, ["rule", "outcome"])
}

/// Whether the file holds a long job's results or a run's populations.
pub fn holds_results(path: &Path) -> bool {
    holds_long_job(path) || has_columns(path, ["generation", "population"])
}

/// Gives the error of a `job` whose output holds another job's results.
pub fn other_job(path: &Path, job: &'static str) -> Error {
    FileError::OtherJob { path: path.into(), job }.into()
}
