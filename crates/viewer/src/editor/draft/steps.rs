//! Specs and the journal's entries as a draft stores them. A draft's areas are counted from the corner of a frame: the
//! whole of a fixed board, or the rectangle that the last stored spec gives a growing board.

use serde::{Deserialize, Serialize};
use teralife_core::{
    Area, Blend, Bounds, Cell, Coord, Edges, Extent, Progress, Rule, Size, Soup, Span, Spec, Suffix, Symmetry,
    Topology, Transform,
};
use teralife_formats::{Error as FileError, rule_search::RuleSearch};
use teralife_sim::{Edit, JournalEntry, Packed, Patch, Result, Simulation};

use super::walls::GrowthRecord;

#[derive(Serialize, Deserialize)]
pub struct StoredSpec {
    /// `width`, `height` and `origin` give the frame.
    width: u32,
    height: u32,
    /// Whether the edges wrap. Version 1 has this field instead of a suffix.
    #[serde(default, skip_serializing)]
    wrap: bool,
    rule: String,
    /// The text of the rule's `.rule` file, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
    origin: Option<[i64; 2]>,
    suffix: Option<String>,
    /// Version 2 has this for every growing board. Later ones have `extent` and `limit` instead.
    #[serde(default, skip_serializing)]
    growth: Option<GrowthRecord>,
    extent: Option<[Span; 2]>,
    limit: Option<[u64; 2]>,
    #[serde(default)]
    has_background_outside: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Fill {
    area: Area,
    /// The density as the bits of its `f64`, which a decimal might not give back exactly.
    density: u64,
    seed: u64,
    symmetry: Symmetry,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    Run(u64),
    Put(Vec<StoredPatch>, Blend),
    Fill(Fill),
    ClearOutside(Area),
    AdvanceOutside(Area),
    #[serde(rename = "Turn")]
    Transform(Area, Transform, Cell),
    Scatter(u64, u64),
    #[serde(rename = "Respec")]
    SetSpec(StoredSpec),
    /// Gives the frame for the edit that follows, on a growing board.
    LayOut(StoredSpec),
}

#[derive(Serialize, Deserialize)]
pub struct StoredPatch {
    area: Area,
    planes: u32,
    packed: Packed,
}

impl StoredSpec {
    pub fn new(spec: Spec, frame: Bounds) -> Self {
        Self {
            width: frame.width as u32,
            height: frame.height as u32,
            wrap: false,
            rule: spec.rule.to_string(),
            rule_file: spec.rule.file_text().map(String::from),
            origin: Some([frame.x, frame.y]),
            suffix: Some(spec.suffix().to_string()),
            growth: None,
            has_background_outside: spec.has_background_outside,
            extent: Some(spec.bounds().spans()),
            limit: spec.limit.map(Size::sides),
        }
    }

    pub fn frame(&self) -> Result<Extent> {
        let size = Size::new(self.width.into(), self.height.into())?;
        Ok(self.origin.map_or(Extent::centred(size), |[x, y]| Extent { origin: Coord::new(x, y), size }))
    }

    fn topology(&self) -> Result<Topology> {
        let Some(suffix) = &self.suffix else { return Ok(if self.wrap { Edges::Wrap } else { Edges::Dead }.into()) };
        Ok(Suffix::of_rule(suffix)?.map_or(Edges::Grow.into(), |suffix| suffix.with_growth()))
    }

    pub fn spec(&self) -> Result<Spec> {
        let rule = match &self.rule_file {
            Some(file) => Rule::of_file_text(Some(&self.rule), file, "its rule")
                .map_err(|cause| FileError::Pattern { place: super::FILE.into(), cause })?,
            None => RuleSearch::default().parse(&self.rule)?,
        };
        let extent =
            self.extent.map_or_else(|| self.frame(), |spans| Ok(Extent::covering(Bounds::of_spans(spans))?))?;
        let limit = self.limit.map(|[width, height]| Size::new(width, height)).transpose()?;
        Ok(Spec {
            limit,
            has_background_outside: self.has_background_outside,
            ..Spec::bounded(extent, self.topology()?, rule)?
        })
    }

    /// The spec that the draft's steps were made under, with any walls that the first release had put up.
    pub fn spec_within_walls(&self) -> Result<Spec> {
        self.growth.map_or_else(|| self.spec(), |record| record.within_walls(self.spec()?, self.frame()?))
    }
}

impl Fill {
    pub fn new(soup: Soup, area: Area) -> Self {
        Self { area, density: soup.density.to_bits(), seed: soup.seed, symmetry: soup.symmetry }
    }

    pub fn soup_in(&self, frame: Extent) -> (Soup, Bounds) {
        (Soup::new(f64::from_bits(self.density), self.seed).with_symmetry(self.symmetry), frame.bounds_of(self.area))
    }
}

/// Converts the `entries` that follow a start of this `spec` into a draft's steps. `None` means that an edit covered
/// more of the plane than a frame can.
pub fn steps_of<'a>(mut spec: Spec, entries: impl Iterator<Item = &'a JournalEntry>) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for entry in entries {
        let edit = match entry {
            &JournalEntry::Run(length) => {
                steps.push(Step::Run(length));
                continue;
            }
            JournalEntry::Edit { edit, .. } => (**edit).clone(),
        };
        let edited = match edit {
            Edit::ClearOutside(kept) | Edit::AdvanceOutside(kept) => Some(kept),
            _ => edit.bounds(),
        };
        let frame = Extent::covering(spec.reported(edited.or(Some(spec.bounds())))).ok()?.bounds();
        steps.extend(spec.grows().then(|| Step::LayOut(StoredSpec::new(spec, frame))));
        let stored = |Patch { bounds, planes, packed }| StoredPatch { area: bounds.within(frame), planes, packed };
        steps.push(match edit {
            Edit::Put(patches, blend) => Step::Put(patches.into_iter().map(stored).collect(), blend),
            Edit::Fill(bounds, soup) => Step::Fill(Fill::new(soup, bounds.within(frame))),
            Edit::ClearOutside(kept) => Step::ClearOutside(kept.within(frame)),
            Edit::AdvanceOutside(kept) => Step::AdvanceOutside(kept.within(frame)),
            Edit::Transform(bounds, transform, to) => {
                Step::Transform(bounds.within(frame), transform, Bounds::at(to, 1, 1).within(frame).corner())
            }
            Edit::Scatter { count, seed, .. } => Step::Scatter(count, seed),
            Edit::SetSpec(new) => {
                spec = new;
                Step::SetSpec(StoredSpec::new(new, new.bounds()))
            }
            Edit::Restart(_) => continue,
        });
    }
    Some(steps)
}

/// Replays a draft's steps on a board that is at the draft's start, whose spec is `stored`.
pub fn replay(simulation: &mut Simulation, stored: &StoredSpec, steps: Vec<Step>, progress: &Progress) -> Result<()> {
    let mut frame = stored.frame()?;
    let mut without_walls = stored.spec()?;
    let mut growth = stored.growth;
    for step in steps {
        simulation.close_entry();
        let patch = |StoredPatch { area, planes, packed }| Patch { bounds: frame.bounds_of(area), planes, packed };
        let edit = match step {
            Step::Run(length) => {
                let last = simulation.generation().plus(length);
                match growth {
                    Some(record) => record.run(simulation, last, progress)?,
                    None => simulation.run_until(last, progress)?,
                }
                continue;
            }
            Step::Put(patches, blend) => Edit::Put(patches.into_iter().map(patch).collect(), blend),
            Step::Fill(fill) => {
                let (soup, bounds) = fill.soup_in(frame);
                Edit::Fill(bounds, soup)
            }
            Step::ClearOutside(area) => Edit::ClearOutside(frame.bounds_of(area)),
            Step::AdvanceOutside(area) => Edit::AdvanceOutside(frame.bounds_of(area)),
            Step::Transform(area, transform, to) => Edit::Transform(frame.bounds_of(area), transform, frame.coord(to)),
            Step::Scatter(count, seed) => Edit::Scatter { within: frame.bounds(), count, seed },
            Step::SetSpec(stored) | Step::LayOut(stored) => {
                frame = stored.frame()?;
                growth = stored.growth;
                without_walls = stored.spec()?;
                Edit::SetSpec(stored.spec_within_walls()?)
            }
        };
        if !matches!(edit, Edit::SetSpec(spec) if spec == simulation.spec()) {
            simulation.edit(edit, progress)?;
        }
    }
    if simulation.spec() != without_walls {
        simulation.edit(Edit::SetSpec(without_walls), progress)?;
    }
    Ok(())
}
