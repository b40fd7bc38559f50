//! What a board starts from.

use std::sync::Arc;

use teralife_core::{
    Area, Bitmap, Blend, Bounds, Cell, Engine, Extent, Generation, LiveCells, Progress, Size, Soup, Spec, Suffix,
};
use teralife_formats::{Format, Notes, Pattern};

use super::EditMark;
use crate::Result;

#[derive(Clone)]
pub struct InitialState {
    pub spec: Spec,
    /// The rectangle that a pattern is cropped to: the extent, and along an axis that grows all the pattern.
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
        let bounds = spec.enlarged(spec.bounds(), snapshot.bounds);
        Self { generation, bounds, ..Self::empty(spec).with_pattern(snapshot) }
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
    pub fn fixed(&self) -> Result<Self> {
        let spec = Spec {
            extent: Extent::covering(self.bounds)?,
            topology: self.spec.topology.fixed(),
            limit: None,
            ..self.spec
        };
        Ok(Self { spec, ..self.clone() })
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
        engine.set_generation(self.generation);
        if let Some((soup, patch)) = self.soup {
            engine
                .expect(LiveCells { population: (soup.density * patch.cells() as f64) as u128, bounds: Some(patch) })?;
            fill(engine, patch, soup, progress)?;
        }
        let Some(pattern) = &self.pattern else { return Ok(()) };
        self.place(pattern, engine, progress)?;
        for strip in self.inverted_part(pattern).into_iter().flat_map(Bounds::strips) {
            engine.write(strip.corner(), &engine.read(strip)?.inverted(), Blend::Replace)?;
        }
        Ok(())
    }

    /// The rectangle in which the board's cells are the opposite of the file's, if there is one. Under a live background
    /// a fixed board has true states, while a growing one and Golly's files have what differs from the background.
    fn inverted_part(&self, pattern: &Pattern) -> Option<Bounds> {
        let header = &pattern.header;
        let rule = self.spec.rule;
        if self.soup.is_some() || !rule.has_live_background(header.generation) || pattern.known_rule() != Some(rule) {
            return None;
        }
        let suffix = header.rule.as_deref().and_then(|rule| Suffix::of_rule(rule).ok()?);
        let own_board = suffix.map(|suffix| Bounds::centred(suffix.width, suffix.height));
        match own_board.filter(|board| board.cells() > 0 && !header.background.cells) {
            Some(true_states) => true_states.intersect(self.spec.reach()).filter(|_| self.spec.grows()),
            None => Some(self.spec.bounds()).filter(|_| !self.spec.grows()),
        }
    }

    fn place(&self, pattern: &Pattern, engine: &mut dyn Engine, progress: &Progress) -> Result<()> {
        let Some(window) = pattern.bounds.and_then(|bounds| bounds.intersect(self.bounds)) else { return Ok(()) };
        // Text takes as long to read as a tree takes to make, and a large one is more often a machine than a soup.
        if engine.tree_nodes().is_none() || matches!(pattern.format, Format::Snapshot | Format::Png | Format::Bmp) {
            engine.expect(LiveCells { population: pattern.population, bounds: Some(window) })?;
        }
        if engine.tree_nodes().is_some() {
            return Ok(engine.write_tree(pattern.tree(&self.spec.rule, progress)?, progress)?);
        }
        let put =
            |at: Cell, cells: &Bitmap| Ok(engine.write(window.part(Area::of_cell(at)).corner(), cells, Blend::Over)?);
        Ok(pattern.place(window, self.spec.rule.states(), progress, put)?)
    }

    /// Like [`Self::load`], for an engine that has been used and may have another rule.
    pub fn reload(&self, engine: &mut dyn Engine, progress: &Progress) -> Result<()> {
        engine.set_spec(self.spec, progress)?;
        let used = engine.frame();
        if self.soup.is_none_or(|(_, patch)| patch != used) {
            fill(engine, used, Soup::EMPTY, progress)?;
        }
        self.load(engine, progress)
    }
}

pub fn fill(engine: &mut dyn Engine, whole: Bounds, soup: Soup, progress: &Progress) -> Result<()> {
    if soup.density == 0.0 && engine.spec().grows() {
        return Ok(engine.fill(whole, soup)?);
    }
    for part in Extent::covering(whole)?.size.area().batches().map(|batch| whole.part(batch)) {
        progress.report_strip(part, whole)?;
        engine.fill_part(part, whole, soup)?;
    }
    Ok(())
}
