//! Unsaved work, kept in a folder against a crash.
//!
//! `draft` is zstd, with its checksum, around JSON: a starting state and the deeds since. A small board starts
//! from a snapshot of itself. A large one starts from its soup's seed or its pattern, so that keeping an edit
//! costs what the edit is and not what the board is.

use std::{fs, io, path::Path, sync::Arc, time::SystemTime};

use serde::{Deserialize, Serialize};

use super::{Edit, Editor, Effect, History, Recipe, journal::Deed, patch::Patch};
use crate::{
    engine::{SLICE, Spec},
    error::{Error, Result},
    grid::{Area, Blend, Cell, Edges, Generation, Size, Soup, Symmetry, Turn},
    pattern::Pattern,
    progress::Progress,
    safe_file,
};

const FILE: &str = "draft";
const VERSION: u32 = 1;
/// The most cells that are saved whole.
const SMALL: u64 = 1 << 26;

#[derive(Serialize, Deserialize)]
struct Law {
    width: u32,
    height: u32,
    wrap: bool,
    rule: String,
}

#[derive(Serialize, Deserialize)]
struct Fill {
    area: Area,
    /// The bits of the `f64`, which a decimal might not give back.
    density: u64,
    seed: u64,
    symmetry: Symmetry,
}

#[derive(Serialize, Deserialize)]
enum Step {
    Run(u64),
    Put(Vec<Patch>, Blend),
    Fill(Fill),
    ClearOutside(Area),
    Turn(Area, Turn, Cell),
    Scatter(u64, u64),
    Respec(Law),
}

#[derive(Serialize, Deserialize)]
struct Draft {
    version: u32,
    law: Law,
    generation: u64,
    soup: Option<Fill>,
    /// A file beside the draft.
    pattern: Option<String>,
    steps: Vec<Step>,
}

impl Law {
    fn new(Spec { size, edges, rule }: Spec) -> Self {
        Self { width: size.width(), height: size.height(), wrap: edges == Edges::Wrap, rule: rule.to_string() }
    }

    fn spec(&self) -> Result<Spec> {
        let edges = if self.wrap { Edges::Wrap } else { Edges::Dead };
        Ok(Spec { size: Size::new(self.width.into(), self.height.into())?, edges, rule: self.rule.parse()? })
    }
}

impl Fill {
    fn new(soup: Soup, area: Area) -> Self {
        Self { area, density: soup.density.to_bits(), seed: soup.seed, symmetry: soup.symmetry }
    }

    fn soup(&self) -> Soup {
        Soup::new(f64::from_bits(self.density), self.seed).with_symmetry(self.symmetry)
    }
}

impl Step {
    fn new(deed: &Deed) -> Option<Self> {
        Some(match deed {
            &Deed::Run(length) => Self::Run(length),
            Deed::Edit { edit, .. } => match (**edit).clone() {
                Edit::Put(patches, blend) => Self::Put(patches, blend),
                Edit::Fill(area, soup) => Self::Fill(Fill::new(soup, area)),
                Edit::ClearOutside(area) => Self::ClearOutside(area),
                Edit::Turn(area, turn, to) => Self::Turn(area, turn, to),
                Edit::Scatter(count, seed) => Self::Scatter(count, seed),
                Edit::Respec(spec) => Self::Respec(Law::new(spec)),
                Edit::Restart(_) => return None,
            },
        })
    }

    fn replay(self, history: &mut History, last: Generation, progress: &Progress) -> Result<()> {
        history.close_entry();
        let edit = match self {
            Self::Run(mut left) => {
                while left > 0 {
                    progress.report(history.board().generation.0, last.0)?;
                    left -= history.advance(left, SLICE)?;
                }
                return Ok(());
            }
            Self::Put(patches, blend) => Edit::Put(patches, blend),
            Self::Fill(fill) => Edit::Fill(fill.area, fill.soup()),
            Self::ClearOutside(area) => Edit::ClearOutside(area),
            Self::Turn(area, turn, to) => Edit::Turn(area, turn, to),
            Self::Scatter(count, seed) => Edit::Scatter(count, seed),
            Self::Respec(law) => Edit::Respec(law.spec()?),
        };
        history.edit(edit)
    }
}

/// When the folder's draft was written, if it has one.
pub fn written_at(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder.join(FILE)).and_then(|metadata| metadata.modified()).ok()
}

/// Replaces the folder's draft, whole or not at all.
pub fn write(history: &History, folder: &Path, progress: &Progress) -> Result<()> {
    let (board, mut start, mut steps) = (history.board(), history.origin().clone(), Vec::new());
    if board.spec().size.cells() <= SMALL {
        let snapshot = history.with_contents(None, |contents| Pattern::spooled(contents, progress))?;
        start =
            Recipe { generation: board.generation, pattern: Some(Arc::new(snapshot)), ..Recipe::empty(board.spec()) };
    } else {
        let (deeds, running) = history.since_origin();
        steps.extend(deeds.filter_map(Step::new).chain([Step::Run(running)]));
    }
    let pattern = start.pattern.as_ref().map(|pattern| format!("pattern-{:016x}", pattern.id));
    if let Some((pattern, path)) = start.pattern.as_ref().zip(pattern.as_ref().map(|name| folder.join(name)))
        && !path.exists()
    {
        safe_file::write(&path, |stream| pattern.copy_to(stream))?;
    }
    let soup = start.soup.map(|(soup, area)| Fill::new(soup, area));
    let draft =
        Draft { version: VERSION, law: Law::new(start.spec), generation: start.generation.0, soup, pattern, steps };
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
    let draft: Draft = read().map_err(|cause| Error::Io(cause).in_file("read", &path))?;
    if draft.version > VERSION {
        return Err(Error::Refused(
            "those edits were kept by a newer Teralife, which is needed to restore them".into(),
        ));
    }
    let pattern = draft.pattern.map(|name| Pattern::open(&folder.join(name), progress)?.private()).transpose()?;
    let (spec, generation, soup) =
        (draft.law.spec()?, Generation(draft.generation), draft.soup.map(|fill| (fill.soup(), fill.area)));
    let start = Recipe { spec, generation, soup, pattern: pattern.map(Arc::new) };
    let last = draft
        .steps
        .iter()
        .fold(generation, |reached, step| if let &Step::Run(length) = step { reached.plus(length) } else { reached });
    let mut history = History::new(editor.history.setup.clone(), start, editor.history.budget(), progress)?;
    draft.steps.into_iter().try_for_each(|step| step.replay(&mut history, last, progress))?;
    editor.take_up(history);
    editor.unsaved = true;
    editor.effects.push(Effect::Restored);
    Ok(())
}
