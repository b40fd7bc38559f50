//! The board as a document: its file, its notes, its first generation, and whether it has been saved.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use teralife_core::{Generation, Progress, Rule, Spec};
use teralife_formats::{Encoding, Format, Notes, Pattern, rule_search::RuleSearch, safe_file};
use teralife_sim::{Edit, EditMark, InitialState, Simulation};

use super::{Editor, Effect, next_revision, short_name};
use crate::Result;

#[derive(Clone)]
pub struct Document {
    /// The file that Save writes.
    pub file: Option<(PathBuf, Encoding)>,
    /// The file as it was opened, until the board has been saved or started over.
    pub source: Option<Arc<Pattern>>,
    /// Where rule tables are looked for, beyond the usual places.
    pub rule_folders: Vec<PathBuf>,
    /// A number that changes with the cells, and is never used twice.
    pub revision: u64,
    /// A number that changes when the board starts over or jumps in time, so that the activity and the plot do not join
    /// the cells to those seen before.
    pub era: u64,
    /// The revision that an edit, and not a run, last made.
    pub last_edit: u64,
    /// The edits and the spec that the board had when it was opened or last saved.
    saved_edits: EditMark,
    saved_spec: Spec,
}

impl Document {
    pub(super) fn new(simulation: &Simulation, rule_folders: Vec<PathBuf>) -> Self {
        Self {
            file: None,
            source: simulation.timeline().origin().pattern.clone(),
            rule_folders,
            revision: next_revision(),
            era: next_revision(),
            last_edit: 0,
            saved_edits: EditMark::NONE,
            saved_spec: simulation.spec(),
        }
    }

    /// Whether the cells or the notes have edits that no file has. A soup that comes back from its seed is no edit.
    pub fn has_unsaved(&self, edits: EditMark) -> bool {
        edits != self.saved_edits && (edits != EditMark::NONE || self.file.is_some())
    }

    /// Whether there are unsaved edits, or the board's file has another rule or other edges.
    pub fn is_unsaved(&self, edits: EditMark, spec: &Spec) -> bool {
        self.has_unsaved(edits) || self.file.is_some() && !spec.steps_like(&self.saved_spec)
    }

    /// Says where to look for a rule that the user names. The `present` rule is found by name, wherever it came from.
    pub fn rule_search(&self, present: Rule) -> RuleSearch {
        let beside = self.file.as_ref().map(|(path, _)| safe_file::folder_of(path).into());
        RuleSearch { own: Some(present), beside, folders: self.rule_folders.clone() }
    }
}

impl Editor {
    pub fn is_unsaved(&self) -> bool {
        self.document.is_unsaved(self.simulation.timeline().edits(), &self.spec())
    }

    pub fn mark_saved(&mut self) {
        self.document.saved_edits = self.simulation.timeline().edits();
        self.document.saved_spec = self.spec();
    }

    /// Lets Save write back to the opened file, unless that would change the file's format or paint over a picture.
    pub fn came_from(&mut self, path: &Path, format: Format) {
        let encoding =
            Encoding::for_path(path, None).ok().filter(|found| found.format == format && format != Format::Png);
        if path != Path::new("-") {
            self.document.file = encoding.map(|encoding| (path.to_owned(), encoding));
            self.effects.push(Effect::Used(path.to_owned()));
        }
    }

    pub(super) fn save(&mut self, path: PathBuf, encoding: Encoding, progress: &Progress) -> Result<()> {
        self.simulation.with_contents(None, progress, |contents| contents.save(&path, encoding, progress))?;
        self.notify(format!("saved {}", short_name(&path)));
        self.document.source = None;
        self.effects.push(Effect::Used(path.clone()));
        self.document.file = Some((path, encoding));
        self.mark_saved();
        Ok(())
    }

    pub(super) fn set_notes(&mut self, notes: Notes) {
        if notes != *self.simulation.timeline().origin().notes {
            self.simulation.set_notes(notes);
            self.document.last_edit = next_revision();
        }
    }

    /// Makes the present cells the start of the timeline, at this generation.
    pub(super) fn set_generation(&mut self, generation: Generation, progress: &Progress) -> Result<()> {
        self.pace.stop();
        let snapshot =
            self.simulation.with_contents(None, progress, |contents| Pattern::spooled(contents, progress))?;
        let start = InitialState::of_snapshot(self.spec(), generation, snapshot);
        self.simulation.edit(Edit::Restart(InitialState { edits: EditMark::fresh(), ..start }), progress)?;
        self.note_edit();
        self.begin_era();
        Ok(())
    }
}
