//! Unsaved work, kept in a folder against a crash.
//!
//! The file `draft` is JSON in zstd with a checksum: a starting state and the journal's entries since then. A small
//! board, or one that is held in a quadtree, starts from a snapshot of itself. A large board starts from its soup's
//! seed or its pattern, so that the cost of keeping an edit depends on the edit's size and not on the board's.

mod steps;
mod walls;

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use steps::{Fill, Step, StoredSpec};
use teralife_core::{Extent, Generation, Progress};
use teralife_formats::{Encoding, Error as FileError, Notes, Pattern, safe_file};
use teralife_sim::{EditMark, InitialState, Simulation};

use super::{Editor, Effect, storable_path};
use crate::{Error, Result};

const FILE: &str = "draft";
const VERSION: u32 = 3;
/// A board whose frame has at most this many cells is saved as a snapshot.
const SMALL: u64 = 1 << 26;

#[derive(Serialize, Deserialize)]
struct Draft {
    version: u32,
    #[serde(rename = "law")]
    spec: StoredSpec,
    generation: u64,
    soup: Option<Fill>,
    /// The name of the starting pattern's file, which lies beside the draft.
    pattern: Option<String>,
    steps: Vec<Step>,
    /// The file that Save writes.
    file: Option<PathBuf>,
    /// The board's notes. Where a draft has none, the pattern's notes are used.
    #[serde(default)]
    notes: Option<Notes>,
}

/// When the folder's draft was written, if it has one.
pub fn written_at(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder.join(FILE)).and_then(|metadata| metadata.modified()).ok()
}

/// Replaces the folder's draft, whole or not at all.
pub fn write(editor: &mut Editor, folder: &Path, progress: &Progress) -> Result<()> {
    let simulation = &mut editor.simulation;
    let mut start = simulation.timeline().origin().clone();
    let is_large = simulation.cells().tree_nodes().is_none() && simulation.cells().frame().cells() > SMALL;
    let (entries, running) = simulation.timeline().since_origin();
    let has_frame = Extent::covering(start.bounds).is_ok();
    let steps = match (is_large && has_frame).then(|| steps::steps_of(start.spec, entries)).flatten() {
        Some(steps) => steps.into_iter().chain([Step::Run(running)]).collect(),
        None => {
            let snapshot = simulation.with_contents(None, progress, |contents| Pattern::spooled(contents, progress))?;
            start = InitialState::of_snapshot(simulation.spec(), simulation.generation(), snapshot);
            // The pattern itself says where its cells are, and they may be further apart than a frame can be.
            start.bounds = start.spec.bounds();
            Vec::new()
        }
    };
    let pattern = start.pattern.as_ref().map(|pattern| format!("pattern-{:016x}", pattern.id));
    if let Some((pattern, path)) = start.pattern.as_ref().zip(pattern.as_ref().map(|name| folder.join(name)))
        && !path.exists()
    {
        safe_file::write(&path, |stream| pattern.copy_to(stream))?;
    }
    let soup = start.soup.map(|(soup, patch)| Fill::new(soup, patch.within(start.bounds)));
    let draft = Draft {
        version: VERSION,
        spec: StoredSpec::new(start.spec, start.bounds),
        generation: start.generation.0,
        soup,
        pattern,
        steps,
        notes: Some((*start.notes).clone()),
        file: editor.document.file.as_ref().and_then(|(path, _)| storable_path(path)),
    };
    safe_file::write(&folder.join(FILE), |stream| {
        let mut packed = zstd::Encoder::new(stream, 1)?;
        packed.include_checksum(true)?;
        let mut packed = io::BufWriter::new(packed);
        serde_json::to_writer(&mut packed, &draft).map_err(io::Error::from)?;
        Ok(packed.into_inner().map_err(io::IntoInnerError::into_error)?.finish().map(drop)?)
    })?;
    for name in fs::read_dir(folder)?.flatten().filter_map(|entry| entry.file_name().into_string().ok()) {
        if name.starts_with("pattern-") && Some(&name) != draft.pattern.as_ref() {
            fs::remove_file(folder.join(name))?;
        }
    }
    Ok(())
}

/// Puts the folder's draft in place of the editor's board.
pub fn restore(editor: &mut Editor, folder: &Path, progress: &Progress) -> Result<()> {
    let path = folder.join(FILE);
    let read = || Ok(serde_json::from_slice(&zstd::decode_all(fs::File::open(&path)?)?)?);
    let draft: Draft = read().map_err(|cause| FileError::Io(cause).in_file("read", &path))?;
    if draft.version > VERSION {
        return Err(Error::NewerDraft);
    }
    let pattern = draft.pattern.map(|name| Pattern::open(&folder.join(name), progress)?.private()).transpose()?;
    let spec = draft.spec.spec_within_walls()?;
    let frame = draft.spec.frame()?;
    let generation = Generation(draft.generation);
    let soup = draft.soup.map(|fill| fill.soup_in(frame));
    let mut start = InitialState {
        bounds: frame.bounds(),
        generation,
        soup,
        edits: EditMark::fresh(),
        ..InitialState::empty(spec)
    };
    if let Some(mut pattern) = pattern {
        if draft.version < 3 && spec.rule.births_from_nothing() {
            // The first release took the cells of any file for true states, as they are on a board that it saved.
            pattern.header.rule = Some(format!("{}{}", spec.rule, spec.suffix()));
            pattern.header.background.cells = false;
        }
        start.bounds = spec.enlarged(start.bounds, pattern.bounds);
        start = start.with_pattern(pattern);
    }
    start.notes = draft.notes.map_or(start.notes, Into::into);
    let mut simulation = Simulation::load(editor.simulation.config().clone(), start, progress)?;
    steps::replay(&mut simulation, &draft.spec, draft.steps, progress)?;
    editor.take_up(simulation);
    editor.document.source = draft.file.as_ref().and_then(|path| Pattern::open(path, progress).ok()).map(Into::into);
    editor.document.file =
        draft.file.and_then(|path| Encoding::for_path(&path, None).ok().map(|encoding| (path, encoding)));
    editor.effects.push(Effect::Restored);
    Ok(())
}
