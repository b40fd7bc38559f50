//! What the far view's colours mean.

use egui::{Align2, FontId, Mesh, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use teralife_gpu::render::ColourKey;

use super::{Scene, canvas::Canvas, look::colour};
use crate::action::Action;

fn gradient(rect: Rect, key: &ColourKey) -> Mesh {
    const STEPS: u32 = 16;
    let mut mesh = Mesh::default();
    for along in (0..=STEPS).map(|step| step as f32 / STEPS as f32) {
        for y in [rect.top(), rect.bottom()] {
            mesh.colored_vertex(pos2(rect.left() + rect.width() * along, y), colour(key.colour_at(along)));
        }
    }
    for first in 0..2 * STEPS {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    mesh
}

pub fn show(ui: &mut Ui, scene: &mut Scene, canvas: &Canvas) {
    let style = scene.settings.style;
    if style.remoteness(&canvas.camera) < 0.5 {
        return;
    }
    let key = ColourKey::new(&style, &canvas.camera, &scene.status.board.spec.rule, scene.knows_activity);
    let words = &key.words;
    let rect = Align2::RIGHT_TOP.anchor_size(canvas.rect.right_top() + vec2(-10.0, 10.0), vec2(170.0, 36.0));
    let response = ui.interact(rect, ui.scope_id().with("legend"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Legend: {} to {}", words[0], words[2])));
    if response.on_hover_text("Activity or density (W). Activity shows once the board has run.").clicked() {
        scene.ask(Action::SwapColouring);
    }

    let painter = ui.painter();
    let inside = rect.shrink2(vec2(8.0, 5.0));
    painter.rect_filled(rect, 4.0, ui.visuals().panel_fill);
    painter.add(gradient(inside.with_max_y(inside.top() + 9.0), &key));
    for (word, align) in words.iter().zip([Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM]) {
        painter.text(align.pos_in_rect(&inside), align, word, FontId::proportional(11.0), ui.visuals().text_color());
    }
}
