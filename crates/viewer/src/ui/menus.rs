//! The menu bar, with the rule box at its end.

use egui::{Align, Button, Layout, MenuBar, ScrollArea, Ui};
use teralife_core::{rule::named, text::printable};
use teralife_formats::Format;
use teralife_gpu::render::Colouring;

use super::{Panels, Scene, widgets::is_possible};
use crate::{
    action::{Action, Page, Purpose},
    bindings::{Binding, MENUS},
    editor::{Command, Until},
};

fn item(ui: &mut Ui, scene: &mut Scene, panels: &Panels, binding: &Binding) {
    let action = &binding.action;
    let recording = scene.status.recorded_frames.is_some();
    let on = match *action {
        Action::Flip(switch) => scene.settings.switch(switch).is_some_and(|on| *on),
        Action::Do(Command::ToggleHistory) => scene.status.board.spec.rule.leaves_trails(),
        Action::SwapColouring => scene.settings.style.colouring == Colouring::Activity,
        Action::Follow => panels.canvas.followed_thing().is_some(),
        Action::Use(tool) => panels.canvas.tool == tool,
        Action::Toggle(page) => panels.page == Some(page),
        _ => false,
    };
    let label = if *action == Action::RecordOrStop && recording { "Stop recording" } else { binding.label };
    let button =
        Button::new(if on { format!("{label}  ✔") } else { label.into() }).shortcut_text(binding.key_text(ui.ctx()));
    if ui.add_enabled(is_possible(action, scene.status), button).clicked() {
        scene.ask(action.clone());
    }
}

/// Shows the menu items that follow `after` and are not in the table of bindings, since they have no keys and vary.
fn extras(ui: &mut Ui, scene: &mut Scene, after: &Action) {
    match after {
        Action::Choose(Purpose::Open) if !scene.settings.recent.is_empty() => {
            drop(ui.menu_button("Open recent", |ui| {
                for path in scene.settings.recent.clone() {
                    let [name, whole] = [path.file_name().unwrap_or_default(), path.as_os_str()]
                        .map(|text| printable(&text.to_string_lossy()));
                    if ui.button(name).on_hover_text(whole).clicked() {
                        scene.ask(Command::Open(path));
                    }
                }
            }))
        }
        Action::SaveAs => drop(ui.menu_button("Save in a format", |ui| {
            for (format, extension, name) in Format::WRITTEN {
                let fits = format.holds_many_states() || scene.status.board.spec.rule.states() == 2;
                if ui.add_enabled(fits, Button::new(name).shortcut_text(format!(".{extension}"))).clicked() {
                    scene.ask(Action::Choose(Purpose::Save(format)));
                }
            }
        })),
        Action::Do(Command::Slower) => {
            ui.separator();
            let choices = [
                (Until::Stopped, "Run until stopped"),
                (Until::Dead, "Stop when the board dies"),
                (Until::Stable, "Stop when it dies or repeats"),
            ];
            for (until, label) in choices {
                if ui.radio(scene.status.pace.until == until, label).clicked() {
                    scene.ask(Command::SetUntil(until));
                }
            }
        }
        _ => {}
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene, panels: &mut Panels) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        for menu in MENUS.iter() {
            ui.menu_button(menu.title, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                let room = ui.ctx().content_rect().height() - 44.0;
                ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    for (index, group) in menu.groups.iter().enumerate() {
                        if index > 0 {
                            ui.separator();
                        }
                        for binding in group {
                            item(ui, scene, panels, binding);
                            extras(ui, scene, &binding.action);
                        }
                    }
                });
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let name = named::of(&scene.status.board.spec.rule).filter(|_| ui.available_width() > 330.0);
            let label = format!("{} ⏷", name.map_or("Rules", |named| named.name));
            let button = Button::new(label).selected(panels.page == Some(Page::Rules));
            scene.button(ui, button, Action::Toggle(Page::Rules));
            panels.rule_box.show(ui, scene);
        });
    });
}
