//! What a board's sides mean for the tiles along them. Tiles hold only cells that are on the board; what a join puts
//! beyond a side is fetched each time that a tile there is stepped.

use std::ops::Range;

use teralife_core::{Bounds, Coord, Isometry, Side, Span, Spec, bits};

use super::{
    shape::{HEIGHT, TilePlace, TileShape},
    store::Store,
};

/// A rectangle of the board that a join repeats just beyond the sides.
struct Ghost {
    original: Bounds,
    copy: Bounds,
    to_original: Isometry,
    to_copy: Isometry,
}

/// A rectangle within a tile's window, as the bits of a word and the window's rows.
pub struct Kept {
    pub bits: u64,
    pub rows: Range<usize>,
}

impl Kept {
    fn new(bounds: Bounds, window: Bounds) -> Self {
        let Some(area) = bounds.intersect(window).map(|part| part.within(window)) else {
            return Self { bits: 0, rows: 0..0 };
        };
        Self { bits: bits::low(area.right()) & !bits::low(area.left), rows: area.top as usize..area.bottom() as usize }
    }
}

pub struct Border {
    pub board: Bounds,
    shape: TileShape,
    /// Whether the left and right sides are dead, and whether the top and bottom are.
    is_dead: [bool; 2],
    ghosts: Vec<Ghost>,
    /// The columns and the rows of the tiles whose windows are wholly on the board.
    inner: [Range<i64>; 2],
}

impl Border {
    pub fn new(spec: &Spec, shape: TileShape) -> Self {
        let halo = shape.halo() as i64;
        let board = Bounds::of_area(spec.area());
        let is_dead = [!spec.topology.joins_sides(), !spec.topology.joins_top_and_bottom()];
        let first_outer = shape.place_of(Coord::new(board.end().x - halo, board.end().y - halo));
        let inner = [1..first_outer.across, 1..first_outer.down];
        Self { board, shape, is_dead, ghosts: ghosts(spec, board, halo as u64), inner }
    }

    /// A border that no tile is near.
    pub fn of_plane(shape: TileShape) -> Self {
        let inner = [i64::MIN..i64::MAX, i64::MIN..i64::MAX];
        Self { board: Bounds::centred(1 << 63, 1 << 63), shape, is_dead: [false; 2], ghosts: Vec::new(), inner }
    }

    /// Whether the window of the tile at `place` reaches beyond the board.
    #[inline]
    pub fn is_near(&self, place: TilePlace) -> bool {
        !(self.inner[0].contains(&place.across) & self.inner[1].contains(&place.down))
    }

    pub fn on_board(&self, place: TilePlace) -> Kept {
        Kept::new(self.board, self.shape.window(place))
    }

    /// The part of a tile's window in which cells may live, if a dead side cuts any of it off.
    pub fn within_dead_sides(&self, place: TilePlace) -> Option<Kept> {
        let window = self.shape.window(place);
        let span = |axis: usize| (if self.is_dead[axis] { self.board } else { window }).spans()[axis];
        let kept = Bounds::of_spans([span(0), span(1)]);
        (!kept.contains(window)).then(|| Kept::new(kept, window))
    }

    /// Calls `add(row, plane, bits)` with the ghosts in the window of the tile at `place`.
    pub fn fetch_ghosts(&self, store: &Store, place: TilePlace, mut add: impl FnMut(usize, usize, u64)) {
        let window = self.shape.window(place);
        let halo = self.shape.halo();
        for ghost in &self.ghosts {
            let Some(wanted) = ghost.copy.intersect(window).map(|part| ghost.to_original.image(part)) else { continue };
            for source in self.shape.places_under(wanted) {
                let corner = self.shape.window(source).corner();
                let Kept { bits, rows } = Kept::new(wanted, self.shape.window(source));
                let in_window = |bit: u32, row: usize| {
                    let [x, y] = ghost.to_copy.apply([corner.x + i64::from(bit), corner.y + row as i64]);
                    (x - window.x, (y - window.y) as usize)
                };
                for (plane, cells) in store.planes_of(store.find(source)).iter().enumerate() {
                    for row in rows.start.max(halo)..rows.end.min(halo + HEIGHT) {
                        let mut word = cells.0[row - halo] & bits;
                        if ghost.to_copy.across == [1, 0] {
                            let (shift, row) = in_window(0, row);
                            add(row, plane, word.rotate_left(shift as u32));
                            continue;
                        }
                        while word != 0 {
                            let (bit, row) = in_window(word.trailing_zeros(), row);
                            add(row, plane, 1 << bit);
                            word &= word - 1;
                        }
                    }
                }
            }
        }
    }

    /// The rectangles of the board that a change within `changed` can reach in a pass by crossing a join.
    pub fn reached_across_joins(&self, changed: Bounds) -> impl Iterator<Item = Bounds> {
        let copies =
            self.ghosts.iter().filter_map(move |ghost| Some(ghost.to_copy.image(ghost.original.intersect(changed)?)));
        copies.filter_map(|copy| copy.widened(self.shape.halo() as u64).intersect(self.board))
    }
}

/// Cuts the ring round the board into rectangles, each of which crosses the same joins in `Surface::cell_at`.
fn ghosts(spec: &Spec, board: Bounds, halo: u64) -> Vec<Ghost> {
    const FAR: i64 = 1 << 40;
    let [across, down] = board.spans();
    let before = Span { start: -FAR, end: 0 };
    let after = |span: Span| Span { start: span.end, end: FAR };
    let all = Span { start: -FAR, end: FAR };
    let beyond = [[all, before], [all, after(down)], [before, down], [after(across), down]].map(Bounds::of_spans);
    let crossings = spec.surface().crossings;

    let mut ghosts = Vec::new();
    let mut pieces = vec![(board.widened(halo), Isometry::IDENTITY)];
    while let Some((piece, so_far)) = pieces.pop() {
        for side in Side::ALL.map(|side| side as usize) {
            let Some((part, crossing)) = piece.intersect(beyond[side]).zip(crossings[side]) else { continue };
            let crossed = crossing.image(part);
            let to_original = so_far.then(&crossing);
            if let Some(original) = crossed.intersect(board) {
                let to_copy = to_original.inverse();
                ghosts.push(Ghost { original, copy: to_copy.image(original), to_original, to_copy });
            }
            pieces.push((crossed, to_original));
        }
    }
    ghosts
}
