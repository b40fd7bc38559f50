//! Which part of the board is in view.

use teralife_core::{Bounds, Coord};

/// A place in physical pixels from the view's top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

/// A place in world coordinates. The cell (0, 0) reaches from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn middle_of(bounds: Bounds) -> Self {
        Self { x: bounds.x as f64 + bounds.width as f64 / 2.0, y: bounds.y as f64 + bounds.height as f64 / 2.0 }
    }

    pub fn corners_of(bounds: Bounds) -> [Self; 4] {
        let corner = bounds.corner();
        let end = bounds.end();
        [(corner.x, corner.y), (end.x, corner.y), (end.x, end.y), (corner.x, end.y)]
            .map(|(x, y)| Self { x: x as f64, y: y as f64 })
    }
}

/// A view of the board. `f64` resolves a millionth of a cell on the largest board; shaders get integer and fraction.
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
        (1.0 / self.scale / 1.5).log2().ceil().clamp(0.0, 30.0) as u32
    }

    pub fn middle(&self) -> Pixel {
        Pixel { x: self.width / 2.0, y: self.height / 2.0 }
    }

    pub fn point(&self, pixel: Pixel) -> Point {
        let across = (pixel.x - self.middle().x) / self.scale;
        let down = (pixel.y - self.middle().y) / self.row_scale();
        Point { x: self.centre.x + across + self.shear() * down, y: self.centre.y + down }
    }

    pub fn pixel(&self, point: Point) -> Pixel {
        let across = point.x - self.centre.x;
        let down = point.y - self.centre.y;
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
            let column = (point.x - self.shear() * (point.y - row - 0.5)).floor();
            let middle = self.pixel(Point { x: column + 0.5, y: row + 0.5 });
            (Coord::new(column as i64, row as i64), (middle.x - pixel.x).hypot(middle.y - pixel.y))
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
        let corner = Coord::new(first.x.floor() as i64 - 1, first.y.floor() as i64 - 1);
        Bounds::between(corner, Coord::new(last.x.ceil() as i64 + 1, last.y.ceil() as i64 + 1))
    }

    /// The largest scale that shows all of `bounds`.
    pub fn scale_to_fit(&self, bounds: Bounds) -> f64 {
        let width = bounds.width as f64;
        let height = bounds.height as f64;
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
        self.centre.x = self.centre.x.clamp(first.x - self.width * share, last.x + self.width * share);
        self.centre.y = self.centre.y.clamp(first.y - self.height * share, last.y + self.height * share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
