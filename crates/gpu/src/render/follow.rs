//! Cameras that move by themselves.

use teralife_core::{Bounds, Generation, Spec};

use super::{Camera, Point, Position};

/// The share of the view that a followed pattern takes.
const SHARE: f64 = 0.8;
/// The largest share of the view that the pattern may take while the camera is catching up.
const FULLEST: f64 = 0.94;
/// The time in seconds in which the camera covers about two thirds of the way to its target.
const EASING: f64 = 0.4;
/// A pattern must shrink to this share of its frame before the frame shrinks, so that oscillations are ignored.
const SHRUNK: f64 = 0.6;

/// Keeps a pattern fitted as it changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoFit {
    /// The rectangle that the camera aims to show, which holds the present cells and the recent ones.
    frame: Option<Bounds>,
    /// Whether the view has come to hold all the cells. From then on it zooms out as fast as it must to keep them.
    has_arrived: bool,
}

/// The share of the way from the view's middle to its edge that the furthest corner of `cells` is at.
fn reach_in_view(camera: &Camera, cells: Bounds) -> f64 {
    let middle = camera.middle();
    let pixels = Point::corners_of(cells).map(|corner| camera.pixel(corner));
    pixels
        .map(|pixel| (pixel.x / middle.x - 1.0).abs().max((pixel.y / middle.y - 1.0).abs()))
        .into_iter()
        .fold(0.0, f64::max)
}

impl AutoFit {
    /// Moves the camera on by `seconds`, to at most `closest` pixels a cell. Returns whether it has further to go.
    pub fn follow(&mut self, camera: &mut Camera, cells: Bounds, seconds: f64, closest: f64) -> bool {
        let wider = self.frame.map_or(cells, |frame| frame.union(cells));
        let has_shrunk = camera.scale_to_fit(wider.widened(8)) < SHRUNK * camera.scale_to_fit(cells.widened(8));
        let frame = *self.frame.insert(if has_shrunk { cells } else { wider });
        let centre = Point::middle_of(frame);
        let scale = Camera::even_scale((SHARE * camera.scale_to_fit(frame.widened(2))).min(closest));

        let share = 1.0 - (-seconds / EASING).exp();
        let way = camera.centre.way_to(centre);
        camera.centre = camera.centre.plus(way.map(|cells| share * cells));
        camera.scale *= (scale / camera.scale).powf(share);
        // A pattern can grow faster than the camera eases, so zoom out at once if the pattern would be cropped.
        let reach = reach_in_view(camera, cells) / FULLEST;
        self.has_arrived |= reach <= 1.0;
        if self.has_arrived {
            camera.scale /= reach.max(1.0);
        }
        way[0].hypot(way[1]) * camera.scale > 0.25 || (scale / camera.scale).ln().abs() > 1e-3
    }
}

/// The straight line that a spaceship keeps to. A camera that followed the ship's box would wobble with its phases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Track {
    pub start: Point,
    pub generation: Generation,
    /// The ship's speed in cells a generation, across and down.
    pub velocity: [f64; 2],
}

impl Track {
    /// The point of the track at `generation`. On a torus the point wraps round as the ship does.
    pub fn centre_at(&self, generation: Generation, spec: &Spec) -> Point {
        let elapsed = (i128::from(generation.0) - i128::from(self.generation.0)) as f64;
        let joins = [spec.topology.joins_sides(), spec.topology.joins_top_and_bottom()];
        let along = |axis: usize, start: Position| {
            let place = start + self.velocity[axis] * elapsed;
            let side = spec.bounds().spans()[axis];
            let wrapped = Position::from(side.start) + (place + -side.start as f64).modulo(side.length());
            if joins[axis] && spec.topology.is_straight() { wrapped } else { place }
        };
        Point { x: along(0, self.start.x), y: along(1, self.start.y) }
    }
}

/// A move from one view to another, which zooms out far enough on the way to show both places.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    from: (Point, f64),
    to: (Point, f64),
    /// The share of the flight that is done, from 0 to 1.
    along: f64,
}

impl Flight {
    pub fn new(camera: &Camera, centre: Point, scale: f64) -> Self {
        Self { from: (camera.centre, camera.scale), to: (centre, scale), along: 0.0 }
    }

    /// Moves the camera on by `seconds`. Returns whether it has further to go.
    pub fn fly(&mut self, camera: &mut Camera, seconds: f64) -> bool {
        let (start, start_scale) = self.from;
        let (end, end_scale) = self.to;
        let distance = (end.x - start.x).hypot(end.y - start.y);
        let highest = (camera.width.min(camera.height) / distance).min(start_scale).min(end_scale);
        let rise = (start_scale / highest).ln();
        let fall = (end_scale / highest).ln();
        self.along = (self.along + seconds / (0.4 + 0.08 * (rise + fall))).min(1.0);
        let eased = |share: f64| {
            let share = share.clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        };
        // The camera zooms out, travels and zooms in, since a pan from close up would be a blur.
        let travel = 1.5;
        let done = eased(self.along) * (rise + travel + fall);
        let moved = eased((done - rise) / travel);
        let (nearer, share) = if moved < 0.5 { (start, moved) } else { (end, moved - 1.0) };
        camera.centre = nearer.plus(start.way_to(end).map(|cells| share * cells));
        camera.scale = highest * (rise - done).max(done - rise - travel).max(0.0).exp();
        if self.along == 1.0 {
            (camera.centre, camera.scale) = self.to;
        }
        self.along < 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_camera_comes_to_rest_on_an_oscillator_and_keeps_up_with_growth() {
        let mut camera = Camera::new(800.0, 600.0);
        let mut fit = AutoFit::default();
        let phases = [Bounds::centred(41, 31), Bounds::centred(31, 41)];
        let moving: Vec<_> = (0..600).map(|frame| fit.follow(&mut camera, phases[frame % 2], 0.02, 24.0)).collect();
        assert!(moving[0] && !moving[500..].contains(&true));
        for side in 41..900 {
            let cells = Bounds { x: -20, y: -20, width: side / 4 + 31, height: 41 };
            fit.follow(&mut camera, cells, 0.02, 24.0);
            assert!(camera.visible().contains(cells), "{side}");
        }
    }

    #[test]
    fn a_pattern_that_grows_by_leaps_is_never_cropped() {
        let mut camera = Camera::new(800.0, 600.0);
        let mut fit = AutoFit::default();
        for frame in 0..50 {
            let cells = Bounds { x: 0, y: 0, width: 30 + 50 * frame, height: 30 + 25 * frame };
            fit.follow(&mut camera, cells, if frame == 0 { f64::INFINITY } else { 0.04 }, 32.0);
            assert!(camera.visible().contains(cells.widened(1)), "{frame}");
        }
    }
}
