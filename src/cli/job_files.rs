//! Tells the files that hold a long job's results from other outputs, which are simply replaced.

use std::{fs::File, io::Read, path::Path};

use crate::safe_file;

/// In lower case. It is empty if there is no such plain file.
pub fn first_line(path: &Path) -> String {
    let mut start = Vec::new();
    if let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten().filter(|_| !safe_file::is_stream(path))
    {
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        // Whatever keeps it from being read is reported when it is written.
        let _ = decoded.take(4096).read_to_end(&mut start);
    }
    let start = String::from_utf8_lossy(&start).to_lowercase();
    start
        .lines()
        .find(|line| line.contains(char::is_alphabetic) && !line.starts_with("sep="))
        .unwrap_or_default()
        .into()
}

/// Whether it is a census's or a survey's, finished or not.
pub fn holds_results(path: &Path) -> bool {
    let header = first_line(path);
    let has_columns = |names: &[&str; 2]| names.iter().all(|name| header.contains(name));
    !header.is_empty()
        && (safe_file::is_unfinished(path) || [["apgcode", "count"], ["rule", "outcome"]].iter().any(has_columns))
}
