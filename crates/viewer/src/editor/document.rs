//! The board as a document: its file, its notes, its first generation, and whether it has been saved.

use std::path::{Path, PathBuf};

use teralife_core::{engine::Spec, grid::Generation, progress::Progress};
use teralife_formats::pattern::{Encoding, Format, Notes, Pattern};
use teralife_sim::simulation::{Edit, EditMark, InitialState};

use super::{Editor, Effect, next_revision, short_name};
use crate::Result;

/// The board as it was opened or last saved.
pub(super) struct Saved {
    edits: EditMark,
    spec: Spec,
}

impl Saved {
    pub(super) fn unedited(spec: Spec) -> Self {
        Self { edits: EditMark::NONE, spec }
    }
}

impl Editor {
    /// Whether the cells or the notes have edits that no file has. A soup comes back from its seed, so it is none.
    pub fn has_unsaved_edits(&self) -> bool {
        let edits = self.simulation.history().edits();
        edits != self.saved.edits && (edits != EditMark::NONE || self.file.is_some())
    }

    /// The same, or the board's file has another rule or other edges.
    pub fn is_unsaved(&self) -> bool {
        self.has_unsaved_edits() || self.file.is_some() && !self.spec().steps_like(&self.saved.spec)
    }

    pub fn mark_saved(&mut self) {
        self.saved = Saved { edits: self.simulation.history().edits(), spec: self.spec() };
    }

    /// Lets Save write back to a file, unless that would change its format or paint over a picture.
    pub fn came_from(&mut self, path: &Path, format: Format) {
        let encoding =
            Encoding::for_path(path, None).ok().filter(|found| found.format == format && format != Format::Png);
        if path != Path::new("-") {
            self.file = encoding.map(|encoding| (path.to_owned(), encoding));
            self.effects.push(Effect::Used(path.to_owned()));
        }
    }

    pub(super) fn save(&mut self, path: PathBuf, encoding: Encoding, progress: &Progress) -> Result<()> {
        self.simulation.with_contents(None, progress, |contents| contents.save(&path, encoding, progress))?;
        self.notify(format!("saved {}", short_name(&path)));
        self.source = None;
        self.effects.push(Effect::Used(path.clone()));
        self.file = Some((path, encoding));
        self.mark_saved();
        Ok(())
    }

    pub(super) fn set_notes(&mut self, notes: Notes) {
        if notes != *self.simulation.history().origin().notes {
            self.simulation.set_notes(notes);
            self.last_edit = next_revision();
        }
    }

    /// Makes the present cells the start of the timeline, at this generation.
    pub(super) fn set_generation(&mut self, generation: Generation, progress: &Progress) -> Result<()> {
        self.pace.stop();
        let snapshot =
            self.simulation.with_contents(None, progress, |contents| Pattern::spooled(contents, progress))?;
        let start = InitialState::of_snapshot(self.spec(), generation, snapshot);
        self.simulation.edit(Edit::Restart(InitialState { edits: EditMark::fresh(), ..start }), progress)?;
        self.changed();
        self.begin_era();
        self.last_edit = self.revision;
        Ok(())
    }
}
