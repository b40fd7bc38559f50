//! What a board starts from.

use std::sync::Arc;

use teralife_core::{
    engine::{Engine, Spec},
    grid::{Area, Blend, Generation, Soup},
    progress::Progress,
};
use teralife_formats::pattern::{Notes, Pattern};

use super::EditMark;
use crate::Result;

#[derive(Clone)]
pub struct InitialState {
    pub spec: Spec,
    pub generation: Generation,
    pub soup: Option<(Soup, Area)>,
    /// It goes on top of the soup, if there are both.
    pub pattern: Option<Arc<Pattern>>,
    pub notes: Arc<Notes>,
    /// The edits that have gone into it, if it is a copy of an edited board.
    pub edits: EditMark,
}

impl InitialState {
    pub fn empty(spec: Spec) -> Self {
        Self {
            spec,
            generation: Generation(0),
            soup: None,
            pattern: None,
            notes: Arc::default(),
            edits: EditMark::NONE,
        }
    }

    pub fn of_soup(spec: Spec, soup: Soup, area: Area) -> Self {
        Self { soup: Some((soup, area)), ..Self::empty(spec) }
    }

    pub fn of_snapshot(spec: Spec, generation: Generation, snapshot: Pattern) -> Self {
        Self { generation, ..Self::empty(spec).with_pattern(snapshot) }
    }

    pub fn with_pattern(self, pattern: Pattern) -> Self {
        Self { notes: pattern.header.notes.clone().into(), pattern: Some(Arc::new(pattern)), ..self }
    }

    pub fn seed(&self) -> Option<u64> {
        self.soup.map(|(soup, _)| soup.seed).or_else(|| self.pattern.as_ref()?.header.seed)
    }

    /// The part of the board that is worth showing first.
    pub fn focus(&self) -> Area {
        let pattern = self.pattern.as_ref().and_then(|pattern| self.spec.extent.clip(pattern.bounds?));
        pattern.or(self.soup.map(|(_, area)| area)).unwrap_or(self.spec.area())
    }

    /// Puts its cells on an empty board of its spec.
    pub fn load(&self, engine: &mut dyn Engine, progress: &Progress) -> Result<()> {
        if let Some((soup, area)) = self.soup {
            fill(engine, area, soup, progress)?;
        }
        let Some(pattern) = &self.pattern else { return Ok(()) };
        let window = self.spec.extent.bounds();
        Ok(pattern.place(window, self.spec.rule.states(), progress, |at, cells| {
            Ok(engine.write(at, cells, Blend::Over)?)
        })?)
    }

    /// The same on a board that has been used, and whose rule may be another.
    pub fn reload(&self, engine: &mut dyn Engine, progress: &Progress) -> Result<()> {
        engine.set_spec(self.spec)?;
        if self.soup.is_none_or(|(_, area)| area != self.spec.area()) {
            fill(engine, self.spec.area(), Soup::EMPTY, progress)?;
        }
        self.load(engine, progress)
    }
}

pub fn fill(engine: &mut dyn Engine, area: Area, soup: Soup, progress: &Progress) -> Result<()> {
    for part in area.batches() {
        progress.report_rows(part, area)?;
        engine.fill_part(part, area, soup)?;
    }
    Ok(())
}
