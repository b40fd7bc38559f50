//! The buttons for running and for the tools.

use egui::{Button, DragValue, RichText, Slider, Ui, vec2};
use teralife_core::{Transform, text::grouped};

use super::{Panels, Scene, states};
use crate::{
    action::{Action, Page, Tool},
    editor::{Command, MAX_BRUSH, SPEEDS},
};

fn speed(ui: &mut Ui, scene: &mut Scene, wide: bool) {
    let mut speed = scene.status.pace.speed;
    let mut step = scene.status.pace.step;
    ui.spacing_mut().slider_width = if wide { 110.0 } else { 64.0 };
    let slider = ui
        .add(Slider::new(&mut speed, 0..=SPEEDS.len() - 1).show_value(false))
        .on_hover_text("Steps a second (+ and -)");
    if slider.changed() {
        scene.ask(Command::SetSpeed(speed));
    }
    let text = match SPEEDS[speed] {
        _ if let Some(power) = scene.status.pace.power => {
            format!("2^{power}{}", if scene.status.pace.is_doubling { "+" } else { "" })
        }
        f64::INFINITY => "max".into(),
        rate if rate >= 1e3 => format!("{}k/s", rate / 1e3),
        rate => format!("{rate}/s"),
    };
    slider.labelled_by(ui.add_sized([40.0, 20.0], egui::Label::new(text)).id);
    let rate = step as f64 / 20.0;
    let step_size = ui.add(DragValue::new(&mut step).range(1..=1u64 << 40).speed(rate).prefix("×"));
    if step_size.on_hover_text("Generations in a step").changed() {
        scene.ask(Command::SetStep(step));
    }
}

fn pen(ui: &mut Ui, scene: &mut Scene, tool: Tool) {
    let mut brush = scene.status.tools.brush;
    if ui.add(DragValue::new(&mut brush).range(1..=MAX_BRUSH).speed(0.1).prefix("Brush ")).changed() {
        scene.ask(Command::SetBrush(brush));
    }
    if scene.status.board.spec.rule.states() > 2 {
        states::show(ui, scene);
        scene.button(ui, Button::new("Pick").selected(tool == Tool::Pick), Action::Use(Tool::Pick));
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene, panels: &Panels) {
    let wide = ui.available_width() > 860.0;
    let roomy = ui.available_width() > 1150.0;
    ui.horizontal_wrapped(|ui| {
        let label = if scene.status.pace.is_moving() { "⏸ Stop" } else { "▶ Run" };
        scene.button(ui, Button::new(label).selected(true).min_size(vec2(64.0, 0.0)), Command::RunOrStop);
        scene.button(ui, Button::new("Step"), Command::Step);
        speed(ui, scene, wide);
        ui.separator();
        for (label, tool) in [("Draw", Tool::Draw), ("Select", Tool::Select), ("Pan", Tool::Pan)] {
            scene.button(ui, Button::new(label).selected(panels.canvas.tool == tool), Action::Use(tool));
        }
        pen(ui, scene, panels.canvas.tool);
        if wide {
            ui.separator();
            scene.button(ui, Button::new("Undo"), Command::Undo);
            scene.button(ui, Button::new("Redo"), Command::Redo);
            scene.button(ui, Button::new("Fit"), Action::FitPattern);
            scene.button(ui, Button::new("Follow").selected(panels.canvas.followed_thing().is_some()), Action::Follow);
        }
        if roomy {
            scene.button(ui, Button::new("Flip"), Command::Transform(Transform::FlipLeftRight));
            scene.button(ui, Button::new("Rotate"), Command::Transform(Transform::Clockwise));
            ui.separator();
            for (label, page) in [
                ("Soups", Page::Soup),
                ("Patterns", Page::Patterns),
                ("Census", Page::Census),
                ("Search", Page::Search),
                ("Gallery", Page::Gallery),
                ("Options", Page::Options),
            ] {
                scene.button(ui, Button::new(label).selected(panels.page == Some(page)), Action::Toggle(page));
            }
        }
        if let Some(frames) = scene.status.recorded_frames {
            let text = RichText::new(format!("⏺ Stop recording ({} frames)", grouped(frames)))
                .color(ui.visuals().error_fg_color);
            scene.button(ui, Button::new(text), Action::RecordOrStop);
        }
    });
    ui.add_space(1.0);
}
