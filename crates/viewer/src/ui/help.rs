//! The list of keys, and About.

use egui::{Grid, ScrollArea, Sides, Ui};
use teralife_core::text::bytes;
use teralife_sim::DEFAULT_BUDGET;

use super::{Scene, widgets::section};
use crate::bindings::MENUS;

const MOUSE: [(&str, &str); 9] = [
    ("Zoom at the cursor", "Wheel, pinch"),
    ("Pan", "Right or middle drag"),
    ("Pan, when cells are tiny", "Left drag"),
    ("Toggle, draw or erase", "Left click, drag"),
    ("Draw a straight line", "Shift+drag"),
    ("Pick a state", "Alt+click"),
    ("Move the selection", "Drag it"),
    ("Copy the selection", "Ctrl+drag it"),
    ("Select within it", "Shift+drag"),
];

/// The least width of a column, and the height of a line.
const COLUMN_WIDTH: f32 = 250.0;
const LINE_HEIGHT: f32 = 18.0;

/// Gives the lines of the list: each is a label and its key, or a heading with no key.
fn lines(context: &egui::Context) -> Vec<(&'static str, Option<String>)> {
    let mut lines = vec![("Mouse", None)];
    lines.extend(MOUSE.map(|(label, how)| (label, Some(how.to_owned()))));
    for menu in MENUS.iter() {
        let bound = menu.groups.iter().flatten().filter(|binding| !binding.strokes.is_empty());
        lines.push((menu.title, None));
        lines.extend(bound.map(|binding| (binding.label.trim_end_matches('…'), Some(binding.key_text(context)))));
    }
    lines
}

pub fn keys(ui: &mut Ui) {
    ui.heading("Keys");
    let lines = lines(ui.ctx());
    let count = ((ui.available_width() / COLUMN_WIDTH) as usize).max(1);
    let lines_in_column = lines.len().div_ceil(count);
    let height = (ui.ctx().content_rect().height() - 140.0).min((lines_in_column + 3) as f32 * LINE_HEIGHT);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(24.0, 2.0);
        ui.spacing_mut().interact_size.y = LINE_HEIGHT - 2.0;
        ui.columns(count, |columns| {
            for (index, (label, key)) in lines.iter().enumerate() {
                // A heading goes with the line under it.
                let column = (index + usize::from(key.is_none())) / lines_in_column;
                let ui = &mut columns[column.min(count - 1)];
                match key {
                    Some(key) => {
                        drop(Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(*label), |ui| ui.weak(key)))
                    }
                    None => section(ui, label),
                }
            }
        });
    });
}

pub fn about(ui: &mut Ui, scene: &Scene) {
    ui.heading(concat!("Teralife ", env!("CARGO_PKG_VERSION")));
    ui.label("Conway's Life and its relatives on grids of billions of cells, stepped and drawn on the GPU.");
    ui.add_space(6.0);
    let status = scene.status;
    let adapter = scene.adapter;
    let rows = [
        ("Adapter", adapter.map(|info| format!("{} ({})", info.name, info.backend))),
        ("Driver", adapter.map(|info| format!("{} {}", info.driver, info.driver_info))),
        ("Engine", Some(status.engine_name())),
        ("History", Some(format!("{} of {}", bytes(status.board.timeline_bytes), bytes(DEFAULT_BUDGET)))),
        ("Licence", Some(env!("CARGO_PKG_LICENSE").into())),
    ];
    Grid::new("about").num_columns(2).show(ui, |ui| {
        for (name, value) in rows.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            ui.weak(name);
            ui.add(egui::Label::new(value).wrap().selectable(true));
            ui.end_row();
        }
    });
}
