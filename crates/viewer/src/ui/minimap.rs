//! A map of the whole board in a corner of the window, which shows and moves the view.

use egui::{Align2, Color32, CursorIcon, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use teralife_gpu::render::{Camera, Pixel, Point};

use super::{
    Scene,
    canvas::{Canvas, camera_for, corner_of},
    look::colour,
};
use crate::painter::Slot;

/// Shows the map, and returns its camera and corner. There is no map if it is off or the whole board is in view.
pub fn show(ui: &mut Ui, scene: &Scene, canvas: &mut Canvas, within: Rect) -> Option<(Camera, Pixel)> {
    let board = scene.status.board.frame;
    // A growing board has room to spare, so its map is hidden as soon as all the live cells are in view.
    let live = scene.meters.count.and_then(|count| count.bounds);
    let is_all_seen = scene.status.board.spec.grows() && live.is_none_or(|live| canvas.camera.visible().contains(live));
    if !scene.settings.minimap || is_all_seen || canvas.camera.visible().contains(board) {
        return None;
    }
    let extent = vec2(board.width as f32, board.height as f32);
    let side = (within.size().min_elem() / 4.0).min(160.0);
    let size = (extent * side / extent.max_elem()).max(Vec2::splat(24.0)).round();
    let rect = Align2::RIGHT_BOTTOM.anchor_size(within.right_bottom() - Vec2::splat(12.0), size);
    let mut camera = camera_for(rect, ui, Camera::new(1.0, 1.0));
    let scale = ui.pixels_per_point();
    camera.centre = Point::middle_of(board);
    camera.scale = camera.scale_to_fit(board);

    let response = ui
        .interact(rect, ui.scope_id().with("minimap"), Sense::CLICK | Sense::DRAG)
        .on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Map of the board"));
    if let Some(position) = response.interact_pointer_pos() {
        let offset = (rect.clamp(position) - rect.min) * scale;
        canvas.following = None;
        canvas.camera.centre = camera.point(Pixel { x: offset.x.into(), y: offset.y.into() });
    }
    let view = canvas
        .camera
        .corners()
        .map(|point| camera.pixel(point))
        .map(|pixel| rect.min + vec2(pixel.x as f32, pixel.y as f32) / scale);
    let view = Rect::from_points(&view);
    let view = Rect::from_center_size(view.center(), view.size().max(Vec2::splat(5.0))).intersect(rect);

    let painter = ui.painter();
    let palette = &scene.settings.style.palette;
    painter.rect(rect.expand(4.0), 4.0, ui.visuals().panel_fill, ui.visuals().window_stroke, StrokeKind::Outside);
    painter.add(Slot::Minimap.shape(rect));
    if view.is_positive() {
        painter.rect_stroke(view, 0.0, Stroke::new(3.0, colour(palette.dead)), StrokeKind::Middle);
        let ink = if palette.is_light() { Color32::RED } else { Color32::WHITE };
        painter.rect_stroke(view, 0.0, Stroke::new(1.5, ink), StrokeKind::Middle);
    }
    Some((camera, corner_of(rect, ui)))
}
