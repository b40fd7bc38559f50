//! The state that the worker publishes, which is all that the panels know of the editor.

use std::path::Path;

use teralife_core::{Coord, Rule, text::printable};
use teralife_formats::rule_search::RuleSearch;
use teralife_sim::Summary;

use crate::editor::{Document, Editor, Lifted, Pace, Tools, short_name};

#[derive(Clone)]
pub struct Status {
    pub board: Summary,
    pub document: Document,
    pub tools: Tools,
    pub pace: Pace,
    /// Whether a new card is being checked, in which case the CPU steps the board.
    pub is_checking_card: bool,
    /// Whether the board is being run until it settles.
    pub is_settling: bool,
    /// A running total of stepped generations, from which the speed is measured.
    pub stepped: u64,
    pub recorded_frames: Option<u64>,
}

impl Status {
    pub fn of(editor: &Editor) -> Self {
        Self {
            board: editor.simulation.summary(),
            document: editor.document.clone(),
            tools: editor.tools.clone(),
            pace: editor.pace,
            is_checking_card: false,
            is_settling: false,
            stepped: 0,
            recorded_frames: None,
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.document.is_unsaved(self.board.edits, &self.board.spec)
    }

    /// Whether the cells or the notes have unsaved edits. A change of rule or edges alone does not count.
    pub fn has_unsaved_edits(&self) -> bool {
        self.document.has_unsaved(self.board.edits)
    }

    pub fn rule_search(&self) -> RuleSearch {
        self.document.rule_search(self.board.spec.rule)
    }

    pub fn drawing_state(&self) -> u8 {
        self.tools.drawing_state(&self.board.spec.rule)
    }

    pub fn lifted(&self) -> Option<&Lifted> {
        self.tools.lifted_at(self.document.revision)
    }

    pub fn is_on_board(&self, cell: Coord) -> bool {
        self.board.spec.reach().has(cell)
    }

    pub fn engine_name(&self) -> String {
        format!("{}: {}", self.board.engine.kind, self.board.engine.method)
    }

    /// Whether a graphics device has generations waiting to be stepped.
    pub fn keeps_device_busy(&self) -> bool {
        self.board.engine.adapter.is_some() && self.pace.wait().is_some_and(|wait| wait.is_zero())
    }

    /// Whether the board is a soup that comes back from its seed.
    pub fn is_plain_soup(&self) -> bool {
        self.board.origin.seed().is_some() && self.board.origin.pattern.is_none() && !self.has_unsaved_edits()
    }

    /// The rule that the floating paste is meant for, if the board runs another.
    pub fn rule_on_offer(&self) -> Option<Rule> {
        self.tools.floating.as_ref()?.rule.filter(|&rule| rule != self.board.spec.rule)
    }

    pub fn title(&self) -> String {
        let file = self.document.file.as_ref().map(|(path, _)| short_name(path));
        let name = file.or_else(|| self.board.origin.notes.name.clone());
        let name =
            name.or_else(|| Some(printable(Path::new(self.document.source.as_ref()?.name()).file_name()?.to_str()?)));
        let name = name.unwrap_or_else(|| if self.board.origin.seed().is_some() { "Soup" } else { "Untitled" }.into());
        format!(
            "{}{name:.80} [{:.40}] - Teralife",
            if self.is_unsaved() { "*" } else { "" },
            self.board.spec.rule.to_string()
        )
    }
}
