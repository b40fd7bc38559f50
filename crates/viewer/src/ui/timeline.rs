//! The row that rewinds the board, and shows how far a long step has come.

use egui::{Align, Button, Layout, ProgressBar, Slider, Ui};
use teralife_core::{Generation, text::grouped};

use super::Scene;
use crate::editor::Command;

pub fn show(ui: &mut Ui, scene: &mut Scene) {
    let status = scene.status;
    let (first, latest) = status.board.span;
    let id = ui.scope_id().with("scrubbed");
    let trip = status.pace.trip.filter(|trip| trip.from.until(trip.to) > 1);
    if !scene.settings.timeline && trip.is_none() {
        return;
    }
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        scene.button(ui, Button::new("Reset"), Command::Reset);
        scene.button(ui, Button::new("Back"), Command::StepBack);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(trip) = trip {
                scene.button(ui, Button::new("Cancel"), Command::RunOrStop);
                let share = trip.from.until(status.board.generation) as f32 / trip.from.until(trip.to) as f32;
                ui.add(ProgressBar::new(share).text(format!("Going to generation {}", grouped(trip.to.0))));
                return;
            }
            let end =
                ui.monospace(grouped(latest.0)).on_hover_text("The latest generation. Drag the timeline to rewind");
            // While a replay catches up, the handle stays under the pointer.
            let mut generation = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(status.board.generation.0);
            ui.spacing_mut().slider_width = ui.available_width().max(20.0);
            let slider =
                Slider::new(&mut generation, first.0..=latest.max(first.plus(1)).0).show_value(false).smart_aim(false);
            let response = ui.add_enabled(first < latest, slider).labelled_by(end.id);
            if response.is_pointer_button_down_on() {
                ui.data_mut(|data| data.insert_temp(id, generation));
            }
            if response.changed() {
                scene.ask(Command::GoTo(Generation(generation)));
            }
        });
    });
}
