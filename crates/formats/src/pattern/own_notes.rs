//! The comments in which a file keeps what Golly has no place for: its soup's seed, that a side of 0 is infinite
//! under a range rule, and what a bounded board takes from a B0 rule's background.

use serde::Deserialize;

use super::{Header, Notes, header::Background, notes::Kind};

/// The start of each of Teralife's own comments. They come first, and do not count towards the limit on comments.
pub const PREFIX: &str = "Teralife ";
pub const MOST: usize = 2;
const SEED: &str = "Teralife seed: ";
const ENDLESS: &str = "Teralife endless: ";
const BACKGROUND: &str = "Teralife background: ";
/// The first release wrote this comment for every growing board. It is read, and never written.
const BOARD: &str = "Teralife board: ";

/// What still matters of a `Teralife board:` comment.
#[derive(Deserialize)]
struct BoardComment {
    #[expect(dead_code, reason = "it tells such a comment from any other")]
    limit: [u64; 2],
    /// The generation from which the first release went on running against dead sides.
    touched_at: Option<u64>,
}

pub fn added_to(notes: &Notes, is_endless: bool, background: Background, seed: Option<u64>) -> Notes {
    let endless = is_endless.then(|| format!("{ENDLESS}true"));
    let seed = seed.map(|seed| format!("{SEED}{seed}"));
    let background =
        (background != Background::IGNORED).then(|| format!("{BACKGROUND}{}", serde_json::json!(background)));
    let comments = endless.into_iter().chain(background).chain(seed).chain(notes.comments.iter().cloned()).collect();
    Notes { name: notes.name.clone(), author: notes.author.clone(), comments }
}

/// Removes and parses the first readable comment that starts with `label`. An unreadable one stays a comment.
fn take_one<T: serde::de::DeserializeOwned>(notes: &mut Notes, label: &str) -> Option<T> {
    let read = |comment: &String| serde_json::from_str(comment.strip_prefix(label)?).ok();
    let (index, value) =
        notes.comments.iter().enumerate().find_map(|(index, comment)| Some((index, read(comment)?)))?;
    notes.comments.remove(index);
    Some(value)
}

/// Moves what Teralife's own comments say into the header's fields.
pub fn take(header: &mut Header) {
    header.seed = header.seed.or_else(|| take_one(&mut header.notes, SEED));
    header.background = take_one(&mut header.notes, BACKGROUND).unwrap_or(header.background);
    let board: Option<BoardComment> = take_one(&mut header.notes, BOARD);
    header.is_endless = take_one(&mut header.notes, ENDLESS).unwrap_or(board.is_some());
    if let Some(generation) = board.and_then(|board| board.touched_at).filter(|&at| at < header.generation.0) {
        let warning = format!("from generation {generation} it was run against a dead side, not on the infinite plane");
        header.note(Kind::Comment, &format!("Warning: {warning}."));
        header.warn(warning);
    }
}
