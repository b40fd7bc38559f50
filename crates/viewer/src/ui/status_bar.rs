//! The figures under the board.

use std::sync::Arc;

use egui::{Galley, Label, RichText, Sense, Sides, Ui};
use teralife_core::{
    EngineKind,
    text::{LEAST_ROUNDED, brief, grouped, rate},
};

use super::{Scene, canvas::Canvas};
use crate::{editor::Command, status::Status};

/// A name and its value. The value is monospaced, which keeps the row from shaking.
fn figure_text(ui: &Ui, name: &str, value: String) -> Arc<Galley> {
    let mut text = egui::text::LayoutJob::default();
    for part in [RichText::new(format!("{name} ")).weak(), RichText::new(value).monospace()] {
        part.append_to(&mut text, ui.style(), Default::default(), egui::Align::Center);
    }
    ui.painter().layout_job(text)
}

fn figure(ui: &mut Ui, name: &str, value: String) -> egui::Response {
    ui.add(Label::new(figure_text(ui, name, value)).sense(Sense::CLICK))
}

fn run(ui: &mut Ui, scene: &Scene) {
    let status = scene.status;
    let (frames, generations) = scene.meters.rates();
    figure(ui, "Generation", brief(status.board.generation.0)).on_hover_text(grouped(status.board.generation.0));
    if let Some(count) = scene.meters.count {
        let mut text = brief(count.population);
        // Counting a large board takes longer than stepping it.
        let lags = count.generation != status.board.generation || scene.meters.count_lags;
        if lags && u128::from(count.generation.0) < LEAST_ROUNDED {
            text += &format!(" (gen {})", brief(count.generation.0));
        }
        let is_before_edit = count.generation == status.board.generation && count.revision != status.document.revision;
        let counted_at = format!("{} at generation {}", grouped(count.population), grouped(count.generation.0));
        ui.add_enabled_ui(!is_before_edit, |ui| figure(ui, "Population", text).on_hover_text(counted_at));
    }
    let generations = if status.pace.is_moving() || status.is_settling { generations } else { 0.0 };
    let speed =
        figure(ui, "Speed", if generations > 0.0 { format!("{} gen/s", rate(generations)) } else { "0 gen/s".into() });
    if !status.board.is_sparse {
        let updates = rate(generations * status.board.frame.cells() as f64);
        speed.on_hover_text(format!("{updates} cells a second on the {}", status.engine_name()));
    }
    if status.board.spec.is_plane() {
        let name = match status.board.engine.kind {
            EngineKind::HashLife => "HashLife",
            EngineKind::Cpu if status.board.is_sparse => "tiles",
            EngineKind::Gpu => "GPU",
            _ => "CPU",
        };
        figure(ui, "Engine", format!("{name:8}"));
    }
    figure(ui, "Frames", format!("{frames:.0}/s"));
}

/// Gives the figures of the board and the view. The ones that come and go are last, so that the others stay put.
fn place(status: &Status, canvas: &Canvas, roomy: bool) -> Vec<(&'static str, String)> {
    let scale = canvas.camera.scale;
    let spec = status.board.spec;
    let [width, height] =
        [0, 1].map(|axis| if spec.topology.grows[axis] { "∞".into() } else { spec.size().sides()[axis].to_string() });
    let ratio = |ratio: f64| match ratio {
        ..9.95 => format!("{ratio:.1}").trim_end_matches(".0").into(),
        ..1e5 => format!("{ratio:.0}"),
        _ => format!("2^{:.1}", ratio.log2()),
    };
    let zoom = if scale >= 1.0 { format!("1:{}", ratio(scale)) } else { format!("{}:1", ratio(1.0 / scale)) };
    let seed = status.board.origin.seed().filter(|_| roomy || status.tools.selection.is_none());
    let cursor = canvas.cursor.filter(|&cell| status.is_on_board(cell));
    let parts = [
        ("Board", Some(if width == height && width == "∞" { "endless".into() } else { format!("{width}x{height}") })),
        ("Seed", seed.map(|seed| seed.to_string())),
        ("Zoom", Some(zoom)),
        ("Following", canvas.followed_thing().map(String::from)),
        ("Selection", status.tools.selection.map(|bounds| format!("{}x{}", bounds.width, bounds.height))),
        ("Cursor", cursor.map(|cell| format!("{}, {}", cell.x, cell.y))),
    ];
    parts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

pub fn show(ui: &mut Ui, scene: &mut Scene, canvas: &Canvas) {
    let width = ui.available_width();
    let view = &*scene;
    ui.spacing_mut().item_spacing = egui::vec2(14.0, 0.0);
    ui.spacing_mut().interact_size.y = 18.0;
    let place = |ui: &mut Ui| {
        let parts = place(view.status, canvas, width > 1400.0 || (760.0..1180.0).contains(&width));
        let shown = parts.into_iter().filter_map(|(name, value)| {
            let fits = figure_text(ui, name, value.clone()).size().x <= ui.available_width();
            fits.then(|| (name, figure(ui, name, value)))
        });
        let seed = shown.fold(None, |seed, (name, response)| if name == "Seed" { Some(response) } else { seed });
        seed.is_some_and(|seed| seed.on_hover_text("Click to copy").clicked())
    };
    let copies_seed = if width >= 1180.0 {
        Sides::new().shrink_right().show(ui, |ui| run(ui, view), place).1
    } else {
        ui.horizontal(|ui| run(ui, view));
        ui.horizontal(place).inner
    };
    if copies_seed {
        scene.ask(Command::CopySeed);
    }
}
