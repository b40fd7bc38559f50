//! Population against generation.

use egui::Ui;
use egui_plot::{AxisHints, GridMark, Line, Plot, Points, VLine};
use teralife_core::{
    Generation,
    text::{grouped, rate},
};

use super::{Scene, look::colour};
use crate::meters::Sample;

pub fn show(ui: &mut Ui, scene: &mut Scene) {
    let id = ui.scope_id().with("readout");
    let readout: Option<(Generation, u128)> = ui.data(|data| data.get_temp(id)).flatten();
    ui.horizontal(|ui| {
        ui.strong("Population");
        ui.selectable_value(&mut scene.settings.log_plot, false, "Linear");
        ui.selectable_value(&mut scene.settings.log_plot, true, "Log");
        if let Some((generation, population)) = readout {
            ui.monospace(format!("{} at generation {}", grouped(population), grouped(generation.0)));
        }
    });
    let log = scene.settings.log_plot;
    let status = scene.status;
    let height = |population: u128| if log { (population.max(1) as f64).log10() } else { population as f64 };
    let point = |sample: &Sample| [sample.generation.0 as f64, height(sample.population)];
    let count = |value: f64| if value < 1000.0 { format!("{value:.0}") } else { rate(value) };
    let whole = |mark: &GridMark| mark.value >= 0.0 && mark.value.fract() == 0.0;
    let plot = Plot::new("population")
        .sense(egui::Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .show_x(false)
        .show_y(false)
        .grid_spacing(14.0..=200.0)
        .custom_y_axes(vec![AxisHints::new_y().min_thickness(46.0).label_spacing(10.0..=14.0)])
        .include_x(status.board.span.0.0 as f64)
        .include_x(status.board.span.0.0 as f64 + 10.0)
        .x_axis_formatter(|mark, _| if whole(&mark) { grouped(mark.value as u64) } else { String::new() })
        .y_axis_formatter(|mark, _| match (log, whole(&mark)) {
            (true, _) => count(10f64.powf(mark.value)),
            (false, true) => count(mark.value),
            (false, false) => String::new(),
        });
    let ink = colour(scene.settings.style.palette.alive);
    let faint = ui.visuals().weak_text_color();
    let plot = if log { plot } else { plot.include_y(0.0) };
    let shown = plot.show(ui, |plot| {
        let mut lone = Vec::new();
        for watched in scene.meters.populations.chunk_by(|_, next| next.is_joined) {
            match watched {
                [sample] => lone.push(point(sample)),
                _ => plot.line(Line::new("population", watched.iter().map(point).collect::<Vec<_>>()).color(ink)),
            }
        }
        plot.points(Points::new("after jumps", lone).radius(2.0).color(ink));
        plot.vline(VLine::new("now", status.board.generation.0 as f64).color(faint));
        let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
        let nearest =
            scene.meters.populations.iter().min_by_key(|sample| sample.generation.0.abs_diff(pointer.x as u64));
        let &Sample { generation, population, .. } = nearest?;
        plot.points(Points::new("readout", vec![[generation.0 as f64, height(population)]]).radius(3.5).color(ink));
        Some((generation, population))
    });
    if shown.inner != readout {
        ui.data_mut(|data| data.insert_temp(id, shown.inner));
        ui.ctx().request_repaint();
    }
}
