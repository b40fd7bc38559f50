//! A tile with a margin round it. Beyond a joined side, the margin holds the board again, turned as the join turns it.
//!
//! Coordinates here are counted from the corner of the board's [`covered_part`], and carry on past its sides.

use teralife_core::{Area, Bitmap, Blend, Bounds, Cell, Cells, Coord, Extent, Isometry, Rule, Side, Surface};

use crate::{
    Result,
    plane::{Shape, cells_without_trails, grown, longest_side, without_trails},
};

/// The longest side of an object that a tile can see whole, wherever it is.
const LONGEST_SIDE: u64 = 200;
/// A coordinate that is further out than any view reaches.
const FAR: i64 = 3 << 61;

pub struct TileView {
    /// The cells of the tile and its margin. Unlike most shapes, this one is not trimmed to its live cells.
    pub cells: Shape,
    pub rule: Rule,
    /// The width of the view's rim, where two generations of a cell or its neighbours depend on cells beyond the view.
    pub rim: i64,
    /// The board's joins and sides. The plane has none.
    surface: Option<Surface>,
    pub tile: Bounds,
    /// The rectangle that the census counts.
    pub area: Bounds,
    /// The rectangle within the board's dead sides, if it has any.
    pub walls: Option<Bounds>,
    /// A cluster with a longer side than this counts as large.
    pub longest_side: u64,
}

/// A cell of the board, counted from the corner of the part that the census covers. Cells sort into reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoardCell {
    pub row: i64,
    pub column: i64,
}

/// A rectangle of the board that appears in a view, and the isometry from the view's coordinates to the board's.
struct Source {
    bounds: Bounds,
    from_view: Isometry,
}

const IDENTITY: Isometry = Isometry { across: [1, 0], down: [0, 1], offset: [0, 0] };

fn rectangle(left: i64, top: i64, right: i64, bottom: i64) -> Bounds {
    Bounds::between(Coord::new(left, top), Coord::new(right, bottom))
}

fn image(bounds: Bounds, isometry: &Isometry) -> Bounds {
    let a = isometry.apply([bounds.x, bounds.y]);
    let b = isometry.apply([bounds.end().x - 1, bounds.end().y - 1]);
    rectangle(a[0].min(b[0]), a[1].min(b[1]), a[0].max(b[0]) + 1, a[1].max(b[1]) + 1)
}

fn inverse(isometry: &Isometry) -> Isometry {
    let Isometry { across, down, offset } = *isometry;
    let turn = Isometry { across: [across[0], down[0]], down: [across[1], down[1]], offset: [0, 0] };
    Isometry { offset: turn.turn(offset).map(|way| -way), ..turn }
}

/// Finds the parts of the board that a view shows, as [`Surface::cell_at`] does for single cells.
fn sources(view: Bounds, board: Bounds, surface: &Surface) -> Vec<Source> {
    let Coord { x: width, y: height } = board.end();
    let beyond = |side| match side {
        Side::Top => rectangle(-FAR, -FAR, FAR, 0),
        Side::Bottom => rectangle(-FAR, height, FAR, FAR),
        Side::Left => rectangle(-FAR, 0, 0, height),
        Side::Right => rectangle(width, 0, FAR, height),
    };
    let mut found = Vec::new();
    let mut pending = vec![Source { bounds: view, from_view: IDENTITY }];
    while let Some(Source { bounds, from_view }) = pending.pop() {
        found.extend(bounds.intersect(board).map(|bounds| Source { bounds, from_view }));
        for side in Side::ALL {
            if let Some((part, crossing)) = bounds.intersect(beyond(side)).zip(surface.crossings[side as usize]) {
                let from_view = Isometry {
                    across: crossing.turn(from_view.across),
                    down: crossing.turn(from_view.down),
                    offset: crossing.apply(from_view.offset),
                };
                pending.push(Source { bounds: image(part, &crossing), from_view });
            }
        }
    }
    found
}

/// Gives the rectangle within the board's dead sides. A side that grows is no wall, however near the cells are to it.
fn walls(board: Bounds, surface: &Surface, grows: [bool; 2]) -> Option<Bounds> {
    let is_wall = |side: Side| surface.crossings[side as usize].is_none() && !grows[side.axis()];
    let limit = |side: Side, wall: i64, open: i64| if is_wall(side) { wall } else { open };
    let left = limit(Side::Left, 0, -FAR);
    let top = limit(Side::Top, 0, -FAR);
    let right = limit(Side::Right, board.end().x, FAR);
    let bottom = limit(Side::Bottom, board.end().y, FAR);
    Side::ALL.into_iter().any(is_wall).then(|| rectangle(left, top, right, bottom))
}

/// The part of the board that a census looks at: all of a fixed one, and the cells of a growing one with a margin.
pub fn covered_part(cells: &dyn Cells) -> Result<Bounds> {
    let bounds = grown(cells.reported_bounds()?, super::TILE_MARGIN);
    Ok(bounds.intersect(cells.spec().reach()).unwrap_or(bounds))
}

impl TileView {
    /// Reads `tile` and its margin. `tile` and `counted` are in world coordinates, and the tile lies within `covered`.
    pub fn read(cells: &dyn Cells, covered: Bounds, tile: Bounds, counted: Bounds) -> Result<Self> {
        let spec = cells.spec();
        // The plane has no joins, so the size of its surface does not matter.
        let surface = spec.topology.on(if spec.is_plane() { spec.size() } else { Extent::covering(covered)?.size });
        let from_corner = |bounds: Bounds| bounds.shifted(Coord::new(-covered.x, -covered.y));
        let board = from_corner(covered);
        let tile = from_corner(tile);
        let longest_side = if spec.grows() { LONGEST_SIDE } else { LONGEST_SIDE.min(longest_side(board)) };
        let rule = without_trails(spec.rule_of_objects());
        let rim = 4 * i64::from(rule.range());
        let margin = longest_side + longest_side / 5 + 12 + rim as u64;
        let bounds = grown(tile, margin as i64);
        let mut view = Self {
            cells: Shape {
                corner: bounds.corner(),
                cells: Bitmap::new(bounds.width as u32, bounds.height as u32, rule.planes()),
            },
            rule,
            rim,
            surface: Some(surface).filter(|_| !spec.is_plane()),
            tile,
            area: from_corner(counted),
            walls: walls(board, &surface, spec.topology.grows),
            longest_side,
        };
        // A narrow board is in the view many times over, and is read once.
        let is_narrow = board.width.min(board.height) < margin && !spec.is_plane();
        let whole = is_narrow.then(|| cells.read(covered)).transpose()?;
        for source in sources(bounds, board, &surface) {
            let read = match &whole {
                Some(whole) => whole.crop(source.bounds.within(board)),
                None => cells.read(source.bounds.shifted(covered.corner()))?,
            };
            view.put(
                &Shape { corner: source.bounds.corner(), cells: cells_without_trails(spec.rule, read) },
                &inverse(&source.from_view),
            );
        }
        Ok(view)
    }

    fn put(&mut self, part: &Shape, to_view: &Isometry) {
        let corner = self.cells.corner;
        let place = |from: Coord| {
            let [x, y] = to_view.apply([from.x, from.y]);
            Cell::new((x - corner.x) as u32, (y - corner.y) as u32)
        };
        if (to_view.across, to_view.down) == (IDENTITY.across, IDENTITY.down) {
            self.cells.cells.copy_from(&part.cells, part.cells.area(), place(part.corner), Blend::Replace);
        } else {
            part.live().for_each(|(from, state)| self.cells.cells.set(place(from), state));
        }
    }

    /// The columns and rows of the view's own bitmaps that `bounds` covers.
    pub fn part(&self, bounds: Bounds) -> Option<Area> {
        let whole = self.cells.bounds();
        Some(whole.intersect(bounds)?.within(whole))
    }

    pub fn is_off_the_rim(&self, bounds: Bounds) -> bool {
        grown(self.cells.bounds(), -self.rim).contains(bounds)
    }

    /// Whether every tile that `bounds` overlaps sees the whole of `bounds`.
    pub fn is_small(&self, bounds: Bounds) -> bool {
        longest_side(bounds) <= self.longest_side && self.is_off_the_rim(bounds)
    }

    /// Whether `bounds` lies so far inside this tile that no other tile has to deal with it.
    pub fn is_private(&self, bounds: Bounds) -> bool {
        self.tile.contains(grown(bounds, self.rim / 2))
    }

    /// Gives the walls if cells within `bounds` could reach them in so many generations.
    pub fn walls_near(&self, bounds: Bounds, generations: u64) -> Option<Bounds> {
        self.walls.filter(|walls| !walls.contains(grown(bounds, generations as i64 * i64::from(self.rule.range()))))
    }

    /// Gives the board's cell that appears at `place`, if the cell is in the counted rectangle.
    pub fn counted_cell(&self, place: Coord) -> Option<BoardCell> {
        let on_surface =
            |surface: Surface| Some(Bounds::of_area(Area::of_cell(surface.cell_at(place.x, place.y)?)).corner());
        let cell = self.surface.map_or(Some(place), on_surface)?;
        self.area.contains(Bounds::at(cell, 1, 1)).then_some(BoardCell { row: cell.y, column: cell.x })
    }
}
