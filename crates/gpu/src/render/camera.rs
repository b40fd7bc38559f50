//! Which part of the board is in view.

use teralife_core::{Blocks, Bounds, Coord};

use super::Position;

/// A place in physical pixels from the view's top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

/// A place in world coordinates. The cell (0, 0) reaches from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: Position,
    pub y: Position,
}

impl From<Coord> for Point {
    fn from(corner: Coord) -> Self {
        Self { x: corner.x.into(), y: corner.y.into() }
    }
}

impl Point {
    pub fn middle_of(bounds: Bounds) -> Self {
        let [first, _, last, _] = Self::corners_of(bounds);
        Self { x: first.x.midway_to(last.x), y: first.y.midway_to(last.y) }
    }

    /// The point that is so many cells across and down from this one.
    pub fn plus(self, [across, down]: [f64; 2]) -> Self {
        Self { x: self.x + across, y: self.y + down }
    }

    /// The cells across and down from this point to `other`.
    pub fn way_to(self, other: Self) -> [f64; 2] {
        [other.x - self.x, other.y - self.y]
    }

    pub fn corners_of(bounds: Bounds) -> [Self; 4] {
        let corner = bounds.corner();
        let end = bounds.end();
        [(corner.x, corner.y), (end.x, corner.y), (end.x, end.y), (corner.x, end.y)]
            .map(|(x, y)| Coord::new(x, y).into())
    }
}

/// A view of the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub centre: Point,
    /// The width of a cell in pixels.
    pub scale: f64,
    /// The view's size in pixels.
    pub width: f64,
    pub height: f64,
    /// Whether rows are shifted and squeezed so that cells are hexagons.
    pub hexagonal: bool,
}

impl Camera {
    pub const MAX_SCALE: f64 = 64.0;

    pub fn new(width: f64, height: f64) -> Self {
        Self { centre: Point::default(), scale: 1.0, width, height, hexagonal: false }
    }

    /// Rounds a scale of 2 or more down to whole pixels, since cells that large would otherwise look uneven.
    pub fn even_scale(scale: f64) -> f64 {
        if scale >= 2.0 { scale.floor() } else { scale }
    }

    /// How many columns each row is shifted from the row above: half a column for hexagons.
    pub fn shear(&self) -> f64 {
        if self.hexagonal { 0.5 } else { 0.0 }
    }

    /// The height of a row in pixels.
    pub fn row_scale(&self) -> f64 {
        self.scale * if self.hexagonal { 0.75f64.sqrt() } else { 1.0 }
    }

    /// The level of detail whose blocks are between two thirds and four thirds of a pixel wide.
    pub fn level(&self) -> u32 {
        (1.0 / self.scale / 1.5).log2().ceil().clamp(0.0, Blocks::TOP_LEVEL.into()) as u32
    }

    pub fn middle(&self) -> Pixel {
        Pixel { x: self.width / 2.0, y: self.height / 2.0 }
    }

    pub fn point(&self, pixel: Pixel) -> Point {
        let across = (pixel.x - self.middle().x) / self.scale;
        let down = (pixel.y - self.middle().y) / self.row_scale();
        self.centre.plus([across + self.shear() * down, down])
    }

    pub fn pixel(&self, point: Point) -> Pixel {
        let [across, down] = self.centre.way_to(point);
        Pixel {
            x: self.middle().x + (across - self.shear() * down) * self.scale,
            y: self.middle().y + down * self.row_scale(),
        }
    }

    /// The cell that is drawn at a pixel: the one whose middle is nearest.
    pub fn cell(&self, pixel: Pixel) -> Coord {
        let point = self.point(pixel);
        let [above, below] = [-0.5, 0.5].map(|shift: f64| {
            let row = (point.y + shift).floor();
            let column = (point.x + -self.shear() * (point.y - row.into() - 0.5)).floor();
            let cell = Coord::new(column, row);
            let middle = self.pixel(Point::from(cell).plus([0.5; 2]));
            (cell, (middle.x - pixel.x).hypot(middle.y - pixel.y))
        });
        if above.1 < below.1 { above.0 } else { below.0 }
    }

    pub fn corners(&self) -> [Point; 4] {
        [(0.0, 0.0), (self.width, 0.0), (self.width, self.height), (0.0, self.height)]
            .map(|(x, y)| self.point(Pixel { x, y }))
    }

    /// The cells in view, and one more all round.
    pub fn visible(&self) -> Bounds {
        let [first, _, last, _] = self.corners();
        let corner = Coord::new(first.x.floor() - 1, first.y.floor() - 1);
        Bounds::between(corner, Coord::new(last.x.floor() + 2, last.y.floor() + 2))
    }

    /// The largest scale that shows all of `bounds`.
    pub fn scale_to_fit(&self, bounds: Bounds) -> f64 {
        let width = bounds.width.max(1) as f64;
        let height = bounds.height.max(1) as f64;
        (self.width / (width + self.shear() * height)).min(self.height / height * self.scale / self.row_scale())
    }

    /// Centres the view on `bounds`, and zooms so that `bounds` fills the given `share` of the view.
    pub fn fit(&mut self, bounds: Bounds, share: f64) {
        self.centre = Point::middle_of(bounds);
        self.scale = (self.scale_to_fit(bounds) * share).min(Self::MAX_SCALE);
    }

    /// Moves the picture right by `across` pixels and down by `down` pixels.
    pub fn pan(&mut self, across: f64, down: f64) {
        self.centre = self.point(Pixel { x: self.middle().x - across, y: self.middle().y - down });
    }

    /// Zooms about the pixel `anchor`, between half the scale that fits the board and `closest` pixels a cell.
    pub fn zoom(&mut self, factor: f64, anchor: Pixel, board: Bounds, closest: f64) {
        if !(factor.is_finite() && factor > 0.0) {
            return;
        }
        let point = self.point(anchor);
        self.scale = (self.scale * factor).max((self.scale_to_fit(board) / 2.0).min(1.0).min(self.scale)).min(closest);
        let drifted = self.pixel(point);
        self.pan(anchor.x - drifted.x, anchor.y - drifted.y);
    }

    /// Keeps a part of the board in view.
    pub fn keep_near(&mut self, board: Bounds) {
        let [first, _, last, _] = Point::corners_of(board);
        let share = 0.45 / self.scale;
        self.centre.x = self.centre.x.clamp(first.x + -self.width * share, last.x + self.width * share);
        self.centre.y = self.centre.y.clamp(first.y + -self.height * share, last.y + self.height * share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_at_the_end_of_the_plane_is_still_under_the_cursor_after_zooming_out_to_all_of_it_and_back() {
        let plane = Bounds::centred(1 << 62, 1 << 62);
        let cell = Coord::new(Coord::MAX - 3, 5 - Coord::MAX);
        let mut camera = Camera { centre: Point::from(cell).plus([0.5; 2]), scale: 32.0, ..Camera::new(800.0, 600.0) };
        let cursor = Pixel { x: 464.0, y: 268.0 };
        let under = Coord::new(cell.x + 2, cell.y - 1);
        assert_eq!(camera.cell(cursor), under);
        (0..58).for_each(|_| camera.zoom(0.5, cursor, plane, Camera::MAX_SCALE));
        assert!(camera.visible().width > 1 << 61);
        (0..58).for_each(|_| camera.zoom(2.0, cursor, plane, Camera::MAX_SCALE));
        assert_eq!((camera.scale, camera.cell(cursor)), (32.0, under));
    }

    #[test]
    fn zooming_keeps_the_cell_under_the_cursor_on_the_longest_board() {
        let board = Bounds::centred(1 << 30, 4096);
        let cursor = Pixel { x: 1200.5, y: 400.25 };
        for hexagonal in [false, true] {
            let mut camera = Camera { hexagonal, ..Camera::new(1280.0, 800.5) };
            camera.fit(board, 1.0);
            let cell = camera.cell(cursor);
            (0..200).for_each(|_| camera.zoom(1.25, cursor, board, Camera::MAX_SCALE));
            camera.zoom(f64::NAN, cursor, board, Camera::MAX_SCALE);
            assert_eq!((camera.scale, camera.cell(cursor)), (Camera::MAX_SCALE, cell));
        }
    }
}
