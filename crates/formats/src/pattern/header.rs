//! What a file says apart from its cells.

use std::collections::BTreeSet;

use teralife_core::{Bounds, Coord, Generation, Rule};

use super::{Notes, losses::Unkept, notes::Kind, text::Text};
use crate::Result;

/// The default is what a file of Golly's means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Background {
    /// Whether the file's cells are those that differ from the background, and not the true states.
    pub cells: bool,
    /// Whether the cells beyond dead sides have the background's state.
    pub outside: bool,
}

impl Background {
    /// What the first release's files mean. They all have `Gen=` or `(teralife)`, unless they are snapshots.
    pub(super) const IGNORED: Self = Self { cells: false, outside: false };
}

impl Default for Background {
    fn default() -> Self {
        Self { cells: true, outside: true }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Header {
    pub notes: Notes,
    /// The rule as the file writes it, with any suffix. The rule may be one that is not supported.
    pub rule: Option<String>,
    /// A rule other than Life that the text mentions. It is set only if no header gives the pattern's rule.
    pub mentioned_rule: Option<String>,
    pub generation: Generation,
    /// The seed of the soup that the board grew from.
    pub seed: Option<u64>,
    /// Whether a side of 0 in the rule's suffix is infinite even under a range rule, where for Golly it is not.
    pub is_endless: bool,
    /// What a bounded board under a rule with B0 takes from the rule's background.
    pub background: Background,
    pub warnings: Vec<String>,
    /// The board position of the reader's (0, 0). Without one, the pattern is centred.
    pub(super) origin: Option<Coord>,
    /// The width and height that the file claims.
    pub(super) declared: (u64, u64),
    /// Whether the origin was worked out from a bounded grid, so that the file itself gives no position.
    pub(super) is_placed_by_grid: bool,
    /// The text of the `.rule` file that comes with the pattern.
    pub rule_file: Option<String>,
    /// The things in the file that a board does not keep.
    pub(super) unkept: BTreeSet<Unkept>,
}

impl Header {
    pub(super) fn set_rule(&mut self, text: &str) {
        let (name, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
        self.rule = Some(format!("{}{}", name.trim(), suffix.trim_end())).filter(|rule| !rule.is_empty());
    }

    /// Parses `number` as the generation. `number` is a slice of `line`, the line that was read last.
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
        // Warnings are capped, since a file could otherwise give one for every line.
        if self.warnings.len() < 8 {
            self.warnings.push(warning.into());
        }
    }

    pub(super) fn note(&mut self, kind: Kind, text: &str) {
        self.unkept.extend(self.notes.add(kind, text));
    }

    /// Adds a comment, which counts as the name or the author if it starts with `Name:` or `Author:`.
    pub(super) fn note_labelled(&mut self, text: &str) {
        let (kind, text) = self.notes.unlabelled(text);
        self.note(kind, text);
    }

    /// The board position of the reader's (0, 0), given the box of the cells that were read.
    pub(super) fn origin_for(&self, cells: Option<Bounds>) -> Coord {
        self.origin.unwrap_or_else(|| {
            let end = cells.map_or(Coord::default(), Bounds::end);
            let corner = Bounds::centred(self.declared.0.max(end.x as u64), self.declared.1.max(end.y as u64)).corner();
            // Golly starts a triangular pattern at (0, 0), and a move by an odd number would turn its triangles over.
            let rule = self.rule.as_deref().and_then(Rule::known_without_files);
            let is_triangular = rule.is_some_and(|rule| rule.is_triangular());
            if is_triangular { Coord::new(corner.x & !1, corner.y & !1) } else { corner }
        })
    }
}
