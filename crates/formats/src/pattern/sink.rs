//! The sinks that readers hand cells to: one counts the cells, and one gathers them for a board.

use std::collections::HashMap;

use teralife_core::{Area, Bitmap, Bounds, Cell, Coord, Quadtree, Run};

use crate::Result;

pub trait Sink {
    /// Takes a run of `length` cells along a row from `at`, all in `state`, which is not dead.
    fn run(&mut self, at: Coord, length: u64, state: u8) -> Result<()>;

    fn block(&mut self, at: Coord, cells: &Bitmap) -> Result<()>;

    /// Offers a scan that the format can give without listing its cells. Returns whether the sink needs nothing more.
    fn is_content_with(&mut self, _survey: impl FnOnce() -> Scan) -> bool {
        false
    }

    /// The empty tree into which a format that is a tree itself can put all its nodes, if the sink has one.
    fn whole_tree(&mut self) -> Option<&mut Quadtree> {
        None
    }

    /// Whether the sink needs the cells in a rectangle. A reader may skip the cells if not.
    fn wants(&self, _bounds: Bounds) -> bool {
        true
    }
}

/// Counts cells and finds their box.
#[derive(Clone, Copy)]
pub struct Scan {
    pub population: u128,
    pub highest_state: u8,
    corner: Coord,
    end: Coord,
}

impl Default for Scan {
    fn default() -> Self {
        Self {
            population: 0,
            highest_state: 0,
            corner: Coord::new(i64::MAX, i64::MAX),
            end: Coord::new(i64::MIN, i64::MIN),
        }
    }
}

impl Scan {
    #[inline]
    pub fn add(&mut self, bounds: Bounds, population: u128, highest_state: u8) {
        self.population = self.population.saturating_add(population);
        self.highest_state = self.highest_state.max(highest_state);
        self.corner = Coord::new(self.corner.x.min(bounds.x), self.corner.y.min(bounds.y));
        self.end = Coord::new(self.end.x.max(bounds.end().x), self.end.y.max(bounds.end().y));
    }

    pub fn bounds(&self) -> Option<Bounds> {
        (self.population > 0).then(|| Bounds::between(self.corner, self.end))
    }
}

impl Sink for Scan {
    #[inline]
    fn run(&mut self, at: Coord, length: u64, state: u8) -> Result<()> {
        self.add(Bounds::at(at, length, 1), length.into(), state);
        Ok(())
    }

    fn block(&mut self, at: Coord, cells: &Bitmap) -> Result<()> {
        let stats = cells.stats();
        if let Some(area) = stats.area {
            self.add(Bounds::of_area(area).shifted(at), stats.population.into(), 1);
        }
        Ok(())
    }

    fn is_content_with(&mut self, scan: impl FnOnce() -> Scan) -> bool {
        *self = scan();
        true
    }
}

const TILE_WIDTH: u32 = 4096;
const TILE_HEIGHT: u32 = 128;
/// The most planes of tiles that are held before the tiles are handed on: 32 MiB.
const HELD: usize = 512;

/// Gathers the cells within a window into tiles, in whatever order they come.
pub struct Placer<F> {
    window: Bounds,
    states: u16,
    /// The bits of a state that are kept.
    pub mask: u8,
    put: F,
    tiles: Vec<(Cell, Bitmap)>,
    by_corner: HashMap<(u32, u32), usize>,
    latest: usize,
}

impl<F: FnMut(Cell, &Bitmap) -> Result<()>> Placer<F> {
    pub fn new(window: Bounds, states: u16, put: F) -> Self {
        Self { window, states, mask: u8::MAX, put, tiles: Vec::new(), by_corner: HashMap::new(), latest: 0 }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.by_corner.clear();
        self.tiles.drain(..).try_for_each(|(corner, cells)| (self.put)(corner, &cells))
    }

    #[cold]
    fn turn_to(&mut self, corner: Cell) -> Result<()> {
        let planes = Bitmap::planes_for(self.states);
        if self.tiles.len() * planes as usize >= HELD {
            self.flush()?;
        }
        self.latest = *self.by_corner.entry((corner.column, corner.row)).or_insert_with(|| {
            let width = self.window.width as u32 - corner.column;
            let height = self.window.height as u32 - corner.row;
            self.tiles.push((corner, Bitmap::new(width.min(TILE_WIDTH), height.min(TILE_HEIGHT), planes)));
            self.tiles.len() - 1
        });
        Ok(())
    }

    /// The part of `bounds` in the window, counted from the window's corner.
    #[inline]
    fn clip(&self, bounds: Bounds) -> Option<Area> {
        Some(self.window.intersect(bounds)?.within(self.window))
    }
}

impl<F: FnMut(Cell, &Bitmap) -> Result<()>> Sink for Placer<F> {
    #[inline]
    fn run(&mut self, at: Coord, length: u64, state: u8) -> Result<()> {
        let state = state & self.mask;
        let Some(part) = self.clip(Bounds::at(at, length, 1)).filter(|_| (1..self.states).contains(&state.into()))
        else {
            return Ok(());
        };
        let mut column = part.left;
        while column < part.right() {
            let corner = Cell::new(column - column % TILE_WIDTH, part.top - part.top % TILE_HEIGHT);
            if self.tiles.get(self.latest).is_none_or(|(latest, _)| *latest != corner) {
                self.turn_to(corner)?;
            }
            let length = part.right().min(corner.column + TILE_WIDTH) - column;
            let (_, tile) = &mut self.tiles[self.latest];
            tile.set_run(part.top - corner.row, Run { column: column - corner.column, length, state });
            column += length;
        }
        Ok(())
    }

    fn block(&mut self, at: Coord, cells: &Bitmap) -> Result<()> {
        let bounds = Bounds::of_area(cells.area()).shifted(at);
        let part = self.clip(bounds);
        let Some(part) = part.filter(|_| cells.words().iter().any(|&word| word != 0)) else { return Ok(()) };
        if part.cells() == cells.area().cells() && cells.planes() == 1 && self.states == 2 {
            return (self.put)(part.corner(), cells);
        }
        let cells = cells.crop(self.window.part(part).within(bounds));
        let cells = if self.mask == 1 { cells.lowest_plane() } else { cells };
        (self.put)(part.corner(), &cells.fitted_to(self.states))
    }

    fn wants(&self, bounds: Bounds) -> bool {
        self.window.intersect(bounds).is_some()
    }
}
