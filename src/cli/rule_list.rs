//! The rules that a survey is asked for.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use teralife_core::text::bytes;
use teralife_formats::{Error as FileError, decoding::decode, rule_search::RuleSearch};
use teralife_sim::{Error, Result};

use crate::Rule;

const MAX_BYTES: u64 = 1 << 28;

/// Reads the file's text. Of a file that is over the limit, only a little more than the limit is read.
fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    let stream: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut text = Vec::new();
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(stream);
    decoded.take(MAX_BYTES + 1).read_to_end(&mut text)?;
    Ok(text)
}

/// Cuts a line at its first `#`, except in `,N#`, which is a neighbourhood.
fn without_comment(line: &str) -> &str {
    let comment = line.match_indices('#').find(|&(index, _)| !line[..index].to_ascii_uppercase().ends_with(",N"));
    comment.map_or(line, |(index, _)| &line[..index])
}

/// Reads a file with a rule a line. The path `all` stands for every Life-like rule.
pub fn read(path: &Path, search: &RuleSearch) -> Result<Vec<Rule>> {
    if path == Path::new("all") {
        return Ok(Rule::all_life_like().collect());
    }
    let refusal = |cause: String| Error::File(FileError::Pattern { place: path.display().to_string(), cause });
    let text = read_text(path).map_err(|cause| FileError::Io(cause).in_file("read", path))?;
    if text.len() as u64 > MAX_BYTES {
        return Err(refusal(format!("expected a list of rules of at most {}", bytes(MAX_BYTES))));
    }
    if text.contains(&0) {
        return Err(refusal("it is not text; expected a rule a line".into()));
    }
    let text = decode(&text);
    let lines = text.trim_end_matches('\u{1a}').lines().flat_map(|line| line.split('\r'));
    let rules = (1..).zip(lines.map(without_comment));
    let parse = |(number, line): (u32, &str)| {
        search.parse(line).map(Rule).map_err(|error| FileError::Pattern {
            place: format!("{}:{number}:{}", path.display(), error.position() + 1),
            cause: error.to_string(),
        })
    };
    let rules = rules.filter(|(_, line)| !line.trim().is_empty()).map(parse).collect::<Result<Vec<_>, _>>()?;
    if rules.is_empty() {
        return Err(refusal("expected a rule a line, and found none".into()));
    }
    Ok(rules)
}
