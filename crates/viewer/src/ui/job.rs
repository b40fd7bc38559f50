//! Shows the progress of long work over the board. Everything else stays usable meanwhile.

use egui::{Align2, Area, Button, Context, Frame, Id, Label, Order, ProgressBar, Rect, vec2};

use super::Scene;
use crate::{action::Action, worker::Interruption};

pub fn show(context: &Context, scene: &mut Scene, board: Rect) {
    if scene.job.is_none() && !scene.status.is_checking_card {
        return;
    }
    let area = Area::new(Id::unique("job")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
    area.fixed_pos(board.center_top() + vec2(0.0, 10.0)).show(context, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.horizontal(|ui| {
                let Some(job) = scene.job.clone() else {
                    ui.add(Label::new("Checking the graphics card. The CPU steps meanwhile.").extend());
                    return;
                };
                ui.strong(job.label);
                if job.progress.has_reported() {
                    ui.add(ProgressBar::new(job.progress.fraction() as f32).desired_width(200.0).show_percentage());
                } else {
                    ui.spinner();
                }
                if job.interruption != Interruption::Never
                    && ui.add(Button::new("Cancel").shortcut_text("Esc")).clicked()
                {
                    scene.ask(Action::Cancel);
                }
            });
        });
    });
}
