//! What a file says apart from its cells.

use std::collections::BTreeSet;

use teralife_core::{
    grid::{Bounds, Coord, Generation},
    rule::Rule,
};

use super::{Notes, losses::Unkept, notes::Kind, text::Text};
use crate::Result;

#[derive(Clone, Debug, Default)]
pub struct Header {
    pub notes: Notes,
    /// As written, with any suffix. It may be one that is not supported.
    pub rule: Option<String>,
    /// Another rule than Life that the text names, where no header says whether that is the pattern's.
    pub mentioned_rule: Option<String>,
    pub generation: Generation,
    /// Of the soup that the board grew from.
    pub seed: Option<u64>,
    pub warnings: Vec<String>,
    /// Where the reader's (0, 0) belongs. Without it the pattern is centred.
    pub(super) origin: Option<Coord>,
    /// The box that the file claims.
    pub(super) declared: (u64, u64),
    /// Whether the origin was worked out from a bounded grid, so that the file itself gives no position.
    pub(super) is_placed_by_grid: bool,
    /// The `.rule` file that comes with the pattern.
    pub rule_file: Option<String>,
    /// What the file holds and a board does not.
    pub(super) unkept: BTreeSet<Unkept>,
}

impl Header {
    pub(super) fn set_rule(&mut self, text: &str) {
        let (name, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
        self.rule = Some(format!("{}{}", name.trim(), suffix.trim_end())).filter(|rule| !rule.is_empty());
    }

    /// `number` is a part of `line`, the line that was read last.
    pub(super) fn set_generation(&mut self, text: &Text, line: &str, number: &str) -> Result<()> {
        let digits = number.trim().replace(',', "");
        let count = digits.strip_prefix('-').unwrap_or(&digits).parse();
        let count = count.map_err(|_| text.expected("a generation below 2^64", line, number))?;
        if digits.starts_with('-') && count > 0 {
            self.warn(format!("its generation is -{count}, and counting starts from 0"));
            self.unkept.insert(Unkept::NegativeGeneration);
        } else {
            self.generation = Generation(count);
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        // A file could otherwise give one a line.
        if self.warnings.len() < 8 {
            self.warnings.push(warning.into());
        }
    }

    pub(super) fn note(&mut self, kind: Kind, text: &str) {
        self.unkept.extend(self.notes.add(kind, text));
    }

    /// For formats with one kind of comment, in which a name and an author are marked by a word.
    pub(super) fn note_labelled(&mut self, text: &str) {
        let (kind, text) = self.notes.unlabelled(text);
        self.note(kind, text);
    }

    /// Where the reader's (0, 0) belongs, given the box of the cells that it has read.
    pub(super) fn origin_for(&self, cells: Option<Bounds>) -> Coord {
        self.origin.unwrap_or_else(|| {
            let end = cells.map_or(Coord::default(), Bounds::end);
            let corner = Bounds::centred(self.declared.0.max(end.x as u64), self.declared.1.max(end.y as u64)).corner();
            // Golly starts it at (0, 0), and a move by an odd number of cells would turn its triangles over.
            let rule = self.rule.as_deref().and_then(Rule::known_without_files);
            let is_triangular = rule.is_some_and(|rule| rule.is_triangular());
            if is_triangular { Coord::new(corner.x & !1, corner.y & !1) } else { corner }
        })
    }
}
