//! The comments in which a file keeps what Golly has no place for: how its board grows, and its soup's seed.

use super::{GrowthRecord, Header, Notes, notes::Kind};

/// The start of each of Teralife's own comments. They come first, and do not count towards the limit on comments.
pub const PREFIX: &str = "Teralife ";
pub const MOST: usize = 2;
const GROWTH: &str = "Teralife board: ";
const SEED: &str = "Teralife seed: ";

pub fn added_to(notes: &Notes, growth: Option<GrowthRecord>, seed: Option<u64>) -> serde_json::Result<Notes> {
    let growth = growth.as_ref().map(serde_json::to_string).transpose()?.map(|json| format!("{GROWTH}{json}"));
    let seed = seed.map(|seed| format!("{SEED}{seed}"));
    let comments = growth.into_iter().chain(seed).chain(notes.comments.iter().cloned()).collect();
    Ok(Notes { name: notes.name.clone(), author: notes.author.clone(), comments })
}

/// Removes and parses the first readable comment that starts with `label`. An unreadable one stays a comment.
fn take_one<T: serde::de::DeserializeOwned>(notes: &mut Notes, label: &str) -> Option<T> {
    let read = |comment: &String| serde_json::from_str(comment.strip_prefix(label)?).ok();
    let (index, value) =
        notes.comments.iter().enumerate().find_map(|(index, comment)| Some((index, read(comment)?)))?;
    notes.comments.remove(index);
    Some(value)
}

/// Takes Teralife's own comments out of the header: the seed goes into the header, and the growth record is returned.
pub fn take(header: &mut Header) -> Option<GrowthRecord> {
    header.seed = header.seed.or_else(|| take_one(&mut header.notes, SEED));
    let growth: GrowthRecord = take_one(&mut header.notes, GROWTH)?;
    if let Some(generation) = growth.touched_at.filter(|&generation| generation < header.generation.0) {
        let warning = format!("from generation {generation} it was run against a dead side, not on the infinite plane");
        header.note(Kind::Comment, &format!("Warning: {warning}."));
        header.warn(warning);
    }
    Some(growth)
}
