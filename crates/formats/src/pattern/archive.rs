//! Golly's zip files, which hold a pattern together with its rules. Their scripts are never run.

use std::{
    io::{self, Read, Seek},
    path::Path,
};

use teralife_core::text::{bytes, printable};
use zip::ZipArchive;

use super::{Format, Source};
use crate::{Error, Result, decoding};

pub const MAGIC: &[u8] = b"PK\x03\x04";
/// The most bytes that the pattern may unpack to, and that the rules may together.
const LARGEST_PATTERN: u64 = 1 << 30;
const LARGEST_RULES: u64 = 1 << 26;
/// Files with these extensions are not taken for patterns, whatever they hold.
const OTHER_FILES: [&str; 12] = ["rule", "lua", "py", "pl", "html", "htm", "txt", "md", "png", "bmp", "gif", "jpg"];

pub struct Unpacked {
    pub pattern: Source,
    /// The name and the text of each `.rule` file.
    pub rules: Vec<(String, String)>,
}

/// The part of a member's name before its extension, and the extension in lower case.
fn stem_and_extension(name: &str) -> (String, String) {
    let text = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
    (text(Path::new(name).file_stem()), text(Path::new(name).extension()).to_ascii_lowercase())
}

/// Parts a path such as `patterns.zip/gun.rle` into the archive and its member. Any other path is a file of its own.
pub fn split(path: &Path) -> (&Path, Option<&Path>) {
    let is_archive = |file: &&Path| stem_and_extension(&file.to_string_lossy()).1 == "zip" && file.is_file();
    path.ancestors().skip(1).find(is_archive).map_or((path, None), |file| (file, path.strip_prefix(file).ok()))
}

/// Takes a pattern out of an archive: the one whose path ends as `wanted` does, or else the only one, or else the one
/// that is named as the archive is.
pub fn unpack(name: &str, wanted: Option<&Path>, stream: impl Read + Seek) -> Result<Unpacked> {
    let refuse = |cause: String| Error::Pattern { place: name.into(), cause };
    let damaged =
        |cause: &dyn std::error::Error| refuse(format!("the archive is damaged: {}", printable(&cause.to_string())));
    let mut archive = ZipArchive::new(stream).map_err(|cause| damaged(&cause))?;
    let mut patterns = Vec::new();
    let mut rules = Vec::new();
    let mut room_for_rules = LARGEST_RULES;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(|cause| damaged(&cause))?;
        let member_name = member.name().to_owned();
        let (stem, extension) = stem_and_extension(&member_name);
        let is_rule = extension == "rule";
        let is_wanted = match wanted {
            Some(wanted) => Path::new(&member_name).ends_with(wanted),
            None => !OTHER_FILES.contains(&extension.as_str()),
        };
        if member.is_dir() || stem.starts_with('.') || !is_rule && !is_wanted {
            continue;
        }
        let mut start = Vec::new();
        let length = if is_rule { room_for_rules + 1 } else { 1 << 16 };
        member.by_ref().take(length).read_to_end(&mut start).map_err(|cause| damaged(&cause))?;
        if is_rule {
            let too_large = || refuse(format!("its rules are over {}", bytes(LARGEST_RULES)));
            room_for_rules = room_for_rules.checked_sub(start.len() as u64).ok_or_else(too_large)?;
            rules.push((stem, decoding::decode(&start)));
        } else if extension == "gz" || Format::of_binary(&start).is_some() || Format::of_text(&start).is_ok() {
            patterns.push((index, member_name));
        }
    }

    let own_stem = stem_and_extension(name).0;
    let namesake = patterns.iter().find(|(_, member)| stem_and_extension(member).0.eq_ignore_ascii_case(&own_stem));
    let Some((index, member_name)) = namesake.or(patterns.first().filter(|_| patterns.len() == 1)) else {
        let names: Vec<_> = patterns.iter().take(20).map(|(_, member)| printable(member)).collect();
        return Err(refuse(match (patterns.len(), wanted) {
            (0, Some(wanted)) => format!("the archive holds no pattern {}", printable(&wanted.to_string_lossy())),
            (0, None) => {
                "the archive holds no pattern. If it has a script, run that in Golly and save what it makes".into()
            }
            (count, _) => format!(
                "the archive holds {count} patterns; name one after a slash, as if the archive were a folder: {}",
                names.join(", ")
            ),
        }));
    };
    let member = archive.by_index(*index).map_err(|cause| damaged(&cause))?;
    let size = member.size();
    if size > LARGEST_PATTERN {
        return Err(refuse(format!("{} is over {}; unpack it first", printable(member_name), bytes(LARGEST_PATTERN))));
    }
    // One byte more is asked for, so that the member's checksum is reached.
    let copy = |spool: &mut dyn io::Write| {
        io::copy(&mut member.take(size + 1), spool).map(drop).map_err(|cause| damaged(&cause))
    };
    Ok(Unpacked { pattern: Source::written(copy)?.named(name), rules })
}
