//! What a board starts from.

use std::sync::Arc;

use teralife_core::{Area, Bitmap, Blend, Bounds, Cell, Engine, Extent, Generation, Progress, Size, Soup, Spec};
use teralife_formats::{Notes, Pattern};

use super::EditMark;
use crate::Result;

#[derive(Clone)]
pub struct InitialState {
    pub spec: Spec,
    /// The rectangle that a pattern is cropped to: the extent, or more if a growing board goes on from a file.
    pub bounds: Bounds,
    pub generation: Generation,
    pub soup: Option<(Soup, Bounds)>,
    /// The pattern goes on top of the soup, if there are both.
    pub pattern: Option<Arc<Pattern>>,
    pub notes: Arc<Notes>,
    /// The edits that have gone into this state, if it is a copy of an edited board.
    pub edits: EditMark,
}

impl InitialState {
    pub fn empty(spec: Spec) -> Self {
        Self {
            spec,
            bounds: spec.bounds(),
            generation: Generation(0),
            soup: None,
            pattern: None,
            notes: Arc::default(),
            edits: EditMark::NONE,
        }
    }

    pub fn of_soup(spec: Spec, soup: Soup, patch: Bounds) -> Self {
        Self { soup: Some((soup, patch)), ..Self::empty(spec) }
    }

    pub fn of_snapshot(spec: Spec, generation: Generation, snapshot: Pattern) -> Self {
        Self { generation, bounds: spec.reported(snapshot.bounds), ..Self::empty(spec).with_pattern(snapshot) }
    }

    pub fn with_pattern(self, pattern: Pattern) -> Self {
        Self { notes: pattern.header.notes.clone().into(), pattern: Some(Arc::new(pattern)), ..self }
    }

    pub fn seed(&self) -> Option<u64> {
        self.soup.map(|(soup, _)| soup.seed).or_else(|| self.pattern.as_ref()?.header.seed)
    }

    /// Gives the same state with its soup made from another seed.
    pub fn reseeded(&self, seed: u64) -> Self {
        Self { soup: self.soup.map(|(soup, patch)| (Soup { seed, ..soup }, patch)), ..self.clone() }
    }

    /// Gives the same cells in the same place, on a board that does not grow. A tube closes up into a torus.
    pub fn fixed(&self) -> Self {
        let extent = Extent { origin: self.bounds.corner(), size: self.size() };
        Self { spec: Spec { extent, topology: self.spec.topology.fixed(), limit: None, ..self.spec }, ..self.clone() }
    }

    pub fn size(&self) -> Size {
        Extent::covering(self.bounds).unwrap_or(self.spec.extent).size
    }

    /// The part of the board that is worth showing first.
    pub fn focus(&self) -> Bounds {
        let pattern = self.pattern.as_ref().and_then(|pattern| self.bounds.intersect(pattern.bounds?));
        pattern.or(self.soup.map(|(_, patch)| patch)).unwrap_or(self.bounds)
    }

    /// Puts this state's cells on an engine that is empty and has this state's spec.
    pub fn load(&self, engine: &mut dyn Engine, progress: &Progress) -> Result<()> {
        engine.reserve(self.bounds, progress)?;
        if let Some((soup, patch)) = self.soup {
            fill(engine, patch, soup, progress)?;
        }
        let Some(pattern) = &self.pattern else { return Ok(()) };
        let put = |at: Cell, cells: &Bitmap| {
            Ok(engine.write(self.bounds.part(Area::of_cell(at)).corner(), cells, Blend::Over)?)
        };
        Ok(pattern.place(self.bounds, self.spec.rule.states(), progress, put)?)
    }

    /// Like [`Self::load`], for an engine that has been used and may have another rule.
    pub fn reload(&self, engine: &mut dyn Engine, progress: &Progress) -> Result<()> {
        engine.set_spec(self.spec, progress)?;
        let used = engine.frame().bounds();
        if self.soup.is_none_or(|(_, patch)| patch != used) {
            fill(engine, used, Soup::EMPTY, progress)?;
        }
        self.load(engine, progress)
    }
}

pub fn fill(engine: &mut dyn Engine, whole: Bounds, soup: Soup, progress: &Progress) -> Result<()> {
    for part in whole.within(whole).batches().map(|batch| whole.part(batch)) {
        progress.report_strip(part, whole)?;
        engine.fill_part(part, whole, soup)?;
    }
    Ok(())
}
