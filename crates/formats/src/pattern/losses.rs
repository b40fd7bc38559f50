//! Finds what a save would lose, and refuses a save that could not be read back.

use std::{fmt, path::Path};

use teralife_core::{Rule, text::grouped};

use super::{
    Encoding, Format, Pattern,
    notes::{MAX_CHARACTERS, MAX_COMMENTS},
    picture,
};
use crate::{Error, Result, safe_file};

/// Something in a file that reading drops, so that a save in any format lacks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unkept {
    CellsOffBoard,
    LateComments,
    LongComments,
    ControlCharacters,
    NegativeGeneration,
    Timeline,
    UnusedBlocks,
    McellSettings,
    Colours,
    RestOfArchive,
}

impl fmt::Display for Unkept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CellsOffBoard => f.write_str("the cells that did not fit the board"),
            Self::LateComments => write!(f, "the comments after the first {} lines", grouped(MAX_COMMENTS as u64)),
            Self::LongComments => write!(f, "the ends of comments over {} characters", grouped(MAX_CHARACTERS as u64)),
            Self::ControlCharacters => f.write_str("the control characters in comments"),
            Self::NegativeGeneration => f.write_str("the negative generation"),
            Self::Timeline => f.write_str("the timeline's other frames"),
            Self::UnusedBlocks => f.write_str("the #B blocks, which nothing uses"),
            Self::McellSettings => f.write_str("MCell's settings, such as its speed and colours"),
            Self::Colours => f.write_str("the picture's colours"),
            Self::RestOfArchive => f.write_str("the archive's other files"),
        }
    }
}

impl Encoding {
    fn lacks(self, what: &str) -> String {
        format!("the {} format does not keep {what}", self.format)
    }

    fn rule_loss(self, rule: &Rule) -> Option<String> {
        let is_lost = matches!(self.format, Format::Cells | Format::Png) && *rule != Rule::default();
        is_lost.then(|| self.lacks(&format!("the rule, {rule} (rle and tlife do)")))
    }

    /// A sentence for each thing that is dropped in saving a board that has this rule and came from `source`.
    pub fn losses(self, rule: &Rule, source: Option<&Pattern>) -> Vec<String> {
        let from_source = source.into_iter().flat_map(|source| self.losses_from(source, rule));
        self.rule_loss(rule).into_iter().chain(from_source).collect()
    }

    fn losses_from(self, source: &Pattern, rule: &Rule) -> Vec<String> {
        let header = &source.header;
        let is_partial = !self.format.holds_whole_board();
        let lacked = [
            (is_partial && header.rule.as_ref().is_some_and(|rule| rule.contains(':')), "the board's size and edges"),
            (is_partial && header.generation.0 != 0, "the generation"),
            (
                self.format == Format::Cells && header.origin.is_some() && !header.is_placed_by_grid,
                "the pattern's position",
            ),
            (self.drops_table_of(source, rule), "the rule's table"),
        ];
        let lacked = lacked.into_iter().filter(|&(is_lacked, _)| is_lacked);
        let mut losses: Vec<_> = lacked.map(|(_, what)| self.lacks(&format!("{what} (rle and tlife do)"))).collect();
        if header.rule_file.is_some() && header.rule_file.as_deref() != rule.file_text() {
            losses.push(format!("saving drops the file's rule table, which {rule} does not use"));
        }
        if u16::from(source.highest_state) >= rule.states() {
            losses.push(format!("saving drops the states that {rule} lacks"));
        }
        losses.extend(header.unkept.iter().map(|unkept| format!("saving drops {unkept}")));
        losses
    }

    /// Whether the rule's table came with `source`, and the format has no place for it.
    pub fn drops_table_of(self, source: &Pattern, rule: &Rule) -> bool {
        let is_its_table = source.header.rule_file.as_deref().is_some_and(|file| rule.file_text() == Some(file));
        is_its_table && !matches!(self.format, Format::Rle | Format::Snapshot)
    }

    /// Refuses a save at `path` that would replace the file that `source` was read from and lose some of its contents.
    pub fn check_replacing(self, path: &Path, rule: &Rule, source: &Pattern, source_path: &Path) -> Result<()> {
        let rule_loss = self.rule_loss(rule).filter(|_| source.header.rule.is_some());
        let losses: Vec<_> = rule_loss.into_iter().chain(self.losses_from(source, rule)).collect();
        if losses.is_empty() || !safe_file::is_same(path, source_path) {
            return Ok(());
        }
        Err(Error::WouldLose { path: path.into(), losses })
    }

    /// Refuses a board whose states the format would lose, or whose file would not be read back as it is.
    pub fn check(self, rule: &Rule, width: u64) -> Result<()> {
        if rule.states() > 2 && !self.format.holds_many_states() {
            return Err(Error::FormatLacksStates { format: self.format, rule: *rule });
        }
        let namesake = rule.file_text().and_then(|_| Rule::known_without_files(&rule.to_string()));
        if matches!(self.format, Format::Macrocell | Format::Life106)
            && let Some(namesake) = namesake.filter(|namesake| namesake.lookup().is_none())
        {
            return Err(Error::FormatLacksTable { format: self.format, rule: *rule, namesake: namesake.to_string() });
        }
        if self.format == Format::Png && width > picture::MAX_WIDTH.into() {
            return Err(Error::TooWideForPng { width, most: picture::MAX_WIDTH });
        }
        Ok(())
    }
}
