//! What the panels know of the editor, which is on another thread.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use teralife_core::{
    engine::Spec,
    grid::{Bounds, Generation},
    rule::Rule,
    text::printable,
};
use teralife_formats::{
    pattern::{Encoding, Notes, Pattern},
    rule_search::RuleSearch,
};

use crate::editor::{Editor, Floating, Lifted, Pace, PasteMode, Until};

#[derive(Clone)]
pub struct Status {
    pub spec: Spec,
    pub generation: Generation,
    /// It changes with the cells.
    pub revision: u64,
    /// The generations that can be rewound to.
    pub span: (Generation, Generation),
    pub pace: Pace,
    pub until: Until,
    pub selection: Option<Bounds>,
    pub floating: Option<Floating>,
    pub lifted: Option<Lifted>,
    pub paste_mode: PasteMode,
    pub brush: u32,
    pub drawing_state: u8,
    pub can_undo: bool,
    pub can_redo: bool,
    pub unsaved: bool,
    /// Whether more than the rule and the edges is unsaved.
    pub has_unsaved_edits: bool,
    pub notes: Arc<Notes>,
    pub file: Option<(PathBuf, Encoding)>,
    pub seed: Option<u64>,
    pub pattern: Option<Arc<Pattern>>,
    /// The file as it was opened, if it has not been saved since.
    pub source: Option<Arc<Pattern>>,
    pub rule_search: RuleSearch,
    pub engine: String,
    pub is_on_gpu: bool,
    /// The CPU steps the board while a new card is checked.
    pub is_checking_card: bool,
    pub history_bytes: u64,
    /// A running total of generations, for the speed.
    pub stepped: u64,
    pub recorded_frames: Option<u64>,
}

impl Status {
    pub fn of(editor: &Editor) -> Self {
        let history = editor.simulation.history();
        let origin = history.origin();
        let engine = editor.simulation.engine_info();
        Self {
            spec: editor.spec(),
            generation: editor.generation(),
            revision: editor.revision,
            span: history.span(),
            pace: editor.pace,
            until: editor.until,
            selection: editor.selection,
            floating: editor.floating.clone(),
            lifted: editor.lifted().cloned(),
            paste_mode: editor.paste_mode,
            brush: editor.brush,
            drawing_state: editor.drawing_state(),
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            unsaved: editor.is_unsaved(),
            has_unsaved_edits: editor.has_unsaved_edits(),
            notes: origin.notes.clone(),
            file: editor.file.clone(),
            seed: origin.seed(),
            pattern: origin.pattern.clone(),
            source: editor.source.clone(),
            rule_search: editor.rule_search(),
            engine: format!("{}: {}", engine.kind, engine.method),
            is_on_gpu: engine.adapter.is_some(),
            is_checking_card: false,
            history_bytes: history.bytes(),
            stepped: 0,
            recorded_frames: None,
        }
    }

    /// Whether a graphics device has generations waiting to be stepped.
    pub fn keeps_device_busy(&self) -> bool {
        self.is_on_gpu && self.pace.wait().is_some_and(|wait| wait.is_zero())
    }

    /// Whether the board is a soup that comes back from its seed.
    pub fn is_plain_soup(&self) -> bool {
        self.seed.is_some() && self.pattern.is_none() && !self.has_unsaved_edits
    }

    /// The rule that the floating paste is meant for, if the board runs another.
    pub fn rule_on_offer(&self) -> Option<Rule> {
        self.floating.as_ref()?.rule.filter(|&rule| rule != self.spec.rule)
    }

    pub fn title(&self) -> String {
        let file = self.file.as_ref().and_then(|(path, _)| Some(printable(&path.file_name()?.to_string_lossy())));
        let name = file.or_else(|| self.notes.name.clone());
        let name = name.or_else(|| Some(printable(Path::new(self.source.as_ref()?.name()).file_name()?.to_str()?)));
        let name = name.unwrap_or_else(|| if self.seed.is_some() { "Soup" } else { "Untitled" }.into());
        format!("{}{name:.80} [{:.40}] - Teralife", if self.unsaved { "*" } else { "" }, self.spec.rule.to_string())
    }
}
