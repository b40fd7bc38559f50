//! What is drawn over the board: the selection, cells being moved or pasted, a mark and the brush.

use std::sync::Arc;

use egui::{Color32, Mesh, Pos2, Shape, Stroke, Ui, epaint::Vertex, pos2};
use teralife_core::{Bitmap, Bounds, Coord};
use teralife_gpu::render::{Palette, Point};

use super::{Scene, canvas::Canvas, images, look::colour};
use crate::{action::Tool, ring::Ring};

const SELECTED: Color32 = Color32::from_rgb(0x4d, 0xa3, 0xff);
/// The tint of hovering cells under a rule with colours of its own. History and the built-in tables have no such pink.
const HOVERING: Color32 = Color32::from_rgb(0xff, 0x8a, 0xd8);

/// The corners of `bounds`, cut down to a little more than the view so that they are exact in `f32`.
fn outline(canvas: &Canvas, bounds: Bounds) -> Option<Vec<Pos2>> {
    let seen = canvas.camera.visible();
    let near = Bounds::centred(2 * seen.width, 2 * seen.height).shifted(seen.middle());
    Some(Point::corners_of(bounds.intersect(near)?).map(|point| canvas.position(point)).into())
}

/// Draws cells that are not on the board yet. `make` gives them as the board would take them.
fn hovering(
    ui: &Ui,
    scene: &Scene,
    canvas: &Canvas,
    bounds: Bounds,
    cells: &Arc<Bitmap>,
    make: impl FnOnce() -> Bitmap,
) {
    let painter = ui.painter_at(canvas.rect);
    let palette = scene.settings.style.palette;
    let rule = scene.status.board.spec.rule;
    // The key holds the cells, which keeps their address from being used again.
    let key = (images::Same(cells.clone()), palette, rule);
    let texture = images::cached(ui.ctx(), "hovering", key, || {
        let mut image = images::of(&make(), 1024, &Palette { alive: palette.born, ..palette }, &rule);
        // A rule's own colours would not tell these cells from the board's.
        for pixel in image.pixels_mut().iter_mut().filter(|pixel| !rule.ages() && **pixel != Color32::TRANSPARENT) {
            *pixel = pixel.lerp_to_gamma(HOVERING, 0.8);
        }
        image
    });
    let corners = Point::corners_of(bounds).map(|point| canvas.position(point));
    let mut mesh = Mesh::with_texture(texture.id());
    for (pos, uv) in corners.into_iter().zip([pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)]) {
        mesh.vertices.push(Vertex { pos, uv, color: Color32::WHITE });
    }
    mesh.indices = vec![0, 1, 2, 0, 2, 3];
    painter.add(Shape::convex_polygon(
        corners.into(),
        colour(palette.dead).gamma_multiply(0.55),
        Stroke::new(1.0, SELECTED),
    ));
    painter.add(mesh);
}

pub fn show(ui: &Ui, scene: &Scene, canvas: &Canvas) {
    let status = scene.status;
    let painter = ui.painter_at(canvas.rect);
    let palette = scene.settings.style.palette;
    let carried = canvas.carried().unwrap_or_default();
    if let Some(lifted) = status.lifted().filter(|_| carried != Coord::default()) {
        hovering(ui, scene, canvas, lifted.bounds.shifted(carried), &lifted.cells, || (*lifted.cells).clone());
    }
    if let Some(corners) = status.tools.selection.and_then(|bounds| outline(canvas, bounds.shifted(carried))) {
        painter.add(Shape::convex_polygon(corners, SELECTED.gamma_multiply(0.25), Stroke::new(1.5, SELECTED)));
    }
    if let Some(object) = canvas.mark {
        let ring = Ring::round(object, &canvas.camera, &palette);
        for (width, shade) in ring.strokes {
            let radius = ring.radius as f32 / ui.pixels_per_point();
            painter.circle_stroke(canvas.position(Point::middle_of(object)), radius, Stroke::new(width, colour(shade)));
        }
    }
    if let Some(ends) = canvas.line() {
        let width = (canvas.camera.scale as f32 * status.tools.brush as f32 / ui.pixels_per_point()).max(1.0);
        let ends = ends.map(|cell| canvas.position(Point::middle_of(Bounds::at(cell, 1, 1))));
        painter.line_segment(ends, Stroke::new(width, colour(palette.born).gamma_multiply(0.6)));
    }
    if let Some(floating) = &status.tools.floating {
        let bounds = floating.bounds(canvas.cursor.unwrap_or(canvas.camera.cell(canvas.camera.middle())));
        return hovering(ui, scene, canvas, bounds, &floating.cells, || floating.cells_under(&status.board.spec.rule));
    }
    let brush = canvas.cursor.filter(|&cell| status.is_on_board(cell) && status.tools.brush > 1);
    let dab = brush.map(|cell| Bounds::centred(status.tools.brush.into(), status.tools.brush.into()).shifted(cell));
    if let Some(corners) = dab.filter(|_| canvas.effective_tool() == Tool::Draw).and_then(|dab| outline(canvas, dab)) {
        painter.add(Shape::closed_line(corners, Stroke::new(1.0, colour(palette.born))));
    }
}
