//! Zooming, which comes to rest on a whole number of pixels a cell so that cells are even.

use egui::Ui;
use teralife_core::Bounds;
use teralife_gpu::render::{Camera, Pixel};

use super::{Canvas, Following};

/// Seconds without movement after which a pinch is over.
const PINCH_PAUSE: f64 = 0.15;

/// Gives the scale after a zoom step by `factor`. Rounding never takes the result back to `scale`.
fn after_step(scale: f64, factor: f64) -> f64 {
    match scale * factor {
        exact if exact <= 1.0 || factor == 1.0 => exact,
        exact if factor > 1.0 => exact.round().max(scale.floor() + 1.0),
        exact => exact.round().min(scale.ceil() - 1.0),
    }
}

impl Canvas {
    fn closest(&self) -> f64 {
        (Camera::MAX_SCALE * self.pixels_per_point.max(1.0)).floor()
    }

    /// Zooms about `anchor`, and returns whether `scale` was reached, which the limits of zooming may prevent.
    fn zoom_to(&mut self, scale: f64, anchor: Pixel, board: Bounds) -> bool {
        self.following.take_if(|following| !matches!(following, Following::Ship(_)));
        self.camera.zoom(scale / self.camera.scale, anchor, board, self.closest());
        let is_there = (self.camera.scale / scale - 1.0).abs() < 1e-9;
        if is_there {
            self.camera.scale = scale;
        }
        is_there
    }

    pub fn zoom_a_step(&mut self, factor: f64, board: Bounds) {
        self.glide = None;
        self.zoom_to(after_step(self.camera.scale, factor), self.camera.middle(), board);
    }

    pub(super) fn turn_wheel(&mut self, notches: f64) {
        let scale = self.glide.map_or(self.camera.scale, |(scale, _)| scale);
        let factor = (notches.clamp(-40.0, 40.0) / 2.0).exp2();
        // A smooth wheel sends parts of a notch, which must not count as one each.
        let target = if notches.abs() < 1.0 { scale * factor } else { after_step(scale, factor) };
        self.glide = Some((target.min(self.closest()), self.pointer));
    }

    pub(super) fn pinch(&mut self, ui: &Ui, factor: f64, anchor: Pixel, board: Bounds) {
        self.glide = None;
        self.pinched_at = Some(ui.input(|input| input.time));
        self.zoom_to(self.camera.scale * factor, anchor, board);
    }

    /// Spreads a change of scale over a few frames.
    pub(super) fn glide_on(&mut self, ui: &Ui, board: Bounds) {
        let now = ui.input(|input| input.time);
        let scale = self.camera.scale;
        let has_paused = self.glide.is_none() && self.pinched_at.take_if(|then| now > *then + PINCH_PAUSE).is_some();
        if has_paused && scale > 2.0 && scale.fract() != 0.0 {
            self.glide = Some((scale.round(), self.pointer));
        }
        if let Some((target, anchor)) = self.glide {
            let share = 1.0 - (-30.0 * f64::from(ui.input(|input| input.stable_dt))).exp();
            let is_last = (target / scale).ln().abs() < 0.02;
            let next = if is_last { target } else { scale * (target / scale).powf(share) };
            if !self.zoom_to(next, anchor, board) || is_last {
                self.glide = None;
                self.pinched_at = Some(now).filter(|_| target.fract() != 0.0);
            }
        }
        if self.glide.is_some() || self.pinched_at.is_some() {
            ui.ctx().request_repaint();
        }
    }
}

#[test]
fn each_notch_moves_to_another_whole_scale() {
    let scales =
        |first: f64, factor: f64| std::iter::successors(Some(first), move |&scale| Some(after_step(scale, factor)));
    assert!(scales(0.9, 2f64.sqrt()).skip(1).take(7).eq([1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 11.0]));
    assert!(scales(8.0, 0.5f64.sqrt()).take(6).eq([8.0, 6.0, 4.0, 3.0, 2.0, 1.0]));
}
