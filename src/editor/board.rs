//! An engine with its generation: what recipes build and edits change.

use std::time::Duration;

use super::Recipe;
use crate::{
    engine::{Engine, Setup, Spec},
    error::{Error, Result},
    grid::{Area, Blend, Generation, Soup},
    pattern::{Contents, Notes},
    progress::Progress,
};

pub struct Board {
    pub engine: Box<dyn Engine>,
    pub generation: Generation,
}

impl Board {
    pub fn new(setup: &mut Setup, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let mut board = Self { engine: setup.build(recipe.spec)?, generation: recipe.generation };
        board.pour(recipe, progress).map(|()| board)
    }

    pub fn spec(&self) -> Spec {
        self.engine.spec()
    }

    /// Puts a recipe's cells on an empty board.
    fn pour(&mut self, recipe: &Recipe, progress: &Progress) -> Result<()> {
        self.generation = recipe.generation;
        recipe.soup.map_or(Ok(()), |(soup, area)| self.engine.fill(area, soup))?;
        let Some(pattern) = &recipe.pattern else { return Ok(()) };
        let (window, states) = (recipe.spec.size.bounds(), recipe.spec.rule.states());
        pattern.place(window, states, progress, |at, cells| self.engine.write(at, cells, Blend::Over))
    }

    /// Starts over from a recipe, in the same memory where that will do.
    pub fn restart(&mut self, setup: &mut Setup, recipe: &Recipe) -> Result<()> {
        let (old, new, unstoppable) = (self.spec(), recipe.spec, Progress::new());
        if (old.size, old.rule.states()) != (new.size, new.rule.states()) {
            return Self::new(setup, recipe, &unstoppable).map(|board| *self = board);
        }
        self.set_spec(new)?;
        if recipe.soup.is_none_or(|(_, area)| area != new.size.area()) {
            self.engine.fill(new.size.area(), Soup::EMPTY)?;
        }
        self.pour(recipe, &unstoppable)
    }

    /// Keeps the cells that still fit. If it fails, the board is as it was.
    pub fn set_spec(&mut self, new: Spec) -> Result<()> {
        let old = self.spec();
        if (old.size, old.rule.states()) != (new.size, new.rule.states()) {
            self.engine = self.engine.rebuilt(new)?;
        } else if old != new {
            self.engine.set_law(new.rule, new.edges)?;
        }
        Ok(())
    }

    /// As [`Engine::advance`].
    pub fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let left = self.generation.until(Generation(u64::MAX));
        if left == 0 && limit > 0 {
            return Err(Error::Refused("the generation count has reached its limit, 2^64 - 1".into()));
        }
        self.engine.advance(limit.min(left), budget).inspect(|&done| self.generation = self.generation.plus(done))
    }

    /// Lends the board, or a `clipping` of it, to a writer.
    pub fn with_contents<T>(
        &self,
        notes: &Notes,
        seed: Option<u64>,
        clipping: Option<Area>,
        write: impl FnOnce(&Contents) -> Result<T>,
    ) -> Result<T> {
        let (Spec { size, edges, rule }, generation) = (self.spec(), self.generation);
        let (census, read) = (self.engine.census(clipping.unwrap_or(size.area()))?, |area| self.engine.read(area));
        write(&Contents {
            size,
            edges,
            rule,
            generation,
            seed,
            notes,
            census,
            is_clipping: clipping.is_some(),
            read: &read,
        })
    }
}
