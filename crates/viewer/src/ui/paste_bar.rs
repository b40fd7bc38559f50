//! What can be done with a floating paste.

use egui::{Align2, Area, Button, Context, Frame, Id, Order, Rect, vec2};
use teralife_core::rule::named;

use super::{Scene, widgets::hint};
use crate::editor::{Command, PasteMode};

pub fn show(context: &Context, scene: &mut Scene, board: Rect) {
    if scene.status.tools.floating.is_none() {
        return;
    }
    let area = Area::new(Id::unique("paste bar")).order(Order::Middle).pivot(Align2::CENTER_TOP).fade_in(false);
    area.fixed_pos(board.center_top() + vec2(0.0, 8.0)).show(context, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width((board.width() - 40.0).min(420.0));
            ui.horizontal_wrapped(|ui| {
                ui.strong("Click to place it");
                for mode in PasteMode::ALL {
                    let button = Button::new(mode.name()).selected(scene.status.tools.paste_mode == mode);
                    scene.button(ui, button, Command::SetPasteMode(mode));
                }
                scene.button(ui, Button::new("Cancel").shortcut_text("Esc"), Command::Escape);
            });
            hint(ui, "Arrows nudge, X and Y flip, < and > rotate, and the . key advances it.");
            if let Some(rule) = scene.status.rule_on_offer() {
                let name = named::of(&rule).map_or(rule.to_string(), |named| named.name.into());
                let button = Button::new(format!("Switch to its rule, {name:.40}")).shortcut_text("U");
                scene.button(ui, button, Command::UsePastedRule);
            }
        });
    });
}
