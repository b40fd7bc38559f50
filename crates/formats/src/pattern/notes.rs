//! A pattern's name, author and comments.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use teralife_core::text::printable;

use super::{losses::Unkept, own_notes};

pub(super) const MAX_COMMENTS: usize = 10_000;
pub(super) const MAX_CHARACTERS: usize = 4096;

/// A pattern's name, author and comments. `Notes::add` makes each of them one printable line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Name,
    Author,
    Comment,
}

impl Notes {
    /// Makes notes from what a user typed into a form. Each line of `comments` is one comment.
    ///
    /// # Errors
    /// If a file could not keep the notes exactly as they were typed.
    pub fn typed(name: &str, author: &str, comments: &str) -> Result<Self, String> {
        let labelled =
            [(Kind::Name, name), (Kind::Author, author)].into_iter().filter(|(_, text)| !text.trim().is_empty());
        let mut notes = Self::default();
        for (kind, text) in labelled.chain(comments.trim_end().lines().map(|line| (Kind::Comment, line))) {
            match notes.add(kind, text) {
                None => {}
                Some(Unkept::LateComments) => return Err(format!("there can be at most {MAX_COMMENTS} lines")),
                Some(Unkept::LongComments) => {
                    return Err(format!("a line can have at most {MAX_CHARACTERS} characters"));
                }
                Some(_) => return Err("a line cannot have control characters".into()),
            }
        }
        Ok(notes)
    }

    /// Adds a note, and returns what was lost of its text, if anything. A second name or author becomes a comment.
    pub(super) fn add(&mut self, kind: Kind, whole: &str) -> Option<Unkept> {
        let whole = whole.trim_end();
        let start = whole.char_indices().nth(MAX_CHARACTERS).map_or(whole, |(end, _)| &whole[..end]);
        let text = printable(start);
        let is_changed = text != start.replace('\t', " ");
        let text = text.trim_end().to_owned();
        let own = self.comments.iter().take(own_notes::MOST).filter(|line| line.starts_with(own_notes::PREFIX)).count();
        match kind {
            Kind::Name if self.name.is_none() && !text.is_empty() => self.name = Some(text.trim().into()),
            Kind::Author if self.author.is_none() && !text.is_empty() => self.author = Some(text.trim().into()),
            _ if self.comments.len() < MAX_COMMENTS + own => self.comments.push(text),
            _ => return Some(Unkept::LateComments),
        }
        if start.len() < whole.len() {
            Some(Unkept::LongComments)
        } else {
            is_changed.then_some(Unkept::ControlCharacters)
        }
    }

    /// Tells a comment's kind by a leading `Name:` or `Author:`, and gives the text without that label.
    pub(super) fn unlabelled<'a>(&self, text: &'a str) -> (Kind, &'a str) {
        let after = |label: &str| {
            text.trim_start().split_at_checked(label.len()).filter(|(start, _)| start.eq_ignore_ascii_case(label))
        };
        match (after("Name:"), after("Author:")) {
            (Some((_, name)), _) if self.name.is_none() => (Kind::Name, name.trim_start()),
            (_, Some((_, author))) if self.author.is_none() => (Kind::Author, author.trim_start()),
            _ => (Kind::Comment, text.strip_prefix(' ').unwrap_or(text)),
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (Kind, &String)> {
        let name = self.name.iter().map(|name| (Kind::Name, name));
        let author = self.author.iter().map(|a| (Kind::Author, a));
        name.chain(author).chain(self.comments.iter().map(|comment| (Kind::Comment, comment)))
    }

    /// A copy of the notes passed through `add`, for notes whose fields were set directly.
    pub(super) fn cleaned(&self) -> Self {
        let mut clean = Self::default();
        for (kind, text) in self.lines() {
            clean.add(kind, text);
        }
        clean
    }

    /// Writes each note on a line. `prefixes` holds the prefix for the name, for the author and for a comment.
    pub(super) fn write(&self, out: &mut dyn Write, prefixes: [&str; 3]) -> io::Result<()> {
        self.cleaned()
            .lines()
            .try_for_each(|(kind, text)| writeln!(out, "{}", [prefixes[kind as usize], text].concat().trim_end()))
    }
}
