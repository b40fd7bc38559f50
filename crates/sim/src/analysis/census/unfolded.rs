//! A board laid out on the plane. Beyond a joined side it comes again, turned as the join turns it.
//!
//! Coordinates here are counted from the board's corner, and carry on past its sides. Along an axis that grows, the board
//! is just its cells with a margin.

use teralife_core::{Bitmap, Blend, Bounds, Cell, Cells, Coord, Extent, Isometry, Side};

use crate::{
    Result,
    plane::{Conditions, Shape, grown},
};

/// The margin round the cells of a board that grows.
pub const MARGIN: i64 = 16;
/// A coordinate that is further out than anything reaches.
const FAR: i64 = 3 << 61;
/// A board with a shorter side than this is in a tile's view many times over, and is read only once.
const NARROW: u64 = 512;

#[derive(Clone, Copy)]
pub struct Layout {
    /// The world coordinates of the board's corner.
    pub corner: Coord,
    pub board: Bounds,
    /// The rectangle that the census counts.
    pub area: Bounds,
    /// For each side that is joined, the map from a place beyond it to the place that it stands for.
    crossings: [Option<Isometry>; 4],
    /// The rectangle within the board's dead sides, if it has any.
    pub walls: Option<Bounds>,
}

/// A rectangle of the board that appears in a view, and the isometry from the view's coordinates to the board's.
pub struct Source {
    pub bounds: Bounds,
    pub from_view: Isometry,
}

fn rectangle(left: i64, top: i64, right: i64, bottom: i64) -> Bounds {
    Bounds::between(Coord::new(left, top), Coord::new(right, bottom))
}

pub fn moved(cell: Coord, isometry: &Isometry) -> Coord {
    let [x, y] = isometry.apply([cell.x, cell.y]);
    Coord::new(x, y)
}

impl Layout {
    fn new(cells: &dyn Cells, counted: Option<Bounds>) -> Result<Self> {
        let spec = cells.spec();
        let around = grown(cells.reported_bounds()?, MARGIN);
        let mut covered = around.intersect(spec.reach()).unwrap_or(around);
        // A board that grows counts its triangles from (0, 0).
        if spec.grows() && (covered.x ^ covered.y) & 1 == 1 {
            let shift = if spec.topology.grows[0] { Coord::new(1, 0) } else { Coord::new(0, 1) };
            covered = Bounds::between(covered.corner().minus(shift), covered.end());
        }
        let crossings =
            if spec.is_plane() { [None; 4] } else { spec.topology.on(Extent::covering(covered)?.size).crossings };
        let from_corner = |bounds: Bounds| bounds.shifted(covered.corner().times(-1));
        let board = from_corner(covered);
        // A side that grows is no wall, however near the cells are to it.
        let is_wall = |side: Side| crossings[side as usize].is_none() && !spec.topology.grows[side.axis()];
        let limit = |side: Side, wall: i64, open: i64| if is_wall(side) { wall } else { open };
        let walls = Side::ALL.into_iter().any(is_wall).then(|| {
            let [left, top] = [Side::Left, Side::Top].map(|side| limit(side, 0, -FAR));
            rectangle(left, top, limit(Side::Right, board.end().x, FAR), limit(Side::Bottom, board.end().y, FAR))
        });
        let area = counted.map_or(Some(covered), |counted| counted.intersect(covered));
        Ok(Self {
            corner: covered.corner(),
            board,
            area: area.map_or(Bounds::centred(0, 0), from_corner),
            crossings,
            walls,
        })
    }

    pub fn has_joins(&self) -> bool {
        self.crossings.iter().any(Option::is_some)
    }

    /// The board, with as much again beyond each joined side.
    pub fn with_surroundings(&self) -> Bounds {
        let span = |side: Side| {
            let span = self.board.spans()[side.axis()];
            span.widened(if self.crossings[side as usize].is_some() { span.length().max(64) } else { 0 })
        };
        Bounds::of_spans([span(Side::Left), span(Side::Top)])
    }

    /// The longest side, up to `most`, of a cluster that cannot be taken for one that goes right round the board.
    pub fn longest_side(&self, most: u64) -> u64 {
        if self.has_joins() { most.min(self.board.width.max(self.board.height)) } else { most }
    }

    /// Finds the parts of the board that a view shows.
    pub fn sources(&self, view: Bounds) -> Vec<Source> {
        let Coord { x: width, y: height } = self.board.end();
        let beyond = |side| match side {
            Side::Top => rectangle(-FAR, -FAR, FAR, 0),
            Side::Bottom => rectangle(-FAR, height, FAR, FAR),
            Side::Left => rectangle(-FAR, 0, 0, height),
            Side::Right => rectangle(width, 0, FAR, height),
        };
        let mut found = Vec::new();
        let mut pending = vec![Source { bounds: view, from_view: Isometry::IDENTITY }];
        while let Some(Source { bounds, from_view }) = pending.pop() {
            found.extend(bounds.intersect(self.board).map(|bounds| Source { bounds, from_view }));
            for side in Side::ALL {
                if let Some((part, crossing)) = bounds.intersect(beyond(side)).zip(self.crossings[side as usize]) {
                    pending.push(Source { bounds: crossing.image(part), from_view: from_view.then(&crossing) });
                }
            }
        }
        found
    }

    /// The isometry that takes `place` to the cell of the board that it stands for, if there is one.
    #[inline]
    pub fn folding(&self, place: Coord) -> Option<Isometry> {
        let cell = Bounds::at(place, 1, 1);
        if self.board.contains(cell) {
            Some(Isometry::IDENTITY)
        } else {
            self.sources(cell).first().map(|source| source.from_view)
        }
    }

    pub fn board_cell(&self, place: Coord) -> Option<Coord> {
        Some(moved(place, &self.folding(place)?))
    }

    /// Gives the board's cell that appears at `place`, if the cell is in the counted rectangle.
    pub fn counted_cell(&self, place: Coord) -> Option<BoardCell> {
        let cell = self.board_cell(place).filter(|&cell| self.area.has(cell))?;
        Some(BoardCell { row: cell.y, column: cell.x })
    }

    /// Gives the walls if they are within so many cells of `bounds`.
    pub fn walls_near(&self, bounds: Bounds, distance: u64) -> Option<Bounds> {
        self.walls.filter(|walls| !walls.contains(bounds.widened(distance)))
    }
}

/// A cell of the board. Cells sort into reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoardCell {
    pub row: i64,
    pub column: i64,
}

pub struct Unfolded<'a> {
    pub cells: &'a dyn Cells,
    pub conditions: Conditions,
    pub layout: Layout,
    /// All of a narrow board.
    whole: Option<Bitmap>,
}

impl<'a> Unfolded<'a> {
    /// `counted` is in world coordinates.
    pub fn new(cells: &'a dyn Cells, conditions: Conditions, counted: Option<Bounds>) -> Result<Self> {
        let layout = Layout::new(cells, counted)?;
        let is_narrow = layout.board.width.min(layout.board.height) < NARROW && layout.has_joins();
        let whole = is_narrow.then(|| conditions.read(cells, layout.board.shifted(layout.corner))).transpose()?;
        Ok(Self { cells, conditions, layout, whole })
    }

    /// Rectangles outside which there is only background.
    pub fn occupied(&self) -> Result<Vec<Bounds>> {
        if self.conditions.is_inverted {
            return Ok(vec![self.layout.board]);
        }
        Ok(self.cells.occupied()?.into_iter().map(|part| part.shifted(self.layout.corner.times(-1))).collect())
    }

    /// Gives all the cells, unless the rectangles that hold them have more than `most`.
    pub fn read_all(&self, most: u64) -> Result<Option<Vec<Shape>>> {
        let boxes = self.occupied()?;
        let read = |&part: &Bounds| Ok(Shape::new(part.corner(), self.read(part)?.cells));
        let are_few = boxes.iter().map(|part| part.cells()).sum::<u64>() <= most;
        are_few.then(|| boxes.iter().map(read).collect()).transpose()
    }

    fn read_on_board(&self, bounds: Bounds) -> Result<Bitmap> {
        match &self.whole {
            Some(whole) => Ok(whole.crop(bounds.within(self.layout.board))),
            None => self.conditions.read(self.cells, bounds.shifted(self.layout.corner)),
        }
    }

    /// Gives the cells within `bounds`. Unlike most shapes, this one is not trimmed to its live cells.
    pub fn read(&self, bounds: Bounds) -> Result<Shape> {
        let corner = bounds.corner();
        if self.layout.board.contains(bounds) {
            return Ok(Shape { corner, cells: self.read_on_board(bounds)? });
        }
        let mut cells = Bitmap::new(bounds.width as u32, bounds.height as u32, self.conditions.planes());
        for source in self.layout.sources(bounds) {
            let part = Shape { corner: source.bounds.corner(), cells: self.read_on_board(source.bounds)? };
            let to_view = source.from_view.inverse();
            let place = |from: Coord| {
                let place = moved(from, &to_view).minus(corner);
                Cell::new(place.x as u32, place.y as u32)
            };
            if (to_view.across, to_view.down) == ([1, 0], [0, 1]) {
                cells.copy_from(&part.cells, part.cells.area(), place(part.corner), Blend::Replace);
            } else {
                part.live().for_each(|(from, state)| cells.set(place(from), state));
            }
        }
        Ok(Shape { corner, cells })
    }
}
