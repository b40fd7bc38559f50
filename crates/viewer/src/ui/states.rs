//! The palette of states to draw with.

use egui::{Button, Color32, RichText, ScrollArea, Ui, vec2};

use super::{Scene, look::colour};
use crate::editor::Command;

/// With more states than this, the palette shows only swatches, and the states' names are tooltips.
const MOST_LISTED: u16 = 32;

fn swatch(scene: &Scene, state: u8) -> Color32 {
    colour(scene.settings.style.palette.of_state(state, &scene.status.board.spec.rule))
}

fn choices(ui: &mut Ui, scene: &mut Scene) {
    let rule = scene.status.board.spec.rule;
    let mut choice = |ui: &mut Ui, state: u16| {
        let state = state as u8;
        let name = format!("{state} {}", teralife_core::text::printable(rule.name_of(state).unwrap_or_default()));
        let mark = RichText::new("⏹").color(swatch(scene, state));
        let button = if rule.states() > MOST_LISTED { Button::new(mark) } else { Button::new((mark, name.trim_end())) };
        let response = ui.add(button.selected(state == scene.status.drawing_state()));
        if response.accessible_name(format!("State {state}")).on_hover_text(&name).clicked() {
            scene.ask(Command::SetDrawingState(state));
        }
    };
    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
    if rule.states() > MOST_LISTED {
        ui.set_width(400.0);
        ui.horizontal_wrapped(|ui| (1..rule.states()).for_each(|state| choice(ui, state)));
    } else {
        (1..rule.states()).for_each(|state| choice(ui, state));
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene) {
    let state = scene.status.drawing_state();
    let label = (RichText::new("⏹").color(swatch(scene, state)), format!("State {state} ⏷"));
    let room = ui.ctx().content_rect().height() - 80.0;
    ui.menu_button(label, |ui| {
        ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| choices(ui, scene))
    });
}
