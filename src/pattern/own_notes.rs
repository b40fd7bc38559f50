//! The comment in which a file keeps what Golly has no place for: how its board grows.

use super::Notes;
use crate::grid::GrowthRecord;

const LABEL: &str = "Teralife board: ";

pub fn added_to(notes: &Notes, growth: &GrowthRecord) -> serde_json::Result<Notes> {
    let mut notes = notes.clone();
    notes.comments.insert(0, format!("{LABEL}{}", serde_json::to_string(growth)?));
    Ok(notes)
}

/// One that cannot be read stays a comment.
pub fn take(notes: &mut Notes) -> Option<GrowthRecord> {
    let read = |comment: &String| serde_json::from_str(comment.strip_prefix(LABEL)?).ok();
    let (index, growth) =
        notes.comments.iter().enumerate().find_map(|(index, comment)| Some((index, read(comment)?)))?;
    notes.comments.remove(index);
    Some(growth)
}
