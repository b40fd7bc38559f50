//! Unsaved work, kept in a folder against a crash.
//!
//! `draft` is zstd, with its checksum, around JSON: a starting state and the journal's entries since. A small board starts
//! from a snapshot of itself. A large one starts from its soup's seed or its pattern, so that keeping an edit
//! costs what the edit is and not what the board is.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use teralife_core::{
    engine::Spec,
    grid::{
        Area, Blend, Boundary, Cell, Coord, Edges, Extent, Generation, Growth, GrowthRecord, Size, Soup, Symmetry,
        Transform,
    },
    progress::Progress,
    rule::{Rule, Suffix},
};
use teralife_formats::{
    Error as FileError,
    pattern::{Encoding, Notes, Pattern},
    rule_search::RuleSearch,
    safe_file,
};
use teralife_sim::{
    Error as SimError,
    simulation::{Edit, EditMark, InitialState, JournalEntry, Patch, Simulation},
};

use super::{Editor, Effect};
use crate::{Error, Result};

const FILE: &str = "draft";
const VERSION: u32 = 2;
/// The most cells that are saved whole.
const SMALL: u64 = 1 << 26;

#[derive(Serialize, Deserialize)]
struct StoredSpec {
    width: u32,
    height: u32,
    /// Version 1 has this and no suffix.
    #[serde(default, skip_serializing)]
    wrap: bool,
    rule: String,
    /// The text of its `.rule` file, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
    origin: Option<[i64; 2]>,
    suffix: Option<String>,
    growth: Option<GrowthRecord>,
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
    AdvanceOutside(Area),
    #[serde(rename = "Turn")]
    Transform(Area, Transform, Cell),
    Scatter(u64, u64),
    #[serde(rename = "Respec")]
    SetSpec(StoredSpec),
    LayOut(StoredSpec),
}

#[derive(Serialize, Deserialize)]
struct Draft {
    version: u32,
    #[serde(rename = "law")]
    spec: StoredSpec,
    generation: u64,
    soup: Option<Fill>,
    /// A file beside the draft.
    pattern: Option<String>,
    steps: Vec<Step>,
    /// The file that Save writes.
    file: Option<PathBuf>,
    /// Without these, the notes are the pattern's.
    #[serde(default)]
    notes: Option<Notes>,
}

impl StoredSpec {
    fn new(spec: Spec) -> Self {
        Self {
            width: spec.size().width(),
            height: spec.size().height(),
            wrap: false,
            rule: spec.rule.to_string(),
            rule_file: spec.rule.file_text().map(String::from),
            origin: Some([spec.extent.origin.x, spec.extent.origin.y]),
            suffix: Some(spec.suffix().to_string()),
            growth: spec.growth.map(|growth| GrowthRecord::new(&growth)),
        }
    }

    fn boundary(&self) -> Result<Boundary> {
        let Some(suffix) = &self.suffix else { return Ok(if self.wrap { Edges::Wrap } else { Edges::Dead }.into()) };
        Ok(Suffix::of_rule(suffix)?.map_or(Edges::Grow.into(), |suffix| suffix.boundary()))
    }

    fn spec(&self) -> Result<Spec> {
        let size = Size::new(self.width.into(), self.height.into())?;
        let rule = match &self.rule_file {
            Some(file) => Rule::of_file_text(Some(&self.rule), file, "its rule")
                .map_err(|cause| Error::Sim(SimError::File(FileError::Pattern { place: FILE.into(), cause })))?,
            None => RuleSearch::default().parse(&self.rule)?,
        };
        let boundary = self.boundary()?;
        let Some([x, y]) = self.origin else { return Ok(Spec::new(size, boundary.topology, rule)) };
        let spec = Spec::bounded(Extent { origin: Coord::new(x, y), size }, boundary, rule)?;
        // See `run_within_walls`.
        let grows = |record: GrowthRecord| [0, 1].map(|axis| boundary.grows[axis] && record.walls[axis].is_none());
        let growth = self.growth.and_then(|record| record.restored(grows(record), None));
        Ok(Spec { growth: growth.map(|(growth, _)| growth).or(spec.growth), ..spec })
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
    /// An edit of a growing board comes after the allocation that its columns and rows are counted in.
    fn of(entry: &JournalEntry) -> impl Iterator<Item = Self> {
        let layout = match entry {
            JournalEntry::Edit { spec, .. } if spec.growth.is_some() => Some(Self::LayOut(StoredSpec::new(**spec))),
            _ => None,
        };
        layout.into_iter().chain(Self::new(entry))
    }

    fn new(entry: &JournalEntry) -> Option<Self> {
        Some(match entry {
            &JournalEntry::Run(length) => Self::Run(length),
            JournalEntry::Edit { edit, .. } => match (**edit).clone() {
                Edit::Put(patches, blend) => Self::Put(patches, blend),
                Edit::Fill(area, soup) => Self::Fill(Fill::new(soup, area)),
                Edit::ClearOutside(area) => Self::ClearOutside(area),
                Edit::AdvanceOutside(area) => Self::AdvanceOutside(area),
                Edit::Transform(area, transform, to) => Self::Transform(area, transform, to),
                Edit::Scatter(count, seed) => Self::Scatter(count, seed),
                Edit::SetSpec(spec) => Self::SetSpec(StoredSpec::new(spec)),
                Edit::Restart(_) => return None,
            },
        })
    }

    fn replay(self, simulation: &mut Simulation, progress: &Progress) -> Result<()> {
        simulation.close_entry();
        let edit = match self {
            Self::Run(length) => return run_within_walls(simulation, simulation.generation().plus(length), progress),
            Self::LayOut(spec) => return Ok(simulation.reallocate(spec.spec()?, progress)?),
            Self::Put(patches, blend) => Edit::Put(patches, blend),
            Self::Fill(fill) => Edit::Fill(fill.area, fill.soup()),
            Self::ClearOutside(area) => Edit::ClearOutside(area),
            Self::AdvanceOutside(area) => Edit::AdvanceOutside(area),
            Self::Transform(area, transform, to) => Edit::Transform(area, transform, to),
            Self::Scatter(count, seed) => Edit::Scatter(count, seed),
            Self::SetSpec(spec) => Edit::SetSpec(spec.spec()?),
        };
        Ok(simulation.edit(edit, progress)?)
    }
}

/// The first release went on against dead sides where a board met its limit, and its drafts can hold such a run. Their
/// cells come back only if it is repeated, so here an axis that has no room stops growing until the draft is restored.
fn run_within_walls(simulation: &mut Simulation, last: Generation, progress: &Progress) -> Result<()> {
    loop {
        match simulation.run_until(last, progress) {
            Err(SimError::MetLimit { .. }) => {}
            outcome => return outcome.map_err(Error::Sim),
        }
        let mut spec = simulation.spec();
        let live = simulation.inspect(progress, |board| Ok(board.cells().live_bounds()?))?;
        let Some((growth, live)) = spec.growth.as_mut().zip(live) else { return Ok(()) };
        let room = |axis: usize| spec.extent.bounds().spans()[axis].room_round(live.spans()[axis]);
        growth.grows = [0, 1].map(|axis| growth.grows[axis] && room(axis) >= spec.rule.range().into());
        simulation.edit(Edit::SetSpec(spec), progress)?;
    }
}

/// When the folder's draft was written, if it has one.
pub fn written_at(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder.join(FILE)).and_then(|metadata| metadata.modified()).ok()
}

/// Replaces the folder's draft, whole or not at all.
pub fn write(editor: &mut Editor, folder: &Path, progress: &Progress) -> Result<()> {
    let simulation = &mut editor.simulation;
    let mut start = simulation.history().origin().clone();
    let mut steps = Vec::new();
    if simulation.spec().size().cells() <= SMALL {
        let snapshot = simulation.with_contents(None, progress, |contents| Pattern::spooled(contents, progress))?;
        start = InitialState::of_snapshot(simulation.spec(), simulation.generation(), snapshot);
    } else {
        let (entries, running) = simulation.history().since_origin();
        steps.extend(entries.flat_map(Step::of).chain([Step::Run(running)]));
    }
    let pattern = start.pattern.as_ref().map(|pattern| format!("pattern-{:016x}", pattern.id));
    if let Some((pattern, path)) = start.pattern.as_ref().zip(pattern.as_ref().map(|name| folder.join(name)))
        && !path.exists()
    {
        safe_file::write(&path, |stream| pattern.copy_to(stream))?;
    }
    let soup = start.soup.map(|(soup, area)| Fill::new(soup, area));
    let draft = Draft {
        version: VERSION,
        spec: StoredSpec::new(start.spec),
        generation: start.generation.0,
        soup,
        pattern,
        steps,
        notes: Some((*start.notes).clone()),
        // JSON cannot hold a name that is not Unicode.
        file: editor
            .file
            .as_ref()
            .and_then(|(path, _)| std::path::absolute(path).ok())
            .filter(|path| path.to_str().is_some()),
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
    let spec = draft.spec.spec()?;
    let generation = Generation(draft.generation);
    let soup = draft.soup.map(|fill| (fill.soup(), fill.area));
    let mut start = InitialState { generation, soup, edits: EditMark::fresh(), ..InitialState::empty(spec) };
    if let Some(pattern) = pattern {
        start = start.with_pattern(pattern);
    }
    start.notes = draft.notes.map_or(start.notes, Into::into);
    let mut simulation = Simulation::load(editor.simulation.config().clone(), start, progress)?;
    let last_spec = draft.steps.iter().rev().find_map(|step| match step {
        Step::SetSpec(spec) => Some(spec),
        _ => None,
    });
    let grows = last_spec.unwrap_or(&draft.spec).boundary()?.grows;
    draft.steps.into_iter().try_for_each(|step| step.replay(&mut simulation, progress))?;
    let spec = simulation.spec();
    if let Some(growth) = spec.growth.filter(|growth| growth.grows != grows) {
        simulation.edit(Edit::SetSpec(Spec { growth: Some(Growth { grows, ..growth }), ..spec }), progress)?;
    }
    editor.take_up(simulation);
    editor.source = draft.file.as_ref().and_then(|path| Pattern::open(path, progress).ok()).map(Into::into);
    editor.file = draft.file.and_then(|path| Encoding::for_path(&path, None).ok().map(|encoding| (path, encoding)));
    editor.effects.push(Effect::Restored);
    Ok(())
}
