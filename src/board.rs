//! The library's front door.

use std::path::Path;

use crate::{
    Bounds, Edges, EngineKind, Error, Result, Rule, Size, Soup,
    editor::{self, Recipe, Wishes},
    engine::{SLICE, Setup, Spec},
    grid::{Bitmap, Blend, Cell, Coord},
    pattern::{Encoding, Notes, Pattern},
    progress::Progress,
};

/// A finite grid of cells under a rule, held by an engine.
///
/// Coordinates are Golly's: y points down, and the top-left cell is (-width / 2, -height / 2).
///
/// # Errors
/// Any method that returns a [`Result`] gives [`Error::Device`] once the board's GPU has failed.
pub struct Board {
    board: editor::Board,
    notes: Notes,
}

impl Board {
    /// A board of dead cells at generation 0.
    ///
    /// # Errors
    /// If it does not fit in memory, or a GPU is asked for and there is none.
    pub fn new(size: Size, rule: Rule, edges: Edges, engine: EngineKind) -> Result<Self> {
        Self::cook(&Recipe::empty(Spec { size, edges, rule }), engine)
    }

    /// The board in a pattern file, with the size, rule and edges that `teralife run` would give it.
    ///
    /// # Errors
    /// As [`Self::new`], and if the file is unreadable, no pattern, or for a rule that is not supported.
    pub fn open(path: impl AsRef<Path>, engine: EngineKind) -> Result<Self> {
        let pattern = Pattern::open(path.as_ref(), &Progress::new())?;
        Self::cook(&Recipe::plan(Some(pattern), &Wishes::default(), Size::new(1, 1)?, &mut Vec::new())?, engine)
    }

    fn cook(recipe: &Recipe, engine: EngineKind) -> Result<Self> {
        Ok(Self { board: editor::Board::new(&mut Setup::of(engine), recipe, &Progress::new())?, notes: recipe.notes() })
    }

    /// Writes the board in the format of the path's extension.
    ///
    /// # Errors
    /// If the format is unknown or cannot hold the states, or writing fails. An old file is then left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, progress) = (path.as_ref(), Progress::new());
        self.board.with_contents(&self.notes, None, None, |contents| {
            contents.save(path, Encoding::for_path(path, None)?, &progress)
        })
    }

    /// Replaces every cell with the soup's.
    pub fn fill(&mut self, soup: Soup) -> Result<()> {
        self.board.engine.fill(self.size().area(), soup)
    }

    /// Steps so many generations.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        let mut left = generations;
        while left > 0 {
            left -= self.board.advance(left, SLICE)?;
        }
        Ok(())
    }

    /// A cell's state: 0 is dead, 1 alive, and more is dying. Cells outside the board are dead.
    pub fn get(&self, x: i64, y: i64) -> Result<u8> {
        let area = self.size().clip(Bounds::at(Coord::new(x, y), 1, 1));
        area.map_or(Ok(0), |area| Ok(self.board.engine.read(area)?.get(Cell::default())))
    }

    /// Sets a cell's state.
    ///
    /// # Errors
    /// If the cell is outside the board, or the rule has no such state.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        let (size, rule) = (self.size(), self.rule());
        let cell =
            size.cell(Coord::new(x, y)).ok_or_else(|| Error::Refused(format!("{x}, {y} is outside a {size} board")))?;
        if u16::from(state) >= rule.states() {
            return Err(Error::Refused(format!("{rule} has no state {state}")));
        }
        let mut cells = Bitmap::new(1, 1, rule.planes());
        cells.set(Cell::default(), state);
        self.board.engine.write(cell, &cells, Blend::Replace)
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> Result<u64> {
        Ok(self.board.engine.census(self.size().area())?.population)
    }

    /// The smallest rectangle that holds them, if there are any.
    pub fn bounding_box(&self) -> Result<Option<Bounds>> {
        Ok(self.board.engine.census(self.size().area())?.area.map(|area| self.size().bounds_of(area)))
    }

    /// A hash of the size and the cells, equal on every engine. `teralife run` prints the same.
    pub fn digest(&self) -> Result<String> {
        self.board.engine.digest(&Progress::new())
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> u64 {
        self.board.generation.0
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.board.spec().size
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.board.spec().rule
    }

    /// The engine that steps it, which is never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.board.engine.kind()
    }
}
